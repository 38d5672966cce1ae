//! Decides which of a message's matches stand, and how each one stood.

use super::found::{Found, Standing};
use super::message::Heading;
use super::prose::{is_inside_quotes, is_mid_sentence};
use super::status::status_code;
use super::text::{line_after, line_before, slice};
use super::traceback::{is_in_source, starts_below_top_level};
use crate::{Call, Effect, EventKind, Origin, Severity, Topic};

/// How far past its class an exception's message is taken to reach, for generic words.
const EXCEPTION_REACH: usize = 1000;
/// How far after a failed call its status may stand.
const STATUS_REACH: usize = 200;
/// The same after a kernel launch, whose whole argument list is printed first.
const LAUNCH_STATUS_REACH: usize = 900;
/// How far after a failed load its reason may stand, when a wrap has cut it off.
const LOADER_REASON_REACH: usize = 100;
/// How far after one match another may start and still be the same sentence.
const CONTINUATION_REACH: usize = 40;
/// How far before a match a word such as `WARNING` still applies to it.
const LEVEL_REACH: usize = 160;
/// How far into a flattened message its prefix is still believed.
const FLATTENED_PREFIX_REACH: usize = 600;

/// What has been accepted so far in one message.
struct Settler<'a> {
    text: &'a str,
    heading: Heading,
    first_line_end: usize,
    /// The end of the last match that swallows what lies inside it.
    covered: usize,
    /// The index of that match.
    previous: Option<usize>,
    last_exception: Option<usize>,
    has_python: bool,
}

/// Moves the matches that stand from `candidates` to `accepted`, in order and with their origins.
pub(super) fn settle(text: &str, heading: Heading, candidates: &mut Vec<Found>, accepted: &mut Vec<Found>) {
    candidates.sort_by_key(|found| (found.range.start, std::cmp::Reverse(found.range.end), found.order));
    let start = text.len() - text.trim_start().len();
    let first_line_end = start + line_after(text, start, text.len()).len();
    let mut settler =
        Settler { text, heading, first_line_end, covered: 0, previous: None, last_exception: None, has_python: false };
    for found in candidates.drain(..) {
        settler.consider(found, accepted);
    }
}

