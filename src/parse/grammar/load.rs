//! The embedded grammar files, and the entries that tables add to them.

use serde::Deserialize;

use super::template::{Piece, Template, pieces};
use crate::parse::found::Standing;
use crate::parse::status::{KNOWN_STATUSES, STATUS_CODES};
use crate::parse::translations::translations;
use crate::{Effect, EventKind};

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../grammars/", $name, ".toml")))),*]
    };
}

/// Each file's name and content. Of two entries that match the same text, the earlier wins.
pub(super) const FILES: [(&str, &str); 12] = files![
    "notices",
    "tensorflow",
    "xla",
    "cuda",
    "cudnn",
    "jax",
    "keras",
    "pytorch",
    "python",
    "distributed",
    "system",
    "process"
];

/// The libc messages that a system prints in its own language.
const TRANSLATED: [&str; 5] = [
    "No such file or directory",
    "cannot open shared object file",
    "Permission denied",
    "No space left on device",
    "Cannot allocate memory",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    message: Vec<Entry>,
}

/// A `[[message]]` as it is written.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    event: String,
    #[serde(default)]
    pub(super) with: serde_json::Map<String, serde_json::Value>,
    effect: Option<Effect>,
    #[serde(default)]
    weak: bool,
    pub(super) text: String,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the tests run the examples"))]
    pub(super) example: Option<String>,
}

pub(super) fn entries(file: &str) -> Result<Vec<Entry>, toml::de::Error> {
    toml::from_str::<File>(file).map(|file| file.message)
}

impl Entry {
    /// The template with the entry's event and this text, or `None` if the entry is mistaken.
    pub(super) fn compile(&self, text: &str) -> Option<Template> {
        let kind = if self.with.is_empty() {
            EventKind::blank(&self.event)?
        } else {
            let mut fields = self.with.clone();
            fields.insert("kind".into(), self.event.as_str().into());
            serde_json::from_value(fields.into()).ok().filter(|kind| !matches!(kind, EventKind::Unknown { .. }))?
        };
        let effect = self.effect.unwrap_or_else(|| usual_effect(&kind));
        let standing = if self.weak { Standing::InError } else { Standing::Anywhere };
        Some(Template { pieces: pieces(text)?, kind, effect, standing })
    }

    /// The entry's text, then that text in each language that libc translates a part of it into.
    fn texts(&self) -> impl Iterator<Item = String> {
        let english = TRANSLATED.iter().find(|english| self.text.contains(**english));
        let translated = english
            .into_iter()
            .flat_map(|english| translations(english).map(|translation| self.text.replace(*english, translation)));
        std::iter::once(self.text.clone()).chain(translated)
    }
}

fn usual_effect(kind: &EventKind) -> Effect {
    use EventKind::*;
    match kind {
        LibraryLoaded { .. }
        | Release { .. }
        | System { .. }
        | Device { .. }
        | Setting { .. }
        | Notice { .. }
        | MemoryUsage { .. }
        | Startup { .. }
        | Routine { .. }
        | Recovered { .. }
        | FailingOp { .. }
        | SearchPath { .. } => Effect::Continues,
        Exit { .. } | Crash { .. } | CheckFailed { .. } => Effect::Ends,
        _ => Effect::Fails,
    }
}

/// Every template. A mistaken entry is left out here, and named by a test.
pub(super) fn templates() -> Vec<Template> {
    let mut templates = status_templates();
    for entry in FILES.iter().flat_map(|(_, file)| entries(file).unwrap_or_default()) {
        templates.extend(entry.texts().filter_map(|text| entry.compile(&text)));
    }
    templates
}

/// One template for each spelling of each status, so that any sentence around it is understood.
fn status_templates() -> Vec<Template> {
    let plain = |text: String, kind, standing| Template {
        pieces: vec![Piece::literal(text)],
        kind,
        effect: Effect::Fails,
        standing,
    };
    let mut templates = Vec::new();
    for known in KNOWN_STATUSES.iter() {
        let status = Some(known.status.clone());
        let kind = EventKind::CallFailed { call: None, component: None, status, name: None };
        for &(text, is_generic) in &known.spellings {
            let standing = if is_generic { Standing::AfterCall } else { Standing::Anywhere };
            templates.push(plain(text.to_owned(), kind.clone(), standing));
        }
    }
    for (code, spellings) in STATUS_CODES {
        let kind = EventKind::Status { code: Some(code), root_errors: None };
        // The matcher ignores case, so `INTERNAL` and `Internal` are one template.
        let count = if spellings[0].contains('_') { 2 } else { 1 };
        let texts = spellings.iter().take(count).map(|spelling| format!("{spelling}:"));
        templates.extend(texts.map(|text| plain(text, kind.clone(), Standing::StatusCode)));
    }
    templates
}
