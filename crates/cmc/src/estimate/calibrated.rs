//! The CMC of unlabelled traffic from the calibrated chance of each rank.

use rankcast_calibrate::{DecisionParams, logit, sigmoid};
use rankcast_core::{Assessment, Error, Evidence, Example, Groups, Result, Truth};
use rankcast_metrics::{NORMAL_95, wilson};
use serde::{Deserialize, Serialize};

use super::Estimated;
use super::bins::{Bins, weighted_mean};
use super::labels::{Label, SIGNALS, design_effect, histogram, labels, log_odds, signals};
use super::strangers::Strangers;

const BINS: usize = 120;
/// The fewest mated probes, subjects among them, and right or wrong answers, to learn from.
const FEWEST: [usize; 3] = [30, 10, 3];
/// The part of the label-shift correction that is applied. None of it assumes that a confidence
/// means the same under any conditions; all of it, that right and wrong answers look the same
/// under any conditions. Real changes of conditions fall between the two.
const CORRECTION: f64 = 0.5;
/// The largest label-shift correction, in log-odds.
const MOST_SHIFT: f64 = 4.0;

/// One rank's calibration.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Rank {
    /// For each bin, the log-odds that a mated probe's mate is at this rank or better.
    log_odds: Vec<f64>,
    /// The design effect of its residuals.
    clustering: f64,
}

impl Rank {
    fn chances(&self, shift: f64) -> impl Iterator<Item = f64> + Clone {
        self.log_odds.iter().map(move |odds| sigmoid(odds + shift))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Calibrated {
    bins: Bins,
    /// The labelled mated probes in each bin.
    labelled: Vec<f64>,
    /// The design effect of the chance of rank 1.
    clustering: f64,
    ranks: Vec<Rank>,
    /// Absent for a closed set.
    strangers: Option<Strangers>,
}

/// Streamed probes by bin.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Counts {
    fine: Vec<u64>,
    coarse: [Vec<u64>; SIGNALS],
}

impl Counts {
    pub fn merge(&mut self, other: &Self) {
        let mine = self.coarse.iter_mut().chain([&mut self.fine]);
        for (mine, theirs) in mine.zip(other.coarse.iter().chain([&other.fine])) {
            theirs.iter().enumerate().for_each(|(bin, &count)| add(mine, bin, count));
        }
    }
}

fn add(counts: &mut Vec<u64>, bin: usize, count: u64) {
    counts.resize(counts.len().max(bin + 1), 0);
    counts[bin] = counts[bin].saturating_add(count);
}

impl Calibrated {
    pub fn fit(
        examples: &[Example],
        held_out: &[Assessment],
        params: &DecisionParams,
        ranks: usize,
    ) -> Result<Self> {
        let labels = labels(examples, held_out);
        let [mated, strangers] = &labels;
        check(mated)?;
        let all = || mated.iter().chain(strangers).map(|label| label.signals[0]);
        let bins = Bins::of(all().collect(), BINS);
        let sizes = bins.sums(all().map(|value| (value, 1.0)));
        let centres = bins.sums(all().map(|value| (value, value / sizes[bins.find(value)])));
        let rank = |rank: usize| {
            let [yes, no] = [true, false].map(|wanted| {
                histogram(&bins, 0, mated.iter().filter(|label| (label.rank <= rank) == wanted))
            });
            let log_odds = log_odds(&centres, &yes, &no)?;
            let residual = |label: &Label| {
                f64::from(label.rank <= rank) - sigmoid(log_odds[bins.find(label.signals[0])])
            };
            Ok(Rank { clustering: design_effect(mated, residual), log_odds })
        };
        let ranks = (1..=ranks.max(1)).map(rank).collect::<Result<Vec<_>>>()?;
        let real = examples
            .iter()
            .filter(|e| e.truth == Truth::Stranger && e.removed_mate.is_none())
            .count();
        let expected = params.stranger_share.unwrap_or(real as f64 / (real + mated.len()) as f64);
        Ok(Self {
            labelled: histogram(&bins, 0, mated),
            clustering: design_effect(mated, |label| {
                sigmoid(ranks[0].log_odds[bins.find(label.signals[0])])
            }),
            strangers: (!strangers.is_empty())
                .then(|| Strangers::fit(&bins, &centres, &labels, expected))
                .transpose()?,
            ranks,
            bins,
        })
    }

    pub fn observe(&self, counts: &mut Counts, evidence: &Evidence, assessment: &Assessment) {
        let Some(signals) = signals(evidence, assessment) else { return };
        add(&mut counts.fine, self.bins.find(assessment.confidence), 1);
        if let Some(strangers) = &self.strangers {
            let found = strangers.find(signals);
            counts.coarse.iter_mut().zip(found).for_each(|(counts, bin)| add(counts, bin, 1));
        }
    }

