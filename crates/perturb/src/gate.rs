//! Riopka and Boult's gate, and their two conditions for replacing a result (section 4.3).

use rankcast_core::{
    Assessment, Context, Error, Evidence, Example, FailurePredictor, Result, Training,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::repaired::clear_hit;
use crate::retry::attempt_all;
use crate::{ORIGIN, OffsetSet, Repaired, Retry, WithoutMate};

/// The most memory for the retries that are assessed together in training.
const HELD_BYTES: usize = 1 << 27;

/// The flow of Riopka and Boult's Figure 2, over any failure predictor.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Gate {
    /// The offsets at which a doubted probe is retried.
    pub set: OffsetSet,
    /// The step of their grid.
    pub step: f64,
    /// A search is believed when the predictor's confidence exceeds this.
    pub threshold: f64,
}

/// What a [`Gate`] does with a probe.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The first search was believed, and nothing was retried.
    Believed,
    /// It was doubted, but no retry was believed either.
    Kept,
    /// The retry with this index supersedes it.
    Replaced(usize),
}

impl Gate {
    /// Judges a probe by the confidence of its `first` search and, only if that is doubted, those
    /// of its `retries`. The most confident retry wins if it exceeds the threshold and the first.
    pub fn judge(&self, first: f64, retries: impl IntoIterator<Item = f64>) -> Verdict {
        if first > self.threshold {
            return Verdict::Believed;
        }
        // A doubted search lies at or below the threshold, so one bar serves both conditions.
        let (mut verdict, mut bar) = (Verdict::Kept, self.threshold);
        for (index, confidence) in retries.into_iter().enumerate() {
            if confidence > bar {
                (verdict, bar) = (Verdict::Replaced(index), confidence);
            }
        }
        verdict
    }

    /// Repairs one probe, whose search at [`ORIGIN`] is `first`. A retry that failed or ended in
    /// a tie replaces nothing.
    pub fn repair(
        &self,
        context: &Context<'_>,
        predictor: &dyn FailurePredictor,
        retry: &dyn Retry,
        probe: usize,
        first: &Evidence,
    ) -> Result<Repaired> {
        let assessed = predictor.assess(context, std::slice::from_ref(first))?;
        Error::check_size("assessments", 1, assessed.len())?;
        if !self.doubts(first, &assessed[0]) {
            return Ok(Repaired::untouched(assessed[0]));
        }
        let attempts = attempt_all(retry, probe, &self.set.offsets(self.step), &predictor.needs())?;
        Ok(self.settle(first, assessed[0], &attempts, &predictor.assess(context, &attempts)?))
    }

