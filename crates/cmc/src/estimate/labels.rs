//! The labelled probes, as the estimator reads them.

use ndarray::Array1;
use rankcast_calibrate::{Curve, capped, has_enough_strangers};
use rankcast_core::{Assessment, Evidence, Example, Groups, Result, Truth};

use super::bins::Bins;

/// The confidence, the top score and the runner-up's score.
pub(super) type Signals = [f64; SIGNALS];
pub(super) const SIGNALS: usize = 3;

/// `None` for a search with no score.
pub(super) fn signals(evidence: &Evidence, assessment: &Assessment) -> Option<Signals> {
    let hit = evidence.hit()?;
    Some([assessment.confidence, hit.score, evidence.runner_up().unwrap_or(hit).score])
}

/// One labelled probe.
#[derive(Debug, Clone, Copy)]
pub(super) struct Label {
    pub signals: Signals,
    pub group: u32,
    pub weight: f64,
    /// The mate's rank among the model's answers; past every rank if it is not listed.
    pub rank: usize,
}

/// The mated probes, and the strangers: real ones, with simulated ones where those are few.
pub(super) fn labels(examples: &[Example], held_out: &[Assessment]) -> [Vec<Label>; 2] {
    let real_only = has_enough_strangers(examples);
    let collect = |wanted: &dyn Fn(&Example) -> bool| {
        let rows = || examples.iter().zip(held_out).filter(|(example, _)| wanted(example));
        let groups: Vec<u32> = rows().map(|(example, _)| example.group).collect();
        let weights = capped(&groups, &vec![1.0; groups.len()]);
        let label = |((example, seen), weight): ((&Example, &Assessment), f64)| {
            let signals = signals(&example.evidence, seen)?;
            Some(Label {
                signals,
                group: example.group,
                weight,
                rank: rank(example, seen).unwrap_or(usize::MAX),
            })
        };
        rows().zip(weights).filter_map(label).collect()
    };
    [
        collect(&|example| example.truth.mate().is_some()),
        collect(&|e| e.truth == Truth::Stranger && !(real_only && e.removed_mate.is_some())),
    ]
}

/// The model's answer comes first, then the matcher's list. A tie counts against the mate.
fn rank(example: &Example, seen: &Assessment) -> Option<usize> {
    if example.agrees_with(seen) {
        return Some(1);
    }
    let subjects = example.evidence.subjects();
    let mate = subjects.iter().find(|candidate| Some(candidate.subject) == example.truth.mate())?;
    let answer = seen.reranked.map(|answer| answer.subject);
    let before =
        subjects.iter().filter(|other| other.score >= mate.score && Some(other.subject) != answer);
    Some(before.count() + usize::from(answer.is_some()))
}

/// The weight of the labels in each bin of one signal.
pub(super) fn histogram<'a>(
    bins: &Bins,
    signal: usize,
    labels: impl IntoIterator<Item = &'a Label>,
) -> Vec<f64> {
    bins.sums(labels.into_iter().map(|label| (label.signals[signal], label.weight)))
}

/// Smooth, rising log-odds for each bin, from the weights for and against at its `centre`.
pub(super) fn log_odds(centres: &[f64], yes: &[f64], no: &[f64]) -> Result<Vec<f64>> {
    let targets = [vec![true; yes.len()], vec![false; no.len()]].concat();
    let curve = Curve::fit(&centres.repeat(2), &targets, &[yes, no].concat())?;
    Ok(centres.iter().map(|&centre| curve.log_odds(centre)).collect())
}

/// How many times the variance of the mean of `value` exceeds that of independent probes.
pub(super) fn design_effect(labels: &[Label], value: impl Fn(&Label) -> f64) -> f64 {
    let weights: Array1<f64> = labels.iter().map(|label| label.weight).collect();
    let values: Array1<f64> = labels.iter().map(value).collect();
    let terms = (&values - values.dot(&weights) / weights.sum()) * weights;
    let groups = Groups::of(labels.iter().map(|label| label.group));
    let mut sums = Array1::<f64>::zeros(groups.count);
    groups.index.iter().zip(&terms).for_each(|(&group, term)| sums[group as usize] += term);
    (sums.dot(&sums) / terms.dot(&terms)).max(1.0)
}
