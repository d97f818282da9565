//! How many of the probes are strangers.
//!
//! More strangers and harder conditions both lower the scores, and only one of the two can be
//! measured at a time. They leave different traces: strangers add to the low end and leave the
//! rest in shape, while harder conditions move the whole distribution. The share is taken to have
//! changed only where that explains the traffic, and explains it better than a move does.

use rankcast_calibrate::{logit, sigmoid};
use rankcast_core::Result;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal};

use super::bins::{Bins, weighted_mean};
use super::labels::{Label, SIGNALS, Signals, histogram, log_odds};

const BINS: usize = 12;
/// The fall in deviance, summed over the signals, that shows a change of share.
const SIGNIFICANT: f64 = 15.0;
/// The deviance that a change of share may leave unexplained: the 99th percentile of chance, and
/// a part of what it explains, since simulated strangers are not quite like real ones.
const MISFIT: [f64; 2] = [53.0, 0.05];
/// The largest share that is estimated.
const MOST: f64 = 0.99;

/// The distributions of one signal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Profile {
    bins: Bins,
    /// The normal quantile of the share of mated probes up to the end of each bin but the last.
    mated: Vec<f64>,
    strangers: Vec<f64>,
}

impl Profile {
    fn fit(signal: usize, mated: &[Label], strangers: &[Label]) -> Self {
        let bins = Bins::of(
            mated.iter().chain(strangers).map(|label| label.signals[signal]).collect(),
            BINS,
        );
        let [mated, strangers] = [mated, strangers].map(|labels| {
            let counts = histogram(&bins, signal, labels);
            let total = counts.iter().sum::<f64>() + 0.25 * counts.len() as f64;
            counts.iter().map(|count| (count + 0.25) / total).collect::<Vec<_>>()
        });
        let mut below = 0.0;
        let quantile = |share: &f64| {
            below += share;
            Normal::standard().inverse_cdf(f64::min(below, 1.0))
        };
        Self { mated: mated[..mated.len() - 1].iter().map(quantile).collect(), bins, strangers }
    }

    /// The log-likelihood of `counts` if `share` are strangers and the mated probes have moved by
    /// `moved` standard deviations on the normal scale.
    fn likelihood(&self, counts: &[u64], share: f64, moved: f64) -> f64 {
        let ends = self.mated.iter().map(|end| Normal::standard().cdf(end - moved)).chain([1.0]);
        let mut start = 0.0;
        let term = |((end, stranger), &count): ((f64, &f64), &u64)| {
            let mated = end - std::mem::replace(&mut start, end);
            count as f64 * ((1.0 - share) * mated + share * stranger).max(1e-12).ln()
        };
        ends.zip(&self.strangers).zip(counts).map(term).sum()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Strangers {
    expected: f64,
    profiles: [Profile; SIGNALS],
    /// For each of the estimator's bins, how much likelier a mated probe is than a stranger, in logs.
    log_ratios: Vec<f64>,
}

/// A share of strangers that differs from the expected one.
pub(super) struct Changed {
    pub share: f64,
    pub standard_error: f64,
}

impl Strangers {
    pub fn fit(
        bins: &Bins,
        centres: &[f64],
        [mated, strangers]: &[Vec<Label>; 2],
        expected: f64,
    ) -> Result<Self> {
        let [yes, no] = [mated, strangers].map(|labels| histogram(bins, 0, labels));
        let prior = (yes.iter().sum::<f64>() / no.iter().sum::<f64>()).ln();
        let log_ratios =
            log_odds(centres, &yes, &no)?.into_iter().map(|odds| odds - prior).collect();
        Ok(Self {
            expected,
            profiles: std::array::from_fn(|signal| Profile::fit(signal, mated, strangers)),
            log_ratios,
        })
    }

    /// The bin of each signal.
    pub fn find(&self, signals: Signals) -> [usize; SIGNALS] {
        std::array::from_fn(|signal| self.profiles[signal].bins.find(signals[signal]))
    }

    pub fn expected(&self) -> f64 {
        self.expected
    }

    /// The part of each bin's count that is mated, if `share` of the probes are strangers.
    pub fn mated(&self, counts: &[f64], share: f64) -> Vec<f64> {
        counts
            .iter()
            .zip(&self.log_ratios)
            .map(|(count, ratio)| count * sigmoid(ratio - logit(share)))
            .collect()
    }

    /// The share of strangers, if it has changed. `worth` is the number of independent
    /// observations that a probe counts for, given the noise in the labelled ones too.
    pub fn changed(
        &self,
        counts: &[f64],
        coarse: &[Vec<u64>; SIGNALS],
        worth: f64,
    ) -> Option<Changed> {
        let profiles = || self.profiles.iter().zip(coarse);
        let at_share = |share: f64| {
            profiles().map(|(profile, counts)| profile.likelihood(counts, share, 0.0)).sum::<f64>()
        };
        let (_, by_share) = peak([0.0, MOST], at_share);
        let moved = |(profile, counts): (&Profile, &Vec<u64>)| {
            peak([-4.0, 4.0], |moved| profile.likelihood(counts, self.expected, moved)).1
        };
        let gain = 2.0 * worth * (by_share - at_share(self.expected));
        let misfit =
            2.0 * worth * (coarse.iter().map(|counts| saturated(counts)).sum::<f64>() - by_share);
        if gain < SIGNIFICANT
            || misfit > MISFIT[0] + MISFIT[1] * gain
            || by_share <= profiles().map(moved).sum::<f64>()
        {
            return None;
        }
        let mixed = |share: f64| {
            weighted_mean(
                self.log_ratios
                    .iter()
                    .map(|ratio| (share + (1.0 - share) * ratio.min(50.0).exp()).ln()),
                counts,
            )
        };
        let (share, _) = peak([0.0, MOST], mixed);
        // The signals say much the same thing, so the squared z-score is their mean gain.
        Some(Changed {
            share,
            standard_error: (share - self.expected).abs() / (gain / SIGNALS as f64).sqrt(),
        })
    }
}

/// The log-likelihood of counts under their own shares.
fn saturated(counts: &[u64]) -> f64 {
    let counts = counts.iter().filter(|&&count| count > 0).map(|&count| count as f64);
    let total: f64 = counts.clone().sum();
    counts.map(|count| count * (count / total).ln()).sum()
}

/// The place and the height of a single peak, by ternary search.
fn peak([mut low, mut high]: [f64; 2], height: impl Fn(f64) -> f64) -> (f64, f64) {
    for _ in 0..24 {
        let third = (high - low) / 3.0;
        if height(low + third) < height(high - third) { low += third } else { high -= third }
    }
    (low, height(low))
}
