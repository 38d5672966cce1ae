//! Messages whose own words name a narrower cause than their code does.

use crate::Diagnosis;
use crate::remedy::advice::Advice;
use crate::remedy::system::System;

/// What to say, and to try before the code's usual fixes, when the evidence holds one of the phrases.
pub(in crate::remedy) struct Wording {
    pub(in crate::remedy) code: &'static str,
    pub(in crate::remedy) phrases: &'static [&'static str],
    summary: &'static str,
    fix: &'static str,
}

pub(in crate::remedy) const WORDINGS: &[Wording] = &[
    Wording {
        code: "checkpoint-unreadable",
        phrases: &["Weights only load failed"],
        summary: "PyTorch refused to load the file, which holds more than tensors and plain values.",
        fix: "allow-checkpoint-classes",
    },
    Wording {
        code: "checkpoint-unreadable",
        phrases: &["in state_dict: \"module."],
        summary: "the names of the weights differ from the model's by the `module.` that a parallel wrapper adds.",
        fix: "unwrap-parallel-model",
    },
    Wording {
        code: "cuda-version-mismatch",
        phrases: &["The detected CUDA version"],
        summary: "an extension is being built with another CUDA toolkit than the one that PyTorch was built with.",
        fix: "build-with-matching-toolkit",
    },
    Wording {
        code: "device-mismatch",
        phrases: &["tensor to numpy"],
        summary: "a tensor on the GPU was given to NumPy, which reads only main memory.",
        fix: "copy-tensor-to-host",
    },
    Wording {
        code: "dtype-mismatch",
        phrases: &["nll_loss"],
        summary: "the labels given to the loss are not 64-bit integers.",
        fix: "cast-labels",
    },
    Wording {
        code: "keras-version-mismatch",
        phrases: &["keras.wrappers"],
        summary: "the program imports Keras's wrappers for scikit-learn, which were removed from it.",
        fix: "use-scikeras",
    },
    Wording {
        code: "nccl-failed",
        phrases: &["Duplicate GPU detected"],
        summary: "two ranks use the same GPU, which NCCL does not allow.",
        fix: "one-gpu-for-each-rank",
    },
    Wording {
        code: "no-gpu-visible",
        phrases: &["Attempting to deserialize object"],
        summary: "the file was saved from a GPU that this program does not see.",
        fix: "load-onto-cpu",
    },
    Wording {
        code: "non-finite-values",
        phrases: &["probability tensor contains"],
        summary: "the probabilities to sample from became NaN or infinite.",
        fix: "sample-in-wider-type",
    },
    Wording {
        code: "op-unsupported-on-device",
        phrases: &["not implemented for 'Half'", "not implemented for 'BFloat16'"],
        summary: "an op has no implementation in half precision on this device.",
        fix: "use-float32",
    },
];

/// The advice, led by that for the message's wording if there is any.
pub(super) fn narrow(advice: Advice, diagnosis: &Diagnosis, system: &System) -> Advice {
    let code = diagnosis.code();
    match WORDINGS.iter().find(|wording| code == wording.code && system.shows(wording.phrases)) {
        Some(wording) => Advice::new(wording.summary).then(wording.fix).then_fixes_of(advice),
        None => advice,
    }
}
