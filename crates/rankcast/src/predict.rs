//! Which of these hits to believe.

use rankcast_calibrate::{Decision, DriftReport, DriftTally, Guarantee, Verdict};
use rankcast_core::{Assessment, Evidence, Needs, Truth};
use rankcast_io::{Cell, Kind};
use serde::Serialize;

use crate::{Data, Model, RepairSummary, Result, Retried, Tally};

/// The columns that every prediction has.
const COLUMNS: [(&str, Kind); 5] = [
    ("probe", Kind::Text),
    ("subject", Kind::Text),
    ("score", Kind::Number),
    ("p_correct", Kind::Number),
    ("decision", Kind::Text),
];

/// The answer to one search, and whether to believe it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Prediction {
    /// The probe's id.
    pub probe: String,
    /// The answer: the matcher's top hit, unless the model re-ranks or repairs. Absent without any score.
    pub subject: Option<String>,
    /// The answer's score, in the units of the input.
    pub score: Option<f64>,
    /// The probability that the answer is right.
    pub p_correct: f64,
    /// What to do with the answer.
    pub decision: Decision,
    /// What repair did, if the model repairs.
    pub repair: Option<Retried>,
}

impl Prediction {
    pub(crate) fn of(
        data: &Data,
        probe: usize,
        evidence: &Evidence,
        assessment: &Assessment,
        verdict: Verdict,
    ) -> Self {
        let answer = assessment.reranked.or(evidence.hit());
        Self {
            probe: data.probes().ids().get(probe).to_owned(),
            subject: answer.map(|answer| data.roster().subject_name(answer.subject).to_owned()),
            score: answer.map(|answer| data.shown(answer.score)),
            p_correct: verdict.p_correct,
            decision: verdict.decision,
            repair: None,
        }
    }

    /// The row under [`Model::columns`].
    pub fn cells(&self) -> Vec<Cell<'_>> {
        let cells = [
            Cell::Text(&self.probe),
            self.subject.as_deref().map_or(Cell::Empty, Cell::Text),
            self.score.map_or(Cell::Empty, Cell::Number),
            Cell::Number(self.p_correct),
            Cell::Text(self.decision.name()),
        ];
        cells.into_iter().chain(self.repair.iter().flat_map(Retried::cells)).collect()
    }
}

/// A run of predictions as a whole.
#[derive(Debug, Clone, Serialize)]
pub struct PredictSummary {
    /// The searches by decision.
    pub decisions: Tally,
    /// What `accept` promises.
    pub guarantee: Guarantee,
    /// Whether the traffic differs from what the model was fitted on. The guarantee then lapses.
    pub drift: DriftReport,
    /// The cost of repair, if the model repairs.
    pub repair: Option<RepairSummary>,
}

impl Model {
    /// The names and kinds of a prediction's [cells](Prediction::cells).
    pub fn columns(&self) -> Vec<(&'static str, Kind)> {
        let added =
            self.repair.iter().flat_map(|_| Retried::columns(self.origin.matcher.is_some()));
        COLUMNS.into_iter().chain(added).collect()
    }

    /// A prediction for each probe, in order.
    pub fn predict(&self, data: &Data) -> Result<(Vec<Prediction>, PredictSummary)> {
        let mut predictions = Vec::with_capacity(data.len());
        let summary = self.predict_each(data, |prediction| {
            predictions.push(prediction);
            Ok(())
        })?;
        Ok((predictions, summary))
    }

    /// Hands each prediction to `visit` as it is made, so that memory stays flat.
    pub fn predict_each(
        &self,
        data: &Data,
        mut visit: impl FnMut(Prediction) -> Result<()>,
    ) -> Result<PredictSummary> {
        let bound = self.bind(data)?;
        let data = &bound.data;
        let (mut decisions, mut traffic) = (Tally::default(), DriftTally::default());
        let mut repair = self.repair.as_ref().map(RepairSummary::new);
        bound.answer(Needs::default(), |probes, block, answers| {
            for ((&probe, evidence), repaired) in probes.iter().zip(block).zip(answers) {
                let assessment = &repaired.assessment;
                repair.iter_mut().for_each(|summary| summary.add(repaired));
                let verdict = self.decide(evidence, assessment);
                self.drift.observe(&mut traffic, evidence, assessment);
                decisions.add(verdict, is_right(data.truth(probe), evidence, assessment));
                let repair = repair.as_ref().map(|_| Retried::new(data, probe, evidence, repaired));
                visit(Prediction {
                    repair,
                    ..Prediction::of(data, probe, evidence, assessment, verdict)
                })?;
            }
            Ok(())
        })?;
        let drift = self.drift.report(&traffic);
        drift.warning().into_iter().for_each(|text| data.watch().notice(text));
        Ok(PredictSummary { decisions, guarantee: self.guarantee().clone(), drift, repair })
    }

    /// The probability and the decision. Scores on a plainly different scale get `review`.
    pub(crate) fn decide(&self, evidence: &Evidence, assessment: &Assessment) -> Verdict {
        let verdict = self.rule.decide(evidence, assessment);
        if self.drift.is_off_scale(evidence) { verdict.withheld() } else { verdict }
    }
}

fn is_right(truth: Truth, evidence: &Evidence, assessment: &Assessment) -> Option<bool> {
    (truth != Truth::Unlabelled).then(|| assessment.is_right(evidence, truth))
}
