//! Rounding a centred vector to bytes whose sums cannot overflow.
//!
//! Entries are stored with 128 added, and a probe's sums start at -128 times its own bytes. The
//! sums may wrap on the way, so only their true values must fit. For a narrow kernel, by Cauchy
//! and Schwarz, it is enough that the bytes which meet in one 16-bit sum have a length of at most
//! 181 on each side. Its multiplication also saturates, unless a probe's two neighbouring bytes
//! have magnitudes that add up to at most 128.

use super::kernel::{Kernel, RUN};
use crate::frame::{Frame, Terms};

/// Numbers in a run of words.
pub(super) const RUN_VALUES: usize = 4 * RUN;
/// 181, less the `√32 / 2` that rounding can add to the length of 32 numbers.
const LONGEST_LANE: f32 = 178.0;
/// The largest byte, and the largest sum of two magnitudes that stays within 128 when rounded.
const LARGEST: f32 = 126.9;
/// At this scale, a number whose square underflows still rounds to 0.
const SMALLEST_SCALE: f32 = 1e-18;
/// Adding 1.5 × 2²³ rounds a small number to an integer, and leaves that in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// Writes an entry's bytes. `values` are padded with zeros to whole runs.
#[inline(always)]
pub(super) fn entry<K: Kernel>(values: &[f32], terms: Terms, out: &mut [u8]) -> Terms {
    round::<K>(values, peak(values.iter().copied()), terms, ROUNDER + 128.0, out)
}

/// Writes a probe's bytes, which are signed.
#[inline(always)]
pub(super) fn probe<K: Kernel>(values: &[f32], terms: Terms, out: &mut [u8]) -> Terms {
    let pairs = values.as_chunks::<2>().0.iter().map(|[a, b]| a.abs() + b.abs());
    let peak = if K::NARROW { peak(pairs) } else { peak(values.iter().copied()) };
    round::<K>(values, peak, terms, ROUNDER, out)
}

/// The word at which a probe's sums over `words` start, so that the entries' 128 drops out.
#[inline(always)]
pub(super) fn start<K: Kernel>(words: &[[u8; 4]]) -> i32 {
    let half = |at: usize| -> i32 {
        words.iter().map(|word| i32::from(word[at] as i8) + i32::from(word[at + 1] as i8)).sum()
    };
    let (low, high) = (-128 * half(0), -128 * half(2));
    if K::NARROW { (low & 0xffff) | (high << 16) } else { low + high }
}

#[inline(always)]
fn round<K: Kernel>(
    values: &[f32],
    peak: f32,
    terms: Terms,
    rounder: f32,
    out: &mut [u8],
) -> Terms {
    let lane = if K::NARROW { longest_lane(values) / LONGEST_LANE } else { 0.0 };
    let scale = (peak / LARGEST).max(lane).max(SMALLEST_SCALE);
    let inverse = scale.recip();
    let mut squared = 0f32;
    for (byte, &value) in out.iter_mut().zip(values) {
        let steps = value * inverse;
        let rounded = steps + rounder;
        *byte = rounded.to_bits() as u8;
        let lost = steps - (rounded - rounder);
        squared = squared.algebraic_add(lost * lost);
    }
    let lost = scale * squared.sqrt() * (1.0 + Frame::slack(values.len()));
    Terms { scale, length: terms.length + lost, residual: terms.residual + lost, ..terms }
}

/// The largest magnitude of finite values.
#[inline(always)]
fn peak(values: impl Iterator<Item = f32>) -> f32 {
    f32::from_bits(values.fold(0, |most, value| most.max(value.abs().to_bits())))
}

/// The greatest length of the numbers that meet in one 16-bit sum.
#[inline(always)]
fn longest_lane(values: &[f32]) -> f32 {
    let mut most = 0f32;
    for run in values.as_chunks::<RUN_VALUES>().0 {
        let mut squares = [0.0; 4];
        for word in run.as_chunks::<4>().0 {
            for (square, value) in squares.iter_mut().zip(word) {
                *square = f32::algebraic_add(*square, value * value);
            }
        }
        most = most.max(squares[0] + squares[1]).max(squares[2] + squares[3]);
    }
    most.sqrt()
}
