//! The directions in which rows vary most.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use rand::RngExt;
use rankcast_core::{Result, seeded};
use rankcast_linalg::{product, product_f64, symmetric_eigen};

use crate::failed;

/// A direction with less than this share of the first one's scatter is rounding error.
const NEGLIGIBLE: f64 = 1e-6;

/// The leading right singular vectors of a matrix.
#[derive(Debug, Clone, PartialEq)]
pub struct Directions {
    /// Orthonormal columns, the strongest first.
    pub basis: Array2<f32>,
    /// The sum of the rows' squared projections on each.
    pub scatter: Array1<f32>,
}

impl Directions {
    /// At most `rank` directions of finite `rows`, in time linear in the size of the matrix.
    ///
    /// They are exact if a side of the matrix is not much longer than `rank`. Otherwise they come
    /// from subspace iteration, and the last few are mixed with the ones that would follow.
    pub fn of(rows: ArrayView2<'_, f32>, rank: usize) -> Result<Self> {
        let times = |a: ArrayView2<'_, f32>, b: ArrayView2<'_, f32>| product(a, b).map_err(failed);
        let (count, width) = rows.dim();
        let block = rank + rank / 8 + 4;
        if count == 0 || width == 0 {
            return Ok(Self { basis: Array2::zeros((width, 0)), scatter: Array1::zeros(0) });
        }
        if width <= count && width <= 2 * block {
            return Self::of_scatter(times(rows.t(), rows)?.mapv(f64::from).view(), rank);
        }
        if count <= 2 * block {
            return Self::of_few(rows, rank);
        }
        // Any start in general position will do, so a fixed one keeps the seed out of the result.
        let mut rng = seeded(0, 0);
        let start = Array2::from_shape_simple_fn((width, block), || rng.random::<f32>() - 0.5);
        let step = |basis: &Array2<f32>, rank: usize| {
            let weights = Self::of_few(times(rows, basis.view())?.t(), block)?.basis;
            Self::of_few(times(weights.t(), rows)?.view(), rank)
        };
        step(&step(&start, block)?.basis, rank)
    }

    fn of_scatter(scatter: ArrayView2<'_, f64>, rank: usize) -> Result<Self> {
        let (values, vectors) = symmetric_eigen(scatter).map_err(failed)?;
        let least = (values[0] * NEGLIGIBLE).max(f64::from(f32::MIN_POSITIVE));
        let kept = values.iter().take(rank).take_while(|&&value| value > least).count();
        let basis = Array2::from_shape_fn((vectors.nrows(), kept), |at| vectors[at] as f32);
        Ok(Self { basis, scatter: values.slice(s![..kept]).mapv(|value| value as f32) })
    }

    /// Works on the rows' inner products, which are few.
    fn of_few(rows: ArrayView2<'_, f32>, rank: usize) -> Result<Self> {
        if rows.is_empty() {
            return Self::of(rows, rank);
        }
        let wide = rows.mapv(f64::from);
        let inner = product_f64(wide.view(), wide.t()).map_err(failed)?;
        let Self { basis, scatter } = Self::of_scatter(inner.view(), rank)?;
        let weights = basis / scatter.sqrt().insert_axis(Axis(0));
        Ok(Self { basis: product(rows.t(), weights.view()).map_err(failed)?, scatter })
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    /// The `k`-th unit vector of the discrete cosine basis.
    fn wave(k: usize, length: usize) -> Array1<f32> {
        let size = length as f32;
        (0..length)
            .map(|at| (2.0 / size).sqrt() * (PI * k as f32 * (at as f32 + 0.5) / size).cos())
            .collect()
    }

    #[test]
    fn every_path_finds_planted_directions() {
        for (count, width) in [(200, 16), (16, 200), (150, 120)] {
            let mut rows = Array2::<f32>::zeros((count, width));
            for k in 1..15 {
                let weights = wave(k, count).insert_axis(Axis(1)) * 0.5f32.powi(k as i32);
                rows += &(weights * wave(k, width).insert_axis(Axis(0)));
            }
            let found = Directions::of(rows.view(), 4).unwrap();
            for k in 1..=4 {
                assert!((found.scatter[k - 1] * 4f32.powi(k as i32) - 1.0).abs() < 1e-3);
                assert!(found.basis.column(k - 1).dot(&wave(k, width)).abs() > 0.999);
            }
        }
    }

    #[test]
    fn rows_that_do_not_vary_have_no_direction() {
        for shape in [(0, 5), (5, 0), (3, 9), (9, 3), (90, 80)] {
            let found = Directions::of(Array2::zeros(shape).view(), 4).unwrap();
            assert_eq!(found.basis.dim(), (shape.1, 0));
        }
    }
}
