//! Whom the unlabelled searches show.
//!
//! The opinions must learn from impostor scores only, or a frequent visitor would pass for a hub.
//! A model of the labelled probes alone already knows better than the matcher which score is the
//! mate's.

use foldhash::HashMap;
use rankcast_core::{Candidate, Result, Training};
use rayon::prelude::*;

use crate::Trust;

/// Above these log-odds, a guess is as good as a label.
const SURE: f64 = 1.0;

/// The subject that an unlabelled search probably shows.
#[derive(Clone, Copy)]
pub(crate) struct Guess {
    pub subject: u32,
    pub sure: bool,
}

/// A guess for each search of the traffic that has a score.
pub(crate) fn guess_subjects(model: &Trust, training: &Training<'_>) -> Result<Vec<Option<Guess>>> {
    let searches = training.traffic.par_iter();
    let found = searches.map(|search| model.candidates(&training.context, search));
    let found = found.collect::<Result<Vec<_>>>()?;
    let mut visits: HashMap<u32, f64> = HashMap::default();
    for (best, _) in found.iter().filter_map(|list| list.first().filter(|(_, odds)| *odds > SURE)) {
        *visits.entry(best.subject).or_default() += 1.0;
    }
    // Somebody who surely comes often is also the likelier subject of a doubtful search. This
    // decides only which score is left out: the predictor itself never counts an entry's wins.
    let usual = rankcast_core::median(visits.values().copied()).unwrap_or(1.0);
    let merit = |(candidate, odds): &(Candidate, f64)| {
        let often = visits.get(&candidate.subject).map_or(0.0, |visits| visits / usual);
        often.max(1.0).powi(2) / (1.0 + (-odds).exp())
    };
    let guess = |list: &Vec<(Candidate, f64)>| {
        let (best, odds) = list.iter().min_by(|a, b| merit(b).total_cmp(&merit(a)))?;
        Some(Guess { subject: best.subject, sure: *odds > SURE })
    };
    Ok(found.iter().map(guess).collect())
}
