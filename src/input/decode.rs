//! Raw bytes to UTF-8, a line at a time.

use std::ops::Range;

use encoding_rs::{DecoderResult, EUC_JP, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8};
use memchr::memchr2;

use super::guess::Guesser;
use super::offsets::OffsetMap;
use super::search::run;

/// Copies `raw` without its NULs, and without the byte order mark of appended UTF-16.
pub(super) fn drop_nuls(raw: &[u8], kept: &mut Vec<u8>, map: &mut OffsetMap) {
    kept.clear();
    let mut at = 0;
    while at < raw.len() {
        let len = run(&raw[at..], |byte| byte != 0);
        let mut copy = |range: Range<usize>| {
            kept.extend_from_slice(&raw[range.clone()]);
            map.push(range.len(), range);
        };
        if let [.., 0xFF, 0xFE, _] = raw[at..at + len] {
            copy(at..at + len - 3);
            copy(at + len - 1..at + len);
        } else {
            copy(at..at + len);
        }
        at += len + run(&raw[at + len..], |byte| byte == 0);
    }
}

/// Decodes `raw`. Lines that are not UTF-8 are read in `hint`, or else in a guessed encoding.
pub(super) fn decode(raw: &[u8], hint: Option<&'static Encoding>, text: &mut String, map: &mut OffsetMap) {
    text.clear();
    let hint = hint.filter(|encoding| encoding.is_ascii_compatible());
    let is_utf8 = hint == Some(UTF_8);
    let mut guesser = Guesser::new(raw);
    let mut out = Decoded { text, map, at: 0 };
    while let Some(rest) = raw.get(out.at..).filter(|rest| !rest.is_empty()) {
        let line = &rest[..memchr2(b'\n', b'\r', rest).map_or(rest.len(), |end| end + 1)];
        if let Ok(valid) = str::from_utf8(line) {
            out.push(valid, line.len());
            continue;
        }
        let encoding = if is_utf8 || is_damaged_utf8(line) { None } else { hint.or_else(|| guesser.guess(line)) };
        if !encoding.is_some_and(|encoding| out.legacy(line, encoding)) {
            out.lossy(line);
        }
    }
}

/// Whether most of what is not ASCII is UTF-8. In legacy text, short sequences are so by chance.
fn is_damaged_utf8(line: &[u8]) -> bool {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in line.utf8_chunks() {
        valid += chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count();
        invalid += chunk.invalid().len();
    }
    valid > 2 * invalid
}

struct Decoded<'a> {
    text: &'a mut String,
    map: &'a mut OffsetMap,
    /// How many raw bytes are decoded.
    at: usize,
}

impl Decoded<'_> {
    fn push(&mut self, text: &str, raw_len: usize) {
        self.text.push_str(text);
        self.map.push(text.len(), self.at..self.at + raw_len);
        self.at += raw_len;
    }

    fn lossy(&mut self, line: &[u8]) {
        for chunk in line.utf8_chunks() {
            self.push(chunk.valid(), chunk.valid().len());
            if !chunk.invalid().is_empty() {
                self.push("\u{FFFD}", chunk.invalid().len());
            }
        }
    }

    /// Decodes a line, unless `encoding` does not fit it.
    fn legacy(&mut self, line: &[u8], encoding: &'static Encoding) -> bool {
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let mut decoded = String::with_capacity(3 * line.len() + 4);
        // Not being the last call, it leaves out a character that the end of the passage cuts.
        if decoder.decode_to_string_without_replacement(line, &mut decoded, false).0 != DecoderResult::InputEmpty {
            return false;
        }
        let (start, is_single_byte) = (self.at, encoding.is_single_byte());
        let mut done = 0;
        for character in decoded.chars() {
            let rest = &line[done.min(line.len() - 1)..];
            let len = if is_single_byte || character.is_ascii() { 1 } else { width(rest, encoding).min(rest.len()) };
            done = line.len() - rest.len() + len;
            self.map.push(character.len_utf8(), start + done - len..start + done);
        }
        self.text.push_str(&decoded);
        self.at += line.len();
        true
    }
}

/// How many bytes the first character has, which is not ASCII, in an encoding of several bytes.
fn width(raw: &[u8], encoding: &'static Encoding) -> usize {
    match raw {
        [0x80, ..] => 1,
        [0xA1..=0xDF, ..] if encoding == SHIFT_JIS => 1,
        [0x8F, ..] if encoding == EUC_JP => 3,
        [_, b'0'..=b'9', ..] if encoding == GBK || encoding == GB18030 => 4,
        _ => 2,
    }
}
