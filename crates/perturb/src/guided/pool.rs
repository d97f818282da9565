//! Weighs each candidate by everything that a walk saw of it.
//!
//! Many tries raise the best odds of a wrong candidate too, a stranger's included. So the odds of
//! the answer are learned from whole walks, and know how long each was.

use ndarray::Array2;
use rankcast_calibrate::{Logistic, LogisticParams, cross_fit_rows, sigmoid};
use rankcast_core::{Evidence, Example, Result};
use serde::{Deserialize, Serialize};

use super::walk::{EXTREME, Sighting, Try};
use crate::offsets::distance;
use crate::repaired::clear_hit;
use crate::{ORIGIN, Offset, Repaired};

/// How many candidates of a walk may become its answer.
const FINALISTS: usize = 3;
const FEATURES: usize = 9;
/// Log-odds below this, like those of a candidate that a try did not name, count as this.
const FLOOR: f64 = -8.0;
/// With few labels the fit stays near this weight on the first feature, and none on the others.
const PRIOR: f64 = 3.0;
const RIDGE: f64 = 3.0;

/// A candidate at its best try.
struct Finalist {
    sighting: Sighting,
    offset: Offset,
    features: [f64; FEATURES],
}

/// What is kept of a walk.
pub(super) struct Summary {
    finalists: Vec<Finalist>,
    calls: usize,
}

impl Summary {
    pub fn of(tries: &[Try]) -> Self {
        let seen =
            tries.iter().flat_map(|one| one.sightings.iter().map(|&seen| (seen, one.offset)));
        let mut seen: Vec<(Sighting, Offset)> = seen.collect();
        seen.sort_by(|a, b| b.0.odds.total_cmp(&a.0.odds));
        let mut best: Vec<(Sighting, Offset)> = Vec::with_capacity(FINALISTS);
        for one in seen {
            let subject = one.0.candidate.subject;
            if best.len() < FINALISTS && best.iter().all(|(b, _)| b.candidate.subject != subject) {
                best.push(one);
            }
        }
        let finalist = |(at, &(sighting, offset)): (usize, &(Sighting, Offset))| {
            let rival = best.get(usize::from(at == 0)).map_or(FLOOR, |(rival, _)| rival.odds);
            Finalist { sighting, offset, features: features(tries, sighting, offset, rival) }
        };
        Self { finalists: best.iter().enumerate().map(finalist).collect(), calls: tries.len() }
    }
}

fn features(tries: &[Try], best: Sighting, offset: Offset, rival: f64) -> [f64; FEATURES] {
    let subject = best.candidate.subject;
    let find = |one: &Try| one.sightings.iter().find(|s| s.candidate.subject == subject).copied();
    let odds = |one: &Try| find(one).map_or(FLOOR, |seen| seen.odds.max(FLOOR));
    let scored = || tries.iter().filter(|one| !one.sightings.is_empty());
    let mean = |of: &dyn Fn(&Try) -> f64| scored().map(of).sum::<f64>() / scored().count() as f64;
    let leads = |one: &Try| {
        find(one).is_some_and(|own| one.sightings.iter().all(|other| other.odds <= own.odds))
    };
    [
        best.odds.max(FLOOR),
        rival.max(FLOOR),
        mean(&odds),
        mean(&|one| sigmoid(odds(one))),
        mean(&|one| f64::from(leads(one))),
        tries.first().map_or(FLOOR, odds),
        tries.iter().filter_map(find).map(|seen| seen.standing).fold(best.standing, f64::max),
        (tries.len() as f64).ln(),
        distance(offset, ORIGIN),
    ]
}

/// The log-odds of a finalist.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Pool(Logistic);

impl Pool {
    /// The pool from all walks, and each walk's answer from a pool that never saw its fold.
    pub fn fit(examples: &[Example], walks: &[Summary]) -> Result<(Self, Vec<Repaired>)> {
        let learn = |chosen: &[usize]| {
            let of_walk =
                |&at: &usize| walks[at].finalists.iter().map(move |one| (&examples[at], one));
            let rows: Vec<(&Example, &Finalist)> = chosen.iter().flat_map(of_walk).collect();
            let features =
                Array2::from_shape_fn((rows.len(), FEATURES), |(row, at)| rows[row].1.features[at]);
            let label = |(example, one): &(&Example, &Finalist)| {
                (example.truth.mate() == Some(one.sighting.candidate.subject), example.weight)
            };
            let (targets, weights): (Vec<_>, Vec<_>) = rows.iter().map(label).unzip();
            let params = LogisticParams { ridge: RIDGE, prior: vec![PRIOR] };
            Logistic::fit(features.view(), &targets, &weights, &params).map(Self)
        };
        let folds: Vec<usize> = examples.iter().map(|example| example.fold).collect();
        let held_out = cross_fit_rows(&folds, |split| {
            let pool = learn(&split.train)?;
            Ok(split
                .test
                .iter()
                .map(|&at| pool.answer(&examples[at].evidence, &walks[at]))
                .collect())
        })?;
        Ok((learn(&(0..examples.len()).collect::<Vec<_>>())?, held_out))
    }

    /// The likeliest finalist. If even its best try could not tell it from another subject, the
    /// first search stands, with no confidence.
    pub fn answer(&self, first: &Evidence, walk: &Summary) -> Repaired {
        let rated = walk.finalists.iter().map(|one| (self.0.logit(&one.features), one));
        match rated.rev().filter(|(odds, _)| odds.is_finite()).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((odds, Finalist { sighting, offset, .. })) if !sighting.tied => {
                Repaired::new(first, Some(sighting.candidate), odds, *offset, walk.calls)
            }
            _ => Repaired::new(first, clear_hit(first), -EXTREME, ORIGIN, walk.calls),
        }
    }
}
