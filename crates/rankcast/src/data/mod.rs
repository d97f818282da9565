//! Probes and a gallery, in whichever form they came, as a source of evidence.

mod checks;
mod enrolled;
mod gallery;
mod input;
mod perturbed;
mod retry;

use std::sync::Arc;

use rankcast_core::{
    Evidence, Needs, Probes, Roster, SampleSource, ScoreTable, Truth, Vectors, survey,
};
use rayon::prelude::*;

pub(crate) use self::gallery::Engine;
pub use self::gallery::{Gallery, GallerySamples};
pub use self::input::Input;
use crate::matcher::Located;
use crate::{Error, Result, Watch};

/// The most probes in one block.
const BLOCK: usize = 4096;
/// The most scores that a block of full rows holds.
const BLOCK_SCORES: usize = 1 << 20;
/// How many probes stand for all where only a typical value is wanted.
const SURVEYED: usize = 2000;

/// The input of every job: probes, a gallery, and the means to score one against the other.
/// Clones share their data.
///
/// ```
/// use rankcast::{Cells, Data, Probes, Roster, ScoreTable, Watch};
///
/// let probes = Probes::new(["p"].into_iter().collect(), ["bo"].into_iter().collect())?;
/// let roster = Roster::from_subjects(["ann", "bo"]);
/// let table = ScoreTable::new(probes, roster, Cells::Double(vec![0.2, 0.9]), false)?;
/// let data = Data::from_table(table, None, &Watch::default())?;
/// assert_eq!(rankcast::evaluate(&data, &Default::default())?.cmc[0], 1.0);
/// # Ok::<(), rankcast::Error>(())
/// ```
#[derive(Clone)]
pub struct Data {
    gallery: Gallery,
    probes: Arc<Probes>,
    queries: Queries,
    /// For a selection, the row of `queries` behind each probe.
    rows: Option<Arc<[usize]>>,
    retry: Option<Arc<retry::Rematch>>,
    /// Whether the probes are the gallery's own images, by design and not by a leak.
    is_gallery: bool,
    watch: Watch,
}

#[derive(Clone)]
enum Queries {
    Table(Arc<ScoreTable>),
    Vectors(Vectors),
    Samples(Arc<[Located]>),
}

impl Data {
    /// Scores from an outside matcher. `gallery_scores` are those between the gallery's entries,
    /// rows and columns in the order of the table's roster.
    pub fn from_table(
        mut table: ScoreTable,
        gallery_scores: Option<ScoreTable>,
        watch: &Watch,
    ) -> Result<Self> {
        let voided = checks::failed_enrolments(&table, watch);
        table.void_entries(&voided);
        checks::polarity(&table)?;
        let gallery = match gallery_scores {
            Some(mut pairs) => {
                pairs.void_entries(&voided);
                Gallery::from_scores(pairs.with_roster(table.roster().clone())?)?
            }
            None => Gallery::outside(table.roster().clone()),
        };
        Self::new(gallery, table.probes().clone(), Queries::Table(Arc::new(table)), watch)
    }

    /// Probe embeddings against a gallery of embeddings.
    pub fn from_vectors(
        gallery: &Gallery,
        vectors: Vectors,
        probes: Probes,
        watch: &Watch,
    ) -> Result<Self> {
        rankcast_core::Error::check_size("probe labels", vectors.len(), probes.len())?;
        let enrolled = gallery.require_index()?.vectors();
        if vectors.dimension() != enrolled.dimension() {
            return Err(Error::input(format!(
                "the probes have {} dimensions and the gallery has {}; both must come from the same model",
                vectors.dimension(),
                enrolled.dimension()
            )));
        }
        Self::new(gallery.clone(), probes, Queries::Vectors(vectors), watch)
    }

    /// Probe samples against a gallery of samples.
    pub fn from_samples(
        gallery: &Gallery,
        sources: &[SampleSource],
        probes: Probes,
        watch: &Watch,
    ) -> Result<Self> {
        rankcast_core::Error::check_size("probe labels", sources.len(), probes.len())?;
        let enrolled = gallery.enrolled().ok_or_else(|| {
            Error::input("the probes are images but the gallery is not; give both in the same form")
        })?;
        let located = enrolled.samples.locator.locate(sources, &enrolled.samples.given, watch)?;
        enrolled::note_cropped("probes", &enrolled.matcher, &located, watch);
        Self::new(gallery.clone(), probes, Queries::Samples(located.into()), watch)
    }

