//! Bytes to text, with the way back to the input as it was given.
//!
//! A [`Source`] cuts a stream into [`Window`]s of raw bytes. A [`Passage`] cleans the part of a
//! window that is worth reading.

mod offsets;
mod passage;
mod rewrite;
mod search;
mod source;
mod terminal;
mod window;

#[allow(unused_imports)]
pub(crate) use self::{
    passage::{Line, Passage},
    source::Source,
    window::{Piece, Window},
};
