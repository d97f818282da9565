//! MOSSE correlation filters (Bolme, Beveridge, Draper and Lui, 2010), one for each channel.

use std::f32::consts::PI;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use rankcast_core::Point;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use super::features::Features;

/// The side of a transform, and so of a training patch.
pub(super) const TILE: usize = 64;

/// The pixel of a training patch at which a filter should peak, on both axes.
pub(super) const MIDDLE: usize = TILE / 2;

const AREA: usize = TILE * TILE;

/// A filter reaches this many pixels to each side.
const REACH: usize = 16;

/// The side of the part of a tile's response that does not wrap around.
const VALID: usize = TILE - 2 * REACH;

/// The deviation of the peak that training asks for, in pixels.
const PEAK_WIDTH: f32 = 1.2;

/// Added to the power at each frequency, as a share of the mean power.
const RIDGE: f32 = 0.3;

static FFT: LazyLock<Arc<dyn Fft<f32>>> =
    LazyLock::new(|| FftPlanner::new().plan_fft_forward(TILE));

/// The transposed 2-D transform of a tile whose value in column x and row y is `value(x, y)`.
fn transform(value: impl Fn(usize, usize) -> Complex32) -> Vec<Complex32> {
    let mut rows: Vec<_> = (0..AREA).map(|i| value(i % TILE, i / TILE)).collect();
    FFT.process(&mut rows);
    let mut columns: Vec<_> = (0..AREA).map(|i| rows[i % TILE * TILE + i / TILE]).collect();
    FFT.process(&mut columns);
    columns
}

/// The real part of the inverse of [`transform`], from the spectrum's value at each index.
fn restore(spectrum: impl Fn(usize) -> Complex32) -> Vec<f32> {
    let tile = transform(|x, y| spectrum(y * TILE + x).conj());
    tile.iter().map(|value| value.re / AREA as f32).collect()
}

/// The sum of the training patches' spectra, and of their power, for each of the four channels.
pub(super) struct Training {
    sums: [Vec<(Complex32, f32)>; 4],
}

impl Training {
    pub(super) fn new() -> Self {
        Self { sums: [(); 4].map(|()| vec![Default::default(); AREA]) }
    }

    /// Adds a patch of [`TILE`] pixels a side, with its target at [`MIDDLE`].
    pub(super) fn add(&mut self, patch: &Features) {
        let taper: [f32; TILE] = std::array::from_fn(|at| (PI * at as f32 / TILE as f32).sin());
        for (channel, sums) in self.sums.iter_mut().enumerate() {
            let spectrum = transform(|x, y| {
                let pair = patch.planes[channel / 2][y * TILE + x];
                ([pair.re, pair.im][channel % 2] * taper[x] * taper[y]).into()
            });
            for ((sum, power), value) in sums.iter_mut().zip(spectrum) {
                *sum += value;
                *power += value.norm_sqr();
            }
        }
    }

    /// The filter whose output is nearest, in squared error, to a sharp peak at each target. It
    /// is cut to [`REACH`] and scaled to length 1.
    pub(super) fn finish(&self) -> Filter {
        let bell = |at: usize| (-0.5 * (at.min(TILE - at) as f32 / PEAK_WIDTH).powi(2)).exp();
        let peak = transform(|x, y| (bell(x) * bell(y)).into());
        let power: f32 = self.sums.iter().flatten().map(|(_, power)| power).sum();
        let ridge = RIDGE * power / (4 * AREA) as f32;
        let kernels = self.sums.each_ref().map(|sums| {
            let whole = restore(|i| sums[i].0 * peak[i] / (sums[i].1 + ridge));
            let cut = |i: usize| match (i % TILE, i / TILE) {
                (x, y) if x.max(y) > 2 * REACH => 0.0,
                (x, y) => whole[(y + MIDDLE - REACH) * TILE + x + MIDDLE - REACH],
            };
            (0..AREA).map(cut).collect::<Vec<_>>()
        });
        let length = kernels.iter().flatten().map(|v| v * v).sum::<f32>().sqrt();
        let spectra = [0, 2].map(|first| {
            let [re, im] = [&kernels[first], &kernels[first + 1]];
            transform(|x, y| Complex32::new(re[y * TILE + x], im[y * TILE + x]) / length)
        });
        Filter { spectra }
    }
}

