//! The equally weighted examples that a machine is fitted to.

use ndarray::{Array2, Axis};
use rand::seq::SliceRandom;
use rankcast_core::{Result, seeded};

use crate::{Machine, MachineParams};

/// Labelled rows of features.
pub(crate) struct Sample {
    pub points: Array2<f32>,
    pub correct: Vec<bool>,
    /// The subject of each row.
    pub groups: Vec<u32>,
}

impl Sample {
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            points: self.points.select(Axis(0), rows),
            correct: rows.iter().map(|&row| self.correct[row]).collect(),
            groups: rows.iter().map(|&row| self.groups[row]).collect(),
        }
    }

    /// At most `most` rows of each class, each drawn in proportion to its weight.
    ///
    /// The solver has one cost a class, so this is how weights reach it. The draw is systematic:
    /// equal weights that fit within the limit give every row once.
    pub fn draw(
        &self,
        weights: impl IntoIterator<Item = (usize, f64)>,
        most: usize,
        seed: u64,
    ) -> Self {
        let mut weighted: Vec<_> = weights.into_iter().filter(|(_, w)| *w > 0.0).collect();
        weighted.shuffle(&mut seeded(seed, 0));
        let mut rows = Vec::new();
        for label in [false, true] {
            let class = weighted.iter().filter(|(row, _)| self.correct[*row] == label);
            let total: f64 = class.clone().map(|(_, weight)| weight).sum();
            let typical: f64 = class.clone().map(|(_, weight)| weight / total * weight).sum();
            let unit = typical.max(total / most as f64);
            let mut owed = 0.5;
            for &(row, weight) in class {
                owed += weight / unit;
                rows.extend(std::iter::repeat_n(row, owed as usize));
                owed = owed.fract();
            }
        }
        rows.sort_unstable();
        self.select(&rows)
    }

    pub fn has_both_classes(&self) -> bool {
        self.correct.contains(&true) && self.correct.contains(&false)
    }

    /// Fits a machine in which both classes have the same total cost. Otherwise a rare class
    /// leaves every decision value near 1, on a scale that changes from fold to fold.
    pub fn fit(&self, params: MachineParams) -> Result<Machine> {
        let count = |label| self.correct.iter().filter(|&&correct| correct == label).count();
        let weight = |label| self.correct.len() as f64 / (2 * count(label).max(1)) as f64;
        MachineParams { class_weights: [false, true].map(weight), ..params }
            .fit(self.points.view(), &self.correct)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(weight: impl Fn(usize) -> f64, most: usize) -> Vec<u32> {
        let correct = (0..300).map(|row| row >= 200).collect();
        let all = Sample { points: Array2::zeros((300, 1)), correct, groups: (0..300).collect() };
        all.draw((0..300).map(|row| (row, weight(row))), most, 1).groups
    }

    #[test]
    fn rows_are_drawn_in_proportion_to_their_weights() {
        assert_eq!(drawn(|_| 0.3, 200), (0..300).collect::<Vec<_>>());
        assert_eq!(drawn(|_| 1.0, 40).len(), 80);
        let rows = drawn(|row| [1.0, 0.2, 0.0, 1.0][row / 75], 200);
        let count = |part: u32| rows.iter().filter(|&&row| row / 75 == part).count() as f64;
        assert!((count(1) / count(0) - 0.2).abs() < 0.08);
        assert_eq!((count(2), count(3)), (0.0, 75.0));
    }
}
