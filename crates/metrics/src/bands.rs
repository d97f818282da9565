//! A predictor's two curves, with intervals.

use std::ops::Range;

use serde::Serialize;

use crate::reliability::BINS;
use crate::resample::Draws;
use crate::{Bootstrap, Figure};

/// The points of the risk-coverage curve.
const STEPS: usize = 50;

/// A share with its interval, at one place along a curve.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct BandPoint {
    /// The place.
    pub at: f64,
    /// The share there.
    #[serde(flatten)]
    pub share: Figure,
}

/// Risk against coverage and the reliability diagram, with 95% intervals resampled by subject.
/// The thresholds and the bins stay fixed while the subjects are redrawn.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Bands {
    /// The error among the surest answers, at each 2% of coverage.
    pub risk: Vec<BandPoint>,
    /// The share that is right in each bin of [`Reliability`](crate::Reliability), at the bin's
    /// mean stated probability.
    pub reliability: Vec<BandPoint>,
}

impl Bands {
    /// Measures `(group, probability, correct)` triples. Answers of equal probability share
    /// their places evenly, so their order does not change a share.
    pub fn of(answers: impl IntoIterator<Item = (u32, f64, bool)>, bootstrap: &Bootstrap) -> Self {
        let mut answers: Vec<_> = answers.into_iter().collect();
        answers.sort_by(|a, b| a.1.total_cmp(&b.1));
        let count = answers.len();
        let draws = Draws::new(bootstrap, answers.iter().map(|answer| answer.0));
        // The mean probability, and the share with the outcome `correct`, over some places.
        let measure = |places: Range<usize>, correct: bool| {
            let weights = weights(&answers, &places);
            let counted =
                || weights.iter().copied().filter(|&(item, _)| answers[item].2 == correct);
            let (totals, sums) = (draws.sums(weights.iter().copied()), draws.sums(counted()));
            let resampled = sums.iter().zip(totals).map(|(sum, total)| sum / total).collect();
            let size = places.len() as f64;
            let value = counted().fold(0.0, |sum, (_, weight)| sum + weight) / size;
            let at = answers[places.clone()].iter().map(|answer| answer.1).sum::<f64>() / size;
            BandPoint { at, share: draws.figure(value.min(1.0), places.len(), resampled) }
        };
        let parts = |parts: usize| {
            let edge = move |part: usize| (part * count).div_ceil(parts);
            (0..parts).map(move |part| edge(part)..edge(part + 1)).filter(|part| !part.is_empty())
        };
        let risk = |kept: usize| BandPoint {
            at: kept as f64 / count as f64,
            ..measure(count - kept..count, false)
        };
        Self {
            risk: parts(STEPS).map(|step| risk(step.end)).collect(),
            reliability: parts(BINS).map(|bin| measure(bin, true)).collect(),
        }
    }
}

/// How much of each of the sorted answers lies within `places`: all, or its share of a cut tie.
fn weights(answers: &[(u32, f64, bool)], places: &Range<usize>) -> Vec<(usize, f64)> {
    let (mut start, mut weights) = (0, Vec::with_capacity(places.len()));
    for tie in answers.chunk_by(|a, b| a.1 == b.1) {
        let end = start + tie.len();
        let inside = end.min(places.end).saturating_sub(start.max(places.start));
        if inside > 0 {
            weights.extend((start..end).map(|item| (item, inside as f64 / tie.len() as f64)));
        }
        start = end;
    }
    weights
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Ranking, Reliability};

    #[test]
    fn repeating_each_subject_does_not_narrow_the_band() {
        let width = |repeats: u32| {
            let answer =
                |subject: u32| (subject, f64::from(subject) / 200.0, subject.is_multiple_of(2));
            let bands = Bands::of(
                (0..200 * repeats).map(|probe| answer(probe % 200)),
                &Bootstrap::default(),
            );
            let [low, high] = bands.risk[STEPS - 1].share.interval;
            high - low
        };
        // The normal interval of a half of 200 subjects is 2 * 1.96 * sqrt(0.25 / 200) wide.
        for repeats in [1, 10] {
            assert!((width(repeats) - 0.1386).abs() < 0.015, "{}", width(repeats));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]

        #[test]
        fn the_bands_hold_the_plain_curves(answers in prop::collection::vec((0..9u32, 0..6u8, any::<bool>()), 0..80)) {
            let answers = answers.iter().map(|&(group, level, right)| (group, f64::from(level) / 5.0, right));
            let bands = Bands::of(answers.clone(), &Bootstrap { resamples: 20, seed: 1 });
            let pairs = answers.map(|(_, stated, right)| (stated, right));
            let bins = Reliability::of(pairs.clone()).map_or(Vec::new(), |reliability| reliability.bins);
            prop_assert_eq!(bins.len(), bands.reliability.len());
            let curve = Ranking::new(pairs).risk_coverage();
            let risk = bands.risk.iter().map(|point| *curve.iter().find(|plain| plain[0] == point.at).unwrap());
            let plain = bins.iter().map(|bin| [bin.stated, bin.observed]).chain(risk);
            for (point, [at, value]) in bands.reliability.iter().chain(&bands.risk).zip(plain) {
                prop_assert!((point.at - at).abs() < 1e-12 && (point.share.value - value).abs() < 1e-12);
                prop_assert!((point.share.interval[0]..=point.share.interval[1]).contains(&point.share.value));
            }
        }
    }
}
