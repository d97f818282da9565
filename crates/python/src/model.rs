//! A fitted model.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rankcast::{Data, EstimateParams, Method, Observed, Watch};

use crate::columns::Columns;
use crate::job::{exception, run};
use crate::outcome::Outcome;
use crate::source::Source;

#[pyclass(frozen, module = "rankcast._native")]
pub(crate) struct Model(pub Arc<rankcast::Model>);

impl Model {
    /// Runs `work` on the model and its input.
    fn apply<T: Send + 'static>(
        &self,
        py: Python<'_>,
        source: Source,
        work: impl FnOnce(&rankcast::Model, &Data, &Watch) -> rankcast::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let model = Arc::clone(&self.0);
        run(py, move |job, watch| {
            work(
                &model,
                &source.load_by(job, watch, |input, registry| {
                    input.load_for(&model, registry, watch)
                })?,
                watch,
            )
        })
    }
}

#[pymethods]
impl Model {
    #[new]
    fn from_bytes(py: Python<'_>, bytes: PyBackedBytes) -> PyResult<Self> {
        run(py, move |_, _| rankcast::Model::from_bytes(&bytes).map(Arc::new)).map(Self)
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        run(py, move |_, _| rankcast::Model::load(path).map(Arc::new)).map(Self)
    }

    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.to_bytes()).map_err(exception)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let model = Arc::clone(&self.0);
        run(py, move |_, watch| model.save(path).map(|()| model.warn_of_faces(watch)))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    #[getter]
    fn metric(&self) -> Option<&'static str> {
        self.0.metric().map(rankcast::Metric::name)
    }

    #[getter]
    fn guarantee(&self) -> String {
        self.0.guarantee().sentence()
    }

    fn predict(&self, py: Python<'_>, source: Source) -> PyResult<(Columns, Outcome)> {
        self.apply(py, source, |model, data, watch| {
            let mut columns = Columns::new(&model.columns());
            let summary =
                model.predict_each(data, |prediction| columns.push(&prediction.cells()))?;
            Ok((columns, Outcome::new(summary, watch)))
        })
    }

    fn estimate(
        &self,
        py: Python<'_>,
        source: Source,
        method: &str,
        window: Option<NonZeroUsize>,
        fail_under: Option<f64>,
    ) -> PyResult<Outcome> {
        let params =
            EstimateParams { method: method.parse().map_err(exception)?, window, fail_under };
        self.apply(py, source, move |model, data, watch| {
            Ok(Outcome::new(model.estimate(data, &params)?, watch))
        })
    }

    fn observe(&self, py: Python<'_>, source: Source, method: &str) -> PyResult<Vec<u8>> {
        let method: Method = method.parse().map_err(exception)?;
        self.apply(py, source, move |model, data, _| model.observe(data, method)?.to_bytes())
    }

    fn estimate_observed(&self, py: Python<'_>, observed: PyBackedBytes) -> PyResult<Outcome> {
        let model = Arc::clone(&self.0);
        run(py, move |_, watch| {
            Ok(Outcome::new(model.estimate_observed(&Observed::from_bytes(&observed)?)?, watch))
        })
    }
}

/// The sum of two parts that a model observed.
#[pyfunction]
pub(crate) fn merge(first: &[u8], second: &[u8]) -> PyResult<Vec<u8>> {
    let merged = || {
        let mut sum = Observed::from_bytes(first)?;
        sum.merge(&Observed::from_bytes(second)?)?;
        sum.to_bytes()
    };
    merged().map_err(exception)
}
