//! Accuracy where it cannot be measured: on unlabelled traffic, and at a larger gallery.
//!
//! | Question | Call |
//! |---|---|
//! | What is the CMC of these unlabelled probes? | [`Estimator`], fed through a [`Tally`] |
//! | What does Wang and Ji's EM say? | [`Em`] |
//! | What happens when the gallery grows? | [`forecast`] |
//!
//! ```
//! use rankcast_cmc::{ForecastParams, Search, forecast};
//! use rankcast_core::{Evidence, Needs, Roster, Truth};
//!
//! // Made-up scores of 100 probes against 100 subjects. Probe i shows subject i.
//! let noise = |n: u32| -(f64::from(n).sin() * 43758.5).fract().abs().max(1e-9).ln();
//! let roster = Roster::numbered(100);
//! let search = |probe: u32| {
//!     let score = |entry| noise(100 * probe + entry + 1) + if entry == probe { 6.0 } else { 0.0 };
//!     let row: Vec<f64> = (0..100).map(score).collect();
//!     let evidence = Evidence::from_row(&row, &roster, &Needs::list(Search::DEPTH));
//!     Search::of(&evidence, Truth::Mated(probe), probe)
//! };
//! let found = forecast((0..100).filter_map(search).collect(), &ForecastParams::new(100, 1000))?;
//! assert!(found.rank1 < found.current_cmc[0] - 0.2);
//! # Ok::<(), rankcast_core::Error>(())
//! ```

mod em;
mod estimate;
mod forecast;
mod mixture;

pub use em::{Em, EmCurve, EmTally};
pub use estimate::{Estimated, Estimator, Method, Tally};
pub use forecast::{Backtest, Forecast, ForecastParams, OpenSetForecast, Rates, Search, forecast};

/// The last rank of a predicted CMC.
pub const RANKS: usize = 20;
