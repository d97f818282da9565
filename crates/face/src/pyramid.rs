//! An image at every degree of low-pass, each made when first needed.

use std::sync::OnceLock;

use crate::Image;
use crate::geometry::Similarity;
use crate::sampling::sample;

/// Halvings that take the largest image to two pixels a side.
const OCTAVES: usize = 14;

/// The filter before a halving. It keeps a blur of half a pixel at half a pixel.
const HALVING: [f32; 4] = [0.125, 0.375, 0.375, 0.125];

/// The low-pass versions of one image, in steps of a third of an octave.
///
/// Reading at a stride of r pixels wants a blur of r/2. A sharp image has a blur of 1/2, and
/// bilinear interpolation adds a variance of 1/6, so the filter supplies (r² - 1)/4 - 1/6. The
/// image is first halved until r is at most 2, and three taps are then enough. The version used
/// depends on the stride alone, never on what was asked before.
#[derive(Debug)]
pub(crate) struct Pyramid {
    image: Image,
    halved: [OnceLock<Image>; OCTAVES],
    softened: [[OnceLock<Image>; 2]; OCTAVES + 1],
}

impl Pyramid {
    pub(crate) fn new(image: Image) -> Self {
        Self { image, halved: Default::default(), softened: Default::default() }
    }

    pub(crate) fn image(&self) -> &Image {
        &self.image
    }

    /// The image at `map` of each point, without aliasing if the points are a unit apart.
    pub(crate) fn sample(&self, map: Similarity, xs: &[f32], ys: &[f32]) -> Vec<f32> {
        let thirds = ((3.0 * map.scale().log2()).round() as usize).clamp(1, 3 * OCTAVES + 3);
        let (octave, rest) = ((thirds - 1) / 3, (thirds - 1) % 3);
        let sharp = self.octave(octave);
        let level = match rest.checked_sub(1) {
            None => sharp,
            Some(slot) => self.softened[octave][slot].get_or_init(|| {
                let stride = ((rest + 1) as f32 / 3.0).exp2();
                let side = ((stride * stride - 1.0) / 4.0 - 1.0 / 6.0) / 2.0;
                sharp.filtered::<1>(&[side, 1.0 - 2.0 * side, side])
            }),
        };
        sample(level, map.reduced((1 << octave) as f64), xs, ys)
    }

    fn octave(&self, octave: usize) -> &Image {
        match octave.checked_sub(1) {
            None => &self.image,
            Some(above) => {
                self.halved[above].get_or_init(|| self.octave(above).filtered::<2>(&HALVING))
            }
        }
    }
}
