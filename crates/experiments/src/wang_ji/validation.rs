//! The cross-validation of section 5.2: half of the subjects train, and the others test.

use std::sync::atomic::{AtomicUsize, Ordering};

use rankcast::calibrate::Split;
use rankcast::{Predictor, Result, Study, Trial, TrialResult};
use rayon::prelude::*;

use crate::{Lab, ProbeSet};

/// The paper's predictor, and ours.
pub(super) const PREDICTORS: [Predictor; 2] = [Predictor::Svm, Predictor::Trust];

/// Fits on one search of all probes.
pub(super) struct Validation<'a> {
    lab: &'a Lab<'a>,
    pub study: Study<'a>,
    /// Every split both ways round, so that all probes are tested equally often.
    halves: Vec<Split>,
}

impl<'a> Validation<'a> {
    pub fn new(lab: &'a Lab<'a>) -> Result<Self> {
        let study = Study::new(&lab.data, &PREDICTORS)?;
        let both_ways = |repeat| {
            let Split { train, test } = study.halves(lab.setup.seed, repeat);
            [Split { train: train.clone(), test: test.clone() }, Split { train: test, test: train }]
        };
        let halves = (0..usize::from(lab.setup.splits)).flat_map(both_ways).collect();
        Ok(Self { lab, study, halves })
    }

    /// For each half, a fit to its probes of all sets, tested on the other half.
    pub fn intra_set(&self, predictor: Predictor) -> Result<Vec<TrialResult>> {
        self.run(predictor, |_| true, |_| true)
    }

    /// For each half, a fit to its probes of `set`, tested on the other half's probes of the other
    /// sets; and a fit to its probes of the other sets, tested on the other half's of `set`.
    pub fn inter_set(&self, predictor: Predictor, set: &ProbeSet) -> Result<Vec<TrialResult>> {
        let (inside, outside) = (|probe| set.contains(probe), |probe| !set.contains(probe));
        let mut trials = self.run(predictor, inside, outside)?;
        trials.extend(self.run(predictor, outside, inside)?);
        Ok(trials)
    }

    fn run(
        &self,
        predictor: Predictor,
        trains: impl Fn(usize) -> bool + Sync,
        tests: impl Fn(usize) -> bool + Sync,
    ) -> Result<Vec<TrialResult>> {
        let (stage, done) = (format!("fitting {predictor}"), AtomicUsize::new(0));
        let fit = |half: &Split| {
            let trains = |&probe: &usize| trains(probe) && self.lab.all.contains(probe);
            let train: Vec<_> = half.train.iter().copied().filter(trains).collect();
            let test: Vec<_> = half.test.iter().copied().filter(|&probe| tests(probe)).collect();
            let seed = self.lab.setup.seed;
            let trial = Trial { predictor, train: &train, test: &test, seed, ..Trial::default() };
            let result = self.study.run(&trial);
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            self.lab.watch().step(&stage, done, self.halves.len())?;
            result
        };
        self.lab.watch().step(&stage, 0, self.halves.len())?;
        self.halves.par_iter().map(fit).collect::<Vec<_>>().into_iter().collect()
    }
}
