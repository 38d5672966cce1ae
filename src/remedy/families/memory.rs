//! Memory and storage that ran out.

use super::libraries::library_name;
use crate::diagnosis::AMPLE_MEMORY;
use crate::remedy::advice::Advice;
use crate::remedy::fix::fix;
use crate::remedy::prose::{naming, phrase};
use crate::remedy::scheduler::Scheduler;
use crate::remedy::system::System;
use crate::{ByteSize, Diagnosis, Platform, Retry};

/// Less than any GPU that runs these frameworks offers when nothing else uses it.
const NEARLY_NOTHING: ByteSize = ByteSize::new(512 << 20);

/// More than any machine's memory: a request for it comes from a wrong shape.
const ABSURD: ByteSize = ByteSize::new(1 << 40);

const SIGKILL: i32 = 9;

pub(super) fn advise(diagnosis: &Diagnosis, system: &System) -> Option<Advice> {
    Some(match diagnosis {
        Diagnosis::GpuOutOfMemory { requested, shape, op, left_at_start, .. } => {
            let tensor = requested.map(|size| format!(" for {size}{}", naming(" (shape {})", shape)));
            let request = tensor.unwrap_or_else(|| naming(" for a tensor of shape {}", shape)) + &naming(" in {}", op);
            match *left_at_start {
                Some(left) => already_full(left, system),
                None => does_not_fit(&request, *requested, system),
            }
        }
        Diagnosis::HandleAllocFailed { component, free, .. } => Advice::new(format!(
            "{} could not start because too little GPU memory was left for it{}.",
            component.map_or("a CUDA library", |component| library_name(Some(component))),
            // A large figure is from start-up, before the framework reserved it.
            phrase(" ({} free)", &free.filter(|free| *free < AMPLE_MEMORY))
        ))
        .then_if(taken_by_others(system).is_some(), "find-gpu-users")
        .then_all(leave_memory_free(system))
        .then_if(taken_by_others(system).is_none(), "find-gpu-users"),
        Diagnosis::HostOutOfMemory { requested, shape, exit } => {
            let summary = match (requested, shape, exit) {
                (None, None, Some(exit)) if exit.signal() == Some(SIGKILL) => format!(
                    "the process was killed ({exit}) because the machine's memory, or the job's share of it, ran out."
                ),
                _ => format!(
                    "main memory, not the GPU's, ran out{}{}.",
                    phrase(" on a request for {}", requested),
                    naming(" (shape {})", shape)
                ),
            };
            let is_limited =
                [Platform::Cluster, Platform::Container, Platform::Wsl].iter().any(|&platform| system.has(platform));
            Advice::new(summary)
                .then_if(requested.is_some_and(|size| size >= ABSURD), "check-huge-tensor")
                .then_if(system.has(Platform::Cluster), Scheduler::of(system).more_memory())
                .then_if(system.has(Platform::Container), "raise-container-memory")
                .then_if(system.has(Platform::Wsl), "raise-wsl-memory")
                .then_if(system.is_windows() && requested.is_none(), "enlarge-paging-file")
                .then("stream-the-data")
                .then_if(system.is_windows() && requested.is_some(), "enlarge-paging-file")
                .then_if(!is_limited && !system.is_windows() && !system.is_macos(), "add-swap")
        }
        Diagnosis::SharedMemoryExhausted { requested, .. } => {
            Advice::new(format!("shared memory (`/dev/shm`) is full{}.", phrase(": {} more did not fit", requested)))
                .then_if(!system.has(Platform::Cluster) || system.has(Platform::Container), "container-shared-memory")
                .then("fewer-loader-workers")
        }
        Diagnosis::DiskFull { path } => {
            let folder = path.as_deref().and_then(|path| path.rsplit_once(['/', '\\'])).map(|(folder, _)| folder);
            Advice::new(format!("the disk is full or a quota is used up{}.", naming(": {} could not be written", path)))
                .then(fix("free-disk-space").path("folder", folder))
                .then("keep-fewer-checkpoints")
                .then("move-temporary-files")
        }
        _ => return None,
    })
}

/// Records that the GPU was full before the program began, which is another fault than tensors that do not fit.
pub(in crate::remedy) fn note_full_gpu(diagnosis: &mut Diagnosis, system: &System) {
    if let Diagnosis::GpuOutOfMemory { requested, shape, op, free, left_at_start, .. } = diagnosis {
        // Little free memory beside a request is normal: the program's own tensors hold the rest.
        let has_request = requested.is_some() || shape.is_some() || op.is_some();
        *left_at_start = taken_by_others(system).or(free.filter(|free| !has_request && *free < NEARLY_NOTHING));
    }
}

/// The ways to stop the framework from reserving the whole GPU, without those that are in use.
pub(super) fn leave_memory_free(system: &System) -> Vec<&'static str> {
    let has_growth = system.environment.memory_growth == Some(true);
    if system.is_pytorch() || has_growth {
        Vec::new()
    } else if system.is_jax() {
        vec!["jax-allocate-on-demand"]
    } else if system.is_tensorflow_before((2, 0)) {
        vec!["memory-growth-session", "lower-memory-fraction"]
    } else {
        vec!["memory-growth", "lower-memory-fraction"]
    }
}

/// What was left at start-up, if most of the GPU was gone by then.
fn taken_by_others(system: &System) -> Option<ByteSize> {
    system.environment.gpus.iter().find_map(|gpu| {
        let usable = gpu.usable_memory?;
        // A Jetson's GPU shares its memory with the whole system, so half is all it ever gets.
        let total = gpu.memory.filter(|_| !system.has(Platform::Jetson));
        (usable < NEARLY_NOTHING || total.is_some_and(|total| usable.bytes() < total.bytes() / 2)).then_some(usable)
    })
}

fn already_full(left: ByteSize, system: &System) -> Advice {
    Advice::new(format!(
        "GPU memory ran out because the program had only {left} to start with: another process holds the rest, or a limit is set."
    ))
    .then("find-gpu-users")
    .then_all(leave_memory_free(system).into_iter().take(1))
    .then("smaller-batch")
    .retry(Retry::OtherNode)
}

fn does_not_fit(request: &str, requested: Option<ByteSize>, system: &System) -> Advice {
    let capacity = system.environment.gpus.iter().filter_map(|gpu| gpu.usable_memory.or(gpu.memory)).max();
    let exceeds_gpu = requested.is_some_and(|size| size > capacity.unwrap_or(ABSURD));
    let detail = if request.is_empty() { String::new() } else { format!(": there was no room{request}") };
    Advice::new(format!(
        "the program needs more GPU memory than {}{detail}.",
        capacity.map_or("there is".to_owned(), |size| format!("the {size} it has"))
    ))
    .then_if(system.shows(&["_EagerConst"]), "feed-in-batches")
    .then_if(exceeds_gpu, "check-huge-tensor")
    .then("smaller-batch")
    .then("find-gpu-users")
    .then_if(system.may_be_tensorflow() && !system.is_tensorflow_before((2, 4)), "mixed-precision")
    .then_if(system.may_be_tensorflow() && !system.is_tensorflow_before((2, 5)), "asynchronous-allocator")
}
