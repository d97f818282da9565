//! A histogram that finds its own range.

use serde::Serialize;

/// The number of bins that are kept.
const BINS: usize = 1024;

/// The scores in `[low, high)`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Bin {
    /// The lower edge.
    pub low: f64,
    /// The upper edge.
    pub high: f64,
    /// How many scores fell here.
    pub count: u64,
}

/// A streaming histogram. Bin widths are powers of two and double as the range grows, so the
/// result is the same in whatever order scores are added and parts are merged.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Histogram {
    /// The lowest and the highest score so far.
    range: Option<[f64; 2]>,
    width: f64,
    /// The lower edge of the first bin, in widths.
    first: i64,
    counts: Vec<u64>,
}

impl Histogram {
    /// Adds the finite scores.
    pub fn add(&mut self, scores: &[f64]) {
        let finite = scores.iter().copied().filter(|score| score.is_finite());
        let [mut low, mut high] = self.range.unwrap_or([f64::MAX, f64::MIN]);
        for score in finite.clone() {
            if score < low || score > high {
                (low, high) = (low.min(score), high.max(score));
            }
        }
        if low > high {
            return;
        }
        self.cover([low, high]);
        let scale = 1.0 / self.width;
        finite.for_each(|score| self.counts[(floor(score * scale) - self.first) as usize] += 1);
    }

    /// Adds the scores of another histogram.
    pub fn merge(&mut self, other: &Self) {
        if let Some(range) = other.range {
            self.cover(range);
            self.pour(other);
        }
    }

    /// At most `most` bins of equal width (3 at the least), from the lowest score to the highest.
    pub fn bins(&self, most: usize) -> Vec<Bin> {
        let Some(range) = self.range else { return Vec::new() };
        let mut coarse = Self::empty(range, most.clamp(3, BINS));
        coarse.pour(self);
        let edge = |index: i64| index as f64 * coarse.width;
        let bin = |(index, &count)| Bin { low: edge(index), high: edge(index + 1), count };
        (coarse.first..=floor(range[1] / coarse.width)).zip(&coarse.counts).map(bin).collect()
    }

    /// The narrowest bins that span `range`, none under a millionth of the largest magnitude.
    fn empty([low, high]: [f64; 2], bins: usize) -> Self {
        let least = (high / bins as f64 - low / bins as f64).max(low.abs().max(high.abs()) * 1e-6);
        let mut width = least.max(1e-300).log2().floor().exp2();
        while floor(high / width) - floor(low / width) >= bins as i64 {
            width *= 2.0;
        }
        Self { range: Some([low, high]), width, first: floor(low / width), counts: vec![0; bins] }
    }

    fn cover(&mut self, [low, high]: [f64; 2]) {
        let range = self.range.map_or([low, high], |[a, b]| [a.min(low), b.max(high)]);
        if self.range != Some(range) {
            let narrower = std::mem::replace(self, Self::empty(range, BINS));
            self.pour(&narrower);
        }
    }

    /// Adds the counts of a histogram whose range lies within this one's.
    fn pour(&mut self, finer: &Self) {
        let doublings = (self.width / finer.width).log2().round().min(63.0) as u32;
        for (index, &count) in (finer.first..).zip(&finer.counts).filter(|(_, count)| **count > 0) {
            self.counts[((index >> doublings) - self.first).max(0) as usize] += count;
        }
    }
}

/// `f64::floor` is a library call on baseline x86-64, and this runs once a score.
fn floor(value: f64) -> i64 {
    let whole = value as i64;
    whole - i64::from(value < whole as f64)
}
