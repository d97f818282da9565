//! A person's head seen from the front: its tone and its relief. Lengths are in face units.

use super::canvas::{Layer, fade, inside};
use super::person::{Person, Trait::*};

const SIDES: [f32; 2] = [-1.0, 1.0];

/// A reach that takes in the whole canvas.
const ALL: [f32; 2] = [3.0; 2];

/// What the face is doing. Zero is at rest, and about 1 is the most.
#[derive(Clone, Copy, Default)]
pub(super) struct Expression {
    /// Negative for a frown.
    pub(super) smile: f32,
    pub(super) open_mouth: f32,
    /// Negative for lowered brows.
    pub(super) raised_brows: f32,
    pub(super) squint: f32,
}

/// The head before it is lit.
pub(super) struct Portrait {
    /// The share of light that each pixel gives back.
    pub(super) tone: Layer,
    /// The height towards the camera.
    pub(super) relief: Layer,
    /// How much of each pixel is face or hair, to which the relief applies.
    pub(super) head: Layer,
}

/// Draws one person with one expression.
struct Painter<'a> {
    person: &'a Person,
    look: Expression,
    skin: f32,
    hair: f32,
    half_width: f32,
    chin: f32,
    nose: f32,
    mouth: f32,
    tone: Layer,
    relief: Layer,
}

impl Portrait {
    pub(super) fn draw(person: &Person, look: Expression, backdrop: f32) -> Self {
        let skin = person.size(Skin, 0.58, 0.09);
        let nose = person.size(NoseLength, 0.66, 0.045);
        let mouth = nose + person.size(MouthHeight, 0.39, 0.03);
        let mut painter = Painter {
            person,
            look,
            skin,
            hair: skin * person.size(HairTone, 0.3, 0.1),
            half_width: person.size(HeadWidth, 1.08, 0.045),
            chin: mouth + person.size(Chin, 0.62, 0.05) + 0.12 * look.open_mouth,
            nose,
            mouth,
            tone: Layer::new(|_, v| backdrop - 0.02 * v),
            relief: Layer::new(|_, _| 0.0),
        };
        let head = painter.head();
        painter.skin();
        painter.nose();
        painter.mouth();
        for side in SIDES {
            painter.eye(side);
            painter.brow(side);
        }
        painter.glasses();
        Self { tone: painter.tone, relief: painter.relief, head }
    }
}

/// The distance of a point from the middle of an ellipse, which is 1 on the ellipse.
fn radius(u: f32, v: f32, radii: [f32; 2]) -> f32 {
    ((u / radii[0]).powi(2) + (v / radii[1]).powi(2)).sqrt()
}

