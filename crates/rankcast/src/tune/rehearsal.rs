//! Probes made from the gallery's own faces.

use std::f32::consts::TAU;

use rand::RngExt;
use rankcast_core::{Probes, SeededRng, seeded};
use rankcast_face::{Face, Geometry, Image};

use super::Sweep;
use crate::Result;

/// About how many probes are made, and the most that are made of one entry.
const PROBES: (usize, usize) = (1000, 25);

/// The most that each coordinate of an eye is moved, as a share of the eye distance. It also
/// stands in for pose and expression, so it is larger than errors of marking are.
const EYE_ERROR: f64 = 0.07;

/// The range of the side light's strength: the change in log brightness over one eye distance.
const SIDE_LIGHT: std::ops::Range<f32> = 0.3..0.9;

/// The whole head, so that a large photograph is not relit in full.
const HEAD: Geometry = Geometry::centred(144, 176, 44.0, 72.0);

impl Sweep<'_> {
    /// The mean reciprocal rank of the mates under each setting. It reads ranks alone, so unlike
    /// f it needs no correction between metrics.
    pub(super) fn rehearse(&self, seed: u64) -> Result<Vec<f64>> {
        let (roster, located) = (&self.samples.roster, &self.samples.located);
        let entries = (0..roster.len())
            .cycle()
            .take(roster.len() * PROBES.0.div_ceil(roster.len()).min(PROBES.1));
        let sources: Vec<_> = entries.clone().map(|entry| located[entry].clone()).collect();
        let ids = entries.clone().map(|entry| roster.ids().get(entry)).collect();
        let subjects =
            entries.map(|entry| roster.subject_name(roster.subject_of()[entry])).collect();
        let alter = |probe: usize, face: &Face| disturbed(face, &mut seeded(seed, probe as u64));
        let outcomes =
            self.search("rehearsing", &sources, &Probes::new(ids, subjects)?, Some(&alter))?;
        let sums = outcomes.iter().map(|searches| {
            searches
                .iter()
                .filter_map(|search| search.rank)
                .map(|rank| 1.0 / f64::from(rank))
                .sum::<f64>()
        });
        Ok(sums.map(|sum| sum / sources.len() as f64).collect())
    }
}

/// The face lit from a random side, with its eyes marked a little off.
fn disturbed(face: &Face, rng: &mut SeededRng) -> rankcast_core::Result<Face> {
    let mut pixels = face.align(&HEAD)?.into_pixels();
    let slope = rng.random_range(SIDE_LIGHT) / HEAD.eyes.distance() as f32;
    let (down, across) = rng.random_range(0.0..TAU).sin_cos();
    for (at, pixel) in pixels.iter_mut().enumerate() {
        *pixel *=
            (slope * (across * (at % HEAD.width) as f32 + down * (at / HEAD.width) as f32)).exp();
    }
    let white = pixels.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    pixels.iter_mut().for_each(|pixel| *pixel /= white);
    let eyes = HEAD.eyes.shifted([(); 4].map(|()| rng.random_range(-EYE_ERROR..EYE_ERROR)));
    Face::new(Image::new(HEAD.width, HEAD.height, pixels)?, Some(eyes))
}
