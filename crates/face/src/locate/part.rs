//! The parts of a face that have a filter, and the windows cut about them.

use rankcast_core::{Eyes, Point, Result};

use super::correlation::MIDDLE;
use super::features::Features;
use crate::geometry::Similarity;
use crate::pyramid::Pyramid;
use crate::{Geometry, Image, Mask};

/// What a filter looks for: the eye distance that it works at, in pixels, and its target's place
/// from the left eye, in eye distances.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) distance: f64,
    pub(super) target: [f64; 2],
}

pub(super) const FACE: Part = Part { distance: 12.0, target: [0.5, 0.25] };
pub(super) const LEFT: Part = Part { distance: 32.0, target: [0.0, 0.0] };
pub(super) const RIGHT: Part = Part { distance: 32.0, target: [1.0, 0.0] };

impl Part {
    /// The eyes of a face whose target is `at`, in this part's pixels.
    pub(super) fn eyes_about(self, at: Point) -> Eyes {
        let [x, y] = [at.x - self.distance * self.target[0], at.y - self.distance * self.target[1]];
        Eyes::from_array([x, y, x + self.distance, y])
    }

    /// The map from the patch about this part to an image with these eyes.
    pub(super) fn placed(self, eyes: Eyes) -> Similarity {
        Similarity::between(self.eyes_about(Point { x: MIDDLE as f64, y: MIDDLE as f64 }), eyes)
    }
}

/// The features of the window that `map` takes into the image.
pub(super) fn window(
    image: &Pyramid,
    map: Similarity,
    width: usize,
    height: usize,
) -> Result<Features> {
    let mask = Mask::full(Geometry { width, height, eyes: Eyes::default() });
    Features::of(&Image::new(width, height, image.sample(map, &mask.xs, &mask.ys))?)
}

pub(super) fn shorter_side(image: &Image) -> f64 {
    image.width().min(image.height()) as f64
}
