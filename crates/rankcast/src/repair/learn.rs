//! Fitting a strategy, and repairing the labelled probes as live ones will be repaired.

use rankcast_core::{Example, Fitted, Training};
use rankcast_perturb::{
    Gate, Judge, Repaired, Retry, Strategy, WithoutMate, best_threshold, largest_f,
};
use rankcast_trust::TrustParams;
use rayon::prelude::*;

use super::watched::Watched;
use super::{Repair, RepairParams, RepairSummary};
use crate::lesson::Lesson;
use crate::predictor::{AnyTrainer, Stored};
use crate::{Data, Result};

/// A predictor, its repair, and each example's repair by a fit that left its subject out.
type Parts = (Box<dyn Stored>, Repair, Vec<Repaired>);

/// A fitted predictor and its repair, with the cost of that on the labelled probes.
type Learned = (Fitted<Box<dyn Stored>>, Option<(Repair, RepairSummary)>);

impl RepairParams {
    /// Fits the predictor and the strategy. The held-out assessments are those after repair,
    /// simulated strangers' too, so that whatever is calibrated on them holds after repair.
    pub(crate) fn fit(
        &self,
        data: &Data,
        lesson: &Lesson,
        trainer: &dyn AnyTrainer,
    ) -> Result<Learned> {
        let (training, probes) = (&lesson.training(data), &lesson.probes);
        let (predictor, repair, repaired) = Watched::run(data, |retry| match self.strategy {
            Strategy::Guided => self.fit_guided(training, probes, retry),
            Strategy::WangJi => self.fit_largest_f(training, probes, retry, trainer),
            Strategy::RiopkaBoult(set) => {
                let Fitted { predictor, held_out } = trainer.fit(training)?;
                let real = lesson.examples[..lesson.real].iter().zip(&held_out);
                let threshold = best_threshold(
                    real.map(|(one, view)| (view.confidence, one.agrees_with(view))),
                );
                let gate = Gate { set, step: self.step(), threshold };
                let assess = |training: &Training<'_>| Ok(trainer.fit(training)?.held_out);
                let repaired = gate.repair_held_out(training, &held_out, probes, retry, &assess)?;
                Ok((predictor, Repair::RiopkaBoult(gate), repaired))
            }
        })?;
        let mut summary = RepairSummary::new(&repair);
        repaired[..lesson.real].iter().for_each(|one| summary.add(one));
        let held_out = repaired.iter().map(|one| one.assessment).collect();
        Ok((Fitted { predictor, held_out }, Some((repair, summary))))
    }

    fn fit_guided(
        &self,
        training: &Training<'_>,
        probes: &[usize],
        retry: &dyn Retry,
    ) -> Result<Parts> {
        let (fitted, folds) = TrustParams::default().fit_with_folds(training)?;
        let judges: Vec<&dyn Judge> = folds.iter().map(|trust| trust as _).collect();
        let fit = self.guided().fit(training, probes, retry, &judges)?;
        Ok((Box::new(fitted.predictor), Repair::Guided(Box::new(fit.guided)), fit.held_out))
    }

    fn fit_largest_f(
        &self,
        training: &Training<'_>,
        probes: &[usize],
        retry: &dyn Retry,
        trainer: &dyn AnyTrainer,
    ) -> Result<Parts> {
        let (roster, step) = (training.context.roster, self.step());
        let repair = |(example, &probe): (&Example, &usize)| {
            let retry = WithoutMate { retry, roster, mate: example.removed_mate };
            Ok(largest_f(&retry, probe, &example.evidence, step)?)
        };
        let repaired =
            training.examples.par_iter().zip(probes).map(repair).collect::<Result<_>>()?;
        Ok((trainer.fit(training)?.predictor, Repair::WangJi { step }, repaired))
    }
}
