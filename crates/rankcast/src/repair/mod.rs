//! Retrying doubtful searches with a perturbed probe.

mod learn;
mod output;
#[cfg(test)]
mod tests;
mod watched;

use std::any::Any;

use rankcast_core::{Evidence, Needs};
use rankcast_perturb::{
    Gate, Guided, GuidedParams, LARGEST_F_NEEDS, RIOPKA_BOULT_STEP, Repaired, Strategy,
    WANG_JI_STEP, largest_f,
};
use rankcast_trust::Trust;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::output::{RepairSummary, Retried};
use self::watched::Watched;
use crate::model::{Bound, codec};
use crate::{Data, Error, Predictor, Result};

/// How a model repairs doubtful searches.
///
/// The probes must be images, or have a [function](Data::with_retry) that searches them again.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct RepairParams {
    /// How to choose the retries, and an answer from them.
    pub strategy: Strategy,
    /// The most matcher calls for a probe, the first search included. The guided strategy has 12
    /// by default. The papers' strategies have fixed costs, and refuse a budget below them.
    pub budget: Option<usize>,
    /// The size of a step: for faces, a share of the eye distance. By default it is 0.04 for the
    /// guided strategy, 0.03 for Wang and Ji's and 0.08 for Riopka and Boult's.
    pub step: Option<f64>,
}

impl RepairParams {
    fn step(&self) -> f64 {
        self.step.unwrap_or(match self.strategy {
            Strategy::Guided => GuidedParams::default().step,
            Strategy::WangJi => WANG_JI_STEP,
            Strategy::RiopkaBoult(_) => RIOPKA_BOULT_STEP,
        })
    }

    fn guided(&self) -> GuidedParams {
        let usual = GuidedParams::default();
        GuidedParams { budget: self.budget.unwrap_or(usual.budget), step: self.step(), ..usual }
    }

    /// Refuses settings that are out of range, or that do not suit the `predictor`.
    pub(crate) fn check(&self, predictor: Predictor) -> Result<()> {
        self.guided().check()?;
        let strategy = self.strategy;
        match (strategy.fixed_calls(), self.budget) {
            (Some(calls), Some(budget)) if budget < calls => Err(Error::input(format!(
                "--repair={strategy} takes {calls} matcher calls for a probe, and the budget is \
                 {budget}; raise --budget, or use --repair=guided"
            ))),
            _ if self.predictor(predictor) == predictor || predictor == Predictor::default() => {
                Ok(())
            }
            _ => Err(Error::input(format!(
                "--repair={strategy} judges searches by the predictor {}; leave out --predictor, or \
                 use --repair=scale or translate-scale, which take any",
                self.predictor(predictor)
            ))),
        }
    }

    /// The predictor that the strategy works with, given the one that was `asked` for.
    pub(crate) fn predictor(&self, asked: Predictor) -> Predictor {
        match self.strategy {
            Strategy::Guided => Predictor::Trust,
            Strategy::WangJi => Predictor::Q,
            Strategy::RiopkaBoult(_) => asked,
        }
    }

    /// The evidence that it reads on top of the predictor's.
    pub(crate) fn needs(&self, data: &Data, offered: &Needs) -> Result<Needs> {
        data.require_retry()?;
        Ok(match self.strategy {
            Strategy::Guided => GuidedParams::needs(offered, &data.gallery().context()),
            Strategy::WangJi => LARGEST_F_NEEDS.within(*offered),
            Strategy::RiopkaBoult(_) => Needs::default(),
        })
    }
}

/// A fitted strategy: the model file's section `repair`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Repair {
    Guided(Box<Guided>),
    WangJi { step: f64 },
    RiopkaBoult(Gate),
}

impl Repair {
    pub fn strategy(&self) -> Strategy {
        match self {
            Self::Guided(_) => Strategy::Guided,
            Self::WangJi { .. } => Strategy::WangJi,
            Self::RiopkaBoult(gate) => Strategy::RiopkaBoult(gate.set),
        }
    }

    /// The evidence that it reads on top of the predictor's.
    pub fn needs(&self) -> Needs {
        if let Self::Guided(guided) = self { guided.needs() } else { Needs::default() }
    }

    /// Repairs a block of probes, whose first searches are `block`.
    pub fn apply(
        &self,
        bound: &Bound<'_>,
        probes: &[usize],
        block: &[Evidence],
    ) -> Result<Vec<Repaired>> {
        let (context, predictor) = (bound.context(), bound.model.predictor.as_ref());
        Watched::run(&bound.data, |retry| {
            let repair = |(&probe, first): (&usize, &Evidence)| match self {
                Self::Guided(guided) => {
                    let trust = (predictor as &dyn Any)
                        .downcast_ref::<Trust>()
                        .ok_or_else(codec::damaged)?;
                    Ok(guided.repair(&context, trust, retry, probe, first)?)
                }
                Self::WangJi { step } => Ok(largest_f(retry, probe, first, *step)?),
                Self::RiopkaBoult(gate) => {
                    Ok(gate.repair(&context, predictor, retry, probe, first)?)
                }
            };
            probes.par_iter().zip(block).map(repair).collect()
        })
    }
}
