//! Weighted ridge logistic regression.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use rankcast_core::{Error, Result};
use rankcast_linalg::{product_f64, solve_positive};
use serde::{Deserialize, Serialize};

/// Keeps the intercept finite when every target is the same.
const INTERCEPT_RIDGE: f64 = 1e-2;
const MOST_STEPS: usize = 60;

/// `1 / (1 + exp(-x))`.
pub fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

/// `ln(p / (1 - p))`, the inverse of [`sigmoid`].
pub fn logit(p: f64) -> f64 {
    (p / (1.0 - p)).ln()
}

/// The penalty of a [`Logistic`] fit: `ridge / 2 * |w - prior|²`, on standardised features.
#[derive(Debug, Clone, PartialEq)]
pub struct LogisticParams {
    /// The strength of the penalty, against a loss that is summed over rows (scikit-learn's 1/C).
    pub ridge: f64,
    /// The weights that the fit is drawn to. Those past its end are 0.
    pub prior: Vec<f64>,
}

impl Default for LogisticParams {
    fn default() -> Self {
        Self { ridge: 1.0, prior: Vec::new() }
    }
}

/// A linear model of the log-odds. A feature that is not finite counts as its training mean.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Logistic {
    means: Vec<f64>,
    /// The weight of each feature in its own unit.
    slopes: Vec<f64>,
    intercept: f64,
}

impl Logistic {
    /// Fits by Newton's method to `features` (a row an example), which it standardises by their
    /// weighted means and deviations. A constant feature gets no weight.
    pub fn fit(
        features: ArrayView2<'_, f64>,
        targets: &[bool],
        weights: &[f64],
        params: &LogisticParams,
    ) -> Result<Self> {
        Error::check_size("targets", features.nrows(), targets.len())?;
        Error::check_size("weights", features.nrows(), weights.len())?;
        if !(params.ridge > 0.0 && params.ridge.is_finite()) {
            return Err(Error::parameter("ridge", "must be a positive number"));
        }
        let rows: Vec<usize> = (0..weights.len()).filter(|&row| weights[row] > 0.0).collect();
        if rows.is_empty() {
            return Err(Error::Data("there is no labelled probe to learn from".to_owned()));
        }
        let weights: Array1<f64> = rows.iter().map(|&row| weights[row]).collect();
        let width = features.ncols();
        let mut design = Array2::ones((rows.len(), width + 1));
        let (mut means, mut scales) = (Vec::new(), Vec::new());
        for (mut out, column) in design.columns_mut().into_iter().zip(features.columns()) {
            let values = rows.iter().map(|&row| column[row]);
            let (mean, scale) = standardiser(values.clone().zip(weights.iter().copied()));
            out.iter_mut().zip(values).for_each(|(out, x)| *out = centred(x, mean) * scale);
            means.push(mean);
            scales.push(scale);
        }
        let prior = |at: usize| params.prior.get(at).filter(|_| at < width).copied().unwrap_or(0.0);
        let problem = Problem {
            design,
            weights,
            targets: rows.iter().map(|&row| f64::from(targets[row])).collect(),
            prior: (0..=width).map(prior).collect(),
            ridge: (0..width).map(|_| params.ridge).chain([INTERCEPT_RIDGE]).collect(),
        };
        let solution = problem.solve()?;
        let slopes = scales.iter().zip(&solution).map(|(scale, weight)| scale * weight).collect();
        Ok(Self { means, slopes, intercept: solution[width] })
    }

    /// The log-odds of one row of features.
    pub fn logit(&self, features: &[f64]) -> f64 {
        let terms = features.iter().zip(&self.means).zip(&self.slopes);
        self.intercept + terms.map(|((&x, &mean), slope)| centred(x, mean) * slope).sum::<f64>()
    }

    /// The probability of one row of features.
    pub fn probability(&self, features: &[f64]) -> f64 {
        sigmoid(self.logit(features))
    }

    /// The change in the log-odds for a unit of each feature.
    pub fn slopes(&self) -> &[f64] {
        &self.slopes
    }
}

fn centred(value: f64, mean: f64) -> f64 {
    Some(value - mean).filter(|gap| gap.is_finite()).unwrap_or(0.0)
}

