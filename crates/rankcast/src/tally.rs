//! Counting decisions.

use rankcast_calibrate::{Decision, Verdict};
use serde::Serialize;

/// The searches that got one decision.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Decided {
    /// How many there were.
    pub probes: usize,
    /// How many of their answers the model expects to be right: the sum of `p_correct`.
    pub expected_correct: f64,
    /// How many have a label.
    pub labelled: usize,
    /// How many of those have the right answer.
    pub correct: usize,
}

/// The searches by decision.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Tally {
    /// Those to believe.
    pub accept: Decided,
    /// Those for a person to look at.
    pub review: Decided,
    /// Those that are probably not enrolled.
    pub unknown: Decided,
}

impl Tally {
    /// Each decision with its searches.
    pub fn each(&self) -> [(Decision, Decided); 3] {
        [
            (Decision::Accept, self.accept),
            (Decision::Review, self.review),
            (Decision::Unknown, self.unknown),
        ]
    }

    /// The number of searches.
    pub fn probes(&self) -> usize {
        self.accept.probes + self.review.probes + self.unknown.probes
    }

    /// Counts a search, with whether its answer is right if that is known.
    pub(crate) fn add(&mut self, verdict: Verdict, correct: Option<bool>) {
        let decided = match verdict.decision {
            Decision::Accept => &mut self.accept,
            Decision::Review => &mut self.review,
            Decision::Unknown => &mut self.unknown,
        };
        decided.probes += 1;
        decided.expected_correct += verdict.p_correct;
        decided.labelled += usize::from(correct.is_some());
        decided.correct += usize::from(correct == Some(true));
    }
}
