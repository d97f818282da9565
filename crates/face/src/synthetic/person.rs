//! What makes one drawn person differ from another.

use rand::RngExt;
use rankcast_core::{Result, SeededRng};

use super::canvas::FRAME;
use crate::Image;
use crate::noise::{normal, smooth_field};

/// A way in which faces vary.
#[derive(Clone, Copy)]
pub(super) enum Trait {
    Skin,
    HeadWidth,
    Chin,
    Jaw,
    Cheek,
    CheekHeight,
    Socket,
    EyeWidth,
    EyeOpening,
    EyeSlant,
    Iris,
    BrowHeight,
    BrowLength,
    BrowArch,
    BrowSlant,
    BrowWeight,
    NoseLength,
    NoseWidth,
    NoseHeight,
    Bridge,
    MouthHeight,
    MouthWidth,
    MouthCurve,
    Lips,
    LipTone,
    HairTone,
    Hairline,
    Parting,
    HairLength,
    Beard,
    Moustache,
    Glasses,
    Lines,
}

const TRAITS: usize = Trait::Lines as usize + 1;

/// A person at one time of life.
pub(super) struct Person {
    /// A standard normal score for each trait.
    scores: [f32; TRAITS],
    /// The unevenness of the skin, of deviation 1.
    pub(super) complexion: Image,
    /// Where the moles are, in face units.
    pub(super) moles: Vec<[f32; 2]>,
}

impl Person {
    pub(super) fn draw(rng: &mut SeededRng) -> Result<Self> {
        let moles = (0..rng.random_range(0..3))
            .map(|_| [rng.random_range(-0.75..0.75), rng.random_range(0.25..1.2)])
            .collect();
        let complexion = smooth_field(FRAME.width, FRAME.height, 4.0, rng)?;
        Ok(Self { scores: std::array::from_fn(|_| normal(rng)), complexion, moles })
    }

    /// The same person changed by `change`, from 0 (not at all) to 1 (beyond recognition), and
    /// more lined.
    pub(super) fn aged(&self, change: f32, rng: &mut SeededRng) -> Result<Self> {
        let other = Self::draw(rng)?;
        let kept = (1.0 - change * change).sqrt();
        let mix = |old: f32, new: f32| kept * old + change * new;
        let mut scores = std::array::from_fn(|i| mix(self.scores[i], other.scores[i]));
        scores[Trait::Skin as usize] = self.scores[Trait::Skin as usize];
        scores[Trait::Lines as usize] += 2.0 * change;
        let complexion = self.complexion.combined(&other.complexion, mix)?;
        Ok(Self { scores, complexion, moles: self.moles.clone() })
    }

    /// The size of a trait that has this `mean` and `deviation` among people. Extremes are cut.
    pub(super) fn size(&self, of: Trait, mean: f32, deviation: f32) -> f32 {
        mean + deviation * self.scores[of as usize].clamp(-2.2, 2.2)
    }
}
