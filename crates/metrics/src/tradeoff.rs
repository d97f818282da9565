//! What 1:N and 1:1 threshold measures have in common.

use serde::Serialize;

/// A threshold with its two error rates. A score passes when it is greater than the threshold.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct OperatingPoint {
    /// The threshold, as a similarity.
    pub threshold: f64,
    /// FPIR in 1:N search, FMR in 1:1 comparison.
    pub false_positive: f64,
    /// FNIR in 1:N search, FNMR in 1:1 comparison.
    pub false_negative: f64,
}

/// The false negatives at a stated rate of false positives, or why there is no such figure.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum AtRate {
    /// The fewest false negatives of any threshold that keeps within the rate.
    Measured {
        /// The threshold and the rates that it reaches.
        #[serde(flatten)]
        point: OperatingPoint,
        /// The 95% interval of the false negative rate (1:N only).
        interval: Option<[f64; 2]>,
    },
    /// One false positive would already exceed the rate.
    NotResolvable {
        /// The non-mated searches or impostor scores at hand.
        available: u64,
        /// How many the rate needs: its reciprocal.
        needed: u64,
    },
    /// The data has no mated side or no non-mated side.
    Undefined,
}

impl AtRate {
    /// The threshold and its rates, if they could be measured.
    pub fn point(&self) -> Option<OperatingPoint> {
        if let Self::Measured { point, .. } = self { Some(*point) } else { None }
    }
}

/// The whole number of false positives that `rate` allows, forgiving its rounding (0.29 x 100).
pub(crate) fn allowance(rate: f64, count: f64) -> f64 {
    (rate * count * (1.0 + 1e-12)).floor()
}

/// The false positives allowed among `negatives`, or the reason that there is no figure.
pub(crate) fn resolve(rate: f64, negatives: u64, positives: u64) -> Result<u64, AtRate> {
    if negatives == 0 || positives == 0 || !(rate > 0.0 && rate <= 1.0) {
        return Err(AtRate::Undefined);
    }
    match allowance(rate, negatives as f64) as u64 {
        0 => {
            let needed = ((1.0 - 1e-12) / rate).ceil() as u64;
            Err(AtRate::NotResolvable { available: negatives, needed })
        }
        allowed => Ok(allowed),
    }
}

/// Thins a DET curve to what a plot on logarithmic axes can show: the two ends, and each point
/// at which either rate has moved by 2% of itself.
pub(crate) fn thin(curve: impl Iterator<Item = OperatingPoint>) -> Vec<OperatingPoint> {
    let moved = |a: f64, b: f64| (a - b).abs() > 0.02 * a.min(b);
    let (mut kept, mut curve) = (Vec::<OperatingPoint>::new(), curve.peekable());
    while let Some(point) = curve.next() {
        let shows = kept.last().is_none_or(|last| {
            moved(last.false_positive, point.false_positive)
                || moved(last.false_negative, point.false_negative)
        });
        if shows || curve.peek().is_none() {
            kept.push(point);
        }
    }
    kept
}
