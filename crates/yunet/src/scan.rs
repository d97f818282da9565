//! What the network is shown of a photograph: tiles at a few sizes, then one face close up.

use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};
use rankcast_core::{Eyes, Point, Result};

use crate::detection::{Detection, merge};
use crate::network::TILE;

/// The photograph's longer side at each level of the search.
const LEVELS: [u32; 3] = [256, 640, 1280];

/// A face of this side, in a level's pixels, ends the search: any rival would have shown too.
const FAIR_SIZE: f64 = 32.0;

/// Tiles overlap by more than the faces that the level before leaves to them.
const OVERLAP: u32 = 96;

/// The side of a close-up, the distance between the eyes in it, and their row.
const CLOSE_UP: u32 = 128;
const CLOSE_DISTANCE: f64 = 32.0;
const CLOSE_ROW: f64 = 51.0;

/// The network: the proposals for one tile.
type Propose<'a> = &'a dyn Fn(&RgbImage) -> Result<Vec<Detection>>;

/// A rectangle of a photograph at another size.
struct View {
    image: RgbImage,
    corner: [f64; 2],
    /// The photograph's pixels in one of the view's, on each axis.
    stride: [f64; 2],
}

impl View {
    fn new(photograph: &RgbImage, corner: [u32; 2], size: [u32; 2], stride: f64) -> Self {
        let [width, height] = size.map(|side| ((f64::from(side) / stride).round() as u32).max(1));
        let part = imageops::crop_imm(photograph, corner[0], corner[1], size[0], size[1]);
        Self {
            image: imageops::resize(&*part, width, height, FilterType::Triangle),
            corner: corner.map(f64::from),
            stride: [f64::from(size[0]) / f64::from(width), f64::from(size[1]) / f64::from(height)],
        }
    }

    fn in_photograph(&self, point: Point) -> Point {
        let place = |axis: usize, at: f64| self.corner[axis] + (at + 0.5) * self.stride[axis] - 0.5;
        Point { x: place(0, point.x), y: place(1, point.y) }
    }

    /// The colour at a point of the photograph; outside the view, that of its edge.
    fn colour(&self, point: Point) -> Rgb<u8> {
        let place = |axis: usize, at: f64, side: u32| {
            let at = (at - self.corner[axis] + 0.5) / self.stride[axis] - 0.5;
            at.clamp(0.0, f64::from(side - 1)) as f32
        };
        let (x, y) =
            (place(0, point.x, self.image.width()), place(1, point.y, self.image.height()));
        imageops::interpolate_bilinear(&self.image, x, y).unwrap_or(Rgb([0; 3]))
    }
}

/// Where the tiles along a side begin.
fn tile_starts(side: u32) -> impl Iterator<Item = u32> {
    let last = side.saturating_sub(TILE);
    (0..last).step_by((TILE - OVERLAP) as usize).chain([last])
}

pub(crate) fn faces(photograph: &RgbImage, propose: Propose<'_>) -> Result<Vec<Detection>> {
    let size = [photograph.width(), photograph.height()];
    let (mut proposals, mut faces) = (Vec::new(), Vec::new());
    for level in LEVELS.into_iter().filter(|_| !photograph.is_empty()) {
        let stride = (f64::from(size[0].max(size[1])) / f64::from(level)).max(1.0);
        let view = View::new(photograph, [0; 2], size, stride);
        for top in tile_starts(view.image.height()) {
            for left in tile_starts(view.image.width()) {
                let tile = imageops::crop_imm(&view.image, left, top, TILE, TILE).to_image();
                let place = |Point { x, y }| {
                    view.in_photograph(Point { x: x + f64::from(left), y: y + f64::from(top) })
                };
                proposals.extend(propose(&tile)?.into_iter().map(|face| face.moved(stride, place)));
            }
        }
        faces = merge(proposals.clone());
        if stride == 1.0 || faces.iter().any(|face| face.side() >= FAIR_SIZE * stride) {
            break;
        }
    }
    Ok(faces)
}

