//! Riopka and Boult's failure predictor (section 4.2): a small network, trained by
//! backpropagation on the [wavelet features](rankcast_wavelet) of right and wrong searches.
//!
//! With up to four templates a subject it has the paper's 10 inputs, 5 hidden nodes and 1 output.
//! The paper's examples are the gallery's own images, searched with their eyes moved, so it needs
//! no labelled probe; any other labelled searches serve as well.
//!
//! Only training runs on burn. A [`Backprop`] holds plain numbers, so that a model file outlives
//! any version of that library.
//!
//! ```
//! use rankcast_backprop::BackpropParams;
//! use rankcast_core::{Context, Evidence, Example, FailurePredictor, Needs, Roster, Truth};
//!
//! // The top hit is right when it stands out.
//! let roster = Roster::numbered(3);
//! let search = |top: f64| Evidence::from_row(&[top, 0.3, 0.1], &roster, &Needs::list(3));
//! let example = |index: u32| Example {
//!     evidence: search(0.31 + 0.01 * f64::from(index)),
//!     truth: Truth::Mated(u32::from(index < 20)),
//!     group: index,
//!     fold: 0,
//!     weight: 1.0,
//!     removed_mate: None,
//! };
//! let examples: Vec<Example> = (0..40).map(example).collect();
//! let network = BackpropParams::default().train(&roster, &examples, 1)?;
//! let views = network.assess(&Context::new(&roster), &[search(0.35), search(0.68)])?;
//! assert!(views[0].confidence < 0.0 && views[1].confidence > 0.0);
//! # Ok::<(), rankcast_core::Error>(())
//! ```

mod descent;
mod network;
mod params;

pub use network::Backprop;
pub use params::BackpropParams;
