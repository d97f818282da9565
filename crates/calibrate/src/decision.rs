//! From an assessment to a probability and a decision.

use std::fmt;

use ndarray::Array2;
use rankcast_core::{Assessment, Error, Evidence, Example, Groups, Result, Truth};
use serde::{Deserialize, Serialize};

use crate::cap::capped;
use crate::guard::{SAFETY_FACTOR, stranger_floor};
use crate::ladder::{Hit, Ladder};
use crate::{Curve, DecisionParams, Guarantee, Level, Logistic, LogisticParams, Squash};

/// The error levels of [`Guarantee::levels`].
const LEVELS: [f64; 5] = [0.001, 0.01, 0.02, 0.05, 0.1];
/// The levels, in thousandths, that are offered when the one asked for cannot be certified.
const FALLBACKS: [u16; 19] =
    [1, 2, 5, 10, 20, 30, 40, 50, 60, 70, 80, 100, 120, 150, 200, 250, 300, 400, 500];

/// What to do with a hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// Believe it: the [`Guarantee`] covers it.
    Accept,
    /// Have it checked.
    Review,
    /// The probe is more likely than not a stranger.
    Unknown,
}

impl Decision {
    /// `accept`, `review` or `unknown`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Review => "review",
            Self::Unknown => "unknown",
        }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// The answer for one search.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Verdict {
    /// The calibrated chance that the answer is right. It is 0 without a score, and for a tied
    /// top hit, since a tie counts against the mate.
    pub p_correct: f64,
    /// What to do with it.
    pub decision: Decision,
}

impl Verdict {
    /// The same verdict sent to review, for a search that the rule does not cover.
    #[must_use]
    pub fn withheld(self) -> Self {
        Self { decision: Decision::Review, ..self }
    }
}

/// A calibration and a certified threshold, learned from held-out assessments.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DecisionRule {
    params: DecisionParams,
    curve: Curve,
    /// Absent if no stranger is expected.
    strangers: Option<StrangerOdds>,
    /// The lowest confidence that is accepted.
    lowest: Option<f64>,
    guarantee: Guarantee,
}

impl DecisionRule {
    /// Learns from each example's assessment by a model that never saw its subject.
    ///
    /// [`Example::weight`] is not read: the mix of mated probes and strangers follows `params`.
    /// A level that cannot be certified is no error; the rule then accepts nothing.
    pub fn fit(
        examples: &[Example],
        held_out: &[Assessment],
        params: &DecisionParams,
    ) -> Result<Self> {
        params.check()?;
        Error::check_size("held-out assessments", examples.len(), held_out.len())?;
        if !held_out.iter().all(|assessment| assessment.confidence.is_finite()) {
            return Err(Error::Data("the predictor gave a confidence that is not finite".into()));
        }
        let mix = params.mix(examples);
        let groups: Vec<u32> = examples.iter().map(|example| example.group).collect();
        let weights = capped(&groups, &mix);
        let rows = || examples.iter().zip(held_out);
        let right: Vec<bool> = rows().map(|(example, seen)| example.agrees_with(seen)).collect();
        let confidences: Vec<f64> = held_out.iter().map(|seen| seen.confidence).collect();
        let answered = rows()
            .zip(&weights)
            .map(|((e, seen), weight)| weight * f64::from(has_answer(&e.evidence, seen)));
        let curve = Curve::fit(&confidences, &right, &answered.collect::<Vec<_>>())?;
        let wrong: Vec<f64> =
            weights.iter().zip(&right).map(|(weight, &right)| weight * f64::from(!right)).collect();
        let strangers = StrangerOdds::fit(examples, held_out, &wrong)?;

        let (guard, floor) = stranger_floor(examples, held_out, params);
        let safety =
            |example: &Example| if example.removed_mate.is_some() { SAFETY_FACTOR } else { 1.0 };
        let feared: Vec<f64> =
            examples.iter().zip(&mix).map(|(e, weight)| safety(e) * weight).collect();
        let tested = capped(&groups, &feared);
        let hit = |row: usize| Hit {
            confidence: confidences[row],
            group: groups[row],
            weight: mix[row],
            tested: tested[row],
            wrong: !right[row],
            doubt: 1.0 - curve.probability(confidences[row]),
        };
        let open = |&row: &usize| {
            mix[row] > 0.0 && confidences[row] > floor && is_acceptable(&examples[row].evidence)
        };
        let ladder = Ladder::new(
            (0..examples.len()).filter(open).map(hit).collect(),
            1.0 - params.confidence,
        );

        let total: f64 = mix.iter().sum();
        let subjects = Groups::of(groups.iter().copied()).count;
        let level = |max_error: f64| {
            let accepted = ladder.certify(max_error).map(|rung| rung.accepted / total);
            let growth = if accepted.is_none() { ladder.growth_needed(max_error) } else { None };
            Level {
                max_error,
                accepted,
                more_subjects: growth.map(|times| round_up((times - 1.0) * subjects as f64)),
            }
        };
        let Level { accepted, more_subjects, .. } = level(params.max_error);
        let mut fallbacks = FALLBACKS.into_iter().map(|level| f64::from(level) / 1000.0);
        let strange =
            examples.iter().zip(&mix).filter(|(example, _)| example.truth == Truth::Stranger);
        let guarantee = Guarantee {
            max_error: params.max_error,
            confidence: params.confidence,
            max_fpir: params.max_fpir,
            guard,
            stranger_share: strange.fold(0.0, |sum, (_, weight)| sum + weight) / total,
            simulated_share: params.mixes_in_simulated(examples),
            subjects,
            probes: examples.iter().filter(|example| example.removed_mate.is_none()).count(),
            accepted,
            more_subjects,
            certifiable: fallbacks.find(|&level| {
                accepted.is_none() && level > params.max_error && ladder.certify(level).is_some()
            }),
            levels: LEVELS.map(level).to_vec(),
        };
        let lowest = ladder.certify(params.max_error).map(|rung| rung.lowest);
        Ok(Self { params: *params, curve, strangers, lowest, guarantee })
    }

