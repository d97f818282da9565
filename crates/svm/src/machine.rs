//! A two-class support vector machine with an RBF kernel, on plain matrices.

use libsvm_rs::solver::{Solver, SolverVariant};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};
use pulp::{Arch, Simd, WithSimd};
use rankcast_core::{Error, Result};
use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Exp;
use serde::{Deserialize, Serialize};

use crate::kernel::SignedKernel;

/// The rows and the support vectors in one product, whose result stays in the second-level cache.
const BLOCK: (usize, usize) = (240, 256);

/// The settings of a C-SVC, with the meanings that LIBSVM and scikit-learn give them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct MachineParams {
    /// The cost C of a unit of hinge loss.
    pub cost: f64,
    /// The γ of the kernel `exp(-γ |x - y|²)`.
    pub gamma: f64,
    /// What the cost is multiplied by, for the negative and the positive class.
    pub class_weights: [f64; 2],
    /// The violation of the optimality conditions at which the solver stops.
    pub tolerance: f64,
}

impl Default for MachineParams {
    fn default() -> Self {
        Self { cost: 1.0, gamma: 0.01, class_weights: [1.0; 2], tolerance: 1e-3 }
    }
}

impl MachineParams {
    /// Fits a row of `points` to each of `positive`, on one thread. The points must be finite and
    /// both classes present. Time grows with at least the square of the number of points.
    pub fn fit(&self, points: ArrayView2<'_, f32>, positive: &[bool]) -> Result<Machine> {
        self.check()?;
        Error::check_size("labels", points.nrows(), positive.len())?;
        if !positive.contains(&true) || !positive.contains(&false) {
            return Err(Error::Data("an SVM needs examples of both classes".to_owned()));
        }
        if points.is_empty() || !points.iter().all(|value| value.is_finite()) {
            return Err(Error::Data("an SVM needs features, all of them finite".to_owned()));
        }
        let count = positive.len();
        let signs: Vec<i8> = positive.iter().map(|&label| if label { 1 } else { -1 }).collect();
        let [negative_cost, positive_cost] = self.class_weights.map(|weight| weight * self.cost);
        let gamma = self.gamma as f32;
        let mut alphas = vec![0.0; count];
        libsvm_rs::set_quiet(true);
        let solution = Solver::solve(
            SolverVariant::Standard,
            count,
            Box::new(SignedKernel::new(points.view(), &signs, gamma)),
            &vec![-1.0; count],
            &signs,
            &mut alphas,
            positive_cost,
            negative_cost,
            self.tolerance,
            true,
        );
        let support: Vec<usize> = (0..count).filter(|&index| alphas[index] > 0.0).collect();
        Ok(Machine {
            support: points.select(Axis(0), &support),
            coefficients: support.iter().map(|&i| alphas[i] * f64::from(signs[i])).collect(),
            intercept: -solution.rho,
            gamma,
        })
    }

    fn check(&self) -> Result<()> {
        let [negative, positive] = self.class_weights;
        let settings = [
            ("cost", self.cost),
            ("gamma", self.gamma),
            ("class_weights", negative),
            ("class_weights", positive),
            ("tolerance", self.tolerance),
        ];
        match settings.into_iter().find(|(_, value)| !(1e-12..=1e12).contains(value)) {
            Some((key, value)) => {
                Err(Error::parameter(key, format!("{value} is not from 1e-12 to 1e12")))
            }
            None => Ok(()),
        }
    }
}

/// A fitted support vector machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    support: Array2<f32>,
    coefficients: Vec<f64>,
    intercept: f64,
    gamma: f32,
}

impl Machine {
    /// The number of support vectors.
    pub fn support_count(&self) -> usize {
        self.coefficients.len()
    }

    /// The decision value `Σ α_i y_i K(x_i, x) + b` of each row: above 0 on the positive side.
    /// It runs as matrix products on the current rayon pool.
    pub fn decision_values(&self, points: ArrayView2<'_, f32>) -> Result<Vec<f64>> {
        Error::check_size("features", self.support.ncols(), points.ncols())?;
        Error::check_size("SVM coefficients", self.support.nrows(), self.coefficients.len())?;
        let mut values = vec![self.intercept; points.nrows()];
        let Some(centre) = self.support.mean_axis(Axis(0)) else { return Ok(values) };
        let support = self.extended(self.support.view(), &centre, 0);
        let support: Vec<_> = (support.axis_chunks_iter(Axis(0), BLOCK.1))
            .map(|block| block.t().as_standard_layout().into_owned())
            .collect();
        values.par_chunks_mut(BLOCK.0).enumerate().try_for_each(|(block, values)| {
            let rows = points.slice(s![block * BLOCK.0..block * BLOCK.0 + values.len(), ..]);
            let rows = self.extended(rows, &centre, 1);
            for (support, coefficients) in support.iter().zip(self.coefficients.chunks(BLOCK.1)) {
                let mut kernel = rankcast_linalg::product(rows.view(), support.view())
                    .map_err(|cause| Error::Data(cause.to_string()))?;
                let kernel = kernel.as_slice_mut().unwrap_or_default();
                Exp {}.map_mut(kernel);
                for (value, row) in values.iter_mut().zip(kernel.chunks(support.ncols())) {
                    *value += Arch::new().dispatch(WeightedSum(row, coefficients));
                }
            }
            Ok(())
        })?;
        Ok(values)
    }

