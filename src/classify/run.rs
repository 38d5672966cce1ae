//! One run's clues: collected in order, retracted by what follows, and concluded at its end.

use super::boundary::{Boundary, Stage};
use super::conclude::{Conclusion, conclude};
use super::lane::{Counter, Lane};
use super::read::{Context, cut_traceback, read};
use super::sign::{Basis, Clue, Force, Sign, evidence};
use crate::event::file_name;
use crate::{
    ByteSize, Component, Diagnosis, Effect, Event, EventKind, Evidence, Origin, Outcome, Role, Severity, Topic,
};

/// When a run has this many clues, its finished failures are concluded early.
const MAX_CLUES: usize = 96;
const MAX_LANES: usize = 64;
/// How many lines JAX takes to list why it falls back to the CPU.
const FALLBACK_MESSAGE_LINES: u64 = 30;
/// With this much free, memory is not why a handle could not be created.
const AMPLE_MEMORY: ByteSize = ByteSize::new(1 << 30);

/// What is known of the run that the events have reached.
#[derive(Clone, Debug, Default)]
pub(super) struct Run {
    pub(super) boundary: Boundary,
    context: Context,
    clues: Vec<Clue>,
    lanes: Vec<Lane>,
    counter: Counter,
    occasion: u64,
    has_trained: bool,
    /// The line of a fall-back to the CPU whose reasons may follow.
    fallback_line: Option<u64>,
    /// Whether a logger has printed a traceback since training last went on.
    is_logging_exceptions: bool,
    /// The line that gave cuDNN's version, on which a diagnosis may rest.
    cudnn_line: Option<Evidence>,
    /// The worst that has been concluded of it so far.
    pub(super) outcome: Option<Outcome>,
}

impl Run {
    /// Takes the event at `position` in the input. Gives back a failed call that nothing explains.
    pub(super) fn push(&mut self, event: Event, position: u64) -> Option<Event> {
        if self.boundary.note(&event) {
            self.occasion += 1;
        }
        let Some(sign) = read(&event, &self.context) else {
            if event.origin != Origin::Embedded {
                self.learn(event, position);
            }
            return None;
        };
        let unexplained = (sign.basis == Basis::Mute && force(&sign, &event) == Force::Fatal).then(|| event.clone());
        self.add(sign, event, position);
        unexplained.filter(|event| event.origin != Origin::Embedded)
    }

    fn lane(&mut self, rank: Option<u32>) -> usize {
        self.lanes.iter().position(|lane| lane.rank == rank).unwrap_or_else(|| {
            if self.lanes.len() == MAX_LANES {
                self.lanes.remove(0);
            }
            self.lanes.push(Lane::new(rank, &mut self.counter));
            self.lanes.len() - 1
        })
    }

    fn add(&mut self, mut sign: Sign, event: Event, position: u64) {
        let lane = self.lane(event.rank);
        let lane = &mut self.lanes[lane];
        let mut force = force(&sign, &event);
        let is_exception = matches!(event.kind, EventKind::Exception { .. });
        if is_exception && lane.traceback.as_ref().is_some_and(is_only_reported) {
            lane.is_excused = true;
        }
        if matches!(event.kind, EventKind::SiteRule { .. }) {
            lane.traceback = None;
        }
        let is_in_message = lane.is_in_message(&event);
        if event.effect == Effect::Continues && matches!(event.kind, EventKind::SiteRule { .. }) {
            return;
        }
        let place = lane.place(&event, &sign, &mut self.counter);
        let place = super::sign::Place { occasion: self.occasion, ..place };
        sign.diagnosis.fill("op", lane.op.clone().filter(|_| is_in_message));
        let chain_force = self.clues.iter().rev().find(|clue| clue.is_exception && clue.place.chain == place.chain);
        if is_exception && std::mem::take(&mut lane.is_excused) {
            force = Force::Hint;
        } else if let Some(exception) = chain_force.filter(|_| is_in_message) {
            force = exception.force;
        } else if force == Force::Fatal && !is_exception && self.is_reason_for_fallback(&event) {
            force = Force::Degraded;
        }
        if event.origin != Origin::Embedded {
            match (&event.kind, force) {
                (EventKind::Exit { .. }, _) => self.boundary.reach(Stage::Exited),
                (_, Force::Fatal) if is_exception || event.effect == Effect::Ends => self.boundary.reach(Stage::Raised),
                (EventKind::CpuFallback { .. } | EventKind::CallFailed { .. }, Force::Degraded) => {
                    self.boundary.reach(Stage::Settled);
                }
                _ => {}
            }
        }
        if is_exception || matches!(event.kind, EventKind::CpuFallback { blamed: None }) {
            self.fallback_line = event.span.map(|span| span.line).filter(|_| !is_exception);
        }
        let is_warning =
            event.effect == Effect::Fails && is_only_reported(&event) && event.severity == Some(Severity::Warning);
        let mut clue = Clue::new(sign, force, place, position, event);
        // PyTorch and JAX warn of what keeps them from the GPU, and go on without it.
        if is_warning && clue.force == Force::Hint && clue.denies_gpu() {
            clue.force = Force::Degraded;
        }
        self.context.is_on_cpu |= clue.force == Force::Degraded && clue.denies_gpu();
        self.keep(clue);
    }

