//! 1:1 measures from a stream of impostor scores.

use std::sync::Arc;

use rankcast_core::{Error, Result, Roster, Truth};
use serde::Serialize;

use crate::tradeoff::{resolve, thin};
use crate::{AtRate, Histogram, OperatingPoint};

/// The equal error rate.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct EqualError {
    /// The rate at which FMR and FNMR meet.
    pub rate: f64,
    /// The mated score nearest above the crossing, or the highest if there is none.
    pub threshold: f64,
}

/// Exact FMR and FNMR without holding the impostor scores.
///
/// FNMR changes only at a mated score, so it is enough to count the impostors on and between
/// those. Give the mated scores first, clone the value for each thread, stream the impostors
/// through the clones, and merge them.
///
/// A failed mated comparison is a false non-match at every threshold. A failed impostor
/// comparison is not counted.
#[derive(Debug, Clone)]
pub struct Verification {
    mated: Arc<Mated>,
    /// Slot `2i` counts the impostors just under level `i`, and slot `2i + 1` those equal to it.
    slots: Vec<u64>,
    impostors: Histogram,
}

#[derive(Debug, PartialEq)]
struct Mated {
    /// The distinct scores, rising, and then infinity.
    levels: Vec<f64>,
    /// How many scores lie under each level, failed ones included.
    under: Vec<u64>,
    /// A uniform grid that narrows the search: the first level of each cell.
    starts: Vec<u32>,
    scale: f64,
    histogram: Histogram,
}

impl Mated {
    fn cell(&self, score: f64) -> usize {
        (((score - self.levels[0]) * self.scale + 1.0) as u32 as usize).min(self.starts.len() - 2)
    }

    fn slot(&self, score: f64) -> usize {
        let cell = self.cell(score);
        let (start, end) = (self.starts[cell] as usize, self.starts[cell + 1] as usize);
        let level = start + self.levels[start..end].partition_point(|&level| level < score);
        2 * level + usize::from(self.levels[level] == score)
    }
}

impl Verification {
    /// Starts from every mated score, with NaN for a comparison that failed.
    pub fn new(mut scores: Vec<f64>) -> Self {
        let total = scores.len() as u64;
        scores.retain(|score| score.is_finite());
        scores.sort_unstable_by(f64::total_cmp);
        let (mut levels, mut under) = (Vec::new(), vec![total - scores.len() as u64]);
        for run in scores.chunk_by(|a, b| a == b) {
            under.push(under[levels.len()] + run.len() as u64);
            levels.push(run[0]);
        }
        let (count, cells) = (levels.len(), (16 * levels.len()).min(1 << 20));
        let span = scores.last().map_or(0.0, |last| last - scores[0]);
        let scale = if span.is_normal() { (cells as f64 / span).min(f64::MAX) } else { 0.0 };
        levels.push(f64::INFINITY);
        let mut histogram = Histogram::default();
        histogram.add(&scores);
        let mut mated = Mated { levels, under, starts: vec![0; cells + 3], scale, histogram };
        for level in 0..count {
            let cell = mated.cell(mated.levels[level]);
            mated.starts[cell + 1] += 1;
        }
        (1..cells + 3).for_each(|cell| mated.starts[cell] += mated.starts[cell - 1]);
        Self {
            mated: Arc::new(mated),
            slots: vec![0; 2 * count + 1],
            impostors: Histogram::default(),
        }
    }

    /// Counts impostor scores.
    pub fn add_impostors(&mut self, scores: &[f64]) {
        let (mated, slots) = (&*self.mated, &mut self.slots[..]);
        scores.iter().filter(|s| s.is_finite()).for_each(|&score| slots[mated.slot(score)] += 1);
        self.impostors.add(scores);
    }

