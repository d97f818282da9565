//! Tests on public data, which the repository does not hold. Run them with
//! `RANKCAST_DATA=DIR cargo test --release -- --ignored`.

mod counts;
mod decisions;
mod estimate;
mod eyes;
mod forecast;
mod formats;
mod gallery;
mod matchers;
mod repair;
mod reproduction;
mod search;
mod trust;
