//! Table 3: the CMC of unlabelled probes, predicted from a labelled fifth of their set.

use rankcast::calibrate::subject_folds;
use rankcast::metrics::Outcome;
use rankcast::{Data, DecisionParams, Error, EstimateParams, Evidence, FitParams, Needs, Result};
use rankcast_cmc::{Em, EmTally};
use rankcast_report::{Cell, Document, Report, Section, Table, number};
use serde::Serialize;

use super::published;
use crate::{Lab, ProbeSet, Reproduction, Source};

/// The ranks of the table.
const RANKS: [usize; 3] = [1, 5, 15];
/// The deepest of them.
const LAST_RANK: usize = RANKS[2];
/// One part in this many is labelled.
const PARTS: usize = 5;

/// Actual against predicted recognition rates.
#[derive(Debug, Clone, Serialize)]
pub struct Table3 {
    /// What it was measured on.
    pub source: Source,
    /// How many labelled fifths were drawn from each set.
    pub draws: usize,
    /// A row for each probe set and rank.
    pub rows: Vec<Table3Row>,
    /// The mean of the rows' errors for the paper's EM.
    pub em_error: Option<f64>,
    /// The same for rankcast's calibrated estimate.
    pub calibrated_error: Option<f64>,
}

/// One rank of one probe set.
#[derive(Debug, Clone, Serialize)]
pub struct Table3Row {
    /// The probe set.
    pub set: String,
    /// The rank.
    pub rank: usize,
    /// The measured rate on the unlabelled four fifths, averaged over the draws.
    pub actual: Option<f64>,
    /// What the paper's EM predicts.
    pub em: Predicted,
    /// What `rankcast estimate` predicts.
    pub calibrated: Predicted,
}

/// One method's predictions, over the draws on which it gave one.
#[derive(Debug, Clone, Serialize)]
pub struct Predicted {
    /// Their number.
    pub draws: usize,
    /// The mean prediction.
    pub mean: Option<f64>,
    /// The mean absolute error.
    pub error: Option<f64>,
}

/// Three curves of one draw. A method that refused the draw has an empty one.
struct Draw {
    actual: Vec<f64>,
    em: Vec<f64>,
    calibrated: Vec<f64>,
}

/// Section 5.2's protocol. Within each set, a fifth of the subjects is labelled and the CMC of the
/// others is predicted. Each split gives five draws.
pub fn table3(lab: &Lab<'_>) -> Result<Table3> {
    let groups = lab.data.probes().groups();
    let needs = Needs { stats: true, ..Needs::list(LAST_RANK + 1) };
    let evidence = lab.data.evidence(&Vec::from_iter(0..lab.data.len()), &needs)?;
    let (gallery, probes) = (lab.data.gallery(), lab.data.probes().clone());
    let data = Data::from_samples(gallery, &lab.images, probes, &lab.quiet_watch())?;
    let mut rows = Vec::new();
    for set in &lab.sets {
        let subjects: Vec<_> = set.probes.iter().map(|&probe| groups[probe]).collect();
        let mut draws = Vec::new();
        for split in 0..lab.setup.splits {
            let parts = subject_folds(&subjects, PARTS, lab.setup.seed.wrapping_add(split.into()));
            for part in 0..PARTS {
                lab.watch().step("estimating", 0, 0)?;
                draws
                    .push(Draw::of(&data, &evidence, set, lab.setup.seed, |at| parts[at] == part)?);
            }
        }
        rows.extend(RANKS.map(|rank| Table3Row {
            set: set.name.clone(),
            rank,
            actual: mean(draws.iter().filter_map(|draw| draw.actual.get(rank - 1).copied())),
            em: Predicted::of(&draws, rank, |draw| &draw.em),
            calibrated: Predicted::of(&draws, rank, |draw| &draw.calibrated),
        }));
    }
    if rows.iter().all(|row| row.em.draws + row.calibrated.draws == 0) {
        return Err(Error::Input(
            "no probe set is large enough to learn from a fifth of it; give more probes".to_owned(),
        ));
    }
    Ok(Table3 {
        source: lab.source.clone(),
        draws: PARTS * usize::from(lab.setup.splits),
        em_error: mean(rows.iter().filter_map(|row| row.em.error)),
        calibrated_error: mean(rows.iter().filter_map(|row| row.calibrated.error)),
        rows,
    })
}

