//! Finds the few lines of a batch that are worth judging, by parsing the batch once.

use std::iter::Peekable;
use std::ops::Range;
use std::vec;

use memchr::{memchr, memmem};
use tensordiag::Event;

/// Where a batch has events. It is asked about the batch's lines in order.
pub struct Survey {
    places: Peekable<vec::IntoIter<Range<usize>>>,
    /// How far the places that have begun extend.
    reach: usize,
    /// Where the last line that was not blank starts.
    previous: usize,
}

impl Survey {
    /// A survey that suspects every line.
    pub fn blind() -> Self {
        Self { reach: usize::MAX, ..Self::at(Vec::new()) }
    }

    /// The survey of `batch`, which gave `events`. It is blind unless the batch was read as plain text.
    pub fn new(batch: &[u8], events: &[Event]) -> Self {
        let place = |event: &Event| {
            event.span.filter(|span| span.cell.is_none()).map(|span| span.start as usize..span.end as usize)
        };
        // Under a traceback's frame a notice is taken for source code, and gives no event.
        let frames = memmem::find_iter(batch, "\", line ").map(|start| Some(start..start + 1));
        let places: Option<Vec<_>> = events.iter().map(place).chain(frames).collect();
        places.filter(|_| memchr(0, batch).is_none()).map_or_else(Self::blind, Self::at)
    }

    fn at(mut places: Vec<Range<usize>>) -> Self {
        places.sort_unstable_by_key(|place| place.start);
        Self { places: places.into_iter().peekable(), reach: 0, previous: 0 }
    }

    /// Whether an event touches the line at `start`, or the one before, whose match may have swallowed a notice.
    pub fn suspects(&mut self, start: usize, line: &[u8]) -> bool {
        while let Some(place) = self.places.next_if(|place| place.start < start + line.len()) {
            self.reach = self.reach.max(place.end);
        }
        !line.trim_ascii().is_empty() && self.reach > std::mem::replace(&mut self.previous, start)
    }
}
