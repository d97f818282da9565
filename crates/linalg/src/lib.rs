//! Dense linear algebra on `ndarray` arrays.
//!
//! The libraries behind these functions are generic and slow to compile, so they are
//! instantiated here, once. Results do not depend on the number of threads.
//!
//! ```
//! use ndarray::array;
//!
//! let a = array![[1.0f32, 2.0], [3.0, 4.0]];
//! assert_eq!(rankcast_linalg::product(a.view(), a.t())?, array![[5.0, 11.0], [11.0, 25.0]]);
//! # Ok::<(), rankcast_linalg::Error>(())
//! ```

mod components;
mod product;
mod vector;

pub use components::Components;
pub use product::{Factor, product};
pub use vector::dot;

use faer::linalg::solvers::Solve;
use faer::{Mat, MatRef, Side};
use ndarray::{Array1, Array2, ArrayView2};

/// Why an operation has no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The operands' shapes do not fit together.
    #[error("matrices of shapes {0:?} and {1:?} do not fit together")]
    Shape((usize, usize), (usize, usize)),
    /// The matrix is singular or holds a value that is not finite.
    #[error("a matrix is singular or not finite")]
    Degenerate,
}

/// The product `a b` in double precision, on one thread.
pub fn product_f64(a: ArrayView2<'_, f64>, b: ArrayView2<'_, f64>) -> Result<Array2<f64>, Error> {
    if a.ncols() != b.nrows() {
        return Err(Error::Shape(a.dim(), b.dim()));
    }
    Ok(from_faer((to_faer(a) * to_faer(b)).as_ref()))
}

/// The eigenvalues of a symmetric matrix, largest first, and the unit eigenvectors as columns.
pub fn symmetric_eigen(matrix: ArrayView2<'_, f64>) -> Result<(Array1<f64>, Array2<f64>), Error> {
    check_system(matrix, matrix)?;
    let eigen = to_faer(matrix).self_adjoint_eigen(Side::Lower).map_err(|_| Error::Degenerate)?;
    let values = eigen.S().column_vector().iter().rev().copied().collect();
    Ok((values, from_faer(eigen.U().reverse_cols())))
}

/// Solves `a x = b` for a symmetric positive definite `a`, by Cholesky factorisation.
pub fn solve_positive(
    a: ArrayView2<'_, f64>,
    b: ArrayView2<'_, f64>,
) -> Result<Array2<f64>, Error> {
    check_system(a, b)?;
    let factors = to_faer(a).llt(Side::Lower).map_err(|_| Error::Degenerate)?;
    Ok(from_faer(factors.solve(to_faer(b)).as_ref()))
}

fn check_system(a: ArrayView2<'_, f64>, b: ArrayView2<'_, f64>) -> Result<(), Error> {
    if !a.is_square() || a.nrows() != b.nrows() {
        Err(Error::Shape(a.dim(), b.dim()))
    } else if a.iter().all(|value| value.is_finite()) {
        Ok(())
    } else {
        Err(Error::Degenerate)
    }
}

fn to_faer(matrix: ArrayView2<'_, f64>) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[(row, column)])
}

fn from_faer(matrix: MatRef<'_, f64>) -> Array2<f64> {
    Array2::from_shape_fn((matrix.nrows(), matrix.ncols()), |index| matrix[index])
}

#[cfg(test)]
mod tests {
    use ndarray::{array, s};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn decomposes_and_solves_a_known_matrix() {
        let a = array![[2.0, 1.0], [1.0, 2.0]];
        let (values, vectors) = symmetric_eigen(a.view()).unwrap();
        assert!((values[0] - 3.0).abs() < 1e-12 && (values[1] - 1.0).abs() < 1e-12);
        assert!((vectors[(0, 0)] - vectors[(1, 0)]).abs() < 1e-12);
        let x = solve_positive(a.view(), array![[4.0], [5.0]].view()).unwrap();
        assert!((x[(0, 0)] - 1.0).abs() < 1e-12 && (x[(1, 0)] - 2.0).abs() < 1e-12);
        assert_eq!(symmetric_eigen(array![[f64::NAN]].view()), Err(Error::Degenerate));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 32, ..ProptestConfig::default() })]

        #[test]
        fn products_agree_in_every_layout(rows in 1usize..20, columns in 1usize..40, step in 1isize..3) {
            let whole = Array2::from_shape_fn((rows, columns), |(r, c)| ((r * 7 + c * 3) % 11) as f32);
            let a = whole.slice(s![.., ..;step]);
            let expected = Array2::from_shape_fn((rows, rows), |(i, j)| (&a.row(i) * &a.row(j)).sum());
            prop_assert_eq!(&product(a, a.t()).unwrap(), &expected);
            let factor = Factor::from(a.t().to_owned());
            prop_assert_eq!(&factor.after(a).unwrap(), &expected);
            prop_assert_eq!(factor.after(a.slice(s![..1, ..])).unwrap(), expected.slice(s![..1, ..]));
            prop_assert!(factor.after(Array2::zeros((2, 50)).view()).is_err());
            let wide = a.mapv(f64::from);
            prop_assert_eq!(product_f64(wide.view(), wide.t()).unwrap(), expected.mapv(f64::from));
        }
    }
}
