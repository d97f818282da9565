//! Score normalisation, by row and by traffic.
//!
//! A raw score mixes three things: how alike the probe and the entry are, how the probe scores
//! against everything, and how the entry scores against everything. The second shows in the
//! probe's own row ([`StandardRow`], [`ListScale`]). The third shows in the rows of other probes,
//! the *traffic*, and needs no labels ([`RowNorm`], [`ListNorm`]). A [`Whitener`] discounts the
//! directions in which traffic varies most, such as lighting or pose.
//!
//! Traffic should hold impostor scores only, so the caller leaves each row's mate out.
//!
//! ```
//! use rankcast_normalize::ListNorm;
//!
//! // Entry 7 is in every list, whoever the probe is.
//! let lists = (10..60).map(|other| [(7, [1.5; 2]), (other, [0.5; 2])]);
//! let norm = ListNorm::fit(lists, 100);
//! assert!(norm.entry(7).standardise(2.0) < norm.entry(10).standardise(2.0));
//! ```

mod company;
mod directions;
mod list;
mod list_norm;
mod row;
mod row_norm;
mod whitener;

pub use directions::Directions;
pub use list::{ListScale, Tail};
pub use list_norm::{EntryNorm, ListNorm};
pub use row::StandardRow;
pub use row_norm::{NormalisedRow, RowNorm};
pub use whitener::Whitener;

/// Scores further than this many deviations from the mean count as this far in any statistic.
const CLIP: f32 = 4.0;

fn failed(error: rankcast_linalg::Error) -> rankcast_core::Error {
    rankcast_core::Error::Data(format!("normalising the scores failed: {error}"))
}
