//! Transcodes a stream of UTF-16 to UTF-8.

use encoding_rs::mem::convert_utf16_to_utf8;

/// How many bytes are transcoded at a time.
const BATCH: usize = 16 * 1024;

/// Each unit becomes one character, or half of one, so offsets can be worked out again from the result.
#[derive(Clone, Debug)]
pub(super) struct Transcoder {
    big_endian: bool,
    /// Between calls, the part of a character that has arrived. At the end of the stream it is dropped.
    pending: Vec<u8>,
    units: Vec<u16>,
    text: Vec<u8>,
}

impl Transcoder {
    pub(super) fn new(big_endian: bool) -> Self {
        Self { big_endian, pending: Vec::new(), units: Vec::new(), text: Vec::new() }
    }

    pub(super) fn feed(&mut self, chunk: &[u8], mut emit: impl FnMut(&[u8])) {
        for batch in chunk.chunks(BATCH) {
            self.pending.extend_from_slice(batch);
            let pairs = self.pending.as_chunks::<2>().0.iter().copied();
            self.units.clear();
            if self.big_endian {
                self.units.extend(pairs.map(u16::from_be_bytes));
            } else {
                self.units.extend(pairs.map(u16::from_le_bytes));
            }
            self.units.pop_if(|unit| (0xD800..0xDC00).contains(unit));
            self.pending.drain(..2 * self.units.len());
            self.text.resize(self.text.len().max(3 * self.units.len()), 0);
            let len = convert_utf16_to_utf8(&self.units, &mut self.text);
            emit(&self.text[..len]);
        }
    }
}
