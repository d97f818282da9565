//! The choice of C and γ by cross-validation over subjects.

use rankcast_calibrate::{cross_fit_rows, subject_folds};
use rankcast_core::Result;
use rankcast_metrics::Ranking;
use rayon::prelude::*;

use crate::MachineParams;
use crate::sample::Sample;

const FOLDS: usize = 3;

/// The most rows of each class that the choice is made on.
const MOST_ROWS: usize = 600;

/// Pairs of γ × features and C × γ × features, smoothest first. While γ is small the machine is
/// nearly linear and depends on the product alone, so the grid is laid out along it.
const GRID: [(f64, f64); 8] = [
    (0.01, 0.1),
    (0.01, 1.0),
    (0.01, 0.01),
    (0.01, 10.0),
    (0.1, 0.1),
    (0.1, 1.0),
    (0.1, 10.0),
    (1.0, 1.0),
];

/// The settings with the best held-out AUC. Of equals, and where there are too few subjects or
/// failures to measure one, the first of the grid.
pub(crate) fn choose(sample: &Sample, seed: u64) -> Result<MachineParams> {
    let grid = GRID.map(|(width, product)| MachineParams {
        cost: product / width,
        gamma: width / sample.points.ncols() as f64,
        ..MachineParams::default()
    });
    let sample = sample.draw((0..sample.correct.len()).map(|row| (row, 1.0)), MOST_ROWS, seed);
    let folds = subject_folds(&sample.groups, FOLDS, seed);
    if folds.iter().all(|&fold| fold == 0) {
        return Ok(grid[0]);
    }
    let auc = |&params: &MachineParams| {
        let values = cross_fit_rows(&folds, |split| {
            let train = sample.select(&split.train);
            if !train.has_both_classes() {
                return Ok(vec![0.0; split.test.len()]);
            }
            train.fit(params)?.decision_values(sample.select(&split.test).points.view())
        })?;
        Ok(Ranking::new(values.into_iter().zip(sample.correct.iter().copied()))
            .auc()
            .unwrap_or(0.0))
    };
    let aucs = grid.par_iter().map(auc).collect::<Result<Vec<f64>>>()?;
    let best = (0..grid.len()).fold(0, |best, at| if aucs[at] > aucs[best] { at } else { best });
    Ok(grid[best])
}
