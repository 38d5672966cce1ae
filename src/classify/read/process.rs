//! Exceptions, crashes and exits.

use super::complaints::cancelled;
use super::libraries::cudnn_needing_zlib;
use super::{Context, blank, memory};
use crate::classify::sign::{Basis, Sign};
use crate::{Cancellation, Confidence, Diagnosis, Exit};

/// Classes that name a cause, for when their message does not.
const TELLING_CLASSES: &[(&[&str], &str)] = &[
    (&["FileNotFoundError"], "file-not-found"),
    (&["PermissionError", "PermissionDeniedError"], "permission-denied"),
    (&["ModuleNotFoundError"], "module-missing"),
    (&["NanLossDuringTrainingError"], "non-finite-values"),
    (&["UnidentifiedImageError"], "input-data-invalid"),
    (&["DistNetworkError", "RendezvousConnectionError"], "peer-lost"),
    (&["OutOfRangeError"], "input-exhausted"),
    (&["DistStoreError", "RendezvousTimeoutError"], "collective-timeout"),
];

/// Classes with which one process reports that another has ended, or with which it is stopped.
const ENDING_CLASSES: &[(&[&str], &str)] = &[
    (&["SignalException"], "job-cancelled"),
    (&["ChildFailedError", "ProcessExitedException", "CalledProcessError", "DeadKernelError"], "process-died"),
    (
        &["BrokenProcessPool", "TerminatedWorkerError", "RayActorError", "ActorDiedError", "WorkerCrashedError"],
        "process-died",
    ),
];

/// Classes that pass on an error of native code or of another exception.
const WRAPPER_CLASSES: &[&str] = &[
    "RuntimeError",
    "XlaRuntimeError",
    "JaxRuntimeError",
    "UnfilteredStackTrace",
    "SystemError",
    "ImportError",
    "OSError",
    "Exception",
    "InternalError",
    "UnknownError",
    "InvalidArgumentError",
    "NotFoundError",
    "UnimplementedError",
    "DataLossError",
    "FailedPreconditionError",
    "AbortedError",
    "CancelledError",
    "UnavailableError",
    "DeadlineExceededError",
    "OpError",
    "AcceleratorError",
    "DistBackendError",
    "HorovodInternalError",
    "CellExecutionError",
    "ProcessRaisedException",
];

pub(super) const ILLEGAL_INSTRUCTION: u32 = 0xC000_001D;
const SIGINT: i32 = 2;
const CONTROL_C_EXIT: u32 = 0xC000_013A;
const STACK_BUFFER_OVERRUN: u32 = 0xC000_0409;

fn has(classes: &[&str], name: &str) -> bool {
    classes.iter().any(|class| class.eq_ignore_ascii_case(name))
}

/// The class without its module.
fn class_name(class: &str) -> &str {
    class.rsplit(['.']).next().unwrap_or(class)
}

pub(super) fn exception(class: &str, message: &Option<String>, context: &Context) -> Sign {
    let name = class_name(class);
    let listed = |table: &[(&[&str], &str)]| {
        table.iter().find(|(classes, _)| has(classes, name)).and_then(|(_, code)| blank(code))
    };
    if has(&["ResourceExhaustedError", "OutOfMemoryError"], name) {
        return memory::exhausted(context);
    }
    // TensorFlow's file system once gave only the path.
    if let Some(path) = message.as_deref().filter(|message| name == "NotFoundError" && is_path(message)) {
        return Sign::likely(Diagnosis::FileNotFound { path: Some(path.to_owned()) }).with_basis(Basis::Program);
    }
    if has(&["MemoryError", "_ArrayMemoryError"], name) {
        let diagnosis = Diagnosis::HostOutOfMemory { requested: None, shape: None, exit: None };
        return Sign::stated(diagnosis).with_basis(Basis::Wrapper);
    }
    if has(&["KeyboardInterrupt"], name) {
        return cancelled(None, Some(Cancellation::Interrupt));
    }
    if let Some(diagnosis) = listed(ENDING_CLASSES) {
        return Sign::stated(diagnosis).with_basis(Basis::Ending);
    }
    let basis = if has(WRAPPER_CLASSES, name) { Basis::Wrapper } else { Basis::Program };
    let generic = || Diagnosis::PythonException { exception_type: Some(name.to_owned()), message: message.clone() };
    Sign::stated(listed(TELLING_CLASSES).unwrap_or_else(generic)).with_basis(basis)
}

fn is_path(message: &str) -> bool {
    message.contains(['/', '\\']) && !message.contains(' ') && !message.ends_with(':')
}

pub(super) fn crash(check: Option<String>) -> Sign {
    Sign::stated(Diagnosis::NativeCrash { exit: None, check, module: None }).with_basis(Basis::Ending)
}

/// `None` for success.
pub(super) fn exit(exit: Option<Exit>, module: Option<String>, context: &Context) -> Option<Sign> {
    let (code, confidence) = match (exit.and_then(Exit::signal), exit.and_then(Exit::code)) {
        (_, Some(0)) => return None,
        (_, Some(STACK_BUFFER_OVERRUN)) if cudnn_needing_zlib(context).is_some() => {
            ("zlib-missing", Confidence::Likely)
        }
        (Some(9), _) => ("host-out-of-memory", Confidence::Likely),
        (_, Some(0xC000_0017 | 0xC000_012D)) => ("host-out-of-memory", Confidence::Certain),
        (Some(4), _) | (_, Some(ILLEGAL_INSTRUCTION)) => ("cpu-instruction-unsupported", Confidence::Likely),
        (Some(1..=3 | 15), _) | (_, Some(CONTROL_C_EXIT)) => ("job-cancelled", Confidence::Certain),
        (Some(24), _) => ("job-time-limit", Confidence::Certain),
        (Some(25), _) => ("disk-full", Confidence::Likely),
        (_, Some(0xC000_007B | 0xC000_0135 | 0xC000_0138 | 0xC000_0139 | 0xC000_0142 | 0xC06D_007E | 0xC06D_007F)) => {
            ("dll-load-failed", Confidence::Certain)
        }
        (Some(5..=8 | 11 | 31), _) | (_, Some(0x4000_0015 | 0x8000_0003 | 0xC000_0000..=0xC000_FFFF)) => {
            ("native-crash", Confidence::Certain)
        }
        _ => ("process-died", Confidence::Certain),
    };
    let mut diagnosis = blank(code)?;
    diagnosis.fill("exit", exit);
    let is_interrupt = exit.is_some_and(|exit| exit.signal() == Some(SIGINT) || exit.code() == Some(CONTROL_C_EXIT));
    diagnosis.fill("stopped_by", is_interrupt.then_some(Cancellation::Interrupt));
    diagnosis.fill("module", module);
    diagnosis.fill("cudnn", cudnn_needing_zlib(context));
    Some(Sign::stated(diagnosis).with_confidence(confidence).with_basis(Basis::Ending))
}
