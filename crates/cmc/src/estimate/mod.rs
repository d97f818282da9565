//! Accuracy on unlabelled traffic.

mod bins;
mod calibrated;
mod labels;
mod strangers;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use rankcast_calibrate::DecisionParams;
use rankcast_core::{Assessment, Error, Evidence, Example, Result, Truth};
use rankcast_metrics::wilson;
use serde::{Deserialize, Serialize};

use self::calibrated::{Calibrated, Counts};
use crate::{Em, EmTally, RANKS};

/// A way to estimate the CMC without labels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The mean calibrated chance of each rank, corrected for a change of conditions or of the
    /// share of strangers.
    #[default]
    Calibrated,
    /// Wang and Ji's mixture of two Gaussians: see [`Em`].
    Em,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 2] = [Self::Calibrated, Self::Em];

    /// `calibrated` or `em`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Calibrated => "calibrated",
            Self::Em => "em",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|method| method.name() == name);
        found.ok_or_else(|| {
            Error::parameter("method", format!("is {name:?}, and must be calibrated or em"))
        })
    }
}

/// An estimated CMC. Index 0 of each list is rank 1.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Estimated {
    /// The number of probes.
    pub probes: u64,
    /// The share of the mated probes whose mate is at each rank or better.
    pub cmc: Vec<f64>,
    /// The 95% interval of each.
    pub intervals: Vec<[f64; 2]>,
    /// The share of the probes that is not enrolled.
    pub stranger_share: f64,
}

impl Estimated {
    /// Adds the next rank. A CMC never falls, and neither do its limits.
    fn push(&mut self, value: f64, [low, high]: [f64; 2]) {
        let value = value.max(self.cmc.last().copied().unwrap_or(0.0)).min(1.0);
        let [floor, ceiling] = self.intervals.last().copied().unwrap_or([0.0; 2]);
        self.cmc.push(value);
        self.intervals.push([low.max(floor).min(value), high.max(ceiling).max(value).min(1.0)]);
    }
}

/// What an [`Estimator`] keeps of streamed probes. Its size does not grow with their number, and
/// the tallies of any parts of the traffic [merge](Self::merge) into exactly that of the whole.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    method: Method,
    probes: u64,
    counts: Counts,
    leads: EmTally,
}

impl Tally {
    /// An empty tally for one method.
    pub fn new(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    /// The method that it is for.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The number of probes in it.
    pub fn probes(&self) -> u64 {
        self.probes
    }

    /// Adds the probes of another tally of the same estimator and method.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if self.method != other.method {
            return Err(Error::parameter(
                "method",
                "must be the same in all the parts that are merged",
            ));
        }
        self.probes = self.probes.saturating_add(other.probes);
        self.counts.merge(&other.counts);
        self.leads.merge(&other.leads);
        Ok(())
    }
}

/// EM's start, and how far its rank 1 was off on the labelled probes themselves.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct CheckedEm {
    em: Em,
    error: f64,
    stranger_share: f64,
}

impl CheckedEm {
    fn fit(examples: &[Example], params: &DecisionParams) -> Result<Self> {
        let real = || examples.iter().filter(|example| example.removed_mate.is_none());
        let share = |test: fn(&Example) -> bool| {
            real().filter(|e| test(e)).count() as f64 / real().count() as f64
        };
        let em = Em::fit(real().map(|example| (&example.evidence, example.is_correct())))?;
        let mut tally = EmTally::default();
        real().for_each(|example| tally.observe(&example.evidence, 1));
        let error =
            em.curve(&tally)?.cmc.first().map_or(0.0, |rate| rate - share(Example::is_correct));
        let stranger_share = params.stranger_share.unwrap_or(share(|e| e.truth == Truth::Stranger));
        Ok(Self { em, error, stranger_share })
    }

    fn estimate(&self, tally: &Tally) -> Result<Estimated> {
        let curve = self.em.curve(&tally.leads)?;
        if !curve.two_components {
            return Err(Error::Data(
                "the mixture has one component: f shows no separate successes and failures in these probes, so EM has no rate to give; use --method calibrated".into(),
            ));
        }
        let mut found = Estimated {
            probes: tally.probes,
            stranger_share: self.stranger_share,
            ..Estimated::default()
        };
        let of_mated = |rate: f64| (rate / (1.0 - self.stranger_share)).clamp(0.0, 1.0);
        for rate in curve.cmc {
            let [low, high] = wilson(rate, tally.probes as f64);
            found.push(
                of_mated(rate),
                [low - self.error.max(0.0), high - self.error.min(0.0)].map(of_mated),
            );
        }
        Ok(found)
    }
}

/// What labelled probes teach about the accuracy of unlabelled ones, by either [`Method`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Estimator {
    ranks: usize,
    /// Each is a fit, or why the labels allowed none.
    calibrated: Result<Calibrated, String>,
    em: Result<CheckedEm, String>,
}

impl Estimator {
    /// Learns from held-out assessments. The curve goes to rank 20, or to the `depth` in subjects
    /// that the examples' lists reach. Too few labels are an error only when an estimate is asked
    /// for, since a model that cannot estimate can still decide.
    pub fn fit(
        examples: &[Example],
        held_out: &[Assessment],
        params: &DecisionParams,
        depth: usize,
    ) -> Result<Self> {
        params.check()?;
        Error::check_size("held-out assessments", examples.len(), held_out.len())?;
        let ranks = depth.clamp(1, RANKS);
        Ok(Self {
            ranks,
            calibrated: Calibrated::fit(examples, held_out, params, ranks)
                .map_err(|e| e.to_string()),
            em: CheckedEm::fit(examples, params).map_err(|e| e.to_string()),
        })
    }

    /// Says why `method` cannot be used, before any probe is searched.
    pub fn check(&self, method: Method) -> Result<()> {
        match method {
            Method::Calibrated => fitted(&self.calibrated).map(drop),
            Method::Em => fitted(&self.em).map(drop),
        }
    }

    /// Counts one search. For EM its evidence should reach 21 subjects, with the row's statistics.
    pub fn observe(&self, tally: &mut Tally, evidence: &Evidence, assessment: &Assessment) {
        tally.probes += 1;
        match (tally.method, &self.calibrated) {
            (Method::Calibrated, Ok(fit)) => fit.observe(&mut tally.counts, evidence, assessment),
            (Method::Calibrated, Err(_)) => {}
            (Method::Em, _) => tally.leads.observe(evidence, self.ranks.min(RANKS)),
        }
    }

    /// The CMC of the probes in `tally`. It has at least rank 1.
    pub fn estimate(&self, tally: &Tally) -> Result<Estimated> {
        match tally.method {
            Method::Calibrated => fitted(&self.calibrated)?.estimate(&tally.counts, tally.probes),
            Method::Em => fitted(&self.em)?.estimate(tally),
        }
    }
}

fn fitted<T>(fit: &Result<T, String>) -> Result<&T> {
    fit.as_ref().map_err(|why| Error::Data(why.clone()))
}
