//! Which predictor is best on the user's data, held out.

use std::sync::atomic::{AtomicUsize, Ordering};

use rankcast_core::DEFAULT_SEED;
use rankcast_metrics::Bands;
use rayon::prelude::*;
use serde::Serialize;

use crate::groups::breakdown;
use crate::quality::bands;
use crate::{Data, Error, Judged, Predictor, Quality, Result, Study, Trial, TrialResult, ranking};

/// The shares P of right hits to keep in Wang and Ji's Table 5.
pub const TABLE5_SHARES: [f64; 3] = [0.9, 0.6, 0.1];
/// The most splits that one comparison runs.
const MOST_SPLITS: usize = 1000;

/// What [`compare`] runs.
#[derive(Debug, Clone)]
pub struct CompareParams {
    /// The predictors; if empty, every one that the evidence allows.
    pub predictors: Vec<Predictor>,
    /// How many times the subjects are split in half.
    pub splits: usize,
    /// A column of the probes' labels to break the figures down by.
    pub group_by: Option<String>,
    /// The seed of the splits and the fits.
    pub seed: u64,
}

impl Default for CompareParams {
    fn default() -> Self {
        Self { predictors: Vec::new(), splits: 10, group_by: None, seed: DEFAULT_SEED }
    }
}

/// The predictors side by side.
#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    /// The labelled probes.
    pub probes: usize,
    /// The splits that were run.
    pub splits: usize,
    /// The predictors, lowest excess AURC first.
    pub predictors: Vec<Compared>,
    /// The predictors that could not run.
    pub skipped: Vec<Skipped>,
    /// The column that each predictor's `groups` are by.
    pub group_by: Option<String>,
}

/// A predictor that could not run.
#[derive(Debug, Clone, Serialize)]
pub struct Skipped {
    /// The predictor.
    pub predictor: Predictor,
    /// Why, and what would let it.
    pub reason: String,
}

/// One predictor's results.
#[derive(Debug, Clone, Serialize)]
pub struct Compared {
    /// The predictor.
    pub predictor: Predictor,
    /// Its means over the test halves.
    #[serde(flatten)]
    pub means: Means,
    /// Its curves over all test halves together, ordered by `p_correct`.
    pub pooled: Quality,
    /// The same curves with intervals.
    pub bands: Bands,
    /// Its means within each group, under the same models and thresholds.
    pub groups: Vec<GroupMeans>,
}

/// A predictor's means within one group of probes.
#[derive(Debug, Clone, Serialize)]
pub struct GroupMeans {
    /// The column's value.
    pub group: String,
    /// The labelled probes that have it.
    pub probes: usize,
    /// The means.
    #[serde(flatten)]
    pub means: Means,
}

/// Means over the splits on which each measure is defined.
#[derive(Debug, Clone, Serialize)]
pub struct Means {
    /// The area under the predictor's ROC.
    pub auc: Option<f64>,
    /// The excess area under the risk-coverage curve. Lower is better.
    pub excess_aurc: Option<f64>,
    /// Its standard deviation from split to split.
    pub excess_aurc_deviation: Option<f64>,
    /// The expected calibration error, in 10 bins of equal count.
    pub ece: Option<f64>,
    /// The share of all top hits that is right: Table 5's "All".
    pub all: Option<f64>,
    /// The share that is right above a threshold set to keep 90% of the training half's right hits.
    pub p90: Option<f64>,
    /// The same for 60%.
    pub p60: Option<f64>,
    /// The same for 10%.
    pub p10: Option<f64>,
}

