//! Histogram equalisation.

use rankcast_core::{Error, Result};

use crate::MAX_PIXELS;
use crate::sampling::nearest;
use crate::simd::vectorised;

const BINS: usize = 256;

/// A smaller range is rounding error: a quarter of one step of a 16-bit file.
const LEAST_RANGE: f32 = 4e-6;

/// Equalises the histogram of `pixels`, and scales them to mean 0 and variance 1.
///
/// Each pixel becomes its mid-rank among 256 bins that span the darkest to the brightest, so gain
/// and offset change nothing, and a dim 16-bit image loses nothing. Pixels that are all alike are
/// an [`Error::Sample`].
pub fn equalise(pixels: &mut [f32]) -> Result<()> {
    if pixels.len() > MAX_PIXELS {
        return Err(Error::Sample(format!("at most {MAX_PIXELS} pixels can be equalised")));
    }
    vectorised(
        #[inline(always)]
        || {
            let (low, high) = range(pixels);
            if !(LEAST_RANGE..f32::INFINITY).contains(&(high - low)) {
                return Err(Error::Sample(
                    "the face is blank: its pixels are all alike".to_owned(),
                ));
            }
            let gain = (BINS - 1) as f32 / (high - low);
            let mut bins = vec![0; pixels.len()];
            for (bin, pixel) in bins.iter_mut().zip(&*pixels) {
                *bin = nearest((pixel - low) * gain) as u8;
            }
            let levels = levels(&bins);
            pixels.iter_mut().zip(bins).for_each(|(pixel, bin)| *pixel = levels[usize::from(bin)]);
            Ok(())
        },
    )
}

/// The least and greatest pixel. They are compared as integers in the same order, which vectorises.
#[inline(always)]
fn range(pixels: &[f32]) -> (f32, f32) {
    let ordered = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let (mut low, mut high) = (i32::MAX, i32::MIN);
    for pixel in pixels {
        let key = ordered(pixel.to_bits().cast_signed());
        (low, high) = (low.min(key), high.max(key));
    }
    [low, high].map(|key| f32::from_bits(ordered(key).cast_unsigned())).into()
}

/// The standardised mid-rank of each bin. Mid-ranks of n values with ties of sizes t have the
/// variance (n³ - Σt³) / 12n.
#[inline(always)]
fn levels(bins: &[u8]) -> [f32; BINS] {
    let mut counts = [0u32; BINS];
    bins.iter().for_each(|&bin| counts[usize::from(bin)] += 1);
    // Summed in lanes, so that the loop vectorises.
    let add_cubes = |sums: [f64; 8], ties: &[u32; 8]| {
        std::array::from_fn(|i| sums[i] + f64::from(ties[i] as i32).powi(3))
    };
    let ties: f64 = counts.as_chunks().0.iter().fold([0.0; 8], add_cubes).iter().sum();
    let total = bins.len() as f64;
    let unit = (0.5 / ((total.powi(3) - ties) / (12.0 * total)).sqrt()) as f32;
    let mut below = 0;
    for count in &mut counts {
        (*count, below) = (2 * below + *count, below + *count);
    }
    let mut levels = [0.0; BINS];
    for (level, twice_middle) in levels.iter_mut().zip(counts) {
        *level = (twice_middle as i32 - below as i32) as f32 * unit;
    }
    levels
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn equals_scipys_standardised_ranks() {
        // scipy.stats.zscore(scipy.stats.rankdata([0.9, 0.1, 0.1, 0.2, 0.5]))
        let mut pixels = [0.9, 0.1, 0.1, 0.2, 0.5];
        equalise(&mut pixels).unwrap();
        let expected = [1.450_953, -1.088_214, -1.088_214, 0.0, 0.725_476];
        assert!(pixels.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{pixels:?}");
    }

    #[test]
    fn refuses_pixels_without_contrast() {
        for mut pixels in [vec![], vec![0.3; 40], vec![f32::NAN; 3], vec![0.0, f32::INFINITY]] {
            assert!(matches!(equalise(&mut pixels), Err(Error::Sample(_))));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn standardises_and_ignores_gain_and_offset(levels in prop::collection::vec(any::<u8>(), 0..200)) {
            let mut plain: Vec<f32> = levels.into_iter().chain([0, 255]).map(f32::from).collect();
            let mut dim: Vec<f32> = plain.iter().map(|v| 0.1 + v / 65_535.0).collect();
            equalise(&mut plain).unwrap();
            equalise(&mut dim).unwrap();
            prop_assert_eq!(&plain, &dim);
            let count = plain.len() as f32;
            prop_assert!((plain.iter().sum::<f32>() / count).abs() < 1e-4);
            prop_assert!((plain.iter().map(|v| v * v).sum::<f32>() / count - 1.0).abs() < 1e-4);
        }
    }
}
