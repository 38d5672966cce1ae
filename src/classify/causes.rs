//! Which diagnosis can cause which.

use once_cell::sync::Lazy;

use super::sign::{Basis, Clue, Force};
use crate::{Code, Component, Confidence, Diagnosis};

/// Reasons for which a framework has no GPU to use.
const NO_GPU: &str = "driver-missing driver-version-mismatch driver-too-old driver-init-failed no-gpu-visible gpu-busy \
    cuda-library-missing cuda-version-mismatch cudnn-version-mismatch jaxlib-version-mismatch cpu-only-build \
    gpu-architecture-unsupported container-gpu-unavailable";

/// How the GPU libraries fail when the fault lies elsewhere.
const LIBRARY_FAILURES: &str = "handle-alloc-failed cudnn-init-failed cudnn-execution-failed cudnn-unsupported-config \
    cublas-execution-failed jit-compilation-failed nccl-failed";

/// What follows once a kernel has poisoned the CUDA context.
const KERNEL_FAULTS: &str = "illegal-memory-access launch-config-invalid gpu-out-of-memory driver-init-failed";

/// How an import fails when a package underneath it is broken.
const IMPORT_FAILURES: &str = "module-missing dll-load-failed keras-version-mismatch tf1-api-removed dtype-mismatch";

/// Each cause and what it can lead to. Where two causes fit equally, the earlier row wins.
const CAN_CAUSE: &[(&str, &[&str])] = &[
    ("gpu-hardware-fault", &[LIBRARY_FAILURES, KERNEL_FAULTS, "launch-timeout no-gpu-visible gpu-busy"]),
    ("index-out-of-range", &[LIBRARY_FAILURES, "device-side-assert illegal-memory-access"]),
    ("device-side-assert", &[LIBRARY_FAILURES, KERNEL_FAULTS]),
    ("launch-timeout", &[LIBRARY_FAILURES, KERNEL_FAULTS]),
    ("illegal-memory-access", &[LIBRARY_FAILURES, "launch-config-invalid gpu-out-of-memory driver-init-failed"]),
    ("launch-resources-exceeded", &[LIBRARY_FAILURES]),
    ("launch-config-invalid", &[LIBRARY_FAILURES]),
    ("container-gpu-unavailable", &["driver-missing driver-version-mismatch driver-too-old"]),
    (
        "driver-version-mismatch",
        &[LIBRARY_FAILURES, "no-gpu-visible driver-init-failed driver-too-old cuda-library-missing"],
    ),
    ("driver-missing", &["cuda-library-missing no-gpu-visible driver-init-failed driver-too-old"]),
    ("driver-too-old", &[LIBRARY_FAILURES, "no-gpu-visible driver-init-failed"]),
    ("cuda-after-fork", &[LIBRARY_FAILURES, "driver-init-failed gpu-out-of-memory"]),
    ("gpu-busy", &[LIBRARY_FAILURES, "driver-init-failed"]),
    ("driver-init-failed", &[LIBRARY_FAILURES]),
    ("zlib-missing", &[LIBRARY_FAILURES, "cuda-library-missing"]),
    ("cudnn-version-mismatch", &[LIBRARY_FAILURES, "cuda-library-missing"]),
    ("cuda-version-mismatch", &[LIBRARY_FAILURES, "cuda-library-missing driver-init-failed"]),
    ("system-library-too-old", &[IMPORT_FAILURES, "cuda-library-missing"]),
    ("libdevice-not-found", &["jit-compilation-failed"]),
    ("disk-full", &["checkpoint-unreadable ptxas-incompatible jit-compilation-failed"]),
    (
        "ptxas-incompatible",
        &["jit-compilation-failed cudnn-unsupported-config ptxas-not-found gpu-architecture-unsupported"],
    ),
    ("ptxas-not-found", &["jit-compilation-failed cudnn-unsupported-config"]),
    ("gpu-architecture-unsupported", &[LIBRARY_FAILURES]),
    ("cuda-library-missing", &[LIBRARY_FAILURES, "dll-load-failed module-missing"]),
    ("cpu-instruction-unsupported", &["dll-load-failed"]),
    ("dll-load-failed", &["module-missing"]),
    ("numpy-version-mismatch", &[IMPORT_FAILURES]),
    ("shared-memory-exhausted", &["nccl-failed disk-full peer-lost"]),
    ("host-out-of-memory", &["dll-load-failed gpu-out-of-memory job-cancelled"]),
    ("gpu-out-of-memory", &[LIBRARY_FAILURES, "driver-init-failed"]),
    (
        "handle-alloc-failed",
        &["cudnn-init-failed cudnn-execution-failed cudnn-unsupported-config cublas-execution-failed"],
    ),
    ("cudnn-init-failed", &["cudnn-execution-failed cudnn-unsupported-config jit-compilation-failed"]),
    ("cudnn-unsupported-config", &["cudnn-execution-failed jit-compilation-failed"]),
    ("cudnn-execution-failed", &["jit-compilation-failed"]),
    ("xla-unsupported-op", &["jit-compilation-failed op-unsupported-on-device"]),
    ("permission-denied", &["checkpoint-unreadable"]),
    ("file-not-found", &["checkpoint-unreadable input-data-invalid"]),
    ("keras-version-mismatch", &["checkpoint-unreadable"]),
    ("checkpoint-unreadable", &["shape-mismatch dtype-mismatch"]),
    ("input-data-invalid", &["input-exhausted"]),
    ("job-time-limit", &["job-cancelled"]),
    ("collective-timeout", &["nccl-failed peer-lost"]),
    ("peer-lost", &["nccl-failed"]),
];

