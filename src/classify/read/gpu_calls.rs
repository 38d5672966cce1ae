//! Failed calls into CUDA and its libraries. A telling status decides; otherwise the call does.

use super::{Context, blank};
use crate::classify::sign::{Basis, Sign};
use crate::{Call, Component, Confidence, Effect, Event, EventKind, GpuStatus};

/// What CUDA's errors mean, by number, in whichever call they are returned.
const CUDA_ERRORS: &[(&[u32], &str)] = &[
    (&[2], "gpu-out-of-memory"),
    (&[9], "launch-config-invalid"),
    (&[34, 221, 303], "driver-missing"),
    (&[35, 36, 222], "driver-too-old"),
    (&[46, 216], "gpu-busy"),
    (&[98, 200, 209, 218], "gpu-architecture-unsupported"),
    (&[100, 101], "no-gpu-visible"),
    (&[214, 220, 226], "gpu-hardware-fault"),
    (&[302], "cuda-library-missing"),
    (&[700, 714, 715, 716, 717, 718, 719], "illegal-memory-access"),
    (&[701, 720], "launch-resources-exceeded"),
    (&[702], "launch-timeout"),
    (&[710], "device-side-assert"),
    (&[802, 805], "driver-init-failed"),
    (&[803, 804], "driver-version-mismatch"),
];

/// Errors that have other, rarer causes too.
const AMBIGUOUS_CUDA_ERRORS: [u32; 5] = [218, 303, 302, 719, 98];
const NOT_INITIALIZED: u32 = 3;
const SHUTTING_DOWN: u32 = 4;
const UNKNOWN: u32 = 999;

/// What the libraries' statuses mean, by a part of their name. The first that fits counts.
const LIBRARY_STATUSES: &[(&str, &str)] = &[
    ("VERSION_MISMATCH", "cudnn-version-mismatch"),
    ("SUBLIBRARY", "cuda-library-missing"),
    ("PREREQUISITE_MISSING", "cuda-library-missing"),
    ("INCOMPATIBLE_CUDA_DRIVER", "driver-too-old"),
    ("INCOMPATIBLE_CUDART", "cuda-version-mismatch"),
    ("ARCH_MISMATCH", "gpu-architecture-unsupported"),
    ("HOST_ALLOCATION_FAILED", "host-out-of-memory"),
    ("DEVICE_ALLOCATION_FAILED", "gpu-out-of-memory"),
    ("ncclRemoteError", "peer-lost"),
    ("ncclTimeout", "collective-timeout"),
];

/// What the driver's Xid reports mean. The others follow from another error, or only inform.
const XIDS: &[(&[u32], &str)] = &[
    (&[48, 62, 64, 74, 79, 94, 95, 119, 120, 140, 143], "gpu-hardware-fault"),
    (&[13, 31], "illegal-memory-access"),
    (&[8, 109], "launch-timeout"),
];

/// Xids that the driver or the program can also cause.
const AMBIGUOUS_XIDS: [u32; 7] = [8, 13, 31, 62, 109, 119, 120];

pub(super) fn call_failed(event: &Event, context: &Context) -> Option<Sign> {
    let EventKind::CallFailed { call, component, status, name } = &event.kind else { return None };
    let library = status.as_ref().map(|status| status.component).filter(|&of| of != Component::Cuda).or(*component);
    let telling = status.as_ref().and_then(|status| by_status(status, *call, event.effect, context));
    if status.as_ref().is_some_and(|status| status.component == Component::Cuda && status.number == Some(SHUTTING_DOWN))
    {
        return None;
    }
    let Some((code, confidence)) =
        telling.or_else(|| by_call(*call, library.unwrap_or(Component::Cuda), status.as_ref()))
    else {
        return Some(if event.effect == Effect::Ends {
            super::process::crash(None)
        } else {
            super::mute().concerning(Some(Component::Cuda))
        });
    };
    let doubts_memory =
        context.is_driver_suspected && code == "handle-alloc-failed" && library == Some(Component::Cudnn);
    let mut diagnosis = blank(if doubts_memory { "cudnn-init-failed" } else { code })?;
    diagnosis.fill("kernel", name.clone());
    diagnosis.fill("visible_devices", context.visible_devices.clone());
    diagnosis.fill("status", status.clone());
    diagnosis.fill("component", library);
    diagnosis.fill("free", context.free);
    // A carrier whose status was cut off says no more than that something failed.
    let is_bare = status.is_none() && *call == Some(Call::InitDriver);
    let basis = if is_bare { Basis::Guess } else { Basis::Stated };
    Some(Sign::stated(diagnosis).with_confidence(confidence).with_basis(basis).concerning(library))
}

fn by_status(
    status: &GpuStatus,
    call: Option<Call>,
    effect: Effect,
    context: &Context,
) -> Option<(&'static str, Confidence)> {
    let by_number = |table: &[(&[u32], &'static str)], ambiguous: &[u32]| {
        let number = status.number?;
        let &(_, code) = table.iter().find(|(numbers, _)| numbers.contains(&number))?;
        Some((code, if ambiguous.contains(&number) { Confidence::Likely } else { Confidence::Certain }))
    };
    match status.component {
        Component::Driver => by_number(XIDS, &AMBIGUOUS_XIDS),
        Component::Cuda => match status.number? {
            // Only the first `cuInit` falls back. Any later call finds CUDA started, unless a fork undid that.
            NOT_INITIALIZED if effect != Effect::Degrades => Some(("cuda-after-fork", Confidence::Likely)),
            UNKNOWN if !context.has_gpu && matches!(call, None | Some(Call::OpenDevice)) => {
                Some(("driver-init-failed", Confidence::Likely))
            }
            _ => by_number(CUDA_ERRORS, &AMBIGUOUS_CUDA_ERRORS),
        },
        _ => {
            let name = status.name.as_deref()?;
            LIBRARY_STATUSES.iter().find(|(part, _)| name.contains(part)).map(|&(_, code)| (code, Confidence::Certain))
        }
    }
}

fn by_call(call: Option<Call>, library: Component, status: Option<&GpuStatus>) -> Option<(&'static str, Confidence)> {
    let name = status.and_then(|status| status.name.as_deref()).unwrap_or("");
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let is_dense_algebra =
        matches!(library, Component::Cublas | Component::Cusolver | Component::Cusparse | Component::Cufft);
    let code = match (call, library) {
        (Some(Call::InitDriver), _) => "driver-init-failed",
        (Some(Call::Compile | Call::LoadModule), _) | (_, Component::Xla) => "jit-compilation-failed",
        (_, Component::Nccl) => "nccl-failed",
        (Some(Call::CreateHandle), _) => return Some(("handle-alloc-failed", Confidence::Likely)),
        _ if has(&["ALLOC_FAILED"]) => return Some(("handle-alloc-failed", Confidence::Likely)),
        _ if is_dense_algebra && has(&["NOT_INITIALIZED"]) => return Some(("handle-alloc-failed", Confidence::Likely)),
        _ if is_dense_algebra => "cublas-execution-failed",
        (Some(Call::UseLibrary), Component::Cudnn) => "cudnn-init-failed",
        (_, Component::Cudnn) if has(&["NOT_INITIALIZED"]) => "cudnn-init-failed",
        (_, Component::Cudnn) if has(&["NOT_SUPPORTED", "BAD_PARAM", "INVALID_VALUE"]) => "cudnn-unsupported-config",
        (_, Component::Cudnn) => "cudnn-execution-failed",
        _ => return None,
    };
    Some((code, Confidence::Certain))
}
