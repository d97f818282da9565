//! The subjects that a search could mean, and the numbers that describe each.

use std::array::from_fn;

use rankcast_core::Candidate;

/// The most subjects on a shortlist.
pub(crate) const PLACES: usize = 10;

/// A value for each place of a shortlist. NaN is unknown, or an empty place.
pub(crate) type Values = [f32; PLACES];

/// One feature of every candidate.
#[derive(Debug, Clone)]
pub(crate) struct Column {
    pub values: Values,
    /// Whether it is an opinion in itself: one that is larger for the mate on any data.
    pub votes: bool,
    /// Whether it exists only for entries that were enrolled at the time of fitting.
    pub bound: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Shortlist {
    /// Each subject as its best template. The matcher's top hit is first.
    pub candidates: Vec<Candidate>,
    pub columns: Vec<Column>,
    /// Features of the search as a whole.
    pub shared: Vec<f32>,
    /// If the last columns and shared features come from gallery scores, how many come before them.
    pub before_pairs: Option<[usize; 2]>,
    /// Whether the row lacks too many scores for those last features to be believed.
    pub gappy: bool,
}

impl Shortlist {
    /// Takes subjects from each ranking in turn. The first ranking is the matcher's list.
    pub fn nominate(rankings: &[&[Candidate]]) -> Self {
        let mut candidates: Vec<Candidate> = Vec::with_capacity(PLACES);
        let turns = (0..PLACES).flat_map(|at| rankings.iter().filter_map(move |r| r.get(at)));
        for nominee in turns {
            if candidates.len() < PLACES && candidates.iter().all(|c| c.subject != nominee.subject)
            {
                candidates.push(*nominee);
            }
        }
        Self {
            candidates,
            columns: Vec::with_capacity(24),
            shared: Vec::with_capacity(16),
            ..Self::default()
        }
    }

    /// Adds `N` features of each candidate, given its place. The first `voters` of them vote.
    pub fn describe<const N: usize>(
        &mut self,
        voters: usize,
        bound: bool,
        features: impl Fn(usize, &Candidate) -> Option<[f32; N]>,
    ) {
        let first = self.columns.len();
        let column = |at| Column { values: [f32::NAN; PLACES], votes: at < voters, bound };
        self.columns.extend((0..N).map(column));
        for (place, candidate) in self.candidates.iter().enumerate() {
            let values = features(place, candidate).into_iter().flatten();
            for (column, value) in self.columns[first..].iter_mut().zip(values) {
                column.values[place] = value;
            }
        }
    }

    /// The shortlist less the features from gallery scores, if it has any. A model of these reads
    /// whole shortlists too, since the other features keep their places.
    pub fn without_pairs(&self) -> Option<Self> {
        let [columns, shared] = self.before_pairs?;
        let (columns, shared) = (self.columns[..columns].to_vec(), self.shared[..shared].to_vec());
        Some(Self { candidates: self.candidates.clone(), columns, shared, ..Self::default() })
    }

    /// The shortlist for a gallery in which some candidates are new: they lack the bound features,
    /// and have the others a second time, so that those can weigh differently for them.
    pub fn with_newcomers(&self, is_new: impl Fn(usize) -> bool) -> Self {
        let new: [bool; PLACES] = from_fn(|place| place < self.candidates.len() && is_new(place));
        let only = |column: &Column, wanted: bool| -> Values {
            from_fn(|place| if new[place] == wanted { column.values[place] } else { f32::NAN })
        };
        let plain = |values| Column { values, votes: false, bound: false };
        let mut columns = vec![plain(new.map(f32::from))];
        for column in &self.columns {
            if column.bound {
                columns.push(Column { values: only(column, false), ..*column });
            } else {
                columns.extend([column.clone(), plain(only(column, true))]);
            }
        }
        Self { candidates: self.candidates.clone(), columns, shared: self.shared.clone(), ..*self }
    }
}

/// The [`PLACES`] items with the highest finite scores, best first. Of equal ones, the earlier.
pub(crate) fn best<T>(scored: impl Iterator<Item = (T, f32)>) -> impl Iterator<Item = T> {
    let mut kept: Vec<(T, f32)> = Vec::with_capacity(PLACES + 1);
    for (item, score) in scored {
        if score.is_finite() && kept.get(PLACES - 1).is_none_or(|last| score > last.1) {
            kept.insert(kept.partition_point(|other| other.1 >= score), (item, score));
            kept.truncate(PLACES);
        }
    }
    kept.into_iter().map(|(item, _)| item)
}

/// Linear near 0 and logarithmic beyond 2, for scores whose tails are heavier than normal ones.
pub(crate) fn soften(score: f32) -> f32 {
    let half = score.abs() / 2.0;
    (half + (half * half + 1.0).sqrt()).ln().copysign(score)
}
