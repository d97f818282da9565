//! A rising curve from a confidence to a probability.

use ndarray::Array2;
use rankcast_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::{Logistic, LogisticParams, logit, sigmoid};

/// The most bends that are tried.
const MOST_BENDS: usize = 4;
/// The least slope of the log-odds, which keeps the order of confidences that predict nothing.
const LEAST_SLOPE: f64 = 1e-3;

/// A map of any scale onto about -1 to 1: linear over the bulk of the values, logarithmic beyond.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Squash {
    centre: f64,
    width: f64,
}

impl Squash {
    /// Centres on the median of the finite values, and scales by the range of their middle 80%.
    pub fn fit(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.into_iter().filter(|value| value.is_finite()).collect();
        values.sort_unstable_by(f64::total_cmp);
        let at = |tenths: usize| {
            values.get(values.len().saturating_sub(1) * tenths / 10).copied().unwrap_or(0.0)
        };
        let width = [at(9) - at(1), at(10) - at(0)].into_iter().find(|width| width.is_normal());
        Self { centre: at(5), width: width.unwrap_or(1.0) }
    }

    /// `asinh((value - centre) / width)`, which is finite unless the value is NaN.
    pub fn apply(&self, value: f64) -> f64 {
        ((value - self.centre) / self.width).clamp(-1e100, 1e100).asinh()
    }
}

/// A calibration whose log-odds are piecewise linear in the [squashed](Squash) confidence.
///
/// It always rises, so probabilities keep the order of the confidences. It is Platt scaling
/// unless the data pays for bends, by the Bayesian information criterion.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    squash: Squash,
    intercept: f64,
    slope: f64,
    /// Each bend's place, and the change of slope there.
    bends: Vec<(f64, f64)>,
}

impl Curve {
    /// Fits to confidences that were held out, with a weight each.
    pub fn fit(confidences: &[f64], targets: &[bool], weights: &[f64]) -> Result<Self> {
        Error::check_size("targets", confidences.len(), targets.len())?;
        Error::check_size("weights", confidences.len(), weights.len())?;
        let counted = || (0..weights.len()).filter(|&row| weights[row] > 0.0);
        let squash = Squash::fit(counted().map(|row| confidences[row]));
        let values: Vec<f64> = confidences.iter().map(|&value| squash.apply(value)).collect();
        let mut sorted: Vec<f64> = counted().map(|row| values[row]).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let total: f64 = counted().map(|row| weights[row]).sum();
        let right: f64 = counted().filter(|&row| targets[row]).map(|row| weights[row]).sum();

        let criterion = |curve: &Self| {
            let loss = |row: usize| {
                let odds = curve.log_odds(confidences[row]);
                -weights[row] * sigmoid(if targets[row] { odds } else { -odds }).max(1e-12).ln()
            };
            let rarer = right.min(total - right).max(8.0);
            2.0 * counted().map(loss).sum::<f64>() + curve.bends.len() as f64 * rarer.ln()
        };
        let mut rising = Vec::new();
        for bends in 0..=MOST_BENDS.min(sorted.len() / 50) {
            let places: Vec<f64> =
                (1..=bends).map(|at| sorted[sorted.len() * at / (bends + 1)]).collect();
            let features = Array2::from_shape_fn((values.len(), bends + 1), |(row, column)| {
                column
                    .checked_sub(1)
                    .map_or(values[row], |bend| (values[row] - places[bend]).max(0.0))
            });
            let params = LogisticParams { ridge: 0.1, ..LogisticParams::default() };
            let model = Logistic::fit(features.view(), targets, weights, &params)?;
            let curve = Self {
                squash,
                intercept: model.logit(&vec![0.0; bends + 1]),
                slope: model.slopes()[0],
                bends: places.into_iter().zip(model.slopes()[1..].iter().copied()).collect(),
            };
            if curve.rises() {
                rising.push((criterion(&curve), curve));
            }
        }
        let intercept = logit((right + 0.5) / (total + 1.0));
        let flat = Self { squash, intercept, slope: LEAST_SLOPE, bends: Vec::new() };
        Ok(rising.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(flat, |(_, curve)| curve))
    }

    fn rises(&self) -> bool {
        let mut slope = self.slope;
        slope >= LEAST_SLOPE
            && self.bends.iter().all(|(_, change)| {
                slope += change;
                slope >= LEAST_SLOPE
            })
    }

    /// The log-odds at a confidence; minus infinity at NaN.
    pub fn log_odds(&self, confidence: f64) -> f64 {
        let value = self.squash.apply(confidence);
        let bent: f64 =
            self.bends.iter().map(|(place, change)| change * (value - place).max(0.0)).sum();
        (self.intercept + self.slope * value + bent).max(f64::NEG_INFINITY)
    }

    /// The probability at a confidence; 0 at NaN.
    pub fn probability(&self, confidence: f64) -> f64 {
        sigmoid(self.log_odds(confidence))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rand::RngExt;
    use rankcast_core::seeded;

    use super::*;

    #[test]
    fn recovers_the_probability_from_a_distorted_confidence() {
        let mut rng = seeded(1, 0);
        let odds: Vec<f64> = (0..6000).map(|_| rng.random_range(-4.0..6.0)).collect();
        let targets: Vec<bool> = odds.iter().map(|&x| rng.random_bool(sigmoid(x))).collect();
        let distortions: [fn(f64) -> f64; 3] = [|x| x, |x| 1e9 + 1e-3 * x, |x| (x / 2.0).exp()];
        for distort in distortions {
            let confidences: Vec<f64> = odds.iter().map(|&x| distort(x)).collect();
            let curve = Curve::fit(&confidences, &targets, &[1.0; 6000]).unwrap();
            let gaps = odds.iter().map(|&x| (curve.probability(distort(x)) - sigmoid(x)).abs());
            assert!(gaps.sum::<f64>() / 6000.0 < 0.015);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..ProptestConfig::default() })]

        #[test]
        fn rises_whatever_the_labels(rows in prop::collection::vec((-50.0..50.0, any::<bool>()), 1..300)) {
            let (confidences, targets): (Vec<f64>, Vec<bool>) = rows.into_iter().unzip();
            let curve = Curve::fit(&confidences, &targets, &vec![1.0; targets.len()]).unwrap();
            let odds = [f64::NAN, f64::MIN, -60.0, -1.0, 0.0, 30.0, f64::MAX].map(|x| curve.log_odds(x));
            prop_assert!(odds.is_sorted_by(|a, b| a < b), "{odds:?}");
        }
    }
}
