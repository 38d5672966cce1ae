//! Mistakes in the user's program and its data.

use super::process::lacks_threads;
use crate::remedy::advice::Advice;
use crate::remedy::fix::{Fix, fix};
use crate::remedy::prose::{naming, phrase, quoted, quoted_or};
use crate::remedy::system::System;
use crate::{Diagnosis, Platform, Retry};

/// How losses object to one-hot labels in place of integers, or the reverse.
const WRONG_KIND_OF_LABELS: [&str; 5] = [
    "Shapes (None, 1) and (None, ",
    "sparse_categorical_crossentropy",
    "logits and labels must have the same first dimension",
    "`target.ndim - 1`",
    "`target` and `output` must have the same rank",
];

pub(super) fn advise(diagnosis: &Diagnosis, system: &System) -> Option<Advice> {
    Some(match diagnosis {
        Diagnosis::ShapeMismatch { expected, found, op } => Advice::new(format!(
            "the shapes of two tensors do not fit{}{}.",
            naming(" in {}", op),
            pair(expected, found)
        ))
        .then_if(system.shows(&WRONG_KIND_OF_LABELS), "match-loss-to-labels")
        .then(if system.may_be_tensorflow() { "compare-model-and-data" } else { "print-shapes" })
        .then_if(system.may_be_tensorflow() && !system.shows(&WRONG_KIND_OF_LABELS), "match-loss-to-labels"),
        Diagnosis::DtypeMismatch { expected, found, op } => Advice::new(format!(
            "a value has a type that {} cannot use{}.",
            quoted_or(op, "an op"),
            pair(expected, found)
        ))
        .then("cast-inputs"),
        Diagnosis::DeviceMismatch { expected, found } => {
            Advice::new(format!("the operands of an op are on different devices{}.", pair(expected, found))).then(
                if system.is_jax() {
                    "same-device-jax"
                } else if system.environment.framework.is_some() && system.may_be_tensorflow() {
                    "same-device-tensorflow"
                } else {
                    "same-device-pytorch"
                },
            )
        }
        Diagnosis::IndexOutOfRange { index, limit, op } => Advice::new(format!(
            "{} is out of range{}{}.",
            index.map_or("a label or index".to_owned(), |index| format!("the label or index {index}")),
            naming(" in {}", op),
            phrase(": it must be at least 0 and below {}", limit)
        ))
        .then("check-index-range"),
        Diagnosis::NonFiniteValues { op } => {
            Advice::new(format!("the loss or another tensor became NaN or infinite{}.", naming(" in {}", op)))
                .then("lower-learning-rate")
                .then(if system.is_jax() { "find-first-nan-jax" } else { "find-first-nan" })
        }
        Diagnosis::CheckpointUnreadable { path, key } => Advice::new(format!(
            "the saved weights{} {}.",
            naming(" in {}", path),
            quoted(key).map_or("are damaged or do not match the model".to_owned(), |key| format!(
                "do not match the model at {key}"
            ))
        ))
        .then_if(key.is_some(), "build-model-as-saved")
        .then(fix("replace-weights-file").path("path", path.as_deref()))
        .then_if(key.is_none(), "build-model-as-saved"),
        Diagnosis::InputDataInvalid { path } => {
            Advice::new(format!("a record or image{} cannot be decoded.", naming(" in {}", path)))
                .then("replace-bad-input")
                .then_if(system.may_be_tensorflow(), "skip-bad-input")
        }
        Diagnosis::InputExhausted {} => {
            Advice::new("the data ran out before the requested number of steps.").then("fit-steps-to-data")
        }
        Diagnosis::FileNotFound { path } => {
            Advice::new(format!("{} does not exist.", quoted_or(path, "a file or directory")))
                .then(fix("check-path").path("path", path.as_deref()))
                .then_if(system.has(Platform::Container), "mount-into-container")
        }
        Diagnosis::PermissionDenied { path } => {
            Advice::new(format!("access to {} was denied.", quoted_or(path, "a file")))
                .then(fix("use-own-folder").path("path", path.as_deref()))
        }
        Diagnosis::PythonException { exception_type, message } => Advice::new(format!(
            "the program raised {}{}.",
            quoted_or(exception_type, "an exception"),
            naming(": {}", &message.as_deref().filter(|text| !text.trim().is_empty()))
        ))
        .then_if(lacks_threads(system), "use-fewer-threads")
        .then_all(message.as_deref().and_then(preload).filter(|_| !system.is_windows()))
        .then(if system.has(Platform::Notebook) { "debug-in-notebook" } else { "read-traceback" })
        .retry(Retry::Unknown),
        Diagnosis::Custom { id } => {
            Advice::new(format!("a site rule{} matched.", naming(" ({})", id))).then("ask-site").retry(Retry::Unknown)
        }
        _ => return None,
    })
}

/// The fix for a library that was loaded too late to get its thread-local storage.
fn preload(message: &str) -> Option<Fix> {
    let (library, _) = message.split_once(": cannot allocate memory in static TLS block")?;
    // The loader splits the variable at spaces and colons, and double quotes do not disarm a backslash.
    let library = Some(library).filter(|path| !path.contains([' ', ':', '\\']));
    Some(fix("preload-library").path("library", library))
}

/// The two things that clash, as far as the log names them.
fn pair(first: &Option<String>, second: &Option<String>) -> String {
    match (quoted(first), quoted(second)) {
        (Some(first), Some(second)) => format!(": {first} against {second}"),
        (first, second) => phrase(" ({})", &first.or(second)),
    }
}
