//! Looks for any number of phrases with one table look-up for every four bytes.
//!
//! The text is cut into four-byte grams. Whichever of the four alignments a phrase has, it covers
//! some whole grams in a row, and a chain of up to three of them is entered for each alignment.
//! The table gives every gram one bit for each link of a chain that it can be, so a few shifts
//! of the looked-up bytes show where a whole chain may stand.

use std::ops::Range;

use super::rarity::{Commonness, GRAM, UBIQUITOUS_WEIGHT, hash};
use super::selection::Selection;
use super::{Reach, STEP, Step};

/// The shortest phrase that covers a whole gram at every alignment.
pub(super) const MIN_PHRASE: usize = 2 * GRAM - 1;

/// No more of a phrase is compared, so that a line break elsewhere in it does not hide it.
const USUAL_PART: usize = 20;

/// A phrase with no rare part is compared up to this length, or it would select healthy logs.
pub(super) const MAX_PART: usize = 64;

const MAX_LINKS: usize = 3;

/// The bit of a chain's first link, by the chain's length. Each later link has the next bit.
const FIRST_BIT: [usize; MAX_LINKS + 1] = [0, 0, 1, 3];

const LINK_BITS: u32 = 17;
const BUCKET_BITS: u32 = 14;

/// The rarest bytes of a phrase.
#[derive(Debug)]
struct Part {
    /// Where they stand in [`Phrases::texts`].
    text: Range<usize>,
    reach: Reach,
}

/// One alignment of one part.
#[derive(Clone, Copy, Debug)]
struct Chain {
    /// The part's [`head`], which rejects most candidates.
    head: u64,
    part: u32,
    /// The next chain in the same bucket.
    next: u32,
    /// Where the first link starts in the part.
    offset: u8,
}

#[derive(Debug)]
pub(super) struct Phrases {
    links: Box<[u8]>,
    /// The first chain of each [`bucket`]. An index past the chains ends a list.
    buckets: Box<[u32]>,
    chains: Vec<Chain>,
    parts: Vec<Part>,
    texts: Vec<u8>,
}

impl Phrases {
    /// Every phrase must have at least [`MIN_PHRASE`] bytes.
    pub(super) fn new(phrases: &[(&[u8], Reach)]) -> Self {
        let commonness = Commonness::new(phrases.iter().map(|&(phrase, _)| phrase));
        let mut table = Self {
            links: vec![0; 1 << LINK_BITS].into(),
            buckets: vec![u32::MAX; 1 << BUCKET_BITS].into(),
            chains: Vec::with_capacity(phrases.len() * GRAM),
            parts: Vec::with_capacity(phrases.len()),
            texts: Vec::with_capacity(phrases.len() * USUAL_PART),
        };
        let mut costs = Vec::new();
        for &(phrase, reach) in phrases {
            costs.clear();
            costs.extend(commonness.of_grams(phrase));
            let rarest = cheapest(costs.iter().copied());
            let limit = if costs[rarest] < UBIQUITOUS_WEIGHT.into() { USUAL_PART } else { MAX_PART };
            let grams = costs.len().min(limit - GRAM + 1);
            // Of the parts that hold the rarest gram, the one that is least common as a whole.
            let first = rarest.saturating_sub(grams - 1);
            let parts = costs[first..].windows(grams).take(rarest - first + 1);
            let start = first + cheapest(parts.map(|part| part.iter().sum()));
            table.insert(&phrase[start..][..grams + GRAM - 1], &costs[start..][..grams], reach);
        }
        table
    }

    /// Enters a part, given the cost of the gram at each of its offsets.
    fn insert(&mut self, part: &[u8], costs: &[u32], reach: Reach) {
        for alignment in 0..GRAM {
            let covered = (part.len() - alignment) / GRAM;
            let length = covered.min(MAX_LINKS);
            let cost = |first| (first..first + length).map(|link| costs[alignment + link * GRAM]).sum();
            let offset = alignment + GRAM * cheapest((0..=covered - length).map(cost));
            let grams = &part[offset..].as_chunks().0[..length];
            for (link, gram) in grams.iter().enumerate() {
                self.links[hash(*gram, LINK_BITS)] |= 1 << (FIRST_BIT[length] + link);
            }
            let next = std::mem::replace(&mut self.buckets[bucket(grams)], self.chains.len() as u32);
            self.chains.push(Chain { head: head(part), part: self.parts.len() as u32, next, offset: offset as u8 });
        }
        self.parts.push(Part { text: self.texts.len()..self.texts.len() + part.len(), reach });
        self.texts.extend(part);
    }

    /// Selects the phrases whose chain starts in `step`, which stands at `start` in `bytes`.
    #[inline(never)]
    pub(super) fn find(&self, bytes: &[u8], start: usize, step: &Step, selection: &mut Selection<'_>) {
        // A length that the compiler knows spares the loop its bounds checks.
        let Some(table) = self.links.first_chunk::<{ 1 << LINK_BITS }>() else { return };
        let grams = step.as_chunks().0;
        let mut links = [0; STEP / GRAM + MAX_LINKS - 1];
        for (link, gram) in links.iter_mut().zip(grams) {
            *link = table[hash(*gram, LINK_BITS)];
        }
        // Eight grams are tested at once, in the low bit of each byte of a word.
        let bit = |index: usize, length: usize, link: usize| {
            links[index + link..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
                >> (FIRST_BIT[length] + link)
        };
        let mut candidates = 0;
        for index in (0..STEP / GRAM).step_by(8) {
            let chain = |length| (0..length).fold(u64::MAX, |all, link| all & bit(index, length, link));
            candidates |= super::low_bits(chain(1) | chain(2) | chain(3)) << index;
        }
        for index in super::set_bits(candidates) {
            if links[index] & 1 << FIRST_BIT[1] != 0 {
                self.verify(bytes, start + index * GRAM, bucket(&grams[index..][..1]), selection);
            }
            self.verify(bytes, start + index * GRAM, bucket(&grams[index..][..2]), selection);
        }
    }

    #[inline]
    fn verify(&self, bytes: &[u8], at: usize, bucket: usize, selection: &mut Selection<'_>) {
        let mut next = self.buckets[bucket];
        while let Some(chain) = self.chains.get(next as usize) {
            let text = at.checked_sub(chain.offset.into()).and_then(|start| bytes.get(start..)).unwrap_or_default();
            if head(text) == chain.head
                && let Some(part) = self.parts.get(chain.part as usize)
                && let Some(expected) = self.texts.get(part.text.clone())
                && text.get(..expected.len()).is_some_and(|text| text.eq_ignore_ascii_case(expected))
            {
                // A phrase may start or end with the line break that delimits it.
                selection.add(at + GRAM / 2, part.reach);
            }
            next = chain.next;
        }
    }
}

/// Where a chain is listed. Many chains share a first link, but few share two.
#[inline]
fn bucket(links: &[[u8; GRAM]]) -> usize {
    links.iter().take(2).fold(0, |bucket, &gram| bucket * 3 + hash(gram, BUCKET_BITS)) % (1 << BUCKET_BITS)
}

/// The first [`MIN_PHRASE`] bytes, without the bit that tells a letter's case.
#[inline]
fn head(text: &[u8]) -> u64 {
    let [a, b, c, d, e, f, g, ..] = *text else { return 0 };
    u64::from_le_bytes([a, b, c, d, d, e, f, g]) | 0x2020_2020_2020_2020
}

/// The index of the first of the lowest costs.
fn cheapest(costs: impl Iterator<Item = u32>) -> usize {
    costs.enumerate().min_by_key(|&(_, cost)| cost).map_or(0, |(index, _)| index)
}