impl Settler<'_> {
    fn consider(&mut self, mut found: Found, accepted: &mut Vec<Found>) {
        let previous = self.previous.and_then(|index| accepted.get_mut(index));
        if self.is_swallowed(&found, previous.as_deref()) {
            // A wrap may have ended a hole early, in the middle of what it was to swallow.
            self.covered = self.covered.max(found.range.end);
            return;
        }
        found.origin = self.origin(&found, previous.as_deref());
        // "Invalid argument" is CUDA's text for an error, but with a colon it is a status code.
        let is_status_code = found.standing == Standing::AfterCall && line_after(self.text, found.range.end, 1) == ":";
        if let Some(call) = previous.filter(|_| !is_status_code)
            && absorb_status(call, &found)
        {
            self.covered = call.range.end;
            return;
        }
        if !self.may_stand(&found) {
            return;
        }
        if found.origin == Origin::Logged
            && self.heading.severity == Some(Severity::Fatal)
            && found.effect == Effect::Fails
        {
            found.effect = Effect::Ends;
        }
        if let EventKind::Traceback { may_be_caught, chained: None } = &mut found.kind {
            let is_logged = self.heading.severity == Some(Severity::Error)
                && !self.heading.is_native
                && is_next_line(self.text, self.first_line_end, found.range.start);
            *may_be_caught = (is_logged || starts_below_top_level(self.text, found.range.end)).then_some(true);
        }
        let has_own_line = !self.heading.is_flattened || (!self.heading.has_prefix && found.range.start < LEVEL_REACH);
        if found.origin == Origin::Bare && has_own_line && !self.follows_exception(found.range.start) {
            found.level = level_word(self.text, found.range.start);
        }
        self.has_python |= found.is_python();
        if matches!(found.kind, EventKind::Exception { .. }) {
            self.last_exception = Some(found.range.end);
        }
        if !found.is_detail() {
            // A failed check's condition holds the call that failed, and its status.
            let end =
                if matches!(found.kind, EventKind::CheckFailed { .. }) { found.range.start } else { found.range.end };
            self.covered = self.covered.max(end);
            self.previous = Some(accepted.len());
        }
        accepted.push(found);
    }

    fn follows_exception(&self, at: usize) -> bool {
        self.last_exception.is_some_and(|end| at < end + EXCEPTION_REACH)
    }

    /// Whether a match is only a part of the one before.
    fn is_swallowed(&self, found: &Found, previous: Option<&Found>) -> bool {
        let is_inside = found.range.start < self.covered;
        match (&found.kind, previous.map(|previous| &previous.kind)) {
            (EventKind::System { .. } | EventKind::FailingOp { .. }, _) => false,
            (_, Some(EventKind::Exit { .. } | EventKind::Crash { .. })) => is_inside,
            // The rest of a flattened line holds whatever was printed next.
            (EventKind::Exit { .. } | EventKind::Traceback { .. }, _) => false,
            // The loader ends its reason with libc's.
            (EventKind::Complaint { topic: Some(Topic::MissingFile), .. }, Some(EventKind::LibraryMissing { .. })) => {
                found.range.start < self.covered + LOADER_REASON_REACH
            }
            _ => is_inside,
        }
    }

    fn origin(&self, found: &Found, previous: Option<&Found>) -> Origin {
        if self.belongs_to_prefix(found, previous) {
            return Origin::Logged;
        }
        let start = found.range.start;
        let neighbour = previous.filter(|previous| {
            let gap = start.saturating_sub(previous.range.end);
            gap < STATUS_REACH && line_before(self.text, start, gap).len() == gap
        });
        let from = neighbour.map_or(0, |neighbour| neighbour.range.end);
        let follows_embedded = neighbour.is_some_and(|neighbour| neighbour.origin == Origin::Embedded);
        // An exception's own message may be in any language.
        let is_in_exception = neighbour.is_some_and(Found::is_python);
        let is_quoted = found.is_python() && !is_in_exception && is_inside_quotes(line_before(self.text, start, 60));
        if follows_embedded || is_quoted || (!is_in_exception && is_mid_sentence(self.text, from, start)) {
            Origin::Embedded
        } else {
            Origin::Bare
        }
    }

    fn belongs_to_prefix(&self, found: &Found, previous: Option<&Found>) -> bool {
        let start = found.range.start;
        if !self.heading.has_prefix || start >= self.first_line_end || matches!(found.kind, EventKind::Exit { .. }) {
            return false;
        }
        let lead = slice(self.text, 0..start).trim_end();
        let is_adjacent = previous.is_none_or(|previous| start < previous.range.end + CONTINUATION_REACH);
        let continues_prefix = lead.is_empty() || (lead.ends_with(':') && is_adjacent);
        if self.heading.is_flattened {
            let is_loud = self.heading.severity > Some(Severity::Info) && !found.is_python();
            return !self.has_python && start < FLATTENED_PREFIX_REACH && (continues_prefix || is_loud);
        }
        // Output without a prefix is often glued to a routine line.
        previous.is_none() || continues_prefix || (self.heading.severity > Some(Severity::Info) && !found.is_python())
    }

    fn may_stand(&self, found: &Found) -> bool {
        let start = found.range.start;
        let is_path = matches!(found.kind, EventKind::System { .. });
        if found.origin != Origin::Logged && !is_path && is_in_source(self.text, start) {
            return false;
        }
        let lead = || line_before(self.text, start, 8).trim_end();
        match found.standing {
            Standing::Anywhere => true,
            Standing::AfterCall => false,
            Standing::StatusCode => {
                (lead().is_empty() || lead().ends_with([':', ')']))
                    && status_code(slice(self.text, found.range.clone())).is_ok()
            }
            Standing::InError => match found.origin {
                Origin::Embedded => false,
                Origin::Logged => self.heading.severity > Some(Severity::Info),
                _ if self.follows_exception(start) => true,
                _ => {
                    let ends_in_colon = slice(self.text, found.range.clone()).ends_with(':');
                    let after = line_after(self.text, found.range.end, 4).trim_start();
                    let goes_on_as_prose =
                        !ends_in_colon && after.starts_with(|next: char| next.is_lowercase() || next == ',');
                    (lead().is_empty() || lead().ends_with([':', ';', ']', '='])) && !goes_on_as_prose
                }
            },
        }
    }
}

/// Joins a status, or an inner wrapper of one, to the failed call before it.
fn absorb_status(call: &mut Found, next: &Found) -> bool {
    let (
        EventKind::CallFailed { call: attempted, status, .. },
        EventKind::CallFailed { call: next_attempted, status: next_status, .. },
    ) = (&call.kind, &next.kind)
    else {
        return false;
    };
    let reach = match attempted {
        Some(Call::Launch) if status.is_none() => LAUNCH_STATUS_REACH,
        _ if next.standing == Standing::AfterCall => STATUS_REACH / 4,
        _ => STATUS_REACH,
    };
    let is_same_failure = match status {
        // CUDA prints an error's name and then its text.
        Some(_) => status == next_status && next.range.start < call.range.end + 8,
        None => next_attempted.is_none() || attempted.is_none() || attempted == next_attempted,
    };
    let is_joined = is_same_failure && next.range.start < call.range.end + reach;
    if is_joined {
        call.kind.absorb(&next.kind);
        call.range.end = call.range.end.max(next.range.end);
    }
    is_joined
}

/// Whether the text at `start` comes on the line that ends at `line_end`, or straight after it.
fn is_next_line(text: &str, line_end: usize, start: usize) -> bool {
    start < line_end + 16 && slice(text, line_end..start).trim().is_empty()
}

/// The level that a program's own log format, which no prefix parser knows, gives the line.
fn level_word(text: &str, at: usize) -> Option<Severity> {
    let lead = line_before(text, at, LEVEL_REACH);
    let mut words = lead.split(|character: char| !character.is_ascii_alphabetic());
    words.find_map(|word| match word {
        "WARNING" | "WARN" => Some(Some(Severity::Warning)),
        "INFO" | "DEBUG" => Some(Some(Severity::Info)),
        "ERROR" | "FATAL" | "CRITICAL" => Some(None),
        "userwarning" | "runtimewarning" => Some(Some(Severity::Warning)),
        _ => word.ends_with("Warning").then_some(Some(Severity::Warning)),
    })?
}
