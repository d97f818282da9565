//! The interface of failure predictors.

use crate::{Candidate, Context, Evidence, Needs, Result, Truth};

/// A labelled probe to learn from.
#[derive(Debug, Clone)]
pub struct Example {
    /// What the search gave.
    pub evidence: Evidence,
    /// Who it was: mated or a stranger.
    pub truth: Truth,
    /// The same number for every probe of one subject.
    pub group: u32,
    /// The cross-fitting fold, below [`Training::folds`]. A group lies in one fold.
    pub fold: usize,
    /// How much the example counts in a fit. At 0 it is only assessed.
    pub weight: f64,
    /// The mate that was [removed](Evidence::without_subject) to make a stranger of a mated
    /// probe. Such an example repeats another one's row, so it is never traffic.
    pub removed_mate: Option<u32>,
}

impl Example {
    /// Whether the matcher's own top hit is right.
    pub fn is_correct(&self) -> bool {
        self.truth.mate().is_some_and(|mate| self.evidence.is_correct(mate))
    }

    /// Whether the answer that `assessment` gives is right.
    pub fn agrees_with(&self, assessment: &Assessment) -> bool {
        assessment.is_right(&self.evidence, self.truth)
    }
}

/// Everything that a predictor learns from.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    /// The gallery.
    pub context: Context<'a>,
    /// The evidence that every example and every row of traffic has at least. Lists, those of
    /// simulated strangers included, may reach further than `depth`: a predictor reads no
    /// further.
    pub available: Needs,
    /// The labelled probes. Each has a top hit.
    pub examples: &'a [Example],
    /// Unlabelled probes. Each has a top hit.
    pub traffic: &'a [Evidence],
    /// The number of cross-fitting folds: at least 2.
    pub folds: usize,
    /// The seed of anything random.
    pub seed: u64,
}

/// A predictor's view of one search.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Assessment {
    /// Larger means that the answer is more likely right. Finite, but not calibrated.
    pub confidence: f64,
    /// The answer, where the predictor prefers another subject to the top hit.
    pub reranked: Option<Candidate>,
}

impl Assessment {
    /// A confidence in the matcher's own top hit.
    pub fn of_top_hit(confidence: f64) -> Self {
        Self { confidence, reranked: None }
    }

    /// Whether the answer that it gives to this search is the probe's mate.
    pub fn is_right(&self, evidence: &Evidence, truth: Truth) -> bool {
        truth.mate().is_some_and(|mate| match self.reranked {
            Some(candidate) => candidate.subject == mate,
            None => evidence.is_correct(mate),
        })
    }
}

/// A fitted, immutable model of when a search fails.
pub trait FailurePredictor: Send + Sync {
    /// The evidence that [`assess`](Self::assess) reads.
    fn needs(&self) -> Needs;

    /// Assesses each search. The result for one does not depend on the others, and a short or
    /// empty list is not an error.
    fn assess(&self, context: &Context<'_>, searches: &[Evidence]) -> Result<Vec<Assessment>>;
}

/// A model, with an honest view of its own training data.
#[derive(Debug, Clone)]
pub struct Fitted<P> {
    /// The model learned from every example.
    pub predictor: P,
    /// For each example, the assessment of a model that learned nothing from its fold.
    /// Probabilities and thresholds are learned from these.
    pub held_out: Vec<Assessment>,
}

/// The parameters of a predictor, which know how to fit it.
pub trait Trainer {
    /// What fitting gives.
    type Predictor: FailurePredictor;

    /// The part of the `offered` evidence to compute for a gallery of `entries`, or an error
    /// that says what to supply.
    fn needs(&self, offered: &Needs, entries: usize) -> Result<Needs>;

    /// Learns from `training`, whose evidence meets [`needs`](Self::needs).
    fn fit(&self, training: &Training<'_>) -> Result<Fitted<Self::Predictor>>;
}
