//! Table 5 and Figure 6: recognition once the searches predicted to fail are set aside.

use rankcast::metrics::{Cmc, Outcome, Ranking};
use rankcast::{Judged, Predictor, Result, TABLE5_SHARES, TrialResult, ranking};
use rankcast_report::{Axis, Cell, Document, Plot, Report, Section, Series, Table, number};
use serde::Serialize;

use super::published;
use super::validation::{PREDICTORS, Validation};
use crate::output::figure_section;
use crate::{Lab, ProbeSet, Reproduction, Source};

/// The last rank of Figure 6.
const RANKS: usize = 20;

/// Rank 1 with and without performance prediction.
#[derive(Debug, Clone, Serialize)]
pub struct Table5 {
    /// What it was measured on.
    pub source: Source,
    /// How many fits each predictor had: two for each split.
    pub fits: usize,
    /// A row for each probe set and predictor, and then for their union.
    pub rows: Vec<Table5Row>,
}

/// One predictor on one probe set. Shares are over the test halves of all fits together.
#[derive(Debug, Clone, Serialize)]
pub struct Table5Row {
    /// The probe set.
    pub set: String,
    /// The predictor.
    pub predictor: Predictor,
    /// Rank 1 of all its searches.
    pub all: Option<f64>,
    /// Rank 1 of those kept at P = 90%, unless none is.
    pub p90: Option<f64>,
    /// The same at P = 60%.
    pub p60: Option<f64>,
    /// The same at P = 10%.
    pub p10: Option<f64>,
    /// The CMC of all its searches.
    #[serde(skip)]
    pub unscreened: Cmc,
    /// What is kept at each P.
    pub screened: [Screened; 3],
}

/// The searches that pass the threshold for one P.
#[derive(Debug, Clone, Serialize)]
pub struct Screened {
    /// The share of the training half's right hits that the threshold keeps.
    pub p: f64,
    /// The share of this set's right hits that it kept in testing.
    pub p_reached: Option<f64>,
    /// The share of this set's searches that it kept.
    pub kept: f64,
    /// The 95% interval of their rank 1, resampled by subject.
    pub interval: Option<[f64; 2]>,
    /// Their CMC; index 0 is rank 1.
    pub cmc: Vec<f64>,
}

/// Section 5.2's protocol. Each predictor is fitted to half of the subjects, over all probe sets.
/// That half also gives one threshold for each P, and the other half is tested.
pub fn table5(lab: &Lab<'_>) -> Result<Table5> {
    let validation = Validation::new(lab)?;
    let (data, groups) = (&lab.data, lab.data.probes().groups());
    let outcome = |probe: usize| {
        let evidence = validation.study.evidence(probe)?;
        Some(Outcome::of(evidence, data.truth(probe), groups[probe], data.roster()))
    };
    let outcomes: Vec<_> = (0..data.len()).map(outcome).collect();
    let cmc = |probes: &mut dyn Iterator<Item = usize>| {
        let outcomes: Vec<_> = probes.filter_map(|probe| outcomes[probe]).collect();
        Cmc::of(&outcomes, RANKS, &lab.bootstrap())
    };
    let mut passes = Vec::new();
    for predictor in PREDICTORS {
        let trials = validation.intra_set(predictor)?;
        passes.push((predictor, TABLE5_SHARES.map(|share| (share, passing(&trials, share)))));
    }

    let mut rows = Vec::new();
    for set in lab.sets_and_all() {
        let unscreened = cmc(&mut set.probes.iter().copied());
        for (predictor, passes) in &passes {
            let screened = passes.each_ref().map(|(p, passes)| {
                let own = passes.iter().filter(|(search, _)| set.contains(search.probe));
                let verdicts = own.clone().map(|(search, pass)| (f64::from(*pass), search.correct));
                let kept = Ranking::new(verdicts).kept_above(0.5);
                let cmc = cmc(&mut own.filter(|(_, pass)| *pass).map(|(search, _)| search.probe));
                Screened {
                    p: *p,
                    p_reached: kept.correct_kept,
                    kept: kept.coverage,
                    interval: cmc.intervals.first().copied(),
                    cmc: cmc.rates,
                }
            });
            let [p90, p60, p10] = screened.each_ref().map(|kept| kept.cmc.first().copied());
            rows.push(Table5Row {
                set: set.name.clone(),
                predictor: *predictor,
                all: unscreened.rates.first().copied(),
                p90,
                p60,
                p10,
                unscreened: unscreened.clone(),
                screened,
            });
        }
    }
    Ok(Table5 { source: lab.source.clone(), fits: 2 * usize::from(lab.setup.splits), rows })
}

