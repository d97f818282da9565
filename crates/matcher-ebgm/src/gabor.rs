//! The Gabor transform of an aligned face, by FFT.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use rankcast_core::{Error, Result};
use rankcast_face::{Face, Geometry, Mask};
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use crate::jet::{Jet, SCALES, TURNS, WAVES, per_wavelet};

const WIDTH: usize = 72;
const HEIGHT: usize = 96;
const AREA: usize = WIDTH * HEIGHT;

/// The crop that graphs lie in.
pub(crate) const CROP: Geometry = Geometry::centred(WIDTH, HEIGHT, 24.0, 36.0);

/// The deviation of a wavelet's envelope, in radians of its wave.
const SIGMA: f32 = PI;

/// What the darkest pixel becomes before the logarithm, as a share of the range. It keeps the
/// noise in shadows from growing without limit.
const BLACK: f32 = 0.1;

/// The width of the border over which the crop fades out, as the transform wraps around.
const FADE: f32 = 6.0;

/// A smaller gain in a spectrum is taken as 0.
const NEGLIGIBLE: f32 = 1e-3;

/// A crop whose pixels span less than this is blank but for rounding.
const LEAST_RANGE: f32 = 4e-6;

static MASK: LazyLock<Mask> = LazyLock::new(|| Mask::full(CROP));
static BANK: LazyLock<Bank> = LazyLock::new(Bank::new);

/// The wavelets' spectra, and the transforms along a row and down a column.
struct Bank {
    /// For each wavelet, the horizontal frequencies that it passes, each with its gains by
    /// vertical frequency. The others need no transform.
    spectra: Vec<Vec<(usize, [f32; HEIGHT])>>,
    forward: [Arc<dyn Fft<f32>>; 2],
    inverse: [Arc<dyn Fft<f32>>; 2],
}

impl Bank {
    fn new() -> Self {
        let frequency = |index: usize, size: usize| {
            let cycles = index as f32 / size as f32;
            TAU * (cycles - cycles.round())
        };
        let spectrum = |(&kx, &ky): (&f32, &f32)| {
            let square = kx * kx + ky * ky;
            let bell = |distance: f32| (-0.5 * SIGMA * SIGMA * distance / square).exp();
            // The second term takes out the response to constant brightness.
            let gain = |u: f32, v: f32| {
                bell((u - kx).powi(2) + (v - ky).powi(2)) - bell(u * u + v * v + square)
            };
            // Gains that are all but 0 would only breed slow, subnormal products.
            let column = |u: usize| -> [f32; HEIGHT] {
                let gains =
                    std::array::from_fn(|v| gain(frequency(u, WIDTH), frequency(v, HEIGHT)));
                gains.map(|gain| if gain.abs() > NEGLIGIBLE { gain } else { 0.0 })
            };
            (0..WIDTH)
                .map(|u| (u, column(u)))
                .filter(|(_, gains)| *gains != [0.0; HEIGHT])
                .collect()
        };
        let ([kx, ky], mut planner) = (&*WAVES, FftPlanner::new());
        Self {
            spectra: kx.as_flattened().iter().zip(ky.as_flattened()).map(spectrum).collect(),
            forward: [WIDTH, HEIGHT].map(|size| planner.plan_fft_forward(size)),
            inverse: [WIDTH, HEIGHT].map(|size| planner.plan_fft_inverse(size)),
        }
    }
}

/// The response of every wavelet at every pixel of the crop.
pub(crate) struct Responses(Vec<Complex32>);

impl Responses {
    /// Aligns and transforms a face. Brightness is taken on a log scale, on which a change of
    /// lighting is a smooth term that the wavelets do not see.
    pub fn of(face: &Face) -> Result<Self> {
        let mut pixels = face.sample(&MASK)?;
        let (low, high) =
            (pixels.iter()).fold((f32::MAX, f32::MIN), |(a, b), &v| (a.min(v), b.max(v)));
        if !(LEAST_RANGE..f32::INFINITY).contains(&(high - low)) {
            return Err(Error::Sample("the face is blank: its pixels are all alike".to_owned()));
        }
        pixels.iter_mut().for_each(|pixel| *pixel = ((*pixel - low) / (high - low) + BLACK).ln());
        Ok(Self::of_pixels(&pixels))
    }

