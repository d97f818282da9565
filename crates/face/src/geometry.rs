//! Crops, masks, and the map from a crop to its image.

use rankcast_core::{Eyes, Point};

/// A crop: its size in pixels, and where the eyes fall in it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Geometry {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The eyes' places in the crop.
    pub eyes: Eyes,
}

impl Geometry {
    /// Wang and Ji's crop, 30 wide and 45 high. They do not say where the eyes go.
    pub const WANG_JI: Self = Self::centred(30, 45, 15.0, 15.0);

    /// A crop with level eyes on row `eye_row`, `eye_distance` apart about its middle.
    pub const fn centred(width: usize, height: usize, eye_distance: f64, eye_row: f64) -> Self {
        let middle = (width as f64 - 1.0) / 2.0;
        let left = Point { x: middle - eye_distance / 2.0, y: eye_row };
        let right = Point { x: middle + eye_distance / 2.0, y: eye_row };
        Self { width, height, eyes: Eyes { left, right } }
    }
}

/// A choice of the pixels of a crop, in row-major order.
#[derive(Debug, Clone, PartialEq)]
pub struct Mask {
    geometry: Geometry,
    pub(crate) xs: Vec<f32>,
    pub(crate) ys: Vec<f32>,
}

impl Mask {
    /// The pixels in column x and row y for which `keep(x, y)` holds.
    pub fn new(geometry: Geometry, keep: impl Fn(usize, usize) -> bool) -> Self {
        let (mut xs, mut ys) = (Vec::new(), Vec::new());
        for y in 0..geometry.height {
            xs.extend((0..geometry.width).filter(|&x| keep(x, y)).map(|x| x as f32));
            ys.resize(xs.len(), y as f32);
        }
        Self { geometry, xs, ys }
    }

    /// Every pixel of the crop.
    pub fn full(geometry: Geometry) -> Self {
        Self::new(geometry, |_, _| true)
    }

    /// The pixels inside the ellipse that touches the crop's four sides.
    pub fn ellipse(geometry: Geometry) -> Self {
        let off_centre = |at: usize, size: usize| (2 * at + 1) as f64 / size as f64 - 1.0;
        Self::new(geometry, |x, y| {
            off_centre(x, geometry.width).powi(2) + off_centre(y, geometry.height).powi(2) <= 1.0
        })
    }

    /// The crop that the pixels belong to.
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// The number of pixels kept.
    pub fn len(&self) -> usize {
        self.xs.len()
    }

    /// Whether no pixel is kept.
    pub fn is_empty(&self) -> bool {
        self.xs.is_empty()
    }

    /// The column and row of each pixel kept.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = (usize, usize)> {
        self.xs.iter().zip(&self.ys).map(|(&x, &y)| (x as usize, y as usize))
    }
}

/// A rotation and scaling, then a shift. `cos` and `sin` include the scale.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Similarity {
    cos: f64,
    sin: f64,
    shift: Point,
}

impl Similarity {
    pub(crate) const IDENTITY: Self = Self { cos: 1.0, sin: 0.0, shift: Point { x: 0.0, y: 0.0 } };

    /// The map that takes each eye of `from` to that of `to`.
    pub(crate) fn between(from: Eyes, to: Eyes) -> Self {
        let (ux, uy) = (from.right.x - from.left.x, from.right.y - from.left.y);
        let (vx, vy) = (to.right.x - to.left.x, to.right.y - to.left.y);
        let length = ux * ux + uy * uy;
        let (cos, sin) = ((ux * vx + uy * vy) / length, (ux * vy - uy * vx) / length);
        let turned = Self { cos, sin, shift: Point::default() }.apply(from.left);
        Self { cos, sin, shift: Point { x: to.left.x - turned.x, y: to.left.y - turned.y } }
    }

    /// The map from an image reduced by `factor` to the whole one.
    pub(crate) fn zoom(factor: f64) -> Self {
        Self::IDENTITY.reduced(1.0 / factor)
    }

    pub(crate) fn apply(self, Point { x, y }: Point) -> Point {
        Point {
            x: self.cos * x - self.sin * y + self.shift.x,
            y: self.sin * x + self.cos * y + self.shift.y,
        }
    }

    pub(crate) fn scale(self) -> f64 {
        self.cos.hypot(self.sin)
    }

    /// The same map into the image reduced by `factor`.
    pub(crate) fn reduced(self, factor: f64) -> Self {
        let [x, y] = [self.shift.x, self.shift.y].map(|at| (at + 0.5) / factor - 0.5);
        Self { cos: self.cos / factor, sin: self.sin / factor, shift: Point { x, y } }
    }

    pub(crate) fn to_array(self) -> [f64; 4] {
        [self.cos, self.sin, self.shift.x, self.shift.y]
    }
}
