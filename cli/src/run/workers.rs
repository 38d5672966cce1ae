//! The threads that read the transcript: the analysis and the log.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use tensordiag::{Analyzer, Code, Impact, Options, Warning};

use super::backlog::{Backlog, LIMIT_MIB};
use super::channel::Outlet;
use super::transcript::Transcript;
use crate::output;

/// How often new output is checked for a degradation.
const TICK: Duration = Duration::from_millis(200);

/// After the child has ended, a worker that takes nothing from its backlog for this long is left.
const STALL: Duration = Duration::from_secs(10);

pub struct Worker<T> {
    task: &'static str,
    backlog: Arc<Backlog>,
    result: Receiver<T>,
}

impl<T: Send + 'static> Worker<T> {
    fn start(task: &'static str, backlog: &Arc<Backlog>, work: impl FnOnce(&Backlog) -> T + Send + 'static) -> Self {
        let ((sender, result), queue) = (mpsc::channel(), Arc::clone(backlog));
        if let Err(error) = thread::Builder::new().spawn(move || sender.send(work(&queue))) {
            output::warning(&format!("cannot start {task}: {error}"));
        }
        Self { task, backlog: Arc::clone(backlog), result }
    }

    /// Waits for the work on a closed backlog. `None` if it panicked or is stuck.
    pub fn finish(self) -> Option<T> {
        loop {
            let length = self.backlog.length();
            match self.result.recv_timeout(STALL) {
                Err(RecvTimeoutError::Timeout) if self.backlog.length() < length => {}
                Err(RecvTimeoutError::Timeout) => {
                    output::warning(&format!("{} is stuck, and is left unfinished", self.task));
                    return None;
                }
                result => return result.ok(),
            }
        }
    }
}

/// Analyses the transcript, and warns as soon as the job goes on worse than intended.
pub fn analyze(transcript: &Arc<Transcript>, options: &Options, redact: bool, stderr: Arc<Outlet>) -> Worker<Analyzer> {
    let (mut analyzer, weaver) = (Analyzer::with_options(options), Arc::clone(transcript));
    Worker::start("the analysis", &transcript.analysis, move |backlog| {
        let (mut warned, mut unchecked_since) = (BTreeSet::new(), None);
        while let Some(chunk) = backlog.take(TICK) {
            weaver.release_overdue();
            if !chunk.is_empty() {
                analyzer.feed(chunk);
                unchecked_since.get_or_insert_with(Instant::now);
            }
            if unchecked_since.take_if(|since| since.elapsed() >= TICK).is_some() {
                warn_of_degradations(&analyzer, &mut warned, redact, &stderr);
            }
        }
        if backlog.lost() > 0 {
            analyzer.warn(Warning::new("output-skipped", fell_behind("the analysis", backlog)));
        }
        analyzer
    })
}

fn warn_of_degradations(analyzer: &Analyzer, warned: &mut BTreeSet<Code>, redact: bool, stderr: &Outlet) {
    let report = if redact { analyzer.report().redacted() } else { analyzer.report() };
    for finding in report.findings.iter().filter(|finding| finding.impact == Impact::Degraded) {
        let code = finding.diagnosis.code();
        if warned.insert(code.clone()) {
            stderr.end_line();
            output::warning(&format!("the job goes on, degraded [{code}]: {}", finding.summary));
        }
    }
}

/// Writes the transcript to a file. Even opening it can block, so that too is the worker's job.
pub fn keep_log(transcript: &Transcript, path: PathBuf) -> Worker<()> {
    Worker::start("writing the log", &transcript.log, move |backlog| {
        let write = || -> io::Result<()> {
            let mut file = File::create(&path)?;
            std::iter::from_fn(|| backlog.take(STALL)).try_for_each(|chunk| file.write_all(&chunk))
        };
        if let Err(error) = write() {
            backlog.close();
            output::warning(&format!("cannot write the log {}: {error}; the job goes on", path.display()));
        } else if backlog.lost() > 0 {
            output::warning(&fell_behind("the log", backlog));
        }
    })
}

fn fell_behind(reader: &str, backlog: &Backlog) -> String {
    format!("{reader} fell more than {LIMIT_MIB} MiB behind the job, and missed {} bytes of its output", backlog.lost())
}
