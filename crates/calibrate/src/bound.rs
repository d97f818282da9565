//! A test that a rate is within a level, with subjects as the independent units.
//!
//! A subject with `n` counted probes, `e` of them errors, has the excess `x = e - level * n`, and
//! the rate is within the level when the mean excess is at most 0. Gaffke's test of a bounded
//! mean adds one subject of the worst kind, gives every subject an independent exponential weight,
//! and takes as its p-value the chance that the weighted sum is positive. Here the added subject
//! has the [typical size](typical_size) and nothing but errors.
//!
//! With one probe a subject that is the exact binomial (Clopper-Pearson) test.

use rankcast_core::Groups;
use statrs::function::erf::erfc;

/// The most steps of the exact recursion. Past it the saddlepoint is good to about 1%.
const EXACT_STEPS: f64 = 3000.0;

/// Subjects that have the same counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Counted {
    /// The weight of one subject's probes in the rate's denominator.
    pub trials: f64,
    /// The weight of those that are errors.
    pub errors: f64,
    /// How many such subjects there are.
    pub subjects: f64,
}

impl Counted {
    /// Sums each item's `(trials, errors)` by group.
    pub fn by_group(groups: &Groups, counts: impl Fn(usize) -> (f64, f64)) -> Vec<Self> {
        let mut sums = vec![Self { trials: 0.0, errors: 0.0, subjects: 1.0 }; groups.count];
        for (item, &group) in groups.index.iter().enumerate() {
            let (trials, errors) = counts(item);
            sums[group as usize].trials += trials;
            sums[group as usize].errors += errors;
        }
        sums
    }
}

/// `Σn² / Σn`: the size of the subject that a random counted probe belongs to.
pub(crate) fn typical_size(counts: &[Counted]) -> f64 {
    let sum = |power| counts.iter().map(|c| c.subjects * c.trials.powi(power)).sum::<f64>();
    sum(2) / sum(1)
}

/// The p-value of "the rate is above `level`".
pub(crate) fn p_value(counts: &[Counted], level: f64) -> f64 {
    let excess = counts.iter().map(|count| (count.errors - level * count.trials, count.subjects));
    let terms: Vec<_> = excess.chain([((1.0 - level) * typical_size(counts), 1.0)]).collect();
    let side = |sign: f64| terms.iter().filter(move |(excess, _)| excess * sign > 0.0);
    let size = |sign: f64| side(sign).map(|(_, times)| times).sum::<f64>();
    if size(-1.0) == 0.0 {
        1.0
    } else if size(1.0) * size(-1.0) <= EXACT_STEPS {
        let each =
            |&(excess, times): &(f64, f64)| std::iter::repeat_n(excess.abs(), times as usize);
        exact(side(1.0).flat_map(each), &side(-1.0).flat_map(each).collect::<Vec<_>>())
    } else {
        saddlepoint(&terms)
    }
}

/// The chance that a sum of exponentials with the means `over` outlasts one with the means `under`.
/// They have no memory, so the two sums run down as a series of duels between single terms.
fn exact(over: impl Iterator<Item = f64>, under: &[f64]) -> f64 {
    // `wins[j]` is the chance that the terms seen so far outlast `under[..=j]`.
    let mut wins = vec![0.0; under.len()];
    for a in over {
        let mut shorter = 1.0;
        for (win, b) in wins.iter_mut().zip(under) {
            *win = (a * shorter + b * *win) / (a + b);
            shorter = *win;
        }
    }
    wins.last().copied().unwrap_or(1.0)
}

/// The same chance for `(signed mean, times)` terms, by Barndorff-Nielsen's r*. A chance above
/// about a half is returned as 1.
fn saddlepoint(terms: &[(f64, f64)]) -> f64 {
    let sum =
        |term: &dyn Fn(f64) -> f64| terms.iter().map(|&(x, times)| times * term(x)).sum::<f64>();
    let largest = terms.iter().map(|&(x, _)| x).fold(0.0, f64::max);
    let (mut low, mut high) = (0.0, 1.0 / largest);
    for _ in 0..26 {
        let tilt = f64::midpoint(low, high);
        if sum(&|x| x / (1.0 - tilt * x)) < 0.0 { low = tilt } else { high = tilt }
    }
    let root = (2.0 * sum(&|x| (-low * x).ln_1p())).sqrt();
    let wald = low * sum(&|x| (x / (1.0 - low * x)).powi(2)).sqrt();
    if root > 1e-3 { erfc((root + (wald / root).ln() / root) / 2f64.sqrt()) / 2.0 } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, DiscreteCDF};

    use super::*;

    fn singles(right: u64, wrong: u64) -> [Counted; 2] {
        [(0.0, right), (1.0, wrong)].map(|(errors, n)| Counted {
            trials: 1.0,
            errors,
            subjects: n as f64,
        })
    }

    #[test]
    fn one_probe_a_subject_gives_the_binomial_test() {
        for (right, wrong, within) in
            [(59, 0, 1e-9), (300, 9, 1e-9), (1000, 38, 0.01), (90_000, 4600, 0.01)]
        {
            let binomial = Binomial::new(0.05, right + wrong).unwrap().cdf(wrong);
            let ratio = p_value(&singles(right, wrong), 0.05) / binomial;
            assert!((ratio - 1.0).abs() < within, "{right} {wrong}: {ratio}");
        }
        assert!(p_value(&singles(58, 0), 0.05) > 0.05);
        assert_eq!([p_value(&[], 0.05), p_value(&singles(900, 100), 0.05)], [1.0; 2]);
    }

    #[test]
    fn repeating_each_subjects_probe_adds_no_evidence() {
        let tenfold =
            singles(300, 9).map(|c| Counted { trials: 10.0, errors: 10.0 * c.errors, ..c });
        assert!((p_value(&tenfold, 0.05) - p_value(&singles(300, 9), 0.05)).abs() < 1e-12);
    }

    #[test]
    fn the_saddlepoint_agrees_with_the_recursion_on_uneven_subjects() {
        let over: Vec<f64> = (1..30).map(|at| f64::from(at % 5) + 0.8).collect();
        let under: Vec<f64> = (0..700).map(|at| f64::from(at % 6 + 1) * 0.05).collect();
        let terms: Vec<_> =
            over.iter().map(|&a| (a, 1.0)).chain(under.iter().map(|&b| (-b, 1.0))).collect();
        let ratio = saddlepoint(&terms) / exact(over.into_iter(), &under);
        assert!((ratio - 1.0).abs() < 0.01, "{ratio}");
    }
}
