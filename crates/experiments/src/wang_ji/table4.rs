//! Table 4 and Figure 5: the errors of the predictor itself.

use rankcast::metrics::Ranking;
use rankcast::{Predictor, Result, TrialResult};
use rankcast_report::{Axis, Cell, Document, Plot, Report, Section, Series, Table, number};
use serde::Serialize;

use super::published;
use super::validation::{PREDICTORS, Validation};
use crate::output::figure_section;
use crate::{Lab, ProbeSet, Reproduction, Source};

pub(super) const COLUMNS: [&str; 4] = ["Intra-set 1", "Intra-set 2", "Inter-set 1", "Inter-set 2"];

/// Where the ROC is read. The paper gives two points of each curve, mostly near these.
const FALSE_ALARMS: [f64; 2] = [0.10, 0.16];

/// False alarms and positive errors under intra-set and inter-set validation.
#[derive(Debug, Clone, Serialize)]
pub struct Table4 {
    /// What it was measured on.
    pub source: Source,
    /// The set that inter-set validation puts against all the others: the manifest's first.
    pub lone_set: Option<String>,
    /// A row for each probe set and predictor, and then for their union.
    pub rows: Vec<Table4Row>,
}

/// One predictor on one probe set. A result is absent without both right and wrong top hits.
#[derive(Debug, Clone, Serialize)]
pub struct Table4Row {
    /// The probe set.
    pub set: String,
    /// The predictor.
    pub predictor: Predictor,
    /// Fitted to all sets.
    pub intra_set: Option<Validated>,
    /// Fitted to other sets than the one tested.
    pub inter_set: Option<Validated>,
}

/// A predictor's ROC, over the test halves of all fits together.
#[derive(Debug, Clone, Serialize)]
pub struct Validated {
    /// The area under it.
    pub auc: f64,
    /// Its points at false alarm rates of at most 10% and 16%.
    pub points: [Errors; 2],
    /// `[false alarm rate, 1 - positive error rate]`.
    #[serde(skip)]
    roc: Vec<[f64; 2]>,
}

/// The errors of a predictor at one threshold (equation 7).
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Errors {
    /// The share of the wrong top hits that is predicted right.
    pub false_alarm: f64,
    /// The share of the right top hits that is predicted wrong.
    pub positive_error: f64,
    /// The share of all top hits that is predicted wrongly.
    pub overall: f64,
}

/// Section 5.2's two validations. Intra-set is that of Table 5. Inter-set fits to the first probe
/// set and tests on the others, and the reverse, as the paper does with FB against FC and Dup1.
/// Both keep the subjects of a fit out of its test.
pub fn table4(lab: &Lab<'_>) -> Result<Table4> {
    let validation = Validation::new(lab)?;
    let lone_set = lab.sets.first().filter(|_| lab.sets.len() > 1);
    let mut fits = Vec::new();
    for predictor in PREDICTORS {
        let intra = validation.intra_set(predictor)?;
        let inter = match lone_set.map(|set| validation.inter_set(predictor, set)).transpose() {
            Err(error) if error.is_input() => {
                lab.watch().notice(format!("no inter-set validation of {predictor}: {error}"));
                None
            }
            other => other?,
        };
        fits.push((predictor, intra, inter.unwrap_or_default()));
    }
    let rows = lab.sets_and_all().flat_map(|set| {
        fits.iter().map(|(predictor, intra, inter)| Table4Row {
            set: set.name.clone(),
            predictor: *predictor,
            intra_set: Validated::on(set, intra),
            inter_set: Validated::on(set, inter),
        })
    });
    Ok(Table4 {
        source: lab.source.clone(),
        lone_set: lone_set.map(|set| set.name.clone()),
        rows: rows.collect(),
    })
}

impl Validated {
    /// Fits are pooled by `p_correct`, the one scale that they share.
    fn on(set: &ProbeSet, trials: &[TrialResult]) -> Option<Self> {
        let tested = trials.iter().flat_map(|trial| &trial.test);
        let own = tested.filter(|search| set.contains(search.probe));
        Self::of(&own.map(|search| (search.p_correct, search.correct)).collect::<Vec<_>>())
    }

