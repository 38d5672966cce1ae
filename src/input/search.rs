//! Small searches in bytes.

use std::ops::Range;

use memchr::{memchr, memrchr};

/// The first byte from `from` on that is `wanted`. A test without branches runs on whole blocks at once.
#[inline]
pub(super) fn find(bytes: &[u8], from: usize, wanted: impl Fn(u8) -> bool) -> Option<usize> {
    const BLOCK: usize = 16;
    let rest = bytes.get(from..)?;
    let (blocks, _) = rest.as_chunks::<BLOCK>();
    let is_plain = |block: &&[u8; BLOCK]| !block.iter().fold(false, |found, &byte| found | wanted(byte));
    let skipped = BLOCK * blocks.iter().take_while(is_plain).count();
    rest[skipped..].iter().position(|&byte| wanted(byte)).map(|at| from + skipped + at)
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
