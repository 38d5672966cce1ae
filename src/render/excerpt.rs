//! Log lines in a gutter, with markers under them.

use unicode_width::UnicodeWidthStr;

use super::page::{Page, Style};
use super::{wording, wrap};
use crate::{Evidence, Role};

/// The left margin, as wide as the largest line number beside it.
pub(super) struct Gutter {
    margin: String,
}

impl Gutter {
    pub fn new(lines: impl Iterator<Item = u64>) -> Self {
        Self { margin: " ".repeat(lines.max().unwrap_or(0).to_string().len()) }
    }

    /// Draws evidence under the place that it comes from. `cause` is the style of the cause's markers.
    pub fn evidence(&self, page: &mut Page, shown: &[&Evidence], source: Option<&str>, cause: Style, max_rows: usize) {
        let mut previous = None;
        for evidence in shown {
            let source = evidence.source.as_deref().or(source);
            let origin = (source, evidence.span.and_then(|span| span.cell));
            if previous.is_none() || previous != Some(origin) && (evidence.span.is_some() || evidence.source.is_some())
            {
                // An editor that follows the pointer should land on the cause.
                let is_cause_here = |other: &&&Evidence| {
                    other.role == Role::Cause
                        && other.source == evidence.source
                        && other.span.map(|span| span.cell) == Some(origin.1)
                };
                let span = shown.iter().find(is_cause_here).unwrap_or(evidence).span;
                let place = wording::place(source, span.map(|span| span.line), origin.1);
                if previous.is_some() {
                    self.row(page, None, &[]);
                }
                if !place.is_empty() {
                    let arrow = if previous.is_none() { "--> " } else { "::: " };
                    page.row(&[(Style::PLAIN, &self.margin), (Style::GUTTER, arrow), (Style::PLAIN, &place)]);
                }
                self.row(page, None, &[]);
                previous = Some(origin);
            }

            let widest = self.text(page, evidence.span.map(|span| span.line), &evidence.text, max_rows);
            let (marker, style) = if evidence.role == Role::Cause { ("^", cause) } else { ("-", Style::GUTTER) };
            let label = wording::label(evidence);
            let markers = marker.repeat(widest.min(self.room(page).saturating_sub(label.width() + 1)).max(1));
            self.row(page, None, &[(style, &format!("{markers} {label}"))]);
        }
    }

    /// Draws a log's text beside its line number, and gives the width of its widest row.
    pub fn text(&self, page: &mut Page, mut line: Option<u64>, text: &str, max_rows: usize) -> usize {
        let rows = wrap::log_text(text, self.room(page), max_rows);
        for row in &rows {
            self.row(page, line.take(), &[(Style::PLAIN, row)]);
        }
        rows.iter().map(|row| row.width()).max().unwrap_or(0)
    }

    pub fn note(&self, page: &mut Page, note: &str) {
        page.hanging((Style::GUTTER, &format!("{} = note: ", self.margin)), note);
    }

    pub fn row(&self, page: &mut Page, line: Option<u64>, parts: &[(Style, &str)]) {
        let number = line.map(|line| line.to_string()).unwrap_or_default();
        let gutter = format!("{number:>0$} |{1}", self.margin.len(), if parts.is_empty() { "" } else { " " });
        page.row(&[&[(Style::GUTTER, gutter.as_str())], parts].concat());
    }

    fn room(&self, page: &Page) -> usize {
        page.width.saturating_sub(self.margin.len() + " | ".len())
    }
}