    fn new(gallery: Gallery, probes: Probes, queries: Queries, watch: &Watch) -> Result<Self> {
        if gallery.roster().is_empty() {
            return Err(Error::input("the gallery is empty; give at least one entry"));
        }
        if let Some(text) = rankcast_io::near_misses(&probes, gallery.roster()) {
            watch.notice(text);
        }
        Ok(Self {
            gallery,
            probes: Arc::new(probes),
            queries,
            rows: None,
            retry: None,
            is_gallery: false,
            watch: watch.clone(),
        })
    }

    /// The given probes alone, in that order. Indexes past the end are dropped.
    #[must_use]
    pub fn select(&self, probes: &[usize]) -> Self {
        let probes: Vec<_> = probes.iter().copied().filter(|&probe| probe < self.len()).collect();
        let rows = probes.iter().map(|&probe| self.row(probe)).collect();
        Self { probes: Arc::new(self.probes.select(&probes)), rows: Some(rows), ..self.clone() }
    }

    /// The same scores under other labels, such as some taken away to make traffic.
    pub fn with_labels(&self, probes: Probes) -> Result<Self> {
        rankcast_core::Error::check_size("probe labels", self.len(), probes.len())?;
        Ok(Self { probes: Arc::new(probes), ..self.clone() })
    }

    /// The same scores with the gallery [relabelled](Gallery::relabelled).
    pub(crate) fn with_gallery(&self, gallery: Gallery) -> Result<Self> {
        let queries = match &self.queries {
            Queries::Table(table) => Queries::Table(Arc::new(
                ScoreTable::clone(table).with_roster(gallery.roster().clone())?,
            )),
            other => other.clone(),
        };
        Ok(Self { gallery, queries, ..self.clone() })
    }

    /// The number of probes.
    pub fn len(&self) -> usize {
        self.probes.len()
    }

    /// Whether there is no probe.
    pub fn is_empty(&self) -> bool {
        self.probes.is_empty()
    }

    /// The probes' ids and labels.
    pub fn probes(&self) -> &Probes {
        &self.probes
    }

    /// The gallery.
    pub fn gallery(&self) -> &Gallery {
        &self.gallery
    }

    /// The gallery's entries and subjects.
    pub fn roster(&self) -> &Roster {
        self.gallery.roster()
    }

    /// Where notices and progress go.
    pub fn watch(&self) -> &Watch {
        &self.watch
    }

    /// How a probe's label relates to the gallery.
    pub fn truth(&self, probe: usize) -> Truth {
        self.probes.truth(probe, self.roster())
    }

    /// The probes that have a label, or an error that says how to give some.
    pub fn labelled(&self) -> Result<Vec<usize>> {
        let labelled: Vec<_> =
            (0..self.len()).filter(|&probe| self.probes.subject(probe).is_some()).collect();
        if labelled.is_empty() {
            return Err(Error::input(
                "no probe has a subject; give them with --probe-labels (CSV: id,subject)",
            ));
        }
        if !labelled.iter().any(|&probe| self.truth(probe).mate().is_some()) {
            return Err(Error::input(format!(
                "no probe's subject is in the gallery (a probe has `{}`, the gallery has `{}`); give \
                 --gallery-labels with the same spelling",
                self.probes.subject(labelled[0]).unwrap_or_default(),
                self.roster().subject_name(0)
            )));
        }
        if !self.is_gallery {
            self.note_leaks();
        }
        Ok(labelled)
    }

    /// Whether the scores came as distances. They are negated inside and given back as they came.
    pub fn is_distance(&self) -> bool {
        self.table().is_some_and(ScoreTable::is_distance)
    }

    /// A similarity in the units of the input.
    pub fn shown(&self, score: f64) -> f64 {
        if self.is_distance() { 0.0 - score } else { score }
    }

    pub(crate) fn table(&self) -> Option<&ScoreTable> {
        if let Queries::Table(table) = &self.queries { Some(table) } else { None }
    }

