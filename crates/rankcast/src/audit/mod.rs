//! What a gallery says about itself, with no probe.

mod neighbours;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use rankcast_core::{Needs, Roster};
use rankcast_prss::{GalleryQuality, perfect_lead, perfect_leads};
use rayon::prelude::*;
use serde::Serialize;

pub use self::neighbours::{Duplicate, Hub, PairAudit};
use self::neighbours::{NEIGHBOURS, Neighbours};
use crate::{Error, Gallery, Result, Watch};

/// How many entries are searched with at a time.
const BLOCK: usize = 1024;

/// A pass that has longer than this left to run says so.
const LONG: Duration = Duration::from_secs(10);

/// What [`audit`] looks for.
#[derive(Debug, Clone)]
pub struct AuditParams {
    /// How many entries or pairs each list holds. Every flagged pair is listed, whatever this is.
    pub top: usize,
    /// Whether to leave out duplicates and hubs, which take a search with every entry.
    pub quick: bool,
}

impl Default for AuditParams {
    fn default() -> Self {
        Self { top: 10, quick: false }
    }
}

/// The findings of [`audit`].
#[derive(Debug, Clone, Serialize)]
pub struct Audit {
    /// The gallery's entries.
    pub entries: usize,
    /// Their distinct subjects.
    pub subjects: usize,
    /// Wang and Ji's f: the mean of `exp(q / 20)` over the entries. Absent if no entry has a q.
    pub f: Option<f64>,
    /// The mean of q: how far an entry's score against itself lies above its scores against other
    /// subjects, in their standard deviations.
    pub mean_q: Option<f64>,
    /// Entries that have no q, since they failed to enrol or have no score against themselves.
    pub unscored: usize,
    /// The entries that stand out least from the other subjects, lowest q first.
    pub weakest: Vec<WeakEntry>,
    /// Duplicates and hubs, unless the audit was [quick](AuditParams::quick).
    #[serde(flatten)]
    pub pairs: Option<PairAudit>,
}

/// A gallery entry by name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct NamedEntry {
    /// Its id.
    pub entry: String,
    /// Its subject.
    pub subject: String,
}

impl NamedEntry {
    fn of(entry: u32, roster: &Roster) -> Self {
        let subject = roster.subject_name(roster.subject_of()[entry as usize]);
        Self { entry: roster.ids().get(entry as usize).to_owned(), subject: subject.to_owned() }
    }
}

/// An entry that is much like the rest of the gallery.
#[derive(Debug, Clone, Serialize)]
pub struct WeakEntry {
    /// The entry.
    #[serde(flatten)]
    pub name: NamedEntry,
    /// Its q.
    pub q: f64,
}

/// Measures f and finds the weakest entries, near-duplicates filed under different subjects, and
/// entries that attract false matches.
///
/// For a large gallery under the cosine or the dot product, f and q come from the covariance, in
/// time that is linear in the entries. Everything else takes all pairs, in blocks; a notice says
/// how long that will take.
///
/// ```
/// use rankcast::{AuditParams, Gallery, Metric, Roster, Vectors, Watch};
///
/// let vectors = Vectors::new(vec![1.0, 0.0, 0.0, 1.0, -1.0, 0.2, 2.0, 0.0], 2)?;
/// let roster = Roster::from_subjects(["ann", "bo", "cy", "di"]);
/// let gallery = Gallery::from_vectors(vectors, roster, Metric::Cosine)?;
/// let audit = rankcast::audit(&gallery, &AuditParams::default(), &Watch::default())?;
/// let pair = &audit.pairs.ok_or("quick")?.duplicates[0];
/// assert!(pair.copy && pair.first.subject == "ann" && pair.second.subject == "di");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn audit(gallery: &Gallery, params: &AuditParams, watch: &Watch) -> Result<Audit> {
    let (context, roster) = (gallery.context(), gallery.roster());
    let scores = context.require_pairs()?;
    if roster.subject_count() < 2 {
        return Err(Error::input("an audit needs a gallery of at least two subjects"));
    }
    let mut leads = Vec::with_capacity(roster.len());
    let mut neighbours = Neighbours::new(roster);
    if params.quick {
        in_blocks("measuring f", roster.len(), watch, |block| {
            leads.extend(perfect_leads(&context, block)?);
            Ok(())
        })?;
    } else {
        let needs = Needs { stats: true, ..Needs::list(NEIGHBOURS + 1) };
        in_blocks("comparing all pairs", roster.len(), watch, |block| {
            let searches = scores.evidence(block, &needs)?;
            let rows = block.par_iter().zip(&searches);
            leads.par_extend(rows.map(|(&entry, row)| perfect_lead(&context, entry, row.stats?)));
            block.iter().zip(&searches).for_each(|(&entry, row)| neighbours.add(entry, row));
            Ok(())
        })?;
    }

    let mut ranked: Vec<_> =
        (0..).zip(&leads).filter_map(|(entry, q)| Some((entry, (*q)?))).collect();
    let quality = GalleryQuality::of(ranked.iter().map(|(_, q)| *q));
    if quality.is_none() {
        watch.notice("f is undefined: it needs each entry's scores against all, itself included");
    } else {
        let unscored: Vec<_> = (0..leads.len()).filter(|&entry| leads[entry].is_none()).collect();
        watch.list(
            "entries left out of f for lack of scores",
            unscored.iter().map(|&e| roster.ids().get(e)),
        );
    }
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    let weak = |&(entry, q): &(u32, f64)| WeakEntry { name: NamedEntry::of(entry, roster), q };
    Ok(Audit {
        entries: roster.len(),
        subjects: roster.subject_count(),
        f: quality.map(|quality| quality.f),
        mean_q: quality.map(|quality| quality.mean_q),
        unscored: roster.len() - ranked.len(),
        weakest: ranked.iter().take(params.top).map(weak).collect(),
        pairs: (!params.quick)
            .then(|| neighbours.finish(scores, gallery.is_distance(), params.top)),
    })
}

/// Calls `work` with every entry, a block at a time.
fn in_blocks(
    stage: &str,
    entries: usize,
    watch: &Watch,
    mut work: impl FnMut(&[u32]) -> Result<()>,
) -> Result<()> {
    watch.step(stage, 0, entries)?;
    for start in (0..entries).step_by(BLOCK) {
        let (end, began) = (entries.min(start + BLOCK), Instant::now());
        work(&Vec::from_iter(start as u32..end as u32))?;
        // The first block also prepares the gallery, so the second is the one to go by.
        let left = began.elapsed().mul_f64((entries - end) as f64 / BLOCK as f64);
        if start == BLOCK && left > LONG {
            watch.notice(format!("{stage} of {entries} entries will take about {}", roughly(left)));
        }
        watch.step(stage, end, entries)?;
    }
    Ok(())
}

fn roughly(time: Duration) -> String {
    match time.as_secs() {
        seconds @ 0..120 => format!("{} seconds", seconds.next_multiple_of(10)),
        seconds @ 120..7200 => format!("{} minutes", seconds.div_ceil(60)),
        seconds => format!("{} hours", seconds.div_ceil(3600)),
    }
}
