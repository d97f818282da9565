//! A surface to draw a face on, in face units: the eyes are at (-1/2, 0) and (1/2, 0), and the
//! second axis points down.

use std::ops::Range;

use rankcast_core::Result;

use crate::{Geometry, Image};

/// The canvas, which is also the size and the mean layout of a photograph.
pub(super) const FRAME: Geometry = Geometry::centred(96, 120, UNIT as f64, 54.0);

/// Pixels in a face unit.
pub(super) const UNIT: f32 = 32.0;

const ORIGIN: [f32; 2] = [(FRAME.width as f32 - 1.0) / 2.0, FRAME.eyes.left.y as f32];

/// How much of a pixel lies inside an edge that is `depth` face units away, outside if negative.
pub(super) fn inside(depth: f32) -> f32 {
    fade(depth, 1.2 / UNIT)
}

/// A ramp from 0 to 1 over `width`, at 1/2 where `depth` is 0.
pub(super) fn fade(depth: f32, width: f32) -> f32 {
    (depth / width + 0.5).clamp(0.0, 1.0)
}

/// One number a pixel: a tone, a height or a coverage.
pub(super) struct Layer(pub(super) Vec<f32>);

impl Layer {
    pub(super) fn new(value: impl Fn(f32, f32) -> f32) -> Self {
        let mut layer = Self(vec![0.0; FRAME.width * FRAME.height]);
        layer.edit([0.0; 2], [f32::INFINITY; 2], |u, v, pixel| *pixel = value(u, v));
        layer
    }

    /// Adds a bell of height `amount` with the given deviations.
    pub(super) fn bump(&mut self, centre: [f32; 2], spread: [f32; 2], amount: f32) {
        // (1 - t²/9)⁴ is close to a Gaussian, and ends at three deviations.
        let bell = |t: f32| (1.0 - t * t / 9.0).max(0.0).powi(4);
        self.edit(centre, spread.map(|deviation| 3.0 * deviation), |u, v, pixel| {
            *pixel += amount * bell(u / spread[0]) * bell(v / spread[1]);
        });
    }

    /// Covers the layer with `tone` as far as `coverage` says, within `reach` of `centre`.
    /// `coverage` takes positions relative to `centre`.
    pub(super) fn paint(
        &mut self,
        centre: [f32; 2],
        reach: [f32; 2],
        tone: f32,
        coverage: impl Fn(f32, f32) -> f32,
    ) {
        self.edit(centre, reach, |u, v, pixel| *pixel += coverage(u, v) * (tone - *pixel));
    }

    pub(super) fn into_image(self) -> Result<Image> {
        Image::new(FRAME.width, FRAME.height, self.0)
    }

    fn edit(&mut self, centre: [f32; 2], reach: [f32; 2], change: impl Fn(f32, f32, &mut f32)) {
        let span = |axis: usize, size: usize| -> Range<usize> {
            let pixel = |at: f32| ((at * UNIT + ORIGIN[axis]).ceil() as usize).min(size);
            pixel(centre[axis] - reach[axis].abs())..pixel(centre[axis] + reach[axis].abs())
        };
        let relative =
            |axis: usize, at: usize| (at as i32 as f32 - ORIGIN[axis]) / UNIT - centre[axis];
        let columns = span(0, FRAME.width);
        for y in span(1, FRAME.height) {
            let row = &mut self.0[y * FRAME.width..][columns.clone()];
            for (x, pixel) in columns.clone().zip(row) {
                change(relative(0, x), relative(1, y), pixel);
            }
        }
    }
}
