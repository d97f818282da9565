//! Arrays and ids, from Python.

use std::ptr::NonNull;

use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyList, PyString};
use rankcast::{Names, Probes, Roster, Vectors};

use crate::job::exception;

/// The memory of a NumPy array, which stays alive as long as this does.
struct Borrowed {
    _array: Py<PyAny>,
    values: NonNull<[f32]>,
}

#[expect(unsafe_code)]
// SAFETY: the memory is only read, and its owner may be dropped on any thread.
unsafe impl Send for Borrowed {}
#[expect(unsafe_code)]
// SAFETY: as above.
unsafe impl Sync for Borrowed {}

impl AsRef<[f32]> for Borrowed {
    #[expect(unsafe_code)]
    fn as_ref(&self) -> &[f32] {
        // SAFETY: NumPy neither frees nor moves the memory of an array that is referred to. Not
        // writing to it meanwhile is the caller's part, as with any array passed to native code.
        unsafe { self.values.as_ref() }
    }
}

/// The rows of an aligned C-order array, without a copy.
pub(crate) fn vectors(array: &PyReadonlyArray2<'_, f32>) -> PyResult<Vectors> {
    let borrowed =
        Borrowed { _array: array.as_any().clone().unbind(), values: array.as_slice()?.into() };
    Vectors::new(borrowed, array.shape()[1]).map_err(exception)
}

/// A list of ids as text. `None` and NaN are empty, and a whole float reads as the integer that
/// it was before pandas met a missing value.
pub(crate) fn names(list: &Bound<'_, PyList>) -> PyResult<Names> {
    let mut names = Names::default();
    for item in list {
        if let Ok(text) = item.cast::<PyString>() {
            names.push(text.to_str()?);
        } else if let Ok(bytes) = item.cast::<PyBytes>() {
            names.push(bytes.call_method0("decode")?.cast::<PyString>()?.to_str()?);
        } else if let Ok(number) = item.cast::<PyFloat>().map(|number| number.value()) {
            names.push(&if number.is_nan() { String::new() } else { number.to_string() });
        } else if item.is_none() {
            names.push("");
        } else {
            names.push(item.str()?.to_str()?);
        }
    }
    Ok(names)
}

/// Who the probes, or the entries, are.
#[derive(FromPyObject)]
pub(crate) struct Labels<'py> {
    ids: Option<Bound<'py, PyList>>,
    subjects: Option<Bound<'py, PyList>>,
    groups: Option<Bound<'py, PyList>>,
}

impl Labels<'_> {
    /// The column that `groups` become.
    pub const GROUP: &'static str = "group";

    /// How many there are, if anything is said of them.
    pub fn count(&self) -> Option<usize> {
        self.ids.as_ref().or(self.subjects.as_ref()).map(|list| list.len())
    }

    /// The labels of `count` rows, which are numbered unless they have ids.
    pub fn probes(&self, count: usize, side: &str) -> PyResult<Probes> {
        let column = |list: &Option<Bound<'_, PyList>>, what: &str| match list {
            Some(list) if list.len() != count => Err(exception(rankcast::Error::Input(format!(
                "there are {} {side} {what} for {count} rows; give one for each",
                list.len()
            )))),
            list => list.as_ref().map(names).transpose(),
        };
        let ids = column(&self.ids, "ids")?.unwrap_or_else(|| Names::numbered(count));
        let probes = match column(&self.subjects, "labels")? {
            Some(subjects) => Probes::new(ids, subjects).map_err(exception)?,
            None => Probes::unlabelled(ids),
        };
        match column(&self.groups, "groups")? {
            Some(groups) => probes.with_column(Self::GROUP, groups).map_err(exception),
            None => Ok(probes),
        }
    }

    pub fn roster(&self, count: usize) -> PyResult<Roster> {
        rankcast::io::gallery_roster(&self.probes(count, "gallery")?).map_err(exception)
    }

    /// The roster, for lists, which need none.
    pub fn roster_if_given(&self) -> PyResult<Option<Roster>> {
        self.count().map(|count| self.roster(count)).transpose()
    }
}