/// What a mere warning can explain. A program survives these, so they explain much less.
const WARNING_CAN_CAUSE: &[(&str, &[&str])] = &[
    ("libdevice-not-found", &["jit-compilation-failed"]),
    ("ptxas-incompatible", &["jit-compilation-failed ptxas-not-found gpu-architecture-unsupported"]),
    ("ptxas-not-found", &["jit-compilation-failed"]),
    ("gpu-architecture-unsupported", &["jit-compilation-failed cudnn-execution-failed cublas-execution-failed"]),
    ("driver-missing", &["cuda-library-missing no-gpu-visible driver-init-failed"]),
    ("cuda-library-missing", &[LIBRARY_FAILURES]),
    (
        "gpu-out-of-memory",
        &["cudnn-init-failed cudnn-execution-failed cudnn-unsupported-config cublas-execution-failed"],
    ),
    ("host-out-of-memory", &["process-died"]),
    ("cuda-after-fork", &["driver-init-failed"]),
];

/// Faults that leave a GPU with kernels that it cannot run, even when they only draw a warning.
const BAD_DEVICE_CODE: &str = "gpu-architecture-unsupported ptxas-incompatible";

/// What the other ranks of a job print when one rank fails, for whatever reason.
const LOST_PEER: &str = "peer-lost nccl-failed collective-timeout";

/// A set of codes, one bit for each.
type Codes = u128;

struct Tables {
    effects: Vec<Codes>,
    warning_effects: Vec<Codes>,
    /// All that either table lists as an effect.
    caused: Codes,
    priority: Vec<usize>,
    no_gpu: Codes,
    lost_peer: Codes,
    bad_device_code: Codes,
    symptoms: Codes,
}

fn position(code: &str) -> usize {
    Diagnosis::TAGS.iter().position(|known| *known == code).unwrap_or(Diagnosis::TAGS.len())
}

fn set(codes: &str) -> Codes {
    codes.split_whitespace().fold(0, |set, code| set | 1 << position(code))
}

fn by_cause(table: &[(&str, &[&str])]) -> Vec<Codes> {
    let mut effects = vec![0; Diagnosis::TAGS.len() + 1];
    for (cause, groups) in table {
        effects[position(cause)] = set(&groups.join(" "));
    }
    effects
}

