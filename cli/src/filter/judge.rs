//! Decides whether one line is a harmless notice and nothing else.

use std::panic::{self, AssertUnwindSafe};
use std::sync::LazyLock;

use tensordiag::{Effect, Event, EventKind, Options, Origin, Parser, Record, Rules};

/// How far into a line a log prefix is looked for.
const MAX_WRAPPER: usize = 512;

/// A word that no log holds, and a rule that finds it alone on a cleaned line.
const MARKER: &str = "tensordiagmarker";
static MARKER_RULE: LazyLock<Options> = LazyLock::new(|| {
    let rule = format!("[[notice]]\nid = 'marker'\npattern = '^\\s*{MARKER}'\nsummary = 'A marker.'");
    Options::new().rules(Rules::parse(&rule).unwrap_or_default())
});

pub struct Judge {
    options: Options,
}

impl Judge {
    pub fn new(options: Options) -> Self {
        Self { options }
    }

    /// A line that cannot be judged stays: a fault of ours must not cost the user any output.
    pub fn is_harmless(&self, line: &[u8]) -> bool {
        panic::catch_unwind(AssertUnwindSafe(|| self.holds_only_notices(line))).unwrap_or(false)
    }

    fn holds_only_notices(&self, line: &[u8]) -> bool {
        let events = parse(line, &self.options);
        let Some(first) = events.iter().find(|event| is_notice(event)) else { return false };
        let start = first.span.map_or(0, |span| span.start as usize);
        events.iter().all(|event| is_notice(event) || says_nothing(event)) && is_wrapper(before_message(line, start))
    }
}

fn parse(line: &[u8], options: &Options) -> Vec<Event> {
    let (mut parser, mut events) = (Parser::with_options(options), Vec::new());
    parser.feed(line, |event| events.push(event));
    parser.finish(|event| events.push(event));
    events
}

fn is_notice(event: &Event) -> bool {
    match &event.kind {
        _ if event.origin == Origin::Embedded => false,
        // Its traceback stays, and would look like a failure without this header.
        EventKind::Notice { code: Some(code), .. } if *code == "exception-ignored" => false,
        EventKind::Notice { .. } => true,
        EventKind::SiteRule { .. } => event.effect == Effect::Continues,
        _ => false,
    }
}

/// Whether an event may accompany a notice without making its line worth keeping.
fn says_nothing(event: &Event) -> bool {
    use EventKind::{Routine, Startup, Status, System};
    matches!(event.kind, Routine { .. } | Startup { .. } | System { .. } | Status { .. })
}

/// What stands before the log prefix of the notice at `start`, or before the notice if it has none.
fn before_message(line: &[u8], start: usize) -> &[u8] {
    let start = start.min(line.len());
    let text = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let begins_record = |&at: &usize| {
        let rest = text.get(at..).unwrap_or_default();
        tensordiag::records(rest).next().is_some_and(|record| !has_glue_in_path(rest, &record))
    };
    let prefix = std::iter::once(start).chain(0..start.min(MAX_WRAPPER)).find(begins_record);
    &line[..prefix.unwrap_or(start)]
}

/// A Python warning begins with a path, which would swallow any text glued before it.
fn has_glue_in_path(line: &str, record: &Record) -> bool {
    record.file.filter(|file| line.starts_with(file)).is_some_and(|file| {
        let is_rooted = matches!(file.as_bytes(), [b'/' | b'\\' | b'<' | b'.', ..] | [_, b':', b'\\' | b'/', ..]);
        !is_rooted && !file.chars().all(|character| character.is_alphanumeric() || "_-.".contains(character))
    })
}

/// Whether the library takes all of `head` for a launcher's label or for terminal codes.
fn is_wrapper(head: &[u8]) -> bool {
    let is_marker = |event: &Event| matches!(event.kind, EventKind::SiteRule { .. });
    head.trim_ascii().is_empty()
        || parse(&[head, MARKER.as_bytes(), b"\n"].concat(), &MARKER_RULE).iter().any(is_marker)
}
