//! A tally for people to read.

use anstyle::{AnsiColor, Style};

use super::tally::{Cause, Counts, OUTCOMES, Tally};
use crate::output::{WARNING, printable};
use crate::printer::{BOLD, Layout, Printer};

const BAR: Style = AnsiColor::Cyan.on_default();
const MAX_BAR: usize = 30;

/// How many warnings are shown without `--verbose`.
const BRIEF_WARNINGS: usize = 10;

const OUTLOOKS: [(&str, &str); 4] =
    [("as-is", "as is"), ("other-node", "on another node"), ("after-fix", "after a fix"), ("unknown", "unknown")];

pub fn text(tally: &Tally, printer: &Printer) -> String {
    chart(tally, printer.layout(), printer.is_verbose())
}

/// The chart in a code block that no name in it can close.
pub fn markdown(tally: &Tally, verbose: bool) -> String {
    let chart = chart(tally, Layout::PLAIN, verbose);
    let longest_run = chart.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{chart}{fence}\n")
}

fn chart(tally: &Tally, layout: Layout, verbose: bool) -> String {
    let mut lines = vec![layout.paint(BOLD, &headline(tally))];
    let name_width = tally.causes.iter().map(|cause| name(cause).chars().count()).max().unwrap_or(0);
    let most = tally.causes.first().map_or(1, |cause| cause.count);
    let count_width = most.to_string().len();
    let full_bar = layout.width.saturating_sub(count_width + name_width + 5).clamp(1, MAX_BAR) as u64;
    let indent = " ".repeat(count_width + 2);
    for cause in &tally.causes {
        let label = layout.paint(BOLD, &format!("{:>count_width$}  {:name_width$}", cause.count, name(cause)));
        let bar = layout.paint(BAR, &"█".repeat((cause.count * full_bar).div_ceil(most) as usize));
        lines.extend([String::new(), format!("{label}  {bar}")]);
        for fault in cause.faults.iter().take(if verbose { usize::MAX } else { 1 }) {
            let share = match (fault.count == cause.count, fault.varies) {
                (true, false) => String::new(),
                (true, true) => "For example: ".to_owned(),
                (false, false) => format!("{} of them: ", fault.count),
                (false, true) => format!("{} of them, for example: ", fault.count),
            };
            lines.push(layout.wrap(&indent, &(share + &printable(&fault.summary))));
            if verbose {
                lines.push(format!("{indent}  {} in {}", fault.fingerprint, printable(&fault.example)));
            }
        }
        lines.push(format!("{indent}retry: {}", outlook(&cause.retry)));
        lines.extend(cause.examples.iter().map(|example| format!("{indent}file: {}", printable(example))));
    }
    if let Some(first) = tally.causes.first() {
        lines.extend([String::new(), format!("{} {}", layout.paint(BOLD, "Retry outlook:"), outlook(&tally.retry))]);
        lines.push(format!("For the fixes, diagnose one file or run `tensordiag explain {}`.", first.code));
    }
    lines.extend(warnings(tally, layout, verbose));
    lines.join("\n") + "\n"
}

fn headline(tally: &Tally) -> String {
    let outcomes = OUTCOMES.map(|outcome| (tally.outcomes[outcome.as_str()], outcome.as_str()));
    let files = format!("{} file{}", tally.files, if tally.files == 1 { "" } else { "s" });
    let counts = list(outcomes.into_iter().chain([(tally.refused, "not read")]));
    let headline = if counts.is_empty() { files } else { format!("{files}: {counts}") };
    match tally.skipped {
        0 => headline,
        skipped => format!("{headline} ({skipped} hidden or special skipped)"),
    }
}

fn warnings(tally: &Tally, layout: Layout, verbose: bool) -> Vec<String> {
    let shown = tally.warnings.iter().take(if verbose { usize::MAX } else { BRIEF_WARNINGS });
    let mut lines = Vec::from_iter(shown.map(|file| {
        let label = layout.paint(WARNING, if file.warning.refused { "not read" } else { "warning" });
        format!("{label}: {}: {}", printable(&file.source), printable(&file.warning.message))
    }));
    match (tally.warnings.len() - lines.len()) as u64 + tally.warnings_omitted {
        0 => {}
        more if verbose => lines.push(format!("and {more} more")),
        more => lines.push(format!("and {more} more; --verbose names them")),
    }
    if !lines.is_empty() {
        lines.insert(0, String::new());
    }
    lines
}

fn name(cause: &Cause) -> String {
    cause.id.as_ref().map_or_else(|| cause.code.to_string(), |id| format!("{} ({})", cause.code, printable(id)))
}

fn outlook(retry: &Counts) -> String {
    list(OUTLOOKS.map(|(word, phrase)| (retry[word], phrase)))
}

fn list<'a>(counts: impl IntoIterator<Item = (u64, &'a str)>) -> String {
    let present = counts.into_iter().filter(|(count, _)| *count > 0);
    present.map(|(count, label)| format!("{count} {label}")).collect::<Vec<_>>().join(", ")
}
