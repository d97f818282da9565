//! Eye location by filters learned from a gallery.

use std::fmt;
use std::path::Path;

use rankcast_core::{Error, Eyes, Point, Result, Sample, SampleSource, median};
use rayon::prelude::*;

use super::EyeLocator;
use super::correlation::{Filter, MIDDLE, Peak, TILE};
use super::learn::{Learned, learn};
use super::part::{FACE, LEFT, Part, RIGHT, shorter_side, window};
use crate::geometry::Similarity;
use crate::pyramid::Pyramid;
use crate::{Face, Image};

/// Faces are sought at this many sizes an octave.
const SIZES_PER_OCTAVE: f64 = 4.0;

/// The eye distances sought, as shares of the image's shorter side. The least gives way to a
/// gallery of smaller faces, down to `TINIEST`.
const LARGEST: f64 = 0.7;
const LEAST: f64 = 1.0 / 14.0;
const TINIEST: f64 = 1.0 / 64.0;

/// The least eye distance sought, in pixels.
const LEAST_PIXELS: f64 = 10.0;

/// The sizes with the strongest response are examined closely: this many.
const CANDIDATES: usize = 3;

/// A find that scores this share of the gallery's median ends the search.
const SURE: f32 = 0.7;

/// A find that scores less than this is not a face.
const LEAST_SCORE: f32 = 22.0;

/// The gallery images on which the usual score is measured.
const SCORED_IMAGES: usize = 15;

/// Finds the eyes of a roughly upright, frontal face by MOSSE correlation filters.
///
/// One filter finds the face at any place and size. Two more then find each eye in the face as
/// aligned so far, twice over. Sizes near the gallery's are tried first.
///
/// ```
/// use rankcast_face::synthetic::{self, Spec};
/// use rankcast_face::{EyeFilters, EyeLocator};
///
/// let folder = tempfile::tempdir()?;
/// let drawn = synthetic::draw(&Spec { subjects: 9, probes: 0, ..Spec::default() }, folder.path())?;
/// let gallery: Vec<_> = drawn[1..].iter().map(|face| face.source.clone()).collect();
/// let eyes = EyeFilters::train(&gallery)?.locate_file(&drawn[0].source.path)?;
/// assert!((eyes.left.x - drawn[0].true_eyes.left.x).abs() < 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct EyeFilters {
    face: Filter,
    left: Filter,
    right: Filter,
    /// The gallery's median eye distance over the image's shorter side.
    share: f64,
    /// The median score of the gallery's faces.
    usual: f32,
}

/// A pair of eyes, and how much they look like one.
#[derive(Clone, Copy)]
struct Find {
    eyes: Eyes,
    score: f32,
}

impl EyeFilters {
    /// Learns from at most 400 of the gallery's images that have marked eyes, passing over those
    /// that cannot be read. With none left, it is an [`Error::Data`].
    pub fn train(gallery: &[SampleSource]) -> Result<Self> {
        let Learned { filters: [face, left, right], used } = learn(gallery)?;
        let share = median(used.iter().map(|&(_, share)| share)).unwrap_or_default();
        let filters = Self { face, left, right, share, usual: 0.0 };
        let scored = used.par_iter().step_by(used.len().div_ceil(SCORED_IMAGES));
        let scores = scored.filter_map(|(source, _)| {
            let face = Face::open(source).ok()?;
            Some(f64::from(filters.refine(face.pyramid(), face.nominal_eyes()).ok()?.score))
        });
        Ok(Self { usual: median(scores.collect::<Vec<_>>()).unwrap_or_default() as f32, ..filters })
    }

    /// The eyes in an image in memory. If nothing looks like a face, it is an [`Error::Sample`].
    pub fn locate(&self, image: Image) -> Result<Eyes> {
        let side = shorter_side(&image);
        let image = Pyramid::new(image);
        let least = (side * (self.share / 2.0).clamp(TINIEST, LEAST)).max(LEAST_PIXELS);
        let steps = (0..).map(|step| side * LARGEST * (-f64::from(step) / SIZES_PER_OCTAVE).exp2());
        let (near, far): (Vec<_>, Vec<_>) = steps
            .take_while(|&distance| distance >= least)
            .partition(|distance| (distance / (side * self.share)).log2().abs() <= 0.5);
        let mut finds = self.search(&image, &near)?;
        if !finds.iter().any(|find| find.score >= SURE * self.usual) {
            finds.extend(self.search(&image, &far)?);
        }
        let faces = finds.into_iter().filter(|find| find.score >= LEAST_SCORE);
        let best = faces.max_by(|a, b| a.score.total_cmp(&b.score));
        best.map(|find| find.eyes).ok_or_else(|| {
            Error::Sample(
                "no face like the gallery's was found; mark the eyes, or use a detector".to_owned(),
            )
        })
    }

