//! Jets, and how two of them are compared.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// The number of wavelengths, from 16 pixels down to 4 in steps of half an octave.
pub(crate) const SCALES: usize = 5;
/// The number of orientations in a half turn.
pub(crate) const TURNS: usize = 8;

/// A number for each wavelet: by scale, coarsest first, then by orientation.
pub(crate) type PerWavelet = [[f32; TURNS]; SCALES];

/// The x and the y of each wavelet's wave vector k, in radians a pixel.
pub(crate) static WAVES: LazyLock<[PerWavelet; 2]> = LazyLock::new(|| {
    [f32::cos, f32::sin].map(|part| {
        per_wavelet(|scale, turn| {
            let frequency = FRAC_PI_2 * (-0.5 * (SCALES - 1 - scale) as f32).exp2();
            frequency * part(PI * turn as f32 / TURNS as f32)
        })
    })
});

pub(crate) fn per_wavelet(value: impl Fn(usize, usize) -> f32) -> PerWavelet {
    let mut values = [[0.0; TURNS]; SCALES];
    for (scale, row) in values.iter_mut().enumerate() {
        for (turn, out) in row.iter_mut().enumerate() {
            *out = value(scale, turn);
        }
    }
    values
}

/// The responses of all wavelets at one point.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Jet {
    /// The square roots of the magnitudes, scaled to a vector of unit length. Without the root,
    /// the strongest edge near the point would decide every comparison.
    pub amplitudes: PerWavelet,
    /// The phases in radians. Each grows by `k·d` when the point moves by d.
    pub phases: PerWavelet,
}

/// The result of [`Jet::displacement`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Displacement {
    /// How far to move, in pixels.
    pub shift: [f32; 2],
    /// `Σ a a' cos(φ' - φ - k·d)`: at most 1.
    pub similarity: f32,
}

impl Jet {
    /// How far this jet's point must move for its phases to be those of `model`, and how alike
    /// the two then are (Wiskott and others, 1997).
    ///
    /// The shift maximises the similarity's second-order expansion. Scales join from the coarsest,
    /// each with its phases unwrapped by the estimate so far, so the reach is 8 pixels.
    pub fn displacement(&self, model: &Self) -> Displacement {
        let [kx, ky] = &*WAVES;
        let weights = per_wavelet(|s, t| self.amplitudes[s][t] * model.amplitudes[s][t]);
        let miss = |s: usize, t: usize, [dx, dy]: [f32; 2]| {
            wrapped(model.phases[s][t] - self.phases[s][t] - kx[s][t] * dx - ky[s][t] * dy)
        };
        let (mut shift, mut sums) = ([0.0; 2], [[0.0f32; TURNS]; 5]);
        for s in 0..SCALES {
            for t in 0..TURNS {
                let (x, y, weight) = (kx[s][t], ky[s][t], weights[s][t]);
                let phase = miss(s, t, shift) + x * shift[0] + y * shift[1];
                let terms = [x * x, x * y, y * y, x * phase, y * phase];
                sums.iter_mut().zip(terms).for_each(|(sum, term)| sum[t] += weight * term);
            }
            let [xx, xy, yy, x, y] = sums.map(|lanes| lanes.iter().sum::<f32>());
            // A straight edge says nothing about a shift along it; the ridge keeps that at 0.
            let ridge = 1e-3 * (xx + yy) + 1e-12;
            let determinant = (xx + ridge) * (yy + ridge) - xy * xy;
            shift = [(yy + ridge) * x - xy * y, (xx + ridge) * y - xy * x].map(|v| v / determinant);
        }
        let mut lanes = [0.0; TURNS];
        for (s, weights) in weights.iter().enumerate() {
            for t in 0..TURNS {
                lanes[t] += weights[t] * cosine(miss(s, t, shift));
            }
        }
        Displacement { shift, similarity: lanes.iter().sum() }
    }
}

/// An angle brought into [-π, π].
fn wrapped(angle: f32) -> f32 {
    // Adding and taking away 1.5 × 2²³ rounds to a whole number, and vectorises on any CPU.
    const ROUNDER: f32 = 12_582_912.0;
    angle - TAU * ((angle * (1.0 / TAU) + ROUNDER) - ROUNDER)
}

/// The cosine on [-π, π] to three decimals, in a form that vectorises.
fn cosine(angle: f32) -> f32 {
    let square = angle * angle;
    let half = 1.0 + square * (-1.0 / 8.0 + square * (1.0 / 384.0 - square * (1.0 / 48_200.0)));
    2.0 * half * half - 1.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_cosine_is_good_to_three_decimals() {
        for angle in (-200..200).map(|step| step as f32 / 10.0) {
            assert!((cosine(wrapped(angle)) - angle.cos()).abs() < 1e-3, "at {angle}");
        }
    }
}
