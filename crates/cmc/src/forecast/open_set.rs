//! FNIR and FPIR at a score threshold, today and at the larger gallery.

use rankcast_core::Result;
use serde::Serialize;

use super::growth::Growth;
use super::{Search, share};

/// With fewer non-mated searches than this, the mated ones' impostors stand in for them.
const ENOUGH_STRANGERS: usize = 100;
/// The default threshold is set for the first of these rates that lets through this many searches.
const DEFAULT_RATES: ([f64; 2], f64) = ([0.01, 0.05], 5.0);

/// The error rates at a threshold. A score passes when it is greater than the threshold.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rates {
    /// The threshold.
    pub threshold: f64,
    /// The share of non-mated searches whose top score passes.
    pub fpir: f64,
    /// The share of mated searches whose mate is not at rank 1, or does not pass.
    pub fnir: f64,
}

/// What growth does to a system that works at a score threshold.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct OpenSetForecast {
    /// Whether FPIR comes from mated probes with the mate removed, for want of real strangers.
    pub simulated_strangers: bool,
    /// As measured on today's gallery.
    pub today: Rates,
    /// At the larger gallery, with the threshold unchanged.
    pub same_threshold: Rates,
    /// At the larger gallery, with the threshold that keeps today's FPIR. `None` if that is 0.
    pub same_fpir: Option<Rates>,
}

impl OpenSetForecast {
    /// `wins` is each mated search's chance of rank 1 at the larger gallery.
    pub(super) fn of(
        mated: &[Search],
        strangers: &[Search],
        wins: &[f64],
        sizes: [usize; 2],
        threshold: Option<f64>,
    ) -> Result<Self> {
        let simulated_strangers = strangers.len() < ENOUGH_STRANGERS;
        let pool;
        let strangers = if simulated_strangers {
            pool = [strangers, mated].concat();
            &pool[..]
        } else {
            strangers
        };
        let mut tops: Vec<f64> =
            strangers.iter().filter_map(|search| Some(search.impostors.first()?.score)).collect();
        tops.sort_unstable_by(|a, b| b.total_cmp(a));
        let growth = Growth::fit(strangers, sizes)?;
        let count = strangers.len() as f64;
        let (rates, fewest) = DEFAULT_RATES;
        let rate = rates.into_iter().find(|rate| rate * count >= fewest).unwrap_or(0.1);
        // The tail's fit has shown that there are scores, and that they vary.
        let threshold = threshold.unwrap_or(tops[((rate * count) as usize).min(tops.len() - 1)]);

        let passes =
            |search: &Search, threshold: f64| search.mate.is_some_and(|mate| mate > threshold);
        let today = Rates {
            threshold,
            fpir: tops.partition_point(|&top| top > threshold) as f64 / count,
            fnir: share(mated, |search| !(search.is_right() && passes(search, threshold))),
        };
        let grown = |threshold: f64| {
            let found = mated.iter().zip(wins).filter(|(search, _)| passes(search, threshold));
            let fnir = 1.0 - found.map(|(_, win)| win).sum::<f64>() / mated.len() as f64;
            Rates { threshold, fpir: growth.false_positives(threshold), fnir: fnir.max(0.0) }
        };
        let first_gaps = strangers.iter().filter_map(|search| {
            Some(search.impostors.first()?.score - search.impostors.last()?.score)
        });
        let step = first_gaps.fold(0.0, f64::max);
        let keeps = |threshold: f64| growth.false_positives(threshold) <= today.fpir;
        let same_fpir =
            (today.fpir > 0.0).then(|| lowest_keeping(threshold, step, keeps)).flatten();
        Ok(Self {
            simulated_strangers,
            today,
            same_threshold: grown(threshold),
            same_fpir: same_fpir.map(grown),
        })
    }
}

/// The lowest threshold from `start` upwards that `keeps` the rate, by doubling and bisection.
fn lowest_keeping(start: f64, step: f64, keeps: impl Fn(f64) -> bool) -> Option<f64> {
    let steps = (0..20).map(|doubling| start + step * f64::from((1 << doubling) - 1));
    let (mut low, mut high) = (start, steps.into_iter().find(|&threshold| keeps(threshold))?);
    for _ in 0..16 {
        let middle = f64::midpoint(low, high);
        if keeps(middle) { high = middle } else { low = middle }
    }
    Some(high)
}
