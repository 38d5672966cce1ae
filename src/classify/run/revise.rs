//! Events that are no sign of a fault, but complete or retract the signs before them.

use super::Run;
use super::boundary::Stage;
use crate::classify::sign::{Basis, Clue, Force, Sign, evidence};
use crate::diagnosis::AMPLE_MEMORY;
use crate::event::file_name;
use crate::{ByteSize, Component, Confidence, Diagnosis, Event, EventKind, Origin, Role, Topic};

/// How soon after its reason a fall-back to the CPU is announced.
const REASON_LINES: u64 = 3;

impl Run {
    pub(super) fn revise(&mut self, event: Event, position: u64) {
        if event.origin == Origin::Logged && matches!(event.kind, EventKind::Notice { .. } | EventKind::Device { .. }) {
            self.forget_passed_errors();
        }
        match &event.kind {
            EventKind::Traceback { .. } => self.lanes.of(event.rank).begin_traceback(event),
            EventKind::Progress {} => self.go_on(event.rank),
            EventKind::CutShort {} => self.take_last_warning_seriously(),
            // Only success gives no sign.
            EventKind::Exit { .. } => self.succeed(),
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
            EventKind::Release { component: Some(Component::Driver), .. } => self.doubt_lack_of_memory(),
            EventKind::LibraryLoaded { library: Some(path) } => self.forget_failed_loads(path),
            EventKind::Recovered { topic: Some(Topic::CollectiveTimeout) } => self.forget_stalls(),
            EventKind::Setting { name: Some(name), value } if name == "CUDA_VISIBLE_DEVICES" => {
                let value = Some(value.clone().unwrap_or_default());
                self.clues.iter_mut().for_each(|clue| clue.sign.diagnosis.fill("visible_devices", value.clone()));
                self.context.visible_devices = value;
            }
            EventKind::MemoryUsage { free: Some(free), .. } => self.note_free_memory(*free, event, position),
            EventKind::SearchPath { directories } => self.note_search_path(directories.clone(), event, position),
            EventKind::FailingOp { op } => self.note_op(op, &event),
            EventKind::System { framework, .. } => self.note_package(*framework),
            EventKind::Notice { code: Some(code) } => self.note_notice(code.as_str(), &event),
            _ => {}
        }
    }

    /// Training goes on, so what failed since it last did was caught.
    fn go_on(&mut self, rank: Option<u32>) {
        let is_recent = |clue: &Clue| clue.place.occasion == self.occasion;
        // Buffered standard output comes out after the traceback that ends a program.
        if !std::mem::take(&mut self.has_uncaught_exception) {
            for clue in self.clues.iter_mut().filter(|clue| is_recent(clue) && clue.evidence.rank == rank) {
                let was_fatal = clue.is_fatal() && !clue.is_embedded;
                survive(clue);
                if was_fatal && !clue.is_fatal() && self.survived.is_none() {
                    self.survived = Some(clue.evidence.clone());
                }
            }
        }
        self.lanes.move_on(rank);
        self.boundary.reach(Stage::Working);
        self.context.untried_cudnn = None;
        self.forget_stalls();
        self.has_trained = true;
        self.occasion += 1;
    }

    /// The process exits with 0, as a notebook or a script around a failed program does too.
    fn succeed(&mut self) {
        self.forget_stalls();
        for clue in &mut self.clues {
            if clue.place.occasion != self.occasion {
                continue;
            }
            if clue.place.chain.is_none() || !self.has_uncaught_exception {
                survive(clue);
            } else {
                clue.confidence_limit = Confidence::Possible;
            }
        }
        self.boundary.reach(Stage::Exited);
    }

    /// Nothing shows that the program got past its last warning, which is why someone kept it.
    fn take_last_warning_seriously(&mut self) {
        if self.clues.iter().any(|clue| clue.force > Force::Hint) {
            return;
        }
        let is_open = |clue: &&mut Clue| {
            // Programs that fork or allocate a lot see these every time.
            let is_usual =
                matches!(clue.sign.diagnosis, Diagnosis::CudaAfterFork { .. } | Diagnosis::HostOutOfMemory { .. });
            clue.sign.basis == Basis::Stated
                && clue.place.chain.is_none()
                && clue.place.occasion == self.occasion
                && !clue.is_dismissed
                && !is_usual
        };
        if let Some(clue) =
            self.clues.iter_mut().filter(is_open).max_by_key(|clue| (clue.evidence.role == Role::Cause, clue.last))
        {
            clue.force = Force::Degraded;
            clue.confidence_limit = Confidence::Possible;
        }
    }

    /// The program goes on without a GPU. Returns whether it had said why.
    pub(super) fn fall_back(&mut self, line: u64) -> bool {
        let is_recent = |clue: &Clue| clue.place.occasion == self.occasion && clue.is_fatal() && !clue.is_final;
        let is_reason =
            |clue: &Clue| is_recent(clue) && clue.denies_gpu() && clue.line().abs_diff(line) <= REASON_LINES;
        let is_explained = self.clues.iter().any(is_reason);
        for clue in self.clues.iter_mut().filter(|clue| is_explained && is_recent(clue)) {
            clue.force = if clue.denies_gpu() { Force::Degraded } else { Force::Hint };
        }
        is_explained
    }

    /// A framework is running, so the job got past its script's complaints and any dropped exception.
    fn forget_passed_errors(&mut self) {
        let is_script_error = |clue: &Clue| {
            matches!(clue.sign.diagnosis, Diagnosis::FileNotFound { .. } | Diagnosis::PermissionDenied { .. })
                && clue.place.chain.is_none()
                && !clue.is_logged
        };
        self.clues.iter_mut().filter(|clue| clue.may_be_dropped || is_script_error(clue)).for_each(survive);
    }