/// Every tested search, and whether it passes the threshold that keeps `share` of the right hits
/// that its predictor was fitted to.
fn passing(trials: &[TrialResult], share: f64) -> Vec<(Judged, bool)> {
    let of_trial = |trial: &TrialResult| {
        let threshold = ranking(&trial.train).threshold_keeping(share).unwrap_or(f64::INFINITY);
        trial.test.iter().map(|search| (*search, search.confidence > threshold)).collect::<Vec<_>>()
    };
    trials.iter().flat_map(of_trial).collect()
}

impl Table5 {
    /// The row of a set and a predictor.
    pub fn row(&self, set: &str, predictor: Predictor) -> Option<&Table5Row> {
        self.rows.iter().find(|row| row.set == set && row.predictor == predictor)
    }

    fn table(&self, first: &[&str], cells: impl Fn(&Table5Row) -> Vec<Cell>) -> Table {
        let names = ["Set", "Predictor"].iter().chain(first).map(ToString::to_string);
        let row = |row: &Table5Row| {
            [row.set.as_str().into(), row.predictor.name().into()].into_iter().chain(cells(row))
        };
        Table::new(names.chain(TABLE5_SHARES.map(label))).rows(self.rows.iter().map(row))
    }
}

fn label(p: f64) -> String {
    format!("P = {}", number::level(p))
}

impl Report for Table5 {
    fn document(&self) -> Document {
        let [svm, trust] = PREDICTORS.map(|predictor| self.row(ProbeSet::ALL, predictor));
        let shown = |share: Option<f64>| number::percent(share.unwrap_or(f64::NAN));
        let answer = format!(
            "The matcher's top hit is right in {} of searches. Set aside those predicted to fail, \
             keeping P = 90% of the right hits, and it is right in {} with Wang and Ji's predictor \
             (svm) and {} with rankcast's (trust).",
            shown(svm.and_then(|row| row.all)),
            shown(svm.and_then(|row| row.p90)),
            shown(trust.and_then(|row| row.p90)),
        );
        let rank1 = self.table(&["All"], |row| {
            let kept =
                |kept: &Screened| Cell::percent(kept.cmc.first().copied()).within(kept.interval);
            [Cell::percent(row.all)].into_iter().chain(row.screened.iter().map(kept)).collect()
        });
        let rank1 = rank1.note(format!(
            "Half of the subjects fit the predictor and its threshold for each P, and the others are \
             tested; {} fits. In brackets: 95% intervals, resampled by subject.",
            self.fits
        ));
        let reached = self.table(&[], |row| {
            let reached =
                |kept: &Screened| Cell::percent(kept.p_reached).aside(number::percent(kept.kept));
            row.screened.iter().map(reached).collect()
        });
        let reached =
            reached.note("One threshold serves all sets, so a harder set keeps less than P.");
        self.source
            .document("Wang and Ji, Table 5", answer)
            .section(
                Section::new("Table 5: rank 1 with and without performance prediction")
                    .table(rank1),
            )
            .section(
                Section::new("The P reached (and the share of all searches kept)").table(reached),
            )
            .section(published::table5())
            .section(figure_section("Figure 6", self))
    }
}

impl Reproduction for Table5 {
    const NAME: &'static str = "table5";

    fn figures(&self) -> Vec<(String, Plot)> {
        let curve = |name: String, rates: &[f64]| {
            Series::line(name, (1u32..).zip(rates).map(|(rank, &rate)| [f64::from(rank), rate]))
        };
        let figure = |rows: &[Table5Row]| {
            let first = rows.first()?;
            let mut plot = Plot::new(
                self.source.titled(&format!("Figure 6: CMC of {}", first.set)),
                Axis::linear("Rank").whole(),
                Axis::linear("Recognition rate").percent().including([1.0]),
            )
            .caption("The CMC of the searches that are kept, beside that of all searches.")
            .series(curve("No prediction".to_owned(), &first.unscreened.rates));
            for row in rows {
                let shown = if row.predictor == Predictor::Svm { 3 } else { 1 };
                for kept in &row.screened[..shown] {
                    let name = format!("{}, {}", row.predictor, label(kept.p));
                    plot = plot.series(curve(name, &kept.cmc));
                }
            }
            Some((format!("figure6-{}", first.set), plot))
        };
        self.rows.chunk_by(|a, b| a.set == b.set).filter_map(figure).collect()
    }
}
