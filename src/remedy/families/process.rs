//! Processes that crashed, died or were stopped, alone or as part of a distributed job.

use crate::remedy::advice::Advice;
use crate::remedy::fix::fix;
use crate::remedy::prose::{naming, phrase, quoted_or};
use crate::remedy::scheduler::Scheduler;
use crate::remedy::system::System;
use crate::{Cancellation, Diagnosis, Exit, Platform, Retry};

const SIGHUP: i32 = 1;

/// What a shell exits with when it cannot run a command.
const NOT_EXECUTABLE: u32 = 126;
const NOT_FOUND: u32 = 127;

pub(super) fn advise(diagnosis: &Diagnosis, system: &System) -> Option<Advice> {
    let other_workers = if system.covers_whole_job() { "find-silent-worker" } else { "read-other-workers" };
    Some(match diagnosis {
        Diagnosis::CollectiveTimeout { name } => Advice::new(format!(
            "{} timed out because a worker did not join it. The log does not show why.",
            quoted_or(name, "a collective operation or start-up barrier")
        ))
        .then(other_workers)
        .then("nccl-debug-output")
        .then("equal-steps-per-worker")
        .retry(Retry::Unknown),
        Diagnosis::NcclFailed { .. } if !system.is_windows() && system.shows(&["ibv_reg_mr", "ibv_create_"]) => {
            Advice::new(
                "NCCL could not set up its InfiniBand buffers, usually because too little memory may be locked.",
            )
            .then("raise-locked-memory")
            .then("nccl-debug-output")
            .then("nccl-plain-transport")
        }
        Diagnosis::NcclFailed { status } => {
            Advice::new(format!("NCCL reported {}. The log does not show why.", quoted_or(status, "an error")))
                .then_if(system.is_windows(), "all-reduce-without-nccl")
                .then("nccl-debug-output")
                .then_if(system.has(Platform::Container), "container-shared-memory")
                .then(other_workers)
                .then("nccl-plain-transport")
                .retry(Retry::Unknown)
        }
        Diagnosis::PeerLost { peer } => Advice::new(format!(
            "another worker{} died or cannot be reached. The cause is in that worker's log.",
            naming(" ({})", peer)
        ))
        .then(other_workers)
        .then("check-worker-address")
        .retry(Retry::Unknown),
        Diagnosis::NativeCrash { .. } if lacks_threads(system) => {
            Advice::new("the program aborted because the system let it start no further thread.")
                .then("use-fewer-threads")
                .then("show-crash-site")
        }
        Diagnosis::NativeCrash { exit, check, module } => Advice::new(format!(
            "native code crashed{}{}{}. The log does not show why.",
            naming(" in {}", module),
            naming(" on the failed check {}", check),
            phrase(" (exit status {})", exit)
        ))
        .then("show-crash-site")
        .then_if(system.is_windows(), "windows-crash-record")
        .then("try-without-gpu")
        .then("fresh-environment")
        .retry(Retry::Unknown),
        Diagnosis::ProcessDied { exit: Some(exit) }
            if exit.signal().is_none() && exit.code().is_some_and(|code| code < 256) =>
        {
            let what = match exit.code() {
                Some(NOT_EXECUTABLE | NOT_FOUND) => "a command could not be started, which gave",
                _ => "the program ended itself with",
            };
            Advice::new(format!("{what} status {exit}. Its last lines should hold the reason."))
                .then("read-last-lines")
                .retry(Retry::Unknown)
        }
        Diagnosis::ProcessDied { exit } => {
            Advice::new(format!("the process ended{} without showing a cause.", phrase(" with status {}", exit)))
                .then_if(system.has(Platform::Notebook), "run-notebook-as-script")
                .then_if(system.has(Platform::Cluster), "ask-scheduler")
                .then("show-crash-site")
                .then_if(system.is_windows(), "windows-crash-record")
                .then_if(!system.is_windows(), "check-oom-killer")
                .retry(Retry::Unknown)
        }
        Diagnosis::JobTimeLimit { job } => {
            Advice::new(format!("the scheduler stopped the job{} at its time limit.", naming(" {}", job)))
                .then_if(!system.is_windows(), Scheduler::of(system).more_time())
                .then(resume(system))
        }
        Diagnosis::JobCancelled { job, stopped_by, exit } => cancelled(job, *stopped_by, *exit, system),
        _ => return None,
    })
}

/// Whether the failure is that of starting a thread.
pub(super) fn lacks_threads(system: &System) -> bool {
    system.shows(&["pthread_create() failed", "pthread_create failed", "can't start new thread"])
}

fn resume(system: &System) -> &'static str {
    if system.is_tensorflow() { "resume-with-keras" } else { "resume-from-checkpoints" }
}

fn cancelled(job: &Option<String>, stopped_by: Option<Cancellation>, exit: Option<Exit>, system: &System) -> Advice {
    let signal = exit.and_then(Exit::signal);
    // Only what nobody chose is safe to start again unasked.
    let (how, retry) = match stopped_by {
        Some(Cancellation::Preemption) => ("was pre-empted", Retry::AsIs),
        Some(Cancellation::Requeue) => ("was stopped and put back in the queue", Retry::AsIs),
        Some(Cancellation::NodeFailure) => ("was stopped because its machine failed or was shut down", Retry::AsIs),
        Some(Cancellation::Interrupt) => ("was interrupted, as by Ctrl-C", Retry::Unknown),
        None if signal == Some(SIGHUP) => ("ended because its terminal was closed", Retry::Unknown),
        None => ("was stopped from outside, by a person or a scheduler", Retry::Unknown),
    };
    let is_scheduled = job.is_some() || system.has(Platform::Cluster);
    Advice::new(format!("the job{} {how}.", naming(" {}", job)))
        .then_if(signal == Some(SIGHUP) && !system.is_windows(), "run-in-tmux")
        .then(resume(system))
        .then_if(is_scheduled, fix("ask-scheduler").word("job", job.as_deref()))
        .retry(retry)
}
