//! Accuracy on unlabelled traffic.

use std::num::NonZeroUsize;

use rankcast_calibrate::{DecisionParams, DriftReport, DriftTally};
use rankcast_cmc::{Estimated, Estimator, Method, RANKS, Tally};
use rankcast_core::{Assessment, Example, Needs};
use serde::{Deserialize, Serialize};

use crate::model::codec;
use crate::{Data, Error, Model, Result};

/// What [`Model::estimate`] reports.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct EstimateParams {
    /// The method.
    pub method: Method,
    /// Also give a figure for each run of this many probes, in input order.
    pub window: Option<NonZeroUsize>,
    /// The rank-1 share under which [`Estimate::failed`] is set.
    pub fail_under: Option<f64>,
}

/// The estimated accuracy of unlabelled traffic. Index 0 of each list is rank 1.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Estimate {
    /// The method.
    pub method: Method,
    /// The number of probes.
    pub probes: u64,
    /// The share of the mated probes whose mate is at each rank or better. A model that re-ranks
    /// is judged by its own answers.
    pub cmc: Vec<f64>,
    /// The 95% interval of each share.
    pub intervals: Vec<[f64; 2]>,
    /// That of rank 1.
    pub rank1_interval: [f64; 2],
    /// The share of the probes that is not enrolled.
    pub stranger_share: f64,
    /// Whether the traffic differs from what the model was fitted on.
    pub drift: DriftReport,
    /// Each window's figures, if they were asked for.
    pub windows: Vec<Window>,
    /// The limit that was given.
    pub fail_under: Option<f64>,
    /// Whether rank 1 is under the limit, over all the probes or in a window.
    pub failed: bool,
}

/// The figures for one run of probes. They are absent where no estimate could be made.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Window {
    /// The index of its first probe, from 0.
    pub start: u64,
    /// The number of probes.
    pub probes: u64,
    /// The estimated rank 1.
    pub rank1: Option<f64>,
    /// Its 95% interval.
    pub rank1_interval: Option<[f64; 2]>,
    /// The estimated share of strangers.
    pub stranger_share: Option<f64>,
    /// Whether these probes differ from what the model was fitted on.
    pub drifted: bool,
    /// Whether rank 1 is absent or under the limit. A last window with under half the probes of
    /// the others is too noisy to fail.
    pub failed: bool,
}

/// What [`Model::observe`] keeps of some traffic: counts, with no id or score, in a size that
/// does not grow with the number of probes. Parts that were observed apart, on other machines or
/// days, merge in any order into exactly the state of the whole.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observed {
    /// A checksum of the estimator whose bins these are.
    model: u32,
    tally: Tally,
    drift: DriftTally,
}

impl Observed {
    /// Adds the probes of another part.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        other.check_model(self.model)?;
        self.tally.merge(&other.tally)?;
        self.drift.merge(&other.drift);
        Ok(())
    }

    /// Bytes to send to another process of the same release.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        codec::encode(self)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        codec::decode(bytes).map_err(|_| {
            Error::input("these bytes are not observed traffic; observe the probes again")
        })
    }

    fn check_model(&self, model: u32) -> Result<()> {
        if self.model == model {
            Ok(())
        } else {
            Err(Error::input(
                "this traffic was observed by another model; use one model for every part",
            ))
        }
    }
}

/// A model's estimator, with the evidence that it was fitted on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Estimation {
    estimator: Estimator,
    evidence: Needs,
    checksum: u32,
}

impl Estimation {
    /// The part of the `offered` evidence that the estimator learns from.
    pub fn needs(offered: &Needs) -> Needs {
        Needs { stats: true, ..Needs::list(RANKS + 1) }.within(*offered)
    }

    pub fn fit(
        examples: &[Example],
        held_out: &[Assessment],
        params: &DecisionParams,
        evidence: Needs,
        subjects: usize,
    ) -> Result<Self> {
        let estimator = Estimator::fit(examples, held_out, params, evidence.depth.min(subjects))?;
        Ok(Self { checksum: crc32fast::hash(&codec::encode(&estimator)?), estimator, evidence })
    }
}

