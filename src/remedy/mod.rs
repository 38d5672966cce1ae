//! Turns diagnoses into advice: summaries, remedies for the log's system, and explanations.
//!
//! The text is data, under `data/diagnoses/`. The code in `families` picks, orders and fills it.

mod advice;
mod catalog;
mod families;
mod fix;
mod lookup;
mod prose;
mod scheduler;
mod system;
#[cfg(test)]
mod tests;
mod versions;
mod windows;

use self::system::System;
use crate::{Confidence, Diagnosis, Impact, Os, Report};

/// Refines the environment from the version tables, and fills in what is said of each finding and notice.
pub(crate) fn complete(report: &mut Report) {
    versions::refine(&mut report.environment);
    if report.environment.os.is_none() && report.findings.iter().any(windows::is_shown_by) {
        report.environment.os = Some(Os::Windows);
    }
    for finding in &mut report.findings {
        let evidence = finding.evidence.clone();
        let system = System::new(&report.environment, finding.impact, &evidence);
        families::note_full_gpu(&mut finding.diagnosis, &system);
        finding.fingerprint = finding.diagnosis.fingerprint();
        let is_written_by_site = matches!(finding.diagnosis, Diagnosis::Custom { .. }) && !finding.summary.is_empty();
        if !is_written_by_site && let Some(advice) = families::advise(&finding.diagnosis, &system) {
            advice.apply(finding, &system);
        }
    }
    for notice in report.notices.iter_mut().filter(|notice| notice.summary.is_empty()) {
        notice.summary = catalog::NOTICES.get(notice.code.as_str()).cloned().unwrap_or_default();
    }
}

/// For a log that stops soon after a warning: says so of the finding that rests on that warning alone.
pub(crate) fn note_early_end(report: &mut Report) {
    for finding in report.findings.iter_mut().filter(|finding| finding.run >= report.runs) {
        if finding.impact == Impact::Degraded && finding.confidence == Confidence::Possible {
            let cause = finding.summary.trim_end_matches(" The log does not show why.");
            finding.summary = format!("{cause} The log ends before it shows whether this mattered.");
        }
    }
}
