//! An image with its eyes: the sample of every face matcher.

use std::sync::Arc;

use rankcast_core::{Error, Eyes, Point, Result, Sample, SampleSource};

use crate::decode::check_size;
use crate::geometry::Similarity;
use crate::pyramid::Pyramid;
use crate::{Geometry, Image, Mask, equalise};

/// Eyes closer than this many pixels coincide.
const LEAST_EYE_DISTANCE: f64 = 2.0;

/// A face image and, if they are known, its eyes. Without eyes it is taken as already cropped.
/// Clones and [realignments](Sample::realigned) share the image and its low-pass versions.
#[derive(Debug, Clone)]
pub struct Face {
    pyramid: Arc<Pyramid>,
    eyes: Option<Eyes>,
}

impl Face {
    /// A face from an image in memory. Eyes that are swapped, coincide or lie outside the image
    /// are an [`Error::Sample`].
    pub fn new(image: Image, eyes: Option<Eyes>) -> Result<Self> {
        let face = Self { pyramid: Arc::new(Pyramid::new(image)), eyes };
        face.check_eyes()?;
        Ok(face)
    }

    /// The whole image.
    pub fn image(&self) -> &Image {
        self.pyramid.image()
    }

    /// The marked or located eyes; `None` for a face that is taken as already cropped.
    pub fn eyes(&self) -> Option<Eyes> {
        self.eyes
    }

    /// The eyes that the face is aligned by, and so the point to retry from. For a cropped face
    /// they are those that make [`Geometry::WANG_JI`] the largest centred window of the image.
    pub fn nominal_eyes(&self) -> Eyes {
        self.eyes.unwrap_or_else(|| {
            let crop = Geometry::WANG_JI;
            let (width, height) = (self.image().width() as f64, self.image().height() as f64);
            let scale = (width / crop.width as f64).min(height / crop.height as f64);
            let place = |eye: Point| Point {
                x: (eye.x + 0.5 - crop.width as f64 / 2.0) * scale + width / 2.0 - 0.5,
                y: (eye.y + 0.5 - crop.height as f64 / 2.0) * scale + height / 2.0 - 0.5,
            };
            Eyes { left: place(crop.eyes.left), right: place(crop.eyes.right) }
        })
    }

    /// The face turned, scaled and shifted so that its eyes fall on those of `geometry`. It is
    /// low-pass filtered where it shrinks, and its edge is repeated where the crop runs outside.
    pub fn align(&self, geometry: &Geometry) -> Result<Image> {
        check_size(geometry.width, geometry.height)?;
        Image::new(geometry.width, geometry.height, self.sample(&Mask::full(*geometry))?)
    }

    /// The pixels of the [aligned](Self::align) face under `mask`. Keep the mask between calls.
    pub fn sample(&self, mask: &Mask) -> Result<Vec<f32>> {
        self.check_eyes()?;
        let map = Similarity::between(mask.geometry().eyes, self.nominal_eyes());
        if !map.scale().is_normal() {
            return Err(Error::parameter("geometry", "its eyes must be two different points"));
        }
        Ok(self.pyramid.sample(map, &mask.xs, &mask.ys))
    }

    /// The pixels under `mask`, [equalised](equalise): Wang and Ji's input to PCA (section 5).
    pub fn normalised(&self, mask: &Mask) -> Result<Vec<f32>> {
        let mut pixels = self.sample(mask)?;
        equalise(&mut pixels)?;
        Ok(pixels)
    }

    pub(crate) fn pyramid(&self) -> &Pyramid {
        &self.pyramid
    }

    fn check_eyes(&self) -> Result<()> {
        self.eyes.map_or(Ok(()), |eyes| self.image().check_eyes(eyes))
    }
}

impl Image {
    pub(crate) fn check_eyes(&self, eyes @ Eyes { left, right }: Eyes) -> Result<()> {
        let (width, height) = (self.width(), self.height());
        let inside = |eye: Point| {
            (-0.5..=width as f64 - 0.5).contains(&eye.x)
                && (-0.5..=height as f64 - 0.5).contains(&eye.y)
        };
        let problem = if !(inside(left) && inside(right)) {
            format!("lie outside the image of {width} x {height}; mark them in its own pixels")
        } else if eyes.distance() < LEAST_EYE_DISTANCE {
            format!("coincide; mark them in pixels, at least {LEAST_EYE_DISTANCE} apart")
        } else if right.x <= left.x {
            "are swapped; `left` is the eye on the image's left, with the smaller x".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Sample(format!(
            "the eyes ({:.1}, {:.1}) and ({:.1}, {:.1}) {problem}",
            left.x, left.y, right.x, right.y
        )))
    }
}