    /// The likeliest faces with these eye distances, refined. Their eyes are inside the image.
    fn search(&self, image: &Pyramid, distances: &[f64]) -> Result<Vec<Find>> {
        let mut rough = Vec::new();
        for distance in distances {
            let stride = distance / FACE.distance;
            let map = Similarity::zoom(stride);
            let sides = [image.image().width(), image.image().height()];
            let [width, height] = sides.map(|side| (side as f64 / stride) as usize);
            let peak = self.face.peak(&window(image, map, width, height)?, 0..width, 0..height);
            let Eyes { left, right } = FACE.eyes_about(peak.at);
            let eyes = Eyes { left: map.apply(left), right: map.apply(right) };
            rough.push(Find { eyes, score: peak.height });
        }
        rough.sort_by(|a, b| b.score.total_cmp(&a.score));
        let refined = rough.iter().take(CANDIDATES).map(|find| self.refine(image, find.eyes));
        let mut finds = refined.collect::<Result<Vec<_>>>()?;
        finds.retain(|find| image.image().check_eyes(find.eyes).is_ok());
        Ok(finds)
    }

    fn refine(&self, image: &Pyramid, mut eyes: Eyes) -> Result<Find> {
        let seek =
            |filter: &Filter, part: Part, eyes: Eyes, reach: usize| -> Result<(Point, f32)> {
                let (map, span) = (part.placed(eyes), MIDDLE - reach..MIDDLE + reach + 1);
                let Peak { at, height } =
                    filter.peak(&window(image, map, TILE, TILE)?, span.clone(), span);
                Ok((map.apply(at), height))
            };
        let mut score = 0.0;
        for reach in [9, 4] {
            let (left, left_score) = seek(&self.left, LEFT, eyes, reach)?;
            let (right, right_score) = seek(&self.right, RIGHT, eyes, reach)?;
            (eyes, score) = (Eyes { left, right }, left_score + right_score);
        }
        Ok(Find { eyes, score: score + seek(&self.face, FACE, eyes, 1)?.1 })
    }
}

impl EyeLocator for EyeFilters {
    fn locate_file(&self, path: &Path) -> Result<Eyes> {
        self.locate(Image::open(path)?)
    }
}

impl fmt::Debug for EyeFilters {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("EyeFilters").field("share", &self.share).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use rankcast_core::seeded;

    use super::*;
    use crate::noise::smooth_field;
    use crate::synthetic::{Drawn, Spec, draw};

    fn error(found: Eyes, truth: Eyes) -> f64 {
        let off = |a: Point, b: Point| (a.x - b.x).hypot(a.y - b.y);
        off(found.left, truth.left).max(off(found.right, truth.right)) / truth.distance()
    }

    /// Filters learned from 30 people, and the images of 5 others.
    fn trained(folder: &Path) -> (EyeFilters, Vec<Drawn>) {
        let spec = Spec { subjects: 30, strangers: 5, probes: 1, ..Spec::default() };
        let mut drawn = draw(&spec, folder).unwrap();
        let others = drawn.split_off(30 * 4);
        let gallery: Vec<_> = drawn.into_iter().step_by(4).map(|face| face.source).collect();
        (EyeFilters::train(&gallery).unwrap(), others)
    }

    #[test]
    fn finds_strangers_eyes_at_any_place_and_size_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let (filters, others) = trained(folder.path());
        for face in &others {
            let found = filters.locate_source(&face.source).unwrap();
            assert!(error(found, face.true_eyes) < 0.06, "{face:?}: {found:?}");
        }

        let image = Image::open(&others[0].source.path).unwrap();
        for (zoom, [left, top]) in [(0.8, [210.0, 20.0]), (1.7, [10.0, 40.0]), (3.5, [0.0, -60.0])]
        {
            let source = |x: usize, y: usize| [(x as f32 - left) / zoom, (y as f32 - top) / zoom];
            let found = filters.locate(image.warped(330, 260, source).unwrap()).unwrap();
            let at = others[0].true_eyes.to_array();
            let truth =
                std::array::from_fn(|i| f64::from(zoom * at[i] as f32 + [left, top][i % 2]));
            assert!(error(found, Eyes::from_array(truth)) < 0.06, "{zoom}: {found:?}");
        }

        let clouds = smooth_field(200, 150, 6.0, &mut seeded(1, 0)).unwrap();
        let clouds = clouds.mapped(|v| 0.5 + 0.1 * v);
        let flat = |width, height| Image::from_fn(width, height, |_, _| 0.4);
        for image in [clouds, flat(96, 120), flat(2, 2), flat(16, 900)] {
            let refusal = filters.locate(image.unwrap()).unwrap_err();
            assert!(
                matches!(&refusal, Error::Sample(text) if text.contains("no face")),
                "{refusal}"
            );
        }
    }

    #[test]
    fn training_needs_one_readable_marked_image() {
        let marks = Some(Eyes::from_array([1.0, 1.0, 9.0, 1.0]));
        for (eyes, word) in [(None, "no marks"), (marks, "absent.png")] {
            let refusal = EyeFilters::train(&[SampleSource { path: "absent.png".into(), eyes }]);
            assert!(
                matches!(&refusal, Err(Error::Data(text)) if text.contains(word)),
                "{refusal:?}"
            );
        }
    }
}
