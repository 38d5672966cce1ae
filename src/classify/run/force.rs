//! How much an event means by itself, given the level at which it was logged.

use crate::classify::causes::denies_gpu;
use crate::classify::sign::{Force, Sign};
use crate::{Effect, Event, EventKind, Severity};

pub(super) fn force(sign: &Sign, event: &Event) -> Force {
    sign.force.unwrap_or(match event.effect {
        Effect::Fails if !is_only_reported(event) => Force::Fatal,
        // PyTorch and JAX warn of what keeps them from the GPU, and go on without it.
        Effect::Fails if event.severity == Some(Severity::Warning) && denies_gpu(&sign.diagnosis) => Force::Degraded,
        Effect::Fails | Effect::Continues => Force::Hint,
        Effect::Degrades => Force::Degraded,
        Effect::Ends => Force::Fatal,
    })
}

/// Whether a logger printed it at a level that says the program has dealt with it.
pub(super) fn is_only_reported(event: &Event) -> bool {
    let is_native = |file: &str| [".cc", ".h", ".cpp", ".cu"].iter().any(|ending| file.ends_with(ending));
    let is_python = matches!(event.kind, EventKind::Exception { .. } | EventKind::Traceback { .. });
    match event.severity {
        Some(Severity::Debug | Severity::Info) => true,
        // TensorFlow logs a failing op as a warning, and so does NCCL.
        Some(Severity::Warning) => is_python || !event.logger.as_deref().is_some_and(is_native),
        _ => false,
    }
}
