//! The cells of an IPython session, each diagnosed in the light of those before it.

use std::sync::Mutex;

use pyo3::prelude::*;
use tensordiag::{Classifier, Effect, Event, EventKind, Finding, Impact, Options, Platform, Report};

use crate::json;
use crate::stream::lock;

#[pyclass(frozen)]
pub struct Session(Mutex<History>);

#[pymethods]
impl Session {
    #[new]
    fn new(is_notebook: bool) -> Self {
        let options = is_notebook.then_some(Platform::Notebook).into_iter().fold(Options::new(), Options::platform);
        let classifier = Classifier::with_options(&options);
        Self(Mutex::new(History { warnings: classifier.clone(), everything: classifier }))
    }

    /// Takes what a cell wrote to standard error. With its traceback, gives the report of its failure.
    #[pyo3(signature = (cell, output, traceback))]
    fn add(&self, py: Python<'_>, cell: u32, output: &[u8], traceback: Option<&[u8]>) -> PyResult<Option<String>> {
        py.detach(|| {
            let mut history = lock(&self.0);
            let report = traceback.map(|traceback| history.explain(cell, &[output, traceback].concat()));
            history.remember(cell, output);
            report.as_ref().map(json::write).transpose()
        })
    }
}

/// What earlier cells wrote. Their own tracebacks are no part of it.
struct History {
    /// Only what the program went on after.
    warnings: Classifier,
    /// The failures too.
    everything: Classifier,
}

impl History {
    fn remember(&mut self, cell: u32, output: &[u8]) {
        for event in events(cell, output).filter(|event| !matches!(event.kind, EventKind::Traceback { .. })) {
            if matches!(event.effect, Effect::Continues | Effect::Degrades) {
                self.warnings.push(event.clone());
            }
            self.everything.push(event);
        }
    }

    fn explain(&self, cell: u32, log: &[u8]) -> Report {
        let report = report_of(cell, log, self.warnings.clone());
        // An earlier failure would lend its facts to a new one of its kind, so it is heard only when it
        // turns a symptom into a cause. Some causes are logged only the first time.
        let is_symptom = |report: &Report| report.findings.first().map(|first| first.diagnosis.code().is_symptom());
        if is_symptom(&report) == Some(true) {
            let wider = report_of(cell, log, self.everything.clone());
            if is_symptom(&wider) == Some(false) {
                return wider;
            }
        }
        report
    }
}

fn events(cell: u32, log: &[u8]) -> impl Iterator<Item = Event> {
    tensordiag::parse(log).map(move |mut event| {
        if let Some(span) = &mut event.span {
            span.cell = Some(cell);
        }
        event
    })
}

/// The failures that `cell` has a part in.
fn report_of(cell: u32, log: &[u8], mut earlier: Classifier) -> Report {
    earlier.extend(events(cell, log));
    let mut report = earlier.finish();
    let is_here =
        |finding: &Finding| finding.evidence.iter().any(|item| item.span.is_some_and(|at| at.cell == Some(cell)));
    report.findings.retain(|finding| finding.impact == Impact::Fatal && is_here(finding));
    report.unrecognized.retain(|line| line.cell == Some(cell));
    report
}