static TABLES: Lazy<Tables> = Lazy::new(|| {
    let row = |code: &&str| CAN_CAUSE.iter().position(|(cause, _)| cause == code).unwrap_or(CAN_CAUSE.len());
    let (effects, warning_effects) = (by_cause(CAN_CAUSE), by_cause(WARNING_CAN_CAUSE));
    Tables {
        caused: effects.iter().chain(&warning_effects).fold(0, |all, codes| all | codes),
        effects,
        warning_effects,
        priority: Diagnosis::TAGS.iter().chain(&[""]).map(row).collect(),
        no_gpu: set(NO_GPU),
        lost_peer: set(LOST_PEER),
        bad_device_code: set(BAD_DEVICE_CODE),
        symptoms: Code::diagnoses().filter(Code::is_symptom).fold(0, |all, code| all | set(code.as_str())),
    }
});

/// Whether it is a reason for which no GPU is used.
pub(super) fn denies_gpu(diagnosis: &Diagnosis) -> bool {
    TABLES.no_gpu >> diagnosis.index() & 1 == 1
}

impl Clue {
    fn is_in(&self, codes: Codes) -> bool {
        codes >> self.code & 1 == 1
    }

    pub(super) fn is_symptom(&self) -> bool {
        self.is_in(TABLES.symptoms)
    }

    pub(super) fn is_lost_peer(&self) -> bool {
        self.is_in(TABLES.lost_peer)
    }

    /// Whether it is a reason for which no GPU is used.
    pub(super) fn denies_gpu(&self) -> bool {
        self.is_in(TABLES.no_gpu)
    }

    /// Lower for a cause that is preferred to others that fit.
    pub(super) fn priority(&self) -> usize {
        TABLES.priority[self.code]
    }

    /// False only for an effect that [`Self::can_cause`] never accepts.
    pub(super) fn can_be_caused(&self) -> bool {
        matches!(self.sign.basis, Basis::Guess | Basis::Mute) || self.is_in(TABLES.caused)
    }

    /// Whether this kind of fault can lead to that one, wherever the two stand.
    pub(super) fn can_cause(&self, effect: &Self) -> bool {
        if effect.sign.basis == Basis::Guess {
            let is_surer = self.sign.basis != Basis::Guess
                || self.sign.confidence
                    > if effect.denies_gpu() { effect.sign.confidence } else { Confidence::Possible };
            return self.denies_gpu() && self.force > Force::Hint && is_surer && self.code != effect.code;
        }
        if effect.sign.basis == Basis::Mute {
            return self.is_in(TABLES.bad_device_code) && effect.sign.concerns == Some(Component::Cuda);
        }
        // Output that looked like progress may only have come between a failure and its exception.
        let table = if self.force == Force::Hint
            && !(self.has_failed && effect.is_symptom() && self.place.occasion + 1 >= effect.place.occasion)
        {
            &TABLES.warning_effects
        } else {
            &TABLES.effects
        };
        if !matches!(self.sign.basis, Basis::Stated | Basis::Program) || !effect.is_in(table[self.code]) {
            return false;
        }
        match self.sign.diagnosis {
            // A program that went on without one library does not fail later in another.
            Diagnosis::CudaLibraryMissing { .. } if !self.is_fatal() => {
                self.sign.concerns.is_some() && self.sign.concerns == effect.sign.concerns
            }
            _ => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_name_only_real_codes() {
        assert!(Diagnosis::TAGS.len() < Codes::BITS as usize);
        let rows = CAN_CAUSE.iter().chain(WARNING_CAN_CAUSE);
        let names = rows.flat_map(|(cause, groups)| groups.iter().chain([cause])).chain([
            &NO_GPU,
            &LOST_PEER,
            &BAD_DEVICE_CODE,
        ]);
        for name in names.flat_map(|group| group.split_whitespace()) {
            assert!(Diagnosis::TAGS.contains(&name), "{name}");
        }
    }

    #[test]
    fn no_two_codes_cause_each_other() {
        for (cause, effects) in Diagnosis::TAGS.iter().zip(&TABLES.effects) {
            for (effect, back) in Diagnosis::TAGS.iter().zip(&TABLES.effects) {
                assert!(effects & set(effect) == 0 || back & set(cause) == 0, "{cause} and {effect}");
            }
        }
    }
}
