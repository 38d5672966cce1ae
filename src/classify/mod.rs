//! Events to findings.
//!
//! Each event is read as a sign of some diagnosis. The signs of one run are
//! linked to their causes, and each root becomes a finding.

mod causes;
mod conclude;
mod environment;
mod findings;
mod link;
mod read;
mod run;
mod sign;
mod tally;

use self::conclude::Conclusion;
use self::environment::Surroundings;
use self::findings::{Findings, MAX_FINDINGS};
use self::run::Run;
use self::sign::Force;
use self::tally::Tally;
use crate::{Event, EventKind, Options, Origin, Outcome, Report, Warning};

/// Turns a stream of events into a report, in bounded memory.
///
/// ```
/// let mut classifier = tensordiag::Classifier::new();
/// classifier.extend(tensordiag::parse("Loaded cuDNN version 8401"));
/// classifier.push(tensordiag::Exit::from_code(0xC0000409).into());
/// assert_eq!(classifier.finish().findings[0].diagnosis.code(), "zlib-missing");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Classifier {
    options: Options,
    /// How many events have come.
    position: u64,
    /// How many runs have begun.
    runs: u64,
    run: Run,
    /// The worst outcome of any run so far.
    outcome: Option<Outcome>,
    /// The outcome of the current run so far.
    run_outcome: Option<Outcome>,
    /// Whether the input stops soon after a warning.
    is_cut_short: bool,
    findings: Findings,
    tally: Tally,
    surroundings: Surroundings,
}

impl Classifier {
    /// A classifier with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// A classifier with site rules or hints. Give the parser the same options.
    pub fn with_options(options: &Options) -> Self {
        Self { options: options.clone(), ..Self::default() }
    }

    /// Takes the next event.
    pub fn push(&mut self, event: Event) {
        self.position += 1;
        self.tally.count(&event);
        if matches!(event.kind, EventKind::InputWarning { .. } | EventKind::Unknown { .. }) {
            return;
        }
        self.surroundings.observe(&event);
        self.is_cut_short |= matches!(event.kind, EventKind::CutShort {});
        if self.run.is_over_at(&event) {
            self.end_run();
            (self.run, self.run_outcome) = (Run::default(), None);
            self.runs += 1;
        }
        self.runs = self.runs.max(1);
        if shows_framework(&event) {
            self.reach(Outcome::Clean);
        }
        if let Some(unexplained) = self.run.push(event, self.position) {
            self.tally.count_unrecognized(&unexplained);
        }
        if let Some(error) = self.run.survived.take() {
            self.tally.count_survived(error);
        }
        let overflow = self.run.conclude_overflow();
        self.record(overflow);
    }

    /// The report if the events ended here.
    pub fn report(&self) -> Report {
        self.clone().finish()
    }

    /// Ends the events and gives their report.
    pub fn finish(mut self) -> Report {
        self.end_run();
        let mut report = Report {
            outcome: self.outcome.unwrap_or(Outcome::Unknown),
            last_run_outcome: self.run_outcome.unwrap_or(Outcome::Unknown),
            runs: if self.outcome.is_some() { self.runs } else { 0 },
            environment: self.surroundings.finish(&self.options),
            ..Report::default()
        };
        self.tally.finish(&mut report, &self.options.rules);
        if self.findings.dropped > 0 {
            let message = format!(
                "{} earlier findings are not listed: a report holds {MAX_FINDINGS}, and drops the oldest symptoms first",
                self.findings.dropped
            );
            report.warnings.push(Warning::new("findings-capped", message));
        }
        report.findings = self.findings.finish(&self.options.rules);
        for finding in &mut report.findings {
            finding.diagnosis.fill("driver", report.environment.driver.clone());
        }
        crate::remedy::complete(&mut report);
        if self.is_cut_short {
            crate::remedy::note_early_end(&mut report);
        }
        report
    }

    fn end_run(&mut self) {
        let conclusions = self.run.conclude(self.position);
        if self.run.has_failed() {
            self.reach(Outcome::Failed);
        }
        self.record(conclusions);
    }

    fn record(&mut self, conclusions: Vec<Conclusion>) {
        for conclusion in conclusions {
            self.reach(if conclusion.force == Force::Fatal { Outcome::Failed } else { Outcome::Degraded });
            self.findings.add(conclusion, self.runs);
        }
    }

    fn reach(&mut self, outcome: Outcome) {
        self.outcome = self.outcome.max(Some(outcome));
        self.run_outcome = self.run_outcome.max(Some(outcome));
    }
}

impl Extend<Event> for Classifier {
    fn extend<I: IntoIterator<Item = Event>>(&mut self, events: I) {
        events.into_iter().for_each(|event| self.push(event));
    }
}

/// Whether it shows that a program ran, as a path or a word in prose does not.
fn shows_framework(event: &Event) -> bool {
    event.origin != Origin::Embedded
        && !matches!(event.kind, EventKind::System { .. } | EventKind::Unrecognized {} | EventKind::Status { .. })
}
