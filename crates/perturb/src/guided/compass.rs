//! Reads from one search which way its probe is misaligned.
//!
//! A probe that is shifted or scaled looks a little more like some gallery entries and less like
//! others, whoever it shows. So a linear map from its scores, or its vector, estimates the move to
//! its best alignment, as an active appearance model does from pixels.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use rankcast_core::{Context, Error, Evidence, Needs, Result, RowStats};
use rankcast_linalg::{product_f64, solve_positive};
use serde::{Deserialize, Serialize};

use crate::offsets::moved;
use crate::{ORIGIN, Offset};

/// The most gallery entries whose scores are read.
const MOST_ENTRIES: usize = 384;
/// The longest vector that is read.
const LONGEST_VECTOR: usize = 1024;
/// Standardised scores are cut off here, so that the mate's peak tells nothing.
const CLIP: f64 = 3.0;
/// The ridge penalties tried, as shares of the mean variance of a feature.
const PENALTIES: [f64; 4] = [0.02, 0.2, 2.0, 20.0];

/// What is read from a search.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Reading {
    /// The probe's vector, of this length, scaled to unit length.
    Vector(usize),
    /// The standardised scores of every `stride`-th fitted entry.
    Scores { count: usize, stride: usize },
    /// Candidate lists alone say too little.
    Nothing,
}

impl Reading {
    pub fn of(offered: &Needs, context: &Context<'_>) -> Self {
        let dimension = context.vectors.map(|(vectors, _)| vectors.dimension());
        match dimension.filter(|&dimension| offered.vectors && dimension <= LONGEST_VECTOR) {
            Some(dimension) => Self::Vector(dimension),
            None if offered.row => {
                let stride = context.roster.len().div_ceil(MOST_ENTRIES).max(1);
                Self::Scores { count: context.roster.len().div_ceil(stride), stride }
            }
            None => Self::Nothing,
        }
    }

    pub fn needs(&self) -> Needs {
        let (vectors, row) = (matches!(self, Self::Vector(_)), matches!(self, Self::Scores { .. }));
        Needs { vectors, row, ..Needs::list(2) }
    }

    fn len(&self) -> usize {
        match *self {
            Self::Vector(count) | Self::Scores { count, .. } => count.min(LONGEST_VECTOR),
            Self::Nothing => 0,
        }
    }

    /// The features of a search, unless it lacks them. One that is unknown is NaN.
    pub fn features(&self, context: &Context<'_>, search: &Evidence) -> Option<Vec<f64>> {
        match *self {
            Self::Vector(dimension) => {
                let vector = search.vector.as_ref().filter(|vector| vector.len() == dimension)?;
                let length = vector.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>().sqrt();
                length.is_normal().then(|| vector.iter().map(|&x| f64::from(x) / length).collect())
            }
            Self::Scores { stride, .. } => {
                let mut scores = vec![f64::NAN; self.len()];
                for (entry, &score) in (0..).zip(search.row.as_ref()?) {
                    let fitted = context.fitted_index(entry).map(|index| index as usize);
                    let slot = fitted.filter(|index| index.checked_rem(stride) == Some(0));
                    if let Some(slot) = slot.and_then(|index| scores.get_mut(index / stride)) {
                        *slot = score;
                    }
                }
                let stats = RowStats::of(scores.iter().copied()).filter(|s| s.deviation > 0.0)?;
                let standard =
                    |score| f64::clamp((score - stats.mean) / stats.deviation, -CLIP, CLIP);
                Some(scores.into_iter().map(standard).collect())
            }
            Self::Nothing => None,
        }
    }
}

/// One search to learn from.
pub(super) struct Bearing {
    pub features: Vec<f64>,
    /// The move from the search's offset to the best one found for its probe.
    pub correction: Offset,
    pub fold: usize,
}

/// A ridge regression from a [`Reading`] to a correction.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Compass {
    reading: Reading,
    /// For each feature, its mean and its effect.
    terms: Vec<(f64, Offset)>,
    /// The correction at the mean.
    bias: Offset,
}

impl Compass {
    pub fn needs(&self) -> Needs {
        self.reading.needs()
    }

    /// The estimated move to the best alignment; no move if the search does not tell.
    pub fn correction(&self, context: &Context<'_>, search: &Evidence) -> Offset {
        let read = self.reading.features(context, search).map(|features| self.apply(&features));
        read.filter(|offset| offset.iter().all(|x| x.is_finite())).unwrap_or(ORIGIN)
    }

    fn apply(&self, features: &[f64]) -> Offset {
        let known = features.iter().zip(&self.terms).filter(|(value, _)| value.is_finite());
        known.fold(self.bias, |sum, (value, &(mean, effect))| moved(sum, effect, value - mean))
    }

