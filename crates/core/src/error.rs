//! The errors that matchers and predictors share.

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can go wrong in a matcher, in a predictor, or in building their input.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two things that must be the same size are not.
    #[error("{what}: expected {expected}, found {found}")]
    Size {
        /// What was counted.
        what: &'static str,
        /// The size that the rest of the input implies.
        expected: usize,
        /// The size that was given.
        found: usize,
    },
    /// A setting has an unknown name or a value out of range.
    #[error("parameter `{key}`: {problem}")]
    Parameter {
        /// The setting's name.
        key: String,
        /// What is wrong, and what is allowed.
        problem: String,
    },
    /// A predictor needs evidence that the input does not have.
    #[error("the input lacks {what}; {cure}")]
    MissingEvidence {
        /// The evidence.
        what: String,
        /// How to supply it.
        cure: &'static str,
    },
    /// The data cannot support the job: too few samples, no failure to learn from, and the like.
    #[error("{0}")]
    Data(String),
    /// One sample gave no template. It counts as a failure to enrol or acquire, and the run goes
    /// on.
    #[error("{0}")]
    Sample(String),
    /// The matcher itself broke, so the run stops.
    #[error("{0}")]
    Matcher(String),
}

impl Error {
    /// Returns [`Error::Size`] unless `found` equals `expected`.
    pub fn check_size(what: &'static str, expected: usize, found: usize) -> Result<()> {
        if expected == found { Ok(()) } else { Err(Self::Size { what, expected, found }) }
    }

    /// Builds an [`Error::Parameter`].
    pub fn parameter(key: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::Parameter { key: key.into(), problem: problem.into() }
    }

    pub(crate) fn missing_pairs() -> Self {
        Self::MissingEvidence {
            what: "the scores between gallery entries".to_owned(),
            cure: "give --gallery-scores, embeddings or images",
        }
    }
}
