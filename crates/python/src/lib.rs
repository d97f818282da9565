//! `rankcast._native`: carries Python's values to the library and back.
//!
//! Users call the typed package in `python/rankcast`, which puts their input into the few forms
//! taken here. `python/rankcast/_native.pyi` describes this module.

mod columns;
mod commands;
mod job;
mod model;
mod outcome;
mod source;
mod values;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::commands::{audit, compare, evaluate, fit, forecast, nearest, search};
    #[pymodule_export]
    use crate::job::set_threads;
    #[pymodule_export]
    use crate::model::{Model, merge};
    #[pymodule_export]
    use crate::outcome::Outcome;
    #[pymodule_export]
    use crate::source::{Gallery, Source};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const DEFAULT_SEED: u64 = rankcast::DEFAULT_SEED;
}
