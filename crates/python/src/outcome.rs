//! A result on its way to Python.

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rankcast::Watch;
use rankcast_report::Report;
use serde::Serialize;

trait Shown: Report + Send + Sync {
    fn json(&self) -> serde_json::Result<String>;
}

impl<T: Report + Serialize + Send + Sync> Shown for T {
    fn json(&self) -> serde_json::Result<String> {
        serde_json::to_string(self)
    }
}

/// A result, written out only in the forms that are asked for.
#[pyclass(frozen, module = "rankcast._native")]
pub(crate) struct Outcome {
    result: Box<dyn Shown>,
    #[pyo3(get)]
    notices: Vec<String>,
}

impl Outcome {
    pub fn new(result: impl Report + Serialize + Send + Sync + 'static, watch: &Watch) -> Self {
        Self { result: Box::new(result), notices: watch.notices() }
    }
}

#[pymethods]
impl Outcome {
    fn json(&self) -> PyResult<String> {
        self.result.json().map_err(|cause| PyRuntimeError::new_err(cause.to_string()))
    }

    fn text(&self) -> String {
        self.result.document().to_text()
    }

    fn html(&self) -> String {
        self.result.document().notices(&self.notices).to_html()
    }
}
