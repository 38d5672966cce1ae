//! Messages that name their own subject.

use super::Context;
use crate::classify::sign::{Basis, Force, Sign};
use crate::{Cancellation, Confidence, Diagnosis, Effect, EventKind, Topic, Version};

/// Ops that exist only for GPUs begin so.
const GPU_ONLY_OPS: [&str; 2] = ["Cudnn", "Nccl"];

pub(super) fn complaint(kind: &EventKind, effect: Effect, context: &Context) -> Option<Sign> {
    use Diagnosis::*;
    let EventKind::Complaint { topic, name, path, target, expected, found } = kind.clone() else { return None };
    let version = |text: Option<String>| Version::parse(&text?);
    let number = |text: Option<String>| text?.parse().ok();
    let visible_devices = context.visible_devices.clone();
    Some(Sign::stated(match topic? {
        Topic::Shape => ShapeMismatch { expected, found, op: name },
        Topic::Dtype => DtypeMismatch { expected, found, op: name },
        Topic::MixedDevices => DeviceMismatch { expected, found },
        Topic::Index => IndexOutOfRange { index: number(found), limit: number(expected), op: name },
        Topic::NonFinite => NonFiniteValues { op: name },
        Topic::Checkpoint => CheckpointUnreadable { path, key: name },
        Topic::InputData => InputDataInvalid { path },
        Topic::InputExhausted => InputExhausted {},
        Topic::MissingFile => FileNotFound { path },
        Topic::Permission => PermissionDenied { path },
        Topic::OpKernel if target.as_deref().is_some_and(|device| device.contains("_JIT")) => {
            XlaUnsupportedOp { op: name }
        }
        Topic::OpKernel => {
            let needs_gpu = name.as_deref().is_some_and(|op| GPU_ONLY_OPS.iter().any(|start| op.starts_with(start)))
                || target.as_deref().is_some_and(|device| device.to_ascii_lowercase().contains("gpu"));
            let sign = Sign::stated(OpUnsupportedOnDevice { op: name, device: target });
            return Some(if needs_gpu { sign.with_basis(Basis::Guess) } else { sign });
        }
        Topic::UnregisteredOp => {
            return Some(Sign::likely(CustomOpAbiMismatch { library: None, symbol: None, op: name }));
        }
        Topic::AbsentDevice if context.has_started && !context.knows_cuda => {
            return Some(Sign::likely(CpuOnlyBuild {}));
        }
        Topic::AbsentDevice => {
            let sign = Sign::stated(NoGpuVisible { status: None, visible_devices });
            return Some(sign.with_confidence(Confidence::Possible).with_basis(Basis::Guess));
        }
        Topic::XlaOp => XlaUnsupportedOp { op: name },
        Topic::XlaFlag => {
            let flags = name
                .iter()
                .flat_map(|flags| flags.split_whitespace())
                .take_while(|flag| !flag.starts_with(char::is_uppercase));
            let flags: Vec<String> = flags.take(16).map(str::to_owned).collect();
            // Only a known flag has its value read, so its name tells which variable held it.
            let is_tensorflows = found.is_some() && flags.iter().any(|flag| flag.starts_with("tf_"));
            let variable = target.or_else(|| is_tensorflows.then(|| "TF_XLA_FLAGS".to_owned()));
            XlaFlagInvalid { variable, flags, value: found }
        }
        Topic::Tf1Api => Tf1ApiRemoved { name },
        Topic::DuplicateOpenmp => OpenmpConflict { library: name },
        Topic::CpuInstruction => CpuInstructionUnsupported { feature: name, exit: None },
        Topic::GpuArchitecture => GpuArchitectureUnsupported {
            compute_capability: found.as_deref().and_then(Version::of_gpu_target).or_else(|| version(found)),
            required: version(expected),
            status: None,
        },
        Topic::GpuVisibility => {
            return Some(Sign::stated(NoGpuVisible { status: None, visible_devices }).with_basis(Basis::Guess));
        }
        Topic::GpuBusy => GpuBusy { status: None },
        Topic::GpuHardware => GpuHardwareFault { status: None },
        Topic::OldDriver => DriverTooOld { driver: None, status: None },
        Topic::Fork => CudaAfterFork { status: None },
        Topic::LaunchResources => LaunchResourcesExceeded { kernel: name, status: None },
        Topic::LaunchConfig => LaunchConfigInvalid { kernel: name, status: None },
        Topic::DeviceAssert => DeviceSideAssert { kernel: name, status: None },
        Topic::CudnnConfig => CudnnUnsupportedConfig { status: None, op: name },
        Topic::CollectiveTimeout if effect == Effect::Continues => {
            // It is still waiting, unless the log goes on to say otherwise.
            return Some(
                Sign::stated(CollectiveTimeout { name })
                    .with_confidence(Confidence::Possible)
                    .with_force(Force::Degraded),
            );
        }
        Topic::CollectiveTimeout => CollectiveTimeout { name },
        Topic::PeerLost => PeerLost { peer: name },
        Topic::TimeLimit => JobTimeLimit { job: name },
        Topic::Cancelled => return Some(cancelled(name, None)),
        Topic::Preempted => return Some(cancelled(name, Some(Cancellation::Preemption))),
        Topic::Requeued => return Some(cancelled(name, Some(Cancellation::Requeue))),
        Topic::NodeFailure => return Some(cancelled(name, Some(Cancellation::NodeFailure))),
    }))
}

/// An ending, because a scheduler also cancels what is left of a job that has failed.
pub(super) fn cancelled(job: Option<String>, stopped_by: Option<Cancellation>) -> Sign {
    Sign::stated(Diagnosis::JobCancelled { job, stopped_by, exit: None }).with_basis(Basis::Ending)
}
