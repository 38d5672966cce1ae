use serde_json::json;

use super::*;

#[test]
fn listed_wrappers_come_off_and_name_their_rank_or_worker() {
    for (prefix, rank, worker) in [
        (" 3: ", Some(3), None),
        ("12: ", Some(12), None),
        ("[1,5]<stderr>:", Some(5), None),
        ("Fri Sep 25 16:52:57 2020[1]<stdout>:", Some(1), None),
        ("[rank2]: ", Some(2), None),
        ("[default2]:", Some(2), None),
        ("[80746] [rank0]: ", Some(0), None),
        ("2023-03-29 13:52:59 192.0.2.1 [1] ", Some(1), None),
        ("[node1:391803] ", None, Some("node1:391803")),
        ("\x1b[36m(Worker pid=106, ip=192.0.2.1)\x1b[0m ", None, Some("Worker pid=106, ip=192.0.2.1")),
        ("(raylet) ", None, Some("raylet")),
        ("trainer-1  | ", None, Some("trainer-1")),
        ("logs/job.out:17:", None, Some("logs/job.out")),
        ("[pod/trainer-0/main] ", None, Some("trainer-0/main")),
        ("2020-09-20T09:45:06.747794+00:00 app[web.1]: ", None, Some("web.1")),
        ("2023-04-29 06:01:12.977 [177/train/578 (pid 28936)] ", None, Some("177/train/578")),
        ("2023-11-07T11:49:54.665000+00:00 job/algo-1-1699 ", None, Some("job/algo-1-1699")),
        ("2025-03-10T17:33:01.458921123Z stderr F ", None, None),
        ("2020-12-27T16:28:57.6797957Z ", None, None),
        ("Mar  9 17:33:01 node1 python[4242]: ", None, None),
        ("Mar 10 17:33:01 node1 kernel: [  687.293876] ", None, None),
        ("[I 2021-01-12 16:02:30.618 ServerApp] ", None, None),
        ("17:01:21.428 [info] ", None, None),
        ("Warn 2021-04-17 14:38:11: StdErr from Kernel Process ", None, None),
        ("135 | 1534166953117 | ", None, None),
        ("> > ", None, None),
        ("## ", None, None),
        ("> web_1 | 2020-12-27T16:28:57Z  3: [rank7]: ", Some(7), Some("web_1")),
    ] {
        let raw = each_line(LOG, |line| format!("{prefix}{line}"));
        assert_cleans(&raw, LOG);
        assert_cleans(each_line(&raw, |line| line.trim_end().into()), LOG);
        assert_cleans(format!("{prefix}Killed"), "Killed");
        let passage = passage(&raw);
        assert!(passage.lines().iter().all(|line| (line.rank, passage.worker(line)) == (rank, worker)), "{prefix}");
    }
}

#[test]
fn suffixes_come_off_too() {
    assert_cleans("(pid=1) Killed [repeated 2x across cluster]", "Killed");
    assert_cleans(
        "╭── Traceback (most recent call last) ──╮\n│   a.py:3 in f    │",
        "Traceback (most recent call last)\n  a.py:3 in f",
    );
    assert_cleans("2025-03-10T17:33:01Z stderr P Kil\n2025-03-10T17:33:01Z stderr F led", "Killed");
}

#[test]
fn programs_keep_their_own_prefixes() {
    for line in [
        "2024-05-23 10:15:01.123456: E external/xla/cuda_dnn.cc:9] ValueError: x",
        "W0000 00:00:1741627982.194819   42599 gpu_backend_lib.cc:617] Traceback (most recent call last):",
        "I0718 14:02:57.560956 1397 train.py:180] step 3",
        "WARNING:tensorflow:Traceback (most recent call last):",
        "[2026-04-22 21:34:20] node1:2143:2561 [1] include/shm.h:28 NCCL WARN failed",
        "[utils.cc:12345] RAW: failed",
        "slurmstepd: error: ValueError: x",
        "bash: line 1: 12 Killed",
        ">>> import tensorflow",
        "  (0) Invalid argument: TypeError: x",
    ] {
        assert_kept(&[line; 3].join("\n"));
    }
    assert_kept("    119 x = 1\n    120 ValueError: y\n--> 122 raise ValueError: z\n    123 pass");
    assert_kept("    Traceback (most recent call last):\n      File \"a.py\", line 1");
    assert_kept("steps:\n1: load\n2: train\nname | size\ndata.txt: No such file or directory");
}

