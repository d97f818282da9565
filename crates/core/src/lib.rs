//! The words that every part of rankcast shares.
//!
//! A 1:N search compares a *probe* with each *entry* of a *gallery*. Entries belong to
//! *subjects* ([`Roster`]). What one search leaves behind is its [`Evidence`]. Later stages see
//! evidence only, never images or files, and that is why they work with any matcher.
//!
//! Two traits are the places to plug in: a [`Matcher`] turns samples into scores, and a
//! [`FailurePredictor`] turns evidence into a confidence in the top hit.
//!
//! This crate does no I/O. A larger score always means more similar, and NaN marks a
//! comparison that failed.
//!
//! ```
//! use rankcast_core::{Evidence, Needs, Roster};
//!
//! let roster = Roster::from_subjects(["ann", "ann", "bo"]);
//! let evidence = Evidence::from_row(&[0.7, 0.9, 0.4], &roster, &Needs::list(2));
//! let hit = evidence.hit().ok_or("no score")?;
//! assert_eq!(roster.subject_name(hit.subject), "ann");
//! assert_eq!(evidence.subjects().len(), 2);
//! # Ok::<(), &str>(())
//! ```

mod error;
mod evidence;
mod gallery;
mod groups;
mod matcher;
mod names;
mod needs;
mod params;
mod predictor;
mod probes;
mod quantile;
mod roster;
mod sample;
mod seed;
mod stats;
mod survey;
mod table;
mod vectors;

pub use error::{Error, Result};
pub use evidence::{Candidate, Evidence};
pub use gallery::{Context, PairScores};
pub use groups::Groups;
pub use matcher::Matcher;
pub use names::{NameIndex, Names};
pub use needs::Needs;
pub use params::Params;
pub use predictor::{Assessment, Example, FailurePredictor, Fitted, Trainer, Training};
pub use probes::{Probes, Truth};
pub use quantile::{median, quantile};
pub use roster::Roster;
pub use sample::{Eyes, Point, Sample, SampleSource};
pub use seed::{DEFAULT_SEED, SeededRng, seeded};
pub use stats::RowStats;
pub use survey::survey;
pub use table::{Cells, ScoreTable};
pub use vectors::{Metric, Vectors};
