//! The way back from rewritten text to the text that it was made from.

use std::ops::Range;

/// Which part of the old text each stretch of the new text came from.
#[derive(Clone, Debug, Default)]
pub(super) struct OffsetMap {
    runs: Vec<Run>,
    /// The length of the new text.
    len: usize,
    /// Some run comes from before an earlier one.
    reordered: bool,
}

#[derive(Clone, Debug)]
struct Run {
    /// Where it starts in the new text.
    start: usize,
    from: Range<usize>,
    /// The lengths, new and old, of the parts that it consists of. Copied text has parts of one byte.
    part: (usize, usize),
}

impl OffsetMap {
    pub(super) fn clear(&mut self) {
        self.runs.clear();
        self.len = 0;
        self.reordered = false;
    }

    /// Notes that the next `len` bytes of the new text stand for `from`, which is not empty.
    #[inline]
    pub(super) fn push(&mut self, len: usize, from: Range<usize>) {
        if len == 0 {
            return;
        }
        let (start, part) = (self.len, if len == from.len() { (1, 1) } else { (len, from.len()) });
        self.len += len;
        if let Some(last) = self.runs.last_mut() {
            if last.part == part && last.from.end == from.start {
                last.from.end = from.end;
                return;
            }
            self.reordered |= from.start < last.from.start;
        }
        self.runs.push(Run { start, from, part });
    }

    /// Whether every byte has kept its offset.
    pub(super) fn is_identity(&self) -> bool {
        matches!(&self.runs[..], [run] if run.part == (1, 1) && run.from.start == 0)
    }

    /// The smallest range of the old text that holds the source of `range`, which is not empty.
    pub(super) fn back(&self, range: Range<usize>) -> Range<usize> {
        let index = |offset: usize| self.runs.partition_point(|run| run.start <= offset).saturating_sub(1);
        let first = index(range.start);
        let is_in_one_run = self.runs.get(first + 1).is_none_or(|next| range.end <= next.start);
        let runs = self.runs.get(first..=if is_in_one_run { first } else { index(range.end - 1) }).unwrap_or_default();
        let source = |run: &Run| {
            let (new, old) = run.part;
            if run.part == (1, 1) {
                let moved = |offset: usize| (run.from.start + offset.saturating_sub(run.start)).min(run.from.end);
                return moved(range.start)..moved(range.end);
            }
            let moved = |parts: usize| (run.from.start + parts * old).min(run.from.end);
            moved(range.start.saturating_sub(run.start) / new)..moved(range.end.saturating_sub(run.start).div_ceil(new))
        };
        match runs {
            [] => 0..0,
            [first, .., last] if !self.reordered => source(first).start..source(last).end,
            _ => runs.iter().map(source).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default(),
        }
    }
}
