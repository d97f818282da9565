//! Embeddings, wherever their memory lives.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How two vectors are compared. Distances are negated, so that larger is more similar.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Metric {
    /// The cosine of the angle. A zero vector has none: its comparisons fail.
    #[default]
    Cosine,
    /// The inner product.
    Dot,
    /// Minus the Euclidean distance (not its square).
    L2,
    /// Minus the sum of absolute differences.
    L1,
}

impl Metric {
    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cosine => "cosine",
            Self::Dot => "dot",
            Self::L2 => "l2",
            Self::L1 => "l1",
        }
    }

    /// The score of two vectors of one length, summed in `f64`. It is the plain definition, for
    /// a matcher's [`score`](crate::Matcher::score); searches take a faster way.
    pub fn similarity(self, a: &[f32], b: &[f32]) -> f64 {
        let pairs = a.iter().zip(b).map(|(&a, &b)| (f64::from(a), f64::from(b)));
        match self {
            Self::L1 => -pairs.map(|(a, b)| (a - b).abs()).sum::<f64>(),
            Self::L2 => -pairs.map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt(),
            Self::Dot => pairs.map(|(a, b)| a * b).sum(),
            Self::Cosine => {
                let [ab, aa, bb] = pairs
                    .fold([0.0; 3], |[ab, aa, bb], (a, b)| [ab + a * b, aa + a * a, bb + b * b]);
                ab / (aa * bb).sqrt()
            }
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        [Self::Cosine, Self::Dot, Self::L2, Self::L1]
            .into_iter()
            .find(|metric| metric.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                Error::parameter("metric", format!("`{name}` is not cosine, dot, l2 or l1"))
            })
    }
}

/// A row-major `f32` matrix, a row a sample. The memory can be a `Vec`, a mapped file or a
/// caller's array; clones share it.
#[derive(Clone)]
pub struct Vectors {
    values: Arc<dyn AsRef<[f32]> + Send + Sync>,
    dimension: usize,
}

impl Vectors {
    /// Wraps `values` as rows of `dimension` numbers, without copying.
    pub fn new(
        values: impl AsRef<[f32]> + Send + Sync + 'static,
        dimension: usize,
    ) -> Result<Self> {
        let count = values.as_ref().len();
        if dimension == 0 || count % dimension != 0 {
            return Err(Error::Data(format!("{count} numbers do not make rows of {dimension}")));
        }
        Ok(Self { values: Arc::new(values), dimension })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.values().len() / self.dimension
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.values().is_empty()
    }

    /// The numbers in a row: at least 1.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// All rows, end to end.
    pub fn values(&self) -> &[f32] {
        (*self.values).as_ref()
    }

    /// One row; empty past the end.
    pub fn row(&self, index: usize) -> &[f32] {
        self.values().chunks_exact(self.dimension).nth(index).unwrap_or_default()
    }

    /// A copy of the given rows, in that order.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        let values: Vec<f32> = rows.iter().flat_map(|&row| self.row(row)).copied().collect();
        Self { values: Arc::new(values), dimension: self.dimension }
    }
}

impl fmt::Debug for Vectors {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Vectors({} x {})", self.len(), self.dimension)
    }
}
