//! Undoes what web pages, Markdown and word processors do to pasted text.

mod html;
mod markdown;

use self::markdown::Markdown;
use super::rewrite::Rewriter;
use super::search::{among, find, leading};

/// Also drops the control characters outside ASCII.
pub(super) fn clean(out: &mut Rewriter<'_>) {
    let text = out.text();
    let bytes = text.as_bytes();
    let special = |byte: u8| among(byte, b"&<\\*`").min(leading(byte));
    let mut markdown = Markdown::new(text);
    let mut from = 0;
    loop {
        let found = if markdown.has_links {
            find(bytes, from, |byte| special(byte).min(among(byte, b"[]")))
        } else {
            find(bytes, from, special)
        };
        let Some(at) = found else { return };
        from = match bytes[at] {
            b'&' => html::entity(out, at),
            b'<' => html::tag(out, at),
            b'\\' => markdown.escape(out, at),
            b'*' => markdown.bold(out, at),
            b'`' => markdown::fence(out, at),
            b'[' | b']' => markdown.link(out, at),
            _ => characters(out, at),
        }
        .max(out.done());
    }
}

/// Replaces the typographic characters in the run outside ASCII at `start`, and gives the run's end.
fn characters(out: &mut Rewriter<'_>, start: usize) -> usize {
    let mut at = start;
    for character in out.text()[start..].chars().take_while(|character| !character.is_ascii()) {
        let end = at + character.len_utf8();
        if let Some(plain) = plain(character) {
            out.replace(at..end, plain);
        }
        at = end;
    }
    at
}

/// What a program printed where a page shows `character`, if that differs.
fn plain(character: char) -> Option<&'static str> {
    Some(match character {
        '\u{2018}'..='\u{201B}' => "'",
        '\u{201C}'..='\u{201F}' => "\"",
        '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}' | '\u{3000}' => " ",
        '\u{2010}' | '\u{2011}' | '\u{2212}' => "-",
        '\u{85}' | '\u{2028}' | '\u{2029}' => "\n",
        '\u{80}'..='\u{9F}' | '\u{AD}' | '\u{61C}' | '\u{FEFF}' => "",
        '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' => "",
        _ => return None,
    })
}
