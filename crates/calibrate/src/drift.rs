//! Whether traffic still looks like the probes that a model was fitted on.

use rankcast_core::{Assessment, Error, Evidence, Example, Groups, Result};
use serde::{Deserialize, Serialize};

use crate::DecisionParams;
use crate::scale::Scale;

/// The number of quantiles at which distributions are compared.
const CUTS: usize = 19;
const SIGNALS: [&str; 3] = ["top score", "margin", "confidence"];
/// The chance of an alarm on traffic that has not drifted.
const FALSE_ALARMS: f64 = 0.01;
/// A distance that is allowed on top of chance, however many probes there are. The labelled
/// probes' confidences come from the folds' models, which differ a little from the final one.
const ALLOWANCE: f64 = 0.025;

/// A probe with no score is below every cut.
fn signals(evidence: &Evidence, assessment: &Assessment) -> [f64; 3] {
    let Some(hit) = evidence.hit() else { return [f64::MIN; 3] };
    let margin = evidence.runner_up().map_or(0.0, |second| hit.score - second.score);
    [hit.score, margin, assessment.confidence]
}

/// The distribution of one signal over the labelled probes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Reference {
    cuts: [f64; CUTS],
    /// The share of probes at or below each cut.
    shares: [f64; CUTS],
    /// How many independent probes the labelled ones are worth.
    effective: f64,
}

impl Reference {
    /// `weights` sum to 1.
    fn fit(values: &[f64], weights: &[f64], groups: &Groups) -> Self {
        let mut sorted = values.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let cuts = std::array::from_fn(|at| sorted[sorted.len() * (at + 1) / (CUTS + 1)]);
        let rows = || values.iter().zip(weights);
        let shares =
            cuts.map(|cut| rows().filter(|&(&value, _)| value <= cut).map(|(_, w)| w).sum());
        // The variance of each share with subjects as units, against that of a single probe.
        let (mut clustered, mut single) = (0.0, 0.0);
        for (&cut, share) in cuts.iter().zip(shares) {
            let mut sums = vec![0.0; groups.count];
            for ((&value, weight), &group) in rows().zip(&groups.index) {
                sums[group as usize] += weight * (f64::from(value <= cut) - share);
            }
            clustered += sums.iter().map(|sum: &f64| sum * sum).sum::<f64>();
            single += share * (1.0 - share);
        }
        let effective = (single / clustered).min(values.len() as f64).max(1.0);
        Self { cuts, shares, effective }
    }
}

/// What the labelled probes looked like: their top scores, margins, confidences and scale.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Drift {
    references: [Reference; 3],
    probes: usize,
    scale: Scale,
}

/// Counts of streamed probes, of constant size. Tallies of one [`Drift`] add up in any order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DriftTally {
    probes: u64,
    off_scale: u64,
    bins: [[u64; CUTS + 1]; 3],
}

impl DriftTally {
    /// Adds the probes of another tally.
    pub fn merge(&mut self, other: &Self) {
        let mine =
            [&mut self.probes, &mut self.off_scale].into_iter().chain(self.bins.as_flattened_mut());
        let theirs = [&other.probes, &other.off_scale].into_iter().chain(other.bins.as_flattened());
        mine.zip(theirs).for_each(|(mine, theirs)| *mine = mine.saturating_add(*theirs));
    }
}

/// How far one signal's distribution has moved.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Shift {
    /// `top score`, `margin` or `confidence`.
    pub signal: &'static str,
    /// The Kolmogorov-Smirnov distance from the labelled probes, from 0 to 1.
    pub distance: f64,
    /// The distance that chance explains.
    pub limit: f64,
    /// Whether the traffic's values are the higher ones.
    pub higher: bool,
}

/// Whether traffic has drifted, and how.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DriftReport {
    /// The number of probes seen.
    pub probes: u64,
    /// Whether a signal has moved past its limit, or most probes are off the scale.
    pub drifted: bool,
    /// How many probes have scores on a plainly different scale.
    pub off_scale: u64,
    /// Each signal's movement. Empty without a probe.
    pub shifts: Vec<Shift>,
}

impl DriftReport {
    /// Whether most probes are on another scale, so that the model says nothing about them.
    pub fn is_off_scale(&self) -> bool {
        self.off_scale > self.probes / 2
    }

