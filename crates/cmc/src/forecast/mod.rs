//! Accuracy at a larger gallery, from labelled searches of today's.

mod backtest;
mod growth;
mod open_set;
mod tail;

use rankcast_core::{Candidate, DEFAULT_SEED, Error, Evidence, Groups, Result, Truth};
use rankcast_metrics::{Bootstrap, NORMAL_95};
use serde::Serialize;

pub use self::backtest::Backtest;
use self::growth::{Growth, pooled_binomial};
pub use self::open_set::{OpenSetForecast, Rates};
use self::tail::FEWEST_GAPS;
use crate::RANKS;

/// The fewest subjects in the gallery, and the fewest among the mated probes.
const FEWEST_SUBJECTS: usize = 30;
/// The largest growth that is forecast, as a multiple of today's gallery.
const MOST_GROWTH: usize = 100;
/// The share of the forecast loss that the interval allows for a tail of the wrong form.
const MODEL_ERROR: f64 = 0.2;

/// What a forecast reads of one labelled search.
#[derive(Debug, Clone, PartialEq)]
pub struct Search {
    group: u32,
    mated: bool,
    /// The mate's best score, if it is listed.
    mate: Option<f64>,
    /// Each other subject's best template, best first.
    impostors: Vec<Candidate>,
}

impl Search {
    /// How many subjects a list should reach. Shorter ones do, with a shorter back-test.
    pub const DEPTH: usize = 200;

    /// `None` for an unlabelled probe. `group` is the same for every probe of one subject.
    pub fn of(evidence: &Evidence, truth: Truth, group: u32) -> Option<Self> {
        let mut impostors = evidence.subjects();
        impostors.truncate(Self::DEPTH);
        impostors.shrink_to_fit();
        let place = impostors.iter().position(|candidate| Some(candidate.subject) == truth.mate());
        let mate = place.map(|place| impostors.remove(place).score);
        (truth != Truth::Unlabelled).then_some(Self {
            group,
            mated: truth != Truth::Stranger,
            mate,
            impostors,
        })
    }

    /// The number of impostors that rank before the mate. A tie counts against it.
    fn above_mate(&self) -> Option<usize> {
        self.mate.map(|mate| self.impostors.partition_point(|candidate| candidate.score >= mate))
    }

    fn is_right(&self) -> bool {
        self.above_mate() == Some(0)
    }
}

fn share(searches: &[Search], test: impl Fn(&Search) -> bool) -> f64 {
    searches.iter().filter(|search| test(search)).count() as f64 / searches.len() as f64
}

/// What to forecast.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ForecastParams {
    /// The number of subjects in today's gallery.
    pub current_size: usize,
    /// The number of subjects to forecast for.
    pub gallery_size: usize,
    /// The similarity that a hit must exceed. By default, the one for an FPIR of 1% today, or of
    /// 5 or 10% where the probes are too few to show 1%.
    pub threshold: Option<f64>,
    /// The seed of the back-test and of the interval.
    pub seed: u64,
}

impl ForecastParams {
    /// From one number of subjects to another, with the default threshold and seed.
    pub fn new(current_size: usize, gallery_size: usize) -> Self {
        Self { current_size, gallery_size, threshold: None, seed: DEFAULT_SEED }
    }

    /// Refuses what no labels could support, before any search is made.
    pub fn check(&self) -> Result<()> {
        let Self { current_size: today, gallery_size: target, .. } = *self;
        if self.threshold.is_some_and(|threshold| !threshold.is_finite()) {
            Err(Error::parameter("threshold", "must be a finite score"))
        } else if target < today {
            let problem = format!(
                "{target} is smaller than today's gallery of {today} subjects; give a larger size, or measure a smaller gallery with `rankcast evaluate`"
            );
            Err(Error::parameter("gallery-size", problem))
        } else if today < FEWEST_SUBJECTS {
            Err(Error::Data(format!(
                "a gallery of {today} subjects is too small to show the tail of the impostor scores; a forecast needs {FEWEST_SUBJECTS}"
            )))
        } else {
            self.check_reach(
                today.saturating_mul(MOST_GROWTH),
                "enrol more subjects, even ones with no probes",
            )
        }
    }

    fn check_reach(&self, most: usize, cure: &str) -> Result<()> {
        let Self { current_size: today, gallery_size: target, .. } = *self;
        if target <= most {
            return Ok(());
        }
        Err(Error::Data(format!(
            "a forecast from {today} subjects to {target} extrapolates further than the data supports; ask for at most {most}, or {cure}"
        )))
    }
}

