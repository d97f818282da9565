//! Normalising a candidate list by its own scores.

use rankcast_core::{Candidate, median};
use serde::{Deserialize, Serialize};

/// The impostors of a list: everything below its top hit.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tail {
    /// The last listed score.
    pub floor: f64,
    /// The mean excess over the floor of ranks 2 and below. For scores with an exponential tail
    /// this estimates its scale.
    pub spread: f64,
}

impl Tail {
    /// The tail of a list, best first.
    pub fn of(list: &[Candidate]) -> Self {
        let [_, rest @ ..] = list else { return Self::default() };
        let floor = list[list.len() - 1].score;
        let excess: f64 = rest.iter().map(|candidate| candidate.score - floor).sum();
        Self { floor, spread: excess / rest.len().max(1) as f64 }
    }
}

/// The typical [`Tail`] of a matcher's lists: a unit and an origin for its scores.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ListScale {
    origin: f64,
    unit: f64,
}

impl ListScale {
    /// Takes medians over `(top score, tail)` pairs. Where no tail has any spread, as in lists of
    /// two, the unit is the top score's distance from the origin.
    pub fn fit(lists: &[(f64, Tail)]) -> Self {
        let origin = median(lists.iter().map(|(_, tail)| tail.floor)).unwrap_or(0.0);
        let usable = |size: &f64| size.is_normal();
        let unit = median(lists.iter().map(|(_, tail)| tail.spread).filter(usable))
            .or_else(|| median(lists.iter().map(|(top, _)| (top - origin).abs()).filter(usable)));
        Self { origin, unit: unit.unwrap_or(1.0) }
    }

    /// A score in typical spreads above the typical floor.
    pub fn absolute(&self, score: f64) -> f64 {
        (score - self.origin) / self.unit
    }

    /// The spread of `tail` in typical spreads, plus a tenth so that it is never 0.
    pub fn width(&self, tail: Tail) -> f64 {
        tail.spread / self.unit + 0.1
    }

    /// A score in typical spreads above its own list's floor.
    pub fn excess(&self, score: f64, tail: Tail) -> f64 {
        (score - tail.floor) / self.unit
    }

    /// A score in its own list's spreads above that list's floor.
    pub fn relative(&self, score: f64, tail: Tail) -> f64 {
        self.excess(score, tail) / self.width(tail)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tail(scores: &[f64]) -> Tail {
        let list: Vec<_> =
            scores.iter().map(|&score| Candidate { entry: 0, subject: 0, score }).collect();
        Tail::of(&list)
    }

    #[test]
    fn the_top_hit_is_no_part_of_the_tail() {
        let found = tail(&[90.0, 8.0, 6.0, 4.0]);
        assert_eq!(found, Tail { floor: 4.0, spread: 2.0 });
        let scale = ListScale::fit(&[(90.0, found)]);
        assert_eq!((scale.absolute(8.0), scale.relative(15.0, found)), (2.0, 5.0));
    }

    #[test]
    fn lists_too_short_for_a_spread_still_have_a_unit() {
        assert_eq!(ListScale::fit(&[(9.0, tail(&[9.0, 5.0]))]).absolute(7.0), 0.5);
        assert_eq!(ListScale::fit(&[]).relative(1.0, tail(&[])), 10.0);
    }
}
