//! A report for a terminal, laid out like a compiler's error.

use std::fmt;

use super::excerpt::Gutter;
use super::page::{Page, Style};
use super::wording::{self, Detail, LIST_LIMIT};
use crate::{Finding, Impact, Outcome, Remedy, Report};

const DEFAULT_WIDTH: usize = 100;
const MIN_WIDTH: usize = 40;

/// Where the body of a fix starts, and where its commands do.
const FIX_INDENT: usize = "fix: ".len();
const CODE_INDENT: usize = FIX_INDENT + 4;

/// A report laid out for a terminal, made by [`Report::text`]. Show it with `print!`.
///
/// It ends in a line feed. No control character from a log reaches it. The layout is for
/// people and may change in any release; programs read the report's fields or its JSON.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Text<'a> {
    report: &'a Report,
    width: usize,
    color: bool,
    verbose: bool,
}

impl Report {
    /// The report as text, with settings. Displaying the report itself uses the defaults.
    ///
    /// ```
    /// let report = tensordiag::diagnose("ModuleNotFoundError: No module named 'cv2'");
    /// print!("{}", report.text().width(80).color(true).verbose(true));
    /// assert_eq!(report.text().to_string(), format!("{report}\n"));
    /// ```
    pub fn text(&self) -> Text<'_> {
        Text { report: self, width: DEFAULT_WIDTH, color: false, verbose: false }
    }
}

impl Text<'_> {
    /// Wraps at that many columns: 100 by default, and at least 40. Commands are never wrapped.
    pub fn width(self, columns: usize) -> Self {
        Self { width: columns.max(MIN_WIDTH), ..self }
    }

    /// Colours the text with ANSI escape sequences. Off by default.
    pub fn color(self, color: bool) -> Self {
        Self { color, ..self }
    }

    /// Shows every finding, remedy and notice in full. Off by default.
    pub fn verbose(self, verbose: bool) -> Self {
        Self { verbose, ..self }
    }

    fn lay_out(&self) -> String {
        let mut page = Page::new(self.width, self.color);
        if self.report.findings.is_empty() {
            self.verdict(&mut page);
        }
        self.findings(&mut page);
        self.unrecognized(&mut page);
        self.footer(&mut page);
        page.finish()
    }

    fn limit(&self) -> usize {
        if self.verbose { usize::MAX } else { LIST_LIMIT }
    }

    fn findings(&self, page: &mut Page) {
        for (index, finding) in self.report.findings.iter().take(self.limit()).enumerate() {
            let detail = match index {
                _ if self.verbose => Detail::Verbose,
                0 => Detail::Full,
                _ => Detail::Brief,
            };
            draw_finding(page, finding, Some(self.report), detail);
            page.gap();
        }
        if let Some(further) = wording::further_findings(self.report).filter(|_| !self.verbose) {
            page.hanging((Style::STRONG, "also: "), &further);
            page.gap();
        }
    }

    fn verdict(&self, page: &mut Page) {
        let (word, sentence) = wording::verdict(self.report);
        let style = match self.report.outcome {
            _ if self.report.is_refused() => Style::ERROR,
            Outcome::Clean if wording::is_partial(self.report) => Style::WARNING,
            Outcome::Clean => Style::GOOD,
            Outcome::Failed => Style::ERROR,
            Outcome::Unknown | Outcome::Degraded => Style::WARNING,
        };
        page.heading((style, &format!("{word}: ")), sentence);
        if let Some(source) = &self.report.source {
            page.row(&[(Style::GUTTER, " --> "), (Style::PLAIN, source)]);
        }
    }

    fn unrecognized(&self, page: &mut Page) {
        let lines = &self.report.unrecognized;
        if lines.is_empty() {
            return;
        }
        page.gap();
        page.hanging((Style::WARNING, "unrecognised: "), &wording::unrecognized_heading(lines, self.limit()));
        let gutter = Gutter::new(lines.iter().take(self.limit()).filter_map(|line| line.line));
        for line in lines.iter().take(self.limit()) {
            gutter.text(page, line.line, &wording::unrecognized(line), if self.verbose { usize::MAX } else { 2 });
        }
        page.gap();
    }

    fn footer(&self, page: &mut Page) {
        let Report { warnings, environment, notices, .. } = self.report;
        for warning in warnings {
            let style = if warning.refused { Style::ERROR } else { Style::WARNING };
            page.paragraph((style, &format!("input[{}]: ", warning.code)), (Style::PLAIN, &warning.message), 2);
        }
        if let Some(environment) = wording::environment(environment) {
            page.hanging((Style::STRONG, "system: "), &environment);
        }
        if let Some(harmless) = wording::harmless(notices) {
            page.hanging((Style::STRONG, "harmless: "), &harmless);
        }
        for notice in notices.iter().filter(|_| self.verbose) {
            let name = notice.id.as_deref().unwrap_or(notice.code.as_str());
            let first = notice
                .line
                .map(|line| format!(", from {}", wording::place(notice.source.as_deref(), Some(line), notice.cell)));
            let label = format!("  {name} ({}{}): ", wording::count(notice.count, "time"), first.unwrap_or_default());
            page.paragraph((Style::GUTTER, &label), (Style::PLAIN, &notice.summary), 4);
        }
        if let Some(explain) = wording::explain(self.report) {
            page.hanging((Style::STRONG, "more: "), &explain);
        }
    }
}

