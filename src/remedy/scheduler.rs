//! The commands of each batch scheduler.

use super::fix::{Fix, fix};
use super::system::System;

/// How a job is submitted with other limits.
pub(super) struct Scheduler {
    name: &'static str,
    /// Words of the messages with which it ends a job.
    signs: &'static [&'static str],
    with_time: &'static str,
    with_memory: &'static str,
}

const SLURM: Scheduler = Scheduler {
    name: "Slurm",
    signs: &[],
    with_time: "sbatch --time=YOUR_HOURS:00:00",
    with_memory: "sbatch --mem=YOUR_SIZE",
};

const OTHERS: &[Scheduler] = &[
    Scheduler {
        name: "PBS",
        signs: &["PBS: "],
        with_time: "qsub -l walltime=YOUR_HOURS:00:00",
        with_memory: "qsub -l mem=YOUR_SIZE",
    },
    Scheduler {
        name: "LSF",
        signs: &["TERM_RUNLIMIT", "TERM_CPULIMIT", "TERM_MEMLIMIT", "reaching LSF"],
        with_time: "bsub -W YOUR_HOURS:00 <",
        with_memory: "bsub -M YOUR_SIZE -R 'rusage[mem=YOUR_SIZE]' <",
    },
    Scheduler {
        name: "Grid Engine",
        signs: &["h_rt", "h_vmem", "hard wallclock time"],
        with_time: "qsub -l h_rt=YOUR_HOURS:00:00",
        with_memory: "qsub -l h_vmem=YOUR_SIZE",
    },
];

impl Scheduler {
    /// The one that ended the job, or else the most common.
    pub(super) fn of(system: &System) -> &'static Self {
        OTHERS.iter().find(|scheduler| system.shows(scheduler.signs)).unwrap_or(&SLURM)
    }

    pub(super) fn more_time(&self) -> Fix {
        fix("raise-time-limit").with("scheduler", self.name).with("submit", self.with_time)
    }

    pub(super) fn more_memory(&self) -> Fix {
        fix("request-more-memory").with("scheduler", self.name).with("submit", self.with_memory)
    }
}
