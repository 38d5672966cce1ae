//! A stream of bytes to windows of text.

use encoding_rs::Encoding;

use super::window::{Framer, Piece, Place};

/// Cuts a stream into windows.
#[derive(Clone, Debug)]
pub(crate) struct Source(Framer);

impl Default for Source {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Source {
    pub(crate) fn new(_: Option<&'static Encoding>) -> Self {
        Self(Framer::new(Place::START))
    }

    pub(crate) fn feed(&mut self, chunk: &[u8], sink: &mut dyn FnMut(Piece<'_>)) {
        self.0.feed(chunk, sink);
    }

    pub(crate) fn finish(self, sink: &mut dyn FnMut(Piece<'_>)) {
        self.0.finish(sink);
    }
}