/// Fits each predictor on half the subjects and tests it on the others, over repeated splits.
/// Unlabelled probes are traffic; test probes never are.
pub fn compare(data: &Data, params: &CompareParams) -> Result<Comparison> {
    if !(1..=MOST_SPLITS).contains(&params.splits) {
        return Err(Error::input(format!("the number of splits must be from 1 to {MOST_SPLITS}")));
    }
    let groups = breakdown(data, params.group_by.as_deref(), &(0..data.len()).collect::<Vec<_>>())?;
    let (chosen, mut skipped) = choose(data, &params.predictors)?;
    let study = Study::new(data, &chosen)?;
    let halves: Vec<_> =
        (0..params.splits).map(|repeat| study.halves(params.seed, repeat)).collect();
    let done = AtomicUsize::new(0);
    let (mut predictors, mut first_error, mut splits) = (Vec::new(), None, 0);
    for &predictor in &chosen {
        let run = |half: &rankcast_calibrate::Split| {
            data.watch().step(
                "comparing",
                done.fetch_add(1, Ordering::Relaxed),
                chosen.len() * halves.len(),
            )?;
            Ok(study.run(&Trial {
                predictor,
                train: &half.train,
                test: &half.test,
                seed: params.seed,
                ..Trial::default()
            }))
        };
        let results: Vec<_> = halves.par_iter().map(run).collect::<Result<_>>()?;
        let (trials, errors): (Vec<_>, Vec<_>) = results.into_iter().partition(Result::is_ok);
        let trials: Vec<_> = trials.into_iter().flatten().collect();
        if let Some(error) = errors.into_iter().find_map(Result::err) {
            if !error.is_input() {
                return Err(error);
            } else if trials.is_empty() {
                skipped.push(Skipped { predictor, reason: error.to_string() });
                first_error.get_or_insert(error);
                continue;
            }
            data.watch().notice(format!(
                "{predictor} ran on {} of {} splits; on the others {error}",
                trials.len(),
                halves.len()
            ));
        }
        splits = splits.max(trials.len());
        predictors.push(summarise(data, predictor, &trials, &groups, params.seed));
    }
    if let Some(error) = first_error.filter(|_| predictors.is_empty()) {
        return Err(error);
    }
    let key = |compared: &Compared| compared.means.excess_aurc.unwrap_or(f64::INFINITY);
    predictors.sort_by(|a, b| key(a).total_cmp(&key(b)));
    Ok(Comparison {
        probes: study.labelled().len(),
        splits,
        predictors,
        skipped,
        group_by: params.group_by.clone(),
    })
}

/// The predictors to run. One that was asked for by name and cannot run is an error.
fn choose(data: &Data, asked: &[Predictor]) -> Result<(Vec<Predictor>, Vec<Skipped>)> {
    let (offered, mut chosen, mut skipped) = (data.offered(), Vec::new(), Vec::new());
    for predictor in
        Predictor::ALL.into_iter().filter(|known| asked.is_empty() || asked.contains(known))
    {
        match predictor.needs(&offered, data.roster().len()) {
            Ok(_) => chosen.push(predictor),
            Err(error) if asked.is_empty() => {
                skipped.push(Skipped { predictor, reason: error.to_string() })
            }
            Err(error) => return Err(error),
        }
    }
    Ok((chosen, skipped))
}

fn summarise(
    data: &Data,
    predictor: Predictor,
    trials: &[TrialResult],
    groups: &[(String, Vec<usize>)],
    seed: u64,
) -> Compared {
    let by_probability = |search: &Judged| Judged { confidence: search.p_correct, ..*search };
    let pooled: Vec<_> = trials.iter().flat_map(|trial| &trial.test).map(by_probability).collect();
    let of_group = |(group, members): &(String, Vec<usize>)| GroupMeans {
        group: group.clone(),
        probes: members.iter().filter(|&&probe| data.probes().subject(probe).is_some()).count(),
        means: Means::of(trials, |search| members.binary_search(&search.probe).is_ok()),
    };
    Compared {
        predictor,
        means: Means::of(trials, |_| true),
        pooled: Quality::of(&pooled),
        bands: bands(data, &pooled, seed),
        groups: groups.par_iter().map(of_group).collect(),
    }
}

impl Means {
    /// The means over `trials`, of the test searches that `keep` passes.
    pub fn of(trials: &[TrialResult], keep: impl Fn(&Judged) -> bool) -> Self {
        let measure = |trial: &TrialResult| {
            let test: Vec<_> = trial.test.iter().copied().filter(&keep).collect();
            let (learned, tested) = (ranking(&trial.train), ranking(&test));
            let kept = TABLE5_SHARES
                .map(|share| tested.kept_above(learned.threshold_keeping(share)?).accuracy);
            (Quality::of(&test), kept)
        };
        let measured: Vec<_> = trials.iter().map(measure).collect();
        let of = |pick: &dyn Fn(&Quality) -> Option<f64>| {
            mean(measured.iter().filter_map(|(quality, _)| pick(quality)))
        };
        let [p90, p60, p10] =
            [0, 1, 2].map(|column| mean(measured.iter().filter_map(|(_, kept)| kept[column])));
        let excess_aurc = of(&|quality| quality.excess_aurc);
        Self {
            auc: of(&|quality| quality.auc),
            excess_aurc,
            excess_aurc_deviation: of(&|quality| {
                Some((quality.excess_aurc? - excess_aurc?).powi(2))
            })
            .map(f64::sqrt),
            ece: of(&|quality| Some(quality.reliability.as_ref()?.ece)),
            all: of(&|quality| quality.accuracy),
            p90,
            p60,
            p10,
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0u32, 0.0), |(count, sum), value| (count + 1, sum + value));
    (count > 0).then(|| sum / f64::from(count))
}
