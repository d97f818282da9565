//! Wang and Ji's failure predictor (section 4.2): a support vector machine on the
//! [differences](rankcast_prss::Differences) between a search and the perfect searches of its
//! best candidates.
//!
//! The paper names no kernel and no settings. [`SvmParams`] uses an RBF kernel on standardised
//! features, weighs right and wrong hits equally, and chooses C and γ by cross-validation over
//! subjects. The machine underneath works on any matrix:
//!
//! ```
//! use ndarray::array;
//! use rankcast_svm::MachineParams;
//!
//! let points = array![[0.0, 0.0], [1.0, 1.0], [0.0, 1.0], [1.0, 0.0]];
//! let params = MachineParams { cost: 100.0, gamma: 1.0, ..MachineParams::default() };
//! let machine = params.fit(points.view(), &[true, true, false, false])?;
//! let values = machine.decision_values(array![[0.9, 0.9], [0.1, 0.9]].view())?;
//! assert!(values[0] > 0.0 && values[1] < 0.0);
//! # Ok::<(), rankcast_core::Error>(())
//! ```

mod kernel;
mod machine;
mod predictor;
mod sample;
mod selection;

pub use machine::{Machine, MachineParams};
pub use predictor::{Svm, SvmParams};
