//! Normalising a full row by its own scores.

use crate::CLIP;

/// The distance between the first and the ninth decile of a standard normal distribution.
const DECILE_RANGE: f64 = 2.563;
/// No standardised score is larger, so that sums of squares stay finite.
const LARGEST: f64 = 1e6;

/// A row of scores in deviations from its mean. Both are taken after outliers are pulled in, so
/// neither a strong mate nor a matcher's code for "no match", such as -1, moves them.
#[derive(Debug, Clone, PartialEq)]
pub struct StandardRow {
    /// The standardised scores; NaN where the comparison failed.
    pub values: Vec<f32>,
    /// The mean, in the scores' unit.
    pub mean: f64,
    /// The deviation, in the scores' unit: 0 if the scores are all equal, and the values all 0.
    pub deviation: f64,
}

impl StandardRow {
    /// Standardises the finite scores of `row`.
    pub fn new(row: &[f64]) -> Self {
        let mut finite: Vec<f64> = row.iter().copied().filter(|score| score.is_finite()).collect();
        let (low, high) = fences(&mut finite);
        let count = finite.len().max(1) as f64;
        let pulled_in = finite.iter().map(|score| score.max(low).min(high));
        let mean = pulled_in.clone().map(|score| score / count).sum::<f64>();
        let variance = pulled_in.map(|score| (score - mean).powi(2)).sum::<f64>() / count;
        let deviation = if low < high && variance.is_finite() { variance.sqrt() } else { 0.0 };
        let scale = if deviation > 0.0 { deviation.recip() } else { 0.0 };
        let standardise = |&score: &f64| match score.is_finite() {
            true => ((score.max(low) - mean) * scale).clamp(-LARGEST, LARGEST) as f32,
            false => f32::NAN,
        };
        Self { values: row.iter().map(standardise).collect(), mean, deviation }
    }
}

/// The range outside which a score is an outlier.
fn fences(scores: &mut [f64]) -> (f64, f64) {
    let count = scores.len();
    if count == 0 {
        return (0.0, 0.0);
    }
    let mut nth = |at: usize| *scores.select_nth_unstable_by(at, f64::total_cmp).1;
    let (median, low, high) = (nth(count / 2), nth(count / 10), nth(count - 1 - count / 10));
    if high > low {
        let reach = f64::from(CLIP) * (high - low) / DECILE_RANGE;
        (median - reach, median + reach)
    } else {
        // Most scores are equal, as when a matcher gives 0 to all but a few entries.
        (nth(0), nth(count - 1))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_row_without_outliers_gets_its_plain_z_scores() {
        let row = StandardRow::new(&[2.0, 4.0, 4.0, 4.0, f64::NAN, 5.0, 5.0, 7.0, 9.0]);
        assert_eq!((row.mean, row.deviation, row.values[8]), (5.0, 2.0, 2.0));
        assert!(row.values[4].is_nan());
    }

    #[test]
    fn the_size_of_an_outlier_moves_no_other_score() {
        let with = |outlier| (0..50).map(f64::from).chain([outlier]).collect::<Vec<_>>();
        let [near, far] = [-1e3, -1e9].map(|outlier| StandardRow::new(&with(outlier)));
        assert_eq!(near, far);
    }

    #[test]
    fn flat_and_sparse_rows_stay_finite() {
        assert_eq!(StandardRow::new(&[0.3; 7]).values, [0.0; 7]);
        assert!(StandardRow::new(&[]).values.is_empty());
        let sparse: Vec<f64> = (0..26).map(|entry| f64::from(entry == 3)).collect();
        assert!((StandardRow::new(&sparse).values[3] - 5.0).abs() < 1e-6);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn ignores_scale_and_shift(row in prop::collection::vec(-9.0..9.0f64, 2..80), scale in 1e-3..1e3f64) {
            let moved: Vec<f64> = row.iter().map(|score| score * scale + 50.0).collect();
            for (a, b) in StandardRow::new(&row).values.iter().zip(StandardRow::new(&moved).values) {
                prop_assert!((a - b).abs() < 1e-4);
            }
        }
    }
}
