//! What new impostors would do to each search.

use rankcast_core::Result;
use rayon::prelude::*;

use super::Search;
use super::tail::Tails;

/// Searches of today's gallery, with the tails that carry them to a larger one.
pub(super) struct Growth<'a> {
    searches: &'a [Search],
    pub tails: Tails,
    /// New impostors for each of today's.
    added: f64,
}

impl<'a> Growth<'a> {
    /// `sizes` are today's number of subjects and the target.
    pub fn fit(searches: &'a [Search], [today, target]: [usize; 2]) -> Result<Self> {
        let added = (target - today) as f64 / (today - 1) as f64;
        Ok(Self { searches, tails: Tails::fit(searches, today)?, added })
    }

    /// For each search, the chance that its mate is within each of the first `ranks` ranks.
    /// The number of new impostors above the mate is Poisson.
    pub fn within(&self, ranks: usize) -> Vec<Vec<f64>> {
        let within = |(at, search): (usize, &Search)| {
            let mut chances = vec![0.0; ranks];
            let Some((mate, above)) =
                search.mate.zip(search.above_mate()).filter(|&(_, above)| above < ranks)
            else {
                return chances;
            };
            let gap = search.impostors.get(above).map_or(0.0, |next| mate - next.score);
            for (expected, weight) in self.tails.expected_above(at, above, gap) {
                let mean = self.added * expected;
                let (mut term, mut sum) = (weight * (-mean).exp(), 0.0);
                for (chance, count) in chances[above..].iter_mut().zip(1..) {
                    sum += term;
                    *chance = (*chance + sum).min(1.0);
                    term *= mean / f64::from(count);
                }
            }
            chances
        };
        self.searches.par_iter().enumerate().map(within).collect()
    }

    /// The share of the searches in which an impostor would score above `threshold`.
    ///
    /// Whatever the tails say, it is at most what today's share, with one more search counted
    /// for chance, comes to if every new impostor is an independent try.
    pub fn false_positives(&self, threshold: f64) -> f64 {
        let chance = |(at, search): (usize, &Search)| match search.impostors.first() {
            None => 0.0,
            Some(best) if best.score > threshold => 1.0,
            Some(best) => {
                let nodes = self.tails.expected_above(at, 0, threshold - best.score);
                nodes.map(|(expected, weight)| -weight * (-self.added * expected).exp_m1()).sum()
            }
        };
        let chances: Vec<f64> = self.searches.par_iter().enumerate().map(chance).collect();
        let count = chances.len() as f64;
        let passes =
            |search: &&Search| search.impostors.first().is_some_and(|best| best.score > threshold);
        let today = (self.searches.iter().filter(passes).count() as f64 + 1.0) / (count + 1.0);
        (chances.iter().sum::<f64>() / count).min(1.0 - (1.0 - today).powf(1.0 + self.added))
    }
}

/// The pooled binomial model of rank 1: every impostor score of every probe is drawn from one
/// distribution F, and a mate with the score s wins with the chance `F(s)^(target - 1)`.
///
/// Scores below the end of a list are taken to be below the mate.
pub(super) fn pooled_binomial(mated: &[Search], [today, target]: [usize; 2]) -> f64 {
    let mut pool: Vec<f64> =
        mated.iter().flat_map(|search| &search.impostors).map(|c| c.score).collect();
    pool.par_sort_unstable_by(|a, b| b.total_cmp(a));
    let comparisons = mated.len() as f64 * (today - 1) as f64;
    let wins = |mate: f64| {
        let beaten = pool.partition_point(|&score| score >= mate) as f64 / comparisons;
        (1.0 - beaten).powf((target - 1) as f64)
    };
    mated.iter().filter_map(|search| search.mate).map(wins).sum::<f64>() / mated.len() as f64
}
