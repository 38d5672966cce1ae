//! Removes the error record that PowerShell builds around a program's first line on stderr.
//!
//! ```text
//! python : the message
//! At line:1 char:1
//! + python train.py 2> log.txt
//! + ~~~~~~~~~~~~~~~~~~~~~~~~~~
//!     + CategoryInfo          : NotSpecified: (the message:String) [], RemoteException
//!     + FullyQualifiedErrorId : NativeCommandError
//! ```

use std::ops::Range;

use memchr::memmem::Finder;
use once_cell::sync::Lazy;

use super::Row;
use crate::input::cursor::Cursor;

static CATEGORY: Lazy<Finder<'static>> = Lazy::new(|| Finder::new("+ CategoryInfo"));
/// How the position begins in English, German, French, Spanish, Portuguese, Chinese, Japanese and Korean.
const POSITIONS: [&str; 8] = ["At ", "In ", "Au ", "En ", "No ", "所在位置", "発生場所", "위치"];
/// How many rows a part of the record may take in a narrow console.
const LONGEST_PART: usize = 16;

/// Gives the rows that follow a removed record. None of them is the rest of the row before it.
pub(super) fn remove_frames(text: &str, rows: &mut Vec<Row>) -> Vec<usize> {
    let mut after_frames = Vec::new();
    if CATEGORY.find(text.as_bytes()).is_none() {
        return after_frames;
    }
    let mut kept = Vec::with_capacity(rows.len());
    let mut rest = rows.as_slice();
    while let Some(frame) = next_frame(text, rest) {
        kept.extend_from_slice(&rest[..frame.start]);
        let message = kept.iter_mut().rev().take(frame.start.min(4 * LONGEST_PART));
        if let Some((len, row)) = message.filter_map(|row| Some((command_name(row.bytes(text))?, row))).next() {
            row.start += len;
        }
        after_frames.push(kept.len());
        rest = &rest[frame.end..];
    }
    kept.extend_from_slice(rest);
    *rows = kept;
    after_frames
}

fn next_frame(text: &str, rows: &[Row]) -> Option<Range<usize>> {
    let line = |index: usize| rows[index].bytes(text);
    let is_category = |index: &usize| line(*index).trim_ascii_start().starts_with(CATEGORY.needle());
    let (category, end) =
        (0..rows.len()).filter(is_category).find_map(|at| Some((at, at + details(text, &rows[at..])?)))?;
    let command = (category.saturating_sub(LONGEST_PART / 2)..category).find(|&index| line(index).starts_with(b"+ "));
    let Some(command) = command else { return Some(category..end) };
    let mut above = (command.saturating_sub(4)..command).rev();
    let named = above.clone().find(|&index| POSITIONS.iter().any(|word| line(index).starts_with(word.as_bytes())));
    let numbered = above.next().filter(|&index| line(index).last().is_some_and(u8::is_ascii_digit));
    Some(named.or(numbered).unwrap_or(command)..end)
}

/// How many rows the record's last part has, unless it is an error of PowerShell's own.
fn details(text: &str, rows: &[Row]) -> Option<usize> {
    let mut fields = rows.iter().take(LONGEST_PART).filter_map(|row| row.bytes(text).trim_ascii().strip_prefix(b"+ "));
    fields.nth(1).filter(|second| second.starts_with(b"Fully"))?;
    let mut joined = Vec::new();
    let last = rows.iter().take(LONGEST_PART).position(|row| {
        let line = row.bytes(text).trim_ascii();
        joined.drain(..joined.len().saturating_sub(32));
        joined.extend_from_slice(&line[line.len().saturating_sub(32)..]);
        joined.ends_with(b"NativeCommandError")
    })?;
    Some(last + 1)
}

/// The length of `python.exe : `.
fn command_name(line: &[u8]) -> Option<usize> {
    let mut cursor = Cursor::new(line);
    cursor.some(|byte| byte.is_ascii_graphic())?;
    cursor.literal(" :")?;
    cursor.gap().map(|()| cursor.at)
}
