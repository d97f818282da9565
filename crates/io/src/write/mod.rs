//! Writing files.

mod output;
#[cfg(feature = "parquet")]
mod parquet;
mod rows;

pub(crate) use output::Output;
pub use output::write_atomically;
pub use rows::{Cell, Kind, RowWriter};
