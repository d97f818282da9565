//! A face matcher by local feature analysis (Penev and Atick, 1996). It stands in for FaceIt, the
//! closed matcher of Riopka and Boult, which was built on that method.
//!
//! Principal components cover the whole face. Whitening them and turning them back into an image
//! gives a kernel for each pixel that responds to its neighbourhood alone: a nose, a brow, a cheek.
//! A template is the output of the kernels that say most about all the others.
//!
//! The trained matcher holds no image, but its mean and components are made of the gallery's
//! faces and reveal them.
//!
//! | Parameter | Values | Default |
//! |---|---|---|
//! | `modes` | principal components, 1 or more; at most what the gallery spans is kept | 250 |
//! | `points` | kernels in a template, 1 or more; at most one a pixel is kept | 500 |
//!
//! ```
//! use rankcast_core::{Matcher, Params};
//! use rankcast_matcher_lfa::Lfa;
//!
//! assert!(Lfa::grid(200).contains(&Params::parse(["modes=150"])?));
//! # Ok::<(), rankcast_core::Error>(())
//! ```

mod kernels;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};

use ndarray::{Array1, Array2, s};
use rankcast_core::{Error, Matcher, Metric, Params, Result, SampleSource};
use rankcast_face::{Face, Geometry, Mask, training_faces};
use rankcast_linalg::{Components, product};
use serde::{Deserialize, Serialize};

/// The most images that training reads. Of a larger gallery it takes an even spread.
pub const MAX_TRAINING_IMAGES: usize = 1024;

/// The values of `modes` that `tune` chooses among.
const GRID: [usize; 8] = [25, 50, 100, 150, 200, 250, 300, 400];

static MASK: LazyLock<Mask> =
    LazyLock::new(|| Mask::ellipse(Geometry::centred(44, 56, 20.0, 18.0)));

/// The trained matcher.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lfa {
    /// The mean face, a value for each pixel of the mask.
    mean: Array1<f32>,
    /// The principal components: a row a pixel and a column a mode.
    axes: Array2<f32>,
    /// The chosen kernels in terms of the components: a row a mode and a column a point.
    kernels: Array2<f32>,
    /// What training found, so that other settings need no training.
    #[serde(skip)]
    components: Option<Arc<Components>>,
}

/// The values of `modes` and `points`.
fn settings(params: &Params) -> Result<[usize; 2]> {
    params.allow_only(&["modes", "points"])?;
    let count = |key, default| match params.get(key) {
        None => Ok(default),
        Some(text) => text
            .parse()
            .map(NonZeroUsize::get)
            .map_err(|_| Error::parameter(key, format!("`{text}` is not a whole number above 0"))),
    };
    Ok([count("modes", 250)?, count("points", 500)?])
}

fn damaged() -> Error {
    Error::Matcher("the stored LFA matcher is damaged; fit the model again".to_owned())
}

/// The pixels under the mask of the face's mirror image. The mask is symmetric.
fn mirrored(pixels: &[f32]) -> Vec<f32> {
    let pixels: Vec<_> = MASK.positions().zip(pixels).collect();
    let rows = pixels.chunk_by(|((_, a), _), ((_, b), _)| a == b);
    rows.flat_map(|row| row.iter().rev().map(|(_, pixel)| **pixel)).collect()
}

impl Lfa {
    /// The matcher for these settings, unless it needs more axes than `components` has kept.
    fn within(components: Arc<Components>, [modes, points]: [usize; 2]) -> Option<Self> {
        let modes = modes.min(components.deviations.len());
        if modes > components.axes.ncols() {
            return None;
        }
        let axes = components.axes.slice(s![.., ..modes]);
        let axes = Array2::from_shape_fn(axes.dim(), |at| axes[at] as f32);
        Some(Self {
            mean: components.mean.mapv(|value| value as f32),
            kernels: kernels::sparse(axes.view(), &components.deviations[..modes], points),
            axes,
            components: Some(components),
        })
    }

