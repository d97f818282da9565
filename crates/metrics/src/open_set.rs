//! Open-set measures: FNIR against FPIR.

use rankcast_core::Truth;

use crate::resample::Draws;
use crate::tradeoff::{allowance, resolve, thin};
use crate::{AtRate, Bootstrap, OperatingPoint, Outcome};

/// Labelled searches, sorted for questions about a score threshold.
///
/// FPIR is the share of non-mated searches whose top score passes. FNIR at rank R is the share of
/// mated searches whose mate is below rank R or does not pass.
pub struct OpenSet<'a> {
    outcomes: &'a [Outcome],
    /// The top score and the index of each non-mated search, best first.
    strangers: Vec<(f64, usize)>,
    /// The mate's score and the index of each mated search, best first.
    mated: Vec<(f64, usize)>,
}

impl<'a> OpenSet<'a> {
    /// Sorts the outcomes. A missing score passes no threshold.
    pub fn new(outcomes: &'a [Outcome]) -> Self {
        let (mut strangers, mut mated) = (Vec::new(), Vec::new());
        for (index, outcome) in outcomes.iter().enumerate() {
            match outcome.truth {
                Truth::Stranger => strangers.push((outcome.top_score.unwrap_or(f64::MIN), index)),
                Truth::Mated(_) => mated.push((outcome.mate_score.unwrap_or(f64::MIN), index)),
                Truth::Unlabelled => {}
            }
        }
        for side in [&mut strangers, &mut mated] {
            side.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        }
        Self { outcomes, strangers, mated }
    }

    /// FPIR at a threshold; undefined without a non-mated search.
    pub fn fpir(&self, threshold: f64) -> Option<f64> {
        let count = self.strangers.len();
        (count > 0).then(|| passing(&self.strangers, threshold) as f64 / count as f64)
    }

    /// FNIR at a threshold and a rank; undefined without a mated search.
    pub fn fnir(&self, threshold: f64, rank: usize) -> Option<f64> {
        (!self.mated.is_empty()).then(|| self.point(&self.found(rank), threshold).false_negative)
    }

    /// FNIR at `rank`, at the lowest threshold whose FPIR is at most `fpir`. Each resample of the
    /// interval sets its own threshold.
    pub fn fnir_at_fpir(&self, fpir: f64, rank: usize, bootstrap: &Bootstrap) -> AtRate {
        let allowed = match resolve(fpir, self.strangers.len() as u64, self.mated.len() as u64) {
            Ok(allowed) => (allowed as usize).min(self.strangers.len()),
            Err(reason) => return reason,
        };
        let found = self.found(rank);
        let point = self.point(&found, self.threshold_passing(allowed));
        let hits = passing(&found, point.threshold);

        let draws = Draws::new(bootstrap, self.outcomes.iter().map(|outcome| outcome.group));
        let sums = |side: &[(f64, usize)]| draws.sums(side.iter().map(|&(_, index)| (index, 1.0)));
        let (strangers, mated) = (sums(&self.strangers), sums(&self.mated));
        let (alarms, successes) = (sums(&self.strangers[..allowed]), sums(&found[..hits]));
        // A resample's threshold lies near the measured one, so it is reached in a short walk.
        let resample = |draw: usize| {
            let times = |&(_, index): &(f64, usize)| draws.times(index, draw);
            let (limit, mut at, mut sum) =
                (allowance(fpir, strangers[draw]), allowed, alarms[draw]);
            while sum > limit {
                at -= 1;
                sum -= times(&self.strangers[at]);
            }
            while let Some(next) = self.strangers.get(at).map(times).filter(|n| sum + n <= limit) {
                at += 1;
                sum += next;
            }
            let now = passing(&found, self.threshold_passing(at));
            let change: f64 = found[now.min(hits)..now.max(hits)].iter().map(times).sum();
            1.0 - (successes[draw] + if now > hits { change } else { -change }) / mated[draw]
        };
        let usable = (0..mated.len()).filter(|&draw| strangers[draw] > 0.0);
        let figure =
            draws.figure(point.false_negative, self.mated.len(), usable.map(resample).collect());
        AtRate::Measured { point, interval: Some(figure.interval) }
    }

    /// The DET curve at `rank`, by rising FPIR, thinned for plotting. It is empty unless there are
    /// both mated and non-mated searches.
    pub fn det(&self, rank: usize) -> Vec<OperatingPoint> {
        if self.strangers.is_empty() || self.mated.is_empty() {
            return Vec::new();
        }
        let found = self.found(rank);
        let thresholds = (0..=self.strangers.len()).map(|count| self.threshold_passing(count));
        thin(thresholds.map(|threshold| self.point(&found, threshold)))
    }

    /// The lowest threshold that at most `count` non-mated searches pass.
    fn threshold_passing(&self, count: usize) -> f64 {
        self.strangers.get(count).map_or(f64::MIN, |&(score, _)| score)
    }

    fn found(&self, rank: usize) -> Vec<(f64, usize)> {
        self.mated.iter().copied().filter(|&(_, at)| self.outcomes[at].is_within(rank)).collect()
    }

    fn point(&self, found: &[(f64, usize)], threshold: f64) -> OperatingPoint {
        let missed = self.mated.len() - passing(found, threshold);
        OperatingPoint {
            threshold,
            false_positive: self.fpir(threshold).unwrap_or(f64::NAN),
            false_negative: missed as f64 / self.mated.len() as f64,
        }
    }
}

fn passing(best_first: &[(f64, usize)], threshold: f64) -> usize {
    best_first.partition_point(|&(score, _)| score > threshold)
}
