//! Matches the start of a line against short patterns.

use super::search::run;

/// A position in a line. A method that fails leaves it where it was.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    line: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(line: &'a [u8]) -> Self {
        Self { line, at: 0 }
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.line[self.at..]
    }

    /// Passes `pattern`, in which `9` is a run of digits, `A` a run of letters and `_` a run of spaces.
    #[inline]
    pub(super) fn shape(&mut self, pattern: &str) -> Option<()> {
        let mut next = *self;
        for symbol in pattern.bytes() {
            match symbol {
                b'9' => next.some(|byte| byte.is_ascii_digit())?,
                b'A' => next.some(|byte| byte.is_ascii_alphabetic())?,
                b'_' => next.some(|byte| byte == b' ')?,
                _ => next.byte(symbol)?,
            };
        }
        *self = next;
        Some(())
    }

    #[inline]
    fn byte(&mut self, byte: u8) -> Option<&'a [u8]> {
        let found = self.line.get(self.at..=self.at).filter(|found| found[0] == byte)?;
        self.at += 1;
        Some(found)
    }

    /// Passes `text` as it is.
    #[inline]
    pub(super) fn literal(&mut self, text: impl AsRef<[u8]>) -> Option<&'a [u8]> {
        let found = self.rest().get(..text.as_ref().len()).filter(|found| *found == text.as_ref())?;
        self.at += found.len();
        Some(found)
    }

    /// Passes one or more `wanted` bytes.
    #[inline]
    pub(super) fn some(&mut self, wanted: impl Fn(u8) -> bool) -> Option<&'a [u8]> {
        let found = &self.rest()[..run(self.rest(), wanted)];
        self.at += found.len();
        (!found.is_empty()).then_some(found)
    }

    /// Passes the name of a host, a service or a file.
    pub(super) fn name(&mut self) -> Option<&'a [u8]> {
        self.some(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'/'))
    }

    /// Passes a number of at most nine digits.
    pub(super) fn number(&mut self) -> Option<u32> {
        let mut next = *self;
        let digits = next.some(|byte| byte.is_ascii_digit()).filter(|digits| digits.len() <= 9)?;
        *self = next;
        Some(digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0')))
    }

    /// Passes the space after a prefix, which a blank line may lack.
    pub(super) fn gap(&mut self) -> Option<()> {
        (self.rest().is_empty() || self.literal(" ").is_some()).then_some(())
    }

    /// Passes whatever `read` does, or nothing if it fails.
    #[inline]
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut next = *self;
        let found = read(&mut next)?;
        *self = next;
        Some(found)
    }
}
