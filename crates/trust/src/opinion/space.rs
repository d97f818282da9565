//! Geometries in which the directions that carry no identity are discounted.

use ndarray::{Array1, Array2, ArrayView1, Axis};
use rankcast_core::{Context, Result, median, survey};
use rankcast_normalize::Whitener;
use serde::{Deserialize, Serialize};

use super::embedding::Source;
use crate::traffic::Visit;

/// The directions that each whitener models.
const RANK: usize = 128;
/// The most probes, and the most entries, that are learned from.
const MOST_VECTORS: usize = 4096;
/// In fitting, no vector is longer than this many times the median.
const LONGEST: f32 = 4.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Space {
    pub probe_mean: Array1<f32>,
    pub gallery_mean: Array1<f32>,
    /// From all vectors.
    pub total: Geometry,
    /// From the differences between probes and their mates.
    pub within: Geometry,
}

/// An inner product: the whitener's, times `scale`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Geometry {
    pub whitener: Whitener,
    pub scale: f32,
}

impl Space {
    pub fn fit(source: &Source<'_>, context: &Context<'_>, visits: &[Visit<'_>]) -> Result<Self> {
        let (dimension, roster) = (source.dimension(), context.roster);
        let entry = |entry: u32| source.entry(entry).map(|(vector, factor)| &vector * factor);
        let (mut probes, mut pairs) = (Vec::new(), Vec::new());
        for visit in survey(visits.len(), MOST_VECTORS).map(|at| visits[at]) {
            let Some(probe) = source.probe(visit.evidence, None)? else { continue };
            let template = visit.mate.filter(|_| visit.sure).and_then(|mate| {
                let listed = visit.evidence.top.iter().find(|c| c.subject == mate);
                entry(listed.map(|c| c.entry).or(roster.entries_of(mate).first().copied())?)
            });
            pairs.extend(template.map(|template| &probe - &template));
            probes.push(probe);
        }
        let entries = survey(roster.len(), MOST_VECTORS).filter_map(|at| entry(at as u32));
        let (entries, gallery_mean) = centred(&entries.collect::<Vec<_>>(), dimension);
        let (probes, probe_mean) = centred(&probes, dimension);
        let (mut pairs, _) = centred(&pairs, dimension);
        // Each pair counts about the same, so that wrong labels and ruined samples do not rule.
        let usual = pairs.pow2().sum() / pairs.nrows() as f32;
        for mut pair in pairs.rows_mut().into_iter().filter(|_| usual.is_normal()) {
            pair /= (pair.dot(&pair) / usual + 0.1).sqrt();
        }

        let enough: Vec<_> = survey(entries.nrows(), probes.nrows().max(4 * dimension)).collect();
        let mut all = probes;
        all.append(Axis(0), entries.select(Axis(0), &enough).view()).map_err(crate::failed)?;
        let (total, within) = (Geometry::fit(&all, &entries)?, Geometry::fit(&pairs, &entries)?);
        Ok(Self { probe_mean, gallery_mean, total, within })
    }
}

impl Geometry {
    /// Whitens by `rows`, in a unit that gives `entries` a mean square length of 1.
    fn fit(rows: &Array2<f32>, entries: &Array2<f32>) -> Result<Self> {
        let shrinkage = 0.05 + rows.ncols() as f32 / rows.nrows().max(1) as f32;
        let whitener = Whitener::fit(rows.view(), RANK, shrinkage)?;
        let sample = entries.select(Axis(0), &survey(entries.nrows(), 256).collect::<Vec<_>>());
        let squares = sample.pow2().sum() - whitener.discounted(sample.view())?.pow2().sum();
        let scale = Some(sample.nrows() as f32 / squares).filter(|scale| scale.is_normal());
        Ok(Self { whitener, scale: scale.unwrap_or(1.0) })
    }
}

/// The vectors less their mean, and that mean. A few wild ones are first pulled in.
fn centred(vectors: &[Array1<f32>], dimension: usize) -> (Array2<f32>, Array1<f32>) {
    let length = |vector: ArrayView1<'_, f32>| vector.dot(&vector).sqrt();
    let usual = median(vectors.iter().map(|vector| f64::from(length(vector.view()))));
    let longest = LONGEST * usual.unwrap_or(0.0) as f32;
    let mut rows = Array2::zeros((vectors.len(), dimension));
    for (mut row, vector) in rows.rows_mut().into_iter().zip(vectors) {
        row.scaled_add((longest / length(vector.view())).min(1.0), vector);
    }
    let mean = rows.mean_axis(Axis(0)).unwrap_or_else(|| Array1::zeros(dimension));
    (rows - &mean, mean)
}
