//! Whether stated probabilities come true.

use serde::Serialize;

use crate::Ranking;

pub(crate) const BINS: usize = 10;

/// A tenth of the answers, by stated probability.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct ReliabilityBin {
    /// The number of answers.
    pub count: usize,
    /// Their mean stated probability.
    pub stated: f64,
    /// The share of them that is right.
    pub observed: f64,
}

/// The reliability diagram, in 10 bins of equal count.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Reliability {
    /// The bins by rising probability; fewer than 10 with fewer than 10 answers.
    pub bins: Vec<ReliabilityBin>,
    /// The expected calibration error: the mean of |stated - observed|, weighted by count.
    pub ece: f64,
}

impl Reliability {
    /// Bins `(probability, correct)` pairs; `None` without any. Equal probabilities that span two
    /// bins share their right answers evenly, so the order of the input does not matter.
    pub fn of(answers: impl IntoIterator<Item = (f64, bool)>) -> Option<Self> {
        let ranking = Ranking::new(answers);
        let mut bins = vec![ReliabilityBin::default(); BINS];
        for (place, (stated, observed)) in ranking.places().enumerate() {
            let bin = &mut bins[(ranking.count - 1 - place) * BINS / ranking.count];
            bin.count += 1;
            bin.stated += stated.clamp(0.0, 1.0);
            bin.observed += observed;
        }
        bins.retain(|bin| bin.count > 0);
        let gaps: f64 = bins.iter().map(|bin| (bin.stated - bin.observed).abs()).sum();
        for bin in &mut bins {
            bin.stated /= bin.count as f64;
            bin.observed /= bin.count as f64;
        }
        (ranking.count > 0).then(|| Self { bins, ece: gaps / ranking.count as f64 })
    }
}