/// A trained filter, as the spectra that go with the two planes of [`Features`].
#[derive(Clone)]
pub(super) struct Filter {
    spectra: [Vec<Complex32>; 2],
}

/// The strongest response of a filter.
#[derive(Clone, Copy)]
pub(super) struct Peak {
    pub(super) at: Point,
    pub(super) height: f32,
}

impl Filter {
    /// The strongest response in the given columns and rows, to a fraction of a pixel.
    pub(super) fn peak(&self, image: &Features, columns: Range<usize>, rows: Range<usize>) -> Peak {
        let width = columns.len();
        let response = self.response(image, columns.clone(), rows.clone());
        let best = response.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1));
        let (index, &height) = best.unwrap_or((0, &0.0));
        let refined = |at: usize, span: &Range<usize>, stride: usize| {
            let whole = (span.start + at) as f64;
            if at == 0 || at + 1 >= span.len() {
                return whole;
            }
            let (before, after) = (response[index - stride], response[index + stride]);
            whole + f64::from(0.5 * (after - before) / (2.0 * height - before - after).max(1e-6))
        };
        let x = refined(index % width, &columns, 1);
        Peak { at: Point { x, y: refined(index / width, &rows, width) }, height }
    }

    /// The correlation at each of the given pixels, by overlapping tiles. Outside, features are 0.
    fn response(&self, image: &Features, columns: Range<usize>, rows: Range<usize>) -> Vec<f32> {
        let mut response = vec![0.0; columns.len() * rows.len()];
        for top in rows.clone().step_by(VALID) {
            for left in columns.clone().step_by(VALID) {
                let [first, second] = image.planes.each_ref().map(|plane| {
                    transform(|x, y| {
                        let [x, y] = [left + x, top + y].map(|at| at.wrapping_sub(REACH));
                        let inside = x < image.width && y < image.height;
                        if inside { plane[y * image.width + x] } else { Complex32::ZERO }
                    })
                });
                let tile = restore(|i| {
                    first[i] * self.spectra[0][i].conj() + second[i] * self.spectra[1][i].conj()
                });
                let count = VALID.min(columns.end - left);
                for (y, row) in (top..rows.end).zip(tile.as_chunks::<TILE>().0).take(VALID) {
                    let start = (y - rows.start) * columns.len() + left - columns.start;
                    response[start..][..count].copy_from_slice(&row[..count]);
                }
            }
        }
        response
    }
}

#[cfg(test)]
mod tests {
    use rankcast_core::seeded;

    use super::*;
    use crate::noise::smooth_field;

    #[test]
    fn finds_its_patch_on_either_side_of_a_tiles_edge() {
        let scene = smooth_field(150, 130, 2.0, &mut seeded(1, 0)).unwrap();
        let scene = scene.mapped(|v| 0.5 + 0.1 * v).unwrap();
        for [x, y] in [[63.0, 64.0], [64.0, 63.0], [95.5, 40.0], [40.0, 96.25]] {
            let corner = [x, y].map(|at| at - MIDDLE as f32);
            let patch =
                scene.warped(TILE, TILE, |x, y| [corner[0] + x as f32, corner[1] + y as f32]);
            let mut training = Training::new();
            training.add(&Features::of(&patch.unwrap()).unwrap());
            let Peak { at, .. } =
                training.finish().peak(&Features::of(&scene).unwrap(), 0..150, 0..130);
            assert!((at.x - f64::from(x)).hypot(at.y - f64::from(y)) < 0.2, "{at:?}");
        }
    }
}
