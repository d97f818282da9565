//! Accuracy at a larger gallery.

use rankcast_cmc::{Forecast, Rates, Search};
use rankcast_core::{DEFAULT_SEED, Needs, survey};
use rayon::prelude::*;

use crate::{Data, Error, Result};

/// The most labelled probes that are read. More would be lost in the error of the model.
const MOST_PROBES: usize = 20_000;
/// The least part of the gallery that candidate lists must name for its size to be known.
const LEAST_SEEN: f64 = 0.9;

/// What [`forecast`] is asked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ForecastParams {
    /// The number of subjects to forecast for.
    pub gallery_size: usize,
    /// The number of subjects today, for candidate lists that do not name them all.
    pub current_size: Option<usize>,
    /// The score that a hit must pass, in the units of the input. By default, the one for an FPIR
    /// of 1% today, or of 5 or 10% where the probes are too few to show 1%.
    pub threshold: Option<f64>,
    /// The seed of the back-test and of the interval.
    pub seed: u64,
}

impl ForecastParams {
    /// The defaults, for a gallery of this many subjects.
    pub fn new(gallery_size: usize) -> Self {
        Self { gallery_size, current_size: None, threshold: None, seed: DEFAULT_SEED }
    }
}

/// Forecasts from labelled probes what happens when the gallery grows. Thresholds are in the
/// units of the input.
pub fn forecast(data: &Data, params: &ForecastParams) -> Result<Forecast> {
    let named = data.roster().subject_count();
    let current_size = params.current_size.unwrap_or(named);
    if current_size < named || (current_size > named && data.has_whole_gallery()) {
        return Err(Error::input(format!(
            "--current-size is {current_size}, but the input has {named} subjects; leave it out"
        )));
    }
    let asked = rankcast_cmc::ForecastParams {
        current_size,
        gallery_size: params.gallery_size,
        threshold: params.threshold.map(|threshold| data.shown(threshold)),
        seed: params.seed,
    };
    if params.current_size.is_none() && !data.has_whole_gallery() {
        check_lists_name_the_gallery(data)?;
    }
    asked.check()?;

    let labelled = data.labelled()?;
    if labelled.len() > MOST_PROBES {
        data.watch().notice(format!(
            "forecasting from an even sample of {MOST_PROBES} of the {} labelled probes",
            labelled.len()
        ));
    }
    let probes: Vec<usize> = survey(labelled.len(), MOST_PROBES).map(|at| labelled[at]).collect();
    let (groups, mut searches) = (data.probes().groups(), Vec::with_capacity(probes.len()));
    data.stream(&probes, &Needs::list(Search::DEPTH), |probes, block| {
        let search = |(&probe, evidence): (&usize, _)| {
            Search::of(evidence, data.truth(probe), groups[probe])
        };
        searches.par_extend(probes.par_iter().zip(&block).filter_map(search));
        Ok(())
    })?;
    data.watch().step("forecasting", 0, 0)?;
    let mut found = rankcast_cmc::forecast(searches, &asked)?;
    let open = &mut found.open_set;
    let show = |rates: &mut Rates| rates.threshold = data.shown(rates.threshold);
    [&mut open.today, &mut open.same_threshold]
        .into_iter()
        .chain(&mut open.same_fpir)
        .for_each(show);
    Ok(found)
}

/// Refuses lists that leave much of the gallery unnamed, since growth is measured from its size.
/// The subjects that are listed once and twice tell how many are not listed (Chao's estimator).
fn check_lists_name_the_gallery(data: &Data) -> Result<()> {
    let mut listings = vec![0u8; data.roster().subject_count()];
    let probes: Vec<usize> = (0..data.len()).collect();
    data.stream(&probes, &Needs::list(usize::MAX), |_, block| {
        for candidate in block.iter().flat_map(|evidence| evidence.subjects()) {
            let count = &mut listings[candidate.subject as usize];
            *count = count.saturating_add(1);
        }
        Ok(())
    })?;
    let [never, once, twice] =
        [0, 1, 2].map(|times| listings.iter().filter(|&&count| count == times).count() as f64);
    let (named, unlisted) = (listings.len() as f64, once * (once - 1.0) / (2.0 * (twice + 1.0)));
    // Subjects that no list holds were named by the gallery's labels.
    if never > 0.0 || named >= LEAST_SEEN * (named + unlisted) {
        return Ok(());
    }
    Err(Error::input(format!(
        "the candidate lists name {named} subjects, and the gallery seems to hold many more; give its size with --current-size, or its entries with --gallery-labels"
    )))
}
