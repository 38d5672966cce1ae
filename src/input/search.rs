//! Small searches in bytes.

use std::ops::Range;

use memchr::{memchr, memrchr};

/// The first byte from `from` on whose `distance` is zero. Unlike a chain of tests, minima become vector code.
#[inline]
pub(super) fn find(bytes: &[u8], from: usize, distance: impl Fn(u8) -> u8) -> Option<usize> {
    const BLOCK: usize = 16;
    let rest = bytes.get(from..)?;
    if distance(*rest.first()?) == 0 {
        return Some(from);
    }
    let (blocks, tail) = rest.as_chunks::<BLOCK>();
    for (index, block) in blocks.iter().enumerate() {
        let hits = u128::from_le_bytes(block.map(|byte| u8::from(distance(byte) == 0).wrapping_neg()));
        if hits != 0 {
            return Some(from + BLOCK * index + hits.trailing_zeros() as usize / 8);
        }
    }
    tail.iter().position(|&byte| distance(byte) == 0).map(|at| bytes.len() - tail.len() + at)
}

/// A distance for [`find`] that is zero for the bytes in `set`.
#[inline]
pub(super) fn among<const N: usize>(byte: u8, set: &[u8; N]) -> u8 {
    set.iter().fold(u8::MAX, |least, member| least.min(byte ^ member))
}

/// A distance for [`find`] that is zero for the first byte of a character outside ASCII.
#[inline]
pub(super) fn leading(byte: u8) -> u8 {
    0xC0_u8.saturating_sub(byte)
}

/// How many bytes are `wanted`.
#[inline]
pub(super) fn count(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    bytes.chunks(128).map(|block| usize::from(block.iter().map(|&byte| u8::from(wanted(byte))).sum::<u8>())).sum()
}

/// How many bytes at the start are `wanted`.
#[inline]
pub(super) fn run(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !wanted(byte)).unwrap_or(bytes.len())
}

/// The line around `at`, without its line feed.
pub(super) fn line_around(bytes: &[u8], at: usize) -> Range<usize> {
    let (before, after) = bytes.split_at(at.min(bytes.len()));
    memrchr(b'\n', before).map_or(0, |feed| feed + 1)..before.len() + memchr(b'\n', after).unwrap_or(after.len())
}