    /// `probes` counts those with no score too: each is a miss.
    pub fn estimate(&self, counts: &Counts, probes: u64) -> Result<Estimated> {
        let fine: Vec<f64> = counts.fine.iter().map(|&count| count as f64).collect();
        let scored: f64 = fine.iter().sum();
        let first = self.ranks.first().filter(|_| scored > 0.0);
        let first = first.ok_or_else(|| {
            Error::Data("no probe has a score; check the input for failed comparisons".into())
        })?;
        let labelled: f64 = self.labelled.iter().sum();
        let mated_at = |share: f64| {
            self.strangers
                .as_ref()
                .map_or_else(|| fine.clone(), |s| s.mated(&fine, share.clamp(0.0, 0.999)))
        };
        let worth = 1.0 / (self.clustering * (1.0 + scored / labelled));
        let changed = self.strangers.as_ref().and_then(|s| s.changed(&fine, &counts.coarse, worth));
        let share = changed
            .as_ref()
            .map(|c| c.share)
            .or(self.strangers.as_ref().map(Strangers::expected))
            .unwrap_or(0.0);
        let mated = mated_at(share);
        let count: f64 = mated.iter().sum();
        let shift = if changed.is_some() { 0.0 } else { self.shift(first, &mated) };
        // Even an unchanged share of strangers varies from sample to sample.
        let by_chance = (share * (1.0 - share) / (worth * scored)).sqrt();
        let other_mix = mated_at(share + changed.map_or(by_chance, |c| c.standard_error));

        let answered = scored / (probes as f64).max(scored);
        let mut found = Estimated {
            probes,
            stranger_share: (1.0 - count / scored).max(0.0),
            ..Estimated::default()
        };
        for rank in &self.ranks {
            let rate = |shift: f64| weighted_mean(rank.chances(shift), &mated);
            let value = rate(CORRECTION * shift);
            // The answers' own luck, and twice that of the labels: they taught both the predictor
            // and the chances.
            let doubt =
                weighted_mean(rank.chances(CORRECTION * shift).map(|p| p * (1.0 - p)), &mated);
            let noise = rank.clustering * doubt * (1.0 / count + 2.0 / labelled);
            let model = (rate(shift) - rate(0.0)) / 2.0 / NORMAL_95;
            let mix = weighted_mean(rank.chances(0.0), &other_mix) - rate(0.0);
            let variance = noise + model * model + mix * mix;
            let interval = wilson(value, (value * (1.0 - value) / variance).min(1e12));
            found.push(value * answered, interval.map(|end| end * answered));
        }
        Ok(found)
    }

    /// The change in log-odds if right and wrong answers look as they did, and only their shares
    /// have moved (Saerens, Latinne and Decaestecker's EM). It fades to 0 where sampling could
    /// explain the move.
    fn shift(&self, first: &Rank, mated: &[f64]) -> f64 {
        let before = weighted_mean(first.chances(0.0), &self.labelled);
        let spread =
            weighted_mean(first.chances(0.0).map(|p| (p - before).powi(2)), &self.labelled);
        let sizes = [mated, &self.labelled].map(|counts| counts.iter().sum::<f64>());
        let variance = self.clustering * spread * (1.0 / sizes[0] + 1.0 / sizes[1]);
        let moved = weighted_mean(first.chances(0.0), mated) - before;
        let sure = (1.0 - 4.0 * variance / (moved * moved)).max(0.0);
        let step = |shift: f64, _| {
            (logit(weighted_mean(first.chances(shift), mated)) - logit(before))
                .clamp(-MOST_SHIFT, MOST_SHIFT)
        };
        if sure > 0.0 { sure * (0..100).fold(0.0, step) } else { 0.0 }
    }
}

fn check(mated: &[Label]) -> Result<()> {
    let [probes, subjects, each] = FEWEST;
    let right = mated.iter().filter(|label| label.rank == 1).count();
    let (wrong, groups) =
        (mated.len() - right, Groups::of(mated.iter().map(|label| label.group)).count);
    if mated.len() >= probes && groups >= subjects && right.min(wrong) >= each {
        return Ok(());
    }
    Err(Error::Data(format!(
        "the model was fitted on too few labels to estimate accuracy ({right} right and {wrong} wrong mated probes of {groups} subjects); \
         fit again with at least {probes} mated probes of {subjects} subjects, {each} of them right and {each} wrong"
    )))
}
