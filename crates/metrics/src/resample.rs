//! Intervals that keep a subject's probes together.

use rand::RngExt;
use rand::seq::SliceRandom;
use rankcast_core::{DEFAULT_SEED, Groups, seeded};
use rayon::prelude::*;
use serde::Serialize;

/// The half-width of a normal 95% interval, in standard deviations.
pub const NORMAL_95: f64 = 1.959_963_984_540_054;

/// With more subjects than this, they are dealt at random into this many blocks, and the blocks
/// are resampled. Blocks are as independent as subjects, and the cost stops growing.
const MOST_BLOCKS: usize = 1024;

/// A measured value with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Figure {
    /// The value on the data as given.
    pub value: f64,
    /// The lower and the upper limit.
    pub interval: [f64; 2],
}

/// The settings of the percentile bootstrap over subjects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bootstrap {
    /// How many times the subjects are redrawn.
    pub resamples: usize,
    /// The seed of the draws.
    pub seed: u64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self { resamples: 1000, seed: DEFAULT_SEED }
    }
}

impl Bootstrap {
    /// The default number of resamples, with another seed.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// The 95% interval of any statistic. `groups` has a number for each item, and `statistic`
    /// is given the indexes of the items drawn, with repeats. Draws on which it is undefined are
    /// passed over; `None` if that is all of them.
    pub fn interval(
        &self,
        groups: &[u32],
        statistic: impl Fn(&[usize]) -> Option<f64> + Sync,
    ) -> Option<[f64; 2]> {
        let members = Groups::of(groups.iter().copied()).members();
        let resample = |stream: usize| {
            let mut rng = seeded(self.seed, stream as u64);
            let drawn = members.iter().flat_map(|_| &members[rng.random_range(0..members.len())]);
            statistic(&drawn.copied().collect::<Vec<_>>())
        };
        central_95((0..self.resamples).into_par_iter().filter_map(resample).collect())
    }

    /// The mean of `(group, value)` pairs whose values lie in `[0, 1]`, such as hits and misses;
    /// `None` if there is none. Its cost hardly depends on the number of resamples.
    pub fn share(&self, items: impl IntoIterator<Item = (u32, f64)>) -> Option<Figure> {
        let (groups, values): (Vec<u32>, Vec<f64>) = items.into_iter().unzip();
        let draws = Draws::new(self, groups);
        let totals = draws.sums((0..values.len()).map(|item| (item, 1.0)));
        let sums = draws.sums(values.iter().copied().enumerate());
        let shares = sums.iter().zip(totals).map(|(sum, total)| sum / total).collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        (!values.is_empty()).then(|| draws.figure(mean, values.len(), shares))
    }
}

/// The 2.5th and 97.5th percentiles of the finite values, rounded outwards; `None` without any.
pub fn central_95(mut values: Vec<f64>) -> Option<[f64; 2]> {
    values.retain(|value| value.is_finite());
    let last = values.len().checked_sub(1)?;
    Some(
        [last / 40, last - last / 40]
            .map(|at| *values.select_nth_unstable_by(at, f64::total_cmp).1),
    )
}

/// Wilson's 95% interval for a `share` of `count` independent trials.
pub fn wilson(share: f64, count: f64) -> [f64; 2] {
    if count <= 0.0 {
        return [0.0, 1.0];
    }
    let pull = NORMAL_95 * NORMAL_95 / count;
    let half = (pull * (share * (1.0 - share) + pull / 4.0)).sqrt();
    [-half, half].map(|side| ((share + pull / 2.0 + side) / (1.0 + pull)).clamp(0.0, 1.0))
}

/// How often each item is drawn in each resample.
pub(crate) struct Draws {
    block_of: Vec<u32>,
    subjects: usize,
    resamples: usize,
    /// A row a block, a column a resample.
    times: Vec<u16>,
}

impl Draws {
    pub fn new(settings: &Bootstrap, groups: impl IntoIterator<Item = u32>) -> Self {
        let groups = Groups::of(groups);
        let (blocks, resamples) = (groups.count.min(MOST_BLOCKS), settings.resamples.max(1));
        let mut rng = seeded(settings.seed, 0);
        let mut deal: Vec<u32> = (0..groups.count).map(|group| (group % blocks) as u32).collect();
        deal.shuffle(&mut rng);
        let mut times = vec![0; blocks * resamples];
        for resample in 0..resamples {
            for _ in 0..blocks {
                times[rng.random_range(0..blocks) * resamples + resample] += 1;
            }
        }
        let block_of = groups.index.iter().map(|&group| deal[group as usize]).collect();
        Self { block_of, subjects: groups.count, resamples, times }
    }

    pub fn times(&self, item: usize, resample: usize) -> f64 {
        f64::from(self.times[self.block_of[item] as usize * self.resamples + resample])
    }

    /// For each resample, the sum of the `(item, value)` pairs that it draws.
    pub fn sums(&self, items: impl IntoIterator<Item = (usize, f64)>) -> Vec<f64> {
        let mut blocks = vec![0.0; self.times.len() / self.resamples];
        items.into_iter().for_each(|(item, value)| blocks[self.block_of[item] as usize] += value);
        let mut sums = vec![0.0; self.resamples];
        let rows = blocks.iter().zip(self.times.chunks_exact(self.resamples));
        for (value, times) in rows.filter(|(value, _)| **value != 0.0) {
            sums.iter_mut().zip(times).for_each(|(sum, &times)| *sum += value * f64::from(times));
        }
        sums
    }

    /// A share of `count` items with the interval of its resamples. Resampling cannot show an
    /// error that never happened, so the interval is never narrower than Wilson's: over the
    /// items, or over the subjects when the share is 0 or 1.
    pub fn figure(&self, value: f64, count: usize, resampled: Vec<f64>) -> Figure {
        let unanimous = value == 0.0 || value == 1.0 || self.subjects == 1;
        let trials = if unanimous { self.subjects.min(count) } else { count };
        let [low, high] = wilson(value, trials as f64);
        let [least, most] = central_95(resampled).unwrap_or([low, high]);
        Figure { value, interval: [low.min(least).min(value), high.max(most).max(value)] }
    }
}
