//! Colours, dashes, markers and type.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use crate::render::printable;

/// Drawing units to a pixel. Plotters rounds to whole units, which would make curves ragged.
pub(super) const GRAIN: f64 = 10.0;
/// The size of labels, in pixels.
pub(super) const TYPE_SIZE: f64 = 11.5;
pub(super) const INK: RGBColor = RGBColor(0x1b, 0x24, 0x30);
pub(super) const MUTED: RGBColor = RGBColor(0x56, 0x61, 0x70);
pub(super) const GRID: RGBColor = RGBColor(0xe6, 0xea, 0xee);

/// Okabe and Ito's palette, without the yellow, which is too faint on white.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x22, 0x22, 0x22),
];
/// The lengths of a dash and of a gap, in pixels.
const DASHES: [Option<[f64; 2]>; 6] = [
    None,
    Some([6.0, 2.5]),
    Some([2.0, 2.0]),
    Some([11.0, 3.0]),
    Some([4.0, 5.0]),
    Some([8.0, 8.0]),
];
/// The corners of each marker but the first, a circle, in pixels.
const MARKERS: [&[[f64; 2]]; 6] = [
    &[[-2.9, -2.9], [2.9, -2.9], [2.9, 2.9], [-2.9, 2.9]],
    &[[0.0, -4.2], [3.9, 2.8], [-3.9, 2.8]],
    &[[0.0, -4.2], [4.0, 0.0], [0.0, 4.2], [-4.0, 0.0]],
    &[[0.0, 4.2], [3.9, -2.8], [-3.9, -2.8]],
    &[[4.2, 0.0], [-2.8, 3.9], [-2.8, -3.9]],
    &[[-3.4, -3.4], [3.4, -3.4], [-3.4, 3.4], [3.4, 3.4]],
];

pub(super) type Paper<'a> = DrawingArea<SVGBackend<'a>, Shift>;
/// A place on the paper, in drawing units.
pub(super) type Spot = (i32, i32);
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Pixels in drawing units.
pub(super) fn units(pixels: f64) -> i32 {
    (pixels * GRAIN).round() as i32
}

pub(super) fn font(pixels: f64, colour: &RGBColor) -> TextStyle<'static> {
    // Plotters takes the height of a line, which it counts as 1.24 times the size of the type.
    ("sans-serif", pixels * GRAIN * 1.24).into_font().color(colour)
}

/// About how wide a label is, in pixels. The viewer chooses the font, so this errs on the wide side.
pub(super) fn text_width(text: &str) -> f64 {
    let ems = |character| match character {
        ' ' | '.' | ',' | ':' | ';' | '(' | ')' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' | 'I' => 0.36,
        '%' | 'm' | 'w' | 'M' | 'W' | '\u{1100}'.. => 1.0,
        'A'..='Z' => 0.72,
        _ => 0.63,
    };
    TYPE_SIZE * text.chars().map(ems).sum::<f64>()
}

/// `text`, with an ellipsis for its middle if it is wider than `width` pixels. Names that share a
/// folder or a prefix differ at their ends.
pub(super) fn clipped(text: &str, width: f64) -> String {
    let text = printable(text);
    if text_width(&text) <= width {
        return text;
    }
    let characters: Vec<_> = text.chars().collect();
    let keeping = |kept: usize| -> String {
        characters[..kept]
            .iter()
            .chain(&['…'])
            .chain(&characters[characters.len() - kept..])
            .collect()
    };
    let fitting =
        (0..characters.len() / 2).map(keeping).take_while(|text| text_width(text) <= width);
    fitting.last().unwrap_or_default()
}

/// How one series looks.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pen {
    colour: RGBColor,
    width: f64,
    dash: Option<[f64; 2]>,
    marker: Option<&'static [[f64; 2]]>,
}

impl Pen {
    /// The pen of the series number `index`.
    pub fn data(index: usize) -> Self {
        let marker = (index % (MARKERS.len() + 1)).checked_sub(1).map(|shape| MARKERS[shape]);
        Self {
            colour: COLOURS[index % COLOURS.len()],
            width: 1.8,
            dash: DASHES[index % DASHES.len()],
            marker,
        }
    }

    /// The pen of the guide number `index`.
    pub fn guide(index: usize) -> Self {
        Self {
            colour: MUTED,
            width: 0.9,
            dash: [Some([4.0, 3.0]), Some([1.0, 2.0]), None][index % 3],
            marker: None,
        }
    }

    /// The same colour in a thin solid line, for error bars.
    pub fn thin(self) -> Self {
        Self { width: 1.1, dash: None, ..self }
    }

    /// A thin dark line, for error bars on top of bars.
    pub fn dark(self) -> Self {
        Self { colour: INK, ..self.thin() }
    }

    /// The same in white, for the marker that tells bars apart without colour.
    pub fn white(self) -> Self {
        Self { colour: WHITE, ..self }
    }

    pub fn line(self, paper: &Paper<'_>, spots: &[Spot]) -> Drawn {
        let style = self.colour.stroke_width(units(self.width).unsigned_abs());
        match self.dash.map(|lengths| lengths.map(units)) {
            Some([dash, gap]) => {
                paper.draw(&DashedPathElement::new(spots.iter().copied(), dash, gap, style))
            }
            None => paper.draw(&PathElement::new(spots, style)),
        }
    }

    pub fn fill(self, paper: &Paper<'_>, corners: &[Spot], opacity: f64) -> Drawn {
        paper.draw(&Polygon::new(corners, self.colour.mix(opacity)))
    }

    /// Draws the marker, at `scale` times its usual size.
    pub fn marker(self, paper: &Paper<'_>, (x, y): Spot, scale: f64) -> Drawn {
        let Some(shape) = self.marker else {
            return paper.draw(&Circle::new((x, y), units(3.2 * scale), self.colour.filled()));
        };
        let corners: Vec<_> =
            shape.iter().map(|[dx, dy]| (x + units(dx * scale), y + units(dy * scale))).collect();
        self.fill(paper, &corners, 1.0)
    }
}
