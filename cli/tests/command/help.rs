use crate::support::*;

const SUBCOMMANDS: [&str; 7] = ["run", "filter", "summary", "explain", "events", "completions", "man"];

#[test]
fn every_help_has_an_example() {
    for args in SUBCOMMANDS.map(|name| vec![name, "--help"]).into_iter().chain([vec!["--help"]]) {
        let ran = Folder::new().run(&args);
        assert!(ran.status == 0 && ran.stdout.contains("Example"), "{ran:?}");
    }
}

#[test]
fn the_version_is_the_packages() {
    assert_eq!(Folder::new().run(&["--version"]).stdout, format!("tensordiag {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_usage_error_is_status_2() {
    for args in [["--nonsense"].as_slice(), &["run"], &["summary"], &["--jobs", "0"], &["completions", "dos"]] {
        let ran = Folder::new().run(args);
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains("error"), "{ran:?}");
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(Folder::new().run(&["completions", shell]).stdout.contains("one-job"), "{shell}");
    }
}

#[test]
fn the_manual_has_a_section_for_each_subcommand() {
    let page = Folder::new().run(&["man"]).stdout;
    assert!(page.contains(".TH tensordiag 1"));
    for name in SUBCOMMANDS {
        assert!(page.contains(&format!(".SH \"TENSORDIAG {}\"", name.to_uppercase())), "{name}");
    }
}
