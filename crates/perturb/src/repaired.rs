//! What a repair gives.

use rankcast_core::{Assessment, Candidate, Evidence};

use crate::{ORIGIN, Offset};

/// The outcome of one probe's repair.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Repaired {
    /// The confidence in the answer. `reranked` is the answer, with its score at `offset`,
    /// unless the first search already gave that subject, untied.
    pub assessment: Assessment,
    /// The offset that supports the answer best.
    pub offset: Offset,
    /// The matcher calls spent, the first search included.
    pub calls: usize,
}

impl Repaired {
    /// A probe that was not retried.
    pub fn untouched(assessment: Assessment) -> Self {
        Self { assessment, offset: ORIGIN, calls: 1 }
    }

    pub(crate) fn new(
        first: &Evidence,
        answer: Option<Candidate>,
        confidence: f64,
        offset: Offset,
        calls: usize,
    ) -> Self {
        let reranked = answer.filter(|answer| !first.is_correct(answer.subject));
        Self { assessment: Assessment { confidence, reranked }, offset, calls }
    }
}

/// The top hit, if it stands alone.
pub(crate) fn clear_hit(evidence: &Evidence) -> Option<Candidate> {
    evidence.hit().filter(|_| !evidence.is_tied())
}