impl Sample for Face {
    fn open(source: &SampleSource) -> Result<Self> {
        Self::new(Image::open(&source.path)?, source.eyes)
    }

    /// Always `Some`. Eyes that are not usable fail when the face is aligned.
    fn realigned(&self, eyes: Eyes) -> Option<Self> {
        Some(Self { pyramid: Arc::clone(&self.pyramid), eyes: Some(eyes) })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn ramp(x: f64, y: f64) -> f32 {
        (0.002 * x + 0.001 * y) as f32
    }

    fn ramp_face(width: usize, height: usize, eyes: Option<[f64; 4]>) -> Result<Face> {
        let image = Image::from_fn(width, height, |x, y| ramp(x as f64, y as f64))?;
        Face::new(image, eyes.map(Eyes::from_array))
    }

    #[test]
    fn names_what_is_wrong_with_the_eyes() {
        let good = ramp_face(50, 60, None).unwrap();
        for (eyes, word) in [
            ([30.0, 20.0, 10.0, 20.0], "swapped"),
            ([20.0, 20.0, 20.0, 20.0], "coincide"),
            ([0.3, 0.4, 0.7, 0.4], "coincide"),
            ([10.0, 20.0, 50.0, 20.0], "outside"),
            ([10.0, -1.0, 30.0, 20.0], "outside"),
            ([f64::NAN, 20.0, 30.0, 20.0], "outside"),
        ] {
            let opened = ramp_face(50, 60, Some(eyes)).unwrap_err();
            assert!(matches!(&opened, Error::Sample(text) if text.contains(word)), "{opened}");
            let retried = good.realigned(Eyes::from_array(eyes)).unwrap();
            assert_eq!(retried.align(&Geometry::WANG_JI), Err(opened));
        }
    }

    #[test]
    fn a_cropped_face_of_the_crops_size_is_kept_as_it_is() {
        let face = ramp_face(30, 45, None).unwrap();
        let crop = face.align(&Geometry::WANG_JI).unwrap();
        assert!(crop.pixels().iter().zip(face.image().pixels()).all(|(a, b)| (a - b).abs() < 1e-6));
        let retried = face.realigned(face.nominal_eyes()).unwrap();
        assert_eq!(retried.align(&Geometry::WANG_JI).unwrap(), crop);
    }

    #[test]
    fn fine_stripes_do_not_alias_at_any_scale() {
        let stripes = Image::from_fn(400, 600, |x, _| (x % 2) as f32).unwrap();
        let face = Face::new(stripes, None).unwrap();
        for distance in [28.0, 33.0, 44.0, 57.0, 75.0, 150.0] {
            let eyes = Eyes::from_array([120.0, 200.0, 120.0 + distance, 200.0]);
            let crop = face.realigned(eyes).unwrap().align(&Geometry::WANG_JI).unwrap();
            assert!(crop.pixels().iter().all(|v| (v - 0.5).abs() < 0.1), "{distance}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..ProptestConfig::default() })]

        /// Symmetric filters and bilinear interpolation leave a ramp as it is, so every level of
        /// the pyramid must give the ramp's value at the mapped point.
        #[test]
        fn alignment_puts_each_pixel_in_its_place(distance in 5.0..90.0, slope in -0.3..0.3) {
            let eyes = [200.0, 200.0, 200.0 + distance, 200.0 + slope * distance];
            let mask = Mask::ellipse(Geometry::WANG_JI);
            let pixels = ramp_face(421, 451, Some(eyes)).unwrap().sample(&mask).unwrap();
            for ((x, y), pixel) in mask.positions().zip(pixels) {
                let (u, v) = ((x as f64 - 7.0) / 15.0 * distance, (y as f64 - 15.0) / 15.0 * distance);
                prop_assert!((pixel - ramp(200.0 + u - slope * v, 200.0 + slope * u + v)).abs() < 1e-5);
            }
        }

        #[test]
        fn any_image_and_crop_stay_within_the_images_range(width in 2usize..40, height in 2usize..40, distance in 0.001..60.0) {
            let crop = ramp_face(width, height, None).unwrap().align(&Geometry::centred(9, 7, distance, 3.0));
            let brightest = ramp(width as f64, height as f64);
            prop_assert!(crop.unwrap().pixels().iter().all(|v| (0.0..brightest).contains(v)));
        }
    }
}
