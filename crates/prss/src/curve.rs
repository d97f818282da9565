//! The performance characteristic curve: recognition rate against f (Figures 3 and 4).

use ndarray::Array2;
use rankcast_calibrate::{Logistic, LogisticParams, sigmoid};
use rankcast_core::{Error, Result};
use serde::Serialize;

/// A penalty that only keeps the slope finite when the rates jump from 0 to 1.
const RIDGE: f64 = 1e-3;

/// The probes that each rate counts as. Any number that dwarfs the penalty gives the same fit.
const TRIALS: f64 = 1e6;

/// A generalised linear model of the recognition rate: `logit(rate) = intercept + slope × f`.
///
/// The paper does not name its model. This one is binomial with a logit link.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct PerformanceCurve {
    /// The log-odds of recognition at f = 0.
    pub intercept: f64,
    /// The change in the log-odds for a unit of f.
    pub slope: f64,
    /// The share of the deviance among the systems that f accounts for, from 0 to 1.
    pub explained: f64,
}

impl PerformanceCurve {
    /// Fits by maximum likelihood to `(f, recognition rate)` of several systems, all measured on
    /// the same number of probes.
    pub fn fit(systems: &[(f64, f64)]) -> Result<Self> {
        if !systems.iter().all(|(f, rate)| f.is_finite() && (0.0..=1.0).contains(rate)) {
            return Err(Error::Data("a curve needs finite f and rates from 0 to 1".to_owned()));
        }
        if systems.iter().all(|(f, _)| *f == systems[0].0) {
            return Err(Error::Data("a curve needs systems with different f".to_owned()));
        }
        let features = Array2::from_shape_fn((2 * systems.len(), 1), |(row, _)| systems[row / 2].0);
        let weights: Vec<_> = systems
            .iter()
            .flat_map(|&(_, rate)| [rate, 1.0 - rate].map(|share| share * TRIALS))
            .collect();
        let targets = [true, false].repeat(systems.len());
        let params = LogisticParams { ridge: RIDGE, ..LogisticParams::default() };
        let model = Logistic::fit(features.view(), &targets, &weights, &params)?;

        let mean = systems.iter().map(|(_, rate)| rate).sum::<f64>() / systems.len() as f64;
        let left = deviance(systems, |f| model.probability(&[f])) / deviance(systems, |_| mean);
        let explained = if left < 1.0 { 1.0 - left.max(0.0) } else { 0.0 };
        Ok(Self { intercept: model.logit(&[0.0]), slope: model.slopes()[0], explained })
    }

    /// The recognition rate that the curve gives a system with this `f`.
    pub fn rate_at(&self, f: f64) -> f64 {
        sigmoid(self.intercept + self.slope * f)
    }
}

/// Half the binomial deviance of a curve, for one probe a system.
fn deviance(systems: &[(f64, f64)], curve: impl Fn(f64) -> f64) -> f64 {
    let term = |seen: f64, fitted: f64| if seen > 0.0 { seen * (seen / fitted).ln() } else { 0.0 };
    systems.iter().map(|&(f, rate)| term(rate, curve(f)) + term(1.0 - rate, 1.0 - curve(f))).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Expected values: statsmodels' `GLM` with the binomial family, on counts out of 200.
    #[test]
    fn agrees_with_statsmodels() {
        let systems = [(1.14, 0.37), (1.25, 0.48), (1.4, 0.55), (1.52, 0.695), (1.68, 0.735)];
        let curve = PerformanceCurve::fit(&systems).unwrap();
        let found = [curve.intercept, curve.slope, curve.explained, curve.rate_at(1.3)];
        for (found, expected) in found.iter().zip([-3.848_612, 2.958_885, 0.966_391, 0.499_485]) {
            assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
        }
    }

    #[test]
    fn extreme_systems_give_a_curve_or_an_error() {
        for systems in
            [[(1.0, 0.0), (2.0, 1.0)], [(1.0, 1.0), (2.0, 1.0)], [(1.0, 0.2), (1e130, 0.4)]]
        {
            let curve = PerformanceCurve::fit(&systems).unwrap();
            assert!(systems.iter().all(|&(f, rate)| (curve.rate_at(f) - rate).abs() < 0.02));
            assert!((0.0..=1.0).contains(&curve.explained));
        }
        for systems in [&[][..], &[(1.0, 0.2), (1.0, 0.4)], &[(1.0, 20.0), (2.0, 40.0)]] {
            assert!(PerformanceCurve::fit(systems).is_err());
        }
    }
}
