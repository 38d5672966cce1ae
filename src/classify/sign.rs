//! What one event suggests, before the events around it are weighed.

use crate::{Component, Confidence, Diagnosis, Effect, Event, Evidence, Origin, Role};

/// How much a sign means by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Force {
    /// Nothing, but it may explain a failure.
    Hint,
    Degraded,
    Fatal,
}

/// How much of a sign's diagnosis the event really said.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Basis {
    /// The message states it.
    Stated,
    /// The message says only that no GPU is used. Any stated reason for that replaces it.
    Guess,
    /// Only a framework's exception class or status code. Any failure logged with it replaces it.
    Wrapper,
    /// An exception of the program's own, which native errors do not explain.
    Program,
    /// The end of a process. Any failure just before it replaces it.
    Ending,
    /// A traceback whose last line is missing. Whatever stands just before it replaces it.
    CutOff,
    /// A failed call whose status names no cause. Others can explain it; alone it is no finding.
    Mute,
}

/// A diagnosis that one event supports.
#[derive(Clone, Debug)]
pub(super) struct Sign {
    pub(super) diagnosis: Diagnosis,
    pub(super) basis: Basis,
    pub(super) confidence: Confidence,
    /// Overrides what the event's effect would give.
    pub(super) force: Option<Force>,
    /// The library that is missing or failing.
    pub(super) concerns: Option<Component>,
}

impl Sign {
    pub(super) fn stated(diagnosis: Diagnosis) -> Self {
        Self { diagnosis, basis: Basis::Stated, confidence: Confidence::Certain, force: None, concerns: None }
    }

    pub(super) fn likely(diagnosis: Diagnosis) -> Self {
        Self::stated(diagnosis).with_confidence(Confidence::Likely)
    }

    pub(super) fn with_confidence(self, confidence: Confidence) -> Self {
        Self { confidence, ..self }
    }

    pub(super) fn with_basis(self, basis: Basis) -> Self {
        Self { basis, ..self }
    }

    pub(super) fn with_force(self, force: Force) -> Self {
        Self { force: Some(force), ..self }
    }

    pub(super) fn concerning(self, concerns: Option<Component>) -> Self {
        Self { concerns, ..self }
    }
}

/// Where in a run's sequence a sign stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Place {
    /// Counts stretches of the log that training output or a pause separates.
    pub(super) occasion: u64,
    /// One failure on one rank: its log lines, its exceptions and the exit after them.
    pub(super) episode: u64,
    /// Set for an exception, what its message says, and the exceptions chained to it.
    pub(super) chain: Option<u64>,
}

/// A sign in its place in a run.
#[derive(Clone, Debug)]
pub(super) struct Clue {
    pub(super) sign: Sign,
    /// The position of the diagnosis's code in the table of causes.
    pub(super) code: usize,
    pub(super) force: Force,
    pub(super) place: Place,
    /// Counts events over the whole input. `last` moves on when repeats are folded in.
    pub(super) first: u64,
    pub(super) last: u64,
    /// Whether the process cannot have survived it.
    pub(super) is_final: bool,
    pub(super) is_exception: bool,
    pub(super) is_embedded: bool,
    pub(super) is_logged: bool,
    /// Whether it was a failure until the program was seen to go on.
    pub(super) has_failed: bool,
    /// Whether the log shows that the program got past it.
    pub(super) is_dismissed: bool,
    /// Whether it is an exception that native code is known to print without raising it.
    pub(super) may_be_dropped: bool,
    /// How sure any finding that rests on it can be.
    pub(super) confidence_limit: Confidence,
    pub(super) evidence: Evidence,
}

impl Clue {
    pub(super) fn new(sign: Sign, force: Force, place: Place, position: u64, event: Event) -> Self {
        Self {
            code: sign.diagnosis.index(),
            sign,
            force,
            place,
            first: position,
            last: position,
            is_final: event.effect == Effect::Ends,
            is_exception: matches!(event.kind, crate::EventKind::Exception { .. }),
            is_embedded: event.origin == Origin::Embedded,
            is_logged: event.origin == Origin::Logged,
            has_failed: false,
            is_dismissed: false,
            may_be_dropped: false,
            confidence_limit: if event.origin == Origin::Embedded { Confidence::Likely } else { Confidence::Certain },
            evidence: evidence(event, Role::Cause),
        }
    }

    /// A clue that only adds facts to others of its diagnosis.
    pub(super) fn context(sign: Sign, place: Place, position: u64, event: Event) -> Self {
        let mut clue = Self::new(sign, Force::Hint, place, position, event);
        clue.evidence.role = Role::Context;
        clue
    }

    pub(super) fn rediagnose(&mut self, diagnosis: Diagnosis) {
        self.code = diagnosis.index();
        self.sign.diagnosis = diagnosis;
    }

    /// Whether it says again what `earlier` said, as part of the same failure.
    pub(super) fn repeats(&self, earlier: &Self) -> bool {
        let traits =
            |clue: &Self| (clue.code, clue.force, clue.sign.basis, clue.is_final, clue.is_embedded, clue.is_dismissed);
        let opening = |clue: &Self| clue.evidence.text.as_bytes().first_chunk::<16>().copied();
        traits(self) == traits(earlier)
            && (self.place == earlier.place || (!earlier.is_fatal() && earlier.place.chain.is_none()))
            && self.sign.diagnosis == earlier.sign.diagnosis
            && opening(self) == opening(earlier)
    }

    pub(super) fn is_fatal(&self) -> bool {
        self.force == Force::Fatal
    }

    pub(super) fn line(&self) -> u64 {
        self.evidence.span.map_or(u64::MAX, |span| span.line)
    }
}

pub(super) fn evidence(event: Event, role: Role) -> Evidence {
    Evidence { role, span: event.span, text: event.text, rank: event.rank, worker: event.worker, source: event.source }
}