/// The mean of the eyes found in a level close-up about `eyes` and in its mirror image; `eyes`
/// themselves if either shows no face there.
pub(crate) fn close_up(photograph: &RgbImage, eyes: Eyes, propose: Propose<'_>) -> Result<Eyes> {
    let Eyes { left, right } = eyes;
    let middle = Point { x: f64::from(CLOSE_UP - 1) / 2.0, y: CLOSE_ROW };
    let [cos, sin] = [right.x - left.x, right.y - left.y].map(|part| part / CLOSE_DISTANCE);
    let place = |Point { x, y }| {
        let (x, y) = (x - middle.x + CLOSE_DISTANCE / 2.0, y - middle.y);
        Point { x: left.x + cos * x - sin * y, y: left.y + sin * x + cos * y }
    };

    // However the close-up is turned, it lies within four eye distances of the left eye.
    let span = |at: f64, side: u32| {
        let first = ((at - 4.0 * eyes.distance()) as u32).min(side - 1);
        (first, ((at + 4.0 * eyes.distance()) as u32).clamp(first + 1, side) - first)
    };
    let ((x, width), (y, height)) =
        (span(left.x, photograph.width()), span(left.y, photograph.height()));
    let view = View::new(photograph, [x, y], [width, height], cos.hypot(sin).max(1.0));

    let mut sum = [0.0; 4];
    for mirrored in [false, true] {
        let place =
            |Point { x, y }| place(Point { x: if mirrored { 2.0 * middle.x - x } else { x }, y });
        let tile = RgbImage::from_fn(CLOSE_UP, CLOSE_UP, |x, y| {
            view.colour(place(Point { x: x.into(), y: y.into() }))
        });
        let Some(face) = merge(propose(&tile)?).into_iter().find(|face| face.contains(middle))
        else {
            return Ok(eyes);
        };
        let Eyes { left, right } = face.moved(1.0, place).eyes;
        let found = if mirrored { Eyes { left: right, right: left } } else { Eyes { left, right } };
        sum = std::array::from_fn(|i| sum[i] + found.to_array()[i] / 2.0);
    }
    Ok(Eyes::from_array(sum))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::detection::tests::face;

    /// A photograph of two discs, each a third of their distance across.
    fn discs(width: u32, height: u32, eyes: Eyes) -> RgbImage {
        let radius = eyes.distance() / 6.0;
        RgbImage::from_fn(width, height, |x, y| {
            let near = |eye: Point| {
                (f64::from(x) - eye.x).powi(2) + (f64::from(y) - eye.y).powi(2) < radius * radius
            };
            Rgb([if near(eyes.left) || near(eyes.right) { 255 } else { 0 }; 3])
        })
    }

    /// Stands in for the network: it sees two discs that are 8 pixels apart or more.
    fn see_discs(tile: &RgbImage) -> Result<Vec<Detection>> {
        assert!(tile.width().max(tile.height()) <= TILE);
        let centroid = |keep: &dyn Fn(f64) -> bool| {
            let pixels =
                tile.enumerate_pixels().map(|(x, y, pixel)| [x, y, pixel[0].into()].map(f64::from));
            let add =
                |sum: [f64; 3], [x, y, w]: [f64; 3]| [sum[0] + w * x, sum[1] + w * y, sum[2] + w];
            let [x, y, total] = pixels.filter(|pixel| keep(pixel[0])).fold([0.0; 3], add);
            Point { x: x / total, y: y / total }
        };
        let middle = centroid(&|_| true);
        let eyes = Eyes { left: centroid(&|x| x < middle.x), right: centroid(&|x| x >= middle.x) };
        let seen = Detection { eyes, ..face(0.9, middle.x, middle.y, 2.5 * eyes.distance()) };
        Ok(Vec::from_iter((eyes.distance() >= 8.0).then_some(seen)))
    }

    fn assert_near(found: Eyes, truth: Eyes) {
        let mut pairs = found.to_array().into_iter().zip(truth.to_array());
        assert!(
            pairs.all(|(a, b)| (a - b).abs() < 0.01 * truth.distance()),
            "{found:?}, {truth:?}"
        );
    }

    #[test]
    fn places_come_back_in_the_photographs_pixels() {
        for (width, height, eyes) in [
            (90, 110, [30.0, 50.0, 60.0, 46.0]),
            (700, 1000, [200.0, 400.0, 500.0, 480.0]),
            (1900, 500, [1700.0, 420.0, 1718.0, 421.0]),
        ] {
            let truth = Eyes::from_array(eyes);
            let photograph = discs(width, height, truth);
            let found = faces(&photograph, &see_discs).unwrap();
            assert_eq!(found.len(), 1);
            assert_near(found[0].eyes, truth);
            let rough = truth.shifted([0.1, -0.05, 0.0, 0.1]);
            assert_near(close_up(&photograph, rough, &see_discs).unwrap(), truth);
        }
    }

    #[test]
    fn empty_photographs_of_any_shape_have_no_face() {
        for (width, height) in [(0, 0), (1, 1), (2, 9000), (700, 400)] {
            assert_eq!(faces(&RgbImage::new(width, height), &see_discs), Ok(Vec::new()));
        }
        let outside = Eyes::from_array([-90.0, 500.0, -80.0, 500.0]);
        assert_eq!(close_up(&RgbImage::new(9, 9), outside, &see_discs), Ok(outside));
    }
}
