//! What the library does with a finished report or event.

use pyo3::prelude::*;
use serde_json::Value;
use tensordiag::{
    Basis, Confidence, Effect, Impact, Origin, Os, Outcome, Platform, Purpose, Retry, Role, Severity, Shell,
};

use crate::json::value_error;
use crate::stored::{Stored, Word};

/// Each stand-in is the word that promises least.
const REPORT_WORDS: &[Word] = &[
    Word::new::<Outcome>("/outcome", Some("unknown")),
    Word::new::<Outcome>("/last_run_outcome", Some("unknown")),
    Word::new::<Impact>("/findings/*/impact", Some("degraded")),
    Word::new::<Confidence>("/findings/*/confidence", Some("possible")),
    Word::new::<Retry>("/findings/*/retry", Some("unknown")),
    Word::new::<Role>("/findings/*/evidence/*/role", Some("context")),
    Word::new::<Purpose>("/findings/*/remedies/*/purpose", Some("investigation")),
    Word::new::<Basis>("/findings/*/remedies/*/basis", Some("inferred")),
    Word::new::<Shell>("/findings/*/remedies/*/shell", Some("posix")),
    Word::new::<Os>("/environment/os", None),
    Word::new::<Platform>("/environment/platforms", None),
];

const EVENT_WORDS: &[Word] = &[
    Word::new::<Effect>("/effect", Some("continues")),
    Word::new::<Origin>("/origin", Some("bare")),
    Word::new::<Severity>("/severity", None),
];

#[pyclass(frozen)]
pub struct Report(Stored<tensordiag::Report>);

#[pymethods]
impl Report {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        let invalid = |error| value_error(format!("not a report: {error}"));
        let data: Value = serde_json::from_str(text).map_err(invalid)?;
        let latest = tensordiag::Report::default().schema;
        if let Some(schema) = data["schema"].as_u64().filter(|schema| *schema > latest.into()) {
            return Err(value_error(format!(
                "the report has schema {schema}, and this release reads up to schema {latest}: upgrade tensordiag"
            )));
        }
        Stored::read(data, REPORT_WORDS).map(Self).map_err(invalid)
    }

    fn is_refused(&self) -> bool {
        self.0.value.is_refused()
    }

    fn text(&self, width: usize, color: bool, verbose: bool) -> String {
        self.0.value.text().width(width).color(color).verbose(verbose).to_string()
    }

    fn markdown(&self) -> String {
        self.0.value.to_markdown()
    }

    fn redacted(&self) -> PyResult<String> {
        self.0.write(&self.0.value.redacted())
    }
}

#[pyclass(frozen)]
pub struct Event(Stored<tensordiag::Event>);

#[pymethods]
impl Event {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        let stored = serde_json::from_str(text).and_then(|data| Stored::read(data, EVENT_WORDS));
        stored.map(Self).map_err(|error| value_error(format!("not an event: {error}")))
    }

    fn redacted(&self) -> PyResult<String> {
        self.0.write(&self.0.value.redacted())
    }
}