    /// The probability and the decision for one search. A tied top is never accepted.
    pub fn decide(&self, evidence: &Evidence, assessment: &Assessment) -> Verdict {
        let p = self.curve.probability(assessment.confidence);
        let p_stranger = match &self.strangers {
            Some(odds) if evidence.hit().is_some() => {
                (1.0 - p) * odds.if_wrong(evidence, assessment)
            }
            _ => 0.0,
        };
        let sure = self.lowest.is_some_and(|lowest| assessment.confidence >= lowest);
        let decision = match () {
            () if sure && is_acceptable(evidence) => Decision::Accept,
            () if p_stranger > 0.5 => Decision::Unknown,
            () => Decision::Review,
        };
        Verdict { p_correct: if has_answer(evidence, assessment) { p } else { 0.0 }, decision }
    }

    /// What the accepted hits are promised to be.
    pub fn guarantee(&self) -> &Guarantee {
        &self.guarantee
    }

    /// The settings that the rule was fitted with.
    pub fn params(&self) -> &DecisionParams {
        &self.params
    }
}

fn is_acceptable(evidence: &Evidence) -> bool {
    evidence.hit().is_some() && !evidence.is_tied()
}

/// Whether the search names one subject.
fn has_answer(evidence: &Evidence, assessment: &Assessment) -> bool {
    assessment.reranked.is_some() || is_acceptable(evidence)
}

/// Rounds up to two significant digits.
fn round_up(count: f64) -> usize {
    let unit = 10f64.powf((count.log10().floor() - 1.0).max(0.0));
    ((count / unit).ceil() * unit) as usize
}

/// The chance that a wrong answer is a stranger's, from the confidence and the top score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct StrangerOdds {
    squashes: [Squash; 2],
    model: Logistic,
}

impl StrangerOdds {
    fn fit(examples: &[Example], held_out: &[Assessment], weights: &[f64]) -> Result<Option<Self>> {
        let targets: Vec<bool> = examples.iter().map(|e| e.truth == Truth::Stranger).collect();
        if !targets.iter().zip(weights).any(|(&stranger, &weight)| stranger && weight > 0.0) {
            return Ok(None);
        }
        let raw: Vec<_> =
            examples.iter().zip(held_out).map(|(e, seen)| Self::raw(&e.evidence, seen)).collect();
        let squashes = [0, 1].map(|column| Squash::fit(raw.iter().map(|row| row[column])));
        let features = Array2::from_shape_fn((raw.len(), 2), |(row, column)| {
            squashes[column].apply(raw[row][column])
        });
        let model = Logistic::fit(features.view(), &targets, weights, &LogisticParams::default())?;
        Ok(Some(Self { squashes, model }))
    }

    fn raw(evidence: &Evidence, assessment: &Assessment) -> [f64; 2] {
        [assessment.confidence, evidence.hit().map_or(f64::NAN, |hit| hit.score)]
    }

    fn if_wrong(&self, evidence: &Evidence, assessment: &Assessment) -> f64 {
        let raw = Self::raw(evidence, assessment);
        self.model.probability(&[0, 1].map(|column| self.squashes[column].apply(raw[column])))
    }
}
