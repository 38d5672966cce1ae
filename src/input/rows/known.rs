//! Takes the listed wrappers off rows.

use super::Row;
use crate::input::cursor::Cursor;
use crate::input::landmark;
use crate::input::wrappers::{DEEPEST, Kind, Wrapper, wrapper};

/// How far away a row may be that bears out a doubtful wrapper.
const NEARBY: usize = 8;

/// Says whether any row had a wrapper.
pub(super) fn strip(text: &str, rows: &mut [Row]) -> bool {
    let mut found = Vec::new();
    let read = |index: usize, row: &Row| wrapper(row.bytes(text)).map(|wrapper| (index, wrapper));
    found.extend(rows.iter().enumerate().filter_map(|(index, row)| read(index, row)));
    let mut has_wrappers = false;
    // One layer at a time, so that a doubtful wrapper is compared with those at its own depth.
    for _ in 0..DEEPEST {
        drop_unconfirmed(text, rows, &mut found);
        if found.is_empty() {
            break;
        }
        has_wrappers = true;
        found.retain_mut(|(index, outer)| {
            take_off(text, &mut rows[*index], outer);
            wrapper(rows[*index].bytes(text)).map(|inner| *outer = inner).is_some()
        });
    }
    if has_wrappers {
        restore_time_order(text, rows);
    }
    has_wrappers
}

/// Keeps the doubtful wrappers of a form if one of them is repeated nearby or stands before a landmark.
fn drop_unconfirmed(text: &str, rows: &[Row], found: &mut Vec<(usize, Wrapper)>) {
    let form = |wrapper: &Wrapper| usize::from(wrapper.rank.is_some()) + 2 * usize::from(wrapper.worker.is_some());
    let split = |(index, wrapper): &(usize, Wrapper)| rows[*index].bytes(text).split_at(wrapper.len);
    let mut confirmed = [rows.len() == 1; 4];
    for (at, one) in found.iter().enumerate().filter(|(_, (_, wrapper))| wrapper.kind == Kind::Doubtful) {
        if !confirmed[form(&one.1)] {
            let (prefix, rest) = split(one);
            let mut nearby = found[at + 1..].iter().take_while(|(index, _)| *index <= one.0 + NEARBY);
            // Ranks also show by printing the same line.
            let agrees = |(other, its_rest): (&[u8], &[u8])| other == prefix || (rest.len() > 16 && its_rest == rest);
            confirmed[form(&one.1)] = landmark::starts(rest) || nearby.any(|other| agrees(split(other)));
        }
    }
    found.retain(|(_, wrapper)| wrapper.kind != Kind::Doubtful || confirmed[form(wrapper)]);
}

fn take_off(text: &str, row: &mut Row, wrapper: &Wrapper) {
    row.rank = wrapper.rank.or(row.rank);
    if let Some(worker) = &wrapper.worker {
        row.worker = Some(row.start + worker.start..row.start + worker.end);
    }
    row.start += wrapper.len;
    let mut rest = &text[row.start..row.end];
    match wrapper.kind {
        Kind::Partial => row.goes_on = true,
        Kind::Box => rest = rest.trim_end_matches(['│', '╮', '─', ' ']),
        Kind::Colab { time, is_csv } => {
            row.exported_at = Some(time);
            if is_csv && let Some(quoted) = rest.strip_prefix('"') {
                rest = quoted.strip_suffix('"').unwrap_or(quoted);
                row.start += 1;
                row.has_doubled_quotes = true;
            }
        }
        Kind::Plain if wrapper.worker.is_some() => rest = without_repeat_count(rest),
        Kind::Plain | Kind::Doubtful => {}
    }
    row.end = row.start + rest.len();
}

/// Ray adds ` [repeated 2x across cluster]`.
fn without_repeat_count(line: &str) -> &str {
    let counted = line.strip_suffix("x across cluster]").and_then(|rest| rest.rsplit_once(" [repeated "));
    counted.filter(|(_, count)| Cursor::new(count.as_bytes()).number().is_some()).map_or(line, |(message, _)| message)
}

/// Reverses each block of exported rows that lists the newest first.
fn restore_time_order(text: &str, rows: &mut [Row]) {
    for block in rows.split_mut(|row| row.exported_at.is_none() && row.start < row.end) {
        let Some(first) = block.iter().position(|row| row.exported_at.is_some()) else { continue };
        let last = block.iter().rposition(|row| row.exported_at.is_some()).unwrap_or(first);
        let block = &mut block[first..=last];
        let is_forward = |pair: &[Row]| {
            pair[0].bytes(text).starts_with(landmark::TRACEBACK.as_bytes())
                && pair[1].bytes(text).trim_ascii_start().starts_with(b"File ")
        };
        let (top, bottom) = (block[0].exported_at, block[last - first].exported_at);
        if top > bottom || (top == bottom && !block.windows(2).any(is_forward)) {
            block.reverse();
        }
    }
}
