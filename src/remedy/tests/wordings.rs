//! A message's own words, and the system around it, choose the first fix.

use super::fit::assert_told;
use crate::diagnose;

#[test]
fn a_narrower_cause_leads_with_its_own_fix() {
    for (log, in_summary, first_remedy) in [
        ("_pickle.UnpicklingError: Weights only load failed.", "refused", "allow-checkpoint-classes"),
        (
            "RuntimeError: Error(s) in loading state_dict for Net:\n\tMissing key(s) in state_dict: \"a.bias\".\n\
             \tUnexpected key(s) in state_dict: \"module.a.bias\".",
            "`module.`",
            "unwrap-parallel-model",
        ),
        (
            "The detected CUDA version (12.2) mismatches the version that was used to compile PyTorch (11.7).",
            "extension",
            "build-with-matching-toolkit",
        ),
        ("TypeError: can't convert CUDA tensor to numpy.", "NumPy", "copy-tensor-to-host"),
        ("RuntimeError: \"nll_loss_forward_reduce_cuda_kernel\" not implemented for 'Int'", "labels", "cast-labels"),
        ("RuntimeError: \"exp_cuda\" not implemented for 'Int'", "`exp_cuda`", "cast-inputs"),
        ("ModuleNotFoundError: No module named 'keras.wrappers'", "scikit-learn", "use-scikeras"),
        ("Duplicate GPU detected : rank 1 and rank 0 both on CUDA device 1000", "same GPU", "one-gpu-for-each-rank"),
        (
            "RuntimeError: Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False.",
            "saved from a GPU",
            "load-onto-cpu",
        ),
        (
            "RuntimeError: probability tensor contains either `inf`, `nan` or element < 0",
            "probabilities",
            "sample-in-wider-type",
        ),
        ("RuntimeError: \"addmm_impl_cpu_\" not implemented for 'Half'", "half precision", "use-float32"),
        ("ValueError: Shapes (None, 1) and (None, 10) are incompatible", "shapes", "match-loss-to-labels"),
        ("InternalError: in order to run _EagerConst: Dst tensor is not initialized.", "GPU memory", "feed-in-batches"),
    ] {
        assert_told(log, in_summary, first_remedy);
    }
}

#[test]
fn a_jetson_or_a_hosted_notebook_gets_no_fix_for_a_desktop() {
    let uname = "Linux nano 4.9.253-tegra #1 SMP PREEMPT aarch64\n";
    assert_told(&format!("{uname}Illegal instruction (core dumped)"), "instructions", "openblas-core-type");
    let missing = "# R36 (release), REVISION: 4.0\nImportError: libcudnn.so.8: cannot open shared object file";
    assert_told(missing, "libcudnn", "match-jetpack");
    let cell = "<ipython-input-3-1a2b> in <cell line: 2>()\nRuntimeError: Found no NVIDIA driver on your system.";
    assert_told(cell, "driver", "choose-gpu-runtime");
}

#[test]
fn a_target_gives_the_compute_capability() {
    let log = "RTX 5070 with CUDA capability sm_120 is not compatible with the current PyTorch installation.\n\
               RuntimeError: CUDA error: no kernel image is available for execution on the device";
    assert!(diagnose(log).findings[0].summary.contains("compute capability 12.0"));
}

#[test]
fn memory_that_was_free_at_start_up_is_not_called_too_little() {
    let log = "Created device /device:GPU:0 with 5185 MB memory:  -> device: 0, name: RTX 2060, pci bus id: 0000:01:00.0, \
               compute capability: 7.5\nCould not create cudnn handle: CUDNN_STATUS_ALLOC_FAILED";
    assert_told(log, "was left for it.", "memory-growth");
}

#[test]
fn a_gpu_that_another_framework_uses_retracts_no_fall_back() {
    let log =
        "Could not find cuda drivers on your machine, GPU will not be used.\nGPU available: True (cuda), used: True\n";
    assert_eq!(diagnose(log).outcome, crate::Outcome::Degraded);
}
