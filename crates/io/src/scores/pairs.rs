//! Comparisons in any order, and their arrangement by probe.

use rankcast_core::Cells;
use rayon::prelude::*;

#[derive(Debug, Clone, Copy)]
pub(super) struct Pair {
    pub probe: u32,
    pub entry: u32,
    pub score: f64,
}

/// Comparisons that follow each other along a row or down a column.
#[derive(Clone, Copy)]
struct Run {
    probe: u32,
    entry: u32,
    len: u16,
    down: bool,
}

impl Run {
    #[inline]
    fn cell(self, step: u16) -> (u32, u32) {
        if self.down {
            (self.probe + u32::from(step), self.entry)
        } else {
            (self.probe, self.entry + u32::from(step))
        }
    }
}

/// A list of all pairs is long runs, and takes hardly more memory than its scores.
#[derive(Default)]
pub(super) struct Pairs {
    runs: Vec<Run>,
    scores: Vec<f64>,
}

impl Extend<Pair> for Pairs {
    fn extend<I: IntoIterator<Item = Pair>>(&mut self, pairs: I) {
        let Self { runs, scores } = self;
        let mut run = runs.pop().unwrap_or(Run { probe: 0, entry: 0, len: 0, down: false });
        scores.extend(pairs.into_iter().map(|Pair { probe, entry, score }| {
            if run.len == 1 {
                run.down = entry == run.entry;
            }
            if run.len < u16::MAX && run.cell(run.len) == (probe, entry) {
                run.len += 1;
            } else {
                runs.push(std::mem::replace(&mut run, Run { probe, entry, len: 1, down: false }));
            }
            score
        }));
        runs.push(run);
    }
}

impl FromIterator<Pair> for Pairs {
    fn from_iter<I: IntoIterator<Item = Pair>>(pairs: I) -> Self {
        let mut all = Self::default();
        all.extend(pairs);
        all
    }
}

/// What becomes of a pair that has two scores.
#[derive(Debug, Clone, Copy)]
pub(super) enum Repeats {
    /// They must be equal.
    Equal,
    /// They are templates of one subject, which counts by its best.
    Best { distance: bool },
}

impl Repeats {
    fn settle(self, old: f64, new: Pair) -> Result<f64, Pair> {
        match self {
            Self::Equal if old == new.score || (old.is_nan() && new.score.is_nan()) => Ok(old),
            Self::Equal => Err(new),
            Self::Best { .. } if !old.is_finite() => Ok(new.score),
            Self::Best { .. } if !new.score.is_finite() => Ok(old),
            Self::Best { distance: true } => Ok(old.min(new.score)),
            Self::Best { distance: false } => Ok(old.max(new.score)),
        }
    }
}

/// A NaN that marks a cell with no score yet. Scores that are NaN are stored as `f64::NAN`.
const UNSET: u64 = f64::NAN.to_bits() | 1;

impl Pairs {
    pub fn len(&self) -> usize {
        self.scores.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Pair> {
        let mut rest = &self.scores[..];
        self.runs.iter().flat_map(move |&run| {
            let scores = rest.split_off(..usize::from(run.len)).unwrap_or_default();
            (0..run.len).zip(scores).map(move |(step, &score)| {
                let (probe, entry) = run.cell(step);
                Pair { probe, entry, score }
            })
        })
    }

    /// A matrix if every pair is there, else lists. The error is a pair whose scores disagree.
    pub fn arrange(self, probes: usize, entries: usize, repeats: Repeats) -> Result<Cells, Pair> {
        let cells = probes.saturating_mul(entries);
        if cells == self.len() && self.is_row_major(entries) {
            return Ok(Cells::Double(self.scores));
        }
        if cells <= self.len()
            && let Some(matrix) = self.matrix(cells, entries, repeats)?
        {
            return Ok(Cells::Double(matrix));
        }
        self.lists(probes, entries, repeats)
    }

    fn is_row_major(&self, entries: usize) -> bool {
        let follows = |at: usize, run: &Run| {
            let here = run.probe as usize * entries + run.entry as usize == at
                && (!run.down || run.len == 1);
            here.then_some(at + usize::from(run.len))
        };
        self.runs.iter().try_fold(0, follows).is_some()
    }

    fn matrix(
        &self,
        cells: usize,
        entries: usize,
        repeats: Repeats,
    ) -> Result<Option<Vec<f64>>, Pair> {
        let mut matrix: Vec<_> = rayon::iter::repeat_n(f64::from_bits(UNSET), cells).collect();
        let mut filled = 0;
        self.iter().try_for_each(|pair| {
            let cell = &mut matrix[pair.probe as usize * entries + pair.entry as usize];
            let first = cell.to_bits() == UNSET;
            let score = if first { pair.score } else { repeats.settle(*cell, pair)? };
            *cell = if score.is_nan() { f64::NAN } else { score };
            filled += usize::from(first);
            Ok(())
        })?;
        Ok((filled == cells).then_some(matrix))
    }

    fn lists(self, probes: usize, gallery: usize, repeats: Repeats) -> Result<Cells, Pair> {
        let mut ends = vec![0; probes + 1];
        self.iter().for_each(|pair| ends[pair.probe as usize + 1] += 1);
        (1..probes).for_each(|probe| ends[probe] += ends[probe - 1]);
        ends.pop();
        let (mut entries, mut scores) = (vec![0; self.len()], vec![0.0; self.len()]);
        self.iter().for_each(|pair| {
            let at = &mut ends[pair.probe as usize];
            (entries[*at], scores[*at]) = (pair.entry, pair.score);
            *at += 1;
        });
        drop(self);

        // Closes the lists up over repeated pairs. `places` has each entry's latest place.
        let (mut places, mut from, mut kept) = (vec![usize::MAX; gallery], 0, 0);
        for (probe, end) in (0..).zip(&mut ends) {
            let start = kept;
            for at in from..*end {
                let pair = Pair { probe, entry: entries[at], score: scores[at] };
                let place = &mut places[pair.entry as usize];
                if (start..kept).contains(place) {
                    scores[*place] = repeats.settle(scores[*place], pair)?;
                } else {
                    (entries[kept], scores[kept], *place) = (pair.entry, pair.score, kept);
                    kept += 1;
                }
            }
            from = std::mem::replace(end, kept);
        }
        entries.truncate(kept);
        scores.truncate(kept);
        Ok(Cells::Lists { ends, entries, scores })
    }
}
