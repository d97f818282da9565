//! The gallery's vectors, and the one definition of a score.

use rankcast_core::{Candidate, Error, Metric, Result, Roster, Vectors};
use rayon::prelude::*;

use crate::sums::{self, Gap, Product, SquaredGap};

/// Below this share of `‖p‖² + ‖g‖²`, a squared distance is summed from the differences, since
/// `‖p‖² + ‖g‖² - 2 p·g` has lost four of its sixteen digits.
const CANCELLATION: f64 = 1e-4;

pub(crate) struct Gallery {
    pub vectors: Vectors,
    pub roster: Roster,
    pub metric: Metric,
    /// Each entry's [`square`].
    pub squares: Vec<f64>,
    /// How many entries fail every comparison.
    pub failed: usize,
}

/// A vector's squared length, or NaN if its comparisons fail.
pub(crate) fn square(vector: &[f32], metric: Metric) -> f64 {
    let square = sums::pair::<Product>(vector, vector);
    if square.is_finite() && (square > 0.0 || metric != Metric::Cosine) { square } else { f64::NAN }
}

impl Gallery {
    pub fn new(vectors: Vectors, roster: Roster, metric: Metric) -> Result<Self> {
        Error::check_size("gallery labels", vectors.len(), roster.len())?;
        let rows = vectors.values().par_chunks_exact(vectors.dimension()).with_min_len(1024);
        let squares: Vec<f64> = rows.map(|row| square(row, metric)).collect();
        let failed = squares.iter().filter(|square| square.is_nan()).count();
        Ok(Self { vectors, roster, metric, squares, failed })
    }

    pub fn len(&self) -> usize {
        self.squares.len()
    }

    pub fn dimension(&self) -> usize {
        self.vectors.dimension()
    }

    #[inline]
    pub fn row(&self, entry: usize) -> &[f32] {
        &self.vectors.values()[entry * self.dimension()..][..self.dimension()]
    }

    /// The score of each probe against each of `entries`, a probe's scores side by side; NaN
    /// where the comparison fails.
    pub fn scores(&self, probes: &[&[f32]], entries: &[u32]) -> Vec<f64> {
        let (values, dimension) = (self.vectors.values(), self.dimension());
        let rows: Vec<_> = entries
            .iter()
            .map(|&entry| &values[entry as usize * dimension..][..dimension])
            .collect();
        let squares: Vec<_> = entries.iter().map(|&entry| self.squares[entry as usize]).collect();
        let mut scores = match self.metric {
            Metric::L1 => sums::table::<Gap>(probes, &rows),
            _ => sums::table::<Product>(probes, &rows),
        };
        for (probe, sums) in probes.iter().zip(scores.chunks_mut(rows.len().max(1))) {
            self.finish(probe, square(probe, self.metric), &rows, &squares, sums);
        }
        scores
    }

    /// The score of one entry against another, equal to that of [`Self::scores`].
    pub fn score(&self, probe: usize, entry: usize) -> f64 {
        let (a, b) = (self.row(probe), self.row(entry));
        let mut sum = [match self.metric {
            Metric::L1 => sums::pair::<Gap>(a, b),
            _ => sums::pair::<Product>(a, b),
        }];
        self.finish(a, self.squares[probe], &[b], &[self.squares[entry]], &mut sum);
        sum[0]
    }

    /// The best `k` of some `(entry, score)` pairs, best first. Failed comparisons are left out.
    pub fn best(&self, list: impl Iterator<Item = (u32, f64)>, k: usize) -> Vec<Candidate> {
        let subjects = self.roster.subject_of();
        let mut top: Vec<_> = list
            .filter(|(_, score)| !score.is_nan())
            .map(|(entry, score)| Candidate { entry, subject: subjects[entry as usize], score })
            .collect();
        if top.len() > k {
            top.select_nth_unstable_by(k, Candidate::best_first);
            top.truncate(k);
        }
        top.sort_unstable_by(Candidate::best_first);
        top.to_vec()
    }

    /// Turns a probe's sums into scores.
    #[inline]
    fn finish(&self, probe: &[f32], own: f64, rows: &[&[f32]], squares: &[f64], sums: &mut [f64]) {
        let pairs = sums.iter_mut().zip(squares);
        // Zero times the squares is NaN for a failed vector, and otherwise changes nothing.
        match self.metric {
            Metric::Cosine => pairs.for_each(|(sum, other)| {
                *sum = (*sum / (own * other).sqrt()).clamp(-1.0, 1.0);
            }),
            Metric::Dot => pairs.for_each(|(sum, other)| *sum += 0.0 * (own + other)),
            Metric::L1 => pairs.for_each(|(sum, other)| *sum = 0.0 * (own + other) - *sum),
            Metric::L2 => pairs.zip(rows).for_each(|((sum, other), row)| {
                let mut squared = own + other - 2.0 * *sum;
                if squared < CANCELLATION * (own + other) {
                    squared = sums::pair::<SquaredGap>(probe, row);
                }
                *sum = 0.0 - squared.sqrt();
            }),
        }
    }
}
