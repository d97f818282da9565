//! Inner products that discount what varies most.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use rankcast_core::{Error, Result};
use rankcast_linalg::{Factor, product};
use serde::{Deserialize, Serialize};

use crate::{Directions, failed};

/// A multiple of the inverse of a shrunk covariance, kept as `M = I - B Bᵀ`.
///
/// The leading directions have their own variance and all others share their mean one, so the
/// size and the cost are linear in the width.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Whitener {
    /// `B`: each leading direction, times the root of the share of it that is taken away.
    pub(crate) discount: Factor,
}

impl Whitener {
    /// Learns from centred, finite `rows`. `shrinkage` times their mean variance is added to the
    /// variance of every direction.
    pub fn fit(rows: ArrayView2<'_, f32>, rank: usize, shrinkage: f32) -> Result<Self> {
        Ok(Self::with_floor(rows, rank, shrinkage)?.0)
    }

    /// Also gives the shrunk scatter of the minor directions.
    pub(crate) fn with_floor(
        rows: ArrayView2<'_, f32>,
        rank: usize,
        shrinkage: f32,
    ) -> Result<(Self, f32)> {
        let Directions { basis, scatter } = Directions::of(rows, rank)?;
        let total = rows.rows().into_iter().map(|row| f64::from(row.dot(&row))).sum::<f64>() as f32;
        let minor = (total - scatter.sum()).max(0.0) / (rows.ncols() - scatter.len()).max(1) as f32;
        let minor = scatter.last().map_or(minor, |&last| minor.min(last));
        let added = shrinkage * total / rows.ncols().max(1) as f32;
        let taken = scatter.mapv(|own| ((own - minor) / (own + added)).sqrt());
        Ok((Self { discount: (basis * taken.insert_axis(Axis(0))).into() }, minor + added))
    }

    /// The length of the vectors that it takes.
    pub fn width(&self) -> usize {
        self.discount.nrows()
    }

    /// `M x`: the vector whose plain inner product with `y` is the whitened one of `x` and `y`.
    pub fn apply(&self, vector: ArrayView1<'_, f32>) -> Result<Array1<f32>> {
        let along = self.discounted(vector.insert_axis(Axis(0)))?;
        if along.is_empty() {
            return Ok(vector.to_owned());
        }
        let taken = product(along.view(), self.discount.t()).map_err(failed)?;
        Ok(&vector - &taken.row(0))
    }

    /// `x B` for each row `x`. The whitened inner product of two rows is their plain one less
    /// that of these.
    pub fn discounted(&self, rows: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        Error::check_size("numbers in a vector", self.width(), rows.ncols())?;
        self.discount.after(rows).map_err(failed)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn is_the_inverse_of_the_shrunk_covariance() {
        let rows = array![[2.0, 1.0], [-1.0, -2.0], [1.0, 1.0], [-2.0, 0.0]];
        // The scatter is [[10, 5], [5, 6]]; half its mean eigenvalue is 4.
        let whitener = Whitener::fit(rows.view(), 2, 0.5).unwrap();
        let found = whitener.apply(array![14.0, 5.0].view()).unwrap();
        assert!((found[0] - 4.0).abs() < 1e-4 && found[1].abs() < 1e-4, "{found}");
        assert!(whitener.apply(array![1.0].view()).is_err());
    }

    #[test]
    fn without_rows_it_changes_nothing() {
        let whitener = Whitener::fit(Array2::zeros((0, 2)).view(), 2, 0.5).unwrap();
        assert_eq!(whitener.apply(array![3.0, 4.0].view()).unwrap(), array![3.0, 4.0]);
    }
}
