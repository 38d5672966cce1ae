//! `tensordiag explain`: what a code means, without a log.

use serde_json::{Value, json};
use tensordiag::{Code, Purpose, Remedy};

use crate::args::{ExplainArgs, ExplainFormat};
use crate::output::{self, Stdout, Stream};
use crate::printer::{BOLD, Layout};
use crate::status::{Failure, Status};

/// How alike a mistyped code and a real one must be, from 0 to 1.
const MIN_LIKENESS: f64 = 0.6;
const MAX_SUGGESTIONS: usize = 4;

pub fn main(args: &ExplainArgs) -> Result<Status, Failure> {
    let layout = Layout::of(Stream::Stdout, args.color);
    let text = match (args.code.as_deref().map(find).transpose()?, args.format) {
        (Some(code), ExplainFormat::Text) => page(&code, layout),
        (Some(code), ExplainFormat::Json) => output::json_line(&describe(&code)),
        (None, ExplainFormat::Text) => list(layout),
        (None, ExplainFormat::Json) => codes().map(|code| output::json_line(&describe(&code))).collect(),
    };
    Stdout::default().finish(text).map(|()| Status::SUCCESS)
}

pub fn codes() -> impl Iterator<Item = Code> {
    Code::diagnoses().chain(Code::notices())
}

fn find(name: &str) -> Result<Code, Failure> {
    let wanted = name.to_lowercase().replace(['_', ' '], "-");
    Code::lookup(&wanted).ok_or_else(|| {
        let likeness = |code: &Code| match code.as_str() {
            code if wanted.len() > 2 && code.contains(&wanted) => MIN_LIKENESS,
            code => strsim::normalized_damerau_levenshtein(code, &wanted),
        };
        let mut near: Vec<_> = codes().filter(|code| likeness(code) >= MIN_LIKENESS).collect();
        near.sort_by(|one, other| likeness(other).total_cmp(&likeness(one)));
        let near: Vec<_> = near.iter().take(MAX_SUGGESTIONS).map(|code| format!("`{code}`")).collect();
        let hint = match near.join(" or ") {
            none if none.is_empty() => "`tensordiag explain` lists them all".to_owned(),
            some => format!("did you mean {some}?"),
        };
        Failure::Message(format!("there is no code `{name}`; {hint}"))
    })
}

fn describe(code: &Code) -> Value {
    json!({
        "code": code,
        "kind": if Code::diagnoses().any(|known| known == *code) { "diagnosis" } else { "notice" },
        "title": code.title(),
        "explanation": code.explanation(),
        "remedies": code.remedies(),
    })
}

fn list(layout: Layout) -> String {
    let width = codes().map(|code| code.as_str().len()).max().unwrap_or(0);
    let row = |code: Code| format!("  {code:width$}  {}\n", code.title().unwrap_or_default());
    format!(
        "{}\n{}\n{}\n{}\nRun `tensordiag explain CODE` to read about one.\n",
        layout.paint(BOLD, "Diagnoses"),
        Code::diagnoses().map(row).collect::<String>(),
        layout.paint(BOLD, "Notices, which are harmless"),
        Code::notices().map(row).collect::<String>(),
    )
}

fn page(code: &Code, layout: Layout) -> String {
    // A notice has one sentence, which is both its title and its explanation.
    let title = if code.title() == code.explanation() { "A harmless notice" } else { code.title().unwrap_or_default() };
    let title = layout.wrap("", &format!("{code}: {title}"));
    let mut blocks = vec![layout.paint(BOLD, &title)];
    blocks.extend(prose(code.explanation().unwrap_or_default(), layout));
    blocks.extend(code.remedies().iter().zip(1..).map(|(remedy, number)| fix(number, remedy, layout)));
    blocks.join("\n\n") + "\n"
}

/// Markdown for a terminal: paragraphs and list items are filled anew, and code is indented.
fn prose(markdown: &str, layout: Layout) -> Vec<String> {
    let item = |text: &str| layout.wrap("  ", &words(text)).replacen(' ', "-", 1);
    let block = |text: &str| match text.strip_prefix("- ") {
        Some(list) => Vec::from_iter(list.split("\n- ").map(item)).join("\n"),
        None => layout.wrap("", &words(text)),
    };
    let mut blocks = Vec::new();
    for (part, is_code) in markdown.split("```").zip([false, true].into_iter().cycle()) {
        if is_code {
            // The first line names the language.
            blocks.push(Vec::from_iter(part.lines().skip(1).map(|line| format!("    {line}"))).join("\n"));
        } else {
            blocks.extend(part.split("\n\n").map(str::trim).filter(|text| !text.is_empty()).map(block));
        }
    }
    blocks
}

fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn fix(number: usize, remedy: &Remedy, layout: Layout) -> String {
    let purpose = if remedy.purpose == Purpose::Fix { String::new() } else { format!("{}, ", remedy.purpose) };
    let root = if remedy.needs_root { ", needs root" } else { "" };
    let title = layout.wrap("", &format!("Fix {number} ({purpose}{}{root}): {}", remedy.basis, remedy.title));
    let mut lines = vec![layout.paint(BOLD, &title), layout.wrap("  ", &remedy.why)];
    let code = remedy.commands.iter().chain(&remedy.python).flat_map(|code| code.lines());
    lines.extend(code.map(|line| format!("      {line}")));
    lines.extend(remedy.verify.iter().map(|verify| layout.wrap("  ", &format!("Verify: {verify}"))));
    lines.extend(remedy.references.iter().map(|link| format!("  See {link}")));
    lines.join("\n")
}
