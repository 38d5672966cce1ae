use proptest::prelude::*;

use super::*;

/// A prefix, and its severity, time, thread, file and line.
const FORMATS: &[(&str, &str)] = &[
    ("2025-03-10 14:33:02.197081: E a/b.cc:12] ", "error 2025-03-10T14:33:02.197081 - a/b.cc 12"),
    ("2025-03-10 14:33:02.197081: I    4270 ./a/b.h:12] ", "info 2025-03-10T14:33:02.197081 4270 ./a/b.h 12"),
    (r"2017-06-01 09:00:00.5: F c:\my tf\b.cc:7] ", r"fatal 2017-06-01T09:00:00.500000 - c:\my tf\b.cc 7"),
    ("W a/b.cc:12] ", "warning - - a/b.cc 12"),
    (r"E c:\tf\b.cc:12] ", r"error - - c:\tf\b.cc 12"),
    ("W0000 00:00:1741627981.458921   42705 b.cc:579] ", "warning 2025-03-10T17:33:01.458921Z 42705 b.cc 579"),
    ("E0310 14:33:02.197081 7 b.cc:1] RAW: ", "error --03-10T14:33:02.197081 7 b.cc 1"),
    ("F20250310 14:33:02.197081  7 b.cc:1] ", "fatal 2025-03-10T14:33:02.197081 7 b.cc 1"),
    ("I1225 02:47:40.293552 140230482917184 b.py:9] ", "info --12-25T02:47:40.293552 140230482917184 b.py 9"),
    ("[b.cc : 12] RAW: ", "- - - b.cc 12"),
    ("[E321 02:07:08.408271257 b.cpp:607] ", "error --03-21T02:07:08.408271 - b.cpp 607"),
    ("[W b.cpp:12] ", "warning - - b.cpp 12"),
    ("[libprotobuf FATAL a/b.cc:68] ", "fatal - - a/b.cc 68"),
    ("WARNING:tensorflow:", "warning - - tensorflow -"),
    ("CRITICAL:jax._src.xla_bridge:", "fatal - - jax._src.xla_bridge -"),
    ("ERROR:2025-03-10 14:33:02,197:jax._src:966: ", "error 2025-03-10T14:33:02.197000 - jax._src 966"),
    ("2025-03-10 14:33:02,197 - train - DEBUG - ", "debug 2025-03-10T14:33:02.197000 - train -"),
    ("2025-03-10 14:33:02,197 - ERROR - ", "error 2025-03-10T14:33:02.197000 - - -"),
    ("2025-03-10 14:33:02 [INFO] ", "info 2025-03-10T14:33:02.000000 - - -"),
    ("[2025-03-10 14:33:02,197] [WARNING] ", "warning 2025-03-10T14:33:02.197000 - - -"),
    ("node-1:17:42 [0] NCCL INFO ", "info - 42 - -"),
    ("node-1:17:42 [3] misc/socket.cc:49 NCCL WARN ", "warning - 42 misc/socket.cc 49"),
    ("[2025-03-10 14:33:02] n:17:42 [3] b.cc:4 (f) NCCL WARN ", "warning 2025-03-10T14:33:02.000000 42 b.cc 4"),
];

fn fields(record: &Record<'_>) -> String {
    fn show(field: Option<impl ToString>) -> String {
        field.map_or("-".into(), |field| field.to_string())
    }
    [show(record.severity), show(record.time), show(record.thread), show(record.file), show(record.line)].join(" ")
}

fn found(line: &str) -> Option<(usize, String, &str)> {
    find_prefix(line).map(|(start, record)| (start, fields(&record), record.message))
}

#[test]
fn every_format_is_read_wherever_it_stands() {
    for (text, expected) in FORMATS {
        for lead in ["", "[rank0]: ", "web_1  | 10:15:00 ", "2024-01-02T03:04:05.678Z ", "エラー"] {
            let line = format!("{lead}{text}it broke: a[0:5]");
            assert_eq!(found(&line), Some((lead.len(), expected.to_string(), "it broke: a[0:5]")), "{line}");
        }
    }
}

