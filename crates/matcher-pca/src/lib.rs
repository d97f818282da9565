//! Wang and Ji's face matcher: eigenfaces.
//!
//! A face is aligned by its eyes to 30 x 45 pixels, masked by an ellipse and equalised. Its
//! template is its leading principal components, learned from the gallery. The trained matcher
//! holds no image, but its mean and components are made of the gallery's faces and reveal them.
//!
//! | Parameter | Values | Default |
//! |---|---|---|
//! | `dimensions` | 1 or more; at most what the gallery spans is kept | 120, or four fifths of a smaller span |
//! | `metric` | `l1`, `l2`, `cosine` | `cosine` |
//! | `space` | `euclidean`, `mahalanobis` | `mahalanobis` |
//!
//! ```
//! use rankcast_core::{Matcher, Params, Sample};
//! use rankcast_face::{Face, synthetic};
//! use rankcast_matcher_pca::Pca;
//!
//! let folder = tempfile::tempdir()?;
//! let spec = synthetic::Spec { subjects: 20, probes: 0, ..Default::default() };
//! let gallery = Vec::from_iter(synthetic::draw(&spec, folder.path())?.into_iter().map(|d| d.source));
//! let pca = Pca::train(&gallery, &Params::parse(["dimensions=10"])?)?;
//! let pair = [pca.template(&Face::open(&gallery[0])?)?, pca.template(&Face::open(&gallery[1])?)?];
//! let scores = pca.score(&pair[..1], &pair)?;
//! assert!(scores[0] > scores[1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod settings;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};

use ndarray::{Array2, ArrayView2};
use rankcast_core::{Error, Matcher, Metric, Params, Result, SampleSource};
use rankcast_face::{Face, Geometry, Mask, training_faces};
use rankcast_linalg::Components;
use serde::{Deserialize, Serialize};

use settings::GRID_DIMENSIONS;
pub use settings::{Settings, Space};

/// The most images that training reads. Of a larger gallery it takes an even spread.
pub const MAX_TRAINING_IMAGES: usize = 4096;

static MASK: LazyLock<Mask> = LazyLock::new(|| Mask::ellipse(Geometry::WANG_JI));

/// The trained matcher.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pca {
    metric: Metric,
    space: Space,
    /// The dimensions that the training faces span.
    span: usize,
    /// The mean face, a value for each pixel of the mask.
    mean: Vec<f32>,
    /// A row a pixel and a column a dimension, already scaled for the space.
    projection: Vec<f32>,
    /// What training found, so that other settings need no training.
    #[serde(skip)]
    subspace: Option<Arc<Components>>,
}

impl Pca {
    /// The length of a template.
    pub fn dimensions(&self) -> usize {
        self.projection.len() / MASK.len()
    }

    /// The settings in force.
    pub fn settings(&self) -> Settings {
        Settings { dimensions: Some(self.dimensions()), metric: self.metric, space: self.space }
    }

    /// The matcher for `settings`, unless it needs more axes than `subspace` has kept.
    fn within(subspace: Arc<Components>, settings: Settings) -> Option<Self> {
        let span = subspace.deviations.len();
        let dimensions = settings.kept(span);
        if dimensions > subspace.axes.ncols() {
            return None;
        }
        let mut projection = Vec::with_capacity(MASK.len() * dimensions);
        for pixel in subspace.axes.rows() {
            let weights = pixel.iter().zip(&subspace.deviations).take(dimensions);
            projection.extend(weights.map(|(weight, deviation)| match settings.space {
                Space::Euclidean => *weight as f32,
                Space::Mahalanobis => (weight / deviation) as f32,
            }));
        }
        let Settings { metric, space, .. } = settings;
        let mean = subspace.mean.iter().map(|&value| value as f32).collect();
        Some(Self { metric, space, span, mean, projection, subspace: Some(subspace) })
    }