fn draw_finding(page: &mut Page, finding: &Finding, report: Option<&Report>, detail: Detail) {
    let (level, style) = match finding.impact {
        Impact::Fatal => ("error", Style::ERROR),
        Impact::Degraded => ("warning", Style::WARNING),
    };
    let confidence = wording::doubt(finding);
    let label = format!("{level}[{}]{confidence}: ", wording::name(&finding.diagnosis));
    page.heading((style, &label), &finding.summary);

    let shown = wording::evidence(finding, detail);
    let gutter = Gutter::new(shown.iter().filter_map(|evidence| Some(evidence.span?.line)));
    let max_rows = match detail {
        Detail::Brief => 2,
        Detail::Full => 3,
        Detail::Verbose => usize::MAX,
    };
    gutter.evidence(page, &shown, report.and_then(|report| report.source.as_deref()), style, max_rows);
    let notes = wording::notes(finding, report, detail);
    if !notes.is_empty() {
        gutter.note(page, &notes.join(" "));
    }

    for (index, remedy) in finding.remedies.iter().enumerate() {
        let label = (Style::GOOD, if index == 0 { "fix: " } else { " or: " });
        match (detail, index) {
            (Detail::Verbose, _) | (Detail::Full, 0) => draw_remedy(page, label, remedy, detail),
            (Detail::Full, _) => page.hanging(label, &wording::title(remedy)),
            (Detail::Brief, 0) => {
                page.hanging(label, &wording::title(remedy));
                draw_code(page, remedy, false);
            }
            (Detail::Brief, _) => break,
        }
    }
}

fn draw_remedy(page: &mut Page, label: (Style, &str), remedy: &Remedy, detail: Detail) {
    let margin = " ".repeat(FIX_INDENT);
    let say = |page: &mut Page, text: &str| {
        if !text.is_empty() {
            page.hanging((Style::PLAIN, &margin), text);
        }
    };
    page.gap();
    page.paragraph(label, (Style::STRONG, &remedy.title), FIX_INDENT);
    say(page, &remedy.why);
    draw_code(page, remedy, true);
    say(page, &wording::cautions(remedy).join(" "));
    if let Some(verify) = &remedy.verify {
        page.paragraph((Style::STRONG, &format!("{margin}To verify: ")), (Style::PLAIN, verify), FIX_INDENT);
    }
    for reference in remedy.references.iter().filter(|_| detail == Detail::Verbose) {
        page.row(&[(Style::PLAIN, &margin), (Style::STRONG, "See: "), (Style::PLAIN, reference)]);
    }
    page.gap();
}

/// The commands, then the change to the program. In brief, only the first of the two.
fn draw_code(page: &mut Page, remedy: &Remedy, in_full: bool) {
    let python = remedy.python.as_ref().filter(|_| in_full || remedy.commands.is_empty());
    let python = python.map(|python| format!("# In your Python program:\n{python}"));
    for block in [remedy.commands.join("\n"), python.unwrap_or_default()].iter().filter(|block| !block.is_empty()) {
        if in_full {
            page.gap();
        }
        page.code(block, CODE_INDENT);
        if in_full {
            page.gap();
        }
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.lay_out())
    }
}

impl fmt::Display for Report {
    /// [`Report::text`] with its defaults, and without the last line feed.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text().lay_out())
    }
}

impl fmt::Display for Finding {
    /// The finding as it stands first in a report, without what only the report knows.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut page = Page::new(DEFAULT_WIDTH, false);
        draw_finding(&mut page, self, None, Detail::Full);
        formatter.write_str(&page.finish())
    }
}
