//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::StyledStr;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, ValueHint};
use tensordiag::{Impact, Options, Os, Platform, Report};

use crate::status::{Failure, Status};

const EXAMPLES: &str = "\
Examples:
  tensordiag train.log                      Diagnose a log, an archive or a notebook
  kubectl logs trainer | tensordiag         Diagnose a pipe
  tensordiag run -- python train.py         Run a job, and diagnose it if it fails
  tensordiag summary logs/                  Count the causes in a folder of logs
  tensordiag -f markdown --redact job.log   Write a reply for a ticket
  tensordiag explain libdevice-not-found    Read about a code

Exit status:
  0  no input has a finding
  1  an input has a finding
  2  a usage error, or an input that was unreadable or refused";

/// Finds the root cause in TensorFlow, XLA, JAX and cuDNN output, and says how to fix it
#[derive(Debug, Parser)]
#[command(name = "tensordiag", bin_name = "tensordiag", version, after_help = EXAMPLES, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub diagnose: DiagnoseArgs,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Print the typed events of a log as JSON Lines
    #[command(after_help = "Example:\n  tensordiag events train.log | jq -r .kind")]
    Events(EventsArgs),
}

#[derive(Debug, Args)]
pub struct DiagnoseArgs {
    /// Logs, notebooks, or gzip, zstd or xz files of them; `-` or none for standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub report: ReportArgs,
    #[command(flatten)]
    pub batch: BatchArgs,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Debug, Args)]
pub struct EventsArgs {
    /// The log; `-` or none for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    /// Remove user names, host names, addresses and tokens
    #[arg(long)]
    pub redact: bool,
    #[command(flatten)]
    pub parse: ParseArgs,
}

/// How a report is printed.
#[derive(Clone, Copy, Debug, Args)]
pub struct ReportArgs {
    /// How to print the result
    #[arg(short, long, value_enum, default_value_t)]
    pub format: Format,
    /// Remove user names, host names, addresses and tokens
    #[arg(long)]
    pub redact: bool,
    /// Leave nothing out of the text
    #[arg(short, long)]
    pub verbose: bool,
    /// When to use colour
    #[arg(long, value_enum, default_value_t, value_name = "WHEN")]
    pub color: Color,
}

/// How many inputs are worked through.
#[derive(Debug, Args)]
pub struct BatchArgs {
    /// The mildest finding that makes the exit status 1
    #[arg(long, value_enum, default_value_t, value_name = "IMPACT")]
    pub fail_on: FailOn,
    /// How many files to read at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

impl BatchArgs {
    /// The exit status that one report calls for.
    pub fn status(&self, report: &Report) -> Status {
        let counts = |impact| match self.fail_on {
            FailOn::Degraded => true,
            FailOn::Fatal => impact == Impact::Fatal,
            FailOn::Never => false,
        };
        if report.is_refused() {
            Status::TROUBLE
        } else if report.findings.iter().any(|finding| counts(finding.impact)) {
            Status::FINDING
        } else {
            Status::SUCCESS
        }
    }
}

/// What decides the events of a log.
#[derive(Debug, Args)]
#[command(next_help_heading = "Reading the log")]
pub struct ParseArgs {
    /// A TOML file of your site's own patterns
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    rules: Option<PathBuf>,
    /// The encoding of text that is not UTF-8, such as gbk [default: guessed]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
}

impl ParseArgs {
    pub fn options(&self) -> Result<Options, Failure> {
        let options = Options::new();
        match &self.encoding {
            Some(label) => options.encoding(label).map_err(|error| Failure::Message(error.to_string())),
            None => Ok(options),
        }
    }
}

/// What decides the report of a log.
#[derive(Debug, Args)]
pub struct AnalysisArgs {
    #[command(flatten)]
    parse: ParseArgs,
    /// The system to write remedies for [default: read from the log]
    #[arg(long, value_parser = word::<Os>)]
    os: Option<Os>,
    /// A platform that the log does not show; may be repeated
    #[arg(long, value_delimiter = ',', value_parser = word::<Platform>)]
    platform: Vec<Platform>,
}

impl AnalysisArgs {
    pub fn options(&self) -> Result<Options, Failure> {
        let options = self.os.into_iter().fold(self.parse.options()?, Options::os);
        Ok(self.platform.iter().copied().fold(options, Options::platform))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum FailOn {
    #[default]
    Degraded,
    Fatal,
    Never,
}

/// Reads the word that stands for a value in JSON.
fn word<T: serde::de::DeserializeOwned>(word: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(word.into())
}

/// The help of the command, or of one subcommand.
pub fn help(subcommand: Option<&str>) -> StyledStr {
    let mut command = Cli::command();
    command.build();
    match subcommand.and_then(|name| command.find_subcommand_mut(name)) {
        Some(subcommand) => subcommand.render_help(),
        None => command.render_help(),
    }
}
