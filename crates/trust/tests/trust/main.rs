//! The predictor on synthetic searches.

#![allow(clippy::unwrap_used)]

mod laws;
mod stress;
mod world;
