//! The plain path: every score, exactly.

use rankcast_core::{Evidence, RowStats};
use rayon::prelude::*;

use crate::gallery::Gallery;

/// Probes that share one pass over the gallery.
const BLOCK: usize = 32;
/// Entries in one task. It is fixed, so that sums are taken in one order on any number of threads.
const STRETCH: usize = 8192;

/// What to keep of each row.
#[derive(Clone, Copy)]
pub(crate) struct Keep {
    pub templates: usize,
    pub stats: bool,
    pub row: bool,
}

pub(crate) fn scan(gallery: &Gallery, probes: &[&[f32]], keep: Keep) -> Vec<Evidence> {
    let block = |probes: &[&[f32]]| {
        let stretches = (0..gallery.len().max(1)).into_par_iter().step_by(STRETCH);
        let mut parts: Vec<_> =
            stretches.map(|start| stretch(gallery, probes, start, keep).into_iter()).collect();
        let joined = probes
            .iter()
            .map(|_| join(parts.iter_mut().filter_map(Iterator::next), gallery, keep.templates));
        joined.collect::<Vec<_>>()
    };
    probes.par_chunks(BLOCK).flat_map_iter(block).collect()
}

fn stretch(gallery: &Gallery, probes: &[&[f32]], start: usize, keep: Keep) -> Vec<Evidence> {
    let entries: Vec<u32> = (start as u32..gallery.len().min(start + STRETCH) as u32).collect();
    let scores = gallery.scores(probes, &entries);
    let evidence = |probe: usize| {
        let row = &scores[probe * entries.len()..][..entries.len()];
        let floor = floor(row, keep.templates);
        let list = entries.iter().copied().zip(row.iter().copied());
        Evidence {
            stats: keep.stats.then(|| RowStats::of_row(row)).flatten(),
            row: keep.row.then(|| row.to_vec()),
            top: gallery.best(list.filter(|&(_, score)| score >= floor), keep.templates),
            failed: row.iter().filter(|score| score.is_nan()).count(),
            vector: None,
        }
    };
    (0..probes.len()).map(evidence).collect()
}

/// A score that at least `k` of the row reach: the least of the maxima of `k` pieces.
fn floor(row: &[f64], k: usize) -> f64 {
    match row.len().checked_div(k) {
        None => f64::MAX,
        Some(0..8) => f64::MIN,
        Some(piece) => (row.chunks_exact(piece).take(k))
            .map(|piece| piece.iter().fold(f64::MIN, |most, &x| if x > most { x } else { most }))
            .fold(f64::MAX, f64::min),
    }
}

/// One probe's evidence, from that of consecutive stretches.
fn join(
    mut parts: impl Iterator<Item = Evidence>,
    gallery: &Gallery,
    templates: usize,
) -> Evidence {
    let mut whole = parts.next().unwrap_or_default();
    let sorted = whole.top.len();
    for part in parts {
        whole.top.extend(part.top);
        whole.failed += part.failed;
        whole.stats = whole.stats.into_iter().chain(part.stats).reduce(pool);
        if let Some((row, rest)) = whole.row.as_mut().zip(part.row) {
            row.extend(rest);
        }
    }
    if whole.top.len() > sorted {
        let list = whole.top.iter().map(|candidate| (candidate.entry, candidate.score));
        whole.top = gallery.best(list, templates);
    }
    whole
}

fn pool(a: RowStats, b: RowStats) -> RowStats {
    let (shift, count) = (b.mean - a.mean, b.count as f64);
    let squares =
        a.count as f64 * a.deviation.powi(2) + count * (b.deviation.powi(2) + shift * shift);
    let minimum = a.minimum.zip(b.minimum).map(|(a, b)| a.min(b));
    RowStats::from_sums(a.count + b.count, a.mean, count * shift, squares, minimum)
}
