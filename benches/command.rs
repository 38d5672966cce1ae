//! The command's speed and peak memory, beside ripgrep's search for the grammars' phrases.
//!
//! ```text
//! cargo build --release
//! cargo bench --bench command -- [MEGABYTES] [FILTER]
//! ```
//!
//! It writes each log, of 100 MB unless told otherwise, to `target/tmp/bench/` and leaves it there.
//! It needs `rg` and GNU `time`. Start it under `taskset -c 0` to measure one core.

mod common;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Output};
use std::time::Instant;

use common::corpora::{Corpus, FAILURE, TYPICAL};

/// Each command's quickest run counts.
const RUNS: usize = 3;

/// Inputs that tempt a parser to hold everything, or to read it again and again.
const AWKWARD: [Corpus; 4] = [
    Corpus { name: "one-line", start: "", piece: |generator| format!("0.{} ", generator.below(1 << 30)) },
    Corpus {
        name: "endless-traceback",
        start: "Traceback (most recent call last):\n",
        piece: |generator| format!("  File \"/srv/model.py\", line {}, in call\n    return f(x)\n", generator.count),
    },
    Corpus {
        name: "distinct-errors",
        start: "",
        piece: |generator| {
            // Letters, since errors that differ only in a number may be folded into one.
            let name: String = (0..8).map(|_| char::from(b'a' + generator.below(26) as u8)).collect();
            match generator.count % 2 {
                0 => format!("{}: E tensorflow/core/{name}.cc:7] The {name} went wrong\n", generator.time()),
                _ => format!("ValueError: the value of {name} is not one of those that the layer accepts\n"),
            }
        },
    },
    Corpus { name: "unfinished-message", start: "", piece: |_| "Loaded runtime CuDNN library: ".into() },
];

fn main() -> ExitCode {
    compare_all().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn compare_all() -> io::Result<()> {
    let (mut megabytes, mut filter) = (100, String::new());
    for argument in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        match argument.parse::<usize>() {
            Ok(number) => megabytes = number,
            Err(_) => filter = argument,
        }
    }
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (binary, folder) = (scratch.with_file_name("release").join("tensordiag"), scratch.join("bench"));
    if !binary.is_file() {
        return Err(io::Error::other(format!("{} is missing: run `cargo build --release`", binary.display())));
    }
    fs::create_dir_all(&folder)?;
    let phrases = folder.join("phrases.txt");
    fs::write(&phrases, common::phrases()?.join("\n"))?;

    println!("{:28}{:>8}{:>10}{:>8}{:>11}{:>9}", "log", "MB", "seconds", "MB/s", "x ripgrep", "peak MB");
    for corpus in TYPICAL.iter().chain(&AWKWARD).filter(|corpus| corpus.name.contains(&filter)) {
        let log = folder.join(corpus.name).with_extension("log");
        let mut file = BufWriter::new(File::create(&log)?);
        corpus.write(megabytes * 1_000_000, &mut file)?;
        file.flush()?;
        let (row, report) = compare(&binary, &phrases, &log)?;
        println!("{:28}{row}{}", corpus.name, if report.contains(FAILURE) { "" } else { "  (failure not reported)" });
    }
    for (name, log) in common::user_logs()?.iter().filter(|(name, _)| name.contains(&filter)) {
        println!("{name:28}{}", compare(&binary, &phrases, log)?.0);
    }
    Ok(())
}

/// The figures for one log, and its report.
fn compare(binary: &Path, phrases: &Path, log: &Path) -> io::Result<(String, String)> {
    let measured = || {
        let mut time = Command::new("time");
        time.args(["--quiet", "--format", "%M"]);
        time
    };
    let (ours, output) = quickest(measured().arg(binary).args(["--format", "json"]).arg(log))?;
    let (ripgrep, _) = quickest(measured().args(["rg", "--text", "--count", "-F", "-f"]).args([phrases, log]))?;
    let peak_kibibytes: f64 = String::from_utf8_lossy(&output.stderr).trim().parse().map_err(io::Error::other)?;
    let (size, peak) = (fs::metadata(log)?.len() as f64 / 1e6, peak_kibibytes * 1024.0 / 1e6);
    let row = format!("{size:8.1}{ours:10.3}{:8.0}{:11.2}{peak:9.1}", size / ours, ripgrep / ours);
    Ok((row, String::from_utf8_lossy(&output.stdout).into_owned()))
}

/// The seconds and the output of a command's quickest run.
fn quickest(command: &mut Command) -> io::Result<(f64, Output)> {
    let mut run = || {
        let start = Instant::now();
        let output = command.output().map_err(|error| io::Error::other(format!("cannot run GNU time: {error}")))?;
        // Both programs tell with 0 or 1 whether they found something.
        if !matches!(output.status.code(), Some(0 | 1)) {
            return Err(io::Error::other(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr).trim())));
        }
        Ok((start.elapsed().as_secs_f64(), output))
    };
    (1..RUNS).try_fold(run()?, |best, _| run().map(|next| if next.0 < best.0 { next } else { best }))
}
