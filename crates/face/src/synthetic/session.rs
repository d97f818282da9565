//! The conditions of one photograph, and the taking of it.

use rand::RngExt;
use rankcast_core::{Eyes, Point, Result, SeededRng};

use super::canvas::{FRAME, Layer, UNIT};
use super::person::Person;
use super::portrait::{Expression, Portrait};
use crate::Image;
use crate::geometry::Similarity;
use crate::noise::normal;

/// What sets the photographs of one set apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Set {
    Gallery,
    Expression,
    Lighting,
    Age,
}

impl Set {
    pub(super) const PROBES: [Self; 3] = [Self::Expression, Self::Lighting, Self::Age];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Gallery => "gallery",
            Self::Expression => "expression",
            Self::Lighting => "lighting",
            Self::Age => "age",
        }
    }
}

/// Everything about a photograph but the person.
struct Session {
    look: Expression,
    /// The direction of the lamp, across and down, for 1 towards the camera.
    lamp: [f32; 2],
    /// The share of the light that comes from all around.
    ambient: f32,
    /// The turn and nod of the head, in radians.
    pose: [f32; 2],
    /// The deviation of the lens's blur, in pixels.
    blur: f32,
    /// How far the person has changed since enrolment, from 0 to 1.
    ageing: f32,
}

impl Session {
    /// Each set has easy and hard photographs, as real ones do.
    fn draw(set: Set, rng: &mut SeededRng) -> Self {
        let mut session = Self {
            look: Expression {
                smile: 0.12 * normal(rng),
                raised_brows: 0.12 * normal(rng),
                squint: 0.1 * normal(rng),
                open_mouth: 0.0,
            },
            lamp: [0.14 * normal(rng), -0.35 + 0.1 * normal(rng)],
            ambient: 0.35,
            pose: [0.05 * normal(rng), 0.04 * normal(rng)],
            blur: rng.random_range(0.3..0.6),
            ageing: 0.0,
        };
        let severity: f32 = rng.random_range(0.15..1.0);
        match set {
            Set::Gallery => {}
            Set::Expression => {
                let severity = 0.35 + 0.75 * severity;
                session.look = Expression {
                    smile: severity * rng.random_range(-0.5..1.3),
                    open_mouth: severity * rng.random_range(-0.3f32..1.0).max(0.0),
                    raised_brows: severity * rng.random_range(-1.0..1.0),
                    squint: severity * rng.random_range(-0.3..0.9),
                };
                session.pose = session.pose.map(|angle| 2.1 * angle);
            }
            Set::Lighting => {
                let side = if rng.random() { 1.0 } else { -1.0 };
                session.lamp = [1.05 * side * severity, -0.35 + 0.35 * severity * normal(rng)];
                session.ambient -= 0.15 * severity;
            }
            Set::Age => {
                session.ageing = 0.55 + 0.42 * severity;
                session.lamp[0] *= 2.0;
                session.pose = session.pose.map(|angle| 2.0 * angle);
                session.blur += 0.4 * severity;
            }
        }
        session
    }

    /// Lambert's shading of the portrait under this session's lamp.
    fn lit(&self, tone: Layer, head: &Layer, relief: &Image) -> Result<Image> {
        let [across, down] = self.lamp;
        let lamp_length = (across * across + down * down + 1.0).sqrt();
        let (mut pixels, heights) = (tone.0, relief.pixels());
        // The canvas's edge holds no head: columns may wrap, and the outer rows are copied.
        for i in FRAME.width..pixels.len() - FRAME.width {
            let slope =
                |step: usize| (heights[i + step] - heights[i - step]) * head.0[i] * UNIT / 2.0;
            let (slope_x, slope_y) = (slope(1), slope(FRAME.width));
            let normal_length = (slope_x * slope_x + slope_y * slope_y + 1.0).sqrt();
            let facing = (1.0 - across * slope_x - down * slope_y) / (lamp_length * normal_length);
            pixels[i] *= self.ambient + (1.2 - self.ambient) * facing.max(0.0);
        }
        let last = pixels.len() - FRAME.width;
        pixels.copy_within(FRAME.width..2 * FRAME.width, 0);
        pixels.copy_within(last - FRAME.width..last, last);
        Layer(pixels).into_image()
    }
}

/// A photograph of `person` under the conditions of `set`, and where the eyes truly are.
pub(super) fn photograph(person: &Person, set: Set, rng: &mut SeededRng) -> Result<(Image, Eyes)> {
    let session = Session::draw(set, rng);
    let aged = (session.ageing > 0.0).then(|| person.aged(session.ageing, rng)).transpose()?;
    let backdrop = rng.random_range(0.55..0.75);
    let portrait = Portrait::draw(aged.as_ref().unwrap_or(person), session.look, backdrop);
    let relief = portrait.relief.into_image()?;
    let lit = session.lit(portrait.tone, &portrait.head, &relief)?;

    // A small turn of the head moves each point by its height above the eyes.
    let eye_height = relief.at(FRAME.eyes.left.x as usize, FRAME.eyes.left.y as usize);
    let turned = lit.warped(FRAME.width, FRAME.height, |x, y| {
        let lever = (relief.at(x, y) - eye_height) * UNIT;
        [x as f32 - session.pose[0] * lever, y as f32 - session.pose[1] * lever]
    })?;

    let [across, down, zoom, roll] = [0.06, 0.06, 0.025, 0.025].map(|d| f64::from(d * normal(rng)));
    let eyes = FRAME.eyes.shifted([across - zoom, down - roll, across + zoom, down + roll]);
    let to_canvas = Similarity::between(eyes, FRAME.eyes);
    let framed = turned.warped(FRAME.width, FRAME.height, |x, y| {
        let Point { x, y } = to_canvas.apply(Point { x: x as f64, y: y as f64 });
        [x as f32, y as f32]
    })?;
    let (soft, exposure) = (framed.blurred(session.blur), 1.0 + 0.05 * normal(rng));
    let image = Image::from_fn(FRAME.width, FRAME.height, |x, y| {
        (exposure * soft.at(x, y) + 0.01 * normal(rng)).clamp(0.0, 1.0)
    })?;
    Ok((image, eyes))
}
