//! Random fields, for drawing faces and for degrading images.

use rand::RngExt;
use rand_distr::StandardNormal;
use rankcast_core::{Result, SeededRng};

use crate::Image;

/// A draw from the standard normal distribution.
pub(crate) fn normal(rng: &mut SeededRng) -> f32 {
    rng.sample(StandardNormal)
}

/// A field of mean 0 and deviation about 1 that changes over some `grain` pixels, 1 or more.
pub(crate) fn smooth_field(
    width: usize,
    height: usize,
    grain: f32,
    rng: &mut SeededRng,
) -> Result<Image> {
    // The margin keeps clear of the repeated edge, where the blur averages less.
    const MARGIN: f32 = 2.0;
    // What the blur and the interpolation leave of white noise's deviation.
    const LEFT: f32 = 0.32;
    let [columns, rows] =
        [width, height].map(|side| (side as f32 / grain + 2.0 * MARGIN) as usize + 1);
    let coarse = Image::from_fn(columns, rows, |_, _| normal(rng) / LEFT)?.blurred(0.8);
    coarse.warped(width, height, |x, y| [x, y].map(|at| at as f32 / grain + MARGIN))
}
