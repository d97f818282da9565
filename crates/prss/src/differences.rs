//! The features of section 4.2: a search less the perfect searches of its best candidates.

use ndarray::Array2;
use rankcast_core::{Candidate, Context, Error, Evidence, Needs, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// How many perfect searches are held as evidence at a time.
const BLOCK: usize = 4096;

/// How many scores are held at a time, where whole rows are asked for.
const BLOCK_SCORES: usize = 1 << 22;

/// The most ranks or scores that may be asked for.
const LONGEST: usize = 256;

/// What `s(j_m, j_k)` means in equation 6. The paper's notation and its prose differ.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reading {
    /// The prose: the k-th best score of candidate m's perfect search.
    #[default]
    Sorted,
    /// The notation: the score of candidate m against candidate k.
    ByEntry,
    /// The features of the prose, followed by those of the notation.
    Both,
}

impl Reading {
    fn parts(self) -> &'static [Self] {
        match self {
            Self::Sorted => &[Self::Sorted],
            Self::ByEntry => &[Self::ByEntry],
            Self::Both => &[Self::Sorted, Self::ByEntry],
        }
    }
}

/// The difference features of equation 6: `(s(x, j_k) - s(j_m, j_k)) w_k` for the best `ranks`
/// candidates m and the best `scores` places k, with `w_k = exp(-(k - 1)² / 2 width²)`.
///
/// Each search's scores are first scaled so that its best is 1 and its worst 0. A subject is
/// represented by its best template. A score that is missing, because a list is short or a
/// comparison failed, counts as the worst.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Differences {
    /// The paper's M, which it does not give.
    pub ranks: usize,
    /// The paper's K, which it does not give.
    pub scores: usize,
    /// The paper's σ_r, in ranks.
    pub width: f64,
    /// How equation 6 is read.
    pub reading: Reading,
}

impl Default for Differences {
    fn default() -> Self {
        Self { ranks: 5, scores: 20, width: 20.0, reading: Reading::default() }
    }
}

impl Differences {
    /// The evidence that [`features`](Self::features) reads.
    pub fn needs(&self) -> Needs {
        let depth = self.ranks.max(self.scores);
        Needs { stats: true, minimum: true, pairs: true, ..Needs::list(depth) }
    }

    /// The number of features, `ranks × scores` for each reading.
    pub fn dimension(&self) -> usize {
        self.ranks.saturating_mul(self.scores).saturating_mul(self.reading.parts().len())
    }

    /// The weight `w_k` of the place `k - 1`.
    pub fn weight(&self, place: usize) -> f64 {
        (-0.5 * (place as f64 / self.width).powi(2)).exp()
    }

    /// The features, a row a search, with k running fastest. All are finite. The gallery is
    /// searched once with each distinct entry among the searches' best `ranks`.
    pub fn features<'a>(
        &self,
        context: &Context<'_>,
        searches: impl IntoIterator<Item = &'a Evidence>,
    ) -> Result<Array2<f32>> {
        self.check()?;
        let pairs = context.require_pairs()?;
        let depth = self.needs().depth;
        let searches: Vec<_> = searches.into_iter().collect();
        let actual: Vec<_> = searches.par_iter().map(|search| Scaled::of(search, depth)).collect();

        // Each block of `scores` features compares one search with one candidate's perfect search.
        let mut values = vec![0.0; actual.len() * self.dimension()];
        let mut blocks = Vec::new();
        for (row, search) in values.chunks_mut(self.dimension()).zip(&actual) {
            for (part, &reading) in
                row.chunks_mut(self.ranks * self.scores).zip(self.reading.parts())
            {
                let candidates = search.subjects.iter().zip(part.chunks_mut(self.scores));
                blocks.extend(candidates.map(|(c, out)| (c.entry, reading, search, out)));
            }
        }
        blocks.sort_unstable_by_key(|block| block.0);
        let mut by_entry: Vec<_> = blocks.chunk_by_mut(|a, b| a.0 == b.0).collect();

        // A matcher without vectors scores whole rows anyway, and may be slow to ask for one pair.
        let row = self.reading != Reading::Sorted && context.vectors.is_none();
        let needs = Needs { depth: self.scores, pairs: false, row, ..self.needs() };
        let most = if row { BLOCK_SCORES / context.roster.len().max(1) } else { BLOCK };
        let weights: Vec<f64> = (0..self.scores).map(|place| self.weight(place)).collect();
        for batch in by_entry.chunks_mut(most.clamp(1, BLOCK)) {
            let entries: Vec<u32> = batch.iter().map(|blocks| blocks[0].0).collect();
            let found = pairs.evidence(&entries, &needs)?;
            Error::check_size("searches with gallery entries", entries.len(), found.len())?;
            batch.par_iter_mut().zip(&found).for_each(|(blocks, found)| {
                let perfect = Scaled::of(found, self.scores);
                for (entry, reading, search, out) in blocks.iter_mut() {
                    let score = |other: &Candidate| match &found.row {
                        Some(row) => row.get(other.entry as usize).copied().unwrap_or(f64::NAN),
                        None => pairs.score(*entry, other.entry),
                    };
                    for (place, (out, weight)) in out.iter_mut().zip(&weights).enumerate() {
                        let expected = match reading {
                            Reading::Sorted => perfect.at(place),
                            _ => {
                                search.subjects.get(place).map_or(0.0, |k| perfect.scale(score(k)))
                            }
                        };
                        *out = ((search.at(place) - expected) * weight) as f32;
                    }
                }
            });
        }
        Array2::from_shape_vec((actual.len(), self.dimension()), values)
            .map_err(|cause| Error::Data(cause.to_string()))
    }

    fn check(&self) -> Result<()> {
        for (key, value) in [("ranks", self.ranks), ("scores", self.scores)] {
            if !(1..=LONGEST).contains(&value) {
                return Err(Error::parameter(key, format!("{value} is not from 1 to {LONGEST}")));
            }
        }
        if self.width > 0.0 { Ok(()) } else { Err(Error::parameter("width", "must be above 0")) }
    }
}

