//! The files that rankcast reads and writes. `docs/formats.md` describes each layout.
//!
//! A reader either gives what the file means or stops with the file, the line and the cure. Where
//! a file has two readings it names both. Whatever it passes over is told in [`Loaded::notices`].
//! Sizes are checked against [`limits`] before memory is taken.
//!
//! ```
//! use rankcast_io::{ScoreOptions, read_scores, write_atomically};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("scores.csv");
//! write_atomically(&path, b"Probe;Candidate;Score\r\np;ann;0,9\r\np;bo;0,4\r\n")?;
//! let table = read_scores(&path, &ScoreOptions::default())?.value;
//! assert_eq!(table.row(0), [0.9, 0.4]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod embeddings;
mod error;
mod grid;
mod id;
mod labels;
pub mod limits;
mod near;
mod notice;
mod npy;
mod samples;
mod scores;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod write;

pub use embeddings::{Embeddings, read_embeddings};
pub use error::{Error, Result};
pub use labels::gallery_roster;
pub use near::{is_spelt_like, near_misses};
pub use notice::Loaded;
pub use npy::write_npy;
pub use samples::{
    InputKind, Samples, import_feret, import_muct, input_kind, read_samples, write_manifest,
};
pub use scores::{
    Format, ScoreOptions, read_gallery_scores, read_scores, table_from_columns, table_from_lists,
};
pub use write::{Cell, Kind, RowWriter, write_atomically};
