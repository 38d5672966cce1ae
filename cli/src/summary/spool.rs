//! Keeps the events of many logs in one temporary file, so that any number can be merged.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;
use tensordiag::Event;

/// A spool smaller than this never touches the disk.
const IN_MEMORY: usize = 8 << 20;

/// About how much of each log is in memory while they are merged.
const PAGE: usize = 4096;

pub struct Spool(Mutex<SpooledTempFile>);

/// The events of one log, in order.
#[derive(Default)]
pub struct Track {
    /// The offset and length of each page of JSON Lines in the spool.
    pages: VecDeque<(u64, usize)>,
    page: Vec<u8>,
    position: usize,
}

impl Spool {
    pub fn new() -> Self {
        Self(Mutex::new(tempfile::spooled_tempfile(IN_MEMORY)))
    }

    pub fn record(&self, events: impl Iterator<Item = Event>) -> io::Result<Track> {
        let (mut track, mut page, mut events) = (Track::default(), Vec::new(), events.peekable());
        while let Some(event) = events.next() {
            serde_json::to_writer(&mut page, &event)?;
            page.push(b'\n');
            if page.len() >= PAGE || events.peek().is_none() {
                let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
                track.pages.push_back((file.seek(SeekFrom::End(0))?, page.len()));
                file.write_all(&page)?;
                page.clear();
            }
        }
        Ok(track)
    }

    pub fn next(&self, track: &mut Track) -> io::Result<Option<Event>> {
        if track.position == track.page.len() {
            let Some((offset, length)) = track.pages.pop_front() else { return Ok(None) };
            (track.page, track.position) = (vec![0; length], 0);
            let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(&mut track.page)?;
        }
        let line = track.page[track.position..].split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        track.position += line.len();
        Ok(Some(serde_json::from_slice(line)?))
    }
}
