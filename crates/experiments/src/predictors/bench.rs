//! The measurements on one set.

use rand::seq::SliceRandom;
use rankcast::calibrate::Split;
use rankcast::{Data, Error, Means, Needs, Predictor, Result, Study, Trial, TrialResult};
use rayon::prelude::*;

/// The predictors that `trust` has to beat.
pub const BASELINES: [Predictor; 5] =
    [Predictor::TopScore, Predictor::Q, Predictor::Margin, Predictor::Weibull, Predictor::Svm];

/// One set's searches, and splits of them to measure on.
pub struct Bench<'a> {
    study: Study<'a>,
    seed: u64,
    /// Those of [`BASELINES`] that the evidence allows.
    pub baselines: Vec<Predictor>,
    /// At first, random halves of the subjects.
    pub splits: Vec<Split>,
}

impl<'a> Bench<'a> {
    /// Searches `data` for no more evidence than `limit`.
    pub fn new(data: &'a Data, limit: Needs, splits: usize, seed: u64) -> Result<Self> {
        let offered = data.offered().within(limit);
        let allowed = |baseline: &Predictor| baseline.needs(&offered, data.roster().len()).is_ok();
        let baselines: Vec<_> = BASELINES.into_iter().filter(allowed).collect();
        let all = [&baselines[..], &[Predictor::Trust]].concat();
        let study = Study::with_evidence(data, &all, &limit)?;
        let splits = (0..splits).map(|repeat| study.halves(seed, repeat)).collect();
        Ok(Self { study, seed, baselines, splits })
    }

    /// A predictor's means over the splits.
    pub fn means(&self, predictor: Predictor, rerank: bool) -> Result<Means> {
        let run = |Split { train, test }: &Split| {
            self.study.run(&Trial { predictor, rerank, train, traffic: &[], test, seed: self.seed })
        };
        let trials = self.splits.par_iter().map(run).collect::<Result<Vec<_>>>()?;
        Ok(Means::of(&trials, |_| true))
    }

    /// A predictor's mean excess AURC.
    pub fn excess(&self, predictor: Predictor) -> Result<f64> {
        defined(self.means(predictor, false)?.excess_aurc)
    }

    /// The lowest mean excess AURC among the baselines.
    pub fn best_baseline(&self) -> Result<f64> {
        self.baselines.iter().try_fold(f64::MAX, |best, &next| Ok(best.min(self.excess(next)?)))
    }

    /// The excess AURC of `trust` and of the margin in each split, when only `labels` random probes
    /// of its training half are labelled and the others are traffic.
    pub fn with_few_labels(&self, labels: usize) -> Result<Vec<[f64; 2]>> {
        let draw = |(at, Split { train, test }): (usize, &Split)| {
            let mut shuffled = train.clone();
            shuffled.shuffle(&mut rankcast_core::seeded(self.seed, at as u64));
            let few = Trial { test, seed: self.seed, ..Trial::default() };
            let (labelled, traffic) = shuffled.split_at(labels.min(train.len()));
            let trust = self.study.run(&Trial { train: labelled, traffic, ..few })?;
            let margin = self.study.run(&Trial { predictor: Predictor::Margin, train, ..few })?;
            let excess = |trial: TrialResult| defined(Means::of(&[trial], |_| true).excess_aurc);
            Ok([excess(trust)?, excess(margin)?])
        };
        self.splits.par_iter().enumerate().map(draw).collect()
    }
}

/// MUCT's other protocol: every subject's first lighting is learned from, and the same subjects
/// come back under the others. `None` for data without such sets.
pub fn returning_subjects(data: &Data) -> Option<Split> {
    let sets = data.probes().column("set")?;
    let (test, train): (Vec<_>, Vec<_>) =
        (0..data.len()).partition(|&probe| sets.get(probe).starts_with("light"));
    (!train.is_empty() && !test.is_empty()).then_some(Split { train, test })
}

pub(super) fn defined(measure: Option<f64>) -> Result<f64> {
    measure.ok_or_else(|| Error::Input("a test half has no probe; label more subjects".to_owned()))
}
