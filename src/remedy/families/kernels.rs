//! GPU kernels and library calls that failed.

use super::memory::leave_memory_free;
use crate::diagnosis::AMPLE_MEMORY;
use crate::remedy::advice::Advice;
use crate::remedy::prose::{naming, phrase, quote, quoted_or};
use crate::remedy::system::System;
use crate::remedy::versions::Architecture;
use crate::{Diagnosis, GpuStatus, Platform, Retry};

pub(super) fn advise(diagnosis: &Diagnosis, system: &System) -> Option<Advice> {
    let subject =
        |kernel| format!("{} GPU kernel{}", if Option::is_some(kernel) { "the" } else { "a" }, naming(" {}", kernel));
    Some(match diagnosis {
        Diagnosis::LaunchResourcesExceeded { kernel, .. } => {
            let is_roll = kernel.as_deref().is_some_and(|name| name.contains("Roll"));
            Advice::new(format!(
                "{} asks for more registers or shared memory per block than this GPU has. That is not a lack of GPU memory.",
                subject(kernel)
            ))
            .then_if(is_roll, "roll-on-cpu")
            .then_if(!is_roll && system.may_be_tensorflow(), "op-on-cpu")
            .then("smaller-thread-blocks")
        }
        Diagnosis::LaunchConfigInvalid { kernel, .. } => {
            Advice::new(format!("{} was launched with a size that is zero or too large.", subject(kernel)))
                .then("check-tensor-sizes")
                .then("match-cuda-and-cudnn")
        }
        Diagnosis::IllegalMemoryAccess { kernel, .. } => Advice::new(format!(
            "{} failed on memory that it must not touch. Later CUDA errors only repeat this one.",
            subject(kernel)
        ))
        .then("synchronous-launches")
        .then("try-without-gpu")
        .then("match-cuda-and-cudnn")
        .then("check-gpu-health")
        .retry(Retry::Unknown),
        Diagnosis::LaunchTimeout { kernel, .. } => {
            let has_windows_watchdog = system.is_windows() || system.has(Platform::Wsl);
            Advice::new(format!("{} ran so long that the display's watchdog stopped it.", subject(kernel)))
                .then_if(has_windows_watchdog, "longer-tdr-delay")
                .then("shorter-kernels")
        }
        Diagnosis::DeviceSideAssert { kernel, .. } => Advice::new(format!(
            "an assertion failed in {}, which was given a value that it does not accept.",
            subject(kernel)
        ))
        .then("try-without-gpu")
        .then("check-index-range")
        .then("synchronous-launches"),
        Diagnosis::CudnnInitFailed { status, free } => {
            let has_memory = free.is_some_and(|free| free >= AMPLE_MEMORY);
            Advice::new(format!(
                "cuDNN did not start{}{}. The log does not show why.",
                naming(" ({})", status),
                phrase(", although {} of GPU memory was free", &free.filter(|_| has_memory))
            ))
            .then("show-cudnn-start")
            .then_all(leave_memory_free(system).into_iter().take(usize::from(!has_memory)))
            .then("match-cuda-and-cudnn")
            .retry(Retry::Unknown)
        }
        Diagnosis::CudnnExecutionFailed { status, op } => call_failed("cuDNN", status, op, system),
        Diagnosis::CublasExecutionFailed { status, op } => call_failed("cuBLAS or cuSOLVER", status, op, system),
        Diagnosis::CudnnUnsupportedConfig { status, op } => {
            let is_rnn = op
                .as_deref()
                .map(|op| ["rnn", "lstm", "gru"].iter().any(|kind| op.to_ascii_lowercase().contains(kind)));
            Advice::new(format!(
                "cuDNN has no algorithm for the sizes or settings of {}{}.",
                quoted_or(op, "an op"),
                naming(" ({})", status)
            ))
            .then_if(is_rnn == Some(true), "right-pad-sequences")
            .then("check-tensor-sizes")
            .then_if(is_rnn.is_none(), "right-pad-sequences")
            .then("smaller-batch")
        }
        Diagnosis::OpUnsupportedOnDevice { op: Some(op), device }
            if op.starts_with("Nccl") && (system.is_windows() || !lacks_its_gpu(op, device.as_deref(), system)) =>
        {
            Advice::new(format!("this build has no {} for these GPUs and types.", quote(op)))
                .then("all-reduce-without-nccl")
                .then_if(system.is_windows(), "use-wsl2")
        }
        Diagnosis::OpUnsupportedOnDevice { op: Some(op), device } if lacks_its_gpu(op, device.as_deref(), system) => {
            Advice::new(format!("{} exists only for GPUs, and the program has none to put it on.", quote(op)))
                .then("run-where-gpu-is")
                .then_if(op.starts_with("Cudnn"), "portable-recurrent-layers")
        }
        Diagnosis::OpUnsupportedOnDevice { op, device } => Advice::new(format!(
            "{} has no implementation for {} with these types and settings.",
            quoted_or(op, "an op"),
            quoted_or(device, "the device that it was placed on")
        ))
        .then_if(system.may_be_tensorflow(), "soft-placement")
        .then("supported-op-settings"),
        _ => return None,
    })
}

/// Whether an op that only GPUs have met no GPU, rather than a type that its kernels lack.
fn lacks_its_gpu(op: &str, device: Option<&str>, system: &System) -> bool {
    let has_gpu = !system.environment.gpus.is_empty()
        || device.is_some_and(|device| device.contains("GPU"))
        || system.shows(&["[CPU,GPU", "[CPU, GPU", "[GPU"]);
    ["Cudnn", "Nccl"].iter().any(|start| op.starts_with(start)) && !has_gpu
}

fn call_failed(library: &str, status: &Option<GpuStatus>, op: &Option<String>, system: &System) -> Advice {
    let first_cuda = system.compute_capability().and_then(Architecture::of).map(|gpu| gpu.first_cuda);
    let outdated = system.cuda().zip(first_cuda).filter(|(cuda, first)| cuda.major() < first.major());
    let hint = outdated
        .as_ref()
        .map(|(cuda, first)| format!("CUDA {cuda} is older than this GPU, which needs {first} or later"));
    Advice::new(format!(
        "a {library} call failed{}{}. The log does not show why{}.",
        naming(" in {}", op),
        naming(" ({})", status),
        phrase(", but {}", &hint)
    ))
    .then_if(outdated.is_some(), "upgrade-framework")
    .then("synchronous-launches")
    .then("match-cuda-and-cudnn")
    .then_all(leave_memory_free(system).into_iter().take(usize::from(outdated.is_none())))
    .retry(Retry::Unknown)
}
