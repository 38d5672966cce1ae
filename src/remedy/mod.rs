//! Turns diagnoses into advice: summaries, remedies for the log's system, and explanations.
//!
//! The text is data, under `data/diagnoses/`. The code in `families` picks, orders and fills it.

mod advice;
mod catalog;
mod families;
mod fix;
mod lookup;
mod prose;
mod system;
#[cfg(test)]
mod tests;
mod versions;

use self::system::System;
use crate::{Diagnosis, Report};

/// Refines the environment from the version tables, and fills in what is said of each finding and notice.
pub(crate) fn complete(report: &mut Report) {
    versions::refine(&mut report.environment);
    for finding in &mut report.findings {
        let system = System::new(&report.environment, finding.impact);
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
