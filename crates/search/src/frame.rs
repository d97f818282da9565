//! Coordinates about the gallery's centre, in which a score is an inner product with a known error.
//!
//! Let `a` be a probe and `b` an entry, both of unit length for the cosine, and `μ` the centre.
//! With `a' = a - tμ` and `b' = b - μ`, a probe's scores rise with the *key* `a'·b' + t o`:
//!
//! | Metric | `t` | `o` | Key |
//! |---|---|---|---|
//! | cosine, dot | `a·μ / μ·μ` | `μ·b'` | `score - a·μ` |
//! | L2 | 1 | `-‖b'‖² / 2` | `(‖a'‖² - score²) / 2` |
//!
//! If `â` and `b̂` stand in for `a'` and `b'`, then by Cauchy and Schwarz
//! `|a'·b' - â·b̂| ≤ ‖a'‖ ‖b' - b̂‖ + ‖a' - â‖ ‖b̂‖`. Centring makes these lengths small where all
//! embeddings lie close together.

use pulp::{Arch, Simd, WithSimd};
use rankcast_core::Metric;

use crate::gallery::{Gallery, square};

/// Longer vectors could overflow `f32` when squared, and are not screened.
const LONGEST: f64 = 1e15;
/// Added to every length and residual. It covers squares that underflow.
const SHORTEST: f32 = 1e-15;
/// Entries from which the centre is taken.
const SAMPLE: usize = 255;

pub(crate) struct Frame {
    metric: Metric,
    /// The median of a sample in each dimension. Any centre gives the right result, and a few
    /// huge entries do not move this one.
    pub centre: Vec<f32>,
    slack: f32,
}

/// One side's share of the bound. An entry has the upper bound [`Terms::upper`].
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Terms {
    /// What the stand-in's numbers are multiplied by.
    pub scale: f32,
    /// `t` for a probe, `o` for an entry.
    pub shift: f32,
    /// At least the length of the centred vector and of its stand-in.
    pub length: f32,
    /// At least the distance between the two, with the rounding of `f32` added.
    pub residual: f32,
}

impl Terms {
    /// An entry whose bound is NaN, so that it passes no test.
    pub const FAILED: Self = Self { scale: 0.0, shift: f32::NAN, length: 0.0, residual: 0.0 };
    /// An entry whose bound is infinite, so that it is always scored.
    const UNBOUNDED: Self = Self { scale: 0.0, shift: 0.0, length: 0.0, residual: f32::INFINITY };

    /// How far this probe's key with `entry` can be from its estimate.
    #[inline(always)]
    pub fn error(&self, entry: &Self) -> f32 {
        self.length * entry.residual + self.residual * entry.length
    }

    /// The most that this probe's key with `entry` can be, given the product of their stand-ins.
    #[inline(always)]
    pub fn upper(&self, entry: &Self, product: f32) -> f32 {
        product * entry.scale * self.scale + self.shift * entry.shift + self.error(entry)
    }
}

/// A probe in the frame.
pub(crate) struct Centred {
    pub values: Vec<f32>,
    pub terms: Terms,
    /// Rounding that does not grow with the entry's length, in units of the key.
    pub margin: f64,
    metric: Metric,
    origin: f64,
}

impl Centred {
    /// An entry whose upper bound is below this has an exact score below `score`.
    pub fn cut(&self, score: f64) -> f64 {
        let key = if self.metric == Metric::L2 { -0.5 * score * score } else { score };
        key - self.origin - self.margin
    }
}

impl Frame {
    pub fn new(gallery: &Gallery) -> Self {
        let (metric, dimension) = (gallery.metric, gallery.dimension());
        let sample: Vec<_> = (0..gallery.len())
            .step_by(gallery.len().div_ceil(SAMPLE).max(1))
            .filter_map(|e| Some((gallery.row(e), factor(gallery.squares[e], metric)?)))
            .collect();
        let median = |axis: usize| {
            let values = sample.iter().map(|(row, by)| f64::from(row[axis] * *by as f32));
            rankcast_core::median(values).unwrap_or(0.0) as f32
        };
        Self { metric, centre: (0..dimension).map(median).collect(), slack: Self::slack(dimension) }
    }

