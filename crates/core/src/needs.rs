//! Which evidence a stage asks for, or an input offers.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A choice of evidence. It is declared before the search runs, so that nothing else is computed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Needs {
    /// How many distinct subjects the candidate list reaches.
    pub depth: usize,
    /// The row's count, mean and deviation.
    pub stats: bool,
    /// The row's minimum too.
    pub minimum: bool,
    /// The full row.
    pub row: bool,
    /// The probe's vector and the gallery's.
    pub vectors: bool,
    /// The score between any two gallery entries.
    pub pairs: bool,
}

impl Needs {
    /// A candidate list and nothing else.
    pub fn list(depth: usize) -> Self {
        Self { depth, ..Self::default() }
    }

    /// Everything that a full row of scores gives.
    pub fn full_row(depth: usize) -> Self {
        Self { stats: true, minimum: true, row: true, ..Self::list(depth) }
    }

    /// What either of the two asks for.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        self.combine(other, self.depth.max(other.depth), |a, b| a || b)
    }

    /// What both ask for: the part of a wish that an input can meet.
    #[must_use]
    pub fn within(self, offered: Self) -> Self {
        self.combine(offered, self.depth.min(offered.depth), |a, b| a && b)
    }

    fn combine(self, other: Self, depth: usize, rule: fn(bool, bool) -> bool) -> Self {
        Self {
            depth,
            stats: rule(self.stats, other.stats),
            minimum: rule(self.minimum, other.minimum),
            row: rule(self.row, other.row),
            vectors: rule(self.vectors, other.vectors),
            pairs: rule(self.pairs, other.pairs),
        }
    }

    /// Says what to supply if `offered` falls short of these needs.
    pub fn check(&self, offered: &Self) -> Result<()> {
        const ALL_SCORES: &str = "give a full score matrix, embeddings or images";
        let missing =
            |what: &str, cure| Err(Error::MissingEvidence { what: what.to_owned(), cure });
        if self.vectors && !offered.vectors {
            missing(
                "the probes' and the gallery's vectors",
                "give embeddings with --gallery and --probes",
            )
        } else if self.row && !offered.row {
            missing("each probe's full row of scores", ALL_SCORES)
        } else if (self.stats && !offered.stats) || (self.minimum && !offered.minimum) {
            missing("the statistics of each probe's full row of scores", ALL_SCORES)
        } else if self.pairs && !offered.pairs {
            Err(Error::missing_pairs())
        } else if self.depth > offered.depth {
            let what = format!("lists of {} subjects (it has {})", self.depth, offered.depth);
            missing(&what, "search with a larger k, or fit on lists of this length")
        } else {
            Ok(())
        }
    }
}
