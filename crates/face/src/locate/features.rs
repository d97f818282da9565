//! What the correlation filters see of an image.

use rankcast_core::Result;
use rustfft::num_complex::Complex32;

use crate::Image;

/// The deviation, in pixels, of the neighbourhood whose brightness is taken out.
const SURROUND: f32 = 2.5;

/// Added to a pixel before its logarithm, so that noise in the dark is not amplified.
const BLACK: f32 = 0.04;

/// Local contrast below this is noise, and is not scaled up.
const FAINT: f32 = 0.03;

/// The usual strength of an edge. Taking it off gives that channel a mean near 0.
const USUAL_EDGE: f32 = 1.2;

/// Four numbers a pixel that change little with the lighting: local contrast, the strength of the
/// edge, and its direction as a doubled angle, which is the same for dark on light and the reverse.
/// They are held as two complex planes, so that one transform serves two of them.
pub(super) struct Features {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) planes: [Vec<Complex32>; 2],
}

impl Features {
    pub(super) fn of(image: &Image) -> Result<Self> {
        let (width, height) = (image.width(), image.height());
        let log = image.mapped(|pixel| (pixel.max(0.0) + BLACK).ln())?;
        let detail = log.combined(&log.blurred(SURROUND), |pixel, mean| pixel - mean)?;
        let energy = detail.mapped(|d| d * d)?.blurred(1.5 * SURROUND);
        let contrast = detail.combined(&energy, |d, e| d / (e + FAINT * FAINT).sqrt())?;

        let mut planes = [(); 2].map(|()| Vec::with_capacity(width * height));
        for y in 0..height {
            let [above, row, below] = [y.saturating_sub(1), y, y + 1].map(|y| contrast.row(y));
            for x in 0..width {
                let across = row[(x + 1).min(width - 1)] - row[x.saturating_sub(1)];
                let slope = Complex32::new(across, below[x] - above[x]);
                let edge = (slope.norm_sqr() + 0.01).sqrt();
                planes[0].push(Complex32::new(row[x], edge - USUAL_EDGE));
                planes[1].push(slope * slope / edge);
            }
        }
        Ok(Self { width, height, planes })
    }
}
