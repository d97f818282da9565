//! The conventions of every measure, and its agreement with a plain definition.
#![allow(clippy::unwrap_used)]

mod one_to_many;
mod one_to_one;
mod predictors;

use proptest::test_runner::{Config, RngSeed};

fn config() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        cases: 96,
        failure_persistence: None,
        ..Config::default()
    }
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}
