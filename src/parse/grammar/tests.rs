//! Every grammar entry is checked against its own example.

use super::hole::Value;
use super::load::{ENTRIES, Entry, KINDS};
use super::template::Piece;
use super::{ANCHOR_LENGTH, Grammar, Subject};
use crate::parse::fold::Folded;
use crate::parse::found::Found;

fn matches(grammar: &Grammar, text: &str) -> Vec<Found> {
    let (mut folded, mut found) = (Folded::default(), Vec::new());
    folded.fill(text);
    grammar.find_all(Subject { text, folded: &folded }, &mut found);
    found
}

fn check(entry: &Entry) -> Result<(), String> {
    let template =
        entry.compile(entry.text).ok_or("unknown event, effect, fixed value or hole type, or a stray brace")?;
    if template.pieces[template.main_literal()].folded().len() < ANCHOR_LENGTH {
        return Err(format!("no literal has {ANCHOR_LENGTH} bytes besides spaces"));
    }
    let hole_field = |piece: &Piece| match piece {
        Piece::Hole { field, .. } => field.clone(),
        Piece::Literal { .. } => None,
    };
    let fixed: serde_json::Map<_, _> = serde_json::from_str(KINDS[entry.kind]).unwrap();
    let fields: Vec<String> = template.pieces.iter().filter_map(hole_field).chain(fixed.keys().cloned()).collect();
    let has_holes = template.pieces.iter().any(|piece| piece.folded().is_empty());
    let plain = entry.text.replace("{{", "{").replace("}}", "}");
    let example = entry.example.or((!has_holes).then_some(&plain)).ok_or("holes need an example")?;

    let grammar = Grammar::new(vec![template]);
    let found = matches(&grammar, example).pop().ok_or("the example does not match")?;
    let event = serde_json::to_value(&found.kind).unwrap();
    if let Some(field) = fields.iter().find(|field| event.get(field).is_none()) {
        return Err(format!("the example leaves `{field}` empty, or the event has no such field of that type"));
    }
    let damaged = [example.to_lowercase(), example.split_whitespace().collect::<Vec<_>>().join(" ")];
    match damaged.iter().find(|text| example.is_ascii() && matches(&grammar, text).is_empty()) {
        Some(text) => Err(format!("it does not match {text:?}")),
        None => Ok(()),
    }
}

#[test]
fn every_grammar_entry_matches_its_example() {
    let mistake = |entry: &Entry| check(entry).err().map(|why| format!("{}.toml: {:?}: {why}", entry.file, entry.text));
    let mistakes: Vec<_> = ENTRIES.iter().filter_map(mistake).collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn every_grammar_file_is_embedded() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/grammars")).unwrap();
    for path in folder.map(|file| file.unwrap().path()) {
        assert!(ENTRIES.iter().any(|entry| path.file_stem().unwrap() == entry.file), "{path:?} is not in build.rs");
    }
}

#[test]
fn a_value_is_refused_by_a_field_of_another_type() {
    let mut kind = crate::EventKind::blank("release").unwrap();
    assert!(!Value::Integer(1).store(&mut kind, "version", "1"));
}

#[test]
fn spacing_wrapping_case_and_quotes_do_not_matter() {
    let expected = r#"{"kind":"version-conflict","component":"cudnn","loaded":"8.0.5","compiled":"8.1.0"}"#;
    for text in [
        "Loaded runtime CuDNN library: 8.0.5 but source was compiled with: 8.1.0.",
        "loaded  runtime\ncudnn library:8.0.5 but source was compiled with:\n  8.1.0です",
        "xLoaded runt\nime CuDNN library: 8.0\n.5 but source was compiled with: 8.1.0",
    ] {
        let found = matches(&super::GRAMMAR, text);
        let longest = found.iter().max_by_key(|found| found.range.len()).unwrap();
        assert_eq!(serde_json::to_string(&longest.kind).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_network_path_keeps_its_leading_backslashes() {
    let events = crate::parse(r"FileNotFoundError: [Errno 2] No such file or directory: '\\files\data\a.csv'");
    let paths: Vec<_> = events.filter_map(|event| serde_json::to_value(event).unwrap().get("path").cloned()).collect();
    assert_eq!(paths, [r"\\files\data\a.csv"]);
}
