//! The jobs that need no model. Settings come as a dict, by the names of the library's fields.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rankcast::{
    AuditParams, CompareParams, DecisionParams, EvaluateParams, FitParams, ForecastParams,
    LIST_COLUMNS, RepairParams,
};

use crate::columns::Columns;
use crate::job::{exception, run};
use crate::model::Model;
use crate::outcome::Outcome;
use crate::source::Source;

#[derive(FromPyObject)]
#[pyo3(transparent)]
pub(crate) struct Settings<'py>(Bound<'py, PyDict>);

impl<'py> Settings<'py> {
    fn get<T: FromPyObjectOwned<'py>>(&self, key: &str) -> PyResult<T> {
        let named = |cause: PyErr| {
            pyo3::exceptions::PyValueError::new_err(format!("{key}: {}", cause.value(self.0.py())))
        };
        self.0.as_any().get_item(key)?.extract().map_err(Into::into).map_err(named)
    }
}

#[pyfunction]
pub(crate) fn evaluate(py: Python<'_>, source: Source, given: Settings<'_>) -> PyResult<Outcome> {
    let params = EvaluateParams {
        max_rank: given.get("max_rank")?,
        fpir: given.get("fpir")?,
        ranks: given.get("ranks")?,
        fmr: given.get("fmr")?,
        threshold: given.get("threshold")?,
        group_by: given.get("group_by")?,
        seed: given.get("seed")?,
    };
    run(py, move |job, watch| {
        Ok(Outcome::new(rankcast::evaluate(&source.load(job, watch)?, &params)?, watch))
    })
}

#[pyfunction]
pub(crate) fn fit(
    py: Python<'_>,
    source: Source,
    given: Settings<'_>,
) -> PyResult<(Model, Outcome)> {
    let strategy = given
        .get::<Option<String>>("repair")?
        .map(|name| name.parse())
        .transpose()
        .map_err(exception)?;
    let (budget, step) = (given.get("budget")?, given.get("step")?);
    let params = FitParams {
        predictor: given.get::<String>("predictor")?.parse().map_err(exception)?,
        rerank: given.get("rerank")?,
        repair: strategy.map(|strategy| RepairParams { strategy, budget, step }),
        decisions: DecisionParams {
            max_error: given.get("max_error")?,
            confidence: given.get("confidence")?,
            max_fpir: given.get("max_fpir")?,
            closed_set: given.get("closed_set")?,
            stranger_share: given.get("stranger_share")?,
        },
        seed: given.get("seed")?,
    };
    run(py, move |job, watch| {
        let data = source
            .load_by(job, watch, |input, registry| input.load_to_fit(&params, registry, watch))?;
        let (model, summary) = rankcast::fit(&data, &params)?;
        Ok((Model(Arc::new(model)), Outcome::new(summary, watch)))
    })
}

#[pyfunction]
pub(crate) fn compare(py: Python<'_>, source: Source, given: Settings<'_>) -> PyResult<Outcome> {
    let names: Vec<String> = given.get("predictors")?;
    let params = CompareParams {
        predictors: names
            .iter()
            .map(|name| name.parse())
            .collect::<Result<_, _>>()
            .map_err(exception)?,
        splits: given.get("splits")?,
        group_by: given.get("group_by")?,
        seed: given.get("seed")?,
    };
    run(py, move |job, watch| {
        Ok(Outcome::new(rankcast::compare(&source.load(job, watch)?, &params)?, watch))
    })
}

#[pyfunction]
pub(crate) fn forecast(py: Python<'_>, source: Source, given: Settings<'_>) -> PyResult<Outcome> {
    let params = ForecastParams {
        gallery_size: given.get("gallery_size")?,
        current_size: given.get("current_size")?,
        threshold: given.get("threshold")?,
        seed: given.get("seed")?,
    };
    run(py, move |job, watch| {
        Ok(Outcome::new(rankcast::forecast(&source.load(job, watch)?, &params)?, watch))
    })
}

#[pyfunction]
pub(crate) fn audit(py: Python<'_>, source: Source, given: Settings<'_>) -> PyResult<Outcome> {
    let params = AuditParams { top: given.get("top")?, quick: given.get("quick")? };
    run(py, move |_, watch| {
        Ok(Outcome::new(rankcast::audit(&source.load_gallery(watch)?, &params, watch)?, watch))
    })
}

#[pyfunction]
pub(crate) fn search(py: Python<'_>, source: Source, given: Settings<'_>) -> PyResult<Columns> {
    let k = given.get("k")?;
    run(py, move |job, watch| {
        let mut columns = Columns::new(&LIST_COLUMNS);
        rankcast::search_rows(&source.load(job, watch)?, k, |row| columns.push(row))?;
        Ok(columns)
    })
}

type Flat<'py, T> = Bound<'py, PyArray1<T>>;

/// The scores and the rows of each probe's best `k` entries, end to end, padded with NaN and -1.
#[pyfunction]
pub(crate) fn nearest<'py>(
    py: Python<'py>,
    source: Source,
    given: Settings<'_>,
) -> PyResult<(Flat<'py, f64>, Flat<'py, i64>)> {
    let k = given.get("k")?;
    let (scores, rows) = run(py, move |job, watch| {
        let (mut scores, mut rows) = (Vec::new(), Vec::new());
        rankcast::search(&source.load(job, watch)?, k, |probe, list| {
            scores.extend(list.iter().map(|found| found.score));
            rows.extend(list.iter().map(|found| i64::from(found.entry)));
            scores.resize((probe + 1) * k, f64::NAN);
            rows.resize((probe + 1) * k, -1);
            Ok(())
        })?;
        Ok((scores, rows))
    })?;
    Ok((scores.into_pyarray(py), rows.into_pyarray(py)))
}
