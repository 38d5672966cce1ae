//! Text to events.

mod prefix;
mod record;
mod scan;

pub use self::record::{Record, records};
use crate::{Event, Options};

/// Turns a stream of bytes into events.
#[derive(Clone, Debug, Default)]
pub struct Parser;

impl Parser {
    /// A parser with the default options.
    pub fn new() -> Self {
        Self
    }
    /// A parser with site rules or hints.
    pub fn with_options(_: &Options) -> Self {
        Self
    }
    /// Takes the next bytes. Events are held back until a block is full.
    pub fn feed(&mut self, _chunk: impl AsRef<[u8]>, _emit: impl FnMut(Event)) {}
    /// Ends the log.
    pub fn finish(self, _emit: impl FnMut(Event)) {}
}
