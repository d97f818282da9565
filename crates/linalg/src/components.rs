//! Principal component analysis.

use ndarray::{Array1, Array2, Axis, s};

use crate::{Error, product_f64, symmetric_eigen};

/// A component with less than this share of the first one's variance is rounding error.
const NEGLIGIBLE: f64 = 1e-9;

/// The leading principal components of some rows of numbers near unit size.
#[derive(Debug, Clone)]
pub struct Components {
    /// The mean row.
    pub mean: Array1<f64>,
    /// Unit vectors as columns, by falling variance.
    pub axes: Array2<f64>,
    /// The sample standard deviation along each direction that the rows span, kept or not.
    pub deviations: Vec<f64>,
}

impl Components {
    /// Finds at most `most` components, from the smaller of the covariance and Gram matrices.
    /// Rows that are all alike are [`Error::Degenerate`].
    pub fn fit(mut rows: Array2<f64>, most: usize) -> Result<Self, Error> {
        let mean = rows.mean_axis(Axis(0)).ok_or(Error::Degenerate)?;
        rows -= &mean;
        let by_gram = rows.nrows() < rows.ncols();
        let wide = if by_gram { rows.view() } else { rows.t() };
        let (values, vectors) = symmetric_eigen(product_f64(wide, wide.t())?.view())?;

        let floor = values.first().map_or(0.0, |first| first.max(1.0) * NEGLIGIBLE);
        let spanned = values.iter().take_while(|&&value| value > floor);
        let deviations: Vec<_> = spanned.map(|v| (v / (rows.nrows() - 1) as f64).sqrt()).collect();
        let kept = deviations.len().min(most);
        if kept == 0 {
            return Err(Error::Degenerate);
        }
        let leading = vectors.slice(s![.., ..kept]);
        let axes = if by_gram {
            product_f64(rows.t(), leading)? / values.slice(s![..kept]).sqrt()
        } else {
            leading.to_owned()
        };
        Ok(Self { mean, axes, deviations })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_scikit_learn_by_either_matrix() {
        // sklearn.decomposition.PCA().fit(table): √explained_variance_ and components_[0]
        for (rows, columns, deviations, axis) in [
            (
                4,
                5,
                [3.21386, 1.88593, 0.72873],
                &[0.25389, -0.51325, 0.17291, -0.31155, 0.73835][..],
            ),
            (6, 3, [2.1843, 1.64341, 0.67925], &[-0.51705, -0.49564, 0.69785][..]),
        ] {
            let table = Array2::from_shape_fn((rows, columns), |(i, j)| {
                ((i * i + 3 * j + i * j * j) % 7) as f64
            });
            let found = Components::fit(table, 9).unwrap();
            assert_eq!(found.deviations.len(), 3);
            assert!(found.deviations.iter().zip(deviations).all(|(a, b)| (a - b).abs() < 1e-5));
            let along: f64 = found.axes.column(0).iter().zip(axis).map(|(a, b)| a * b).sum();
            assert!((along.abs() - 1.0).abs() < 1e-5);
        }
        assert!(matches!(Components::fit(Array2::ones((3, 5)), 9), Err(Error::Degenerate)));
    }
}
