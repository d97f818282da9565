//! Whether one search's scores are on the scale that a model knows.

use rankcast_core::Evidence;
use serde::{Deserialize, Serialize};

/// A size this many times beyond any seen in fitting is another scale.
const FACTOR: f64 = 8.0;
/// The ranks, in subjects, between which a list's spread is taken. The top hit is left out: an
/// exact copy of a gallery entry scores far beyond any other probe, on the same scale.
const SPREAD_RANKS: [usize; 2] = [2, 8];

/// The least and the greatest of some values.
type Range = Option<[f64; 2]>;

fn range(values: impl Iterator<Item = f64>) -> Range {
    values
        .map(|value| [value; 2])
        .reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scale {
    /// Of the best two subjects' scores.
    levels: Range,
    spreads: Range,
    deviations: Range,
}

impl Scale {
    pub fn of<'a>(searches: impl Iterator<Item = &'a Evidence> + Clone) -> Self {
        let best_two = searches.clone().flat_map(|search| [search.hit(), search.runner_up()]);
        Self {
            levels: range(best_two.flatten().map(|candidate| candidate.score)),
            spreads: range(searches.clone().filter_map(spread)),
            deviations: range(searches.filter_map(deviation)),
        }
    }

    pub fn excludes(&self, search: &Evidence) -> bool {
        let level = search.runner_up().or(search.hit()).map(|candidate| candidate.score);
        let moved = level.zip(self.levels).is_some_and(|(level, [low, high])| {
            let shrunk =
                (low > 0.0 && level < low / FACTOR) || (high < 0.0 && level > high / FACTOR);
            shrunk || level < low - (high - low) || level > high + (high - low)
        });
        // Rounded scores can tie, so a size of 0 says nothing about the scale.
        let resized = |size: Option<f64>, known: Range| {
            size.zip(known).is_some_and(|(size, [low, high])| {
                size > 0.0 && high > 0.0 && (size < low / FACTOR || size > high * FACTOR)
            })
        };
        moved
            || resized(spread(search), self.spreads)
            || resized(deviation(search), self.deviations)
    }
}

fn spread(search: &Evidence) -> Option<f64> {
    let [first, last] = SPREAD_RANKS;
    let (mut seen, mut count) = ([(0, 0.0); SPREAD_RANKS[1]], 0);
    for candidate in &search.top {
        if seen[..count].iter().all(|&(subject, _)| subject != candidate.subject) {
            seen[count] = (candidate.subject, candidate.score);
            count += 1;
            if count == last {
                return Some(seen[first - 1].1 - candidate.score);
            }
        }
    }
    None
}

fn deviation(search: &Evidence) -> Option<f64> {
    search.stats.map(|stats| stats.deviation)
}
