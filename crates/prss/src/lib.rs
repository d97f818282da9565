//! Wang and Ji's analysis of similarity scores ("Performance Modeling and Prediction of Face
//! Recognition Systems").
//!
//! Searching a gallery with its own entries gives the *perfect recognition similarity scores*
//! (PRSS). They need no probe, yet they depend on every part of the system.
//!
//! - [`standardised_lead`] (q) and [`quality`] (f) say how far one search's best score stands
//!   above the rest.
//! - [`GalleryQuality`] is the f of a whole gallery, [`PerformanceCurve`] turns it into a
//!   recognition rate, and [`unified`] makes it comparable between metrics.
//! - [`Differences`] compares a search with the perfect searches of its best candidates.
//!
//! ```
//! use rankcast_core::{Evidence, Needs, Roster};
//! use rankcast_prss::{quality, standardised_lead};
//!
//! let evidence = Evidence::from_row(&[9.0, 1.0, 3.0], &Roster::numbered(3), &Needs::full_row(2));
//! let q = standardised_lead(&evidence).ok_or("no rival")?;
//! assert!((q - 7.0).abs() < 1e-9);
//! assert!((quality(q) - 1.419).abs() < 1e-3);
//! # Ok::<(), &str>(())
//! ```

mod correction;
mod curve;
mod differences;
mod gallery;
mod lead;
#[cfg(test)]
mod testing;

pub use correction::{Correction, unified};
pub use curve::PerformanceCurve;
pub use differences::{Differences, Reading};
pub use gallery::{GalleryQuality, perfect_lead, perfect_leads};
pub use lead::{
    LAMBDA, LARGEST_LEAD, head, lead_in_list, lead_over, log_quality, quality, standardised_lead,
    standardised_lead_at,
};
