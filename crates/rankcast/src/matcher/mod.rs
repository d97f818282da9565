//! Matchers chosen at run time.

mod adapter;
mod eyes;
mod registry;

pub(crate) use adapter::{Alter, Batch, OpenSample, Trained};
pub(crate) use eyes::Located;
pub use eyes::Locator;
pub(crate) use registry::StoredMatcher;
pub use registry::{Registry, TrainedMatcher};
