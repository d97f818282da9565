//! A gallery of samples after enrolment.

use std::ops::Range;

use rankcast_core::{Evidence, Needs, PairScores};
use rankcast_search::Index;
use rayon::prelude::*;

use super::GallerySamples;
use crate::matcher::{Batch, Located};
use crate::{Error, Result, TrainedMatcher, Watch};

/// How many probes one task scores.
const PROBES_PER_TASK: usize = 32;

pub(crate) struct Enrolled {
    pub matcher: TrainedMatcher,
    pub samples: GallerySamples,
    store: Store,
}

enum Store {
    Vectors(Box<Index>),
    Templates(Batch),
}

impl Enrolled {
    /// `batch` holds the matcher's templates of the samples.
    pub fn new(
        matcher: &TrainedMatcher,
        samples: &GallerySamples,
        batch: Batch,
        watch: &Watch,
    ) -> Result<Self> {
        let roster = &samples.roster;
        note_cropped("gallery images", matcher, &samples.located, watch);
        if batch.positions.is_empty() {
            let reason = batch.failures.first().map_or("it is empty", |(_, reason)| reason);
            return Err(Error::input(format!(
                "no entry of the gallery could be enrolled: {reason}"
            )));
        }
        for (entry, reason) in &batch.failures {
            watch.notice(format!("failure to enrol {}: {reason}", roster.ids().get(*entry)));
        }
        let failed = batch.failures.iter().map(|(entry, _)| roster.ids().get(*entry));
        watch.list("failures to enrol, whose comparisons count as failed", failed);
        let vectors = matcher.inner.metric().map(|_| matcher.inner.vectors(&batch)).transpose()?;
        let store = match vectors.flatten().zip(matcher.inner.metric()) {
            Some((vectors, metric)) => {
                Store::Vectors(Box::new(Index::new(vectors, roster.clone(), metric)?))
            }
            None => Store::Templates(batch),
        };
        Ok(Self { matcher: matcher.clone(), samples: samples.clone(), store })
    }

    pub fn index(&self) -> Option<&Index> {
        if let Store::Vectors(index) = &self.store { Some(index) } else { None }
    }

    /// The evidence for each sample of `probes`; empty for those that gave no template.
    pub fn search(&self, probes: &Batch, needs: &Needs) -> rankcast_core::Result<Vec<Evidence>> {
        let gallery = match &self.store {
            Store::Templates(gallery) => gallery,
            Store::Vectors(index) => {
                return match self.matcher.inner.vectors(probes)? {
                    Some(vectors) => index.search(vectors.values(), needs),
                    None => Ok(vec![self.no_score(); probes.len()]),
                };
            }
        };
        let count = probes.positions.len();
        let starts = (0..count).into_par_iter().step_by(PROBES_PER_TASK);
        let task = |start: usize| {
            self.rows(probes, start..count.min(start + PROBES_PER_TASK), gallery, needs)
        };
        let found: Vec<_> = starts.map(task).collect::<rankcast_core::Result<_>>()?;
        let mut evidence = vec![self.no_score(); probes.len()];
        for (found, &position) in found.into_iter().flatten().zip(&probes.positions) {
            evidence[position] = found;
        }
        Ok(evidence)
    }

    fn no_score(&self) -> Evidence {
        Evidence { failed: self.samples.roster.len(), ..Evidence::default() }
    }

    fn rows(
        &self,
        probes: &Batch,
        range: Range<usize>,
        gallery: &Batch,
        needs: &Needs,
    ) -> rankcast_core::Result<Vec<Evidence>> {
        let width = gallery.positions.len();
        let scores = self.matcher.inner.score((probes, range), (gallery, 0..width))?;
        let mut row = vec![f64::NAN; gallery.len()];
        let spread = |scores: &[f64]| {
            gallery.positions.iter().zip(scores).for_each(|(&entry, &score)| row[entry] = score);
            Evidence::from_row(&row, &self.samples.roster, needs)
        };
        Ok(scores.chunks_exact(width).map(spread).collect())
    }
}

impl PairScores for Enrolled {
    fn score(&self, probe: u32, entry: u32) -> f64 {
        let gallery = match &self.store {
            Store::Vectors(index) => return index.score(probe, entry),
            Store::Templates(gallery) => gallery,
        };
        let one = |entry: u32| gallery.template_at(entry as usize).map(|at| (gallery, at..at + 1));
        let scores =
            one(probe).zip(one(entry)).and_then(|(a, b)| self.matcher.inner.score(a, b).ok());
        scores.and_then(|scores| scores.first().copied()).unwrap_or(f64::NAN)
    }

    fn evidence(&self, entries: &[u32], needs: &Needs) -> rankcast_core::Result<Vec<Evidence>> {
        let gallery = match &self.store {
            Store::Vectors(index) => return index.evidence(entries, needs),
            Store::Templates(gallery) => gallery,
        };
        let one = |&entry: &u32| match gallery.template_at(entry as usize) {
            Some(at) => {
                Ok(self.rows(gallery, at..at + 1, gallery, needs)?.pop().unwrap_or_default())
            }
            None => Ok(self.no_score()),
        };
        entries.par_iter().map(one).collect()
    }
}

/// Says how many face images have no eyes to be aligned by.
pub(super) fn note_cropped(
    what: &str,
    matcher: &TrainedMatcher,
    sources: &[Located],
    watch: &Watch,
) {
    let cropped = sources.iter().flatten().filter(|source| source.eyes.is_none()).count();
    if cropped > 0 && matcher.inner.takes_faces() {
        watch.notice(format!(
            "{what} with no eye marks, taken as already cropped to the face: {cropped}; for whole \
             photographs give marks or --detector"
        ));
    }
}
