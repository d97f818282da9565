//! The default failure predictor: second opinions from the scores themselves.
//!
//! Sorted scores say how far the top hit leads. They forget which entry gave which score, and
//! that matters: some entries score high against everybody, and a change of light or pose lifts
//! whole groups of entries together. Traffic shows both, labelled or not.
//!
//! So each search gets a shortlist of ten subjects, and each of those is scored again by every
//! opinion that the evidence allows: from candidate lists, from full rows, and from vectors or the
//! scores between gallery entries. A conditional logit model, fitted to the labelled probes, turns
//! the opinions into a probability for each subject and for "none of them". The confidence is the
//! log-odds of the answer, and re-ranking is taking the most probable subject.
//!
//! ```
//! use rankcast_core::*;
//! use rankcast_trust::TrustParams;
//!
//! // Entry 0 is a hub: it scores near 0.8 whoever the probe is, and so beats the weaker mates.
//! let (roster, available) = (Roster::numbered(40), Needs::list(10));
//! let search = |mate: usize, strength: f64| {
//!     let mut row: Vec<f64> = (0..40).map(|entry| ((entry * mate) % 41) as f64 / 99.0).collect();
//!     (row[0], row[mate]) = (0.8, strength);
//!     Evidence::from_row(&row, &roster, &available)
//! };
//! let example = |mate: u32| Example {
//!     evidence: search(mate as usize, 0.605 + f64::from(mate) / 100.0),
//!     truth: Truth::Mated(mate),
//!     group: mate,
//!     fold: mate as usize % 5,
//!     weight: 1.0,
//!     removed_mate: None,
//! };
//! let examples: Vec<_> = (1..39).map(example).collect();
//! let context = Context::new(&roster);
//! let training =
//!     Training { context, available, examples: &examples, traffic: &[], folds: 5, seed: 1 };
//!
//! let trust = TrustParams { rerank: true }.fit(&training)?.predictor;
//! let assessed = trust.assess(&context, &[search(39, 0.7)])?;
//! assert_eq!(assessed[0].reranked.map(|answer| answer.entry), Some(39));
//! # Ok::<(), Error>(())
//! ```

mod choice;
mod fit;
mod guess;
mod model;
mod opinion;
mod shortlist;
mod traffic;

pub use fit::TrustParams;
pub use model::Trust;

fn failed(error: impl std::fmt::Display) -> rankcast_core::Error {
    rankcast_core::Error::Data(format!("fitting the predictor failed: {error}"))
}
