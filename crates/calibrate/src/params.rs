//! What the user asks of the decisions, and the mix of probes that this implies.

use rankcast_core::{Error, Example, Groups, Result, Truth};
use serde::{Deserialize, Serialize};

use crate::bound::{Counted, p_value};
use crate::cap::capped;

/// With this many labelled strangers, simulated ones are not needed to show what they look like.
const ENOUGH_STRANGERS: usize = 30;

/// The promise that accepted hits are to keep.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct DecisionParams {
    /// The largest share of accepted hits that may be wrong.
    pub max_error: f64,
    /// The chance, over the draw of the labelled subjects, that the promise holds.
    pub confidence: f64,
    /// The largest share of non-mated searches that may be accepted.
    pub max_fpir: f64,
    /// Whether to leave `max_fpir` out, because every probe is enrolled.
    pub closed_set: bool,
    /// The share of strangers expected in traffic. By default it is that of the labelled probes.
    pub stranger_share: Option<f64>,
}

impl Default for DecisionParams {
    fn default() -> Self {
        Self {
            max_error: 0.05,
            confidence: 0.95,
            max_fpir: 0.05,
            closed_set: false,
            stranger_share: None,
        }
    }
}

impl DecisionParams {
    /// Refuses a value that is out of range.
    pub fn check(&self) -> Result<()> {
        let share = self.stranger_share.unwrap_or(0.0);
        let rate = |value: f64| value > 0.0 && value < 1.0;
        let (key, value, range) = if !rate(self.max_error) {
            ("max-error", self.max_error, "above 0 and below 1, such as 0.05 for 5%")
        } else if !rate(self.max_fpir) {
            ("max-fpir", self.max_fpir, "above 0 and below 1, such as 0.05 for 5%")
        } else if !(0.5..1.0).contains(&self.confidence) {
            ("confidence", self.confidence, "at least 0.5 and below 1, such as 0.95")
        } else if !(0.0..1.0).contains(&share) {
            ("stranger-share", share, "at least 0 and below 1, such as 0.2 for 20%")
        } else {
            return Ok(());
        };
        Err(Error::parameter(key, format!("is {value}, and must be {range}")))
    }

    /// Whether the real strangers among `examples` are too few for these settings, so that
    /// mated probes should be added again with their mates removed.
    pub fn needs_simulated_strangers(&self, examples: &[Example]) -> bool {
        (!self.closed_set && !self.can_bound_fpir(examples)) || self.mixes_in_simulated(examples)
    }

    /// Sets the weights that give strangers their stated share. Without one, nothing changes.
    pub fn weigh(&self, examples: &mut [Example]) {
        if self.stranger_share.is_some() {
            let weights = self.mix(examples);
            examples.iter_mut().zip(weights).for_each(|(example, weight)| example.weight = weight);
        }
    }

    /// The weight of each example in the expected traffic. They sum to the number of real ones.
    pub(crate) fn mix(&self, examples: &[Example]) -> Vec<f64> {
        let is_real = |example: &Example| example.removed_mate.is_none();
        let simulated = self.mixes_in_simulated(examples);
        let is_stranger = |e: &Example| e.truth == Truth::Stranger && (simulated || is_real(e));
        let is_mated = |example: &Example| example.truth.mate().is_some();
        let count = |kind: &dyn Fn(&Example) -> bool| examples.iter().filter(|e| kind(e)).count();
        let [real, strangers, mated] =
            [count(&is_real), count(&is_stranger), count(&is_mated)].map(|count| count as f64);
        let (stranger_weight, mated_weight) = match self.stranger_share {
            Some(share) => (share * real / strangers, (1.0 - share) * real / mated),
            None => (1.0, 1.0),
        };
        let weight = |example: &Example| match example {
            _ if is_stranger(example) => stranger_weight,
            _ if is_mated(example) => mated_weight,
            _ => 0.0,
        };
        examples.iter().map(weight).collect()
    }

    /// Whether the stated share of strangers has to be made up of simulated ones.
    pub(crate) fn mixes_in_simulated(&self, examples: &[Example]) -> bool {
        self.stranger_share.is_some_and(|share| share > 0.0) && !has_enough_strangers(examples)
    }

    /// Whether accepting none of the real strangers would certify `max_fpir`.
    pub(crate) fn can_bound_fpir(&self, examples: &[Example]) -> bool {
        let groups = real_strangers(examples);
        let weights = capped(&groups.index, &vec![1.0; groups.index.len()]);
        let subjects = Counted::by_group(&groups, |probe| (weights[probe], 0.0));
        p_value(&subjects, self.max_fpir) <= 1.0 - self.confidence
    }
}

/// Whether there are enough labelled strangers to learn what strangers look like from them alone.
pub fn has_enough_strangers(examples: &[Example]) -> bool {
    real_strangers(examples).count >= ENOUGH_STRANGERS
}

fn real_strangers(examples: &[Example]) -> Groups {
    let real = examples.iter().filter(|e| e.truth == Truth::Stranger && e.removed_mate.is_none());
    Groups::of(real.map(|example| example.group))
}
