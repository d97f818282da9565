//! Gathers what the compass learns from: labelled probes, searched around their given alignment.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;
use rankcast_core::{Evidence, Needs, Result, RowStats, Training, seeded};
use rayon::prelude::*;

use super::compass::{Bearing, Reading};
use crate::offsets::{moved, soft_mean};
use crate::{ORIGIN, Offset, Retry, attempt_all};

/// The most probes that are scouted.
const MOST_PROBES: usize = 1500;
/// Each is searched at this many random offsets, and at their opposites.
const PAIRS: usize = 4;
/// How far down a list the mate is looked for.
const DEPTH: usize = 64;
/// A try counts e to this power more for each deviation that the mate's score gains.
const SHARPNESS: f64 = 2.0;

/// The given alignment may itself be off, so the correction of a try leads to where the mate
/// scored best, and not back to the start.
pub(super) fn bearings(
    training: &Training<'_>,
    probes: &[usize],
    retry: &dyn Retry,
    reading: &Reading,
    step: f64,
) -> Result<Vec<Bearing>> {
    if *reading == Reading::Nothing {
        return Ok(Vec::new());
    }
    let Training { context, examples, seed, .. } = training;
    let mated = |at: usize| (examples[at].weight > 0.0).then_some((at, examples[at].truth.mate()?));
    let mut chosen: Vec<_> = (0..examples.len()).filter_map(mated).collect();
    chosen.shuffle(&mut seeded(*seed, 0));
    chosen.truncate(MOST_PROBES);

    let needs = reading.needs().union(Needs { stats: true, ..Needs::list(DEPTH) });
    let scout = |&(at, mate): &(usize, u32)| {
        let mut rng = seeded(*seed, 1 + at as u64);
        let mut pair = || {
            let draw: Offset = std::array::from_fn(|_| rng.sample(StandardNormal));
            [step, -step].map(|factor| moved(ORIGIN, draw, factor))
        };
        let offsets: Vec<Offset> = (0..PAIRS).flat_map(|_| pair()).chain([ORIGIN]).collect();
        let found = attempt_all(retry, probes[at], &offsets, &needs)?;
        let tries = || offsets.iter().copied().zip(&found);
        let merit = |(offset, search)| Some((offset, SHARPNESS * standing(search, mate)?));
        let best = soft_mean(&tries().filter_map(merit).collect::<Vec<_>>());
        let bearing = |(offset, search)| {
            let (features, fold) = (reading.features(context, search)?, examples[at].fold);
            Some(Bearing { features, correction: moved(best, offset, -1.0), fold })
        };
        Ok(tries().filter_map(bearing).collect())
    };
    let scouted: Vec<Vec<Bearing>> = chosen.par_iter().map(scout).collect::<Result<_>>()?;
    Ok(scouted.into_iter().flatten().collect())
}

/// The mate's standardised score; that of the list's last entry if the mate lies beyond it.
fn standing(search: &Evidence, mate: u32) -> Option<f64> {
    let listed = search.top.iter().find(|candidate| candidate.subject == mate);
    standardised(search, listed.or(search.top.last())?.score)
}

/// A score's distance from its row's mean, in deviations. Without statistics the list stands in
/// for the row.
pub(super) fn standardised(search: &Evidence, score: f64) -> Option<f64> {
    let stats = search.stats.or_else(|| RowStats::of(search.top.iter().map(|one| one.score)))?;
    Some((score - stats.mean) / stats.deviation).filter(|z| z.is_finite())
}
