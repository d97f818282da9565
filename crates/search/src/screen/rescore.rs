//! From shortlists to exact lists.

use rankcast_core::Candidate;

use super::Shortlist;
use crate::frame::Centred;
use crate::gallery::Gallery;

/// Bytes of the gallery that stay in the cache while each probe scores its entries among them.
const STRETCH: usize = 1 << 21;
/// Fewer entries than this are not worth a visit to a stretch.
const VISIT: usize = 24;

/// One probe's list in the making.
pub(super) struct Rescoring<'a> {
    gallery: &'a Gallery,
    probe: &'a [f32],
    centred: &'a Centred,
    k: usize,
    floor: f32,
    top: Vec<Candidate>,
    /// Entries that may still be among the best, last first.
    open: Vec<u32>,
    /// Scored entries that have yet to be merged into `top`.
    risers: Vec<(u32, f64)>,
}

impl<'a> Rescoring<'a> {
    /// Scores the most promising entries, which rules out many of the others. `None` if the list
    /// gave up.
    pub fn new(
        gallery: &'a Gallery,
        probe: &'a [f32],
        centred: &'a Centred,
        k: usize,
        mut list: Shortlist,
    ) -> Option<Self> {
        let best = list.take_best(k + k / 2)?;
        let scores = gallery.scores(&[probe], &best);
        let top = gallery.best(best.into_iter().zip(scores), k);
        let cut = cut(&top, k, centred);
        let open = list.kept.iter().rev().filter(|&&(upper, _)| f64::from(upper) >= cut);
        let open = open.map(|&(_, entry)| entry).collect();
        Some(Self { gallery, probe, centred, k, floor: list.floor, top, open, risers: Vec::new() })
    }

    /// Scores the open entries of many probes. Where the gallery has large clusters the probes
    /// share most of them, so all go through the gallery together.
    pub fn score_open(gallery: &Gallery, probes: &mut [(usize, Self)]) {
        let open: usize = probes.iter().map(|(_, probe)| probe.open.len()).sum();
        let stretches = (size_of_val(gallery.vectors.values()) / STRETCH)
            .min(open / (VISIT * probes.len().max(1)))
            .max(1);
        for stretch in 1..=stretches {
            let end = gallery.len().div_ceil(stretches) * stretch;
            probes.iter_mut().for_each(|(_, probe)| probe.score_before(end));
        }
    }

    fn score_before(&mut self, end: usize) {
        let entries =
            self.open.split_off(self.open.partition_point(|&entry| entry as usize >= end));
        let least = self.top.get(self.k - 1).map_or(f64::MIN, |last| last.score);
        let scores = self.gallery.scores(&[self.probe], &entries);
        self.risers.extend(entries.into_iter().zip(scores).filter(|&(_, score)| score >= least));
    }

    /// The best k templates, unless the floor was too high to prove that none was passed over.
    pub fn finish(self) -> Option<Vec<Candidate>> {
        let list = self.top.iter().map(|hit| (hit.entry, hit.score)).chain(self.risers);
        let top = self.gallery.best(list, self.k);
        let proven =
            self.floor == f32::MIN || f64::from(self.floor) <= cut(&top, self.k, self.centred);
        proven.then_some(top)
    }
}

/// An entry whose upper bound is below this cannot enter `top`.
fn cut(top: &[Candidate], k: usize, centred: &Centred) -> f64 {
    top.get(k - 1).map_or(f64::MIN, |last| centred.cut(last.score))
}