    fn of_pixels(pixels: &[f32]) -> Self {
        let Bank { spectra, forward, inverse } = &*BANK;
        let mean = pixels.iter().sum::<f32>() / AREA as f32;
        let fade = |at: usize, size: usize| ((at.min(size - 1 - at) as f32 + 0.5) / FADE).min(1.0);
        let faded = |(at, pixel): (usize, &f32)| {
            Complex32::from((pixel - mean) * fade(at % WIDTH, WIDTH) * fade(at / WIDTH, HEIGHT))
        };
        let mut rows: Vec<_> = pixels.iter().enumerate().map(faded).collect();
        forward[0].process(&mut rows);
        let mut spectrum: Vec<_> =
            (0..AREA).map(|at| rows[at % HEIGHT * WIDTH + at / HEIGHT]).collect();
        forward[1].process(&mut spectrum);

        let mut responses = Vec::with_capacity(SCALES * TURNS * AREA);
        let (mut band, spectrum) = (rows, spectrum.as_chunks::<HEIGHT>().0);
        for columns in spectra {
            band.clear();
            for (u, gains) in columns {
                band.extend(spectrum[*u].iter().zip(gains).map(|(value, gain)| value * gain));
            }
            inverse[1].process(&mut band);
            let start = responses.len();
            responses.resize(start + AREA, Complex32::ZERO);
            let plane = &mut responses[start..];
            for ((u, _), column) in columns.iter().zip(band.as_chunks::<HEIGHT>().0) {
                let rows = plane.as_chunks_mut::<WIDTH>().0.iter_mut();
                rows.zip(column).for_each(|(row, &value)| row[*u] = value);
            }
            inverse[0].process(plane);
        }
        Self(responses)
    }

    /// The jet at a point: that of the nearest pixel, with its phases advanced by the rest.
    pub fn jet(&self, [x, y]: [f32; 2]) -> Jet {
        let [column, row] =
            [(x, WIDTH), (y, HEIGHT)].map(|(at, size)| (at.round() as usize).min(size - 1));
        let value = |s: usize, t: usize| self.0[(s * TURNS + t) * AREA + row * WIDTH + column];
        let ([kx, ky], dx, dy) = (&*WAVES, x - column as f32, y - row as f32);
        let magnitudes = per_wavelet(|s, t| value(s, t).norm_sqr().sqrt());
        let total = magnitudes.as_flattened().iter().sum::<f32>().max(f32::MIN_POSITIVE);
        Jet {
            amplitudes: per_wavelet(|s, t| (magnitudes[s][t] / total).sqrt()),
            phases: per_wavelet(|s, t| value(s, t).arg() + kx[s][t] * dx + ky[s][t] * dy),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Spots of several sizes about `centre`.
    fn spots([x, y]: [f32; 2]) -> Vec<f32> {
        let spots = [(0.0, 0.0, 1.5), (3.0, -2.0, 1.2), (-1.0, 1.0, 3.5)];
        let pixel = |at: usize| {
            let (x, y) = ((at % WIDTH) as f32 - x, (at / WIDTH) as f32 - y);
            let spot = |(a, b, size): (f32, f32, f32)| (x - a).hypot(y - b) / size;
            spots.into_iter().map(|s| (-0.5 * spot(s).powi(2)).exp()).sum()
        };
        (0..AREA).map(pixel).collect()
    }

    #[test]
    fn the_fft_agrees_with_convolution_by_the_wavelet() {
        let (pixels, [kx, ky]) = (spots([35.0, 47.0]), &*WAVES);
        let found = Responses::of_pixels(&pixels);
        for (s, t) in [(1, 0), (2, 3), (4, 6)] {
            let (kx, ky) = (kx[s][t], ky[s][t]);
            let spread = (kx * kx + ky * ky) / SIGMA.powi(2);
            let term = |(at, pixel): (usize, &f32)| {
                let (x, y) = (36.0 - (at % WIDTH) as f32, 48.0 - (at / WIDTH) as f32);
                let wave = Complex32::cis(kx * x + ky * y) - (-0.5 * SIGMA.powi(2)).exp();
                wave * pixel * spread / TAU * (-0.5 * spread * (x * x + y * y)).exp()
            };
            let expected: Complex32 = pixels.iter().enumerate().map(term).sum();
            let found = found.0[(s * TURNS + t) * AREA + 48 * WIDTH + 36] / AREA as f32;
            assert!(
                (found - expected).norm() < 0.02 * expected.norm(),
                "{found} is not {expected}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 24, ..ProptestConfig::default() })]

        #[test]
        fn displacement_finds_a_shift_to_half_a_pixel(dx in -3.0..3.0f32, dy in -3.0..3.0f32) {
            let model = Responses::of_pixels(&spots([36.0, 48.0])).jet([36.0, 48.0]);
            let moved = Responses::of_pixels(&spots([36.0 + dx, 48.0 + dy]));
            let step = |[x, y]: [f32; 2]| {
                let [dx, dy] = moved.jet([x, y]).displacement(&model).shift;
                [x + dx, y + dy]
            };
            let [x, y] = (0..5).fold([36.0, 48.0], |at, _| step(at));
            prop_assert!((x - 36.0 - dx).hypot(y - 48.0 - dy) < 0.5, "{x}, {y}");
        }
    }
}