/// The accuracy expected at a larger gallery. Index 0 of each list is rank 1.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Forecast {
    /// The number of subjects forecast for.
    pub gallery_size: usize,
    /// The share of mated probes expected at rank 1.
    pub rank1: f64,
    /// Its 95% interval: the sample of subjects, the draw of the new impostors, and the model.
    pub rank1_interval: [f64; 2],
    /// The expected CMC, to rank 20 or the length of the lists.
    pub cmc: Vec<f64>,
    /// The number of subjects today.
    pub current_size: usize,
    /// The CMC measured today.
    pub current_cmc: Vec<f64>,
    /// The number of mated probes.
    pub mated: usize,
    /// Rank 1 by the pooled binomial model, for comparison.
    pub baseline_rank1: f64,
    /// The shape ξ of the impostor tails: negative if bounded, positive if heavy.
    pub tail_shape: f64,
    /// FNIR and FPIR at a threshold.
    pub open_set: OpenSetForecast,
    /// The same method tried on today's data, unless the gallery or the lists are too short.
    pub backtest: Option<Backtest>,
}

/// Forecasts by extending each search's own impostor tail. New subjects are taken to be like
/// today's, with as many templates each.
pub fn forecast(searches: Vec<Search>, params: &ForecastParams) -> Result<Forecast> {
    params.check()?;
    let sizes @ [today, target] = [params.current_size, params.gallery_size];
    let (mated, strangers): (Vec<_>, Vec<_>) =
        searches.into_iter().partition(|search| search.mated);
    let listed = check_labels(&mated, params)?;

    let ranks = RANKS.min(listed);
    let growth = Growth::fit(&mated, sizes)?;
    let within = growth.within(ranks);
    let count = mated.len() as f64;
    let cmc: Vec<f64> =
        (0..ranks).map(|rank| within.iter().map(|row| row[rank]).sum::<f64>() / count).collect();
    let measured = |rank: usize| {
        share(&mated, |search| search.above_mate().is_some_and(|above| above <= rank))
    };
    let current_cmc: Vec<f64> = (0..ranks).map(measured).collect();
    let wins: Vec<f64> = within.iter().map(|row| row[0]).collect();

    let backtest = Backtest::run(&mated, sizes, listed, params.seed);
    let tested =
        backtest.map_or(0.0, |test| test.bias_rate(today)) * (target as f64 / today as f64).ln();
    let model = tested.max(MODEL_ERROR * (current_cmc[0] - cmc[0]));
    let luck = NORMAL_95 * wins.iter().map(|win| win * (1.0 - win)).sum::<f64>().sqrt() / count;
    let sampled = Bootstrap::seeded(params.seed)
        .share(mated.iter().map(|search| search.group).zip(wins.iter().copied()));
    let [low, high] = sampled
        .map_or([0.0, 1.0], |figure| figure.interval)
        .map(|end| (end - cmc[0]).hypot(luck).hypot(model));
    Ok(Forecast {
        gallery_size: target,
        rank1: cmc[0],
        rank1_interval: [(cmc[0] - low).max(0.0), (cmc[0] + high).min(1.0)],
        cmc,
        current_size: today,
        current_cmc,
        mated: mated.len(),
        baseline_rank1: pooled_binomial(&mated, sizes),
        tail_shape: growth.tails.shape,
        open_set: OpenSetForecast::of(&mated, &strangers, &wins, sizes, params.threshold)?,
        backtest,
    })
}

/// Refuses labels that cannot support the forecast, and returns the median length of a list.
fn check_labels(mated: &[Search], params: &ForecastParams) -> Result<usize> {
    let subjects = Groups::of(mated.iter().map(|search| search.group)).count;
    if subjects < FEWEST_SUBJECTS {
        return Err(Error::Data(format!(
            "mated probes of {subjects} subjects are too few for a forecast; label probes of at least {FEWEST_SUBJECTS}"
        )));
    }
    // The chance that decides a search at the target must be one that the labels can show.
    params.check_reach(
        params.current_size.saturating_mul(subjects / 3),
        "label probes of more subjects",
    )?;
    let length = |search: &Search| search.impostors.len() + usize::from(search.mate.is_some());
    let mut lengths: Vec<usize> = mated.iter().map(length).collect();
    lengths.sort_unstable();
    if lengths.last().is_some_and(|&longest| longest > params.current_size) {
        return Err(Error::parameter("current-size", "is smaller than a candidate list"));
    }
    match lengths[lengths.len() / 2] {
        listed if listed < FEWEST_GAPS + 1 => Err(Error::Data(format!(
            "lists of {listed} subjects are too short to show the tail of the impostor scores; give at least {}, and 20 or more if you can",
            FEWEST_GAPS + 1
        ))),
        listed => Ok(listed),
    }
}

#[cfg(test)]
mod tests;
