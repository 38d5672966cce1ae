//! Text that programs print only at the start of a line.

use super::cursor::Cursor;
use super::search::run;

pub(super) const TRACEBACK: &str = "Traceback (most recent";

const OPENINGS: [&str; 18] = [
    TRACEBACK,
    "Killed",
    "Aborted (",
    "Terminated",
    "Segmentation fault",
    "Illegal instruction",
    "Bus error",
    "Fatal Python error",
    "terminate called",
    "Process finished",
    "During handling of",
    "The above exception",
    "Epoch ",
    "WARNING:",
    "ERROR:",
    "INFO:",
    "slurmstepd",
    "srun: ",
];

/// Whether the text is surely a new line of output, rather than the rest of one.
pub(super) fn starts(text: &[u8]) -> bool {
    starts_log_prefix(text)
        || starts_exception(text)
        || text.trim_ascii_start().starts_with(b"File \"")
        || OPENINGS
            .iter()
            .any(|opening| opening.as_bytes().first() == text.first() && text.starts_with(opening.as_bytes()))
}

/// Whether the text starts with the time and severity of TensorFlow, Abseil or glog.
pub(super) fn starts_log_prefix(text: &[u8]) -> bool {
    match text {
        [b'I' | b'W' | b'E' | b'F', rest @ ..] => {
            run(rest, |byte| byte.is_ascii_digit()) >= 4 && Cursor::new(rest).shape("9 9:9:9.9_9 ").is_some()
        }
        _ => starts_tensorflow_time(text),
    }
}

/// Whether the text starts like `2024-05-23 10:15:01.123456: W `. Most lines that matter do, so it checks little.
pub(super) fn starts_tensorflow_time(text: &[u8]) -> bool {
    let marks = [(4, b'-'), (10, b' '), (19, b'.'), (26, b':'), (29, b' ')];
    text.first_chunk::<30>()
        .is_some_and(|head| head[0].is_ascii_digit() && marks.iter().all(|&(at, mark)| head[at] == mark))
}

/// Whether the text starts like `ValueError: ` or `tensorflow.errors.UnknownError: `.
pub(super) fn starts_exception(text: &[u8]) -> bool {
    let (name, rest) = text.split_at(run(text, is_in_name));
    let Some(stem) = name.strip_suffix(b"Error").or_else(|| name.strip_suffix(b"Exception")) else { return false };
    let is_qualified = || [&b"tensorflow."[..], b"jax", b"torch."].iter().any(|package| stem.starts_with(package));
    rest.starts_with(b":") && (stem.first().is_some_and(u8::is_ascii_uppercase) || is_qualified())
}

/// Whether a byte can be part of a dotted Python name.
pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')
}
