//! Runs a job, and runs it again when the diagnosis says that this can help.
//!
//! ```sh
//! cargo run --example retry -- python train.py
//! ```
//!
//! A job that was pre-empted is started again as it is. One whose first remedy is a fix that
//! only sets environment variables is started again with them. Anything else needs a person.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::process::{Command, ExitCode};

use tensordiag::{Analyzer, Confidence, Finding, Impact, Report, Retry};

const ATTEMPTS: usize = 3;

fn main() -> io::Result<ExitCode> {
    let job: Vec<String> = std::env::args().skip(1).collect();
    let (program, arguments) = job.split_first().ok_or_else(|| io::Error::other("usage: retry COMMAND..."))?;
    let mut variables = BTreeMap::new();
    for attempt in 1..=ATTEMPTS {
        let mut command = Command::new(program);
        command.args(arguments).envs(&variables);
        let Some(report) = run(command)? else { return Ok(ExitCode::SUCCESS) };
        eprintln!("attempt {attempt} failed\n{report}");
        let failure = report.findings.iter().find(|finding| finding.impact == Impact::Fatal);
        if !failure.is_some_and(|failure| prepare_retry(failure, &mut variables)) {
            break;
        }
    }
    Ok(ExitCode::FAILURE)
}

/// Runs the job and shows its output. Gives the report if it fails.
fn run(mut command: Command) -> io::Result<Option<Report>> {
    let (mut output, writer) = io::pipe()?;
    let mut child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
    // The pipe ends only once the command's copies of it are closed.
    drop(command);

    let mut analyzer = Analyzer::new();
    let mut chunk = [0; 8192];
    while let length @ 1.. = output.read(&mut chunk)? {
        io::stdout().write_all(&chunk[..length])?;
        analyzer.feed(&chunk[..length]);
    }
    let status = child.wait()?;
    analyzer.exit(status);
    Ok((!status.success()).then(|| analyzer.finish()))
}

/// Whether another attempt is worth it, after adding any variables that it needs.
fn prepare_retry(failure: &Finding, variables: &mut BTreeMap<String, String>) -> bool {
    match (failure.retry, failure.remedies.first()) {
        (Retry::AsIs, _) => true,
        (Retry::AfterFix, Some(remedy)) if failure.confidence >= Confidence::Likely && remedy.is_only_env() => {
            let before = variables.clone();
            variables.extend(remedy.env.clone());
            *variables != before
        }
        _ => false,
    }
}
