//! What the experiments measure.

use rankcast::metrics::Figure;
use serde::Serialize;

use super::trial::{SETS, Trial, Trials};
use crate::Source;

/// Table 1 and Figures 3 to 7.
#[derive(Debug, Clone, Serialize)]
pub struct Riopka {
    /// What they were measured on.
    pub source: Source,
    /// The draws of the eye noise for each probe and deviation.
    pub seeds: usize,
    /// The results of each matcher.
    pub matchers: Vec<MatcherResult>,
}

/// The results of one matcher.
#[derive(Debug, Clone, Serialize)]
pub struct MatcherResult {
    /// Its name.
    pub matcher: String,
    /// Table 1.
    pub network: NetworkResult,
    /// Figures 3 to 6: a condition for each deviation of the eye noise, named by its pixels.
    pub noise: Vec<Condition>,
    /// Figure 7: a condition for each simulated time of day, with SCALE alone.
    pub long_range: Vec<Condition>,
}

/// A row of Table 1.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct NetworkResult {
    /// The input, hidden and output nodes.
    pub nodes: [usize; 3],
    /// The learning rate, the momentum and the slope of the sigmoid.
    pub constants: [f64; 3],
    /// The output above which a search is believed.
    pub threshold: f64,
    /// On the searches that it learned from.
    pub training: Score,
    /// On searches that set neither a weight nor the threshold.
    pub test: Score,
    /// The wall-clock time of the training, without the searches.
    pub seconds: f64,
}

/// How often the network's verdict on some searches is right.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Score {
    /// The searches.
    pub searches: usize,
    /// The share of right verdicts.
    pub accuracy: f64,
    /// The accuracy of always guessing the commoner class.
    pub guessing: f64,
}

/// The probes under one kind of degradation. Shares are of all trials.
#[derive(Debug, Clone, Serialize)]
pub struct Condition {
    /// Its name.
    pub name: String,
    /// The probes times the seeds.
    pub trials: usize,
    /// Rank 1 without repair.
    pub rank1: Figure,
    /// The share of first searches that the network judges rightly (Figure 3).
    pub accuracy: Figure,
    /// The share that it believes though they are wrong.
    pub false_positives: f64,
    /// The share that it doubts though they are right.
    pub false_negatives: f64,
    /// The effect of each set of offsets.
    pub sets: Vec<SetResult>,
}

/// The effect of one set of offsets.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct SetResult {
    /// The set's name in the paper.
    pub set: &'static str,
    /// Rank 1 after repair.
    pub rank1: Figure,
    /// What that adds to rank 1 (Figure 4), paired by probe.
    pub gain: Figure,
    /// The mean number of further matcher calls for a probe (Figure 5).
    pub retries: f64,
    /// What became of the trials (Figure 6).
    pub breakdown: Breakdown,
}

/// Trials by what repair did to the mate's rank.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Breakdown {
    /// The first search was believed, and nothing was retried.
    pub believed: usize,
    /// It was doubted, but no retry was believed.
    pub unconsidered: usize,
    /// A retry replaced it, and the mate rose.
    pub improved: usize,
    /// A retry replaced it, and the mate kept its rank.
    pub unchanged: usize,
    /// A retry replaced it, and the mate fell.
    pub degraded: usize,
}

impl Condition {
    /// The figures of the trials, for the first `sets` of the paper's three.
    pub(super) fn of(name: String, trials: &Trials, sets: usize) -> Self {
        let share = |holds: fn(&Trial) -> bool| trials.count(holds) as f64 / trials.len() as f64;
        let of_set = |set: usize| {
            let moved = |holds: fn(&u32, &u32) -> bool| {
                trials.count(|trial| {
                    trial.replaced[set].is_some_and(|rank| holds(&rank, &trial.before))
                })
            };
            SetResult {
                set: SETS[set].label(),
                rank1: trials.mean(|trial| f64::from(trial.after(set) == 1)),
                gain: trials
                    .mean(|trial| f64::from(trial.after(set) == 1) - f64::from(trial.before == 1)),
                retries: share(|trial| trial.doubted) * SETS[set].offsets(1.0).len() as f64,
                breakdown: Breakdown {
                    believed: trials.count(|trial| !trial.doubted),
                    unconsidered: trials
                        .count(|trial| trial.doubted && trial.replaced[set].is_none()),
                    improved: moved(u32::lt),
                    unchanged: moved(u32::eq),
                    degraded: moved(u32::gt),
                },
            }
        };
        Self {
            name,
            trials: trials.len(),
            rank1: trials.mean(|trial| f64::from(trial.before == 1)),
            accuracy: trials.mean(|trial| f64::from(trial.doubted != (trial.before == 1))),
            false_positives: share(|trial| !trial.doubted && trial.before != 1),
            false_negatives: share(|trial| trial.doubted && trial.before == 1),
            sets: (0..sets).map(of_set).collect(),
        }
    }
}

impl Breakdown {
    /// The names of the [`counts`](Self::counts).
    pub const KINDS: [&str; 5] = ["Believed", "Unconsidered", "Improved", "Unchanged", "Degraded"];

    /// The five counts, which add up to the trials.
    pub fn counts(&self) -> [usize; 5] {
        [self.believed, self.unconsidered, self.improved, self.unchanged, self.degraded]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trials_are_counted_by_the_mates_rank() {
        let trial = |(group, before, doubted, scale)| Trial {
            group,
            before,
            doubted,
            replaced: [scale, None, None],
        };
        let trials = [
            (0, 1, false, None),
            (1, 4, false, None),
            (2, 1, true, None),
            (3, 9, true, Some(1)),
            (4, 9, true, Some(3)),
            (5, 2, true, Some(2)),
            (6, 2, true, Some(5)),
            (7, 7, true, Some(1)),
        ];
        let condition = Condition::of(String::new(), &Trials(trials.map(trial).to_vec()), 2);
        let Condition { rank1, accuracy, false_positives, false_negatives, sets, .. } = condition;
        assert_eq!(
            [rank1.value, accuracy.value, false_positives, false_negatives],
            [0.25, 0.75, 0.125, 0.125]
        );
        assert_eq!(sets[0].breakdown.counts(), [2, 1, 3, 1, 1]);
        assert_eq!(
            [sets[0].gain.value, sets[0].retries, sets[1].gain.value, sets[1].retries],
            [0.25, 4.5, 0.0, 6.0]
        );
    }
}
