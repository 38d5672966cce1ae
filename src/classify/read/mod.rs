//! What each event suggests on its own, one family of diagnoses to a file.

mod complaints;
mod gpu_calls;
mod imports;
mod libraries;
mod memory;
mod process;

use super::sign::{Basis, Force, Sign};
use crate::{ByteSize, Component, Diagnosis, Effect, Event, EventKind, StatusCode, Version};

/// What the run has shown so far that changes how an event is read.
#[derive(Clone, Debug, Default)]
pub(super) struct Context {
    /// The cuDNN that was loaded, until training shows that it works.
    pub(super) untried_cudnn: Option<Version>,
    /// Whether TensorFlow has printed its start-up lines, so that its logging is on.
    pub(super) has_started: bool,
    /// Whether it has said anything about CUDA, as a GPU build always does.
    pub(super) knows_cuda: bool,
    pub(super) has_gpu: bool,
    pub(super) is_on_cpu: bool,
    /// Whether TensorFlow has put a cuDNN failure down to the driver.
    pub(super) is_driver_suspected: bool,
    /// The GPU memory that was last reported free.
    pub(super) free: Option<ByteSize>,
    pub(super) visible_devices: Option<String>,
    /// The package of the last traceback frame, which is where an exception was raised.
    pub(super) raised_in: Option<Component>,
}

impl Context {
    /// Notes what the event shows of the kind of build.
    pub(super) fn note(&mut self, event: &Event) {
        use EventKind::*;
        match &event.kind {
            Notice { code: Some(code) } => {
                self.has_started |= matches!(code.as_str(), "cpu-instructions-unused" | "onednn");
                self.knows_cuda |= matches!(code.as_str(), "duplicate-factory" | "tensorrt-absent" | "numa-node");
            }
            LibraryLoaded { .. }
            | LibraryMissing { .. }
            | CallFailed { .. }
            | CpuFallback { .. }
            | Device { .. }
            | Unavailable { .. } => {
                self.knows_cuda = true;
            }
            _ => {}
        }
    }
}

/// The sign that an event gives, if it gives one.
pub(super) fn read(event: &Event, context: &Context) -> Option<Sign> {
    use EventKind::*;
    let is_failure = event.effect == Effect::Fails
        && matches!(event.kind, NameMissing { .. } | LibraryMissing { library: None, .. } | VersionConflict { .. });
    let mut sign = diagnose(event, context).or_else(|| is_failure.then(mute))?;
    if let Some(Some(path)) = sign.diagnosis.field_mut::<Option<String>>("path") {
        undouble_backslashes(path);
    }
    sign.diagnosis.field_mut::<Option<String>>("kernel").and_then(|name| name.take_if(|name| is_variable(name)));
    Some(sign)
}

/// Python doubles every backslash when it quotes a path. One with a single backslash was not quoted.
fn undouble_backslashes(path: &mut String) {
    if path.contains('\\') && !path.replace(r"\\", "").contains('\\') {
        *path = path.replace(r"\\", r"\");
    }
}

/// A failed launch prints its own source text, in which the kernel may be only a variable.
fn is_variable(name: &str) -> bool {
    ["kernel", "kernel_fn", "kernel_func", "kernel_ptr", "func", "function", "fn", "f"].contains(&name)
}

/// A failure that names no cause. Its diagnosis is never reported.
fn mute() -> Sign {
    process::crash(None).with_basis(Basis::Mute)
}

fn diagnose(event: &Event, context: &Context) -> Option<Sign> {
    use EventKind::*;
    match &event.kind {
        LibraryMissing { .. } | ExtensionLoadFailed { .. } | SymbolMissing { .. } => {
            libraries::load_failure(event, context)
        }
        Unavailable { component, name } => libraries::unavailable((*component)?, name),
        VersionConflict { .. } => libraries::version_conflict(event),
        CpuFallback { blamed } => Some(libraries::cpu_fallback(*blamed)),
        NameMissing { module, name } => imports::name_missing(module.as_deref()?, name.as_deref(), context.raised_in),
        CallFailed { .. } => gpu_calls::call_failed(event, context),
        AllocationFailed { .. } => memory::allocation_failed(&event.kind, context),
        Status { code: Some(StatusCode::ResourceExhausted), .. } => Some(memory::exhausted(context)),
        Complaint { .. } => complaints::complaint(&event.kind, event.effect, context),
        Exception { class, message } => Some(process::exception(class.as_deref().unwrap_or(""), message, context)),
        Exit { exit, module } => process::exit(*exit, module.clone(), context),
        CheckFailed { .. } if event.logger.as_deref().is_some_and(is_compiler_file) => {
            blank("jit-compilation-failed").map(Sign::likely)
        }
        CheckFailed { condition } => Some(process::crash(condition.clone())),
        Crash { .. } => Some(process::crash(None)),
        Unrecognized {} if event.effect == Effect::Ends => Some(process::crash(None)),
        Notice { code: Some(code) } if *code == "large-host-allocation" => {
            Some(Sign::likely(blank("host-out-of-memory")?).with_force(Force::Hint))
        }
        SiteRule { id } => Some(Sign::stated(Diagnosis::Custom { id: id.clone() })),
        _ => None,
    }
}

/// Whether a source file is part of XLA's autotuning or code generation.
fn is_compiler_file(file: &str) -> bool {
    ["autotuner", "algorithm_picker", "_compiler.cc"].iter().any(|part| file.contains(part))
}

/// The diagnosis of that code, with no facts.
fn blank(code: &str) -> Option<Diagnosis> {
    Diagnosis::blank(code)
}

/// An exception that was cut off before its last line.
pub(super) fn cut_traceback() -> Sign {
    Sign::likely(Diagnosis::PythonException { exception_type: None, message: None }).with_basis(Basis::CutOff)
}