    /// Rows with two more columns, such that a row of `side` 0 times one of side 1 is the
    /// kernel's exponent. Centring keeps that from being a small difference of large numbers.
    fn extended(
        &self,
        rows: ArrayView2<'_, f32>,
        centre: &Array1<f32>,
        side: usize,
    ) -> Array2<f32> {
        let dimension = rows.ncols();
        // A product with a single row is summed in another order, so a lone point gets company.
        let mut out = Array2::ones((rows.nrows().max(1 + side), dimension + 2));
        let scale = (2.0 * self.gamma).sqrt();
        let squares = |row: ArrayView1<'_, f32>| row.fold(0.0, |sum, value| sum + value * value);
        for (mut out, row) in out.outer_iter_mut().zip(rows.outer_iter()) {
            let scaled = (&row - centre) * scale;
            out[dimension + side] = -0.5 * squares(scaled.view());
            out.slice_mut(s![..dimension]).assign(&scaled);
        }
        out
    }
}

/// `Σ kernel × coefficients` in double precision, since large coefficients nearly cancel.
struct WeightedSum<'a>(&'a [f32], &'a [f64]);

impl WithSimd for WeightedSum<'_> {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> f64 {
        let ((values, last_values), (weights, last_weights)) =
            (self.0.as_chunks::<16>(), self.1.as_chunks::<16>());
        let mut sums = [0.0; 16];
        for (values, weights) in values.iter().zip(weights) {
            for lane in 0..16 {
                sums[lane] += f64::from(values[lane]) * weights[lane];
            }
        }
        let last = last_values.iter().zip(last_weights).map(|(&k, weight)| f64::from(k) * weight);
        sums.into_iter().chain(last).sum()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Points on a lattice, in two classes that overlap.
    fn lattice(rows: std::ops::Range<usize>) -> (Array2<f32>, Vec<bool>) {
        let points = Array2::from_shape_fn((rows.len(), 3), |(row, column)| {
            ((rows.start + row) * [37, 59, 83][column] % [101, 103, 107][column]) as f32 / 32.0
        });
        let label = |(i, x): (usize, ArrayView1<'_, f32>)| (x[0] * x[1] > x[2]) != (i % 7 == 0);
        let labels = points.outer_iter().enumerate().map(label).collect();
        (points, labels)
    }

    /// Expected values: `SVC(C=10, gamma=0.5, class_weight={0: 2, 1: 1}, tol=1e-6)`.
    #[test]
    fn agrees_with_scikit_learn() {
        let (points, labels) = lattice(0..700);
        let params =
            MachineParams { cost: 10.0, gamma: 0.5, class_weights: [2.0, 1.0], tolerance: 1e-6 };
        let machine = params.fit(points.view(), &labels).unwrap();
        let found = machine.decision_values(lattice(700..708).0.view()).unwrap();
        let expected = [-0.8554, -0.3054, -1.8392, 1.59, -0.0437, -1.3976, 1.0075, -0.6901];
        assert_eq!(machine.support_count(), 312);
        for (found, expected) in found.iter().zip(expected) {
            assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
        }
    }

    #[test]
    fn refuses_what_it_cannot_fit() {
        let (mut points, labels) = lattice(0..20);
        let params = MachineParams::default();
        assert!(params.fit(points.view(), &[true; 20]).is_err());
        assert!(MachineParams { cost: f64::NAN, ..params }.fit(points.view(), &labels).is_err());
        let machine = params.fit(points.view(), &labels).unwrap();
        assert!(machine.decision_values(points.t()).is_err());
        points[(3, 1)] = f32::NAN;
        assert!(params.fit(points.view(), &labels).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 16, ..ProptestConfig::default() })]

        #[test]
        fn a_value_does_not_depend_on_the_other_rows(count in 20usize..300, row in 0usize..500) {
            let (points, labels) = lattice(0..count);
            let machine = MachineParams::default().fit(points.view(), &labels).unwrap();
            let together = machine.decision_values(lattice(0..500).0.view()).unwrap();
            let alone = machine.decision_values(lattice(row..row + 1).0.view()).unwrap();
            prop_assert_eq!(together[row], alone[0]);
        }
    }
}
