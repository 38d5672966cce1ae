//! The streaming analyzer and parser.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use tensordiag::Exit;

use crate::json;
use crate::options::Options;

/// Lock only without the GIL, or a waiting thread would stop all the others.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `None` once it is finished.
#[pyclass(frozen)]
pub struct Analyzer(Mutex<Option<tensordiag::Analyzer>>);

fn finished() -> PyErr {
    json::value_error("the analyzer is finished")
}

#[pymethods]
impl Analyzer {
    #[new]
    fn new(options: &Options) -> Self {
        Self(Mutex::new(Some(tensordiag::Analyzer::with_options(&options.0))))
    }

    fn feed(&self, py: Python<'_>, chunk: &[u8]) -> PyResult<()> {
        py.detach(|| lock(&self.0).as_mut().map(|analyzer| analyzer.feed(chunk))).ok_or_else(finished)
    }

    fn exit(&self, py: Python<'_>, status: i64) -> PyResult<()> {
        py.detach(|| lock(&self.0).as_mut().map(|analyzer| analyzer.exit(Exit::from_code(status)))).ok_or_else(finished)
    }

    fn report(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| json::write(&lock(&self.0).as_ref().ok_or_else(finished)?.report()))
    }

    fn finish(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| json::write(&lock(&self.0).take().ok_or_else(finished)?.finish()))
    }
}

/// Each method gives a JSON list of the events that it completed.
#[pyclass(frozen)]
pub struct Parser(Mutex<tensordiag::Parser>);

#[pymethods]
impl Parser {
    #[new]
    fn new(options: &Options) -> Self {
        Self(Mutex::new(tensordiag::Parser::with_options(&options.0)))
    }

    fn feed(&self, py: Python<'_>, chunk: &[u8]) -> PyResult<String> {
        py.detach(|| {
            let mut events = Vec::new();
            lock(&self.0).feed(chunk, |event| events.push(event));
            json::write(&events)
        })
    }

    fn finish(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| {
            let mut events = Vec::new();
            std::mem::take(&mut *lock(&self.0)).finish(|event| events.push(event));
            json::write(&events)
        })
    }
}
