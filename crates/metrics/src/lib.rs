//! What labelled searches say about a matcher, and about a predictor of its failures.
//!
//! | Question | Type |
//! |---|---|
//! | What became of one search? | [`Outcome`] |
//! | How often is the mate among the first k subjects? | [`Cmc`], [`mean_average_precision`] |
//! | What does a score threshold cost in 1:N search? | [`OpenSet`] |
//! | And in 1:1 comparison? | [`Verification`] |
//! | Does a confidence tell right hits from wrong? | [`Ranking`] |
//! | Is a probability honest? | [`Reliability`] |
//! | How certain are those two curves? | [`Bands`] |
//!
//! Three rules hold throughout. Ranks count subjects and start at 1. A tie with an impostor
//! counts against the mate. A score passes a threshold when it is greater than it.
//!
//! Intervals are at 95% and come from resampling whole subjects ([`Bootstrap`]), because the
//! probes of one subject tend to fail together.
//!
//! ```
//! use rankcast_core::{Evidence, Needs, Roster, Truth};
//! use rankcast_metrics::{Bootstrap, Cmc, Outcome};
//!
//! let roster = Roster::numbered(3);
//! let outcomes = [([0.9, 0.2, 0.1], 0), ([0.9, 0.9, 0.1], 1)].map(|(row, mate)| {
//!     let evidence = Evidence::from_row(&row, &roster, &Needs::full_row(3));
//!     Outcome::of(&evidence, Truth::Mated(mate), mate, &roster)
//! });
//! assert_eq!(Cmc::of(&outcomes, 20, &Bootstrap::default()).rates, [0.5, 1.0, 1.0]);
//! ```

mod bands;
mod cmc;
mod histogram;
mod open_set;
mod outcome;
mod ranking;
mod reliability;
mod resample;
mod tradeoff;
mod verification;

pub use bands::{BandPoint, Bands};
pub use cmc::{Cmc, mean_average_precision};
pub use histogram::{Bin, Histogram};
pub use open_set::OpenSet;
pub use outcome::{Counts, Outcome, mates_score_worse};
pub use ranking::{Kept, Ranking};
pub use reliability::{Reliability, ReliabilityBin};
pub use resample::{Bootstrap, Figure, NORMAL_95, central_95, wilson};
pub use tradeoff::{AtRate, OperatingPoint};
pub use verification::{EqualError, Verification};
