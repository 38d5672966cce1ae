//! What stops a job from outside.

use crate::open_enum::word_enum;

word_enum! {
    /// What stopped a job that was cancelled.
    pub enum Cancellation {
        /// Ctrl-C, or `SIGINT`.
        Interrupt = "interrupt",
        /// The scheduler gave its place to another job.
        Preemption = "preemption",
        /// The scheduler put it back in the queue.
        Requeue = "requeue",
        /// Its machine failed or was shut down.
        NodeFailure = "node-failure",
    }
}