/// The mean of the finite `(value, weight)` pairs, and one over their deviation (0 if constant).
fn standardiser(values: impl Iterator<Item = (f64, f64)> + Clone) -> (f64, f64) {
    let values = values.filter(|(value, _)| value.is_finite());
    let total: f64 = values.clone().map(|(_, weight)| weight).sum();
    let mean: f64 = values.clone().map(|(value, weight)| value * (weight / total)).sum();
    let deviation =
        values.map(|(x, weight)| (x - mean).powi(2) * weight / total).sum::<f64>().sqrt();
    (mean, if deviation > 1e-12 * mean.abs() { 1.0 / deviation } else { 0.0 })
}

/// The penalised likelihood. The last column of `design` is the intercept's.
struct Problem {
    design: Array2<f64>,
    targets: Array1<f64>,
    weights: Array1<f64>,
    prior: Array1<f64>,
    ridge: Array1<f64>,
}

impl Problem {
    fn loss(&self, at: &Array1<f64>) -> f64 {
        let logits = self.design.dot(at);
        let softplus = logits.mapv(|z| z.max(0.0) + (-z.abs()).exp().ln_1p());
        let penalty = self.ridge.dot(&(at - &self.prior).mapv(|gap| gap * gap)) / 2.0;
        self.weights.dot(&(softplus - logits * &self.targets)) + penalty
    }

    fn solve(&self) -> Result<Array1<f64>> {
        let failed = |error| Error::Data(format!("the logistic fit failed: {error}"));
        let mut at = Array1::zeros(self.prior.len());
        let mut loss = self.loss(&at);
        for _ in 0..MOST_STEPS {
            let p = self.design.dot(&at).mapv(sigmoid);
            let residuals = (&p - &self.targets) * &self.weights;
            let gradient = residuals.dot(&self.design) + (&at - &self.prior) * &self.ridge;
            let curvature = (p.mapv(|p| p * (1.0 - p)) * &self.weights).insert_axis(Axis(1));
            let hessian = product_f64(self.design.t(), (&self.design * &curvature).view())
                .map_err(failed)?
                + Array2::from_diag(&self.ridge);
            let step = solve_positive(hessian.view(), gradient.view().insert_axis(Axis(1)))
                .map_err(failed)?
                .remove_axis(Axis(1));
            if gradient.dot(&step) < 1e-9 * (1.0 + loss) {
                return Ok(at - step);
            }
            let tries = (0..30).map(|halvings| &at - &step * 0.5f64.powi(halvings));
            match tries.map(|next| (self.loss(&next), next)).find(|(next, _)| *next < loss) {
                Some(better) => (loss, at) = better,
                None => break,
            }
        }
        Ok(at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn case() -> (Array2<f64>, Vec<bool>, Vec<f64>) {
        let features = Array2::from_shape_fn((40, 2), |(r, c)| ((r * (7 + 4 * c)) % 13) as f64);
        let targets = (0..40).map(|r| (r * 7) % 13 + r % 5 > 7).collect();
        (features, targets, (0..40).map(|r| f64::from(r % 3)).collect())
    }

    #[test]
    fn agrees_with_scikit_learn() {
        let (features, targets, weights) = case();
        let model =
            Logistic::fit(features.view(), &targets, &weights, &Default::default()).unwrap();
        for (row, expected) in [([2.0, 5.0], -1.812), ([9.0, 1.0], 2.0813)] {
            assert!((model.logit(&row) - expected).abs() < 5e-3, "{}", model.logit(&row));
        }
    }

    #[test]
    fn a_strong_ridge_returns_the_prior() {
        let features = ndarray::array![[-2.0, 1.0], [2.0, 1.0], [f64::NAN, 1.0]];
        let params = LogisticParams { ridge: 1e9, prior: vec![3.0, 3.0] };
        let model = Logistic::fit(features.view(), &[true; 3], &[1.0; 3], &params).unwrap();
        assert!((model.slopes()[0] - 1.5).abs() < 1e-6 && model.slopes()[1] == 0.0);
        assert!(model.logit(&[f64::NAN, 0.0]).is_finite());
        assert!(Logistic::fit(features.view(), &[true; 3], &[0.0; 3], &params).is_err());
    }
}