    /// Whether the roster lists the entire gallery, and not just some lists' candidates.
    pub(crate) fn has_whole_gallery(&self) -> bool {
        self.table().is_none_or(ScoreTable::is_complete)
    }

    fn row(&self, probe: usize) -> usize {
        self.rows.as_ref().map_or(probe, |rows| rows[probe])
    }

    /// The evidence that this input can give. For truncated lists the depth is the median number
    /// of subjects in a list.
    pub fn offered(&self) -> Needs {
        let context = self.gallery.context();
        let gallery = Needs {
            pairs: context.pairs.is_some(),
            vectors: context.vectors.is_some(),
            ..Needs::default()
        };
        let Some(table) = self.table().filter(|table| !table.is_complete()) else {
            return gallery.union(Needs::full_row(usize::MAX));
        };
        let subjects =
            |probe| table.evidence(self.row(probe), &Needs::list(usize::MAX)).subjects().len();
        let mut depths: Vec<_> =
            survey(self.len(), SURVEYED).map(subjects).filter(|&depth| depth > 0).collect();
        depths.sort_unstable();
        gallery.union(Needs::list(depths.get(depths.len() / 2).copied().unwrap_or(0)))
    }

    /// Searches with the given probes, a block at a time, and hands each block to `visit`.
    pub fn stream(
        &self,
        probes: &[usize],
        needs: &Needs,
        mut visit: impl FnMut(&[usize], Vec<Evidence>) -> Result<()>,
    ) -> Result<()> {
        if let Some(probe) = probes.iter().find(|&&probe| probe >= self.len()) {
            return Err(Error::input(format!("there is no probe {probe} among {}", self.len())));
        }
        let listed = self
            .table()
            .filter(|table| !table.is_complete())
            .map(|table| table.cell_count() / table.probes().len().max(1));
        let width =
            if needs.row { usize::MAX } else { self.roster().templates_to_reach(needs.depth) };
        let width = width.min(listed.unwrap_or(self.roster().len())).max(1);
        let (mut done, mut failed) = (0, Vec::new());
        self.watch.step("searching", 0, probes.len())?;
        for block in probes.chunks((BLOCK_SCORES / width).clamp(16, BLOCK)) {
            let step = |more| self.watch.step("searching", done + more, probes.len());
            visit(block, self.search(block, needs, &mut failed, &step)?)?;
            step(block.len())?;
            done += block.len();
        }
        let failed = failed.iter().map(|&probe| self.probes.ids().get(probe));
        self.watch.list("failures to acquire, kept as probes with no score", failed);
        Ok(())
    }

    /// The evidence for the given probes, all at once.
    pub fn evidence(&self, probes: &[usize], needs: &Needs) -> Result<Vec<Evidence>> {
        let mut all = Vec::with_capacity(probes.len());
        self.stream(probes, needs, |_, block| {
            all.extend(block);
            Ok(())
        })?;
        Ok(all)
    }

    fn search(
        &self,
        block: &[usize],
        needs: &Needs,
        failed: &mut Vec<usize>,
        step: &dyn Fn(usize) -> Result<()>,
    ) -> Result<Vec<Evidence>> {
        let rows: Vec<usize> = block.iter().map(|&probe| self.row(probe)).collect();
        match (&self.queries, self.gallery.enrolled()) {
            (Queries::Table(table), _) => {
                Ok(rows.par_iter().with_min_len(8).map(|&row| table.evidence(row, needs)).collect())
            }
            (Queries::Vectors(vectors), _) => {
                self.gallery.search(vectors.select(&rows).values(), needs)
            }
            (Queries::Samples(located), Some(enrolled)) => {
                let sources: Vec<_> = rows.iter().map(|&row| located[row].clone()).collect();
                let batch = enrolled.matcher.inner.templates(&sources, step)?;
                for (position, reason) in &batch.failures {
                    let id = self.probes.ids().get(block[*position]);
                    self.watch.notice(format!("failure to acquire {id}: {reason}"));
                    failed.push(block[*position]);
                }
                Ok(enrolled.search(&batch, needs)?)
            }
            (Queries::Samples(_), None) => {
                Err(Error::input("image probes need a gallery of images"))
            }
        }
    }
}
