//! Remembers the names that a report shows, and replaces them wherever they stand.

use std::collections::BTreeMap;
use std::ops::Range;

use super::check;
use super::find::{Finder, Kind};

/// Names that are also everyday words of a report. They go only where their place marks them.
const EVERYDAY_WORDS: &str = "admin anaconda app client cluster colab conda container cpu cuda cudnn data dev device \
    docker driver error gpu head host jax jetson jupyter keras library linux login main master memory model node \
    notebook numpy nvidia pip python pytorch rank root run runner secret server task tegra tensorflow test the torch \
    train trainer training ubuntu user windows worker wsl xla";

/// Anything shorter would be found in ordinary text.
const MIN_NAME_LENGTH: usize = 3;

pub(super) struct Redactor {
    finder: Finder,
    /// In ASCII lower case, since Windows and DNS ignore case.
    names: BTreeMap<String, Kind>,
}

impl Redactor {
    pub fn new() -> Option<Self> {
        Some(Self { finder: Finder::new()?, names: BTreeMap::new() })
    }

    /// Remembers the private values that `text` shows.
    pub fn learn(&mut self, text: &str) {
        for (kind, range) in self.finder.find(text) {
            let value = text.get(range).unwrap_or("");
            self.remember(kind, value);
            match kind {
                Kind::Email => self.remember(Kind::User, value.split('@').next().unwrap_or("")),
                // `node7.example.org` is `node7` elsewhere, but `files.example.org` is not every "files".
                Kind::Host => {
                    let short = value.split('.').next().filter(|short| !short.chars().all(char::is_alphabetic));
                    self.remember(kind, short.unwrap_or(""));
                }
                _ => {}
            }
        }
    }

    /// Remembers a value that is known to name a machine, perhaps with a port.
    pub fn learn_host(&mut self, name: &str) {
        self.learn(name);
        let host = name.split(':').next().unwrap_or("");
        if !host.starts_with('/') && !host.contains(' ') && check::is_host("", host, "") {
            self.remember(Kind::Host, host);
        }
    }

    fn remember(&mut self, kind: Kind, name: &str) {
        let is_distinct = name.len() >= MIN_NAME_LENGTH
            && !check::listed(EVERYDAY_WORDS, name)
            && !name.starts_with('<')
            && name.parse::<f64>().is_err();
        if is_distinct {
            self.names.entry(name.to_ascii_lowercase()).or_insert(kind);
        }
    }

    pub fn redact(&self, text: &str) -> String {
        let mut found = self.finder.find(text);
        let lower = text.to_ascii_lowercase();
        for (name, &kind) in &self.names {
            let places = lower.match_indices(name.as_str()).map(|(start, _)| start..start + name.len());
            found.extend(places.filter(|place| stands_alone(text, place)).map(|place| (kind, place)));
        }

        // The sort is stable, so of two equal ranges the one found first names the mark.
        found.sort_by_key(|(_, range)| (range.start, std::cmp::Reverse(range.end)));
        let (mut redacted, mut done) = (String::new(), 0);
        for (kind, range) in found {
            if let Some(kept) = text.get(done..range.start) {
                redacted.push_str(kept);
                redacted.push_str(kind.mark());
            }
            done = done.max(range.end);
        }
        redacted + text.get(done..).unwrap_or("")
    }
}

/// Whether a name is not part of a longer word. `lab7_env` and `old-lab7` still give `lab7` away.
fn stands_alone(text: &str, place: &Range<usize>) -> bool {
    let bytes = text.as_bytes();
    let continues = |edge: Option<&u8>, neighbour: Option<&u8>| {
        edge.zip(neighbour).is_some_and(|(edge, neighbour)| {
            edge.is_ascii_alphabetic() && neighbour.is_ascii_alphabetic()
                || edge.is_ascii_digit() && neighbour.is_ascii_digit()
        })
    };
    let before = place.start.checked_sub(1).and_then(|index| bytes.get(index));
    !continues(bytes.get(place.start), before)
        && !continues(bytes.get(place.end.saturating_sub(1)), bytes.get(place.end))
}
