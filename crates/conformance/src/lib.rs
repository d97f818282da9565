//! Checks that a [`Matcher`] keeps its contract. Call it from one test of your matcher's crate.
//!
//! The checks are the variants of [`Check`]. They say nothing of accuracy, beyond that mates must
//! tend to win. A matcher of faces can use [`Fixture::faces`]; any other brings a few files of its
//! own to [`Fixture::new`].
//!
//! ```
//! use rankcast_conformance::{Fixture, assert_conforms};
//! use rankcast_core::{Matcher, Params, Result, SampleSource};
//! use rankcast_face::{Face, Geometry, Mask};
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Correlation;
//!
//! impl Matcher for Correlation {
//!     const NAME: &'static str = "correlation";
//!     type Sample = Face;
//!     type Template = Vec<f32>;
//!
//!     fn train(_gallery: &[SampleSource], params: &Params) -> Result<Self> {
//!         params.allow_only(&[]).map(|()| Self)
//!     }
//!
//!     fn template(&self, face: &Face) -> Result<Vec<f32>> {
//!         face.normalised(&Mask::ellipse(Geometry::WANG_JI))
//!     }
//!
//!     fn score(&self, probes: &[Vec<f32>], gallery: &[Vec<f32>]) -> Result<Vec<f64>> {
//!         let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum();
//!         Ok(probes.iter().flat_map(|a| gallery.iter().map(move |b| dot(a, b))).collect())
//!     }
//! }
//!
//! assert_conforms::<Correlation>(&Fixture::faces()?);
//! # Ok::<(), rankcast_core::Error>(())
//! ```

#[cfg(test)]
mod broken;
mod checks;
mod fixture;
mod trial;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rankcast_core::Matcher;

pub use fixture::Fixture;
use trial::{Outcome, Trial};

/// One clause of the contract. Where two ways to a score may round differently, they must agree
/// to a thousandth of the range of the fixture's scores.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// The matcher trains, makes a template of each good sample, and gives a finite score for
    /// each pair. If this fails, nothing else is tried.
    Runs,
    /// Training again, on another number of threads, gives exactly the same scores.
    Determinism,
    /// Larger is more similar: a mate beats an impostor in at least 60% of comparisons.
    Polarity,
    /// Templates and scores are the same one at a time as in a batch, in rows of a probe each.
    /// Empty batches are allowed.
    Batch,
    /// A bad sample is an `Error::Sample`, alone or in a batch, where it keeps its place and
    /// harms no other. Training passes over it.
    FailureToEnrol,
    /// The matcher survives the model file's format, and gives exactly the same scores after it.
    RoundTrip,
    /// A matcher with a metric gives vectors, and that metric between them is the score.
    Vectors,
    /// An unknown parameter is refused, the grid's ends train, and `with_params` equals training.
    Parameters,
    /// A realigned sample equals one that was opened with those eyes.
    Realignment,
}

/// A clause that the matcher broke.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    /// The clause.
    pub check: Check,
    /// What happened.
    pub problem: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}: {}", self.check, self.problem)
    }
}

/// Runs every check, and returns what `M` broke. A panic in the matcher is a violation too.
pub fn violations<M: Matcher>(fixture: &Fixture) -> Vec<Violation> {
    let trial = match attempt(Check::Runs, || Trial::<M>::start(fixture)) {
        Ok(trial) => trial,
        Err(violation) => return vec![violation],
    };
    let outcomes = [
        attempt(Check::Determinism, || trial.determinism()),
        attempt(Check::Polarity, || trial.polarity()),
        attempt(Check::Batch, || trial.batch()),
        attempt(Check::FailureToEnrol, || trial.failure_to_enrol()),
        attempt(Check::RoundTrip, || trial.round_trip()),
        attempt(Check::Vectors, || trial.vectors()),
        attempt(Check::Parameters, || trial.parameters()),
        attempt(Check::Realignment, || trial.realignment()),
    ];
    outcomes.into_iter().filter_map(Result::err).collect()
}

/// Runs every check, for use in a test.
///
/// # Panics
///
/// If there are [`violations`], with a line for each.
#[track_caller]
pub fn assert_conforms<M: Matcher>(fixture: &Fixture) {
    let lines: Vec<_> = violations::<M>(fixture).iter().map(Violation::to_string).collect();
    assert!(lines.is_empty(), "matcher `{}` breaks its contract:\n{}", M::NAME, lines.join("\n"));
}

fn attempt<T>(check: Check, run: impl FnOnce() -> Outcome<T>) -> Result<T, Violation> {
    let outcome = catch_unwind(AssertUnwindSafe(run));
    let outcome = outcome.unwrap_or_else(|_| Err("it panicked; return an error instead".into()));
    outcome.map_err(|problem| Violation { check, problem: problem.to_string() })
}
