//! Row statistics in closed form, for the cosine and the dot product.
//!
//! With `m` and `C` the mean and covariance of the entries, a probe `a` has scores of mean `a·m`
//! and variance `aᵀ C a`. For the cosine, all vectors are first scaled to unit length.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis, s};
use rankcast_core::{Error, Metric, Result, RowStats};
use rayon::prelude::*;

use crate::gallery::{Gallery, square};
use crate::sums::{self, Product};

/// Entries whose products are summed in `f32` before the sum moves to `f64`. With a power of two,
/// the numbers of a column would compete for one set of the cache.
const BLOCK: usize = 496;
/// Rows of the covariance in one product. Only the strips' parts below the diagonal are computed.
const STRIP: usize = 132;
/// Rows of the covariance that are cut to one length when probes are multiplied with them.
const BAND: usize = 64;

pub(crate) struct Moments {
    metric: Metric,
    count: usize,
    mean: Vec<f64>,
    /// The lower triangle of `C / unit²`, row-major, doubled off the diagonal: the same quadratic
    /// form in half the operations.
    covariance: Vec<f32>,
    /// The longest entry's length. It keeps squares within the range of `f32`.
    unit: f64,
}

impl Moments {
    /// Whether a gallery's statistics come in closed form. It depends on the gallery alone, so
    /// that a probe has the same statistics in every call.
    pub fn suit(gallery: &Gallery) -> bool {
        matches!(gallery.metric, Metric::Cosine | Metric::Dot)
            && gallery.len() - gallery.failed >= (2 * gallery.dimension()).max(2048)
    }

    /// Sums are taken about `centre`, which should be near the mean.
    pub fn new(gallery: &Gallery, centre: &[f32]) -> Result<Self> {
        let (dimension, count) = (gallery.dimension(), gallery.len() - gallery.failed);
        let unit = match gallery.metric {
            Metric::Cosine => 1.0,
            _ => gallery.squares.iter().fold(f64::MIN_POSITIVE, |a, &b| a.max(b)).sqrt(),
        };
        // The split depends on the gallery's shape alone, and its sums take at most 16 MB or one matrix.
        let share = gallery.len().div_ceil(((1 << 21) / dimension.pow(2)).clamp(1, 32));
        let parts = (0..gallery.len()).into_par_iter().step_by(share).map(|start| {
            accumulate(gallery, start..gallery.len().min(start + share), centre, unit)
        });
        let parts: Vec<_> = parts.collect::<Result<_>>()?;
        let total = parts.into_iter().reduce(|a, b| a + b).unwrap_or_default() / count as f64;
        let shift = total.row(dimension);
        let covariance = (0..dimension)
            .flat_map(|i| (0..dimension).map(move |j| (i, j, (i + 1).saturating_sub(j).min(2))))
            .map(|(i, j, times)| (times as f64 * (total[(i, j)] - shift[i] * shift[j])) as f32)
            .collect();
        let mean =
            centre.iter().zip(shift).map(|(&c, shift)| f64::from(c) + shift * unit).collect();
        Ok(Self { metric: gallery.metric, count, mean, covariance, unit })
    }

    pub fn stats(&self, probes: &[&[f32]]) -> Vec<Option<RowStats>> {
        let block = |probes: &[&[f32]]| {
            let forms = probes.iter().zip(self.forms(probes));
            forms.map(|(probe, form)| self.finish(probe, form)).collect::<Vec<_>>()
        };
        probes.par_chunks(32).flat_map_iter(block).collect()
    }

    /// Each probe's `aᵀ C a / unit²`.
    fn forms(&self, probes: &[&[f32]]) -> Vec<f64> {
        let dimension = self.mean.len();
        let mut forms = vec![0.0; probes.len()];
        for (index, band) in self.covariance.chunks(BAND * dimension).enumerate() {
            let (top, end) = (index * BAND, dimension.min((index + 1) * BAND));
            let rows: Vec<_> = band.chunks(dimension).map(|row| &row[..end]).collect();
            let heads: Vec<_> = probes.iter().map(|probe| &probe[..end]).collect();
            let products = sums::table::<Product>(&heads, &rows);
            for ((form, head), products) in
                forms.iter_mut().zip(heads).zip(products.chunks(rows.len()))
            {
                *form += dot(&head[top..], products);
            }
        }
        forms
    }

    fn finish(&self, probe: &[f32], form: f64) -> Option<RowStats> {
        let square = Some(square(probe, self.metric)).filter(|square| !square.is_nan())?;
        let length = if self.metric == Metric::Cosine { square.sqrt() } else { 1.0 };
        let deviation = form.max(0.0).sqrt() * self.unit / length;
        Some(RowStats {
            count: self.count,
            mean: dot(probe, &self.mean) / length,
            deviation,
            minimum: None,
        })
    }
}

fn dot(a: &[f32], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(&a, b)| f64::from(a) * b).sum()
}

/// For `x = (b - centre) / unit`, the lower triangle of `Σ x xᵀ`, and in a last row `Σ x`.
fn accumulate(
    gallery: &Gallery,
    entries: Range<usize>,
    centre: &[f32],
    unit: f64,
) -> Result<Array2<f64>> {
    let dimension = gallery.dimension();
    let mut total = Array2::zeros((dimension + 1, dimension));
    let mut sum = vec![0.0; dimension];
    // A column an entry, so that any range of dimensions is contiguous.
    let mut block = Array2::<f32>::zeros((dimension, BLOCK));
    let mut moved = vec![0.0f32; dimension];
    for start in entries.clone().step_by(BLOCK) {
        for (entry, mut column) in (start..).zip(block.axis_iter_mut(Axis(1))) {
            if entry >= entries.end || gallery.squares[entry].is_nan() {
                column.fill(0.0);
                continue;
            }
            let cosine = gallery.metric == Metric::Cosine;
            let factor = if cosine { gallery.squares[entry].sqrt().recip() } else { 1.0 };
            let (pairs, shrink) = (gallery.row(entry).iter().zip(centre), unit.recip());
            for ((out, sum), (&value, &centre)) in moved.iter_mut().zip(&mut sum).zip(pairs) {
                let x = (f64::from(value) * factor - f64::from(centre)) * shrink;
                *sum += x;
                *out = x as f32;
            }
            column.assign(&ndarray::aview1(&moved));
        }
        add_products(&mut total, block.view())?;
    }
    total.row_mut(dimension).assign(&ndarray::aview1(&sum));
    Ok(total)
}

fn add_products(total: &mut Array2<f64>, block: ArrayView2<'_, f32>) -> Result<()> {
    for top in (0..block.nrows()).step_by(STRIP) {
        let end = block.nrows().min(top + STRIP);
        let (strip, above) = (block.slice(s![top..end, ..]), block.slice(s![..end, ..]));
        let product = rankcast_linalg::product(strip, above.t())
            .map_err(|cause| Error::Data(cause.to_string()))?;
        total.slice_mut(s![top..end, ..end]).zip_mut_with(&product, |sum, &x| *sum += f64::from(x));
    }
    Ok(())
}