    fn of(answers: &[(f64, bool)]) -> Option<Self> {
        let ranking = Ranking::new(answers.iter().copied());
        // Turned round, what a threshold keeps is what the predictor rejects.
        let doubts = Ranking::new(answers.iter().map(|&(sure, right)| (-sure, !right)));
        let right = ranking.accuracy()?;
        let [low, high] = FALSE_ALARMS.map(|most| {
            let rejected = doubts.kept_above(doubts.threshold_keeping(1.0 - most)?);
            let (false_alarm, positive_error) =
                (1.0 - rejected.correct_kept?, rejected.wrong_kept?);
            let overall = right * positive_error + (1.0 - right) * false_alarm;
            Some(Errors { false_alarm, positive_error, overall })
        });
        Some(Self { auc: ranking.auc()?, points: [low?, high?], roc: ranking.roc() })
    }
}

impl Report for Table4 {
    fn document(&self) -> Document {
        let [svm, trust] = PREDICTORS.map(|predictor| {
            let all = self.rows.iter().rfind(|row| row.predictor == predictor);
            let point = all.and_then(|row| Some(row.intra_set.as_ref()?.points[0]));
            number::percent(point.map_or(f64::NAN, |point| point.positive_error))
        });
        let answer = format!(
            "Set to let {} of the wrong top hits through, Wang and Ji's predictor (svm) rejects \
             {svm} of the right ones, and rankcast's (trust) {trust}.",
            number::level(FALSE_ALARMS[0])
        );
        let cells = |validated: &Option<Validated>| {
            [0, 1].map(|at| match validated.as_ref().map(|validated| validated.points[at]) {
                Some(point) => {
                    Cell::percent(point.positive_error).aside(number::percent(point.false_alarm))
                }
                None => Cell::percent(None),
            })
        };
        let inter = match &self.lone_set {
            Some(set) => format!("inter-set, to `{set}` for testing the others, and the reverse"),
            None => "inter-set needs a second set".to_owned(),
        };
        let table = Table::new(["Set", "Predictor"].into_iter().chain(COLUMNS))
            .rows(self.rows.iter().map(|row| {
                let names = [row.set.as_str(), row.predictor.name()].map(Cell::from);
                [names, cells(&row.intra_set), cells(&row.inter_set)].concat()
            }))
            .note(format!(
                "Two points of each ROC. A positive error rejects a right top hit, and a false \
                 alarm passes a wrong one. Intra-set, a predictor is fitted to all sets; {inter}."
            ));
        self.source
            .document("Wang and Ji, Table 4", answer)
            .section(
                Section::new("Table 4: positive error rate (at this false alarm rate)")
                    .table(table),
            )
            .section(published::table4())
            .section(figure_section("Figure 5", self))
    }
}

impl Reproduction for Table4 {
    const NAME: &'static str = "table4";

    fn figures(&self) -> Vec<(String, Plot)> {
        let curve = |row: &Table4Row| {
            let points = row.intra_set.as_ref()?.roc.iter();
            Some(Series::line(&row.set, points.map(|&[alarms, passed]| [alarms, 1.0 - passed])))
        };
        let figure = |predictor: Predictor| {
            let own = self.rows.iter().filter(|row| row.predictor == predictor);
            let plot = Plot::new(
                self.source.titled(&format!("Figure 5: ROC of {predictor}")),
                Axis::linear("False alarm rate").percent(),
                Axis::linear("Positive error rate").percent(),
            )
            .caption("Intra-set validation. The closer to the lower left corner, the better.")
            .all_series(own.filter(|row| row.set != ProbeSet::ALL).filter_map(curve));
            (format!("figure5-{predictor}"), plot)
        };
        PREDICTORS.map(figure).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_roc_is_read_in_the_papers_terms() {
        // Ten wrong hits at 0, 1, ... 9, and five right ones.
        let wrong = (0..10).map(|sure| (f64::from(sure), false));
        let right = [3.5, 7.5, 8.5, 10.0, 11.0].map(|sure| (sure, true));
        let validated = Validated::of(&wrong.chain(right).collect::<Vec<_>>()).unwrap();
        let Errors { false_alarm, positive_error, overall } = validated.points[0];
        for (found, expected) in [(false_alarm, 0.1), (positive_error, 0.4), (overall, 0.2)] {
            assert!((found - expected).abs() < 1e-12, "{found} for {expected}");
        }
        assert!(Validated::of(&right).is_none());
    }
}
