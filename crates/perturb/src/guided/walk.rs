//! Chooses one offset after another, until a candidate is sure or the budget is spent.

use rankcast_core::{Candidate, Context, Evidence, Result};

use super::compass::Compass;
use super::scout::standardised;
use super::{GuidedParams, Judge};
use crate::offsets::{distance, moved, soft_mean};
use crate::retry::Session;
use crate::{ORIGIN, Offset, Retry};

/// A regression falls short of its target, so the walk goes this much further than it says.
const OVERSHOOT: f64 = 1.4;
/// What being one try later adds to a try's log weight: later tries start from closer by.
const RECENCY: f64 = 0.5;
/// A point this many steps from a try counts as tried.
const NEAR: f64 = 0.6;
/// From a tried point, the walk explores this many steps away.
const REACH: f64 = 1.3;
/// No offset goes further than this many steps along an axis.
const BOUND: f64 = 8.0;
/// The bound on a judge's log-odds.
pub(super) const EXTREME: f64 = 40.0;

/// Orthogonal unit moves of the two points: shift down, shift across, scale and turn; then each
/// coordinate alone.
const DIRECTIONS: [Offset; 8] = {
    let h = std::f64::consts::FRAC_1_SQRT_2;
    [
        [0.0, h, 0.0, h],
        [h, 0.0, h, 0.0],
        [-h, 0.0, h, 0.0],
        [0.0, -h, 0.0, h],
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 1.0],
    ]
};

/// A candidate as one try saw it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sighting {
    pub candidate: Candidate,
    /// The judge's log-odds.
    pub odds: f64,
    /// The matcher's standardised score.
    pub standing: f64,
    /// Whether another subject has the very same score.
    pub tied: bool,
}

/// One matcher call. A failed one has no sighting.
pub(super) struct Try {
    pub offset: Offset,
    pub sightings: Vec<Sighting>,
    /// Where the compass points from here.
    aim: Offset,
}

impl Try {
    fn best_odds(&self) -> Option<f64> {
        self.sightings.iter().map(|sighting| sighting.odds).reduce(f64::max)
    }
}

pub(super) struct Walker<'a> {
    pub params: &'a GuidedParams,
    pub context: &'a Context<'a>,
    pub judge: &'a dyn Judge,
    pub compass: &'a Compass,
}

impl Walker<'_> {
    /// The tries for one probe, starting with `first`. A probe with no score is not retried.
    pub fn walk(&self, retry: &dyn Retry, probe: usize, first: &Evidence) -> Result<Vec<Try>> {
        let mut tries = vec![self.view(ORIGIN, first)?];
        let doubtful = |odds: f64| odds < self.params.sure;
        if !tries[0].best_odds().is_some_and(doubtful) {
            return Ok(tries);
        }
        let Some(mut session) = Session::open(retry, probe)? else { return Ok(tries) };
        let needs = self.judge.needs().union(self.compass.needs());
        let mut explored = 0;
        while tries.len() < self.params.budget
            && tries.last().and_then(Try::best_odds).is_none_or(doubtful)
        {
            let offset = self.next(&tries, &mut explored);
            for search in session.search(&[offset], &needs)? {
                tries.push(self.view(offset, &search)?);
            }
        }
        Ok(tries)
    }

    /// Where the better tries point on average or, if that has been tried, a place beside it.
    fn next(&self, tries: &[Try], explored: &mut usize) -> Offset {
        let step = self.params.step;
        let vote = |(index, one): (usize, &Try)| {
            Some((one.aim, one.best_odds()? + RECENCY * index as f64))
        };
        let centre = soft_mean(&tries.iter().enumerate().filter_map(vote).collect::<Vec<_>>());
        let bounded = |offset: Offset| offset.map(|x| x.clamp(-BOUND * step, BOUND * step));
        let tried = |offset| tries.iter().any(|one| distance(one.offset, offset) < NEAR * step);
        let mut offset = bounded(centre);
        for _ in 0..2 * DIRECTIONS.len() {
            if !tried(offset) {
                break;
            }
            // Each round of the directions reaches further, so that a large budget finds new places.
            let (round, turn) =
                (*explored / 2 / DIRECTIONS.len(), *explored / 2 % DIRECTIONS.len());
            let sign = if explored.is_multiple_of(2) { 1.0 } else { -1.0 };
            let reach = REACH * step * (1 + round % 4) as f64;
            offset = bounded(moved(centre, DIRECTIONS[turn], sign * reach));
            *explored += 1;
        }
        offset
    }

    fn view(&self, offset: Offset, search: &Evidence) -> Result<Try> {
        let sighting = |(candidate, odds): (Candidate, f64)| Sighting {
            candidate,
            odds: odds.clamp(-EXTREME, EXTREME),
            standing: standardised(search, candidate.score).unwrap_or(0.0),
            tied: (search.top.iter())
                .any(|other| other.score == candidate.score && other.subject != candidate.subject),
        };
        let judged = self.judge.candidates(self.context, search)?;
        let sightings =
            judged.into_iter().filter(|(_, odds)| !odds.is_nan()).map(sighting).collect();
        let aim = moved(offset, self.compass.correction(self.context, search), OVERSHOOT);
        Ok(Try { offset, sightings, aim })
    }
}
