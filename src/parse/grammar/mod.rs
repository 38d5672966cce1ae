//! The wordings in `grammars/`, compiled, and the index that finds them in a message.

mod hole;
mod load;
mod matcher;
mod template;
#[cfg(test)]
mod tests;

use once_cell::sync::Lazy;

pub(super) use self::matcher::Subject;
use self::template::Template;
use super::found::{Found, Standing, is_warning};
use super::scan::Reach;
use crate::{Effect, EventKind, StatusCode};

/// A template is found by this many folded bytes of its longest literal.
const ANCHOR_LENGTH: usize = 8;
const FILTER_BITS: u32 = 17;
const BUCKET_BITS: u32 = 12;

pub(super) static GRAMMAR: Lazy<Grammar> = Lazy::new(|| Grammar::new(load::templates()));

/// All templates, indexed by their anchors.
pub(super) struct Grammar {
    templates: Vec<Template>,
    /// One bit for each hash that some anchor has. It spares nearly all visits to `buckets`.
    filter: Box<[u64; 1 << (FILTER_BITS - 6)]>,
    buckets: Vec<Vec<Anchor>>,
}

#[derive(Clone)]
struct Anchor {
    key: u64,
    template: usize,
    piece: usize,
    /// Where the key stands in that piece.
    offset: usize,
}

fn keys(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.windows(ANCHOR_LENGTH).map(|window| window.try_into().map_or(0, u64::from_le_bytes))
}

fn hash(key: u64, bits: u32) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize
}

impl Grammar {
    fn new(templates: Vec<Template>) -> Self {
        // What many wordings share is also common in logs, so each takes its rarest window.
        let mut uses = vec![0u8; 1 << FILTER_BITS];
        for key in templates.iter().flat_map(|template| &template.pieces).flat_map(|piece| keys(piece.folded())) {
            let count = &mut uses[hash(key, FILTER_BITS)];
            *count = count.saturating_add(1);
        }
        let mut filter = Box::new([0; 1 << (FILTER_BITS - 6)]);
        let mut buckets = vec![Vec::new(); 1 << BUCKET_BITS];
        for (index, template) in templates.iter().enumerate() {
            let piece = template.main_literal();
            let windows = keys(template.pieces.get(piece).map_or(&[], |piece| piece.folded())).enumerate();
            if let Some((offset, key)) = windows.min_by_key(|&(_, key)| uses[hash(key, FILTER_BITS)]) {
                let bit = hash(key, FILTER_BITS);
                filter[bit / 64] |= 1 << (bit % 64);
                buckets[hash(key, BUCKET_BITS)].push(Anchor { key, template: index, piece, offset });
            }
        }
        Self { templates, filter, buckets }
    }

    /// Adds every match in the message to `found`, overlapping or not.
    pub(super) fn find_all(&self, subject: Subject<'_>, found: &mut Vec<Found>) {
        let bytes = subject.folded.bytes();
        for (at, key) in keys(bytes).enumerate() {
            let bit = hash(key, FILTER_BITS);
            if self.filter[bit / 64] >> (bit % 64) & 1 == 0 {
                continue;
            }
            for anchor in self.buckets[hash(key, BUCKET_BITS)].iter().filter(|anchor| anchor.key == key) {
                let template = &self.templates[anchor.template];
                let Some(start) = at.checked_sub(anchor.offset) else { continue };
                if bytes[start..].starts_with(template.pieces[anchor.piece].folded()) {
                    let matched = subject.match_around(template, anchor.piece, start);
                    found.extend(matched.map(|matched| Found { order: anchor.template, ..matched }));
                }
            }
        }
    }

    /// What the raw scan must look for so that no template that can change a report is missed.
    pub(super) fn phrases(&self) -> impl Iterator<Item = (&[u8], Reach)> {
        self.templates.iter().filter_map(|template| {
            let reach = match (&template.kind, template.standing, template.effect) {
                (EventKind::Status { code: Some(StatusCode::ResourceExhausted), .. }, ..) => Reach::Around,
                // These only add to another event, whose own phrase selects the text.
                (_, Standing::AfterCall | Standing::StatusCode, _) | (EventKind::FailingOp { .. }, ..) => return None,
                (_, Standing::InError, Effect::Fails) => Reach::Error,
                (EventKind::Release { .. }, ..) => Reach::Around,
                (kind, _, effect) if is_warning(kind, effect) => Reach::Around,
                (.., Effect::Continues) => Reach::Line,
                _ => Reach::Around,
            };
            Some((template.phrase(), reach))
        })
    }
}