    /// `(d + 32) 2⁻²³`: twice the relative error of a sum of `d` products in `f32`, in any order,
    /// with room for the few operations around it.
    pub fn slack(dimension: usize) -> f32 {
        (dimension + 32) as f32 * f32::EPSILON
    }

    /// Writes an entry's `b'` to `out`: zeros, if it cannot be screened.
    pub fn entry(&self, row: &[f32], square: f64, out: &mut [f32]) -> Terms {
        let Some(factor) = factor(square, self.metric) else {
            out.fill(0.0);
            return if square.is_nan() { Terms::FAILED } else { Terms::UNBOUNDED };
        };
        let job = Centring { row, factor: factor as f32, centre: &self.centre, out };
        let (squared, along) = Arch::new().dispatch(job);
        let length = squared.sqrt() * (1.0 + self.slack) + SHORTEST;
        let shift = if self.metric == Metric::L2 { (self.slack - 0.5) * squared } else { along };
        Terms { scale: 1.0, shift, length, residual: self.slack * length + SHORTEST }
    }

    /// A probe's `a'`, unless it cannot be screened.
    pub fn probe(&self, probe: &[f32]) -> Option<Centred> {
        let square = square(probe, self.metric);
        let factor = factor(square, self.metric)?;
        let pairs =
            probe.iter().zip(&self.centre).map(|(&a, &c)| (f64::from(a) * factor, f64::from(c)));
        let (along, centre) =
            pairs.clone().fold((0.0, 0.0), |s, (a, c)| (s.0 + a * c, s.1 + c * c));
        let shift = match self.metric {
            Metric::L2 => 1.0,
            _ if centre > 1e-20 => (along / centre) as f32,
            _ => 0.0,
        };
        let moved = pairs.map(|(a, c)| a - f64::from(shift) * c);
        let squared: f64 = moved.clone().map(|x| x * x).sum();
        let (slack, whole) = (f64::from(self.slack), square.sqrt() * factor);
        let (origin, margin, reach) = match self.metric {
            Metric::L2 => (-0.5 * squared, slack * squared / 16.0, squared.sqrt()),
            // Scaling an entry to unit length moves it by up to 2⁻²³.
            Metric::Cosine => (along, 2.0 * f64::from(f32::EPSILON), whole),
            _ => (along, slack * whole * centre.sqrt() / 65536.0, whole),
        };
        let length = (squared.sqrt() * (1.0 + slack)) as f32 + SHORTEST;
        let terms =
            Terms { scale: 1.0, shift, length, residual: (slack * reach) as f32 + SHORTEST };
        let values = moved.map(|x| x as f32).collect();
        Some(Centred { values, terms, margin, metric: self.metric, origin })
    }
}

/// What a vector is multiplied by before it is centred, if `f32` can hold the result.
fn factor(square: f64, metric: Metric) -> Option<f64> {
    let length = square.sqrt();
    match metric {
        Metric::Cosine => (1.0 / LONGEST..LONGEST).contains(&length).then(|| 1.0 / length),
        _ => (length < LONGEST).then_some(1.0),
    }
}

/// Writes `b' = factor row - μ`, and returns `‖b'‖²` and `μ·b'`.
struct Centring<'a> {
    row: &'a [f32],
    factor: f32,
    centre: &'a [f32],
    out: &'a mut [f32],
}

impl WithSimd for Centring<'_> {
    type Output = (f32, f32);

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> (f32, f32) {
        for ((out, value), centre) in self.out.iter_mut().zip(self.row).zip(self.centre) {
            *out = value * self.factor - centre;
        }
        let (moved, moved_rest) = S::as_simd_f32s(&self.out[..self.row.len()]);
        let (centre, centre_rest) = S::as_simd_f32s(self.centre);
        let (mut squared, mut along) = (simd.splat_f32s(0.0), simd.splat_f32s(0.0));
        for (&moved, &centre) in moved.iter().zip(centre) {
            squared = simd.mul_add_e_f32s(moved, moved, squared);
            along = simd.mul_add_e_f32s(moved, centre, along);
        }
        let sums = (simd.reduce_sum_f32s(squared), simd.reduce_sum_f32s(along));
        moved_rest.iter().zip(centre_rest).fold(sums, |s, (x, c)| (s.0 + x * x, s.1 + x * c))
    }
}