    /// Counts the impostor scores in a probe's full row: all but its mate's. The row of an
    /// unlabelled probe is passed over.
    pub fn add_row(&mut self, row: &[f64], truth: Truth, roster: &Roster) {
        let own = match truth {
            Truth::Unlabelled => return,
            Truth::Stranger => &[],
            Truth::Mated(mate) => roster.entries_of(mate),
        };
        let mut start = 0;
        for end in own.iter().map(|&entry| entry as usize).chain([row.len()]) {
            self.add_impostors(row.get(start..end.min(row.len())).unwrap_or_default());
            start = end + 1;
        }
    }

    /// Adds the impostors of another value that started from the same mated scores.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if !Arc::ptr_eq(&self.mated, &other.mated) && self.mated != other.mated {
            return Err(Error::Data(
                "1:1 counts of different mated scores do not merge".to_owned(),
            ));
        }
        self.slots.iter_mut().zip(&other.slots).for_each(|(sum, count)| *sum += count);
        self.impostors.merge(&other.impostors);
        Ok(())
    }

    /// The number of mated comparisons, failed ones included.
    pub fn mated_count(&self) -> u64 {
        self.mated.under.last().copied().unwrap_or(0)
    }

    /// The number of impostor scores.
    pub fn impostor_count(&self) -> u64 {
        self.slots.iter().sum()
    }

    /// The histogram of the mated scores.
    pub fn mated_histogram(&self) -> &Histogram {
        &self.mated.histogram
    }

    /// The histogram of the impostor scores.
    pub fn impostor_histogram(&self) -> &Histogram {
        &self.impostors
    }

    /// Where the ROC, its points joined by straight lines, crosses FMR = FNMR. `None` unless there
    /// are both mated and impostor scores.
    pub fn equal_error(&self) -> Option<EqualError> {
        let gap = |point: &OperatingPoint| point.false_positive - point.false_negative;
        let mut corners = self.corners();
        let mut before = corners.next()?;
        let highest = *self.mated.levels.iter().rev().nth(1)?;
        for after in corners {
            if gap(&after) <= 0.0 {
                let along = if gap(&before) > 0.0 {
                    gap(&before) / (gap(&before) - gap(&after))
                } else {
                    0.0
                };
                let rise = after.false_negative - before.false_negative;
                let rate = before.false_negative + along * rise;
                return Some(EqualError { rate, threshold: after.threshold.min(highest) });
            }
            before = after;
        }
        None
    }

    /// The lowest FNMR of any threshold whose FMR is at most `fmr`, with the highest threshold
    /// that reaches it.
    pub fn fnmr_at_fmr(&self, fmr: f64) -> AtRate {
        let impostors = self.impostor_count();
        let limit = match resolve(fmr, impostors, self.mated_count()) {
            Ok(allowed) => allowed as f64 / impostors as f64,
            Err(reason) => return reason,
        };
        let point = self.corners().skip(1).step_by(2).find(|point| point.false_positive <= limit);
        point.map_or(AtRate::Undefined, |point| AtRate::Measured { point, interval: None })
    }

    /// The DET curve by rising FMR, thinned for plotting; empty unless there are both mated and
    /// impostor scores.
    pub fn det(&self) -> Vec<OperatingPoint> {
        let mut curve = thin(self.corners());
        curve.reverse();
        curve
    }

    /// The ROC by rising threshold: below every score, just under and at each level, above all.
    fn corners(&self) -> impl Iterator<Item = OperatingPoint> {
        let (impostors, mated) = (self.impostor_count(), self.mated_count());
        let count = if impostors > 0 && mated > 0 { self.slots.len() + 1 } else { 0 };
        let mut passing = impostors;
        (0..count).map(move |corner| {
            let threshold = corner.checked_sub(1).map_or(f64::MIN, |slot| {
                passing -= self.slots[slot];
                let level = self.mated.levels[slot / 2];
                if slot % 2 == 0 { level.next_down() } else { level }
            });
            OperatingPoint {
                threshold,
                false_positive: passing as f64 / impostors as f64,
                false_negative: self.mated.under[corner / 2] as f64 / mated as f64,
            }
        })
    }
}