/// A search's best subjects, and the map of its scores onto [0, 1].
struct Scaled {
    subjects: Vec<Candidate>,
    lowest: f64,
    range: f64,
}

impl Scaled {
    fn of(search: &Evidence, depth: usize) -> Self {
        let mut subjects = search.subjects();
        subjects.truncate(depth);
        let listed = subjects.last().map_or(0.0, |candidate| candidate.score);
        let lowest = search.stats.and_then(|stats| stats.minimum).unwrap_or(listed);
        let range = search.hit().map_or(0.0, |hit| hit.score - lowest);
        Self { subjects, lowest, range }
    }

    fn scale(&self, score: f64) -> f64 {
        let scaled = (score - self.lowest) / self.range;
        if scaled > 0.0 { scaled.min(1.0) } else { 0.0 }
    }

    fn at(&self, place: usize) -> f64 {
        self.subjects.get(place).map_or(0.0, |candidate| self.scale(candidate.score))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rankcast_core::Roster;

    use super::*;
    use crate::testing::{Matrix, seeded_cases};

    fn gallery() -> Matrix {
        let rows = [[10, 2, 6, 0], [2, 10, 4, 0], [6, 4, 12, 2], [0, 0, 2, 10]];
        Matrix::new(Roster::numbered(4), rows.map(|row| row.map(f64::from).to_vec()).to_vec())
    }

    fn features(gallery: &Matrix, params: Differences, rows: &[&[f64]]) -> Array2<f32> {
        let search = |row: &&[f64]| Evidence::from_row(row, &gallery.roster, &params.needs());
        params.features(&gallery.context(), &rows.iter().map(search).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn both_readings_match_a_worked_case() {
        // Scaled, the probe has 1, .75, .25 for entries 0, 1, 2.
        let probe = [5.0, 4.0, 2.0, 1.0];
        let cases = [
            (Reading::Sorted, [0.0, 0.15, 0.05, 0.0, 0.35, 0.05]),
            (Reading::ByEntry, [0.0, 0.55, -0.35, 0.8, -0.25, -0.15]),
        ];
        for (reading, differences) in cases {
            let params = Differences { ranks: 2, scores: 3, width: 2.0, reading };
            let weights = [1.0, (-0.125f32).exp(), (-0.5f32).exp()];
            for (index, found) in features(&gallery(), params, &[&probe]).iter().enumerate() {
                assert!((found - differences[index] * weights[index % 3]).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn the_two_readings_together_lie_end_to_end() {
        let [sorted, by_entry, both] =
            [Reading::Sorted, Reading::ByEntry, Reading::Both].map(|reading| {
                let params = Differences { reading, ..Differences::default() };
                features(&gallery(), params, &[&[5.0, 4.0, 2.0, 1.0], &[4.0, 1.0, 2.0, 5.0]])
            });
        assert_eq!(both, ndarray::concatenate![ndarray::Axis(1), sorted, by_entry]);
    }

    #[test]
    fn each_needed_entry_is_searched_with_once() {
        let gallery = gallery();
        let params = Differences { ranks: 2, ..Differences::default() };
        features(&gallery, params, &[&[5.0, 4.0, 2.0, 1.0], &[4.0, 1.0, 2.0, 5.0]]);
        assert_eq!(*gallery.asked.lock().unwrap(), [0, 1, 3]);
    }

    #[test]
    fn degenerate_searches_give_finite_features() {
        let mut gallery = gallery();
        gallery.rows[0].fill(f64::NAN);
        let rows: [&[f64]; 3] = [&[f64::NAN; 4], &[1.0; 4], &[f64::MAX, f64::MIN, 0.0, f64::NAN]];
        for reading in [Reading::Sorted, Reading::ByEntry] {
            let found = features(&gallery, Differences { reading, ..Default::default() }, &rows);
            assert!(found.iter().all(|value| value.is_finite()));
        }
    }

    #[test]
    fn refuses_bad_settings_and_a_gallery_without_pair_scores() {
        let gallery = gallery();
        let none = Differences { ranks: 0, ..Differences::default() };
        assert!(matches!(none.features(&gallery.context(), []), Err(Error::Parameter { .. })));
        let result = Differences::default().features(&Context::new(&gallery.roster), []);
        assert!(matches!(result, Err(Error::MissingEvidence { .. })));
    }

    proptest! {
        #![proptest_config(seeded_cases())]

        #[test]
        fn a_perfect_search_on_any_scale_differs_from_itself_by_nothing(
            entry in 0usize..4, scale in 0.1..10.0f64, shift in -9.0..9.0f64, by_entry: bool,
        ) {
            let gallery = gallery();
            let row: Vec<f64> = gallery.rows[entry].iter().map(|s| s * scale + shift).collect();
            let reading = if by_entry { Reading::ByEntry } else { Reading::Sorted };
            let params = Differences { ranks: 1, reading, ..Differences::default() };
            prop_assert!(features(&gallery, params, &[&row]).iter().all(|d| d.abs() < 1e-6));
        }
    }
}
