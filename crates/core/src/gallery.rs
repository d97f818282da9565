//! What a predictor may know about the gallery.

use crate::{Error, Evidence, Metric, Needs, Result, Roster, RowStats, Vectors};

/// The scores between gallery entries: Wang and Ji's perfect recognition similarity scores
/// (PRSS). They are looked up on demand, since all pairs of a large gallery fit nowhere.
pub trait PairScores: Sync {
    /// The score of entry `probe`, used as a probe, against `entry`; NaN if it failed.
    fn score(&self, probe: u32, entry: u32) -> f64;

    /// The evidence from searching the gallery with each of `entries`. An entry finds itself.
    /// Each costs a search, so ask for many at once.
    fn evidence(&self, entries: &[u32], needs: &Needs) -> Result<Vec<Evidence>>;

    /// The count, mean and deviation of each of these entries' rows, its own score included.
    /// It costs a search each, unless the scores have a closed form.
    fn entry_stats(&self, entries: &[u32]) -> Result<Vec<Option<RowStats>>> {
        let found = self.evidence(entries, &Needs { stats: true, ..Needs::list(1) })?;
        Ok(found.into_iter().map(|evidence| evidence.stats).collect())
    }
}

/// The gallery that a batch of evidence refers to.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The entries and their subjects.
    pub roster: &'a Roster,
    /// The scores between entries, if the input has them.
    pub pairs: Option<&'a dyn PairScores>,
    /// The entries' vectors as given (not scaled to unit length), and how they are compared.
    pub vectors: Option<(&'a Vectors, Metric)>,
    /// For each entry, its index in the gallery that the model was fitted on, or `None` if it
    /// was enrolled since. Absent when the two galleries are the same.
    pub fitted: Option<&'a [Option<u32>]>,
}

impl<'a> Context<'a> {
    /// A gallery of which only the roster is known.
    pub fn new(roster: &'a Roster) -> Self {
        Self { roster, pairs: None, vectors: None, fitted: None }
    }

    /// The index that `entry` had when the model was fitted, unless it is new.
    pub fn fitted_index(&self, entry: u32) -> Option<u32> {
        self.fitted.map_or(Some(entry), |map| map.get(entry as usize).copied().flatten())
    }

    /// The scores between entries, or an error that says how to supply them.
    pub fn require_pairs(&self) -> Result<&'a dyn PairScores> {
        self.pairs.ok_or_else(Error::missing_pairs)
    }
}