    /// Whether the event stands in a message that began by saying that the program does without a GPU.
    fn is_reason_for_fallback(&self, event: &Event) -> bool {
        let is_failure_of_its_own = event.origin == Origin::Logged || event.effect == Effect::Ends;
        let line = event.span.map_or(u64::MAX, |span| span.line);
        let is_reason = matches!(
            event.kind,
            EventKind::VersionConflict { .. }
                | EventKind::LibraryMissing { .. }
                | EventKind::CallFailed { .. }
                | EventKind::Unavailable { .. }
        );
        is_reason
            && self.fallback_line.is_some_and(|start| {
                line.abs_diff(start) <= if is_failure_of_its_own { 0 } else { FALLBACK_MESSAGE_LINES }
            })
    }

    /// Adds a clue, unless it repeats a recent one.
    fn keep(&mut self, clue: Clue) {
        let repeats = |known: &&mut Clue| {
            let is_same_place = known.place == clue.place || (!known.is_fatal() && known.place.chain.is_none());
            (known.code, known.force, known.is_embedded) == (clue.code, clue.force, clue.is_embedded)
                && is_same_place
                && known.sign.diagnosis == clue.sign.diagnosis
                && (known.sign.basis, known.is_final) == (clue.sign.basis, clue.is_final)
                && known.evidence.text.get(..16) == clue.evidence.text.get(..16)
        };
        match self.clues.iter_mut().rev().take(16).find(repeats) {
            Some(known) => known.last = clue.last,
            None => self.clues.push(clue),
        }
    }

    /// Takes in an event that is no sign of a fault, but may complete or retract one.
    fn learn(&mut self, event: Event, position: u64) {
        match &event.kind {
            EventKind::Traceback { after_log_line, .. } => {
                self.is_logging_exceptions |= *after_log_line == Some(true);
                let lane = self.lane(event.rank);
                self.lanes[lane].begin_traceback(event);
            }
            EventKind::Progress {} => self.go_on(event.rank),
            EventKind::Exit { .. } => {
                self.forget_stalls();
                self.clues.iter_mut().filter(|clue| clue.place.chain.is_none()).for_each(survive);
                self.boundary.reach(Stage::Exited);
            }
            EventKind::Device { created, free, .. } => {
                self.context.free = free.or(self.context.free);
                if *created == Some(true) {
                    self.use_gpu();
                }
            }
            EventKind::Release { component: Some(Component::Cudnn), version } => {
                self.context.untried_cudnn.clone_from(version);
                if event.origin == Origin::Logged {
                    self.use_gpu();
                }
                self.cudnn_line = Some(evidence(event, Role::Context));
            }
            EventKind::LibraryLoaded { library: Some(loaded) } => {
                self.clues.retain(|clue| match &clue.sign.diagnosis {
                    Diagnosis::CudaLibraryMissing { libraries } => {
                        !libraries.iter().any(|name| name == file_name(loaded))
                    }
                    Diagnosis::DriverMissing { library: Some(name), .. } => name != file_name(loaded),
                    _ => true,
                })
            }
            EventKind::Recovered { topic: Some(Topic::CollectiveTimeout) } => self.forget_stalls(),
            EventKind::Setting { name: Some(name), value } if name == "CUDA_VISIBLE_DEVICES" => {
                self.context.visible_devices = Some(value.clone().unwrap_or_default());
                let value = &self.context.visible_devices;
                self.clues.iter_mut().for_each(|clue| clue.sign.diagnosis.fill("visible_devices", value.clone()));
            }
            EventKind::MemoryUsage { free: Some(free), .. } => self.note_free_memory(*free, event, position),
            EventKind::SearchPath { .. } => self.note_search_path(event, position),
            EventKind::FailingOp { op } => {
                let lane = self.lane(event.rank);
                let episode = self.lanes[lane].episode();
                let is_open = self.lanes[lane].is_in_message(&event);
                self.lanes[lane].op = op.clone().filter(|_| is_open);
                for clue in self.clues.iter_mut().filter(|clue| is_open && clue.place.episode == episode) {
                    clue.sign.diagnosis.fill("op", op.clone());
                }
            }
            EventKind::System { framework, .. } => {
                self.context.raised_in = *framework;
                // JAX complains as it is imported, even by a job that does its work in PyTorch.
                if *framework == Some(Component::Pytorch) {
                    self.context.is_on_cpu = false;
                    self.clues
                        .retain(|clue| clue.is_fatal() || !matches!(clue.sign.diagnosis, Diagnosis::CpuOnlyBuild {}));
                }
            }
            EventKind::Release { component: Some(Component::Driver), .. } => self.doubt_lack_of_memory(),
            EventKind::Notice { code: Some(code) } => self.note_notice(code.as_str(), &event),
            _ => {}
        }
    }

