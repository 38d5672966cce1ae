//! XLA's list of the directories in which it looked for CUDA.
//!
//! Up to TensorFlow 2.7 each directory has a log prefix of its own. Later ones are bare lines, with
//! a blank one among them where the build has no toolkit path.

use std::ops::Range;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_till1, take_until};
use nom::character::complete::{char, multispace0, one_of, satisfy};
use nom::combinator::{recognize, verify};
use nom::sequence::preceded;

use super::text::slice;
use super::values::Parsed;

const MAX_DIRECTORIES: usize = 32;
/// How much text a list can take up. A window shows at least this much past its own part.
const MAX_LIST: usize = 3000;

/// The directories at the start of these parts of `text`, and where the last one ends.
pub(super) fn directories(text: &str, parts: impl Iterator<Item = Range<usize>>) -> (Vec<String>, Option<usize>) {
    let (mut list, mut end) = (Vec::new(), None);
    for part in parts.take(MAX_DIRECTORIES) {
        let part = part.start..part.end.min(part.start + MAX_LIST);
        let whole = slice(text, part.clone());
        let mut rest = whole;
        while let Ok((after, directory)) = directory(rest)
            && list.len() < MAX_DIRECTORIES
        {
            list.push(directory.to_owned());
            end = Some(part.start + whole.len() - after.len());
            rest = after;
        }
        if !rest.trim().is_empty() {
            break;
        }
    }
    (list, end)
}

fn directory(input: &str) -> Parsed<'_, &str> {
    let token = || take_till1(char::is_whitespace);
    let folders_with_spaces = verify(take_until("CUDA"), |folders: &str| folders.len() < 80 && !folders.contains('\n'));
    let windows = recognize((satisfy(char::is_alphabetic), char(':'), one_of("/\\"), folders_with_spaces, token()));
    let plain = verify(token(), |token: &str| token == "." || token.contains(['/', '\\']));
    preceded(multispace0, alt((windows, plain))).parse(input)
}
