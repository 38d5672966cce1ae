//! What the reports on the forum posts must get right, and snapshots of how they read.

mod support;

use serde_json::{Value, json};
use support::{codes, fixtures};
use tensordiag::{Basis, Confidence, Finding, Outcome, Platform, Remedy, Report, Role, Shell, diagnose, parse};

/// The posts whose program output comes from public posts.
const PUBLISHED: [&str; 5] = ["pt-libdevice", "ru-libdevice", "ja-three-failures", "ru-jetson", "de-silent-exit"];

fn post(name: &str) -> String {
    support::read(&format!("forum/{name}.txt"))
}

fn facts(finding: &Finding) -> Value {
    json!(finding.diagnosis)
}

/// Everything that a remedy tells the user to type.
fn steps(remedy: &Remedy) -> String {
    remedy.commands.iter().chain(&remedy.python).cloned().collect::<Vec<_>>().join("\n")
}

fn notice_count(report: &Report, code: &str) -> Option<u64> {
    report.notices.iter().find(|notice| notice.code == code).map(|notice| notice.count)
}

#[track_caller]
fn assert_role(finding: &Finding, excerpt: &str, role: Role) {
    let mut quoting = finding.evidence.iter().filter(|evidence| evidence.text.contains(excerpt)).peekable();
    let has_role = quoting.peek().is_some() && quoting.all(|evidence| evidence.role == role);
    assert!(has_role, "{excerpt:?} should be {role:?} in {:#?}", finding.evidence);
}

#[test]
fn pt_blames_libdevice_twice_and_not_the_layer() {
    let report = diagnose(post("pt-libdevice"));
    assert_eq!(codes(&report), ["libdevice-not-found"]);
    let finding = &report.findings[0];
    assert_eq!(finding.occurrences, 2);
    assert_role(finding, "libdevice is required by this HLO module", Role::Cause);
    for symptom in ["Generating device code failed", "JIT compilation failed", "UnknownError"] {
        assert_role(finding, symptom, Role::Consequence);
    }
    assert!(!finding.summary.contains("BatchNormalization"), "{}", finding.summary);
}

#[test]
fn pt_lists_eight_directories_across_a_blank_line() {
    let platform = "/home/dev/miniconda3/lib/python3.12/site-packages/tensorflow/python/platform";
    let searched = json!([
        "./cuda_sdk_lib",
        "ipykernel_launcher.runfiles/cuda_nvcc",
        "ipykern/cuda_nvcc",
        "/usr/local/cuda",
        format!("{platform}/../../../nvidia/cuda_nvcc"),
        format!("{platform}/../../../../nvidia/cuda_nvcc"),
        format!("{platform}/../../cuda"),
        ".",
    ]);
    assert_eq!(facts(&diagnose(post("pt-libdevice")).findings[0])["searched"], searched);
}

#[test]
fn pt_reads_the_environment() {
    let environment = diagnose(post("pt-libdevice")).environment;
    assert_eq!(environment.gpus.len(), 1);
    assert_eq!(environment.gpus[0].name.as_deref(), Some("NVIDIA GeForce RTX 3060 Ti"));
    assert_eq!(json!(environment.gpus[0].compute_capability), "8.6");
    assert_eq!(json!(environment.python), "3.12");
    assert!(environment.platforms.contains(&Platform::Conda), "{environment:?}");
}

#[test]
fn pt_first_installs_the_pip_package_that_this_build_searches() {
    let report = diagnose(post("pt-libdevice"));
    let fix = &report.findings[0].remedies[0];
    assert!(steps(fix).contains("pip install") && steps(fix).contains("nvidia-cuda-nvcc-cu12"), "{fix:#?}");
    assert_eq!(fix.basis, Basis::Inferred);
    assert!(fix.verify.is_some(), "{fix:#?}");
}

#[test]
fn ru_links_the_error_to_the_warning_after_it() {
    let report = diagnose(post("ru-libdevice"));
    assert_eq!(codes(&report), ["libdevice-not-found"]);
    assert_eq!(report.findings[0].occurrences, 1);
    assert_eq!(facts(&report.findings[0])["searched"], json!(["./cuda_sdk_lib", "/usr/local/cuda", "."]));
}

#[test]
fn ru_first_points_the_flag_at_a_directory_without_root() {
    let report = diagnose(post("ru-libdevice"));
    let fix = &report.findings[0].remedies[0];
    assert!(!fix.needs_root && !steps(fix).contains("sudo") && !steps(fix).contains("pip install"), "{fix:#?}");
    let directory = fix.env["XLA_FLAGS"].split_once("--xla_gpu_cuda_data_dir=").unwrap().1;
    assert!(!directory.contains("libdevice") && !directory.contains("nvvm"), "{directory}");
    assert!(steps(fix).replace(['"', '\''], "").contains(&format!("{directory}/nvvm/libdevice")), "{fix:#?}");
}

#[test]
fn ja_finds_three_failures_with_prose_glued_to_them() {
    let report = diagnose(post("ja-three-failures"));
    assert_eq!(codes(&report), ["handle-alloc-failed", "hdf5-version-mismatch", "dll-load-failed"]);
    let (handle, hdf5) = (&report.findings[0], facts(&report.findings[1]));
    assert_eq!(handle.occurrences, 1);
    assert_eq!(facts(handle)["status"]["name"], "CUDNN_STATUS_ALLOC_FAILED");
    assert_role(handle, "Could not create cudnn handle", Role::Cause);
    assert_role(handle, "Check failed", Role::Consequence);
    assert_eq!((&hdf5["compiled"], &hdf5["loaded"]), (&json!("1.10.1"), &json!("1.10.2")));
}

