//! What a user is told, from the log onwards.

use serde_json::json;

use crate::{Classifier, Code, Finding, Purpose, Retry, diagnose};

fn first(log: &str) -> Finding {
    diagnose(log).findings.remove(0)
}

#[test]
fn only_a_job_that_nobody_chose_to_stop_is_retried_as_it_is() {
    let slurm = |why: &str| format!("slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2025-01-01T10:00:00 {why}***\n");
    for (log, stopped_by, retry) in [
        (slurm("DUE TO PREEMPTION "), json!("preemption"), Retry::AsIs),
        (slurm("") + &slurm("DUE TO JOB REQUEUE "), json!("requeue"), Retry::AsIs),
        (slurm("DUE TO NODE FAILURE "), json!("node-failure"), Retry::AsIs),
        (slurm(""), json!(null), Retry::Unknown),
        ("Traceback (most recent call last):\nKeyboardInterrupt\n".into(), json!("interrupt"), Retry::Unknown),
        ("Process finished with exit code 130".into(), json!("interrupt"), Retry::Unknown),
        ("Process finished with exit code 143".into(), json!(null), Retry::Unknown),
    ] {
        let finding = first(&log);
        assert_eq!(finding.diagnosis.code(), "job-cancelled");
        assert_eq!((&json!(finding.diagnosis)["stopped_by"], finding.retry), (&stopped_by, retry), "{log}");
    }
}

#[test]
fn a_full_gpu_is_another_fault_than_tensors_that_do_not_fit() {
    let with = |memory: &str| {
        first(&format!(
            "Created device /job:localhost/replica:0/task:0/device:GPU:0 with {memory} MB memory:  -> device: 0, \
             name: Tesla T4, pci bus id: 0000:00:04.0, compute capability: 7.5\n\
             ResourceExhaustedError: OOM when allocating tensor with shape[64,64] and type float"
        ))
    };
    let (full, small) = (with("120"), with("14000"));
    assert_eq!((full.retry, small.retry), (Retry::OtherNode, Retry::AfterFix));
    assert_ne!(full.fingerprint, small.fingerprint);
}

#[test]
fn hiding_the_gpu_is_never_applied_unaided() {
    let remedies = Code::lookup("device-side-assert").unwrap().remedies();
    let without_gpu = remedies.iter().find(|remedy| remedy.id == "try-without-gpu").unwrap();
    assert_eq!(without_gpu.purpose, Purpose::Investigation);
    assert!(!without_gpu.is_only_env());
    let crash = first("Segmentation fault (core dumped)");
    assert!(crash.symptom && !first("ModuleNotFoundError: No module named 'cv2'").symptom);
    assert!(crash.to_string().contains("This is an investigation"));
}

#[test]
fn notices_and_unknown_lines_name_their_input() {
    let log = "2024-01-01 10:00:00.000000: W tensorflow/a.cc:38] TF-TRT Warning: Could not find TensorRT\n\
               2024-01-01 10:00:00.000001: E tensorflow/b.cc:7] something new\n";
    let mut classifier = Classifier::new();
    classifier.extend(crate::parse(log).map(|event| crate::Event { source: Some("b.log".into()), ..event }));
    let report = classifier.finish();
    assert_eq!(report.notices[0].source.as_deref(), Some("b.log"));
    assert_eq!(report.unrecognized[0].source.as_deref(), Some("b.log"));
}
