//! Copies a live stream without delay, less its harmless notices if asked.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use crate::filter::Sieve;
use crate::input::{CHUNK, read_some};

/// The most that a sieve gets at once. The parser skims all but the ends of what it is given.
const BATCH: usize = 2 << 20;

/// Hands `write` each piece as it arrives, until the input ends or `write` breaks.
pub fn copy(input: impl Read, write: impl FnMut(&[u8]) -> ControlFlow<()>) -> io::Result<()> {
    copy_by(CHUNK, input, write)
}

fn copy_by(size: usize, mut input: impl Read, mut write: impl FnMut(&[u8]) -> ControlFlow<()>) -> io::Result<()> {
    let mut buffer = vec![0; size];
    loop {
        let length = read_some(&mut input, &mut buffer)?;
        if length == 0 || write(&buffer[..length]).is_break() {
            return Ok(());
        }
    }
}

/// Like [`copy`], through a sieve. A line that stays unfinished is passed on after a moment.
pub fn sift(
    input: impl Read + Send + 'static,
    mut sieve: Sieve,
    mut write: impl FnMut(&[u8]) -> ControlFlow<()>,
) -> io::Result<()> {
    // No system has a read with a time limit for every kind of input, so a thread does the waiting.
    let (sender, chunks) = mpsc::sync_channel(2);
    let send = move |chunk: &[u8]| sender.send(chunk.to_vec()).map_or(ControlFlow::Break(()), ControlFlow::Continue);
    let reader = thread::Builder::new().spawn(move || copy_by(BATCH, input, send))?;
    loop {
        let chunk = match sieve.deadline() {
            Some(deadline) => chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())),
            None => chunks.recv().map_err(RecvTimeoutError::from),
        };
        let flow = match chunk {
            Ok(chunk) => write(&sieve.push(&chunk)),
            Err(RecvTimeoutError::Timeout) => write(&sieve.release()),
            Err(RecvTimeoutError::Disconnected) => {
                let _ = write(&sieve.finish());
                return reader.join().unwrap_or(Ok(()));
            }
        };
        if flow.is_break() {
            return Ok(());
        }
    }
}