    /// What to tell the user, if anything.
    pub fn warning(&self) -> Option<String> {
        let moved = self.shifts.iter().filter(|shift| shift.distance > shift.limit);
        let describe = |shift: &Shift| {
            format!("{} {}", if shift.higher { "higher" } else { "lower" }, shift.signal)
        };
        let moved: Vec<String> = moved.map(describe).collect();
        let drift = (!moved.is_empty()).then(|| {
            format!(
                "the traffic has drifted from what the model was fitted on ({}), so the guarantee lapses; label some of it and fit again",
                moved.join(", ")
            )
        });
        let scale = (self.off_scale > 0).then(|| {
            format!(
                "{} of {} probes have scores on a different scale from the model's, and none of them is accepted; check that the matcher is the same",
                self.off_scale, self.probes
            )
        });
        drift.into_iter().chain(scale).reduce(|drift, scale| format!("{drift}. Also, {scale}"))
    }
}

impl Drift {
    /// Learns from held-out assessments, with strangers at the share that `params` expects.
    pub fn fit(
        examples: &[Example],
        held_out: &[Assessment],
        params: &DecisionParams,
    ) -> Result<Self> {
        params.check()?;
        Error::check_size("held-out assessments", examples.len(), held_out.len())?;
        let mix = params.mix(examples);
        let rows: Vec<usize> = (0..mix.len()).filter(|&row| mix[row] > 0.0).collect();
        if rows.is_empty() {
            return Err(Error::Data("there is no labelled probe to learn from".to_owned()));
        }
        let total: f64 = mix.iter().sum();
        let weights: Vec<f64> = rows.iter().map(|&row| mix[row] / total).collect();
        let groups = Groups::of(rows.iter().map(|&row| examples[row].group));
        let values: Vec<_> =
            rows.iter().map(|&row| signals(&examples[row].evidence, &held_out[row])).collect();
        let reference = |signal: usize| {
            Reference::fit(
                &values.iter().map(|row| row[signal]).collect::<Vec<_>>(),
                &weights,
                &groups,
            )
        };
        Ok(Self {
            references: std::array::from_fn(reference),
            probes: examples.iter().filter(|example| example.removed_mate.is_none()).count(),
            scale: Scale::of(examples.iter().map(|example| &example.evidence)),
        })
    }

    /// Whether a search's scores are on a plainly different scale: the runner-up lies a whole
    /// range beyond the scores seen in fitting, or the scores' spread is 8 times beyond any seen.
    pub fn is_off_scale(&self, evidence: &Evidence) -> bool {
        self.scale.excludes(evidence)
    }

    /// Counts one search.
    pub fn observe(&self, tally: &mut DriftTally, evidence: &Evidence, assessment: &Assessment) {
        tally.probes += 1;
        tally.off_scale += u64::from(self.is_off_scale(evidence));
        let values = signals(evidence, assessment);
        for ((reference, bins), value) in self.references.iter().zip(&mut tally.bins).zip(values) {
            bins[reference.cuts.partition_point(|&cut| cut < value)] += 1;
        }
    }

    /// Compares each signal by a two-sample Kolmogorov-Smirnov test. The traffic's probes are
    /// taken to repeat their subjects as much as the labelled ones do.
    pub fn report(&self, tally: &DriftTally) -> DriftReport {
        let probes = tally.probes as f64;
        let critical = ((2.0 * SIGNALS.len() as f64 / FALSE_ALARMS).ln() / 2.0).sqrt();
        let shift = |((reference, bins), signal): ((&Reference, &[u64; CUTS + 1]), _)| {
            let mut below = 0.0;
            let gaps = bins.iter().zip(reference.shares).map(|(&count, share)| {
                below += count as f64 / probes;
                share - below
            });
            let gap = gaps.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
            let variance = (1.0 + self.probes as f64 / probes) / reference.effective;
            let limit = critical * variance.sqrt() + ALLOWANCE;
            Shift { signal, distance: gap.abs(), limit, higher: gap > 0.0 }
        };
        let signals = self.references.iter().zip(&tally.bins).zip(SIGNALS);
        let shifts: Vec<_> = signals.filter(|_| tally.probes > 0).map(shift).collect();
        let mut report = DriftReport {
            probes: tally.probes,
            drifted: false,
            off_scale: tally.off_scale,
            shifts,
        };
        report.drifted =
            report.is_off_scale() || report.shifts.iter().any(|s| s.distance > s.limit);
        report
    }
}
