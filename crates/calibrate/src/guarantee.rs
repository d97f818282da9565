//! What a fitted rule promises, in figures and in words.

use serde::{Deserialize, Serialize};

use crate::Guard;

/// What asking for one error level would give.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// The largest share of accepted hits that may be wrong.
    pub max_error: f64,
    /// The share of probes that would be accepted, if the level can be certified.
    pub accepted: Option<f64>,
    /// If it cannot, about how many more labelled subjects it would take. `None` where even the
    /// surest hits are wrong too often.
    pub more_subjects: Option<usize>,
}

impl Level {
    /// The outcome in a few words.
    pub fn describe(&self) -> String {
        match (self.accepted, self.more_subjects) {
            (Some(share), _) => format!("accepts {:.1}%", 100.0 * share),
            (None, Some(more)) => format!("needs about {more} more labelled subjects"),
            (None, None) => "out of reach on these labels".to_owned(),
        }
    }
}

/// The promise that a [`DecisionRule`](crate::DecisionRule) makes about accepted hits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Guarantee {
    /// The largest share of accepted hits that is wrong.
    pub max_error: f64,
    /// The chance, over the draw of the labelled subjects, that the promise holds.
    pub confidence: f64,
    /// The largest share of non-mated searches that is accepted, unless `guard` is off.
    pub max_fpir: f64,
    /// How `max_fpir` is held.
    pub guard: Guard,
    /// The share of strangers in the traffic that the promise is about.
    pub stranger_share: f64,
    /// Whether that share is made up of simulated strangers, so that `max_error` is an estimate.
    pub simulated_share: bool,
    /// The number of labelled subjects.
    pub subjects: usize,
    /// The number of labelled probes.
    pub probes: usize,
    /// The share of held-out labelled probes that is accepted. `None` if `max_error` could not be
    /// certified: then nothing is accepted.
    pub accepted: Option<f64>,
    /// If it could not, about how many more labelled subjects it would take.
    pub more_subjects: Option<usize>,
    /// If it could not, a higher level that can.
    pub certifiable: Option<f64>,
    /// What errors of 0.1, 1, 2, 5 and 10% would give.
    pub levels: Vec<Level>,
}

impl Guarantee {
    /// The promise in plain words, or why nothing is accepted and what to do about it.
    pub fn sentence(&self) -> String {
        let [error, confidence, fpir] =
            [self.max_error, self.confidence, self.max_fpir].map(percent);
        if self.accepted.is_none() {
            return self.refusal();
        }
        let promise = if self.simulated_share {
            let share = percent(self.stranger_share);
            format!(
                "An estimated {error} or less of accepted hits are wrong, if {share} of probes are strangers (simulated ones stood in for them)."
            )
        } else {
            let traffic = match (self.stranger_share * 1000.0).round() / 1000.0 {
                _ if self.stranger_share == 0.0 => "no strangers".to_owned(),
                share => format!("{} strangers", percent(share)),
            };
            format!(
                "With {confidence} confidence, at most {error} of accepted hits are wrong, on traffic like the labelled probes with {traffic}."
            )
        };
        match self.guard {
            Guard::Guaranteed => format!(
                "{promise} With {confidence} confidence, at most {fpir} of strangers are accepted."
            ),
            Guard::Estimated => format!(
                "{promise} An estimated {fpir} or less of strangers are accepted; label more strangers to guarantee it."
            ),
            Guard::Off | Guard::TooFew => promise,
        }
    }

    fn refusal(&self) -> String {
        let [error, confidence, fpir] =
            [self.max_error, self.confidence, self.max_fpir].map(percent);
        if self.guard == Guard::TooFew {
            return format!(
                "Nothing is accepted: {} labelled probes are too few to hold accepted strangers to {fpir}, so no error level can be certified. \
                 Label more, raise --max-fpir, or use --closed-set if every probe is enrolled.",
                self.probes
            );
        }
        let mut sentence = format!(
            "Nothing is accepted: {} labelled subjects cannot certify an error of at most {error} with {confidence} confidence.",
            self.subjects
        );
        if let Some(more) = self.more_subjects {
            sentence += &format!(" That needs about {more} more.");
        }
        sentence += &match self.certifiable {
            Some(level) => format!(" They can certify {} (--max-error {level}).", percent(level)),
            None => " They certify no level up to 50%.".to_owned(),
        };
        if self.guard != Guard::Off {
            sentence += " If every probe is enrolled, --closed-set may certify more.";
        }
        sentence
    }
}

/// A share as a percentage with no needless digits.
fn percent(share: f64) -> String {
    format!("{}%", (share * 1e10).round() / 1e8)
}