    fn note_notice(&mut self, code: &str, event: &Event) {
        match code {
            "exception-ignored" => {
                let lane = self.lane(event.rank);
                self.lanes[lane].end_message();
                self.lanes[lane].is_excused = true;
            }
            "ptxas-driver-fallback" => {
                let is_ptxas = |clue: &&mut Clue| {
                    matches!(clue.sign.diagnosis, Diagnosis::PtxasNotFound { .. } | Diagnosis::PtxasIncompatible { .. })
                };
                self.clues.iter_mut().filter(is_ptxas).filter(|clue| clue.place.chain.is_none()).for_each(survive);
            }
            _ => {}
        }
    }

    fn forget_stalls(&mut self) {
        self.clues
            .retain(|clue| clue.is_fatal() || !matches!(clue.sign.diagnosis, Diagnosis::CollectiveTimeout { .. }));
    }

    /// TensorFlow names the driver after a cuDNN that does not start, for which memory is only one reason.
    fn doubt_lack_of_memory(&mut self) {
        let Some(clue) = self.clues.iter_mut().rfind(|clue| clue.is_fatal()) else { return };
        if let Diagnosis::HandleAllocFailed { component: Some(Component::Cudnn), status, .. } = &clue.sign.diagnosis
            && clue.sign.confidence < crate::Confidence::Certain
            && status.as_ref().is_some_and(|status| status.name.as_deref() == Some("CUDNN_STATUS_NOT_INITIALIZED"))
        {
            clue.rediagnose(Diagnosis::CudnnInitFailed { status: status.clone(), free: None });
        }
    }

    /// A GPU is in use, whatever was said before.
    fn use_gpu(&mut self) {
        self.boundary.reach(Stage::Working);
        (self.context.has_gpu, self.context.is_on_cpu) = (true, false);
        self.clues.retain(|clue| clue.force != Force::Degraded || !clue.denies_gpu());
    }

    /// Training goes on, so what failed since it last did was caught.
    fn go_on(&mut self, rank: Option<u32>) {
        // Buffered standard output comes out after the traceback, and then none came before it.
        let catches_exceptions = std::mem::take(&mut self.is_logging_exceptions) || self.has_trained;
        let is_caught = |clue: &&mut Clue| clue.place.occasion == self.occasion && clue.evidence.rank == rank;
        let raised =
            self.clues.iter().any(|clue| clue.is_exception && clue.is_fatal() && clue.place.occasion == self.occasion);
        if catches_exceptions || !raised {
            self.clues.iter_mut().filter(is_caught).for_each(survive);
        }
        let lane = self.lane(rank);
        self.lanes[lane].move_on(&mut self.counter);
        self.boundary.reach(Stage::Working);
        self.context.untried_cudnn = None;
        self.forget_stalls();
        self.has_trained = true;
        self.occasion += 1;
    }

