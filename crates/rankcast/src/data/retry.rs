//! Searching again with a perturbed probe.

use std::sync::Arc;

use rankcast_core::{Error, Evidence, Eyes, Needs, Result};
use rankcast_perturb::{Attempts, Offset, Retry};

use super::enrolled::Enrolled;
use super::{Data, Queries};
use crate::matcher::OpenSample;

/// A caller's matcher: from a probe's index and an offset to its scores or its vector.
pub(super) type Rematch = dyn Fn(usize, Offset) -> Result<Vec<f64>> + Send + Sync;

impl Data {
    /// Lets repair search these probes again through `rematch`, whatever kind of input they are.
    /// Images need none: they are retried with the eyes moved.
    ///
    /// `rematch` is given a probe's index in the data as it was first made, and an [`Offset`] to
    /// perturb that probe by; at zero it should give what the data holds. For scores it returns
    /// one for each gallery entry, in the data's order and units. For embeddings it returns the
    /// probe's vector. [`Error::Sample`] is a failed try, and any other error stops the job.
    ///
    /// ```
    /// use rankcast::perturb::attempt_all;
    /// use rankcast::{Cells, Data, Names, Needs, Probes, Roster, ScoreTable, Watch};
    ///
    /// // The probe was measured as 1.4 and the entries as 1 and 2. Scores are distances.
    /// let distances = |shift: f64| vec![(0.4 + shift).abs(), (shift - 0.6).abs()];
    /// let (probes, cells) = (Probes::unlabelled(Names::numbered(1)), Cells::Double(distances(0.0)));
    /// let table = ScoreTable::new(probes, Roster::numbered(2), cells, true)?;
    /// let data = Data::from_table(table, None, &Watch::default())?
    ///     .with_retry(move |_probe, offset| Ok(distances(offset[0])));
    ///
    /// let found = attempt_all(&data, 0, &[[0.5, 0.0, 0.0, 0.0]], &Needs::list(1))?;
    /// assert_eq!(found[0].top[0].entry, 1);
    /// # Ok::<(), rankcast::Error>(())
    /// ```
    #[must_use]
    pub fn with_retry(
        self,
        rematch: impl Fn(usize, Offset) -> Result<Vec<f64>> + Send + Sync + 'static,
    ) -> Self {
        Self { retry: Some(Arc::new(rematch)), ..self }
    }

    /// Says what to supply, unless the probes can be searched again with perturbed input.
    pub(crate) fn require_retry(&self) -> Result<()> {
        if self.retry.is_some() || matches!(self.queries, Queries::Samples(_)) {
            Ok(())
        } else {
            Err(no_matcher())
        }
    }

    /// The eyes that a probe was aligned by, after an `offset`, if it is an image that has any.
    pub fn eyes(&self, probe: usize, offset: Offset) -> Option<Eyes> {
        let Queries::Samples(located) = &self.queries else { return None };
        let marked = located.get(self.row(probe))?.as_ref().ok()?.eyes;
        let nominal = || self.open_sample(probe).ok().map(|open| open.sample.eyes());
        Some(marked.or_else(nominal)?.shifted(offset))
    }

    fn open_sample(&self, probe: usize) -> Result<Realigned<'_>> {
        let (Queries::Samples(located), Some(enrolled)) = (&self.queries, self.gallery.enrolled())
        else {
            return Err(no_matcher());
        };
        let source = located[self.row(probe)].as_ref().map_err(Clone::clone)?;
        Ok(Realigned { enrolled, sample: enrolled.matcher.inner.open(source)? })
    }
}

impl Retry for Data {
    fn open(&self, probe: usize) -> Result<Box<dyn Attempts + '_>> {
        if probe >= self.len() {
            return Err(Error::Data(format!("there is no probe {probe} among {}", self.len())));
        }
        match (&self.retry, &self.queries) {
            (None, _) | (_, Queries::Samples(_)) => Ok(Box::new(self.open_sample(probe)?)),
            (Some(rematch), _) => Ok(Box::new(Rematched {
                data: self,
                rematch: rematch.as_ref(),
                row: self.row(probe),
            })),
        }
    }
}

fn no_matcher() -> Error {
    Error::MissingEvidence {
        what: "a matcher to call again, which repair needs".to_owned(),
        cure: "give images, with `--matcher command` for a program of your own (in Python, a `retry` function)",
    }
}

struct Rematched<'a> {
    data: &'a Data,
    rematch: &'a Rematch,
    row: usize,
}

impl Attempts for Rematched<'_> {
    fn search(&mut self, offsets: &[Offset], needs: &Needs) -> Result<Vec<Evidence>> {
        let attempt = |&offset: &Offset| match (self.rematch)(self.row, offset) {
            Err(Error::Sample(_)) => Ok(Evidence::default()),
            values => self.evidence(&values?, needs),
        };
        offsets.iter().map(attempt).collect()
    }
}

impl Rematched<'_> {
    fn evidence(&self, values: &[f64], needs: &Needs) -> Result<Evidence> {
        let roster = self.data.roster();
        if let Some(table) = self.data.table() {
            Error::check_size("scores from the retry function", roster.len(), values.len())?;
            let row = (0..).zip(values).map(|(entry, &cell)| table.similarity(entry, cell));
            return Ok(Evidence::from_row(&row.collect::<Vec<_>>(), roster, needs));
        }
        let index = self.data.gallery.index().ok_or_else(no_matcher)?;
        Error::check_size(
            "numbers from the retry function",
            index.vectors().dimension(),
            values.len(),
        )?;
        let vector: Vec<f32> = values.iter().map(|&value| value as f32).collect();
        Ok(index.search(&vector, needs)?.pop().unwrap_or_default())
    }
}

struct Realigned<'a> {
    enrolled: &'a Enrolled,
    sample: Box<dyn OpenSample + 'a>,
}

impl Attempts for Realigned<'_> {
    fn search(&mut self, offsets: &[Offset], needs: &Needs) -> Result<Vec<Evidence>> {
        self.enrolled.search(&self.sample.templates(offsets)?, needs)
    }
}