impl Model {
    /// Estimates the CMC of `data` without reading its labels. Memory stays flat, apart from a
    /// few numbers for each window.
    pub fn estimate(&self, data: &Data, params: &EstimateParams) -> Result<Estimate> {
        if let Some(limit) = params.fail_under.filter(|limit| !(0.0..=1.0).contains(limit)) {
            return Err(Error::input(format!(
                "--fail-under is {limit}, and must be a share from 0 to 1, such as 0.9 for 90%"
            )));
        }
        let mut windows = Vec::new();
        let observed =
            self.observe_windows(data, params.method, params.window, |start, part| {
                let found = self.estimated(part).ok();
                let (probes, rank1) =
                    (part.tally.probes(), found.as_ref().map(|found| found.cmc[0]));
                let counts = params.window.is_some_and(|size| 2 * probes >= size.get() as u64);
                windows.push(Window {
                    start,
                    probes,
                    rank1,
                    rank1_interval: found.as_ref().map(|found| found.intervals[0]),
                    stranger_share: found.map(|found| found.stranger_share),
                    drifted: self.drift.report(&part.drift).drifted,
                    failed: counts && params.fail_under.is_some_and(|limit| rank1 < Some(limit)),
                });
            })?;
        let whole = self.estimate_observed(&observed)?;
        whole.drift.warning().into_iter().for_each(|text| data.watch().notice(text));
        let failed = params.fail_under.is_some_and(|limit| whole.cmc[0] < limit)
            || windows.iter().any(|window| window.failed);
        Ok(Estimate { windows, fail_under: params.fail_under, failed, ..whole })
    }

    /// Counts one part of the traffic, for [`estimate_observed`](Self::estimate_observed).
    pub fn observe(&self, data: &Data, method: Method) -> Result<Observed> {
        self.observe_windows(data, method, None, |_, _| ())
    }

    /// The estimate for traffic that this model has observed.
    pub fn estimate_observed(&self, observed: &Observed) -> Result<Estimate> {
        observed.check_model(self.estimation.checksum)?;
        let Estimated { probes, cmc, intervals, stranger_share } = self.estimated(observed)?;
        Ok(Estimate {
            method: observed.tally.method(),
            probes,
            cmc,
            rank1_interval: intervals[0],
            intervals,
            stranger_share,
            drift: self.drift.report(&observed.drift),
            windows: Vec::new(),
            fail_under: None,
            failed: false,
        })
    }

    fn estimated(&self, observed: &Observed) -> Result<Estimated> {
        if observed.tally.probes() == 0 {
            return Err(Error::input("there is no probe to estimate for"));
        }
        // EM reads q alone, which ignores the scale.
        if observed.tally.method() == Method::Calibrated
            && self.drift.report(&observed.drift).is_off_scale()
        {
            return Err(Error::input(
                "most probes have scores on a different scale from the model's, so it cannot estimate their accuracy; check that the matcher is the same, or fit again",
            ));
        }
        Ok(self.estimation.estimator.estimate(&observed.tally)?)
    }

    /// Observes every probe, and hands `visit` the start and the state of each window.
    fn observe_windows(
        &self,
        data: &Data,
        method: Method,
        window: Option<NonZeroUsize>,
        mut visit: impl FnMut(u64, &Observed),
    ) -> Result<Observed> {
        let Estimation { estimator, evidence, checksum } = &self.estimation;
        estimator.check(method)?;
        let bound = self.bind(data)?;
        let extra = if method == Method::Em { *evidence } else { Needs::default() };
        if extra.stats {
            Needs { depth: 0, ..extra }.check(&bound.data.offered())?;
        }
        let empty =
            Observed { model: *checksum, tally: Tally::new(method), drift: DriftTally::default() };
        let (mut whole, mut part) = (empty.clone(), empty.clone());
        bound.assess(extra, |probes, block, assessed| {
            for ((&probe, evidence), assessment) in probes.iter().zip(block).zip(assessed) {
                estimator.observe(&mut part.tally, evidence, assessment);
                self.drift.observe(&mut part.drift, evidence, assessment);
                if window.is_some_and(|size| (probe + 1) % size == 0 || probe + 1 == data.len()) {
                    visit(whole.tally.probes(), &part);
                    whole.merge(&std::mem::replace(&mut part, empty.clone()))?;
                }
            }
            Ok(())
        })?;
        whole.merge(&part)?;
        Ok(whole)
    }
}
