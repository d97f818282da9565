//! The grey image, and filters on it.

use std::fmt;
use std::path::Path;

use image::{DynamicImage, GrayImage};
use rankcast_core::{Error, Result};

use crate::decode::{check_size, decode};
use crate::geometry::Similarity;
use crate::sampling::sample;
use crate::simd::vectorised;

/// A grey image of at least 2 x 2 pixels, row-major. Files are read as 0 for black to 1 for white.
#[derive(Clone, PartialEq)]
pub struct Image {
    width: usize,
    height: usize,
    pixels: Vec<f32>,
}

impl Image {
    /// An image from its pixels, row by row. They must be finite.
    pub fn new(width: usize, height: usize, pixels: Vec<f32>) -> Result<Self> {
        check_size(width, height)?;
        Error::check_size("pixels", width * height, pixels.len())?;
        if !pixels.iter().fold(true, |all, pixel| all & pixel.is_finite()) {
            return Err(Error::Sample("the image holds a pixel that is not finite".to_owned()));
        }
        Ok(Self { width, height, pixels })
    }

    /// An image whose pixel in column x and row y is `pixel(x, y)`.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut pixel: impl FnMut(usize, usize) -> f32,
    ) -> Result<Self> {
        check_size(width, height)?;
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self::new(width, height, pixels)
    }

    /// Reads a file as [`decode`] does. Colour becomes luma (0.299 R + 0.587 G + 0.114 B), 16-bit
    /// files keep their precision, and transparency is ignored.
    pub fn open(path: &Path) -> Result<Self> {
        let decoded = decode(path)?;
        let (width, height) = (decoded.width() as usize, decoded.height() as usize);
        let pixels = match decoded {
            DynamicImage::ImageLuma8(grey) => grey.iter().map(|&v| f32::from(v) / 255.0).collect(),
            DynamicImage::ImageRgb8(colour) => luma(&colour, 255.0),
            other => luma(&other.into_rgb16(), 65_535.0),
        };
        Ok(Self { width, height, pixels })
    }

    /// Writes 8-bit grey, in the format that the extension names. Pixels are clipped to 0..=1.
    pub fn save(&self, path: &Path) -> Result<()> {
        let grey = GrayImage::from_fn(self.width as u32, self.height as u32, |x, y| {
            [(self.at(x as usize, y as usize) * 255.0 + 0.5) as u8].into()
        });
        grey.save(path)
            .map_err(|cause| Error::Data(format!("cannot write {}: {cause}", path.display())))
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The pixels, row by row.
    pub fn pixels(&self) -> &[f32] {
        &self.pixels
    }

    /// The pixels, row by row, without a copy.
    pub fn into_pixels(self) -> Vec<f32> {
        self.pixels
    }

    /// Row `y`, or the last row past the end.
    pub(crate) fn row(&self, y: usize) -> &[f32] {
        &self.pixels[y.min(self.height - 1) * self.width..][..self.width]
    }

    /// The image under a Gaussian of deviation `sigma` pixels, with its edges repeated.
    #[must_use]
    pub fn blurred(&self, sigma: f32) -> Self {
        let reach = ((3.0 * sigma).ceil() as usize).min(self.width.max(self.height));
        if reach == 0 {
            return self.clone();
        }
        let bell =
            (0..=2 * reach).map(|i| (-0.5 * ((i as f32 - reach as f32) / sigma).powi(2)).exp());
        let total: f32 = bell.clone().sum();
        self.filtered::<1>(&bell.map(|weight| weight / total).collect::<Vec<_>>())
    }

    /// An image whose pixel in column x and row y is this one's at `source(x, y)`, interpolated
    /// with no low-pass. Outside this image, its edge is repeated.
    pub(crate) fn warped(
        &self,
        width: usize,
        height: usize,
        source: impl Fn(usize, usize) -> [f32; 2],
    ) -> Result<Self> {
        check_size(width, height)?;
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            let (xs, ys): (Vec<_>, Vec<_>) = (0..width).map(|x| source(x, y).into()).unzip();
            pixels.extend(sample(self, Similarity::IDENTITY, &xs, &ys));
        }
        Ok(Self { width, height, pixels })
    }

    /// `change` of each pixel, row by row.
    pub(crate) fn mapped(&self, change: impl FnMut(f32) -> f32) -> Result<Self> {
        Self::new(self.width, self.height, self.pixels.iter().copied().map(change).collect())
    }

    /// `combine` of each pixel and the same pixel of `other`, which has the same size.
    pub(crate) fn combined(
        &self,
        other: &Self,
        mut combine: impl FnMut(f32, f32) -> f32,
    ) -> Result<Self> {
        let pixels = self.pixels.iter().zip(&other.pixels).map(|(&a, &b)| combine(a, b));
        Self::new(self.width, self.height, pixels.collect())
    }

    /// The pixel in column `x` and row `y`; past the end, the last.
    pub(crate) fn at(&self, x: usize, y: usize) -> f32 {
        self.row(y)[x.min(self.width - 1)]
    }

    /// Filters both axes by `taps` and keeps every `STRIDE`-th pixel, but at least two a side.
    /// Edges are repeated. Output pixel i is centred on input `STRIDE (i + 1/2) - 1/2`, if the
    /// number of taps has the parity of the stride.
    pub(crate) fn filtered<const STRIDE: usize>(&self, taps: &[f32]) -> Self {
        vectorised(
            #[inline(always)]
            || self.convolved::<STRIDE>(taps),
        )
    }

    #[inline(always)]
    fn convolved<const STRIDE: usize>(&self, taps: &[f32]) -> Self {
        let [width, height] = [self.width, self.height].map(|side| side.div_ceil(STRIDE).max(2));
        let lead = (taps.len() - STRIDE) / 2;
        let mut pixels = vec![0.0; width * height];
        let mut line = vec![0.0; width * STRIDE + taps.len()];
        for (y, out) in pixels.chunks_exact_mut(width).enumerate() {
            line.fill(0.0);
            for (index, tap) in taps.iter().enumerate() {
                let row = self.row((y * STRIDE + index).saturating_sub(lead));
                line[lead..].iter_mut().zip(row).for_each(|(sum, pixel)| *sum += tap * pixel);
            }
            let (first, last) = (line[lead], line[lead + self.width - 1]);
            line[..lead].fill(first);
            line[lead + self.width..].fill(last);
            for (index, tap) in taps.iter().enumerate() {
                let groups = line[index..].as_chunks::<STRIDE>().0;
                out.iter_mut().zip(groups).for_each(|(sum, group)| *sum += tap * group[0]);
            }
        }
        Self { width, height, pixels }
    }
}

fn luma<T: Copy + Into<f32>>(rgb: &[T], white: f32) -> Vec<f32> {
    let weights = [0.299, 0.587, 0.114].map(|weight| weight / white);
    let mut pixels = vec![0.0; rgb.len() / 3];
    vectorised(
        #[inline(always)]
        || {
            for (pixel, &[r, g, b]) in pixels.iter_mut().zip(rgb.as_chunks().0) {
                *pixel = weights[0] * r.into() + weights[1] * g.into() + weights[2] * b.into();
            }
        },
    );
    pixels
}

impl fmt::Debug for Image {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Image({} x {})", self.width, self.height)
    }
}
