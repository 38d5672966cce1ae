use serde_json::Value;

use crate::support::*;

/// A GPU fault, after a log prefix up to its source file.
fn fault(prefix: &str) -> String {
    format!(
        "{prefix} cuda_event.cc:29] Error polling for event status: failed to query event: \
         CUDA_ERROR_ILLEGAL_ADDRESS: an illegal memory access was encountered\n"
    )
}

fn first_finding(folder: &Folder) -> Value {
    folder.run(&["summary", "--one-job", "-f", "json", "job"]).json()["findings"][0].clone()
}

#[test]
fn the_rank_that_failed_first_is_named() {
    let folder =
        [(0, "30"), (1, "20"), (2, "10"), (10, "40")].into_iter().fold(Folder::new(), |folder, (rank, second)| {
            let log = NOTICE.repeat(40) + &fault(&format!("2024-05-01 10:05:{second}.000000: E"));
            folder.with(&format!("job/task.{rank}.4711.err"), log)
        });
    let finding = first_finding(&folder);
    assert!(finding["diagnosis"]["code"] == "illegal-memory-access" && finding["rank"] == 2, "{finding}");
    let cause = finding["evidence"].as_array().unwrap().iter().find(|evidence| evidence["role"] == "cause").unwrap();
    assert!(cause["source"].as_str().unwrap().ends_with("task.2.4711.err") && cause["line"] == 41, "{cause}");
    let text = folder.run(&["summary", "--one-job", "job"]).stdout;
    assert!(text.contains("rank 2") && text.contains("task.2.4711.err"), "{text}");
}

#[test]
fn a_rank_on_the_line_outweighs_the_file_name() {
    let folder =
        Folder::new().with("job/node-0.log", NOTICE).with("job/node-1.log", format!("[rank9]: {PRIVATE_PATH}"));
    assert_eq!(first_finding(&folder)["rank"], 9);
}

#[test]
fn local_time_and_utc_are_compared_as_instants() {
    // 10:00:00 here is 01:00:00 UTC, so the local 10:04 comes before 01:05 UTC.
    let start =
        format!("{NOTICE}W0000 00:00:1714525201.000000 7 py_utils.cc:38] TF-TRT Warning: Could not find TensorRT\n");
    let folder = Folder::new()
        .with("job/rank0.log", start.clone() + &fault("E0000 00:00:1714525500.000000 7"))
        .with("job/rank1.log", start + &fault("2024-05-01 10:04:00.000000: E"));
    assert_eq!(first_finding(&folder)["rank"], 1);
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_the_job_is_still_diagnosed() {
    let folder = Folder::new().with("rank0.log", MISSING_MODULE);
    let ran = folder.run(&["summary", "--one-job", "-f", "json", "rank0.log", "rank1.log"]);
    let report = ran.json();
    assert_eq!((ran.status, answer(&report).as_str()), (2, Some("module-missing")));
    assert!(report["warnings"][0]["message"].as_str().unwrap().starts_with("rank1.log: "));
    assert_eq!(report["warnings"][0]["refused"], false);
}
