//! Exact search over embeddings: each probe's best templates, and the statistics of its row.
//!
//! A score has one definition: the metric of two `f32` vectors, summed in `f64` in a fixed order.
//! Faster arithmetic only *screens*. It gives an upper bound for every score, and an entry is
//! passed over only if its bound is below the k-th best exact score. So results equal a full
//! sort, duplicates tie, and nothing depends on the batch or on the number of threads.
//!
//! ```
//! use rankcast_core::{Metric, Needs, Roster, Vectors};
//! use rankcast_search::Index;
//!
//! let gallery = Vectors::new(vec![1.0, 0.0, 0.0, 2.0, 3.0, 4.0], 2)?;
//! let index = Index::new(gallery, Roster::numbered(3), Metric::Cosine)?;
//! let found = index.search(&[0.0, 5.0], &Needs::list(2))?;
//! let list: Vec<_> = found[0].top.iter().map(|hit| (hit.entry, hit.score)).collect();
//! assert_eq!(list, [(1, 1.0), (2, 0.8)]);
//! # Ok::<(), rankcast_core::Error>(())
//! ```

mod frame;
mod gallery;
mod index;
mod lazy;
mod moments;
mod prefetch;
mod scan;
mod screen;
mod sums;
#[cfg(test)]
mod tests;

pub use index::Index;