#[test]
fn spacing_and_letter_case_do_not_matter() {
    for (text, _) in FORMATS {
        let original = prefix(text).unwrap();
        for line in [text.to_lowercase(), text.replace(' ', "  "), text.trim_end().into()] {
            let record = prefix(&line).expect(&line);
            assert_eq!((record.severity, record.time, record.line), (original.severity, original.time, original.line));
        }
    }
}

#[test]
fn a_python_warning_keeps_its_category() {
    for file in ["/a/b.py", r"C:\Program Files\b.py", "<frozen importlib._bootstrap>"] {
        for lead in ["", "0: "] {
            let line = format!("{lead}{file}:87: UserWarning: old");
            assert_eq!(found(&line), Some((lead.len(), format!("warning - - {file} 87"), "UserWarning: old")));
        }
    }
}

#[test]
fn cudnn_lines_have_only_a_severity() {
    assert_eq!(found("0: E! CuDNN (v8902)"), Some((3, "error - - - -".into(), "CuDNN (v8902)")));
    assert_eq!(found("i!     mode: 1"), Some((0, "info - - - -".into(), "mode: 1")));
}

#[test]
fn glued_prefixes_start_at_their_own_first_byte() {
    for lead in ["loss: 1.0546", "CUDNN_STATUS_INTERNAL_ERROR", "2ms/step"] {
        for text in ["2024-05-23 10:15:00.1: E b.cc:1] x", "E0523 10:15:00.1 7 b.cc:1] x", "WARNING:absl:x"] {
            assert_eq!(found(&format!("{lead}{text}")).unwrap().0, lead.len(), "{lead}{text}");
        }
    }
}

#[test]
fn a_wrapped_prefix_is_found_in_halves() {
    assert_eq!(found("2024-05-23 10:15:00.1: E ").unwrap().1, "error 2024-05-23T10:15:00.100000 - - -");
    assert_eq!(found("see a/b.cc:12] x"), Some((4, "- - - a/b.cc 12".into(), "x")));
    assert_eq!(found("10:15:00.1: E a/b.cc:12] x"), Some((12, "error - - a/b.cc 12".into(), "x")));
}

#[test]
fn lookalikes_are_no_prefixes() {
    for line in [
        "E0100: RuntimeBufferAllocationFailure: x",
        "I think a.b[0:5] is wrong",
        "ERROR: No matching distribution",
        "ValueError:shape:3",
        r"ERROR:C:\data is missing",
        "error:0A000086:SSL routines",
        "Help me! please",
        "/job:localhost/replica:0/task:0/device:GPU:0",
        "[enforce fail at alloc_cpu.cpp:75] data",
        "[../gloo/pair.cc:598] Connection closed",
        "2025-03-10 14:33:02 errors were few",
        "train.py:3: in main",
    ] {
        assert_eq!(found(line), None, "{line}");
    }
}

#[test]
fn records_skip_other_lines_and_end_at_either_line_break() {
    let log = "Epoch 1\rW b.cc:1] one\r\n  more\nINFO:root:two";
    assert_eq!(crate::records(log).map(|record| record.message).collect::<Vec<_>>(), ["one", "two"]);
}

proptest! {
    #[test]
    fn a_damaged_prefix_leaves_a_suffix_of_its_line(
        format in 0..FORMATS.len(), at in 0..60_usize, cut in 0..4_usize, noise in "[ :!\\[\\]0-9Eé.-]{0,12}",
    ) {
        let text = FORMATS[format].0;
        let line = format!("{}{noise}{}", &text[..at.min(text.len())], &text[(at + cut).min(text.len())..]);
        if let Some((start, record)) = find_prefix(&line) {
            prop_assert!(line[start..].ends_with(record.message) && start + record.message.len() < line.len());
        }
    }
}
