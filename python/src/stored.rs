//! Stored reports and events, which a later release may have written.

use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::json::{self, value_error};

/// A field that holds one of a list of words, to which a later release may add.
pub struct Word {
    /// Where it stands. `*` is each item of a list.
    path: &'static str,
    is_known: fn(&Value) -> bool,
    /// The word that the library is given for a new one. Without any, the field is left out.
    stand_in: Option<&'static str>,
}

impl Word {
    pub const fn new<T: DeserializeOwned>(path: &'static str, stand_in: Option<&'static str>) -> Self {
        Self { path, is_known: |value| T::deserialize(value).is_ok(), stand_in }
    }

    /// What the library can read in place of `value`, if that is a new word or a list with one.
    fn replacement(&self, value: &Value) -> Option<Value> {
        let is_new = |item: &Value| item.as_str().is_some_and(is_word) && !(self.is_known)(item);
        match value.as_array() {
            Some(items)
                if items.iter().any(is_new) && items.iter().all(|item| is_new(item) || (self.is_known)(item)) =>
            {
                Some(items.iter().filter(|item| !is_new(item)).cloned().collect())
            }
            _ => is_new(value).then(|| self.stand_in.into()),
        }
    }
}

/// Nothing else gets past redaction unchecked.
fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// A value as the library can read it, and the words that it could not.
pub struct Stored<T> {
    pub value: T,
    /// The JSON pointer of an object, one of its fields, and what stood there.
    new_words: Vec<(String, &'static str, Value)>,
}

impl<T: Serialize + DeserializeOwned> Stored<T> {
    pub fn read(mut data: Value, words: &[Word]) -> serde_json::Result<Self> {
        let mut new_words = Vec::new();
        for word in words {
            let (parents, field) = word.path.rsplit_once('/').unwrap_or_default();
            for parent in pointers(&data, parents) {
                if let Some(slot) = data.pointer_mut(&parent).and_then(|object| object.get_mut(field))
                    && let Some(replacement) = word.replacement(slot)
                {
                    new_words.push((parent, field, std::mem::replace(slot, replacement)));
                }
            }
        }
        Ok(Self { value: serde_json::from_value(data)?, new_words })
    }

    /// The JSON of an edited copy, with the new words back in their places.
    pub fn write(&self, edited: &T) -> PyResult<String> {
        if self.new_words.is_empty() {
            return json::write(edited);
        }
        let mut data = serde_json::to_value(edited).map_err(value_error)?;
        for (parent, field, word) in &self.new_words {
            if let Some(Value::Object(object)) = data.pointer_mut(parent) {
                object.insert((*field).into(), word.clone());
            }
        }
        json::write(&data)
    }
}

/// The JSON pointers that `path` stands for in `data`.
fn pointers(data: &Value, path: &str) -> Vec<String> {
    let Some((list, rest)) = path.split_once("/*") else { return vec![path.into()] };
    let length = data.pointer(list).and_then(Value::as_array).map_or(0, Vec::len);
    (0..length).flat_map(|index| pointers(data, &format!("{list}/{index}{rest}"))).collect()
}
