//! Riopka and Boult's features of a candidate list (section 4.1).
//!
//! A right hit tends to stand out from the scores below it, together with the subject's other
//! templates. How wide that peak is depends on how many templates a subject has, so the sorted
//! scores are described at every scale, by a Daubechies wavelet [`transform`]. Two more features
//! say how the subjects repeat down the list. These features rank templates, not subjects.
//!
//! ```
//! use rankcast_core::{Evidence, Needs, Roster};
//! use rankcast_wavelet::Window;
//!
//! let roster = Roster::from_subjects(["a", "a", "a", "a", "b", "b", "b", "b"]);
//! let row = [0.9, 0.7, 0.3, 0.2, 0.8, 0.5, 0.4, 0.1];
//! let features = Window::new(4).features(&Evidence::from_row(&row, &roster, &Needs::list(2)));
//! // Eight coefficients; `a` is next seen at rank 3; the four templates of `b` make six pairs.
//! assert_eq!(features.ok_or("no score")?[8..], [3.0, 6.0]);
//! # Ok::<(), &str>(())
//! ```

mod daubechies;
mod window;

pub use daubechies::{inverse, transform};
pub use window::Window;
