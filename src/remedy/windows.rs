//! Failures that happen only on Windows, and so tell the system of a log that has no paths.

use crate::{Diagnosis, Exit, Finding};

pub(super) fn is_shown_by(finding: &Finding) -> bool {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '.';
    let words = finding.evidence.iter().flat_map(|line| line.text.split(move |letter| !is_in_name(letter)));
    let mut extensions = words.filter_map(|word| word.trim_end_matches('.').rsplit_once('.')).map(|(_, end)| end);
    let exit = finding.diagnosis.clone().field_mut::<Option<Exit>>("exit").and_then(Option::take);
    matches!(finding.diagnosis, Diagnosis::DllLoadFailed { .. } | Diagnosis::ZlibMissing { .. })
        || exit.is_some_and(Exit::is_windows_status)
        || extensions.any(|extension| ["dll", "exe", "pyd"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}
