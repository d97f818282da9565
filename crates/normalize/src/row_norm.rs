//! Normalising by traffic whose full rows are known.

use ndarray::{Array1, Array2, ArrayView1, Axis, Zip};
use rankcast_core::{Error, Result};
use rankcast_linalg::product;
use serde::{Deserialize, Serialize};

use crate::{CLIP, Whitener, failed};

/// The directions of the traffic that are modelled.
const RANK: usize = 128;
/// The directions that fill in the cells that were left out.
const FILLING_RANK: usize = 24;
/// The rounds in which the missing scores of a row are predicted from the others.
const FILLING_ROUNDS: usize = 5;
/// Every variance gets this share of the average one added.
const POOLED: f32 = 0.1;

/// What a row should look like if all its entries are impostors.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RowNorm {
    mean: Array1<f32>,
    deviation: Array1<f32>,
    whitener: Whitener,
    /// The whitener's diagonal.
    diagonal: Array1<f32>,
    /// The deviation of each column's error of prediction, in a row that was not learned from.
    error: Array1<f32>,
}

/// A row in the light of the traffic. A missing score is predicted from the others.
#[derive(Debug, Clone, PartialEq)]
pub struct NormalisedRow {
    /// The row as it was given, with its gaps filled.
    pub filled: Array1<f32>,
    /// Each score in its column's deviations from its column's mean.
    pub by_column: Array1<f32>,
    /// How far each score exceeds what the rest of the row predicts for it, in deviations.
    pub surprise: Array1<f32>,
    /// The deviation that `surprise` was divided by: large for a row unlike the traffic.
    pub misfit: f32,
}

impl RowNorm {
    /// Learns from [standardised](crate::StandardRow) rows, with NaN for each mate.
    ///
    /// Such a cell enters no statistic. Where the covariance needs it, it is predicted from the
    /// rest of its row: a 0 there would mark the columns of the subjects that were seen.
    pub fn fit(mut rows: Array2<f32>) -> Result<Self> {
        let known = rows.mapv(f32::is_finite);
        let counts = known.fold_axis(Axis(0), 0.0, |n, &is| n + f32::from(is)).mapv(|n| n.max(1.0));
        let means = |cells: &Array2<f32>, of: fn(f32) -> f32| {
            cells.fold_axis(Axis(0), 0.0, |sum, &cell| sum + of(cell)) / &counts
        };
        rows.mapv_inplace(|cell| if cell.is_finite() { cell } else { 0.0 });
        let mean = means(&rows, |cell| cell.min(2.0 * CLIP));
        Zip::from(&mut rows).and(&known).and_broadcast(&mean).for_each(|cell, &is, mean| {
            *cell = if is { (*cell - mean).clamp(-CLIP, CLIP) } else { 0.0 };
        });
        let deviation = pooled_deviation(means(&rows, |cell| cell * cell));
        rows /= &deviation;

        let (_, errors) = held_out_errors(&rows, FILLING_RANK)?;
        Zip::from(&mut rows).and(&known).and(&errors).for_each(|cell, &is, error| {
            *cell -= if is { 0.0 } else { error.clamp(-CLIP, CLIP) };
        });
        drop(errors);
        let (whitener, mut errors) = held_out_errors(&rows, RANK)?;
        Zip::from(&mut errors).and(&known).for_each(|error, &is| *error *= f32::from(is));
        for mut row in errors.rows_mut() {
            let size = root_mean_square(row.view(), f32::MAX);
            row /= size;
        }
        let error = pooled_deviation(means(&errors, |error| (error * error).min(25.0)));
        Ok(Self { mean, deviation, diagonal: diagonal(&whitener), whitener, error })
    }

    /// Normalises a standardised row.
    pub fn normalise(&self, row: &[f32]) -> Result<NormalisedRow> {
        for part in [&self.mean, &self.deviation, &self.diagonal, &self.error] {
            Error::check_size("scores in a row", part.len(), row.len())?;
        }
        let row = ArrayView1::from(row);
        let mut by_column =
            ((&row - &self.mean) / &self.deviation).mapv(|z| if z.is_finite() { z } else { 0.0 });
        let complete = row.iter().all(|score| score.is_finite());
        for _ in 0..if complete { 0 } else { FILLING_ROUNDS } {
            let unexplained = self.whitener.apply(by_column.clamp(-CLIP, CLIP).view())?;
            Zip::from(&mut by_column).and(row).and(&unexplained).for_each(|z, score, excess| {
                *z -= if score.is_finite() { 0.0 } else { *excess };
            });
        }
        let filled = &by_column * &self.deviation + &self.mean;
        // A strong mate must not drag the prediction of its neighbours along.
        let clipped = by_column.clamp(-CLIP, CLIP);
        let unexplained = self.whitener.apply(clipped.view())? / &self.diagonal;
        let mut surprise = (unexplained + &by_column - &clipped) / &self.error;
        Zip::from(&mut surprise).and(row).for_each(|z, score| *z *= f32::from(score.is_finite()));
        let scored = row.iter().filter(|score| score.is_finite()).count().max(1);
        let size = |limit| {
            root_mean_square(surprise.view(), limit)
                * (row.len().max(1) as f32 / scored as f32).sqrt()
        };
        let misfit = size(3.0 * size(f32::MAX));
        Ok(NormalisedRow { filled, by_column, surprise: surprise / misfit, misfit })
    }
}

