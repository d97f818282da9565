//! From a shortlist's features to the numbers that the model weighs.

use ndarray::Array1;
use serde::{Deserialize, Serialize};

use super::unit::Unit;
use super::{Lesson, Utilities};
use crate::shortlist::{Column, PLACES, Shortlist, Values};

/// Keeps the odds of "none of them" finite when every mate was on its shortlist.
const INTERCEPT_RIDGE: f64 = 0.01;
/// The strongest penalty on the weight of the consensus: any labels may set its temperature.
const CONSENSUS_RIDGE: f64 = 1.0;

/// The standardised features of one search. Weights apply to `columns`, then to `shared`.
pub(super) struct Design {
    pub candidates: usize,
    /// Features of the candidates. The first is the consensus.
    pub columns: Vec<Values>,
    /// Features of "none of them". The last is 1.
    pub shared: Vec<f32>,
}

impl Design {
    pub fn utilities(&self, weights: &[f64]) -> Utilities {
        let mut utilities = [0.0; PLACES + 1];
        let mut weights = weights.iter();
        for (column, weight) in self.columns.iter().zip(&mut weights) {
            for (utility, &value) in utilities.iter_mut().zip(column) {
                *utility += weight * f64::from(value);
            }
        }
        utilities[PLACES] = self.shared.iter().zip(weights).map(|(&x, w)| w * f64::from(x)).sum();
        utilities[self.candidates..PLACES].fill(f64::NEG_INFINITY);
        utilities
    }
}

/// Which features count, by their index in a shortlist, and in what unit.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Standardiser {
    /// Each voting column, with one over its usual spread.
    votes: Vec<(usize, f32)>,
    consensus: Unit,
    columns: Vec<(usize, Unit)>,
    shared: Vec<(usize, Unit)>,
}

impl Standardiser {
    pub fn fit(lessons: &[Lesson<'_>]) -> Self {
        let lists = || lessons.iter().map(|lesson| lesson.shortlist);
        let none = Shortlist::default();
        let layout = lists().next().unwrap_or(&none);
        let used = 0..layout.columns.len();
        // Impostor scores with an exponential tail of scale β have log-odds of slope 1/β.
        let vote = |at: usize| {
            let tails = lists().map(|list| Rivals::of(&list.columns[at].values).spread);
            let usual = rankcast_core::median(tails.map(f64::from).filter(|s| s.is_normal()));
            Some((at, usual?.recip() as f32))
        };
        let votes: Vec<_> =
            used.clone().filter(|&at| layout.columns[at].votes).filter_map(vote).collect();

        let consensus = Unit::of_candidates(lessons, |list| consensus(&votes, list));
        let column =
            |at: usize| Some((at, Unit::of_candidates(lessons, |list| list.columns[at].values)?));
        let shared = |at: usize| Some((at, Unit::fit(lists().map(|list| list.shared[at]))?));
        Self {
            consensus: consensus.unwrap_or(Unit::PLAIN),
            columns: used.filter_map(column).collect(),
            shared: (0..layout.shared.len()).filter_map(shared).collect(),
            votes,
        }
    }

    pub fn design(&self, list: &Shortlist) -> Design {
        let column = |&(at, unit): &(usize, Unit)| {
            list.columns.get(at).map_or([0.0; PLACES], |c| c.values.map(|x| unit.apply(x)))
        };
        let shared =
            |&(at, unit): &(usize, Unit)| list.shared.get(at).map_or(0.0, |&x| unit.apply(x));
        let consensus = consensus(&self.votes, list).map(|value| self.consensus.apply(value));
        Design {
            candidates: list.candidates.len(),
            columns: std::iter::once(consensus).chain(self.columns.iter().map(column)).collect(),
            shared: self.shared.iter().map(shared).chain([1.0]).collect(),
        }
    }

    /// The weights before any label: the consensus as it is, and nothing else.
    pub fn prior(&self) -> Array1<f64> {
        self.by_weight(f64::from(self.consensus.scale.recip()), 0.0, 0.0)
    }

    /// The penalty on each weight's distance from the prior.
    pub fn ridges(&self, ridge: f64) -> Array1<f64> {
        self.by_weight(ridge.min(CONSENSUS_RIDGE), ridge, INTERCEPT_RIDGE)
    }

    fn by_weight(&self, consensus: f64, feature: f64, intercept: f64) -> Array1<f64> {
        let features = std::iter::repeat_n(feature, self.columns.len() + self.shared.len());
        std::iter::once(consensus).chain(features).chain([intercept]).collect()
    }
}

/// The mean over the voting columns of each candidate's lead over the rivals, in usual spreads.
fn consensus(votes: &[(usize, f32)], list: &Shortlist) -> Values {
    let (mut sums, mut voters) = ([0.0; PLACES], [0.0; PLACES]);
    for &(at, vote) in votes {
        let Some(Column { values, .. }) = list.columns.get(at) else { continue };
        let level = Rivals::of(values).level;
        for place in (0..PLACES).filter(|&place| values[place].is_finite()) {
            sums[place] += (values[place] - level) * vote;
            voters[place] += 1.0;
        }
    }
    std::array::from_fn(|place| sums[place] / voters[place])
}

/// The values of a column but for its largest.
struct Rivals {
    /// Their mean.
    level: f32,
    /// The level's height above the least of them; with a single rival, the largest value's.
    spread: f32,
}

impl Rivals {
    fn of(values: &Values) -> Self {
        let (mut sum, mut count, mut least, mut most) = (0.0, 0.0, f32::MAX, f32::MIN);
        for &value in values.iter().filter(|value| value.is_finite()) {
            (sum, count) = (sum + f64::from(value), count + 1.0);
            (least, most) = (least.min(value), most.max(value));
        }
        let level =
            if count > 1.0 { ((sum - f64::from(most)) / (count - 1.0)) as f32 } else { most };
        let spread = if count > 2.0 { level - least } else { (most - least).max(0.0) };
        Self { level, spread }
    }
}