#[test]
fn ja_advises_memory_growth_or_a_fraction_and_not_a_smaller_batch() {
    let report = diagnose(post("ja-three-failures"));
    let remedies = &report.findings[0].remedies;
    assert!(steps(&remedies[0]).to_lowercase().contains("growth"), "{:#?}", remedies[0]);
    assert!(remedies.iter().any(|fix| steps(fix).contains("memory_fraction")), "{remedies:#?}");
    assert!(remedies.iter().all(|fix| !fix.title.contains("batch")), "{remedies:#?}");
}

#[test]
fn jetson_names_the_kernel_and_the_board() {
    let log = post("ru-jetson");
    let report = diagnose(&log);
    assert_eq!(codes(&report), ["launch-resources-exceeded"]);
    assert_eq!(facts(&report.findings[0])["kernel"], "RollKernel");
    assert_role(&report.findings[0], "Aborted (core dumped)", Role::Consequence);
    assert_eq!(report.environment.gpus.len(), 1);
    assert_eq!(report.environment.gpus[0].name.as_deref(), Some("NVIDIA Tegra X2"));
    assert!(report.environment.platforms.contains(&Platform::Jetson));
    assert_eq!(notice_count(&report, "numa-node"), Some(log.matches("does not support NUMA").count() as u64));
    assert_eq!(notice_count(&report, "cpu-frequency"), Some(1));
}

#[test]
fn jetson_first_moves_the_op_to_the_cpu_and_says_that_this_is_inferred() {
    let report = diagnose(post("ru-jetson"));
    let remedies = &report.findings[0].remedies;
    assert!(steps(&remedies[0]).contains("tf.device") && steps(&remedies[0]).contains("CPU"), "{:#?}", remedies[0]);
    assert_eq!(remedies[0].basis, Basis::Inferred);
    assert!(remedies.iter().all(|fix| !steps(fix).to_lowercase().contains("growth")), "{remedies:#?}");
}

/// The German post with only what programs printed.
fn de_without_prose() -> String {
    let is_output = |line: &&str| ["Epoch", "2023-", "Name der fehlerhaften"].iter().any(|it| line.starts_with(it));
    post("de-silent-exit").split_inclusive('\n').filter(is_output).collect()
}

#[test]
fn de_infers_zlib_with_and_without_the_prose() {
    assert!(!de_without_prose().contains("zlib"));
    for log in [post("de-silent-exit"), de_without_prose()] {
        let report = diagnose(log);
        assert_eq!(codes(&report), ["zlib-missing"]);
        let finding = &report.findings[0];
        assert_eq!(finding.confidence, Confidence::Likely);
        assert_eq!(
            facts(finding),
            json!({"code": "zlib-missing", "cudnn": "8.4.1", "exit": "0xC0000409", "module": "cudnn64_8.dll"})
        );
        assert_eq!(finding.occurrences, 1, "neither the crash record nor the quotation is a second crash");
        assert_eq!((report.outcome, report.last_run_outcome), (Outcome::Failed, Outcome::Clean));
    }
}

#[test]
fn de_is_a_native_crash_unless_a_cudnn_that_needs_zlib_was_loaded() {
    let log = de_without_prose();
    let line =
        "2023-03-14 08:21:47.530862: I tensorflow/stream_executor/cuda/cuda_dnn.cc:384] Loaded cuDNN version 8401 ";
    assert!(log.contains(line));
    assert_eq!(codes(&diagnose(log.replace(line, ""))), ["native-crash"], "without the cuDNN line");
    let (crash, zlib) = ("native-crash", "zlib-missing");
    for (version, code) in [(8100, crash), (8204, crash), (8300, zlib), (8903, zlib), (8904, crash), (90100, crash)] {
        assert_eq!(codes(&diagnose(log.replace("version 8401", &format!("version {version}")))), [code], "{version}");
    }
}

#[test]
fn de_advises_a_64_bit_zlib_or_cudnn_8_1() {
    let report = diagnose(post("de-silent-exit"));
    let remedies = &report.findings[0].remedies;
    let first = json!(remedies[0]).to_string();
    assert!(first.contains("zlibwapi.dll") && first.contains("64-bit"), "{first}");
    assert_eq!(remedies[0].shell, Shell::Powershell);
    assert!(remedies[1..].iter().any(|fix| fix.title.contains("8.1")), "{remedies:#?}");
}

#[test]
fn the_posts_span_twelve_languages() {
    let posts = fixtures().iter().filter_map(|fixture| fixture.name.strip_prefix("forum/")?.split_once('-'));
    let languages: std::collections::BTreeSet<_> = posts.map(|(language, _)| language).collect();
    assert!(languages.len() >= 12, "{languages:?}");
}

#[test]
fn snapshots_of_events() {
    for name in PUBLISHED {
        let lines: String = parse(post(name)).map(|event| serde_json::to_string(&event).unwrap() + "\n").collect();
        insta::assert_snapshot!(format!("{name}-events"), lines, name);
    }
}

#[test]
fn snapshots_of_json() {
    for name in PUBLISHED {
        let report = serde_json::to_string_pretty(&diagnose(post(name))).unwrap();
        insta::assert_snapshot!(format!("{name}-json"), report, name);
    }
}

#[test]
fn snapshots_of_text() {
    for fixture in fixtures() {
        if let Some(name) = fixture.name.strip_prefix("forum/").and_then(|file| file.strip_suffix(".txt")) {
            insta::assert_snapshot!(format!("{name}-text"), diagnose(&fixture.text).to_string(), name);
        }
    }
}