    /// A GPU is in use, whatever was said before.
    fn use_gpu(&mut self) {
        self.boundary.reach(Stage::Working);
        (self.context.has_gpu, self.context.is_on_cpu) = (true, false);
        self.clues.retain(|clue| clue.force != Force::Degraded || !clue.denies_gpu());
    }

    fn forget_failed_loads(&mut self, path: &str) {
        self.clues.retain(|clue| match &clue.sign.diagnosis {
            Diagnosis::CudaLibraryMissing { libraries } => !libraries.iter().any(|name| name == file_name(path)),
            Diagnosis::DriverMissing { library: Some(name), .. } => name != file_name(path),
            _ => true,
        });
    }

    fn forget_stalls(&mut self) {
        self.clues
            .retain(|clue| clue.is_fatal() || !matches!(clue.sign.diagnosis, Diagnosis::CollectiveTimeout { .. }));
    }

    /// TensorFlow names the driver after a cuDNN that does not start, for which memory is only one reason.
    fn doubt_lack_of_memory(&mut self) {
        let Some(clue) = self.clues.iter_mut().rfind(|clue| clue.is_fatal()) else { return };
        if let Diagnosis::HandleAllocFailed { component: Some(Component::Cudnn), status, .. } = &clue.sign.diagnosis
            && clue.sign.confidence < Confidence::Certain
            && status.as_ref().is_some_and(|status| status.name.as_deref() == Some("CUDNN_STATUS_NOT_INITIALIZED"))
        {
            clue.rediagnose(Diagnosis::CudnnInitFailed { status: status.clone(), free: None });
            self.context.is_driver_suspected = true;
        }
    }

    /// The free memory settles whether lack of it is why a handle could not be created.
    fn note_free_memory(&mut self, free: ByteSize, event: Event, position: u64) {
        self.context.free = Some(free);
        let mut settled = None;
        for clue in self.clues.iter_mut().filter(|clue| clue.place.occasion == self.occasion) {
            if let Diagnosis::HandleAllocFailed { component, status, .. } = &clue.sign.diagnosis {
                let is_cudnn = *component == Some(Component::Cudnn);
                if free >= AMPLE_MEMORY && is_cudnn {
                    clue.rediagnose(Diagnosis::CudnnInitFailed { status: status.clone(), free: None });
                }
                clue.sign.confidence =
                    if free < AMPLE_MEMORY || is_cudnn { Confidence::Certain } else { Confidence::Possible };
                settled = Some((clue.sign.clone(), clue.place));
            }
            if let Some(known) = clue.sign.diagnosis.field_mut("free") {
                *known = Some(free);
            }
        }
        if let Some((sign, place)) = settled {
            self.keep(Clue::context(sign, place, position, event));
        }
    }

    /// Gives the list to the missing tool whose warning it follows.
    fn note_search_path(&mut self, searched: Vec<String>, event: Event, position: u64) {
        let warning = self.clues.iter().max_by_key(|clue| clue.last);
        let diagnosis = match warning.map(|clue| &clue.sign.diagnosis) {
            Some(Diagnosis::PtxasNotFound { .. }) => Diagnosis::PtxasNotFound { searched },
            _ => Diagnosis::LibdeviceNotFound { path: None, searched },
        };
        let place = warning.map(|clue| clue.place).unwrap_or_default();
        self.keep(Clue::context(Sign::stated(diagnosis), place, position, event));
    }

    fn note_op(&mut self, op: &Option<String>, event: &Event) {
        let lane = self.lanes.of(event.rank);
        if lane.is_in_message(event) {
            lane.op.clone_from(op);
            let in_episode = self.clues.iter_mut().filter(|clue| clue.place.episode == lane.episode());
            in_episode.for_each(|clue| clue.sign.diagnosis.fill("op", op.clone()));
        }
    }

    fn note_package(&mut self, package: Option<Component>) {
        self.context.raised_in = package;
        // JAX complains as it is imported, even by a job that does its work in PyTorch.
        let is_cpu_build = |clue: &Clue| !clue.is_fatal() && matches!(clue.sign.diagnosis, Diagnosis::CpuOnlyBuild {});
        if package == Some(Component::Pytorch) && self.clues.iter().any(is_cpu_build) {
            self.context.is_on_cpu = false;
            self.clues.retain(|clue| !is_cpu_build(clue));
        }
    }

    fn note_notice(&mut self, code: &str, event: &Event) {
        match code {
            "exception-ignored" => self.lanes.of(event.rank).excuse(event),
            "ptxas-driver-fallback" => {
                let is_ptxas = |clue: &&mut Clue| {
                    matches!(clue.sign.diagnosis, Diagnosis::PtxasNotFound { .. } | Diagnosis::PtxasIncompatible { .. })
                };
                self.clues.iter_mut().filter(is_ptxas).filter(|clue| clue.place.chain.is_none()).for_each(survive);
            }
            _ => {}
        }
    }
}

/// The program went on after this, unless it cannot have.
fn survive(clue: &mut Clue) {
    clue.is_dismissed = true;
    // After these every CUDA call fails, so any later training is another process's.
    let is_lasting = matches!(
        clue.sign.diagnosis,
        Diagnosis::GpuHardwareFault { .. }
            | Diagnosis::IllegalMemoryAccess { .. }
            | Diagnosis::DeviceSideAssert { .. }
            | Diagnosis::LaunchTimeout { .. }
    );
    if clue.is_fatal() && !clue.is_final && !is_lasting && clue.sign.basis != Basis::Ending {
        (clue.force, clue.has_failed) = (Force::Hint, true);
    }
}
