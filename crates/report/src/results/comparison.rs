//! Which predictor is best on the user's data.

use rankcast::{Compared, Comparison, Means};

use super::{BY_SUBJECT, HELD_OUT, STRANGERS, curves, group_name};
use crate::number::{counted, decimal, percent};
use crate::{Cell, Document, Report, Section, Table};

/// The decimals of an excess AURC.
const PLACES: usize = 4;
const MEASURES: [&str; 7] = ["Excess AURC", "AUC", "ECE", "All", "P=90%", "P=60%", "P=10%"];
pub(super) const AUC: &str =
    "AUC is the chance that a right answer is surer than a wrong one. 0.5 is chance.";
pub(super) const ECE: &str = "ECE, the expected calibration error, is the mean gap between p_correct and the share that is right, in 10 bins of equal count.";
pub(super) const EXCESS_AURC: &str = "Excess AURC is the area under the risk-coverage curve, less that of a perfect order. 0 is best.";

impl Report for Comparison {
    fn document(&self) -> Document {
        let mut document =
            Document::new("Predictors compared", answer(&self.predictors)).remark(format!(
                "Means over {} of {}: half the subjects train, and the others test.",
                counted(self.splits, "split"),
                counted(self.probes, "labelled probe"),
            ));
        if let Some(Compared { predictor, means, .. }) = self.predictors.first() {
            document = document
                .headline("Best predictor", predictor.to_string().into())
                .headline("Its AUC", Cell::decimal(means.auc, 3))
                .headline("Right, of all hits", Cell::percent(means.all))
                .headline("Right, at P = 90%", Cell::percent(means.p90));
        }
        let skipped = self
            .skipped
            .iter()
            .map(|skipped| format!("{}: {}.", skipped.predictor, skipped.reason));
        document
.remark(close_call(&self.predictors).unwrap_or_default())
.section(side_by_side(&self.predictors))
            .section(self.group_by.as_deref().map(|column| by_group(column, &self.predictors)))
            .section(skipped.fold(Section::new("Not run"), Section::paragraph))
            .conventions([EXCESS_AURC, AUC, ECE, HELD_OUT, STRANGERS])
            .conventions([
                "All and P are the columns of Wang and Ji's Table 5. The threshold for each P comes from the training half.",
                "Tied confidences are averaged over their orders.",
                BY_SUBJECT,
            ])
    }
}

fn answer(predictors: &[Compared]) -> String {
    let measured = predictors
        .iter()
        .filter_map(|compared| Some((compared.predictor, compared.means.excess_aurc?)));
    let written = measured.map(|(predictor, excess)| (predictor, decimal(excess, PLACES)));
    match &written.take(2).collect::<Vec<_>>()[..] {
        [] => "No predictor could be measured.".to_owned(),
        [(only, excess)] => {
            format!("The {only} predictor has an excess AURC of {excess}; 0 is a perfect order.")
        }
        [(best, low), (next, high), ..] if low == high => {
            format!("The {best} and {next} predictors are level, with an excess AURC of {low}.")
        }
        [(best, low), (next, high), ..] => format!(
            "The {best} predictor tells right hits from wrong best: its excess AURC is {low}, against {high} for {next}."
        ),
    }
}

/// A warning where the lead of the best predictor is small against its noise.
fn close_call(predictors: &[Compared]) -> Option<&'static str> {
    let [best, next] = predictors.first_chunk()?.each_ref().map(|compared| &compared.means);
    (next.excess_aurc? - best.excess_aurc? < best.excess_aurc_deviation?).then_some(
        "The lead is within the deviation between splits, so other labels could reverse it.",
    )
}

fn measures(means: &Means) -> impl Iterator<Item = Cell> {
    let mut excess = Cell::decimal(means.excess_aurc, PLACES);
    if let Some(deviation) = means.excess_aurc_deviation.filter(|&deviation| deviation > 0.0) {
        excess = excess.aside(format!("±{}", decimal(deviation, PLACES)));
    }
    let kept = [means.all, means.p90, means.p60, means.p10].map(Cell::percent);
    [excess, Cell::decimal(means.auc, 3), Cell::decimal(means.ece, 3)].into_iter().chain(kept)
}

fn side_by_side(predictors: &[Compared]) -> Section {
    let names: Vec<_> = predictors.iter().map(|compared| compared.predictor.to_string()).collect();
    let row = |(index, compared): (usize, &Compared)| {
        [Cell::from(&names[index]).strong(index == 0)]
            .into_iter()
            .chain(measures(&compared.means))
            .collect::<Vec<_>>()
    };
    let table = Table::new(["Predictor"].into_iter().chain(MEASURES))
        .rows(predictors.iter().enumerate().map(row))
        .note("± is the deviation between splits. All is the share of top hits that is right; P is that share above a threshold that keeps P of the right ones.");

    let pooled: Vec<_> = names
        .iter()
        .zip(predictors)
        .map(|(name, compared)| (name.as_str(), &compared.bands))
        .collect();
    let wrong = predictors
        .first()
        .and_then(|best| best.pooled.accuracy)
        .map_or(f64::NAN, |right| 1.0 - right);
    Section::new("Side by side")
        .table(table)
        .plot(curves::risk_coverage(&pooled).caption(format!(
            "All test halves together. Lower is better; keeping everything leaves {} wrong. The best has its 95% band.",
            percent(wrong)
        )))
        .plot(curves::reliability(&pooled).caption("Ten bins of equal count for each predictor. The best has its 95% intervals."))
}

fn by_group(column: &str, predictors: &[Compared]) -> Section {
    let mut rows: Vec<_> = (predictors.iter())
        .flat_map(|compared| compared.groups.iter().map(|group| (group, compared.predictor)))
        .collect();
    rows.sort_by_key(|(group, _)| &group.group);
    let rows = rows.into_iter().map(|(group, predictor)| {
        let names = [
            group_name(&group.group).into(),
            Cell::count(group.probes),
            predictor.to_string().into(),
        ];
        names.into_iter().chain(measures(&group.means))
    });
    let table = Table::new([column, "Probes", "Predictor"].into_iter().chain(MEASURES));
    Section::new(format!("By {column}"))
        .table(table.rows(rows).note("Every group is judged by the same models and thresholds."))
}