#[test]
fn unlisted_wrappers_are_learned() {
    let wrappers: [fn(usize) -> String; 6] = [
        |n| format!("{}.{n}s {} ", 8 + n, 98 + n),
        |n| format!("<job 7f3a{n}|gpu-node> "),
        |n| format!("[2024-01-02, 10:00:0{n} UTC] {{pod.py:4}} {} - ", ["INFO", "ERROR"][n % 2]),
        |n| format!("I0718 14:02:5{n}.560956 1397 run_docker.py:180] "),
        |n| format!("{:6}\t", n + 8),
        |_| "worker/rank-4>".into(),
    ];
    for wrapper in wrappers {
        let raw: String = LOG.lines().enumerate().map(|(n, line)| wrapper(n) + line + "\n").collect();
        assert_cleans(&raw, LOG);
        assert_eq!(passage(&raw).lines()[0].rank, raw.contains("rank").then_some(4));
    }
    assert_cleans("job> Killed\njob> W0000 00:00:17.19 4 a.cc:6] b", "Killed\nW0000 00:00:17.19 4 a.cc:6] b");
    assert_cleans("E     f()\nE   KeyError: 1", "  f()\nKeyError: 1");
}

#[test]
fn colab_exports_are_put_in_time_order() {
    let rows: Vec<_> = LOG.lines().enumerate().collect();
    let csv = |&(n, line): &(usize, &str)| {
        format!("\"Jul 29, 2023, 4:29:0{n} PM\",WARNING,\"{}\"\n", line.replace('"', "\"\""))
    };
    let table = |&(_, line): &(usize, &str)| format!("Oct 18, 2019, 7:54:49 AM | WARNING | {line}\n");
    for row in [csv, table] {
        let raw: String = rows.iter().rev().map(row).collect();
        assert_cleans(&raw, LOG);
        assert_cleans(rows.iter().map(row).collect::<String>(), LOG);
        let spanned = &raw[passage(&raw).raw_range(0..LOG.len())];
        assert!(spanned.starts_with("ValueError") && spanned.trim_end().ends_with("directory"));
    }
}

#[test]
fn json_lines_give_their_messages() {
    let docker =
        |line: &str| json!({"log": format!("{line}\n"), "stream": "stderr", "time": "2025-03-10 17:33:01"}).to_string();
    let colab = |line: &str| json!({"pid": 7, "type": "jupyter", "msg": line, "v": 0}).to_string();
    assert_cleans(each_line(LOG, docker), LOG);
    assert_cleans(each_line(LOG, |line| docker(&colab(line))), LOG);
    assert_cleans(each_line(LOG, |line| format!("web-1 | {}", colab(line))), LOG);
    assert_cleans(json!({"jsonPayload": {"message": LOG}}).to_string(), LOG);
    assert_cleans(
        r#"{"msg": "\u001b[1m\u5df2 a\/b", "detail": "the second message", "cut": "in the middle of"#,
        "已 a/b\nthe second message\nin the middle of",
    );
    assert_cleans("   \"Killed\\n\",\n", "Killed");
    assert_kept(r#"{"loss": 0.5, "name": "run-1"}"#);
    assert_kept(r#"ValueError: bad config {"message": "a"}"#);
    let long = "x".repeat(16 * 1024);
    assert_cleans(format!("{}\n{}", json!({"log": long}), docker("y")), &(long + "y"));
}
