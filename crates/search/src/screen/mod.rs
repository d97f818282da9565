//! Finding the best templates without scoring every entry exactly.

pub(crate) mod bytes;
mod float;
mod rescore;
mod shortlist;

use std::ops::Range;

pub(crate) use float::Float;
use rankcast_core::Candidate;
use rayon::prelude::*;
use rescore::Rescoring;
pub(crate) use shortlist::Shortlist;

use crate::frame::{Centred, Frame};
use crate::gallery::Gallery;

/// The most probes that share one pass over the gallery.
const BLOCK: usize = 264;
/// With fewer probes a thread than this, the threads share out the gallery.
const SMALLEST_BLOCK: usize = 24;
/// Parts of the gallery start at multiples of this, and so on a panel of any width.
const ALIGNMENT: usize = 1536;
/// A [doubt](Screen::doubt) that no estimate exceeds.
const FULL_DOUBT: f32 = 1.5;

/// A cheap way to bound the keys of many pairs.
pub(crate) trait Screen: Send + Sync {
    /// The share of the proven error by which an estimate is seldom too high.
    fn doubt(&self) -> f32 {
        FULL_DOUBT
    }

    /// Offers each probe's list all of `entries` that reach its floor, or gives up.
    fn sift(
        &self,
        probes: &[Centred],
        entries: Range<usize>,
        lists: &mut [Shortlist],
    ) -> Option<()>;
}

/// A search for the best `k` templates, where `k` is at least 1.
pub(crate) struct Screening<'a> {
    pub gallery: &'a Gallery,
    pub frame: &'a Frame,
    pub screen: &'a dyn Screen,
    pub k: usize,
}

impl Screening<'_> {
    /// Each probe's list, or `None` where this screen cannot prove it at a fair price.
    pub fn run(&self, probes: &[&[f32]]) -> Vec<Option<Vec<Candidate>>> {
        let threads = rayon::current_num_threads();
        let blocks = (probes.len().div_ceil(BLOCK).next_multiple_of(threads))
            .min(probes.len() / SMALLEST_BLOCK)
            .max(1);
        let parts = threads.div_ceil(blocks);
        let doubt = self.screen.doubt().min(FULL_DOUBT);
        let size = probes.len().div_ceil(blocks).max(1);
        probes.par_chunks(size).flat_map_iter(|block| self.block(block, parts, doubt)).collect()
    }

    fn block(&self, probes: &[&[f32]], parts: usize, doubt: f32) -> Vec<Option<Vec<Candidate>>> {
        let (places, centred): (Vec<usize>, Vec<Centred>) =
            (0..probes.len()).filter_map(|p| Some((p, self.frame.probe(probes[p])?))).unzip();
        let mut found = vec![None; probes.len()];
        let lists = if centred.is_empty() { None } else { self.shortlists(&centred, parts, doubt) };
        let mut open: Vec<_> = (lists.into_iter().flatten().zip(&centred).zip(places))
            .filter_map(|((list, centred), place)| {
                Some((place, Rescoring::new(self.gallery, probes[place], centred, self.k, list)?))
            })
            .collect();
        Rescoring::score_open(self.gallery, &mut open);
        let mut missed = Vec::new();
        for (place, rescoring) in open {
            found[place] = rescoring.finish();
            missed.extend(found[place].is_none().then_some(place));
        }
        if doubt < FULL_DOUBT && !missed.is_empty() {
            let again: Vec<_> = missed.iter().map(|&place| probes[place]).collect();
            for (place, top) in missed.into_iter().zip(self.block(&again, parts, FULL_DOUBT)) {
                found[place] = top;
            }
        }
        found
    }

    fn shortlists(&self, probes: &[Centred], parts: usize, doubt: f32) -> Option<Vec<Shortlist>> {
        let count = self.gallery.len();
        let limit = 4 * self.k + (count / 10).clamp(256, 16384);
        let share = count.div_ceil(parts).max(1).next_multiple_of(ALIGNMENT);
        let part = |start: usize| {
            let list = |probe| Shortlist::new(probe, self.k, doubt, limit);
            let mut lists: Vec<_> = probes.iter().map(list).collect();
            self.screen.sift(probes, start..count.min(start + share), &mut lists)?;
            Some(lists)
        };
        (0..count).into_par_iter().step_by(share).map(part).try_reduce_with(
            |mut lists, others| {
                lists.iter_mut().zip(others).for_each(|(list, other)| list.absorb(other));
                Some(lists)
            },
        )?
    }
}
