//! What a model learned, and what it promises.

use rankcast::{FitSummary, Guarantee, Quality};

use super::comparison::{AUC, ECE, EXCESS_AURC};
use super::{BY_SUBJECT, HELD_OUT, STRANGERS, curves, decisions, share};
use crate::number::{count, counted, decimal, level, percent};
use crate::{Cell, Document, Report, Section, Series, Table};

impl Report for FitSummary {
    fn document(&self) -> Document {
        let doubts = Section::new("The most doubtful probes")
            .detail()
            .paragraph("The mated probes with the lowest held-out p_correct. Look for poor captures, of the probe or of its mate.")
            .table(decisions::answers(&self.doubtful));
        let surprises = Section::new("The surest mistakes")
            .detail()
            .paragraph("The wrong answers with the highest held-out p_correct. Check their labels, and whether a subject is enrolled twice.")
            .table(decisions::answers(&self.surest_mistakes));
        decisions::headlines(Document::new("Fitted model", answer(self)), &self.decisions)
            .headline("AUC, held out", Cell::decimal(self.held_out.auc, 3))
            .remark(self.guarantee.sentence())
            .section(
                Section::new("Decisions on held-out probes")
                    .paragraph(changes(self))
                    .paragraph(decisions::repair(self.repair.as_ref()))
                    .table(decisions::table(&self.decisions))
                    .table(levels(&self.guarantee)),
            )
            .section(quality(self, Section::new("The predictor").paragraph(lesson(self))))
            .section((!self.doubtful.is_empty()).then_some(doubts))
            .section((!self.surest_mistakes.is_empty()).then_some(surprises))
            .conventions(CONVENTIONS)
            .conventions(decisions::CONVENTIONS)
            .conventions([EXCESS_AURC])
    }
}

pub(super) const CONVENTIONS: [&str; 5] = [HELD_OUT, STRANGERS, BY_SUBJECT, AUC, ECE];

fn answer(fit: &FitSummary) -> String {
    let accepted = fit.decisions.accept;
    let all = percent(fit.top_hit_accuracy);
    match share(accepted.probes, fit.decisions.probes())
        .zip(share(accepted.correct, accepted.labelled))
    {
        Some((kept, right)) => format!(
            "The model accepts {} of held-out probes. Of those {} are right, against {all} of all top hits.",
            percent(kept),
            percent(right),
        ),
        None => format!(
            "The model gives each hit a probability, but accepts none. Of all top hits, {all} are right."
        ),
    }
}

/// What the model was fitted on.
pub(super) fn lesson(fit: &FitSummary) -> String {
    format!(
        "Fitted {} on {}: {} ({} non-mated) of {}, and {} unlabelled, against {}.",
        fit.predictor,
        fit.input,
        counted(fit.probes, "labelled probe"),
        count(fit.non_mated),
        counted(fit.subjects, "subject"),
        count(fit.traffic),
        counted(fit.entries, "template"),
    )
}

fn changes(fit: &FitSummary) -> String {
    match fit.changes {
        None => String::new(),
        Some(changes) if changes.fixed + changes.broken == 0 => {
            "The model keeps the matcher's top hits: no other answer did better on held-out probes."
                .to_owned()
        }
        Some(changes) => format!(
            "Answering with other than the top hit fixed {} and broke {}: the share that is right goes from {} to {}.",
            counted(changes.fixed, "probe"),
            count(changes.broken),
            percent(fit.top_hit_accuracy),
            percent(fit.held_out.accuracy.unwrap_or(f64::NAN)),
        ),
    }
}

/// What other error levels would accept.
fn levels(guarantee: &Guarantee) -> Table {
    let rows = guarantee.levels.iter().map(|other| {
        let chosen = other.max_error == guarantee.max_error;
        [Cell::level(other.max_error).strong(chosen), Cell::from(other.describe()).strong(chosen)]
    });
    Table::new(["Limit", "Outcome"])
        .rows(rows)
        .note("--max-error sets the limit on wrong hits among those accepted.")
}

/// Adds the held-out measures and curves to `section`.
pub(super) fn quality(fit: &FitSummary, section: Section) -> Section {
    let Quality { auc, excess_aurc, reliability, .. } = &fit.held_out;
    let ece = reliability.as_ref().map(|reliability| reliability.ece);
    let [auc, excess, ece] = [(auc, 3), (excess_aurc, 4), (&ece, 3)]
        .map(|(value, places)| decimal(value.unwrap_or(f64::NAN), places));

    let (accepted, limit) = (fit.decisions.accept, fit.guarantee.max_error);
    let chosen = share(accepted.probes, fit.decisions.probes())
        .zip(share(accepted.correct, accepted.labelled));
    let curves = [("", &fit.bands)];
    let risk = curves::risk_coverage(&curves)
        .series(chosen.map(|(kept, right)| Series::points("Accepted", [[kept, 1.0 - right]])))
        .series(Series::level(format!("Limit of {}", level(limit)), limit))
        .caption(
            "Keeping only the surest answers lowers the error among them. The band is at 95%.",
        );
    let honesty = curves::reliability(&curves)
        .caption("Ten bins of equal count, with 95% intervals. On the diagonal, a probability means what it says.");
    section
        .paragraph(format!("Held out: AUC {auc}, excess AURC {excess}, ECE {ece}."))
        .plot(risk)
        .plot(honesty)
}
