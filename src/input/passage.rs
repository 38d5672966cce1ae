//! Raw text to clean lines.

use std::ops::Range;

use encoding_rs::Encoding;

use super::offsets::OffsetMap;
use super::rewrite::Rewriter;
use super::terminal;

/// Cleaned text, and the way back to the raw bytes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Passage {
    text: String,
    lines: Vec<Line>,
    map: OffsetMap,
}

/// A line of a passage's text, without its line feed.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub start: usize,
    pub end: usize,
    pub rank: Option<u32>,
}

impl Passage {
    pub(crate) fn clean(&mut self, raw: &[u8], _: Option<&'static Encoding>) {
        let mut decoded = String::new();
        for chunk in raw.utf8_chunks() {
            decoded.push_str(chunk.valid());
            decoded.extend(chunk.invalid().iter().map(|_| '?'));
        }
        let mut out = Rewriter::new(&decoded, &mut self.text, &mut self.map);
        terminal::clean(&mut out);
        if !out.finish() {
            self.map.push(raw.len(), 0..raw.len());
            self.text = decoded;
        }
        self.lines.clear();
        let mut start = 0;
        for line in self.text.split_terminator('\n') {
            self.lines.push(Line { start, end: start + line.len(), rank: None });
            start += line.len() + 1;
        }
        self.text.truncate(start.saturating_sub(1));
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub(crate) fn raw_range(&self, range: Range<usize>) -> Range<usize> {
        self.map.back(range)
    }

    pub(crate) fn worker(&self, _: &Line) -> Option<&str> {
        None
    }
}
