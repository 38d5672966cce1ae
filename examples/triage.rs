//! Decides who should look at a failed job, from the typed facts of its diagnosis.
//!
//! ```sh
//! cargo run --example triage -- corpus/diagnoses/cudnn-version-mismatch.log
//! ```

use std::error::Error;
use std::fs::File;

use tensordiag::{Diagnosis, Finding};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: triage LOG")?;
    let report = tensordiag::diagnose_reader(File::open(path)?)?;
    match report.findings.first() {
        Some(finding) => println!("{}", ticket(finding)),
        None => println!("nobody: the outcome is {}", report.outcome),
    }
    Ok(())
}

fn ticket(finding: &Finding) -> String {
    match &finding.diagnosis {
        Diagnosis::CudnnVersionMismatch { loaded: Some(loaded), compiled: Some(compiled), .. } => {
            format!("image team: replace cuDNN {loaded} with {compiled}")
        }
        Diagnosis::GpuHardwareFault { status: Some(status), .. } => format!("operations: drain the node ({status})"),
        Diagnosis::GpuOutOfMemory { requested: Some(size), .. } => format!("job owner: {size} more did not fit"),
        other if other.code().is_symptom() => format!("support: the log shows only {}", other.code()),
        other => format!("job owner: {}", other.code()),
    }
}