    /// The kernels' outputs for faces, a row each.
    fn outputs(&self, faces: &[&Vec<f32>]) -> Result<Array2<f32>> {
        // A product with a single row is summed in another order, so a lone face gets company.
        let mut centred = Array2::zeros((faces.len().max(2), self.mean.len()));
        for (mut row, face) in centred.outer_iter_mut().zip(faces) {
            let pixels = face.iter().zip(&self.mean);
            row.iter_mut().zip(pixels).for_each(|(out, (pixel, mean))| *out = pixel - mean);
        }
        product(centred.view(), self.axes.view())
            .and_then(|modes| product(modes.view(), self.kernels.view()))
            .map_err(|_| damaged())
    }
}

impl Matcher for Lfa {
    const NAME: &'static str = "lfa";
    type Sample = Face;
    type Template = Vec<f32>;

    /// Learns from the gallery's faces and their mirror images.
    fn train(gallery: &[SampleSource], params: &Params) -> Result<Self> {
        let settings @ [modes, _] = settings(params)?;
        let mut faces =
            training_faces(gallery, MAX_TRAINING_IMAGES, |face| face.normalised(&MASK))?;
        faces.extend(faces.iter().map(|face| mirrored(face)).collect::<Vec<_>>());
        let rows = Array2::from_shape_fn((faces.len(), MASK.len()), |(i, j)| faces[i][j].into());
        let components = Components::fit(rows, GRID.into_iter().fold(modes, usize::max))
            .map_err(|_| Error::Data("LFA needs at least two different gallery images".into()))?;
        Self::within(Arc::new(components), settings).ok_or_else(damaged)
    }

    fn template(&self, face: &Face) -> Result<Vec<f32>> {
        self.templates(std::slice::from_ref(face)).pop().unwrap_or_else(|| Err(damaged()))
    }

    /// Each output is replaced by its signed square root, so that a shadow or a pair of glasses,
    /// which moves a few outputs far, does not outweigh the rest.
    fn templates(&self, faces: &[Face]) -> Vec<Result<Vec<f32>>> {
        let faces: Vec<_> = faces.iter().map(|face| face.normalised(&MASK)).collect();
        let outputs = match self.outputs(&faces.iter().flatten().collect::<Vec<_>>()) {
            Ok(outputs) => outputs,
            Err(error) => return vec![Err(error); faces.len()],
        };
        let compressed = |output: &f32| output.abs().sqrt().copysign(*output);
        let mut rows = outputs.outer_iter().map(|row| row.iter().map(compressed).collect());
        faces.into_iter().map(|face| face.and_then(|_| rows.next().ok_or_else(damaged))).collect()
    }

    fn score(&self, probes: &[Vec<f32>], gallery: &[Vec<f32>]) -> Result<Vec<f64>> {
        for template in probes.iter().chain(gallery) {
            Error::check_size("points of an LFA template", self.kernels.ncols(), template.len())?;
        }
        let rows = probes.iter().map(|a| gallery.iter().map(|b| Metric::Cosine.similarity(a, b)));
        Ok(rows.flatten().collect())
    }

    fn metric(&self) -> Option<Metric> {
        Some(Metric::Cosine)
    }

    fn vector<'a>(&self, template: &'a Vec<f32>) -> Option<&'a [f32]> {
        Some(template)
    }

    fn grid(entries: usize) -> Vec<Params> {
        let spanned = GRID.into_iter().filter(|&modes| modes / 2 < entries);
        spanned.map(|modes| Params::default().with("modes", modes)).collect()
    }

    fn with_params(&self, params: &Params) -> Option<Self> {
        Self::within(self.components.clone()?, settings(params).ok()?)
    }

    fn resume(&mut self, _params: &Params) -> Result<()> {
        let whole = self.mean.len() == MASK.len()
            && self.axes.dim() == (MASK.len(), self.kernels.nrows())
            && !self.kernels.is_empty()
            && self.mean.iter().chain(&self.axes).chain(&self.kernels).all(|v| v.is_finite());
        if whole { Ok(()) } else { Err(damaged()) }
    }
}
