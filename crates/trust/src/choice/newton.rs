//! The penalised likelihood of the choices, and its maximum.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use rankcast_core::Result;
use rankcast_linalg::{product, solve_positive, symmetric_eigen};

use super::design::Design;
use crate::failed;
use crate::shortlist::PLACES;

const MOST_STEPS: usize = 50;
/// The fit ends when a step would gain less than half of this in log-likelihood.
const TOLERANCE: f64 = 1e-2;
/// An option this unlikely adds nothing to the curvature.
const NEGLIGIBLE: f64 = 1e-4;
/// The cases whose curvature is summed in one product.
const BATCH: usize = 256;

pub(super) struct Case {
    pub design: Design,
    /// The mate's place, or [`PLACES`] for "none of them".
    pub answer: usize,
    pub weight: f64,
}

pub(super) struct Problem<'a> {
    pub cases: Vec<&'a Case>,
    pub prior: Array1<f64>,
    pub ridge: Array1<f64>,
}

/// The loss and its derivatives at some weights.
pub(super) struct Point {
    pub weights: Array1<f64>,
    loss: f64,
    gradient: Array1<f64>,
    curvature: Array2<f64>,
    log_ridge: f64,
}

impl Point {
    /// Laplace's approximation to the log marginal likelihood, at the maximum.
    pub fn log_evidence(&self) -> Result<f64> {
        let (values, _) = symmetric_eigen(self.curvature.view()).map_err(failed)?;
        Ok((self.log_ridge - values.ln().sum()) / 2.0 - self.loss)
    }
}

impl Problem<'_> {
    /// Newton's method with step halving. The loss is convex, so `start` only saves time.
    pub fn solve(&self, start: Array1<f64>) -> Result<Point> {
        let mut at = self.point(start)?;
        'steps: for _ in 0..MOST_STEPS {
            let gradient = at.gradient.view().insert_axis(Axis(1));
            let step = solve_positive(at.curvature.view(), gradient).map_err(failed)?;
            let step = step.remove_axis(Axis(1));
            if at.gradient.dot(&step) < TOLERANCE {
                at.weights -= &step;
                break;
            }
            for halvings in 0..30 {
                let next = self.point(&at.weights - &step * 0.5f64.powi(halvings))?;
                if next.loss < at.loss {
                    at = next;
                    continue 'steps;
                }
            }
            break;
        }
        Ok(at)
    }

    fn point(&self, weights: Array1<f64>) -> Result<Point> {
        let (width, distance) = (weights.len(), &weights - &self.prior);
        let mut gradient = (&self.ridge * &distance).to_vec();
        let mut loss = self.ridge.dot(&distance.pow2()) / 2.0;
        let mut curvature = Array2::from_diag(&self.ridge);
        let (listed, mut mean, mut rows) = (weights.to_vec(), Vec::new(), Vec::new());
        for batch in self.cases.chunks(BATCH) {
            rows.clear();
            for &&Case { ref design, answer, weight } in batch {
                let utilities = design.utilities(&listed);
                let most = utilities.into_iter().fold(f64::MIN, f64::max);
                let odds = utilities.map(|utility| (utility - most).exp());
                let total: f64 = odds.iter().sum();
                loss += weight * (most + total.ln() - utilities[answer]);
                let chances = odds.map(|odds| odds / total);
                let expected = |column: &[f32; PLACES]| {
                    column.iter().zip(chances).map(|(&x, p)| f64::from(x) * p).sum::<f64>()
                };
                mean.clear();
                mean.extend(design.columns.iter().map(expected));
                mean.extend(design.shared.iter().map(|&x| f64::from(x) * chances[PLACES]));
                for ((slope, mean), x) in gradient.iter_mut().zip(&mean).zip(option(design, answer))
                {
                    *slope += weight * (mean - x);
                }
                for (place, chance) in chances.into_iter().enumerate() {
                    if chance > NEGLIGIBLE {
                        let root = (weight * chance).sqrt();
                        rows.extend(
                            option(design, place).zip(&mean).map(|(x, m)| (root * (x - m)) as f32),
                        );
                    }
                }
            }
            let rows =
                ArrayView2::from_shape((rows.len() / width, width), &rows).map_err(failed)?;
            curvature += &product(rows.t(), rows).map_err(failed)?.mapv(f64::from);
        }
        // The products are in single precision; this keeps their sum positive definite.
        curvature.diag_mut().mapv_inplace(|value| value * (1.0 + 1e-5));
        let log_ridge = self.ridge.ln().sum();
        Ok(Point { weights, loss, gradient: gradient.into(), curvature, log_ridge })
    }
}

/// The features of one option, in the order of the weights.
fn option(design: &Design, place: usize) -> impl Iterator<Item = f64> {
    let own = design.columns.iter().map(move |column| column.get(place).copied().unwrap_or(0.0));
    own.chain(design.shared.iter().map(move |&x| if place == PLACES { x } else { 0.0 }))
        .map(f64::from)
}
