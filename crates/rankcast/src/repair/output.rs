//! What repair adds to a prediction and to a summary.

use rankcast_core::{Evidence, Eyes};
use rankcast_io::{Cell, Kind};
use rankcast_perturb::{Offset, Repaired};
use serde::Serialize;

use super::Repair;
use crate::Data;

const COLUMNS: [(&str, Kind); 3] =
    [("calls", Kind::Count), ("original_subject", Kind::Text), ("original_score", Kind::Number)];
const EYES: [&str; 4] = ["left_x", "left_y", "right_x", "right_y"];
const OFFSET: [&str; 4] = ["offset_1", "offset_2", "offset_3", "offset_4"];

/// What repair did with one probe.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Retried {
    /// The matcher calls spent, the first search included.
    pub calls: usize,
    /// The first search's top hit. Absent without any score.
    pub original_subject: Option<String>,
    /// Its score, in the units of the input.
    pub original_score: Option<f64>,
    /// The perturbation at which the answer was found.
    pub offset: Offset,
    /// For an image, the eyes that this gives: `[left_x, left_y, right_x, right_y]` in pixels.
    pub eyes: Option<[f64; 4]>,
    #[serde(skip)]
    is_image: bool,
}

impl Retried {
    pub(crate) fn new(data: &Data, probe: usize, first: &Evidence, repaired: &Repaired) -> Self {
        let hit = first.hit();
        Self {
            calls: repaired.calls,
            original_subject: hit.map(|hit| data.roster().subject_name(hit.subject).to_owned()),
            original_score: hit.map(|hit| data.shown(hit.score)),
            offset: repaired.offset,
            eyes: hit.and_then(|_| data.eyes(probe, repaired.offset)).map(Eyes::to_array),
            is_image: data.gallery().matcher().is_some(),
        }
    }

    /// The names and kinds of the [cells](Self::cells).
    pub(crate) fn columns(is_image: bool) -> impl Iterator<Item = (&'static str, Kind)> {
        COLUMNS
            .into_iter()
            .chain(if is_image { EYES } else { OFFSET }.map(|name| (name, Kind::Number)))
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        let place = if self.is_image { self.eyes } else { Some(self.offset) };
        let original = self.original_subject.as_deref().map_or(Cell::Empty, Cell::Text);
        [Cell::Count(self.calls), original, self.original_score.map_or(Cell::Empty, Cell::Number)]
            .into_iter()
            .chain(
                (0..4)
                    .map(move |axis| place.map_or(Cell::Empty, |place| Cell::Number(place[axis]))),
            )
    }
}

/// The cost and the effect of repair over many probes.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RepairSummary {
    /// The strategy's name.
    pub strategy: &'static str,
    /// The probes.
    pub probes: usize,
    /// Those that were searched again.
    pub retried: usize,
    /// Those whose answer is not the first search's.
    pub changed: usize,
    /// The matcher calls, first searches included.
    pub calls: usize,
}

impl RepairSummary {
    pub(crate) fn new(repair: &Repair) -> Self {
        Self { strategy: repair.strategy().name(), probes: 0, retried: 0, changed: 0, calls: 0 }
    }

    pub(crate) fn add(&mut self, repaired: &Repaired) {
        self.probes += 1;
        self.retried += usize::from(repaired.calls > 1);
        self.changed += usize::from(repaired.assessment.reranked.is_some());
        self.calls += repaired.calls;
    }

    /// The mean number of matcher calls for a probe.
    pub fn mean_calls(&self) -> f64 {
        self.calls as f64 / self.probes.max(1) as f64
    }
}
