//! Scores that somebody else's matcher made.

use std::sync::Arc;

use crate::{Error, Evidence, Needs, Probes, Result, Roster, Vectors};

/// The scores of a [`ScoreTable`], as the user gave them. NaN is a failed comparison.
#[derive(Debug, Clone)]
pub enum Cells {
    /// A full matrix in single precision, a row a probe.
    Single(Vectors),
    /// A full matrix in double precision, row-major.
    Double(Vec<f64>),
    /// Candidate lists in any order, with no entry twice in one list.
    Lists {
        /// Where each probe's list ends in `entries` and `scores`.
        ends: Vec<usize>,
        /// The roster index of each candidate.
        entries: Vec<u32>,
        /// The score of each candidate.
        scores: Vec<f64>,
    },
}

/// A score matrix or a set of candidate lists, with its probes and its gallery. Clones share the
/// scores.
#[derive(Debug, Clone)]
pub struct ScoreTable {
    probes: Probes,
    roster: Roster,
    cells: Arc<Cells>,
    /// What a cell is multiplied by: -1 for distances, 1 otherwise.
    sign: f64,
    /// Entries whose every comparison counts as failed.
    voided: Vec<u32>,
    complete: bool,
}

impl ScoreTable {
    /// Checks that the sizes agree. With `distance`, smaller cells are more similar and are
    /// negated on the way out.
    pub fn new(probes: Probes, roster: Roster, cells: Cells, distance: bool) -> Result<Self> {
        let pairs = probes.len().saturating_mul(roster.len());
        let count = match &cells {
            Cells::Single(matrix) => {
                Error::check_size("columns of scores", roster.len(), matrix.dimension())?;
                Error::check_size("rows of scores", probes.len(), matrix.len())?;
                pairs
            }
            Cells::Double(matrix) => {
                Error::check_size("scores in the matrix", pairs, matrix.len())?;
                pairs
            }
            Cells::Lists { ends, entries, scores } => {
                Error::check_size("candidate lists", probes.len(), ends.len())?;
                Error::check_size("candidates", ends.last().copied().unwrap_or(0), entries.len())?;
                Error::check_size("candidates' scores", entries.len(), scores.len())?;
                if !ends.is_sorted() || entries.iter().any(|&entry| entry as usize >= roster.len())
                {
                    return Err(Error::Data(
                        "a candidate list points outside the gallery".to_owned(),
                    ));
                }
                entries.len()
            }
        };
        let sign = if distance { -1.0 } else { 1.0 };
        let complete = count == pairs;
        Ok(Self { probes, roster, cells: Arc::new(cells), sign, voided: Vec::new(), complete })
    }

    /// The probes.
    pub fn probes(&self) -> &Probes {
        &self.probes
    }

    /// The gallery.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Whether the cells are distances.
    pub fn is_distance(&self) -> bool {
        self.sign < 0.0
    }

    /// Whether every probe has a cell for every entry.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The number of cells, failed ones included.
    pub fn cell_count(&self) -> usize {
        match &*self.cells {
            Cells::Lists { entries, .. } => entries.len(),
            _ => self.probes.len() * self.roster.len(),
        }
    }

    /// The same cells with the gallery under other ids or subjects.
    pub fn with_roster(self, roster: Roster) -> Result<Self> {
        Error::check_size("gallery entries", self.roster.len(), roster.len())?;
        Ok(Self { roster, ..self })
    }

    /// The same cells with the probes under other ids or subjects.
    pub fn with_probes(self, probes: Probes) -> Result<Self> {
        Error::check_size("probes", self.probes.len(), probes.len())?;
        Ok(Self { probes, ..self })
    }

    /// One similarity; NaN where there is none.
    pub fn score(&self, probe: usize, entry: u32) -> f64 {
        let column = entry as usize;
        let cell = match &*self.cells {
            _ if probe >= self.probes.len() || column >= self.roster.len() => None,
            Cells::Single(matrix) => Some(f64::from(matrix.row(probe)[column])),
            Cells::Double(matrix) => Some(matrix[probe * self.roster.len() + column]),
            Cells::Lists { ends, entries, scores } => {
                list_span(ends, probe).find(|&at| entries[at] == entry).map(|at| scores[at])
            }
        };
        cell.map_or(f64::NAN, |cell| self.similarity(entry, cell))
    }

    /// A cell for `entry`, in this table's units, as a similarity; NaN if it counts as failed.
    pub fn similarity(&self, entry: u32, cell: f64) -> f64 {
        if self.voided.binary_search(&entry).is_ok() { f64::NAN } else { self.signed(cell) }
    }

    fn signed(&self, cell: f64) -> f64 {
        if cell.is_finite() { cell * self.sign } else { f64::NAN }
    }

    fn matrix_row<'a>(&self, matrix: &'a [f64], probe: usize) -> &'a [f64] {
        matrix.chunks_exact(self.roster.len().max(1)).nth(probe).unwrap_or_default()
    }

    /// Counts every comparison with these entries as failed.
    pub fn void_entries(&mut self, entries: &[u32]) {
        self.voided.extend(entries);
        self.voided.sort_unstable();
    }

    /// Calls `visit` with the entry and the similarity of each cell of a probe.
    pub fn for_each_score(&self, probe: usize, mut visit: impl FnMut(u32, f64)) {
        let mut emit = |(entry, cell): (u32, f64)| visit(entry, self.similarity(entry, cell));
        match &*self.cells {
            Cells::Single(matrix) => {
                (0..)
                    .zip(matrix.row(probe).iter().map(|&cell| f64::from(cell)))
                    .for_each(&mut emit);
            }
            Cells::Double(matrix) => {
                (0..).zip(self.matrix_row(matrix, probe).iter().copied()).for_each(&mut emit);
            }
            Cells::Lists { ends, entries, scores } => {
                let span = list_span(ends, probe);
                entries[span.clone()]
                    .iter()
                    .copied()
                    .zip(scores[span].iter().copied())
                    .for_each(&mut emit);
            }
        }
    }

    /// A probe's similarities by roster index; NaN where there is none.
    pub fn row(&self, probe: usize) -> Vec<f64> {
        let (width, signed) = (self.roster.len(), |cell| self.signed(cell));
        let mut row: Vec<f64> = match &*self.cells {
            Cells::Single(matrix) => matrix.row(probe).iter().map(|&c| signed(c.into())).collect(),
            Cells::Double(matrix) => {
                self.matrix_row(matrix, probe).iter().map(|&cell| signed(cell)).collect()
            }
            Cells::Lists { .. } => {
                let mut row = vec![f64::NAN; width];
                self.for_each_score(probe, |entry, score| row[entry as usize] = score);
                row
            }
        };
        row.resize(width, f64::NAN);
        for &entry in &self.voided {
            row.get_mut(entry as usize).into_iter().for_each(|score| *score = f64::NAN);
        }
        row
    }

    /// The evidence for a probe. An incomplete table gives the list alone.
    pub fn evidence(&self, probe: usize, needs: &Needs) -> Evidence {
        if self.complete {
            let row = self.row(probe);
            let rest = Evidence::from_row(&row, &self.roster, &Needs { row: false, ..*needs });
            return Evidence { row: needs.row.then_some(row), ..rest };
        }
        let mut list = Vec::with_capacity(64);
        self.for_each_score(probe, |entry, score| list.push((entry, score)));
        Evidence::from_list(list, &self.roster, needs.depth)
    }
}

fn list_span(ends: &[usize], probe: usize) -> std::ops::Range<usize> {
    ends.get(probe).map_or(0..0, |&end| probe.checked_sub(1).map_or(0, |before| ends[before])..end)
}
