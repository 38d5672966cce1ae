//! The embedded text of explanations, remedies and notices.

use std::collections::BTreeMap;

use once_cell::sync::{Lazy, OnceCell};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Basis, Purpose};

macro_rules! family_files {
    ($folder:literal) => {
        family_files!($folder: "xla" "libraries" "packages" "driver" "memory" "kernels" "process" "program")
    };
    ($folder:literal: $($family:literal)*) => {
        &[$(include_str!(concat!("../../data/diagnoses/", $folder, "/", $family, ".toml"))),*]
    };
}

/// What each diagnosis means, by code.
pub(super) static PAGES: Lazy<Catalog<Page>> = Lazy::new(|| Catalog::new(family_files!("pages")));

/// The text of each remedy, by id.
pub(super) static REMEDIES: Lazy<Catalog<RemedyText>> = Lazy::new(|| Catalog::new(family_files!("remedies")));

/// Why each notice is harmless, by code.
pub(super) static NOTICES: Lazy<BTreeMap<String, String>> =
    Lazy::new(|| toml::from_str(include_str!("../../data/notices.toml")).unwrap_or_default());

/// TOML tables by name. A report needs few of them, so each is parsed only when it is asked for.
pub(super) struct Catalog<T> {
    tables: BTreeMap<&'static str, (&'static str, OnceCell<Option<T>>)>,
}

impl<T: DeserializeOwned> Catalog<T> {
    /// In these files, a line that starts with a bracket starts a table.
    fn new(files: &[&'static str]) -> Self {
        let tables = files.iter().flat_map(|file| file.split("\n[").skip(1)).filter_map(|table| table.split_once(']'));
        Self { tables: tables.map(|(name, body)| (name, (body, OnceCell::new()))).collect() }
    }

    pub(super) fn get(&self, name: &str) -> Option<&T> {
        let (body, parsed) = self.tables.get(name)?;
        parsed.get_or_init(|| toml::from_str(body).ok()).as_ref()
    }
}

/// The explanation of one diagnosis.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Page {
    pub(super) title: String,
    meaning: String,
    example: String,
    causes: Vec<String>,
    /// Popular advice that does not work.
    #[serde(default)]
    futile: Vec<String>,
    #[serde(skip)]
    markdown: OnceCell<String>,
}

impl Page {
    pub(super) fn markdown(&self) -> &str {
        self.markdown.get_or_init(|| {
            let mut text = format!("{}\n\nIt shows as:\n\n```text\n{}\n```", self.meaning.trim(), self.example.trim());
            for (heading, items) in [("Usual causes", &self.causes), ("What does not help", &self.futile)] {
                if !items.is_empty() {
                    text += &format!("\n\n{heading}:\n\n- {}", items.join("\n- "));
                }
            }
            text
        })
    }
}

/// One remedy, before its slots are filled.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RemedyText {
    pub(super) title: String,
    pub(super) why: String,
    pub(super) purpose: Purpose,
    pub(super) basis: Basis,
    /// POSIX lines. Without `powershell` they serve there too, with `export` translated.
    #[serde(default)]
    pub(super) commands: Vec<String>,
    #[serde(default)]
    pub(super) powershell: Vec<String>,
    pub(super) python: Option<String>,
    #[serde(default)]
    pub(super) needs_root: bool,
    pub(super) verify: Option<String>,
    #[serde(default)]
    pub(super) references: Vec<String>,
}

#[cfg(test)]
impl<T> Catalog<T> {
    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.tables.keys().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_same_tables<T: DeserializeOwned>(files: &[&str], catalog: &Catalog<T>) {
        let whole: BTreeMap<String, T> = toml::from_str(&files.concat()).unwrap();
        assert!(whole.keys().eq(catalog.names()));
        assert!(whole.keys().all(|name| catalog.get(name).is_some()));
    }

    #[test]
    fn tables_parse_alone_as_they_do_together() {
        assert_same_tables(family_files!("remedies"), &REMEDIES);
        assert_same_tables(family_files!("pages"), &PAGES);
    }
}
