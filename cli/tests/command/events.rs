use crate::support::*;

#[test]
fn events_are_those_of_the_library() {
    let log = [NOTICE, CPU_FALLBACK, MISSING_MODULE].concat();
    let ran = Folder::new().with("job.log", &log).run(&["events", "job.log"]);
    let events: Vec<tensordiag::Event> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(ran.status == 0 && events.len() >= 3);
    assert_eq!(events, Vec::from_iter(tensordiag::parse(log)));
}

#[test]
fn events_can_be_redacted() {
    let ran = Folder::new().pipe(&["events", "--redact"], PRIVATE_PATH);
    assert!(ran.stdout.contains("train.csv") && !ran.stdout.contains("lab7"), "{ran:?}");
}

#[test]
fn an_unreadable_file_is_an_event_and_an_error() {
    let ran = Folder::new().run(&["events", "absent.log"]);
    assert_eq!((ran.status, ran.json()["code"].as_str()), (2, Some("unreadable")));
    assert!(ran.stderr.contains("absent.log"));
}
