//! The part of a gallery that a matcher learns from.

use rankcast_core::{Error, Result, Sample, SampleSource, survey};
use rayon::prelude::*;

use crate::Face;

/// What `extract` makes of an even spread of at most `most` gallery faces, in the gallery's
/// order. Faces that fail are passed over; it is an error if fewer than two are left.
pub fn training_faces<T: Send>(
    gallery: &[SampleSource],
    most: usize,
    extract: impl Fn(&Face) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let chosen = Vec::from_iter(survey(gallery.len(), most));
    let open = |index: usize| extract(&Face::open(&gallery[index])?);
    let results: Vec<_> = chosen.into_par_iter().map(open).collect();
    let cause = results.iter().find_map(|result| result.as_ref().err());
    let cause = cause.map_or(String::new(), |cause| format!(": {cause}"));
    let usable: Vec<T> = results.into_iter().flatten().collect();
    match usable.len() {
        found @ 0..2 => Err(Error::Data(format!(
            "the matcher needs at least two usable gallery images, and has {found}{cause}"
        ))),
        _ => Ok(usable),
    }
}
