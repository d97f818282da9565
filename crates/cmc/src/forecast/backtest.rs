//! The forecast tried on the user's own data, from a part of the gallery to all of it.

use rand::seq::index::sample;
use rankcast_core::seeded;
use serde::Serialize;

use super::growth::{Growth, pooled_binomial};
use super::{FEWEST_SUBJECTS, Search, share};

/// The number of parts that are drawn.
const DRAWS: u64 = 10;
/// The impostors that a list must keep, on average, once it is thinned.
const KEPT: f64 = 8.0;
/// The largest and the smallest growth that is tested.
const RATIOS: [f64; 2] = [10.0, 1.5];

/// How the forecast did from random parts of today's gallery to the whole of it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Backtest {
    /// The number of subjects in each part.
    pub from_size: usize,
    /// Rank 1 as measured on the parts.
    pub from_rank1: f64,
    /// The mean forecast of rank 1 for today's gallery.
    pub forecast: f64,
    /// The same by the pooled binomial model.
    pub baseline: f64,
    /// Rank 1 as measured on today's gallery.
    pub measured: f64,
    /// The forecast's mean absolute error over the parts.
    pub error: f64,
}

impl Backtest {
    /// Tests the growth asked for, or as much of it as the gallery and the lists allow.
    pub(super) fn run(
        mated: &[Search],
        [today, target]: [usize; 2],
        listed: usize,
        seed: u64,
    ) -> Option<Self> {
        let limits = [
            target as f64 / today as f64,
            today as f64 / FEWEST_SUBJECTS as f64,
            listed as f64 / KEPT,
        ];
        let ratio = limits.into_iter().fold(RATIOS[0], f64::min);
        if ratio < RATIOS[1] {
            return None;
        }
        let sizes = [(today as f64 / ratio).round() as usize, today];
        let known = mated
            .iter()
            .flat_map(|search| &search.impostors)
            .map(|c| c.subject as usize + 1)
            .max()?;
        let measured = share(mated, Search::is_right);
        let mut sums = [0.0; 4];
        for draw in 0..DRAWS {
            // Each probe keeps its mate, so one draw serves the probes of every subject.
            let mut kept = vec![false; known];
            let count = (known * (sizes[0] - 1) + today / 2) / (today - 1);
            sample(&mut seeded(seed, draw), known, count.min(known))
                .into_iter()
                .for_each(|subject| kept[subject] = true);
            let thin = |search: &Search| Search {
                impostors: search
                    .impostors
                    .iter()
                    .filter(|c| kept[c.subject as usize])
                    .copied()
                    .collect(),
                ..*search
            };
            let part: Vec<Search> = mated.iter().map(thin).collect();
            let forecast = Growth::fit(&part, sizes).ok()?.within(1).concat().iter().sum::<f64>()
                / part.len() as f64;
            let figures = [
                share(&part, Search::is_right),
                forecast,
                pooled_binomial(&part, sizes),
                (forecast - measured).abs(),
            ];
            sums.iter_mut().zip(figures).for_each(|(sum, figure)| *sum += figure / DRAWS as f64);
        }
        let [from_rank1, forecast, baseline, error] = sums;
        Some(Self { from_size: sizes[0], from_rank1, forecast, baseline, measured, error })
    }

    /// The bias that it found, for each unit of the log of the growth.
    pub(super) fn bias_rate(&self, today: usize) -> f64 {
        (self.forecast - self.measured).abs() / (today as f64 / self.from_size as f64).ln()
    }
}
