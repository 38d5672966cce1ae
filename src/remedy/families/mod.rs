//! Which remedies a diagnosis gets, and in what order: one file for each family of diagnoses.

mod process;

use super::advice::Advice;
use super::system::System;
use crate::Diagnosis;

/// The advice for a diagnosis, unless it comes from a later release.
pub(super) fn advise(diagnosis: &Diagnosis, system: &System) -> Option<Advice> {
    process::advise(diagnosis, system)
}
