//! A chosen remedy, and the filling of its text.
//!
//! Text has slots, `{{name}}` or `{{name|fallback}}`. A word that starts with `YOUR_` is a
//! placeholder for the user. Text from a log enters a slot only through [`Fix::word`] and
//! [`Fix::path`], which leave the fallback in place of anything that a shell could act on.

use std::fmt::Display;

use super::catalog::REMEDIES;
use crate::{Remedy, Shell};

const PLACEHOLDER_PREFIX: &str = "YOUR_";
const MAX_VALUE_LENGTH: usize = 300;

/// A remedy's id with the values for its slots.
pub(super) struct Fix {
    id: &'static str,
    values: Vec<(&'static str, String)>,
}

/// The remedy of that id, with no slot filled yet.
pub(super) fn fix(id: &'static str) -> Fix {
    Fix { id, values: Vec::new() }
}

impl From<&'static str> for Fix {
    fn from(id: &'static str) -> Self {
        fix(id)
    }
}

impl Fix {
    /// Fills a slot with a number, a version, or text of this crate's own.
    pub(super) fn with(mut self, slot: &'static str, value: impl Display) -> Self {
        self.values.push((slot, value.to_string()));
        self
    }

    /// Like [`with`](Self::with), if there is a value.
    pub(super) fn maybe(self, slot: &'static str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.with(slot, value),
            None => self,
        }
    }

    /// Fills a slot with a name from the log, if it is safe without quotes.
    pub(super) fn word(self, slot: &'static str, value: Option<&str>) -> Self {
        self.maybe(slot, value.filter(|text| is_word(text)))
    }

    /// Fills a slot that stands in single quotes with a path from the log, if it is safe there.
    pub(super) fn path(self, slot: &'static str, value: Option<&str>) -> Self {
        let allowed = |letter: char| letter.is_alphanumeric() || " ._+-/\\:=,@()".contains(letter);
        self.maybe(slot, value.filter(|text| is_operand(text) && text.chars().all(allowed)))
    }

    /// The finished remedy. One that has commands only for PowerShell is written for it on any system.
    pub(super) fn build(&self, shell: Shell) -> Option<Remedy> {
        let text = REMEDIES.get(self.id)?;
        let shell = if text.commands.is_empty() && !text.powershell.is_empty() { Shell::Powershell } else { shell };
        let lines =
            if shell == Shell::Powershell && !text.powershell.is_empty() { &text.powershell } else { &text.commands };
        let mut commands: Vec<String> = lines.iter().map(|line| self.fill(line.trim())).collect();
        let mut env = std::collections::BTreeMap::new();
        for command in &mut commands {
            if let Some((name, value)) = exported(command) {
                env.insert(name.to_owned(), value.to_owned());
                if shell == Shell::Powershell {
                    *command = format!("$env:{name} = \"{value}\"");
                }
            }
        }
        let python = text.python.as_ref().map(|code| self.fill(code.trim()));
        Some(Remedy {
            id: self.id.to_owned(),
            title: self.fill(&text.title),
            why: self.fill(text.why.trim()),
            purpose: text.purpose,
            basis: text.basis,
            shell,
            placeholders: placeholders(commands.iter().chain(&python)),
            commands,
            env,
            python,
            needs_root: text.needs_root,
            verify: text.verify.as_ref().map(|check| self.fill(check)),
            references: text.references.clone(),
        })
    }

    /// A slot with neither a value nor a fallback stays as it is, for the tests to find.
    fn fill(&self, template: &str) -> String {
        let mut filled = String::with_capacity(template.len());
        let mut rest = template;
        while let Some((before, (slot, after))) =
            rest.split_once("{{").and_then(|(before, open)| Some((before, open.split_once("}}")?)))
        {
            let (name, fallback) = slot.split_once('|').map_or((slot, None), |(name, text)| (name, Some(text)));
            let value = self.values.iter().find(|(known, _)| *known == name).map(|(_, value)| value.as_str());
            filled += before;
            match value.or(fallback) {
                Some(text) => filled += text,
                None => filled.extend(["{{", slot, "}}"]),
            }
            rest = after;
        }
        filled + rest
    }
}

/// Whether text from a log means only itself, unquoted, in a shell and in a Python string.
pub(super) fn is_word(text: &str) -> bool {
    is_operand(text) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte))
}

/// Not empty, not endless, and not to be taken for an option.
fn is_operand(text: &str) -> bool {
    (1..=MAX_VALUE_LENGTH).contains(&text.len()) && !text.starts_with('-')
}

/// The name and value in `export NAME="value"` or `$env:NAME = "value"`.
fn exported(command: &str) -> Option<(&str, &str)> {
    let (name, quoted) = match command.strip_prefix("$env:") {
        Some(assignment) => assignment.split_once(" = ")?,
        None => command.strip_prefix("export ")?.split_once('=')?,
    };
    Some((name, quoted.strip_prefix('"')?.strip_suffix('"')?))
}

fn placeholders<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for word in texts.flat_map(|text| text.split(|letter: char| !letter.is_ascii_uppercase() && letter != '_')) {
        if word.starts_with(PLACEHOLDER_PREFIX) && !found.iter().any(|known| known == word) {
            found.push(word.to_owned());
        }
    }
    found
}
