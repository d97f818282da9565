//! Repairs doubtful searches by retrying them with a perturbed input.
//!
//! Many searches fail because the probe was aligned a little off: for a face, the eyes were
//! placed wrongly. This crate knows nothing of faces or matchers. It asks a [`Retry`] for the
//! evidence at an [`Offset`], and decides where to look and what to believe. [`Guided`] is
//! the default way; [`largest_f()`] is Wang and Ji's, and [`Gate`] is Riopka and Boult's.
//!
//! ```
//! use rankcast_core::{Evidence, Needs, Roster};
//! use rankcast_perturb::{Offset, from_fn, largest_f};
//!
//! // Entry 1 matches well once the left point has moved a step to the right.
//! let roster = Roster::numbered(4);
//! let search = |_probe: usize, offset: Offset, needs: &Needs| {
//!     let mate = if offset == [0.03, 0.0, 0.0, 0.0] { 0.9 } else { 0.2 };
//!     Ok(Evidence::from_row(&[0.3, mate, 0.1, 0.25], &roster, needs))
//! };
//! let first = search(0, [0.0; 4], &Needs::full_row(2))?;
//! let repaired = largest_f(&from_fn(search), 0, &first, 0.03)?;
//! assert_eq!(repaired.assessment.reranked.map(|answer| answer.entry), Some(1));
//! assert_eq!(repaired.calls, 81);
//! # Ok::<(), rankcast_core::Error>(())
//! ```

mod gate;
mod guided;
mod largest_f;
mod offsets;
mod repaired;
mod retry;
mod strategy;

pub use gate::{Gate, Verdict, best_threshold};
pub use guided::{Guided, GuidedFit, GuidedParams, Judge};
pub use largest_f::{LARGEST_F_NEEDS, WANG_JI_STEP, largest_f};
pub use offsets::{ORIGIN, Offset, OffsetSet, RIOPKA_BOULT_STEP};
pub use repaired::Repaired;
pub use retry::{Attempts, Retry, WithoutMate, attempt_all, from_fn};
pub use strategy::Strategy;
