//! Simulated long-range images.

use rankcast_core::{Error, Eyes, Result, SeededRng};

use crate::Image;
use crate::noise::{normal, smooth_field};

/// The size of an eddy of air, in eye distances.
const EDDY: f32 = 0.35;

/// The brightness of haze.
const AIRLIGHT: f32 = 0.7;

/// What distance does to a photograph: turbulence, blur, haze and sensor noise, in that order.
///
/// Riopka and Boult filmed their gallery on an outdoor screen from 100 and 200 feet, at four times
/// of day. This stands in for those images; its settings are not measured from them. Lengths are
/// shares of the eye distance, so that one setting suits any size of image.
///
/// ```
/// use rankcast_core::{Eyes, seeded};
/// use rankcast_face::{Image, LongRange};
///
/// let image = Image::from_fn(96, 120, |x, y| ((x / 8 + y / 8) % 2) as f32)?;
/// let eyes = Eyes::from_array([32.0, 54.0, 64.0, 54.0]);
/// let (name, noon) = LongRange::TIMES_OF_DAY[1];
/// let seen = noon.apply(&image, eyes, &mut seeded(1, 0))?;
/// assert_eq!((name, seen.width()), ("noon", 96));
/// # Ok::<(), rankcast_core::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LongRange {
    /// The deviation, on each axis, of the smooth random displacement of each point.
    pub turbulence: f32,
    /// The deviation of the Gaussian blur.
    pub blur: f32,
    /// The share of the contrast that haze takes.
    pub haze: f32,
    /// The deviation of the noise in each pixel, where white is 1.
    pub noise: f32,
}

impl LongRange {
    /// Four conditions with their names: misty, turbulent, in between, and dim.
    pub const TIMES_OF_DAY: [(&str, Self); 4] = [
        ("morning", Self { turbulence: 0.035, blur: 0.07, haze: 0.6, noise: 0.012 }),
        ("noon", Self { turbulence: 0.05, blur: 0.07, haze: 0.3, noise: 0.01 }),
        ("afternoon", Self { turbulence: 0.04, blur: 0.06, haze: 0.4, noise: 0.012 }),
        ("evening", Self { turbulence: 0.03, blur: 0.07, haze: 0.45, noise: 0.022 }),
    ];

    /// `image` as seen from afar. Its `eyes` give the scale. Each setting must be from 0 to 1.
    pub fn apply(&self, image: &Image, eyes: Eyes, rng: &mut SeededRng) -> Result<Image> {
        let Self { turbulence, blur, haze, noise } = *self;
        if ![turbulence, blur, haze, noise].iter().all(|value| (0.0..=1.0).contains(value)) {
            return Err(Error::parameter(
                "long range",
                format!("{self:?} has a value outside 0 to 1"),
            ));
        }
        image.check_eyes(eyes)?;
        let (width, height, unit) = (image.width(), image.height(), eyes.distance() as f32);
        let mut field = || smooth_field(width, height, (EDDY * unit).max(1.0), rng);
        let (across, down, reach) = (field()?, field()?, turbulence * unit);
        let bent = image.warped(width, height, |x, y| {
            [x as f32 + reach * across.at(x, y), y as f32 + reach * down.at(x, y)]
        })?;
        bent.blurred(blur * unit).mapped(|pixel| {
            (pixel + haze * (AIRLIGHT - pixel) + noise * normal(rng)).clamp(0.0, 1.0)
        })
    }
}

#[cfg(test)]
mod tests {
    use rankcast_core::seeded;

    use super::*;

    const CLEAR: LongRange = LongRange { turbulence: 0.0, blur: 0.0, haze: 0.0, noise: 0.0 };

    fn seen(air: LongRange, image: &Image) -> Result<Image> {
        air.apply(image, Eyes::from_array([100.0, 100.0, 120.0, 100.0]), &mut seeded(1, 0))
    }

    #[test]
    fn each_effect_has_its_stated_size() {
        let ramp = Image::from_fn(300, 300, |x, _| 0.2 + x as f32 / 500.0).unwrap();
        let change = |air| {
            let squares =
                seen(air, &ramp).unwrap().combined(&ramp, |a, b| (a - b).powi(2)).unwrap();
            (squares.pixels().iter().sum::<f32>() / 90_000.0).sqrt()
        };
        assert!(change(CLEAR) < 1e-6);
        assert!((change(LongRange { noise: 0.03, ..CLEAR }) / 0.03 - 1.0).abs() < 0.02);
        let pixels_moved = 500.0 * change(LongRange { turbulence: 0.1, ..CLEAR });
        assert!((pixels_moved - 2.0).abs() < 0.2, "{pixels_moved}");
        let hazy = seen(LongRange { haze: 0.75, ..CLEAR }, &ramp).unwrap();
        assert!((hazy.at(250, 9) - hazy.at(50, 9) - 0.1).abs() < 1e-5);

        // A Gaussian of deviation 2 leaves 1 / (2 √(2π)) of a thin line.
        let line = Image::from_fn(300, 300, |x, _| f32::from(x == 150)).unwrap();
        let soft = seen(LongRange { blur: 0.1, ..CLEAR }, &line).unwrap();
        assert!((soft.at(150, 9) - 0.1995).abs() < 1e-3);
        assert!(seen(LongRange { blur: f32::NAN, ..CLEAR }, &line).is_err());
    }
}
