//! Bins of a signal, and weighted counts in them.

use serde::{Deserialize, Serialize};

/// Bins that each hold about the same number of the values that they were made from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Bins {
    cuts: Vec<f64>,
}

impl Bins {
    /// At most `count` bins, none of them empty: equal values share one.
    pub fn of(mut values: Vec<f64>, count: usize) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        let mut cuts: Vec<f64> =
            (1..count).filter_map(|at| values.get(values.len() * at / count).copied()).collect();
        cuts.dedup();
        cuts.retain(|cut| Some(cut) != values.first());
        Self { cuts }
    }

    pub fn count(&self) -> usize {
        self.cuts.len() + 1
    }

    pub fn find(&self, value: f64) -> usize {
        self.cuts.partition_point(|&cut| cut <= value)
    }

    /// The sum of the weights in each bin, of `(value, weight)` pairs.
    pub fn sums(&self, values: impl IntoIterator<Item = (f64, f64)>) -> Vec<f64> {
        let mut sums = vec![0.0; self.count()];
        values.into_iter().for_each(|(value, weight)| sums[self.find(value)] += weight);
        sums
    }
}

/// The mean of `values` under `weights`.
pub(super) fn weighted_mean(values: impl IntoIterator<Item = f64>, weights: &[f64]) -> f64 {
    let sum: f64 = values.into_iter().zip(weights).map(|(value, weight)| value * weight).sum();
    sum / weights.iter().sum::<f64>()
}
