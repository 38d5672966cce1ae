//! Facts from a log, as parts of a sentence.

use std::fmt::Display;

const MAX_QUOTE_CHARS: usize = 160;
const MAX_LISTED: usize = 3;

/// Text from a log as inline code: on one line, short, and unable to close its backticks.
pub(super) fn quote(text: &str) -> String {
    let words =
        text.split(|letter: char| letter.is_whitespace() || letter.is_control()).filter(|word| !word.is_empty());
    let line = words.collect::<Vec<_>>().join(" ").replace('`', "'");
    let mut letters = line.chars();
    let kept: String = letters.by_ref().take(MAX_QUOTE_CHARS).collect();
    format!("`{kept}{}`", if letters.next().is_some() { "…" } else { "" })
}

/// The fact as inline code, if the log gave it.
pub(super) fn quoted(fact: &Option<impl Display>) -> Option<String> {
    fact.as_ref().map(|value| quote(&value.to_string()))
}

/// The fact as inline code, or else `fallback`.
pub(super) fn quoted_or(fact: &Option<impl Display>, fallback: &str) -> String {
    quoted(fact).unwrap_or_else(|| fallback.to_owned())
}

/// `template` with a number or version in place of its `{}`, or nothing if the log did not give it.
pub(super) fn phrase(template: &str, fact: &Option<impl Display>) -> String {
    fact.as_ref().map(|value| template.replacen("{}", &value.to_string(), 1)).unwrap_or_default()
}

/// Like [`phrase`], for text from the log.
pub(super) fn naming(template: &str, fact: &Option<impl Display>) -> String {
    phrase(template, &quoted(fact))
}

/// "`a`, `b` and `c`", with a count in place of a long tail.
pub(super) fn list(items: &[String]) -> Option<String> {
    let mut shown: Vec<String> = items.iter().take(MAX_LISTED).map(|item| quote(item)).collect();
    if items.len() > MAX_LISTED {
        shown.push(format!("{} more", items.len() - MAX_LISTED));
    }
    let last = shown.pop()?;
    Some(if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) })
}
