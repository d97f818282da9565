//! Finding the eyes in an image that has no marks.

mod correlation;
mod features;
mod filters;
mod learn;
mod part;

use std::path::Path;

use rankcast_core::{Eyes, Result, SampleSource};

pub use filters::EyeFilters;

/// Anything that finds the eyes of the one face that an image is about.
pub trait EyeLocator: Send + Sync {
    /// The eyes in an image file, in the pixels of the upright image. A file that cannot be read,
    /// or that shows no face, is an [`Error::Sample`](rankcast_core::Error::Sample).
    fn locate_file(&self, path: &Path) -> Result<Eyes>;

    /// The eyes in the source's file, whatever marks it has.
    fn locate_source(&self, source: &SampleSource) -> Result<Eyes> {
        self.locate_file(&source.path)
    }
}
