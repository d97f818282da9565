//! The input of a job: files, scores or embeddings.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyList;
use rankcast::{
    Cells, Data, Input, Monitor, Params, Probes, Registry, ScoreTable, StageError, Vectors, Watch,
    io,
};

use crate::job::{Job, exception, run};
use crate::values::{Labels, names, vectors};

/// Embeddings, prepared for search.
#[pyclass(frozen, module = "rankcast._native")]
pub(crate) struct Gallery(pub rankcast::Gallery);

#[pymethods]
impl Gallery {
    #[new]
    fn new(
        py: Python<'_>,
        array: PyReadonlyArray2<'_, f32>,
        labels: Labels<'_>,
        metric: &str,
    ) -> PyResult<Self> {
        let (vectors, metric) = (vectors(&array)?, metric.parse().map_err(exception)?);
        let roster = labels.roster(vectors.len())?;
        run(py, move |_, _| rankcast::Gallery::from_vectors(vectors, roster, metric)).map(Self)
    }
}

#[derive(Clone)]
enum Material {
    Files(Box<Input>),
    Scores { table: ScoreTable, gallery_scores: Option<ScoreTable> },
    Embeddings { gallery: rankcast::Gallery, probes: Option<(Vectors, Probes)> },
}

#[pyclass(frozen, module = "rankcast._native", from_py_object)]
#[derive(Clone)]
pub(crate) struct Source {
    material: Arc<Material>,
    /// The lock lets the caller's function run on one thread at a time.
    retry: Option<Arc<Mutex<Py<PyAny>>>>,
}

#[derive(FromPyObject)]
enum Matrix<'py> {
    Single(PyReadonlyArray2<'py, f32>),
    Double(PyReadonlyArray2<'py, f64>),
}

/// The options of the command line's input, by the same names.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Files {
    #[pyo3(default)]
    scores: Option<PathBuf>,
    #[pyo3(default)]
    gallery_scores: Option<PathBuf>,
    #[pyo3(default)]
    distance: bool,
    #[pyo3(default)]
    format: Option<String>,
    #[pyo3(default)]
    gallery: Option<PathBuf>,
    #[pyo3(default)]
    probes: Option<PathBuf>,
    #[pyo3(default)]
    dataset: Option<PathBuf>,
    #[pyo3(default)]
    set: Option<String>,
    #[pyo3(default)]
    probe_labels: Option<PathBuf>,
    #[pyo3(default)]
    gallery_labels: Option<PathBuf>,
    #[pyo3(default)]
    metric: Option<String>,
    #[pyo3(default)]
    matcher: Option<String>,
    params: Vec<String>,
    #[pyo3(default)]
    detector: Option<PathBuf>,
}

#[pymethods]
impl Source {
    #[staticmethod]
    fn files(files: Files) -> PyResult<Self> {
        Ok(Self::of(Material::Files(Box::new(Input {
            scores: files.scores,
            gallery_scores: files.gallery_scores,
            distance: files.distance,
            format: files.format.map(|name| name.parse()).transpose().map_err(exception)?,
            gallery: files.gallery,
            probes: files.probes,
            dataset: files.dataset,
            set: files.set,
            probe_labels: files.probe_labels,
            gallery_labels: files.gallery_labels,
            metric: files.metric.map(|name| name.parse()).transpose().map_err(exception)?,
            matcher: files.matcher,
            params: Params::parse(files.params).map_err(exception)?,
            detector: files.detector,
        }))))
    }

    #[staticmethod]
    fn matrix(
        matrix: Matrix<'_>,
        probes: Labels<'_>,
        entries: Labels<'_>,
        distance: bool,
    ) -> PyResult<Self> {
        let (shape, cells) = match &matrix {
            Matrix::Single(array) => (array.shape(), Cells::Single(vectors(array)?)),
            Matrix::Double(array) => (array.shape(), Cells::Double(array.as_slice()?.to_vec())),
        };
        let table = ScoreTable::new(
            probes.probes(shape[0], "probe")?,
            entries.roster(shape[1])?,
            cells,
            distance,
        );
        Ok(Self::scores(table.map_err(exception)?))
    }

    #[staticmethod]
    fn lists(
        scores: PyReadonlyArray2<'_, f64>,
        ids: PyReadonlyArray2<'_, i64>,
        probes: Labels<'_>,
        entries: Labels<'_>,
        distance: bool,
    ) -> PyResult<Self> {
        let (py, probes, roster) =
            (scores.py(), probes.probes(scores.shape()[0], "probe")?, entries.roster_if_given()?);
        let (scores, ids) = (scores.as_slice()?.to_vec(), ids.as_slice()?.to_vec());
        run(py, move |_, _| Ok(io::table_from_lists(&scores, &ids, probes, roster, distance)?))
            .map(Self::scores)
    }