    /// The coefficients of centred faces, which lie end to end.
    fn project(&self, faces: &[f32]) -> Result<Array2<f32>> {
        let matrix = |rows, columns, values| ArrayView2::from_shape((rows, columns), values).ok();
        matrix(faces.len() / MASK.len(), MASK.len(), faces)
            .zip(matrix(MASK.len(), self.dimensions(), &self.projection[..]))
            .and_then(|(faces, projection)| rankcast_linalg::product(faces, projection).ok())
            .ok_or_else(damaged)
    }
}

fn damaged() -> Error {
    Error::Matcher("the stored PCA matcher is damaged; fit the model again".to_owned())
}

impl Matcher for Pca {
    const NAME: &'static str = "pca";
    type Sample = Face;
    type Template = Vec<f32>;

    fn train(gallery: &[SampleSource], params: &Params) -> Result<Self> {
        let settings = Settings::default().updated(params)?;
        let most = settings.kept(usize::MAX).max(GRID_DIMENSIONS);
        let faces = training_faces(gallery, MAX_TRAINING_IMAGES, |face| face.normalised(&MASK))?;
        let rows = Array2::from_shape_fn((faces.len(), MASK.len()), |(i, j)| faces[i][j].into());
        let subspace = Components::fit(rows, most)
            .map_err(|_| Error::Data("PCA needs at least two different gallery images".into()))?;
        Self::within(Arc::new(subspace), settings).ok_or_else(damaged)
    }

    fn template(&self, face: &Face) -> Result<Vec<f32>> {
        self.templates(std::slice::from_ref(face)).pop().unwrap_or_else(|| Err(damaged()))
    }

    fn templates(&self, faces: &[Face]) -> Vec<Result<Vec<f32>>> {
        let mut centred = Vec::with_capacity(faces.len() * MASK.len());
        let rows: Vec<Result<usize>> = faces
            .iter()
            .map(|face| {
                let (row, pixels) = (centred.len() / MASK.len(), face.normalised(&MASK)?);
                centred.extend(pixels.iter().zip(&self.mean).map(|(pixel, mean)| pixel - mean));
                Ok(row)
            })
            .collect();
        let coefficients = self.project(&centred);
        let template = |row| {
            let all = coefficients.as_ref().map_err(Error::clone)?;
            all.outer_iter().nth(row).map(|row| row.to_vec()).ok_or_else(damaged)
        };
        rows.into_iter().map(|row| row.and_then(template)).collect()
    }

    fn score(&self, probes: &[Vec<f32>], gallery: &[Vec<f32>]) -> Result<Vec<f64>> {
        for template in probes.iter().chain(gallery) {
            Error::check_size("dimensions of a PCA template", self.dimensions(), template.len())?;
        }
        let rows = probes.iter().map(|a| gallery.iter().map(|b| self.metric.similarity(a, b)));
        Ok(rows.flatten().collect())
    }

    fn metric(&self) -> Option<Metric> {
        Some(self.metric)
    }

    fn vector<'a>(&self, template: &'a Vec<f32>) -> Option<&'a [f32]> {
        Some(template)
    }

    fn grid(entries: usize) -> Vec<Params> {
        Settings::grid(entries).into_iter().map(Params::from).collect()
    }

    /// A matcher from a model file has lost its subspace, and gives only the settings that it has.
    fn with_params(&self, params: &Params) -> Option<Self> {
        let asked = Settings::default().updated(params).ok()?;
        if (Settings { dimensions: Some(asked.kept(self.span)), ..asked }) == self.settings() {
            return Some(self.clone());
        }
        Self::within(self.subspace.clone()?, asked)
    }

    fn resume(&mut self, _params: &Params) -> Result<()> {
        let whole = self.mean.len() == MASK.len()
            && (1..=MASK.len()).contains(&self.dimensions())
            && self.projection.len().is_multiple_of(MASK.len())
            && self.mean.iter().chain(&self.projection).all(|value| value.is_finite());
        if whole { Ok(()) } else { Err(damaged()) }
    }
}
