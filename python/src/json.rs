//! The form in which values cross to Python, and errors cross with them.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub fn write(value: &impl serde::Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(value_error)
}

pub fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}
