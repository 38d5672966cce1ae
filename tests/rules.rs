//! Site rules, from the file to the report.

use tensordiag::{Analyzer, Diagnosis, Error, Impact, Options, Outcome, Report, Retry, Rules};

/// The example in the manual, so that it stays true.
fn documented_rules() -> &'static str {
    let page = include_str!("../docs/site-rules.md");
    page.split("```toml").nth(1).and_then(|rest| rest.split("```").next()).unwrap()
}

fn diagnose(rules: &str, log: &str) -> Report {
    let mut analyzer = Analyzer::with_options(&Options::new().rules(Rules::parse(rules).unwrap()));
    analyzer.feed(log);
    analyzer.finish()
}

#[test]
fn a_finding_carries_the_rule_and_none_of_the_log_in_its_commands() {
    let report = diagnose(documented_rules(), "Epoch 1/3\nLustreError: $(reboot) was evicted by scratch-OST0004\n");
    let finding = &report.findings[0];
    assert!(matches!(&finding.diagnosis, Diagnosis::Custom { id: Some(id), .. } if id == "scratch-evicted"));
    assert_eq!((finding.impact, finding.retry), (Impact::Fatal, Retry::OtherNode));
    assert_eq!(finding.summary, "The node lost the scratch file system.");
    assert_eq!(finding.evidence[0].span.unwrap().line, 2);
    assert_eq!(finding.remedies[0].id, "scratch-evicted-1");
    assert_eq!(finding.remedies[0].commands, ["sbatch --exclude=YOUR_NODE YOUR_SCRIPT"]);
}

#[test]
fn a_finding_can_be_a_degradation() {
    let rules = "[[finding]]\nid = 'slow'\npattern = 'link is slow'\nsummary = 'Slow.'\nimpact = 'degraded'";
    assert_eq!(diagnose(rules, "the link is slow\n").outcome, Outcome::Degraded);
}

#[test]
fn a_notice_silences_a_built_in_finding() {
    let log = "ModuleNotFoundError: No module named 'site_telemetry'\n";
    assert_eq!(tensordiag::diagnose(log).findings.len(), 1);

    let report = diagnose(documented_rules(), log);
    assert_eq!(report.findings, []);
    assert_eq!(report.notices[0].code, "custom");
    assert_eq!(report.notices[0].id.as_deref(), Some("telemetry-absent"));
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let notice = |rest: &str| format!("version = 1\n\n[[notice]]\nid = 'a'\nsummary = 'b'\n{rest}");
    let finding = |rest: &str| notice(&format!("pattern = 'c'\n{rest}")).replace("notice", "finding");
    for (text, expected_line, expected) in [
        ("version = 1\n[[notice]\n".to_owned(), 2, "]"),
        ("\nversion = 2\n[[later]]".to_owned(), 2, "version 2 is not supported"),
        ("version = '1'".to_owned(), 1, "invalid type"),
        ("\n[[findings]]".to_owned(), 2, "unknown key `findings`"),
        (notice(""), 3, "missing key `pattern`"),
        (notice("patern = 'c'"), 6, "unknown key `patern`"),
        (notice("pattern = 'c'\nimpact = 'fatal'"), 7, "unknown key `impact`"),
        (notice("pattern = '(c'"), 6, "unclosed group"),
        (notice("pattern = '(?=c)'"), 6, "look-around"),
        (notice("pattern = 'c*'"), 6, "empty text"),
        (notice(r"pattern = 'c|\b'"), 6, "empty text"),
        (notice(r#"pattern = "c\nd""#), 6, "line break"),
        (notice(r"pattern = '\w{900}{900}'"), 6, "too large"),
        (notice("pattern = 'c'").replace("'a'", "'a b'"), 4, "one word"),
        (notice("pattern = 'c'").replace("'b'", "' '"), 5, "`summary` is empty"),
        (finding("[[notice]]\nid = 'a'\npattern = 'd'\nsummary = 'e'"), 8, "already used on line 4"),
        (finding("impact = 'bad'"), 7, "expected `fatal` or `degraded`"),
        (finding("[[finding.remedy]]\nwhy = 'd'"), 7, "missing key `title`"),
        (finding("[[finding.remedy]]\ntitle = 'd'\ncommands = 'ls'"), 9, "invalid type"),
    ] {
        let Err(Error::Rules { line, message, .. }) = Rules::parse(&text) else { panic!("accepted: {text}") };
        assert!(line == expected_line && message.contains(expected), "line {line}: {message}\n{text}");
    }
}

#[test]
fn a_file_from_a_windows_editor_is_read() {
    Rules::parse(&format!("\u{feff}{}", documented_rules().replace('\n', "\r\n"))).unwrap();
}
