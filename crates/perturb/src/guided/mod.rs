//! The default repair: a short walk through the offsets, steered by the scores.
//!
//! A [`Judge`] gives the odds of a search's best candidates. While none is sure, the
//! [compass](compass) says where the probe's best alignment lies and the [walk](walk) goes there.
//! The [pool](pool) then weighs each candidate by all that the walk saw of it.

mod compass;
mod pool;
mod scout;
mod walk;

use rankcast_core::{
    Candidate, Context, Error, Evidence, Example, FailurePredictor, Needs, Result, Training,
};
use rankcast_trust::Trust;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::compass::{Compass, Reading};
use self::pool::Pool;
use self::walk::Walker;
use crate::{Repaired, Retry, WithoutMate};

/// The largest budget. The search gains nothing long before it.
const MOST_CALLS: usize = 1000;

/// What the guided search asks of a predictor.
pub trait Judge: Sync {
    /// The evidence that it reads.
    fn needs(&self) -> Needs;

    /// The few subjects most likely to be the mate, each as its best template, with the log-odds
    /// that it is. Empty for a search with no score.
    fn candidates(&self, context: &Context<'_>, search: &Evidence)
    -> Result<Vec<(Candidate, f64)>>;
}

impl Judge for Trust {
    fn needs(&self) -> Needs {
        FailurePredictor::needs(self)
    }

    fn candidates(
        &self,
        context: &Context<'_>,
        search: &Evidence,
    ) -> Result<Vec<(Candidate, f64)>> {
        Trust::candidates(self, context, search)
    }
}

/// The settings of the guided search.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GuidedParams {
    /// The most matcher calls for one probe, the first search included.
    pub budget: usize,
    /// The size of a typical misalignment along one axis of an [`Offset`](crate::Offset).
    pub step: f64,
    /// The search stops once a candidate's log-odds reach this.
    pub sure: f64,
}

impl Default for GuidedParams {
    fn default() -> Self {
        Self { budget: 12, step: 0.04, sure: 4.0 }
    }
}

/// A fitted guided search.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Guided {
    params: GuidedParams,
    compass: Compass,
    pool: Pool,
}

/// A [`Guided`] search, with an honest view of its training data.
#[derive(Debug, Clone)]
pub struct GuidedFit {
    /// The search learned from every example.
    pub guided: Guided,
    /// Each example's repair by a search that learned nothing from its fold. Probabilities and
    /// thresholds are learned from these.
    pub held_out: Vec<Repaired>,
}

impl GuidedParams {
    /// Refuses settings out of range.
    pub fn check(&self) -> Result<()> {
        if !(2..=MOST_CALLS).contains(&self.budget) {
            let rule = format!("must be from 2 to {MOST_CALLS}: the first search counts as a call");
            Err(Error::parameter("budget", rule))
        } else if !(self.step > 0.0 && self.step.is_finite()) {
            Err(Error::parameter("step", "must be a positive number"))
        } else if self.sure.is_nan() {
            Err(Error::parameter("sure", "must be a number"))
        } else {
            Ok(())
        }
    }

    /// The part of the `offered` evidence that the search steers by, on top of its judge's.
    pub fn needs(offered: &Needs, context: &Context<'_>) -> Needs {
        Reading::of(offered, context).needs().within(*offered)
    }

    /// Learns to repair. `probes` has the index in `retry` of each example, and `judges` has for
    /// each fold a judge that learned nothing from it. Simulated strangers are repaired as any
    /// other example is, with their mate taken out of every try.
    pub fn fit(
        &self,
        training: &Training<'_>,
        probes: &[usize],
        retry: &dyn Retry,
        judges: &[&dyn Judge],
    ) -> Result<GuidedFit> {
        self.check()?;
        let Training { context, examples, folds, .. } = training;
        Error::check_size("probes behind the examples", examples.len(), probes.len())?;
        Error::check_size("judges", *folds, judges.len())?;
        let reading = Reading::of(&training.available, context);
        let bearings = scout::bearings(training, probes, retry, &reading, self.step)?;
        let (compass, compasses) = Compass::fit(reading, &bearings, *folds)?;

        let walk = |(example, &probe): (&Example, &usize)| {
            let of_fold = judges.get(example.fold).zip(compasses.get(example.fold));
            let (&judge, compass) = of_fold.ok_or(Error::Size {
                what: "folds",
                expected: *folds,
                found: example.fold + 1,
            })?;
            let retry = WithoutMate { retry, roster: context.roster, mate: example.removed_mate };
            let walker = Walker { params: self, context, judge, compass };
            Ok(pool::Summary::of(&walker.walk(&retry, probe, &example.evidence)?))
        };
        let walks: Vec<_> = examples.par_iter().zip(probes).map(walk).collect::<Result<_>>()?;
        let (pool, held_out) = Pool::fit(examples, &walks)?;
        Ok(GuidedFit { guided: Guided { params: *self, compass, pool }, held_out })
    }
}

impl Guided {
    /// The evidence that it steers by, on top of its judge's.
    pub fn needs(&self) -> Needs {
        self.compass.needs()
    }

    /// The settings that it was fitted with.
    pub fn params(&self) -> GuidedParams {
        self.params
    }

    /// Repairs one probe, whose search at [`ORIGIN`](crate::ORIGIN) is `first`. The confidence is
    /// the log-odds of the answer, on one scale whether or not the probe was retried.
    pub fn repair(
        &self,
        context: &Context<'_>,
        judge: &dyn Judge,
        retry: &dyn Retry,
        probe: usize,
        first: &Evidence,
    ) -> Result<Repaired> {
        self.params.check()?;
        let walker = Walker { params: &self.params, context, judge, compass: &self.compass };
        Ok(self.pool.answer(first, &pool::Summary::of(&walker.walk(retry, probe, first)?)))
    }
}