impl Draw {
    /// `is_labelled` is asked of each position in the set.
    fn of(
        data: &Data,
        evidence: &[Evidence],
        set: &ProbeSet,
        seed: u64,
        is_labelled: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let [labelled, rest] = [true, false].map(|wanted| {
            let part = (0..set.probes.len()).filter(|&at| is_labelled(at) == wanted);
            part.map(|at| set.probes[at]).collect::<Vec<_>>()
        });
        let outcome =
            |probe: usize| Outcome::of(&evidence[probe], data.truth(probe), 0, data.roster());
        let actual =
            |rank| mean(rest.iter().map(|&probe| f64::from(outcome(probe).is_within(rank))));
        let em = || -> Result<_> {
            let known =
                labelled.iter().map(|&probe| (&evidence[probe], outcome(probe).is_within(1)));
            let mut tally = EmTally::default();
            rest.iter().for_each(|&probe| tally.observe(&evidence[probe], LAST_RANK));
            Ok(Em::fit(known)?.curve(&tally)?.cmc)
        };
        let calibrated = || {
            let decisions = DecisionParams { closed_set: true, ..DecisionParams::default() };
            let params = FitParams { decisions, seed, ..FitParams::default() };
            let (model, _) = rankcast::fit(&data.select(&labelled), &params)?;
            Ok(model.estimate(&data.select(&rest), &EstimateParams::default())?.cmc)
        };
        let unless_refused = |curve: Result<Vec<f64>>| match curve {
            Err(error) if error.is_input() => Ok(Vec::new()),
            other => other,
        };
        Ok(Self {
            actual: (1..=LAST_RANK).map_while(actual).collect(),
            em: unless_refused(em())?,
            calibrated: unless_refused(calibrated())?,
        })
    }
}

impl Predicted {
    fn of(draws: &[Draw], rank: usize, curve: fn(&Draw) -> &[f64]) -> Self {
        let pair = |draw: &Draw| Some((*curve(draw).get(rank - 1)?, *draw.actual.get(rank - 1)?));
        let pairs = draws.iter().filter_map(pair);
        Self {
            draws: pairs.clone().count(),
            mean: mean(pairs.clone().map(|(predicted, _)| predicted)),
            error: mean(pairs.map(|(predicted, actual)| (predicted - actual).abs())),
        }
    }
}

fn mean(values: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    rankcast_core::RowStats::of(values).map(|stats| stats.mean)
}

fn points(error: Option<f64>) -> String {
    number::decimal(100.0 * error.unwrap_or(f64::NAN), 1)
}

impl Report for Table3 {
    fn document(&self) -> Document {
        let answer = format!(
            "With a fifth of a set labelled, Wang and Ji's EM predicts the recognition rate of the \
             rest with a mean error of {} points, and rankcast's calibrated estimate with one of {}.",
            points(self.em_error),
            points(self.calibrated_error)
        );
        let cell = |predicted: &Predicted| {
            let fewer = format!("; {} draws", predicted.draws);
            let fewer = if predicted.draws < self.draws { &fewer } else { "" };
            Cell::percent(predicted.mean).aside(points(predicted.error) + fewer)
        };
        let table = Table::new(["Set", "Rank", "Actual", "EM", "Calibrated"])
            .rows(self.rows.iter().map(|row| {
                let (rank, actual) = (Cell::count(row.rank), Cell::percent(row.actual));
                [row.set.as_str().into(), rank, actual, cell(&row.em), cell(&row.calibrated)]
            }))
            .note(format!(
                "Means over {} draws of the labelled subjects; a method may refuse a draw with too \
                 few probes or failures. In brackets: the mean absolute error, in points.",
                self.draws
            ));
        self.source
            .document("Wang and Ji, Table 3", answer)
            .section(Section::new("Table 3: actual and predicted recognition rate").table(table))
            .section(published::table3())
    }
}

impl Reproduction for Table3 {
    const NAME: &'static str = "table3";
}