    fn note_free_memory(&mut self, free: ByteSize, event: Event, position: u64) {
        self.context.free = Some(free);
        let occasion = self.occasion;
        let mut settled = None;
        for clue in self.clues.iter_mut().filter(|clue| clue.place.occasion == occasion) {
            if let Diagnosis::HandleAllocFailed { component, status, .. } = &clue.sign.diagnosis {
                let is_ample = free >= AMPLE_MEMORY && *component == Some(Component::Cudnn);
                if is_ample {
                    clue.rediagnose(Diagnosis::CudnnInitFailed { status: status.clone(), free: None });
                }
                if is_ample || free < AMPLE_MEMORY {
                    clue.sign.confidence = crate::Confidence::Certain;
                }
                settled = Some((clue.sign.clone(), clue.place));
            }
            clue.sign.diagnosis.field_mut("free").into_iter().for_each(|known| *known = Some(free));
        }
        if let Some((sign, place)) = settled {
            self.keep(Clue::context(sign, place, position, event));
        }
    }

    /// Gives the list to the missing tool whose warning it follows.
    fn note_search_path(&mut self, event: Event, position: u64) {
        let EventKind::SearchPath { directories } = &event.kind else { return };
        let is_ptxas = |clue: &Clue| matches!(clue.sign.diagnosis, Diagnosis::PtxasNotFound { .. });
        let searched = directories.clone();
        let diagnosis = match self.clues.iter().max_by_key(|clue| clue.last).is_some_and(is_ptxas) {
            true => Diagnosis::PtxasNotFound { searched },
            false => Diagnosis::LibdeviceNotFound { path: None, searched },
        };
        let place = self.clues.last().map(|clue| clue.place).unwrap_or_default();
        self.keep(Clue::context(Sign::stated(diagnosis), place, position, event));
    }

    /// Concludes the failures so far if the clues have piled up. Warnings stay, to explain later ones.
    pub(super) fn conclude_overflow(&mut self) -> Vec<Conclusion> {
        if self.clues.len() < MAX_CLUES {
            return Vec::new();
        }
        // The newest failure may not be complete yet.
        let newest = self.clues.split_off(MAX_CLUES * 3 / 4);
        let conclusions = conclude(&self.clues, self.cudnn_line.as_ref(), Force::Fatal);
        let mut seen = Vec::new();
        self.clues.retain(|clue| {
            let is_kept = !clue.is_fatal() && !seen.contains(&(clue.code, clue.force)) && seen.len() < MAX_CLUES / 4;
            seen.extend(is_kept.then_some((clue.code, clue.force)));
            is_kept
        });
        self.clues.extend(newest);
        conclusions
    }

    /// Concludes the run.
    pub(super) fn conclude(&mut self, position: u64) -> Vec<Conclusion> {
        for lane in 0..self.lanes.len() {
            let is_excused = self.lanes[lane].is_excused;
            if let Some(header) =
                self.lanes[lane].traceback.take().filter(|header| !is_excused && !is_only_reported(header))
                && !self.clues.iter().any(Clue::is_fatal)
            {
                self.add(cut_traceback(), header, position);
            }
        }
        conclude(&self.clues, self.cudnn_line.as_ref(), Force::Degraded)
    }
}

/// The program went on after this, unless it cannot have.
fn survive(clue: &mut Clue) {
    if clue.is_fatal() && !clue.is_final && clue.sign.basis != Basis::Ending {
        clue.force = Force::Hint;
    }
}

/// Whether a logger printed it at a level that says the program has dealt with it.
fn is_only_reported(event: &Event) -> bool {
    let is_native = event
        .logger
        .as_deref()
        .is_some_and(|file| [".cc", ".h", ".cpp", ".cu"].iter().any(|ending| file.ends_with(ending)));
    let is_python = matches!(event.kind, EventKind::Exception { .. } | EventKind::Traceback { .. });
    match event.severity {
        Some(Severity::Debug | Severity::Info) => true,
        // TensorFlow logs a failing op as a warning, and so does NCCL.
        Some(Severity::Warning) => is_python || !is_native,
        _ => false,
    }
}

fn force(sign: &Sign, event: &Event) -> Force {
    sign.force.unwrap_or(match event.effect {
        Effect::Fails if is_only_reported(event) => Force::Hint,
        Effect::Fails | Effect::Ends => Force::Fatal,
        Effect::Degrades => Force::Degraded,
        Effect::Continues => Force::Hint,
    })
}