    #[staticmethod]
    fn columns(
        ids: [Bound<'_, PyList>; 2],
        scores: PyReadonlyArray1<'_, f64>,
        probes: Labels<'_>,
        entries: Labels<'_>,
        distance: bool,
    ) -> PyResult<Self> {
        let (py, probe, candidate) = (scores.py(), names(&ids[0])?, names(&ids[1])?);
        let probes = probes.count().map(|count| probes.probes(count, "probe")).transpose()?;
        let (scores, roster) = (scores.as_slice()?.to_vec(), entries.roster_if_given()?);
        run(py, move |_, _| {
            Ok(io::table_from_columns([&probe, &candidate], &scores, probes, roster, distance)?)
        })
        .map(Self::scores)
    }

    #[staticmethod]
    fn embeddings(
        gallery: &Gallery,
        array: Option<PyReadonlyArray2<'_, f32>>,
        labels: Labels<'_>,
    ) -> PyResult<Self> {
        let probes = array.map(|array| {
            PyResult::Ok((vectors(&array)?, labels.probes(array.shape()[0], "probe")?))
        });
        Ok(Self::of(Material::Embeddings {
            gallery: gallery.0.clone(),
            probes: probes.transpose()?,
        }))
    }

    fn with_gallery_scores(&self, pairs: &Self) -> PyResult<Self> {
        let (table, pairs) = (self.table().map_err(exception)?, pairs.table().map_err(exception)?);
        Ok(Self::of(Material::Scores { table: table.clone(), gallery_scores: Some(pairs.clone()) }))
    }

    fn with_retry(&self, retry: Py<PyAny>) -> Self {
        Self { retry: Some(Arc::new(Mutex::new(retry))), ..self.clone() }
    }
}

impl Source {
    fn of(material: Material) -> Self {
        Self { material: Arc::new(material), retry: None }
    }

    fn scores(table: ScoreTable) -> Self {
        Self::of(Material::Scores { table, gallery_scores: None })
    }

    fn table(&self) -> rankcast::Result<&ScoreTable> {
        match &*self.material {
            Material::Scores { table, .. } => Ok(table),
            _ => Err(rankcast::Error::Input("gallery_scores go with scores".to_owned())),
        }
    }

    /// The probes and the gallery.
    pub fn load(&self, job: &Job, watch: &Watch) -> rankcast::Result<Data> {
        self.load_by(job, watch, |input, registry| input.load(registry, watch))
    }

    /// The same, with files read by `read`.
    pub fn load_by(
        &self,
        job: &Job,
        watch: &Watch,
        read: impl FnOnce(&Input, &Registry) -> rankcast::Result<Data>,
    ) -> rankcast::Result<Data> {
        let data = match Material::clone(&self.material) {
            Material::Files(input) => read(&input, &Registry::default())?,
            Material::Scores { table, gallery_scores } => {
                Data::from_table(table, gallery_scores, watch)?
            }
            Material::Embeddings { gallery, probes: Some((vectors, probes)) } => {
                Data::from_vectors(&gallery, vectors, probes, watch)?
            }
            Material::Embeddings { probes: None, .. } => {
                return Err(rankcast::Error::Input(
                    "give the probes beside the gallery".to_owned(),
                ));
            }
        };
        let Some(retry) = self.retry.clone() else { return Ok(data) };
        let job = job.clone();
        Ok(data.with_retry(move |probe, [a, b, c, d]| {
            let retry = retry.lock().unwrap_or_else(PoisonError::into_inner);
            let call = |py: Python<'_>| {
                retry
                    .bind(py)
                    .call1((probe, (a, b, c, d)))?
                    .extract::<Option<PyReadonlyArray1<'_, f64>>>()?
                    .map(|values| Ok(values.as_slice()?.to_vec()))
                    .transpose()
            };
            match (!job.should_stop())
                .then(|| Python::try_attach(call))
                .flatten()
                .map(|result| result.map_err(|raised| job.raise(raised)))
            {
                Some(Ok(Some(values))) => Ok(values),
                Some(Ok(None)) => {
                    Err(StageError::Sample("the retry function gave nothing".to_owned()))
                }
                _ => Err(StageError::Matcher("the retry function was stopped".to_owned())),
            }
        }))
    }

    /// The gallery alone. Scores are taken as those between its entries.
    pub fn load_gallery(&self, watch: &Watch) -> rankcast::Result<rankcast::Gallery> {
        match &*self.material {
            Material::Files(input) => input.load_gallery(&Registry::default(), watch),
            Material::Scores { table, .. } => rankcast::Gallery::from_scores(table.clone()),
            Material::Embeddings { gallery, .. } => Ok(gallery.clone()),
        }
    }
}
