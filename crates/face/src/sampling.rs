//! Bilinear sampling: the inner loop of alignment.

use crate::Image;
use crate::geometry::Similarity;
use crate::simd::vectorised;

/// Adding this to a number from 0 to 2²² rounds it, and leaves the integer in the low bits. Unlike
/// a cast, that vectorises.
const ROUNDER: f32 = 12_582_912.0;

/// Points worked on together. Their scratch arrays stay in the first-level cache.
const BLOCK: usize = 128;

/// The nearest integer to `value`, which lies from 0 to 2²².
#[inline(always)]
pub(crate) fn nearest(value: f32) -> u32 {
    (value + ROUNDER).to_bits() & 0x3f_ffff
}

/// `value` brought into `0..=most`; NaN becomes 0.
#[inline(always)]
fn within(value: f32, most: f32) -> f32 {
    let value = if value > 0.0 { value } else { 0.0 };
    if value < most { value } else { most }
}

/// The first of the two pixels about `position` on an axis of `size`, and the second's weight.
#[inline(always)]
fn cell(position: f32, size: f32) -> (u32, f32) {
    let position = within(position, size - 1.0);
    let first = nearest(within(position - 0.5, size - 2.0));
    (first, position - first as i32 as f32)
}

/// The image at `map` of each point. Outside the image, its edge is repeated.
pub(crate) fn sample(image: &Image, map: Similarity, xs: &[f32], ys: &[f32]) -> Vec<f32> {
    let mut values = vec![0.0; xs.len()];
    vectorised(
        #[inline(always)]
        || {
            let blocks = values.chunks_mut(BLOCK).zip(xs.chunks(BLOCK).zip(ys.chunks(BLOCK)));
            for (out, (xs, ys)) in blocks {
                sample_block(image, map, xs, ys, out);
            }
        },
    );
    values
}

/// Three passes, so that the arithmetic on either side of the scattered loads vectorises.
#[inline(always)]
fn sample_block(image: &Image, map: Similarity, xs: &[f32], ys: &[f32], out: &mut [f32]) {
    let count = out.len().min(xs.len()).min(ys.len()).min(BLOCK);
    let (width, height) = (image.width(), image.height());
    let [cos, sin, shift_x, shift_y] = map.to_array().map(|value| value as f32);
    let (mut starts, mut across, mut down) = ([0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]);
    for i in 0..count {
        let (column, right) = cell(cos * xs[i] - sin * ys[i] + shift_x, width as f32);
        let (row, below) = cell(sin * xs[i] + cos * ys[i] + shift_y, height as f32);
        (starts[i], across[i], down[i]) = (row * width as u32 + column, right, below);
    }

    let lower_rows = &image.pixels()[width..];
    let upper_rows = &image.pixels()[..lower_rows.len()];
    let (mut upper, mut lower) = ([[0.0; 2]; BLOCK], [[0.0; 2]; BLOCK]);
    for i in 0..count {
        let start = starts[i] as usize;
        upper[i].copy_from_slice(&upper_rows[start..start + 2]);
        lower[i].copy_from_slice(&lower_rows[start..start + 2]);
    }

    for i in 0..count {
        let top = upper[i][0] + across[i] * (upper[i][1] - upper[i][0]);
        let bottom = lower[i][0] + across[i] * (lower[i][1] - lower[i][0]);
        out[i] = top + down[i] * (bottom - top);
    }
}
