//! One wording: literals and holes, and the event that they make.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag};
use nom::character::complete::char;
use nom::combinator::{all_consuming, map, map_opt, value};
use nom::multi::{fold_many1, many1};
use nom::sequence::{delimited, separated_pair};

use super::hole::Extent;
use crate::parse::fold::fold;
use crate::parse::found::Standing;
use crate::parse::values::Parsed;
use crate::{Effect, EventKind};

/// A compiled grammar entry.
#[derive(Debug)]
pub(super) struct Template {
    pub(super) pieces: Vec<Piece>,
    /// The event, with its fixed fields.
    pub(super) kind: EventKind,
    pub(super) effect: Effect,
    pub(super) standing: Standing,
}

#[derive(Debug)]
pub(super) enum Piece {
    Literal { text: String, folded: Vec<u8> },
    Hole { field: Option<String>, extent: Extent },
}

impl Piece {
    pub(super) fn literal(text: String) -> Self {
        Self::Literal { folded: fold(&text), text }
    }

    /// The folded bytes of a literal; nothing for a hole.
    pub(super) fn folded(&self) -> &[u8] {
        match self {
            Self::Literal { folded, .. } => folded,
            Self::Hole { .. } => &[],
        }
    }
}

/// The pieces of a template's text, or `None` if a brace or a hole type is wrong.
pub(super) fn pieces(text: &str) -> Option<Vec<Piece>> {
    if !text.is_empty() && memchr::memchr2(b'{', b'}', text.as_bytes()).is_none() {
        return Some(vec![Piece::literal(text.to_owned())]);
    }
    let (_, mut pieces) = all_consuming(many1(alt((literal, hole)))).parse(text).ok()?;
    // The matcher skips whitespace by itself.
    pieces.retain(|piece| !matches!(piece, Piece::Literal { folded, .. } if folded.is_empty()));
    Some(pieces)
}

fn literal(input: &str) -> Parsed<'_, Piece> {
    let part = alt((is_not("{}"), value("{", tag("{{")), value("}", tag("}}"))));
    map(fold_many1(part, String::new, |text, part| text + part), Piece::literal).parse(input)
}

fn hole(input: &str) -> Parsed<'_, Piece> {
    let inside = separated_pair(is_not(":{}"), char(':'), map_opt(is_not("}"), Extent::named));
    map(delimited(char('{'), inside, char('}')), |(field, extent): (&str, _)| Piece::Hole {
        field: (field != "_").then(|| field.to_owned()),
        extent,
    })
    .parse(input)
}

impl Template {
    /// The index of the longest literal, by which the template is found.
    pub(super) fn main_literal(&self) -> usize {
        (0..self.pieces.len()).rev().max_by_key(|&index| self.pieces[index].folded().len()).unwrap_or(0)
    }

    /// The most telling run of its text that escaping and re-quoting leave alone, for the raw scan.
    pub(super) fn phrase(&self) -> &[u8] {
        let texts = self.pieces.iter().filter_map(|piece| match piece {
            Piece::Literal { text, .. } => Some(text.as_bytes()),
            Piece::Hole { .. } => None,
        });
        let is_sturdy = |byte: u8| !matches!(byte, b'\'' | b'"' | b'`' | b'<' | b'>' | b'&' | b'\\' | b'\n' | b'\t');
        let is_one_run = |&one: &u8, &next: &u8| is_sturdy(one) & is_sturdy(next) & ((one != b' ') | (next != b' '));
        let sturdy = most_telling(texts.clone().flat_map(|text| text.chunk_by(is_one_run)));
        if sturdy.len() >= super::ANCHOR_LENGTH { sturdy } else { most_telling(texts) }
    }
}

/// The longest run, except that an identifier is rarer than words of its length.
fn most_telling<'a>(runs: impl Iterator<Item = &'a [u8]>) -> &'a [u8] {
    runs.map(<[u8]>::trim_ascii)
        .max_by_key(|run| run.len() + if run.contains(&b'_') { run.len() / 2 } else { 0 })
        .unwrap_or_default()
}
