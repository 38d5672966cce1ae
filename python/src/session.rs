//! The cells of an IPython session, each diagnosed in the light of those before it.

use std::sync::Mutex;

use pyo3::prelude::*;
use tensordiag::{Classifier, Diagnosis, Effect, Event, EventKind, Finding, Impact, Options, Platform, Report, Span};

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
    /// That has degradations only if nothing explains the exception.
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

/// What earlier cells wrote. No exception is part of it, and no process's end: each is over with its cell.
struct History {
    /// Only what the program went on after.
    warnings: Classifier,
    /// The failures too.
    everything: Classifier,
}

impl History {
    fn remember(&mut self, cell: u32, output: &[u8]) {
        let events: Vec<_> = events(cell, output).collect();
        let is_exception = |event: &&Event| matches!(event.kind, EventKind::Exception { .. });
        let exceptions: Vec<_> = events.iter().filter(is_exception).filter_map(|event| event.span).collect();
        // An exception's message gives events of its own.
        let is_raised = |at: Span| {
            let next = exceptions.partition_point(|exception| exception.end <= at.start);
            exceptions.get(next).is_some_and(|exception| exception.start < at.end)
        };
        for event in events {
            let is_over = event.effect == Effect::Ends || event.span.is_some_and(is_raised);
            if is_over || matches!(event.kind, EventKind::Traceback { .. }) {
                continue;
            }
            if matches!(event.effect, Effect::Continues | Effect::Degrades) {
                self.warnings.push(event.clone());
            }
            self.everything.push(event);
        }
    }

    fn explain(&self, cell: u32, log: &[u8]) -> Report {
        let mut report = report_of(cell, log, self.warnings.clone());
        // An earlier failure would lend its facts to a new one of its kind, so it is heard only when it
        // turns a library's symptom into a cause. Some causes are logged only the first time.
        if report.findings.first().is_some_and(|first| first.symptom && !follows_any_failure(first)) {
            let wider = report_of(cell, log, self.everything.clone());
            if wider.findings.first().is_some_and(|first| !first.symptom) {
                return wider;
            }
        }
        if matches!(&report.findings[..], [Finding { diagnosis: Diagnosis::PythonException { .. }, .. }]) {
            let mut session = self.everything.clone();
            session.extend(events(cell, log));
            let findings = session.finish().findings;
            report.findings.extend(findings.into_iter().filter(|finding| finding.impact == Impact::Degraded));
        }
        report
    }
}

/// Whether any earlier failure at all would be taken for its cause.
fn follows_any_failure(finding: &Finding) -> bool {
    matches!(
        finding.diagnosis,
        Diagnosis::PythonException { .. } | Diagnosis::ProcessDied { .. } | Diagnosis::NativeCrash { .. }
    )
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