    /// The compass from all bearings, and one without each fold. The penalty is the one that
    /// does best on held-out folds; if none beats standing still, the compass is blank.
    pub fn fit(reading: Reading, bearings: &[Bearing], folds: usize) -> Result<(Self, Vec<Self>)> {
        let blank = Self { reading: Reading::Nothing, terms: Vec::new(), bias: ORIGIN };
        let mut best = (held_out_error(bearings, |_| &blank), None, vec![blank.clone(); folds]);
        if bearings.is_empty() {
            return Ok((blank, best.2));
        }
        let width = reading.len();
        let centre = |at: usize| {
            let values = bearings.iter().map(move |bearing| bearing.features[at]);
            RowStats::of(values).map_or(0.0, |stats| stats.mean)
        };
        let centres: Vec<f64> = (0..width).map(centre).collect();
        let sums = (0..folds).map(|fold| moments(bearings, fold, &centres));
        let sums: Vec<_> = sums.collect::<Result<_>>()?;
        let total = sums.iter().fold(Array2::zeros((width + 5, width + 5)), |all, one| all + one);
        let solve = |sums: ArrayView2<'_, f64>, penalty| {
            Self::solve(&reading, sums, &centres, penalty).unwrap_or_else(|| blank.clone())
        };
        for penalty in PENALTIES {
            let without: Vec<_> =
                sums.iter().map(|own| solve((&total - own).view(), penalty)).collect();
            let error = held_out_error(bearings, |fold| without.get(fold).unwrap_or(&blank));
            if error < best.0 {
                best = (error, Some(penalty), without);
            }
        }
        Ok((best.1.map_or(blank.clone(), |penalty| solve(total.view(), penalty)), best.2))
    }

    fn solve(
        reading: &Reading,
        sums: ArrayView2<'_, f64>,
        centres: &[f64],
        penalty: f64,
    ) -> Option<Self> {
        let width = centres.len();
        let count = Some(sums[[width + 4, width + 4]]).filter(|&count| count >= 2.0)?;
        let means: Array1<f64> = &sums.row(width + 4) / count;
        let covariance = &sums / count - &means.view().insert_axis(Axis(1)) * &means;
        let mut inputs = covariance.slice(s![..width, ..width]).to_owned();
        let ridge = penalty * inputs.diag().mean()?;
        inputs.diag_mut().mapv_inplace(|variance| variance + ridge);
        let effects =
            solve_positive(inputs.view(), covariance.slice(s![..width, width..width + 4]));
        let effects = effects.ok()?;
        let term = |at| (centres[at] + means[at], std::array::from_fn(|axis| effects[[at, axis]]));
        let bias = std::array::from_fn(|axis| means[width + axis]);
        Some(Self { reading: reading.clone(), terms: (0..width).map(term).collect(), bias })
    }
}

/// The sums of products of a fold's rows `[features - centres, correction, 1]`.
fn moments(bearings: &[Bearing], fold: usize, centres: &[f64]) -> Result<Array2<f64>> {
    let own: Vec<_> = bearings.iter().filter(|bearing| bearing.fold == fold).collect();
    let rows = Array2::from_shape_fn((own.len(), centres.len() + 5), |(row, at)| {
        match at.checked_sub(centres.len()) {
            None => {
                Some(own[row].features[at] - centres[at]).filter(|x| x.is_finite()).unwrap_or(0.0)
            }
            Some(axis) => own[row].correction.get(axis).copied().unwrap_or(1.0),
        }
    });
    product_f64(rows.t(), rows.view()).map_err(|cause| Error::Data(cause.to_string()))
}

fn held_out_error<'a>(bearings: &[Bearing], of_fold: impl Fn(usize) -> &'a Compass) -> f64 {
    let error = |bearing: &Bearing| {
        let guess = of_fold(bearing.fold).apply(&bearing.features);
        crate::offsets::distance(guess, bearing.correction).powi(2)
    };
    bearings.iter().map(error).sum()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rankcast_core::{Roster, seeded};

    use super::*;

    fn bearings(correction: impl Fn(&[f64], f64) -> Offset) -> Vec<Bearing> {
        let mut rng = seeded(3, 0);
        let bearing = |index: usize| {
            let features: Vec<f64> = (0..6).map(|_| rng.random_range(4.0..6.0)).collect();
            let correction = correction(&features, rng.random_range(-1.0..1.0));
            Bearing { features, correction, fold: index % 3 }
        };
        (0..300).map(bearing).collect()
    }

    #[test]
    fn it_recovers_a_linear_map_and_takes_unknown_features_at_their_mean() {
        let known = bearings(|x, _| [x[0] - 5.0, 0.0, x[1] - x[2], 0.5]);
        let (compass, _) = Compass::fit(Reading::Vector(6), &known, 3).unwrap();
        let guess = compass.apply(&[6.0, 5.5, 5.0, f64::NAN, 4.0, 6.0]);
        assert!(crate::offsets::distance(guess, [1.0, 0.0, 0.5, 0.5]) < 0.05, "{guess:?}");
    }

    #[test]
    fn noise_teaches_it_nothing_and_a_fold_never_sees_its_own_rows() {
        let mut noise = bearings(|_, noise| [noise, 0.0, 0.0, 0.0]);
        let (compass, _) = Compass::fit(Reading::Vector(6), &noise, 3).unwrap();
        assert!(compass.apply(&[6.0; 6])[0].abs() < 0.05);

        noise.iter_mut().for_each(|bearing| bearing.correction[1] = bearing.features[0]);
        let before = Compass::fit(Reading::Vector(6), &noise, 3).unwrap().1;
        noise.iter_mut().filter(|one| one.fold == 0).for_each(|one| one.correction[2] = 0.1);
        let after = Compass::fit(Reading::Vector(6), &noise, 3).unwrap().1;
        assert!((after[0].bias[2] - before[0].bias[2]).abs() < 1e-9 && after[1].bias[2] > 0.04);
    }

    #[test]
    fn scores_are_read_by_fitted_entry() {
        let (roster, reading) = (Roster::numbered(4), Reading::Scores { count: 3, stride: 1 });
        let search = Evidence::from_row(&[9.0, 3.0, 1.0, 7.0], &roster, &Needs::full_row(2));
        let fitted = [None, Some(2), Some(0), None];
        let context = Context { fitted: Some(&fitted), ..Context::new(&roster) };
        let features = reading.features(&context, &search).unwrap();
        assert!(features[0] == -1.0 && features[1].is_nan() && features[2] == 1.0);
    }
}
