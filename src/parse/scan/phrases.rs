//! Looks for any number of phrases at a cost that does not depend on their number.
//!
//! Six case-folded bytes are hashed at every second offset. Each phrase enters both six-byte
//! windows of its seven-byte anchor, so one of them is hashed wherever the phrase stands.

use super::anchor::{ANCHOR, Commonness};
use super::selection::Selection;
use super::{Reach, STEP, Step};

const STRIDE: usize = 2;
const WINDOW: usize = ANCHOR + 1 - STRIDE;

/// No more of a phrase is compared, so that a line break elsewhere in it does not hide it.
pub(super) const MAX_PART: usize = 20;

/// With a thousand phrases, under 1% of windows pass a filter of this size by chance.
const FILTER_BITS: u32 = 18;
const BUCKET_BITS: u32 = 13;

/// One window of one phrase.
#[derive(Debug)]
struct Entry {
    hash: u64,
    /// The bytes around the window that must match too.
    part: [u8; MAX_PART],
    length: u8,
    /// Where the window starts in `part`.
    offset: u8,
    reach: Reach,
    /// The next entry in the same bucket.
    next: u32,
}

#[derive(Debug)]
pub(super) struct Phrases {
    /// 1 for the hash of each entry. A byte is quicker to test than a bit.
    filter: Box<[u8]>,
    /// The first entry of each bucket. An index past the entries ends a chain.
    buckets: Box<[u32]>,
    entries: Vec<Entry>,
}

impl Phrases {
    /// Every phrase must have at least [`ANCHOR`] bytes.
    pub(super) fn new(phrases: &[(&[u8], Reach)]) -> Self {
        let commonness = Commonness::new(phrases.iter().map(|&(phrase, _)| phrase));
        let mut table = Self {
            filter: vec![0; 1 << FILTER_BITS].into(),
            buckets: vec![u32::MAX; 1 << BUCKET_BITS].into(),
            entries: Vec::with_capacity(phrases.len() * STRIDE),
        };
        for &(phrase, reach) in phrases {
            let (anchor, length) = (commonness.rarest(phrase), phrase.len().min(MAX_PART));
            let start = anchor.saturating_sub((MAX_PART - ANCHOR) / 2).min(phrase.len() - length);
            for shift in 0..STRIDE {
                table.insert(padded(phrase.iter().skip(start)), length, anchor - start + shift, reach);
            }
        }
        table
    }

    fn insert(&mut self, part: [u8; MAX_PART], length: usize, offset: usize, reach: Reach) {
        let hash = hash(padded(part.iter().skip(offset)));
        self.filter[top_bits(hash, FILTER_BITS)] = 1;
        let next = std::mem::replace(&mut self.buckets[top_bits(hash, BUCKET_BITS)], self.entries.len() as u32);
        self.entries.push(Entry { hash, part, length: length as u8, offset: offset as u8, reach, next });
    }

    /// Selects the phrases that have a window in `step`, which stands at `start` in `bytes`.
    #[inline]
    pub(super) fn find(&self, bytes: &[u8], start: usize, step: &Step, selection: &mut Selection<'_>) {
        // A length that the compiler knows spares the loop its bounds checks.
        let Some(filter) = self.filter.first_chunk::<{ 1 << FILTER_BITS }>() else { return };
        let hash_at = |window: usize| step[window * STRIDE..].first_chunk().map_or(0, |window| hash(*window));
        let mut passed = 0_u64;
        for group in (0..STEP / STRIDE / 16).rev() {
            for window in (0..16).rev() {
                passed = passed * 2 + u64::from(filter[top_bits(hash_at(group * 16 + window), FILTER_BITS)]);
            }
        }
        while passed != 0 {
            let window = passed.trailing_zeros() as usize;
            passed &= passed - 1;
            self.verify(bytes, start + window * STRIDE, hash_at(window), selection);
        }
    }

    #[inline]
    fn verify(&self, bytes: &[u8], at: usize, hash: u64, selection: &mut Selection<'_>) {
        let mut next = self.buckets[top_bits(hash, BUCKET_BITS)];
        while let Some(entry) = self.entries.get(next as usize) {
            if entry.hash == hash && entry.stands_at(bytes, at) {
                // A phrase may start or end with the line break that delimits it.
                selection.add(at + WINDOW / 2, entry.reach);
            }
            next = entry.next;
        }
    }
}

impl Entry {
    fn stands_at(&self, bytes: &[u8], window: usize) -> bool {
        let length = usize::from(self.length);
        let text = window.checked_sub(self.offset.into()).and_then(|start| bytes.get(start..start + length));
        text.zip(self.part.get(..length)).is_some_and(|(text, part)| text.eq_ignore_ascii_case(part))
    }
}

/// Hashes the first [`WINDOW`] bytes, without the bit that tells a letter's case.
#[inline]
fn hash(bytes: [u8; 8]) -> u64 {
    // The multiplier's low zeros push the bytes after the window out of the product.
    const MULTIPLIER: u64 = 0x9E37_79B9_7F4B << (8 * (8 - WINDOW));
    (u64::from_le_bytes(bytes) | 0x2020_2020_2020_2020).wrapping_mul(MULTIPLIER)
}

#[inline]
fn top_bits(hash: u64, count: u32) -> usize {
    (hash >> (u64::BITS - count)) as usize
}

fn padded<'a, const LENGTH: usize>(mut bytes: impl Iterator<Item = &'a u8>) -> [u8; LENGTH] {
    std::array::from_fn(|_| bytes.next().copied().unwrap_or(0))
}
