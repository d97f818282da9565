//! Matrix products in single precision.

use std::fmt;
use std::ops::Deref;
use std::sync::OnceLock;

use ndarray::{Array2, ArrayView2};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The product `a b` in single precision, by SIMD on the current rayon pool. A transposed view
/// costs no copy.
pub fn product(a: ArrayView2<'_, f32>, b: ArrayView2<'_, f32>) -> Result<Array2<f32>, Error> {
    let mut copy = Vec::new();
    multiply(a, tensor(b, &mut copy).map(GemmInputB::Unpacked), b.dim())
}

/// The right side of many small products. It is laid out for the CPU once, and not in each.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Factor {
    matrix: Array2<f32>,
    #[serde(skip)]
    packed: OnceLock<Option<PackedBMatrix<f32>>>,
}

impl Factor {
    /// The [`product`] of `a` and this matrix.
    pub fn after(&self, a: ArrayView2<'_, f32>) -> Result<Array2<f32>, Error> {
        // A single row has a faster path, which reads the matrix as it is.
        if a.nrows() < 2 || self.is_empty() {
            return product(a, self.view());
        }
        let packed = self.packed.get_or_init(|| {
            Some(GemmExecutor::<f32>::new().prepack_b(tensor(self.view(), &mut Vec::new())?))
        });
        multiply(a, packed.as_ref().map(GemmInputB::Packed), self.dim())
    }
}

impl From<Array2<f32>> for Factor {
    fn from(matrix: Array2<f32>) -> Self {
        Self { matrix, packed: OnceLock::new() }
    }
}

impl Deref for Factor {
    type Target = Array2<f32>;

    fn deref(&self) -> &Array2<f32> {
        &self.matrix
    }
}

impl PartialEq for Factor {
    fn eq(&self, other: &Self) -> bool {
        self.matrix == other.matrix
    }
}

impl fmt::Debug for Factor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.matrix.fmt(formatter)
    }
}

fn multiply(
    a: ArrayView2<'_, f32>,
    right: Option<GemmInputB<'_, f32>>,
    shape: (usize, usize),
) -> Result<Array2<f32>, Error> {
    let mismatch = Error::Shape(a.dim(), shape);
    let (mut out, mut copy) = (vec![0.0; a.nrows() * shape.1], Vec::new());
    let left = GemmInputA::Unpacked(tensor(a, &mut copy).ok_or(mismatch)?);
    GemmExecutor::<f32>::new()
        .gemm(&mut out, left, right.ok_or(mismatch)?, GemmOptions::default())
        .map_err(|_| mismatch)?;
    Array2::from_shape_vec((a.nrows(), shape.1), out).map_err(|_| mismatch)
}

fn tensor<'a, 'm: 'a>(
    matrix: ArrayView2<'m, f32>,
    copy: &'a mut Vec<f32>,
) -> Option<NdTensorView<'a, f32, 2>> {
    let (rows, columns) = matrix.dim();
    let (values, strides) = match (matrix.to_slice(), matrix.reversed_axes().to_slice()) {
        (Some(values), _) => (values, [columns, 1]),
        (None, Some(values)) => (values, [1, rows]),
        (None, None) => {
            copy.extend(matrix.iter());
            (&copy[..], [columns, 1])
        }
    };
    NdTensorView::from_slice_with_strides([rows, columns], values, strides).ok()
}
