//! Learning the filters from marked eyes.

use rankcast_core::{DEFAULT_SEED, Error, Result, Sample, SampleSource, seeded};
use rayon::prelude::*;

use super::correlation::{Filter, MIDDLE, TILE, Training};
use super::features::Features;
use super::part::{FACE, LEFT, Part, RIGHT, shorter_side};
use crate::noise::normal;
use crate::{Face, Image};

/// The most gallery images that training reads. Of a larger gallery it takes an even spread.
const MOST_IMAGES: usize = 400;

/// A small gallery is shown to the filters repeatedly, until they have seen this many patches.
const LEAST_PATCHES: usize = 64;

/// The deviation of the random turn and zoom of a training patch.
const JITTER: f64 = 0.05;

/// Images whose patches are in memory together.
const ROUND: usize = 32;

/// What a gallery teaches.
pub(super) struct Learned<'a> {
    /// The filters of the face, the left eye and the right eye.
    pub(super) filters: [Filter; 3],
    /// The images that could be read, each with its eye distance over its shorter side.
    pub(super) used: Vec<(&'a SampleSource, f64)>,
}

pub(super) fn learn(gallery: &[SampleSource]) -> Result<Learned<'_>> {
    let marked: Vec<_> = gallery.iter().filter(|source| source.eyes.is_some()).collect();
    let step = marked.len().div_ceil(MOST_IMAGES).max(1);
    let chosen: Vec<_> = marked.into_iter().step_by(step).enumerate().collect();
    let showings = 2 * LEAST_PATCHES.div_ceil(2 * chosen.len().max(1));
    let mut trainings = [(); 3].map(|()| Training::new());
    let (mut used, mut cause) = (Vec::new(), "it has no marks".to_owned());
    for round in chosen.chunks(ROUND) {
        let read =
            |&(index, source): &(usize, &SampleSource)| Lesson::read(source, showings, index);
        let lessons: Vec<_> = round.par_iter().map(read).collect();
        trainings.par_iter_mut().enumerate().for_each(|(part, training)| {
            let patches = lessons.iter().flatten().flat_map(|lesson| &lesson.patches);
            patches.for_each(|patches| training.add(&patches[part]));
        });
        for (&(_, source), lesson) in round.iter().zip(lessons) {
            match lesson {
                Ok(lesson) => used.push((source, lesson.share)),
                Err(error) => cause = error.to_string(),
            }
        }
    }
    if used.is_empty() {
        return Err(Error::Data(format!(
            "eye location cannot be learned from the gallery: {cause}. Mark its eyes, or use a detector"
        )));
    }
    Ok(Learned { filters: trainings.each_ref().map(Training::finish), used })
}

/// One marked gallery image, ready to learn from.
struct Lesson {
    /// For each showing, the patches of the face, the left eye and the right eye.
    patches: Vec<[Features; 3]>,
    /// The eye distance over the image's shorter side.
    share: f64,
}

impl Lesson {
    /// Every other showing is mirrored.
    fn read(source: &SampleSource, showings: usize, stream: usize) -> Result<Self> {
        let face = Face::open(source)?;
        let (eyes, rng) = (face.nominal_eyes(), &mut seeded(DEFAULT_SEED, stream as u64));
        let mut patch = |part: Part, mirrored: bool| {
            let [zoom, turn] = [(); 2].map(|()| JITTER * f64::from(normal(rng)));
            let [along, down] = part.target;
            let map = Part { target: [if mirrored { 1.0 - along } else { along }, down], ..part };
            let map = map.placed(eyes);
            let middle = MIDDLE as f64;
            let (xs, ys): (Vec<_>, Vec<_>) = (0..TILE * TILE)
                .map(|i| {
                    let (x, y) = ((i % TILE) as f64 - middle, (i / TILE) as f64 - middle);
                    let x = if mirrored { -x } else { x };
                    let moved = [x + zoom * x - turn * y, y + zoom * y + turn * x];
                    <(f32, f32)>::from(moved.map(|at| (at + middle) as f32))
                })
                .unzip();
            Features::of(&Image::new(TILE, TILE, face.pyramid().sample(map, &xs, &ys))?)
        };
        let patches = (0..showings).map(|showing| {
            let [face, left, right] = [FACE, LEFT, RIGHT].map(|part| patch(part, showing % 2 == 1));
            Ok([face?, left?, right?])
        });
        Ok(Self {
            patches: patches.collect::<Result<_>>()?,
            share: eyes.distance() / shorter_side(face.image()),
        })
    }
}
