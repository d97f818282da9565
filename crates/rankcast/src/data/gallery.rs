//! A gallery that is prepared once and searched many times.

use std::sync::Arc;

use rankcast_core::{
    Context, Evidence, Metric, Needs, PairScores, Roster, SampleSource, ScoreTable, Vectors,
};
use rankcast_search::Index;

use super::enrolled::Enrolled;
use crate::matcher::{Batch, Located};
use crate::model::LastMatch;
use crate::{Error, Locator, Result, TrainedMatcher, Watch};

/// The enrolled entries, and the means to score against them. Clones share both.
///
/// ```
/// use rankcast::{Gallery, Metric, Needs, Roster, Vectors};
///
/// let vectors = Vectors::new(vec![1.0, 0.0, 0.0, 1.0], 2)?;
/// let gallery = Gallery::from_vectors(vectors, Roster::numbered(2), Metric::Cosine)?;
/// let found = gallery.search(&[0.1, 0.9], &Needs::list(1))?;
/// assert_eq!(found[0].top[0].entry, 1);
/// # Ok::<(), rankcast::Error>(())
/// ```
#[derive(Clone)]
pub struct Gallery {
    roster: Roster,
    pub(crate) engine: Engine,
    pub(crate) last_match: LastMatch,
}

#[derive(Clone)]
pub(crate) enum Engine {
    /// Somebody else's matcher, of which at most the scores between entries are known.
    Outside(Option<Arc<PairTable>>),
    Vectors(Arc<Index>),
    Samples(Arc<Enrolled>),
}

/// The samples of a gallery with their eyes settled: what a matcher trains on and enrols.
#[derive(Clone)]
pub struct GallerySamples {
    /// The entries.
    pub roster: Roster,
    /// The samples as the user gave them.
    pub(crate) given: Arc<[SampleSource]>,
    pub(crate) located: Arc<[Located]>,
    pub(crate) locator: Arc<Locator>,
}

impl GallerySamples {
    /// Locates the eyes of any samples that lack them.
    pub fn new(
        sources: Vec<SampleSource>,
        roster: Roster,
        locator: Locator,
        watch: &Watch,
    ) -> Result<Self> {
        rankcast_core::Error::check_size("gallery samples", roster.len(), sources.len())?;
        let located = locator.locate(&sources, &sources, watch)?.into();
        Ok(Self { roster, given: sources.into(), located, locator: Arc::new(locator) })
    }

    /// The samples to train a matcher on: those in which a face was marked or found.
    pub fn usable(&self) -> Vec<SampleSource> {
        self.located.iter().flatten().cloned().collect()
    }

    /// The given entries alone, in that order.
    #[must_use]
    pub fn select(&self, entries: &[usize]) -> Self {
        Self {
            roster: self.roster.select(entries),
            given: entries.iter().filter_map(|&entry| self.given.get(entry).cloned()).collect(),
            located: entries.iter().filter_map(|&entry| self.located.get(entry).cloned()).collect(),
            locator: Arc::clone(&self.locator),
        }
    }
}

impl Gallery {
    /// A gallery of embeddings. They are not copied.
    pub fn from_vectors(vectors: Vectors, roster: Roster, metric: Metric) -> Result<Self> {
        let index = Index::new(vectors, roster.clone(), metric)?;
        Ok(Self::new(roster, Engine::Vectors(Arc::new(index))))
    }

    /// A gallery known by its square table of scores, rows and columns in the same order.
    pub fn from_scores(table: ScoreTable) -> Result<Self> {
        let roster = table.roster().clone();
        rankcast_core::Error::check_size(
            "rows of gallery scores",
            roster.len(),
            table.probes().len(),
        )?;
        super::checks::gallery_polarity(&table)?;
        Ok(Self::new(roster, Engine::Outside(Some(Arc::new(PairTable(table))))))
    }

    /// Enrols samples. One that gives no template is reported, and its comparisons fail.
    pub fn enrol(
        matcher: &TrainedMatcher,
        samples: &GallerySamples,
        watch: &Watch,
    ) -> Result<Self> {
        let step = |done| watch.step("enrolling", done, samples.located.len());
        Self::of_batch(matcher, samples, matcher.inner.templates(&samples.located, &step)?, watch)
    }

