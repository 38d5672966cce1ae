//! A stream of bytes to windows of text, whatever its encoding or container.

use std::mem;

use encoding_rs::Encoding;

use super::notebook;
use super::sniff::{self, Form};
use super::utf16::Transcoder;
use super::window::{Framer, Piece, Place, Sink};

/// Cuts a stream into windows. Neither they nor the warnings depend on how the stream is chunked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    encoding: Option<&'static Encoding>,
    state: State,
}

#[derive(Clone, Debug)]
enum State {
    /// Collecting the prefix that tells the form.
    Sniffing(Vec<u8>),
    Text(Framer),
    Utf16(Transcoder, Framer),
    /// Collecting a whole notebook, so that one past a limit is refused before any of it is read.
    Notebook(Vec<u8>),
    Refused,
}

impl Default for State {
    fn default() -> Self {
        Self::Sniffing(Vec::new())
    }
}

impl Source {
    /// A source for text that is in `encoding` where it is not UTF-8.
    pub(crate) fn new(encoding: Option<&'static Encoding>) -> Self {
        Self { encoding, state: State::default() }
    }

    /// Takes the next bytes, and hands on the windows that they complete.
    pub(crate) fn feed(&mut self, chunk: &[u8], sink: &mut dyn FnMut(Piece<'_>)) {
        match &mut self.state {
            State::Sniffing(prefix) => {
                let (head, rest) = chunk.split_at(chunk.len().min(sniff::PREFIX - prefix.len()));
                prefix.extend_from_slice(head);
                if prefix.len() == sniff::PREFIX {
                    self.settle(sink);
                    self.feed(rest, sink);
                }
            }
            State::Text(framer) => framer.feed(chunk, sink),
            State::Utf16(transcoder, framer) => transcoder.feed(chunk, |text| framer.feed(text, sink)),
            State::Notebook(json) if json.len() + chunk.len() > notebook::LARGEST => {
                self.state = State::Refused;
                sink(Piece::Warning(notebook::too_large()));
            }
            State::Notebook(json) => json.extend_from_slice(chunk),
            State::Refused => {}
        }
    }

    /// Ends the stream. An empty one has no window.
    pub(crate) fn finish(mut self, sink: &mut dyn FnMut(Piece<'_>)) {
        self.settle(sink);
        match self.state {
            State::Text(framer) | State::Utf16(_, framer) => framer.finish(sink),
            State::Notebook(json) => notebook::read(&json, sink),
            State::Sniffing(_) | State::Refused => {}
        }
    }

    /// Decides on the form, if that is still open.
    fn settle(&mut self, sink: &mut Sink<'_>) {
        let State::Sniffing(prefix) = &mut self.state else { return };
        let mut prefix = mem::take(prefix);
        self.state = match sniff::form(&prefix, self.encoding) {
            Form::Text { bom } => {
                prefix.drain(..bom);
                State::Text(Framer::with_text(Place { offset: bom as u64, ..Place::START }, prefix))
            }
            Form::Utf16 { big_endian, bom } => {
                let mut transcoder = Transcoder::new(big_endian);
                let mut framer = Framer::new(Place { offset: bom as u64, transcoded: true, ..Place::START });
                transcoder.feed(&prefix[bom..], |text| framer.feed(text, sink));
                State::Utf16(transcoder, framer)
            }
            Form::Notebook => State::Notebook(prefix),
            Form::Refused(warning) => {
                sink(Piece::Warning(warning));
                State::Refused
            }
        };
    }
}
