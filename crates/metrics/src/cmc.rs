//! Closed-set measures: those of the mated searches alone.

use serde::Serialize;

use crate::resample::Draws;
use crate::{Bootstrap, Figure, Outcome};

/// The cumulative match characteristic. Index 0 of each list is rank 1.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Cmc {
    /// The number of mated probes: the denominator.
    pub mated: usize,
    /// How many have their mate at this rank or better.
    pub hits: Vec<usize>,
    /// The same as a share of the mated probes.
    pub rates: Vec<f64>,
    /// The 95% interval of each share, resampled by subject.
    pub intervals: Vec<[f64; 2]>,
}

impl Cmc {
    /// The curve to `max_rank`, or as far as the longest list reaches. It is empty without a
    /// mated probe. A mate that is missing from a cut list is a miss at every rank.
    pub fn of(outcomes: &[Outcome], max_rank: usize, bootstrap: &Bootstrap) -> Self {
        let mated: Vec<&Outcome> = outcomes.iter().filter(|o| o.truth.mate().is_some()).collect();
        let reach = mated.iter().map(|o| (o.reach as usize).max(1)).max().unwrap_or(0);
        let mut found_at = vec![Vec::new(); reach.min(max_rank)];
        for (probe, outcome) in mated.iter().enumerate() {
            let index = outcome.rank.and_then(|rank| (rank as usize).checked_sub(1));
            index.and_then(|index| found_at.get_mut(index)).into_iter().for_each(|f| f.push(probe));
        }
        let draws = Draws::new(bootstrap, mated.iter().map(|outcome| outcome.group));
        let totals = draws.sums((0..mated.len()).map(|probe| (probe, 1.0)));
        let mut shares = vec![0.0; totals.len()];
        let mut cmc = Self { mated: mated.len(), ..Self::default() };
        let (mut hits, mut figure) = (0, draws.figure(0.0, mated.len(), Vec::new()));
        for found in found_at {
            if !found.is_empty() {
                hits += found.len();
                let added = draws.sums(found.into_iter().map(|probe| (probe, 1.0)));
                for ((share, added), total) in shares.iter_mut().zip(added).zip(&totals) {
                    *share = (*share + added / total).min(1.0);
                }
                figure =
                    draws.figure(hits as f64 / mated.len() as f64, mated.len(), shares.clone());
            }
            cmc.hits.push(hits);
            cmc.rates.push(figure.value);
            cmc.intervals.push(figure.interval);
        }
        cmc
    }

    /// The rate at `rank` (from 1), if the curve goes that far.
    pub fn at(&self, rank: usize) -> Option<Figure> {
        let index = rank.checked_sub(1)?;
        Some(Figure { value: *self.rates.get(index)?, interval: *self.intervals.get(index)? })
    }
}

/// The mean of [`Outcome::average_precision`] over the mated probes; `None` without any. With one
/// template a subject it is the mean reciprocal rank.
pub fn mean_average_precision(outcomes: &[Outcome], bootstrap: &Bootstrap) -> Option<Figure> {
    let mated = outcomes.iter().filter(|outcome| outcome.truth.mate().is_some());
    bootstrap.share(mated.map(|outcome| (outcome.group, outcome.average_precision)))
}
