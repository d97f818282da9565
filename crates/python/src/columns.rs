//! Rows from the library, as the columns of a data frame.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use rankcast::Names;
use rankcast::io::{Cell, Kind};

enum Column {
    Text(Names),
    Number(Vec<f64>),
    Count(Vec<i64>),
}

pub(crate) struct Columns(Vec<(&'static str, Column)>);

impl Columns {
    pub fn new(layout: &[(&'static str, Kind)]) -> Self {
        let empty = |kind| match kind {
            Kind::Text => Column::Text(Names::default()),
            Kind::Number => Column::Number(Vec::new()),
            Kind::Count => Column::Count(Vec::new()),
        };
        Self(layout.iter().map(|&(name, kind)| (name, empty(kind))).collect())
    }

    pub fn push(&mut self, row: &[Cell<'_>]) -> rankcast::Result<()> {
        for ((_, column), cell) in self.0.iter_mut().zip(row) {
            match column {
                Column::Text(texts) => {
                    texts.push(if let Cell::Text(text) = cell { text } else { "" })
                }
                Column::Number(numbers) => {
                    numbers.push(if let Cell::Number(number) = cell { *number } else { f64::NAN })
                }
                Column::Count(counts) => {
                    counts.push(if let Cell::Count(count) = cell { *count as i64 } else { 0 })
                }
            }
        }
        Ok(())
    }
}

/// A dict of lists, with `None` for no text, and of arrays, with NaN for no number.
impl<'py> IntoPyObject<'py> for Columns {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let dict = PyDict::new(py);
        for (name, column) in self.0 {
            match column {
                Column::Text(texts) => dict.set_item(
                    name,
                    PyList::new(
                        py,
                        texts
                            .iter()
                            .map(|text| (!text.is_empty()).then(|| PyString::new(py, text))),
                    )?,
                ),
                Column::Number(numbers) => dict.set_item(name, numbers.into_pyarray(py)),
                Column::Count(counts) => dict.set_item(name, counts.into_pyarray(py)),
            }?;
        }
        Ok(dict)
    }
}
