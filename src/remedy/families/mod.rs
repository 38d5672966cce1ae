//! Which remedies a diagnosis gets, and in what order: one file for each family of diagnoses.

mod cudnn;
mod driver;
mod kernels;
mod libraries;
mod memory;
mod packages;
mod process;
mod program;
pub(super) mod wordings;
mod xla;

pub(super) use self::memory::note_full_gpu;
use super::advice::Advice;
use super::system::System;
use crate::Diagnosis;

type Family = fn(&Diagnosis, &System) -> Option<Advice>;

const FAMILIES: [Family; 8] = [
    xla::advise,
    libraries::advise,
    packages::advise,
    driver::advise,
    memory::advise,
    kernels::advise,
    process::advise,
    program::advise,
];

/// The advice for a diagnosis, unless it comes from a later release.
pub(super) fn advise(diagnosis: &Diagnosis, system: &System) -> Option<Advice> {
    let advice = FAMILIES.iter().find_map(|family| family(diagnosis, system))?;
    Some(wordings::narrow(advice, diagnosis, system))
}
