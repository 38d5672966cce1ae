//! Turns `grammars/` into a table in the library, so that no run spends time on reading TOML.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use serde::Deserialize;
use serde_json::{Map, Value};

/// The files in `grammars/`. Of two entries that match the same text, the earlier wins.
const FILES: [&str; 12] = [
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
    "process",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    message: Vec<Entry>,
}

/// A `[[message]]` as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    event: String,
    #[serde(default)]
    with: Map<String, Value>,
    effect: Option<String>,
    #[serde(default)]
    weak: bool,
    text: String,
    example: Option<String>,
}

fn main() {
    println!("cargo::rerun-if-changed=grammars");
    if let Err(error) = write_table() {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn write_table() -> Result<(), Box<dyn Error>> {
    let (mut kinds, mut entries) = (Vec::new(), String::new());
    for file in FILES {
        let path = format!("grammars/{file}.toml");
        let text = fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))?;
        let File { message } = toml::from_str(&text).map_err(|error| format!("{path}: {error}"))?;
        for Entry { event, mut with, effect, weak, text, example } in message {
            with.insert("kind".into(), event.into());
            let json = Value::from(with).to_string();
            let kind = kinds.iter().position(|known| *known == json).unwrap_or(kinds.len());
            kinds.extend((kind == kinds.len()).then_some(json));
            writeln!(entries, "Entry {{ kind: {kind}, effect: {effect:?}, weak: {weak}, text: {text:?},")?;
            writeln!(entries, "    #[cfg(test)] file: {file:?}, #[cfg(test)] example: {example:?} }},")?;
        }
    }
    let table =
        format!("pub(super) static KINDS: &[&str] = &{kinds:?};\npub(super) static ENTRIES: &[Entry] = &[{entries}];");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("grammars.rs"), table)?)
}