/// The root mean square of values that are cut off at `limit`; never 0.
fn root_mean_square(values: ArrayView1<'_, f32>, limit: f32) -> f32 {
    let squares: f32 = values.iter().map(|value| value.abs().min(limit).powi(2)).sum();
    (squares / values.len().max(1) as f32).sqrt().max(1e-6)
}

fn pooled_deviation(variances: Array1<f32>) -> Array1<f32> {
    let pooled = variances.mean().filter(|&mean| mean > 1e-12).map_or(1.0, |mean| POOLED * mean);
    (variances + pooled).sqrt()
}

fn diagonal(whitener: &Whitener) -> Array1<f32> {
    whitener.discount.rows().into_iter().map(|row| (1.0 - row.dot(&row)).max(1e-3)).collect()
}

/// A whitener of `rows`, and the error of predicting each cell from the rest of its row by a ridge
/// regression that never saw the row. The closed form is exact at full rank.
fn held_out_errors(rows: &Array2<f32>, rank: usize) -> Result<(Whitener, Array2<f32>)> {
    let shrinkage = 2.0 * (rows.ncols() as f32 / rows.nrows().max(1) as f32).sqrt();
    let (whitener, floor) = Whitener::with_floor(rows.view(), rank, shrinkage)?;
    let along = whitener.discounted(rows.view())?;
    if along.is_empty() {
        return Ok((whitener, rows.clone()));
    }
    let mut errors = product(along.view(), whitener.discount.t()).map_err(failed)?;
    let taken = whitener.discount.pow2().sum_axis(Axis(0));
    let squares = along.pow2();
    let leverage = squares.dot(&(taken / (squares.sum_axis(Axis(0)) + f32::MIN_POSITIVE)));
    let free = leverage.mapv(|leverage| (1.0 - leverage).max(1e-3)).insert_axis(Axis(1));
    Zip::from(&mut errors)
        .and(rows)
        .and_broadcast(&free)
        .and_broadcast(&diagonal(&whitener))
        .for_each(|error, cell, free, diagonal| {
            let left = cell - *error;
            *error = left / (free * diagonal + left * left / floor);
        });
    Ok((whitener, errors))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::StandardNormal;
    use rankcast_core::seeded;

    use super::*;

    /// Rows in which the first 20 of 40 columns move together, and column 39 is a hub.
    fn traffic(count: usize) -> Array2<f32> {
        let mut rng = seeded(1, 0);
        let mut normal = || rng.sample::<f32, _>(StandardNormal);
        let light: Vec<f32> = (0..count).map(|_| normal()).collect();
        Array2::from_shape_fn((count, 40), |(row, column)| {
            0.3 * normal() + light[row] * f32::from(column < 20) + 2.0 * f32::from(column == 39)
        })
    }

    #[test]
    fn a_hub_and_a_lit_group_are_no_surprise() {
        let norm = RowNorm::fit(traffic(300)).unwrap();
        let mut row = [0.0; 40];
        row[..20].fill(2.5);
        (row[30], row[39]) = (1.2, 2.0);
        let found = norm.normalise(&row).unwrap();
        assert!(found.by_column[39].abs() < 0.3 && found.by_column[0] > 2.0);
        assert!((0..40).all(|at| at == 30 || found.surprise[at] < found.surprise[30] / 2.0));
        assert!(norm.normalise(&row[1..]).is_err());
        row[..5].fill(f32::NAN);
        assert!((norm.normalise(&row).unwrap().filled[0] - 2.5).abs() < 0.6);
    }

    #[test]
    fn the_closed_form_equals_a_regression_without_the_row() {
        let rows = traffic(12);
        let (_, errors) = held_out_errors(&rows, 40).unwrap();
        let ridge = f64::from(2.0 * (40.0f32 / 12.0).sqrt() * rows.pow2().sum() / 40.0);
        let rows = rows.mapv(f64::from);
        let (seen, target) = (rows.slice(ndarray::s![1.., 1..]), rows.slice(ndarray::s![1.., ..1]));
        let system = seen.t().dot(&seen) + Array2::<f64>::eye(39) * ridge;
        let slopes = rankcast_linalg::solve_positive(system.view(), seen.t().dot(&target).view());
        let predicted = (&rows.slice(ndarray::s![0, 1..]) * &slopes.unwrap().column(0)).sum();
        assert!((rows[(0, 0)] - predicted - f64::from(errors[(0, 0)])).abs() < 1e-4);
    }

    #[test]
    fn no_traffic_and_failed_columns_stay_finite() {
        for rows in [Array2::zeros((0, 3)), Array2::from_elem((4, 3), f32::NAN)] {
            let found = RowNorm::fit(rows).unwrap().normalise(&[1.0, f32::NAN, -1.0]).unwrap();
            assert_eq!(found.by_column.to_vec(), [1.0, 0.0, -1.0]);
            assert!(found.surprise.iter().all(|z| z.is_finite()));
        }
    }
}