    /// Repairs each example with a predictor that learned nothing from its fold.
    ///
    /// `first` has those predictors' views of the examples, and `probes` the index in `retry` of
    /// each. To see the retries, `assess` fits again with them added at weight 0, and returns its
    /// [held-out](rankcast_core::Fitted::held_out) views.
    pub fn repair_held_out(
        &self,
        training: &Training<'_>,
        first: &[Assessment],
        probes: &[usize],
        retry: &dyn Retry,
        assess: &dyn Fn(&Training<'_>) -> Result<Vec<Assessment>>,
    ) -> Result<Vec<Repaired>> {
        let Training { context, examples, available, .. } = *training;
        Error::check_size("held-out assessments", examples.len(), first.len())?;
        Error::check_size("probes behind the examples", examples.len(), probes.len())?;
        let mut repaired: Vec<_> = first.iter().copied().map(Repaired::untouched).collect();
        let doubted =
            (0..examples.len()).filter(|&at| self.doubts(&examples[at].evidence, &first[at]));
        let offsets = self.set.offsets(self.step);
        let bytes = examples.first().map_or(0, |example| size_of_search(&example.evidence));
        let together = (HELD_BYTES / (offsets.len() * bytes).max(1)).max(1);
        for round in doubted.collect::<Vec<_>>().chunks(together) {
            let attempt = |&at: &usize| {
                let mate = examples[at].removed_mate;
                let retry = WithoutMate { retry, roster: context.roster, mate };
                attempt_all(&retry, probes[at], &offsets, &available)
            };
            let attempts: Vec<Vec<Evidence>> =
                round.par_iter().map(attempt).collect::<Result<_>>()?;
            let mut all = examples.to_vec();
            for (&at, attempts) in round.iter().zip(&attempts) {
                let scored = attempts.iter().filter(|search| search.hit().is_some()).cloned();
                all.extend(scored.map(|evidence| Example {
                    evidence,
                    weight: 0.0,
                    ..examples[at]
                }));
            }
            let views = assess(&Training { examples: &all, ..*training })?;
            let mut views = views.into_iter().skip(examples.len());
            for (&at, attempts) in round.iter().zip(&attempts) {
                let view = |search: &Evidence| {
                    search
                        .hit()
                        .and_then(|_| views.next())
                        .unwrap_or(Assessment::of_top_hit(f64::MIN))
                };
                let views: Vec<_> = attempts.iter().map(view).collect();
                repaired[at] = self.settle(&examples[at].evidence, first[at], attempts, &views);
            }
        }
        Ok(repaired)
    }

    /// A probe with no score at all is not retried.
    fn doubts(&self, first: &Evidence, view: &Assessment) -> bool {
        first.hit().is_some() && self.judge(view.confidence, []) != Verdict::Believed
    }

    fn settle(
        &self,
        first: &Evidence,
        original: Assessment,
        attempts: &[Evidence],
        views: &[Assessment],
    ) -> Repaired {
        let answer = |at: usize| views[at].reranked.or(clear_hit(attempts.get(at)?));
        let confidence = |at| answer(at).map_or(f64::NEG_INFINITY, |_| views[at].confidence);
        let calls = 1 + attempts.len();
        match self.judge(original.confidence, (0..views.len()).map(confidence)) {
            Verdict::Replaced(at) => {
                let offset = self.set.offsets(self.step)[at];
                Repaired::new(first, answer(at), views[at].confidence, offset, calls)
            }
            _ => Repaired { assessment: original, offset: ORIGIN, calls },
        }
    }
}

fn size_of_search(search: &Evidence) -> usize {
    let row = search.row.as_deref().map_or(0, size_of_val);
    let vector = search.vector.as_deref().map_or(0, size_of_val);
    size_of::<Example>() + size_of_val(&search.top[..]) + row + vector
}

/// The threshold that tells the most of these `(confidence, is right)` searches apart, as the
/// paper chooses it. It lies halfway between two confidences, or believes all or none.
pub fn best_threshold(searches: impl IntoIterator<Item = (f64, bool)>) -> f64 {
    let mut sorted: Vec<(f64, bool)> = searches.into_iter().collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut gain, mut best) = (0i64, (0, f64::MIN));
    for (at, &(confidence, right)) in sorted.iter().enumerate() {
        gain += if right { -1 } else { 1 };
        let next = sorted.get(at + 1).map(|&(next, _)| next);
        if gain > best.0 && next != Some(confidence) {
            best = (gain, confidence.midpoint(next.unwrap_or(confidence)));
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_best_threshold_separates_and_never_splits_a_tie() {
        assert_eq!(best_threshold([(1.0, false), (4.0, true), (2.0, false), (5.0, true)]), 3.0);
        assert_eq!(best_threshold([(1.0, false), (1.0, true), (1.0, true)]), f64::MIN);
        assert_eq!(best_threshold([(1.0, true), (2.0, false), (2.0, false)]), 2.0);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn only_the_best_retry_replaces_and_only_under_both_conditions(
            first in 0.0..1.0,
            retries in prop::collection::vec(0.0..1.0f64, 0..4),
        ) {
            let gate = Gate { set: OffsetSet::Scale, step: 0.08, threshold: 0.6 };
            let best = retries.iter().copied().fold(0.0, f64::max);
            match gate.judge(first, retries.iter().copied()) {
                Verdict::Believed => prop_assert!(first > 0.6),
                Verdict::Kept => prop_assert!(first <= 0.6 && best <= 0.6),
                Verdict::Replaced(at) => {
                    prop_assert!(retries[at] == best && best > 0.6 && best > first && first <= 0.6);
                }
            }
        }
    }
}
