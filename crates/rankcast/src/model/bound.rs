//! A model, applied to the gallery and the probes at hand.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use rankcast_core::{Assessment, Context, Evidence, Needs};
use rankcast_perturb::Repaired;

use super::{KnownGallery, Model};
use crate::{Data, Gallery, Result};

/// A gallery, matched up with a fitted one.
struct Matched {
    known: Weak<KnownGallery>,
    fitted: Option<Vec<Option<u32>>>,
    /// The gallery under the model's labels, where the input has none of its own.
    relabelled: Option<Gallery>,
}

/// A gallery's memory of the last model used on it, so that predicting a probe at a time does
/// not match a million ids up again.
#[derive(Clone, Default)]
pub(crate) struct LastMatch(Arc<Mutex<Option<Arc<Matched>>>>);

/// Data that a model has accepted as its kind of input.
pub(crate) struct Bound<'a> {
    pub model: &'a Model,
    pub data: Data,
    matched: Arc<Matched>,
}

impl Model {
    /// Checks that `data` is this model's kind of input, and matches its gallery up.
    pub(crate) fn bind(&self, data: &Data) -> Result<Bound<'_>> {
        let last = || data.gallery().last_match.0.lock().unwrap_or_else(PoisonError::into_inner);
        let remembered =
            last().clone().filter(|last| last.known.as_ptr() == Arc::as_ptr(&self.gallery));
        let matched = remembered.map_or_else(|| self.match_up(data).map(Arc::new), Ok)?;
        *last() = Some(Arc::clone(&matched));
        let data = matched
            .relabelled
            .clone()
            .map_or_else(|| Ok(data.clone()), |gallery| data.with_gallery(gallery))?;
        let mut offered = data.offered();
        if !self.gallery.is_covered_by(&data) {
            offered = offered.within(Needs { pairs: true, ..Needs::list(usize::MAX) });
        }
        if offered.depth > 0 {
            self.needs().check(&offered)?;
        }
        if self.repair.is_some() {
            data.require_retry()?;
        }
        Ok(Bound { model: self, data, matched })
    }

    fn match_up(&self, data: &Data) -> Result<Matched> {
        self.origin.check(data.gallery(), data.is_distance())?;
        let binding = self.gallery.bind(data)?;
        let relabelled =
            binding.relabelled.map(|roster| data.gallery().relabelled(roster)).transpose()?;
        Ok(Matched { known: Arc::downgrade(&self.gallery), fitted: binding.fitted, relabelled })
    }
}

impl Bound<'_> {
    pub fn context(&self) -> Context<'_> {
        Context { fitted: self.matched.fitted.as_deref(), ..self.data.gallery().context() }
    }

    /// Searches with every probe, and hands `visit` each block with the model's view of it.
    /// The evidence has what `extra` asks for too.
    pub fn assess(
        &self,
        extra: Needs,
        mut visit: impl FnMut(&[usize], &[Evidence], &[Assessment]) -> Result<()>,
    ) -> Result<()> {
        self.answer(extra, |probes, block, answers| {
            visit(probes, block, &answers.iter().map(|one| one.assessment).collect::<Vec<_>>())
        })
    }

    /// As [`assess`](Self::assess), with what repair did, if the model repairs.
    pub fn answer(
        &self,
        extra: Needs,
        mut visit: impl FnMut(&[usize], &[Evidence], &[Repaired]) -> Result<()>,
    ) -> Result<()> {
        let probes: Vec<_> = (0..self.data.len()).collect();
        self.data.stream(&probes, &self.model.needs().union(extra), |probes, block| {
            let answers = match &self.model.repair {
                Some(repair) => repair.apply(self, probes, &block)?,
                None => {
                    let assessed = self.model.predictor.assess(&self.context(), &block)?;
                    assessed.into_iter().map(Repaired::untouched).collect()
                }
            };
            visit(probes, &block, &answers)
        })
    }
}