impl Painter<'_> {
    /// Hair, neck, shoulders, ears and the bare face. Returns the coverage of face and hair.
    fn head(&mut self) -> Layer {
        let Self { person, skin, hair, half_width, chin, .. } = *self;
        let jaw = person.size(Jaw, 0.1, 0.07);
        let outline = |u: f32, v: f32| {
            let low = v.max(0.0) / chin;
            radius(u * (1.0 + jaw * low * low), v, [half_width, if v > 0.0 { chin } else { 1.4 }])
        };
        let hair_end = person.size(HairLength, 0.4, 0.8).max(0.0);
        let mut head = Layer::new(|u, v| {
            let mass = 1.0 - radius(u, v.min(-0.2) + 0.2, [half_width + 0.17, 1.4]);
            fade(mass, 0.06) * fade(hair_end - v - 0.5 * (u.abs() - half_width), 0.2)
        });
        self.tone
            .0
            .iter_mut()
            .zip(&head.0)
            .for_each(|(tone, cover)| *tone += cover * (hair - *tone));
        head.paint([0.0; 2], ALL, 1.0, |u, v| inside(1.0 - outline(u, v)));
        self.tone.paint([0.0, 2.0], [1.6, 0.5], 0.25, |u, v| inside(v + 0.3 - 0.14 * u * u));
        self.tone.paint([0.0, 1.6], [0.8, 0.7], 0.7 * skin, |u, v| {
            inside(0.66 - u.abs()) * inside(0.5 - v - 0.7 * u * u)
        });
        for side in SIDES.into_iter().filter(|_| hair_end < 0.5) {
            self.tone.paint([side * half_width, 0.28], [0.2, 0.35], 0.85 * skin, |u, v| {
                fade(1.0 - radius(u + 0.12 * side * v, v, [0.14, 0.3]), 0.25)
            });
        }
        let (hairline, parting) =
            (person.size(Hairline, 0.98, 0.14), person.size(Parting, 0.0, 0.11));
        self.tone.paint([0.0; 2], ALL, skin, |u, v| {
            let brim = hairline + parting * u - 0.3 * u * u - 0.3 * u.powi(4);
            inside(1.0 - outline(u, v)) * fade(v + brim, 0.1)
        });
        self.relief = Layer::new(|u, v| {
            let rise = (1.0 - (outline(u, v) / 1.25).powi(2)).max(0.0);
            0.75 * rise * (1.5 - 0.5 * rise)
        });

        let beard = person.size(Beard, -1.6, 1.6).clamp(0.0, 0.75);
        let top = self.mouth + 0.12;
        self.tone.paint([0.0; 2], ALL, hair, |u, v| {
            beard * inside(1.0 - outline(u, v)) * fade(v - top + 0.7 * u * u, 0.25)
        });
        head
    }

    /// Cheeks, chin, complexion, moles and lines.
    fn skin(&mut self) {
        let Self { person, look, skin, nose, chin, .. } = *self;
        let lines = person.size(Lines, 0.03, 0.04).max(0.0);
        let cheek = person.size(CheekHeight, 0.5, 0.06) - 0.08 * look.smile;
        let fullness = person.size(Cheek, 0.06, 0.025) + 0.04 * look.smile;
        for side in SIDES {
            self.relief.bump([side * 0.58, cheek], [0.24, 0.22], fullness);
            let fold = (lines + 0.2 * look.smile).max(0.0);
            self.tone.paint([side * 0.36, nose + 0.18], [0.35, 0.3], 0.3 * skin, |u, v| {
                let line =
                    side * u - (0.5 + 0.3 * look.smile) * v + v * v - 0.1 * look.smile - 0.05;
                2.0 * fold * fade(0.02 - line.abs(), 0.08) * fade(0.22 - v.abs(), 0.15)
            });
            self.tone.bump([side * 0.52, 0.21], [0.13, 0.03], -lines * skin);
        }
        for v in [-0.56, -0.68] {
            self.tone.bump(
                [0.0, v],
                [0.3, 0.02],
                -(lines + 0.15 * look.raised_brows.max(0.0)) * skin,
            );
        }
        self.relief.bump([0.0, chin - 0.25], [0.22, 0.14], 0.07);
        for (tone, uneven) in self.tone.0.iter_mut().zip(person.complexion.pixels()) {
            *tone *= 1.0 + 0.03 * uneven;
        }
        for &mole in &person.moles {
            self.tone.bump(mole, [0.022; 2], -0.4 * skin);
        }
    }

    fn nose(&mut self) {
        let Self { person, skin, nose, .. } = *self;
        let (width, height) =
            (person.size(NoseWidth, 0.19, 0.025), person.size(NoseHeight, 0.15, 0.025));
        self.relief.bump(
            [0.0, 0.45 * nose],
            [person.size(Bridge, 0.09, 0.012), 0.36 * nose],
            0.7 * height,
        );
        self.relief.bump([0.0, nose - 0.11], [0.1, 0.095], 0.8 * height);
        self.tone.bump([0.0, nose + 0.04], [0.75 * width, 0.035], -0.15 * skin);
        for side in SIDES {
            self.relief.bump([side * width, nose - 0.06], [0.055, 0.06], 0.06);
            self.tone.bump([side * 0.68 * width, nose], [0.045, 0.024], -0.5 * skin);
            self.tone.bump([side * (width + 0.08), nose - 0.05], [0.025, 0.06], -0.14 * skin);
        }
    }

    fn mouth(&mut self) {
        let Self { person, look, skin, hair, nose, mouth, .. } = *self;
        let half = person.size(MouthWidth, 0.39, 0.04)
            * (1.0 + 0.25 * look.smile - 0.12 * look.open_mouth);
        let curve = person.size(MouthCurve, 0.01, 0.018) + 0.11 * look.smile;
        let (lips, gap) = (person.size(Lips, 0.08, 0.016), 0.2 * look.open_mouth);
        let moustache = person.size(Moustache, -1.7, 1.6).clamp(0.0, 0.8);
        self.tone.paint([0.0, (nose + mouth) / 2.0 + 0.01], [0.6, 0.3], hair, |u, v| {
            moustache * fade(1.0 - radius(u, v - 0.5 * u * u, [half + 0.04, 0.09]), 0.5)
        });
        self.relief.bump([0.0, mouth], [0.28, 0.16], 0.06);
        self.tone.bump([0.0, mouth + gap + 1.3 * lips + 0.07], [0.16, 0.035], -0.14 * skin);

        // A band that follows the mouth's curve and tapers to its corners.
        let band = |above: f32, below: f32| {
            move |u: f32, v: f32| {
                let along = (u / half).powi(2);
                let (v, taper) = (v + curve * along, 1.0 - along);
                inside(v + above * taper + 0.012)
                    * inside(below * taper + 0.012 - v)
                    * fade(taper, 0.2)
            }
        };
        let (centre, reach) = ([0.0, mouth], [0.75, 0.45]);
        let lip_tone = skin * person.size(LipTone, 0.72, 0.06);
        self.tone.paint(centre, reach, lip_tone, band(0.9 * lips, gap + 1.3 * lips));
        self.tone.paint(centre, reach, 0.2 * skin, band(0.0, gap));
        if gap > 0.05 {
            self.tone.paint([0.0, mouth + 0.02], reach, 0.8, |u, v| {
                band(0.0, (gap - 0.04).min(0.06))(u, v) * fade(0.7 * half - u.abs(), 0.15)
            });
        }
    }

    fn eye(&mut self, side: f32) {
        let Self { person, look, skin, .. } = *self;
        let centre = [side * 0.5, 0.0];
        let socket = person.size(Socket, 0.075, 0.02);
        self.relief.bump([side * 0.44, -0.03], [0.22, 0.14], -socket);
        self.tone.bump([side * 0.46, -0.02], [0.2, 0.12], -2.4 * socket * skin);

        let half = person.size(EyeWidth, 0.22, 0.018);
        let opening = person.size(EyeOpening, 0.078, 0.011) * (1.0 - 0.65 * look.squint);
        let slant = side * person.size(EyeSlant, 0.04, 0.06);
        let lids = |u: f32, v: f32| {
            let (v, taper) = (v + slant * u, 1.0 - (u / half).powi(2));
            inside(v + opening * taper) * inside(0.85 * opening * taper - v) * fade(taper, 0.2)
        };
        let (reach, iris) = ([0.32, 0.2], person.size(Iris, 0.2, 0.06));
        let disc =
            |size: f32| move |u: f32, v: f32| inside(size - radius(u, v, [1.0; 2])) * lids(u, v);
        self.tone.paint([centre[0], -0.02], reach, 0.1, |u, v| 0.85 * lids(0.92 * u, 0.85 * v));
        self.tone.paint(centre, reach, 0.5 + 0.4 * skin, lids);
        self.tone.paint(centre, reach, iris, disc(0.09));
        self.tone.paint(centre, reach, 0.04, disc(0.04));
    }

    fn brow(&mut self, side: f32) {
        let Self { person, look, hair, .. } = *self;
        let height = person.size(BrowHeight, 0.3, 0.035) + 0.09 * look.raised_brows;
        let half = person.size(BrowLength, 0.32, 0.03);
        let arch = person.size(BrowArch, 0.06, 0.022);
        let slant = side * (person.size(BrowSlant, 0.0, 0.07) - 0.2 * look.raised_brows.min(0.0));
        let weight = person.size(BrowWeight, 0.042, 0.011);
        self.relief.bump([side * 0.48, -0.3], [0.28, 0.1], 0.03);
        self.tone.paint([side * 0.52, -height], [0.45, 0.25], hair, |u, v| {
            let along = side * u / half;
            let off = v + slant * u - arch * along * along;
            0.85 * fade(weight * (1.0 - 0.3 * along) - off.abs(), 0.06)
                * fade(1.0 - along.abs(), 0.3)
        });
    }

    fn glasses(&mut self) {
        if self.person.size(Glasses, 0.0, 1.0) > 1.2 {
            self.tone.paint([0.0, 0.02], [self.half_width, 0.35], 0.12, |u, v| {
                let lens = ((u.abs() - 0.51) / 0.39).powi(4) + (v / 0.26).powi(4);
                let outside = 0.3 * (lens.sqrt().sqrt() - 1.0);
                let arms = inside(0.015 - (v + 0.08).abs()) * inside(outside);
                0.8 * inside(0.014 - outside.abs()).max(arms)
            });
        }
    }
}
