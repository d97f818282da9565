//! The tables and figures of the papers behind rankcast, for any registered matcher.
//!
//! Each experiment is a function of a [`Lab`]: a data set and a matcher. Its result is a
//! [`Reproduction`], which gives JSON, a document with the published figures beside ours, and SVG
//! figures. [`run`] is all of them as a command line, and is what `cargo xtask` calls.
//!
//! ```
//! let registry = rankcast::Registry::default(); // .with::<YourMatcher>()
//! let code = rankcast_experiments::run(&registry, ["reproduce", "reproduce-table5", "--help"]);
//! assert_eq!(code, std::process::ExitCode::SUCCESS);
//! ```

mod all;
mod command;
mod lab;
mod output;
pub mod predictors;
#[cfg(feature = "backprop")]
pub mod riopka;
mod riopka_setup;
#[cfg(test)]
mod tests;
pub mod wang_ji;

pub use command::{Command, run};
pub use lab::{Lab, ProbeSet, Setup, Source};
pub use output::{Output, Reproduction};