    /// Enrols samples whose templates are made already.
    pub(crate) fn of_batch(
        matcher: &TrainedMatcher,
        samples: &GallerySamples,
        batch: Batch,
        watch: &Watch,
    ) -> Result<Self> {
        let enrolled = Enrolled::new(matcher, samples, batch, watch)?;
        Ok(Self::new(samples.roster.clone(), Engine::Samples(Arc::new(enrolled))))
    }

    pub(crate) fn outside(roster: Roster) -> Self {
        Self::new(roster, Engine::Outside(None))
    }

    fn new(roster: Roster, engine: Engine) -> Self {
        Self { roster, engine, last_match: LastMatch::default() }
    }

    /// The entries and their subjects.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Whether the scores between entries came as distances.
    pub(crate) fn is_distance(&self) -> bool {
        matches!(&self.engine, Engine::Outside(Some(table)) if table.0.is_distance())
    }

    /// The vector index, for embeddings and for matchers whose templates are vectors.
    pub fn index(&self) -> Option<&Index> {
        match &self.engine {
            Engine::Outside(_) => None,
            Engine::Vectors(index) => Some(index),
            Engine::Samples(enrolled) => enrolled.index(),
        }
    }

    /// The matcher, for a gallery of samples.
    pub fn matcher(&self) -> Option<&TrainedMatcher> {
        self.enrolled().map(|enrolled| &enrolled.matcher)
    }

    /// The samples, for a gallery of samples.
    pub fn samples(&self) -> Option<&GallerySamples> {
        self.enrolled().map(|enrolled| &enrolled.samples)
    }

    pub(crate) fn enrolled(&self) -> Option<&Enrolled> {
        if let Engine::Samples(enrolled) = &self.engine { Some(enrolled) } else { None }
    }

    /// What predictors may know of this gallery.
    pub fn context(&self) -> Context<'_> {
        let pairs: Option<&dyn PairScores> = match (&self.engine, self.index()) {
            (_, Some(index)) => Some(index),
            (Engine::Samples(enrolled), None) => Some(enrolled.as_ref()),
            (Engine::Outside(Some(table)), None) => Some(table.as_ref()),
            _ => None,
        };
        let vectors = self.index().map(|index| (index.vectors(), index.metric()));
        Context { pairs, vectors, ..Context::new(&self.roster) }
    }

    /// Searches with row-major probe vectors.
    pub fn search(&self, probes: &[f32], needs: &Needs) -> Result<Vec<Evidence>> {
        Ok(self.require_index()?.search(probes, needs)?)
    }

    pub(crate) fn require_index(&self) -> Result<&Index> {
        self.index().ok_or_else(|| {
            Error::input(
                "the probes are embeddings but the gallery is not; give both in the same form",
            )
        })
    }

    /// The same entries under other ids or subjects.
    pub(crate) fn relabelled(&self, roster: Roster) -> Result<Self> {
        match &self.engine {
            Engine::Outside(None) => Ok(Self::outside(roster)),
            Engine::Outside(Some(table)) => Self::from_scores(table.0.clone().with_roster(roster)?),
            Engine::Vectors(index) => {
                Self::from_vectors(index.vectors().clone(), roster, index.metric())
            }
            Engine::Samples(enrolled) => {
                let samples = GallerySamples { roster, ..enrolled.samples.clone() };
                Self::enrol(&enrolled.matcher, &samples, &Watch::default())
            }
        }
    }
}

/// The scores between entries, as a file gave them.
pub(crate) struct PairTable(ScoreTable);

impl PairScores for PairTable {
    fn score(&self, probe: u32, entry: u32) -> f64 {
        self.0.score(probe as usize, entry)
    }

    fn evidence(&self, entries: &[u32], needs: &Needs) -> rankcast_core::Result<Vec<Evidence>> {
        Ok(entries.iter().map(|&entry| self.0.evidence(entry as usize, needs)).collect())
    }
}
