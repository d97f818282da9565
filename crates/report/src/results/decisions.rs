//! What was decided about a run of searches.

use rankcast::{Decided, Decision, LabelledPrediction, PredictSummary, RepairSummary, Tally};

use super::share;
use crate::number::{count, counted, percent};
use crate::{Cell, Document, Report, Section, Table};

pub(super) const CONVENTIONS: [&str; 3] = [
    "The guarantee covers accept. Review means that the hit should be checked, and unknown that the probe is probably not enrolled.",
    "p_correct is the probability that the answer is right, on traffic like the labelled probes. It is not an identification.",
    "A tied top hit is never accepted.",
];

impl Report for PredictSummary {
    fn document(&self) -> Document {
        headlines(Document::new("Decisions", answer(&self.decisions)), &self.decisions)
            .remark(promise(self))
            .remark(repair(self.repair.as_ref()))
            .section(
                Section::new("By decision")
                    .detail()
                    .explanation(self.drift.warning().unwrap_or_default())
                    .table(table(&self.decisions)),
            )
            .conventions(CONVENTIONS)
    }
}

/// What repair cost; empty if there was none.
pub(super) fn repair(summary: Option<&RepairSummary>) -> String {
    summary.map_or_else(String::new, |summary| {
        format!(
            "Repair ({}) retried {} and changed {}, at {:.1} matcher calls a probe.",
            summary.strategy,
            counted(summary.retried, "probe"),
            counted(summary.changed, "answer"),
            summary.mean_calls(),
        )
    })
}

fn answer(tally: &Tally) -> String {
    format!(
        "Of {}, {} accepted ({}), {} for review and {} unknown.",
        counted(tally.probes(), "probe"),
        count(tally.accept.probes),
        percent(share(tally.accept.probes, tally.probes()).unwrap_or(f64::NAN)),
        count(tally.review.probes),
        count(tally.unknown.probes),
    )
}

/// What `accept` promises on this traffic.
pub(super) fn promise(summary: &PredictSummary) -> String {
    if summary.drift.drifted && summary.guarantee.accepted.is_some() {
        return "The traffic has drifted from the labelled probes, so the guarantee lapses."
            .to_owned();
    }
    summary.guarantee.sentence()
}

/// Sets the share of each decision large.
pub(super) fn headlines(document: Document, tally: &Tally) -> Document {
    let kinds =
        [("Accepted", tally.accept), ("For review", tally.review), ("Unknown", tally.unknown)];
    kinds.into_iter().fold(document, |document, (label, decided)| {
        document.headline(
            label,
            Cell::percent(share(decided.probes, tally.probes()))
                .aside(counted(decided.probes, "probe")),
        )
    })
}

pub(super) fn table(tally: &Tally) -> Table {
    let labelled = tally.each().iter().any(|(_, decided)| decided.labelled > 0);
    let row = |(decision, decided): (Decision, Decided)| {
        let right = labelled.then(|| Cell::percent(share(decided.correct, decided.labelled)));
        let expected = Cell::percent(decided.expected_correct / decided.probes as f64);
        let of_all = Cell::percent(share(decided.probes, tally.probes()));
        [decision.name().into(), Cell::count(decided.probes), of_all, expected]
            .into_iter()
            .chain(right)
    };
    let header = ["Decision", "Probes", "Share", "Expected right"]
        .into_iter()
        .chain(labelled.then_some("Truly right"));
    Table::new(header).rows(tally.each().map(row))
}

/// Single answers, each beside the subject that the probe shows if that one is enrolled.
pub(super) fn answers(answers: &[LabelledPrediction]) -> Table {
    let row = |LabelledPrediction { prediction, truth }: &LabelledPrediction| -> [Cell; 6] {
        let right = truth.is_some() && *truth == prediction.subject;
        [
            prediction.probe.as_str().into(),
            prediction.subject.as_deref().unwrap_or("(none)").into(),
            Cell::probability(prediction.p_correct),
            prediction.decision.name().into(),
            truth.as_deref().unwrap_or("(stranger)").into(),
            if right { "right" } else { "wrong" }.into(),
        ]
    };
    Table::new(["Probe", "Answer", "p_correct", "Decision", "Truth", "Outcome"])
        .rows(answers.iter().map(row))
}
