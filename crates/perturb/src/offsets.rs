//! Offsets, and the fixed sets of them that the papers try.

use serde::{Deserialize, Serialize};

/// A perturbation of the input. For a face it is `[left_x, left_y, right_x, right_y]` in shares
/// of the eye distance, as in [`Eyes::shifted`](rankcast_core::Eyes::shifted). To another input
/// it is a point in a small space, where 0.03 is a slight change and 0.2 a large one.
pub type Offset = [f64; 4];

/// The input as it was given.
pub const ORIGIN: Offset = [0.0; 4];

/// Riopka and Boult's step: 6 pixels at an eye distance of 75.
pub const RIOPKA_BOULT_STEP: f64 = 0.08;

/// `from + factor * by`.
pub(crate) fn moved(from: Offset, by: Offset, factor: f64) -> Offset {
    std::array::from_fn(|axis| from[axis] + factor * by[axis])
}

/// The Euclidean distance between two offsets.
pub(crate) fn distance(a: Offset, b: Offset) -> f64 {
    moved(a, b, -1.0).iter().map(|gap| gap * gap).sum::<f64>().sqrt()
}

/// The mean of offsets, each weighted by the exponential of the number beside it.
pub(crate) fn soft_mean(points: &[(Offset, f64)]) -> Offset {
    let highest = points.iter().map(|&(_, merit)| merit).fold(f64::MIN, f64::max);
    let weight = |merit: f64| (merit - highest).exp();
    let total: f64 = points.iter().map(|&(_, merit)| weight(merit)).sum();
    points.iter().fold(ORIGIN, |sum, &(point, merit)| moved(sum, point, weight(merit) / total))
}

/// A subset of the 81 ways to put each of two points on a 3 x 3 grid (Riopka and Boult,
/// section 4.3).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum OffsetSet {
    /// The 6 that change the horizontal separation and move nothing vertically.
    Scale,
    /// The 8 that move both points alike.
    XSepConstant,
    /// The 26 that keep the points level with each other.
    TranslateScale,
    /// All 80, which with the original make the papers' 81.
    All,
}

impl OffsetSet {
    /// The set's offsets for a grid of this `step`. [`ORIGIN`] is never among them.
    pub fn offsets(self, step: f64) -> Vec<Offset> {
        let grid = (0..81).map(|index| [27, 9, 3, 1].map(|place| index / place % 3 - 1));
        grid.filter(|&moves| moves != [0; 4] && self.holds(moves))
            .map(|moves| moves.map(|steps| f64::from(steps) * step))
            .collect()
    }

    /// The name in the paper.
    pub fn label(self) -> &'static str {
        match self {
            Self::Scale => "SCALE",
            Self::XSepConstant => "X_SEP_CONSTANT",
            Self::TranslateScale => "TRANSLATE_SCALE",
            Self::All => "ALL",
        }
    }

    fn holds(self, [left_x, left_y, right_x, right_y]: [i32; 4]) -> bool {
        match self {
            Self::Scale => left_y == 0 && right_y == 0 && left_x != right_x,
            Self::XSepConstant => left_y == right_y && left_x == right_x,
            Self::TranslateScale => left_y == right_y,
            Self::All => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::OffsetSet::*;

    #[test]
    fn the_sets_have_the_sizes_and_the_nesting_of_the_paper() {
        let [scale, constant, both, all] =
            [Scale, XSepConstant, TranslateScale, All].map(|set| set.offsets(1.0));
        assert_eq!([&scale, &constant, &both, &all].map(Vec::len), [6, 8, 26, 80]);
        assert!(scale.iter().chain(&constant).all(|offset| both.contains(offset)));
        assert!(both.iter().all(|offset| all.contains(offset)));
        assert!(scale.iter().all(|offset| !constant.contains(offset)));
    }
}
