//! The confidence that keeps strangers out.

use rankcast_core::{Assessment, Example, Groups, Truth};
use serde::{Deserialize, Serialize};

use crate::DecisionParams;
use crate::bound::{Counted, p_value};
use crate::cap::capped;

/// Real strangers have been accepted up to this many times as often as simulated ones.
pub(crate) const SAFETY_FACTOR: f64 = 2.0;

/// How the share of accepted strangers is held to its limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Guard {
    /// It is not: the set is closed.
    Off,
    /// By a test on labelled strangers, at the stated confidence.
    Guaranteed,
    /// By holding mated probes with their mates removed to half the limit.
    Estimated,
    /// There are too few probes even for that, so nothing is accepted.
    TooFew,
}

/// The guard, and the confidence that an accepted hit must exceed.
pub(crate) fn stranger_floor(
    examples: &[Example],
    held_out: &[Assessment],
    params: &DecisionParams,
) -> (Guard, f64) {
    if params.closed_set {
        return (Guard::Off, f64::NEG_INFINITY);
    }
    let [real, simulated] =
        [false, true].map(|simulated| Strangers::of(examples, held_out, simulated));
    let limit = params.max_fpir;
    if params.can_bound_fpir(examples) {
        let passes = |counts: &[Counted]| p_value(counts, limit) <= 1.0 - params.confidence;
        return (Guard::Guaranteed, real.lowest_floor(passes).unwrap_or(f64::INFINITY));
    }
    let within = |counts: &[Counted], limit: f64, unseen: f64| {
        counts.iter().map(|count| count.errors - limit * count.trials).sum::<f64>() + unseen <= 0.0
    };
    // One more stranger than were seen is taken as accepted, so a rate too small to see is refused.
    match simulated.lowest_floor(|counts| within(counts, limit / SAFETY_FACTOR, 1.0)) {
        Some(floor) => {
            let seen = real.lowest_floor(|counts| within(counts, limit, 0.0));
            (Guard::Estimated, seen.map_or(floor, |seen| seen.max(floor)))
        }
        None => (Guard::TooFew, f64::INFINITY),
    }
}

struct Strangers {
    /// Minus infinity for a search that is never accepted.
    confidences: Vec<f64>,
    groups: Groups,
    weights: Vec<f64>,
}

impl Strangers {
    fn of(examples: &[Example], held_out: &[Assessment], simulated: bool) -> Self {
        let (groups, confidences): (Vec<u32>, Vec<f64>) = (examples.iter().zip(held_out))
            .filter(|(e, _)| e.truth == Truth::Stranger && e.removed_mate.is_some() == simulated)
            .map(|(e, seen)| {
                (e.group, if e.evidence.is_tied() { f64::NEG_INFINITY } else { seen.confidence })
            })
            .unzip();
        let weights = capped(&groups, &vec![1.0; groups.len()]);
        Self { confidences, groups: Groups::of(groups), weights }
    }

    /// The lowest of the confidences at which the strangers above it still pass. Fewer pass a
    /// higher floor, so a bisection finds it and no test is spent on the way.
    fn lowest_floor(&self, passes: impl Fn(&[Counted]) -> bool) -> Option<f64> {
        let mut floors = self.confidences.clone();
        floors.sort_unstable_by(f64::total_cmp);
        let failing = floors.partition_point(|&floor| {
            let count = |probe: usize| {
                (
                    self.weights[probe],
                    self.weights[probe] * f64::from(self.confidences[probe] > floor),
                )
            };
            !passes(&Counted::by_group(&self.groups, count))
        });
        floors.get(failing).copied()
    }
}
