//! Looks for input that would give a wrong answer without any error.

use std::hash::BuildHasher;
use std::path::Path;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use rankcast_core::{Needs, SampleSource, ScoreTable, Truth, Vectors, survey};
use rankcast_metrics::{Outcome, mates_score_worse};
use rayon::prelude::*;

use super::{Data, Queries};
use crate::{Error, Result, Watch};

/// The fewest probes on which a constant column is taken for more than chance.
const CONSTANT_OVER: usize = 3;
/// The most scores that a check reads.
const SURVEYED_SCORES: usize = 200_000;

/// Which of `rows` rows a check reads: spread evenly, and fewer when they are long.
fn surveyed_rows(table: &ScoreTable, rows: usize) -> impl Iterator<Item = usize> {
    let width = table.cell_count() / table.probes().len().max(1);
    survey(rows, (SURVEYED_SCORES / width.max(1)).max(32))
}

/// Refuses labelled scores in which mates do worse than impostors.
pub(super) fn polarity(table: &ScoreTable) -> Result<()> {
    refuse_reversed(table, "mates", |probe| table.probes().truth(probe, table.roster()).mate())
}

/// Refuses gallery scores in which an entry does worse against itself than against others.
pub(super) fn gallery_polarity(table: &ScoreTable) -> Result<()> {
    let own = |entry: usize| table.roster().subject_of().get(entry).copied();
    refuse_reversed(table, "in the gallery scores, entries against themselves", own)
}

fn refuse_reversed(
    table: &ScoreTable,
    mates: &str,
    mate_of: impl Fn(usize) -> Option<u32>,
) -> Result<()> {
    let needs = if table.is_complete() {
        Needs { row: true, ..Needs::list(1) }
    } else {
        Needs::list(usize::MAX)
    };
    let mated: Vec<_> =
        (0..table.probes().len()).filter_map(|probe| Some((probe, mate_of(probe)?))).collect();
    let outcome = |at: usize| {
        let (probe, mate) = mated[at];
        Outcome::of(&table.evidence(probe, &needs), Truth::Mated(mate), mate, table.roster())
    };
    if !mates_score_worse(&surveyed_rows(table, mated.len()).map(outcome).collect::<Vec<_>>()) {
        return Ok(());
    }
    let cure = if table.is_distance() {
        "the scores were read as distances; if larger means more similar, leave out --distance"
    } else {
        "if smaller means more similar, add --distance"
    };
    Err(Error::input(format!("{mates} score worse than impostors; {cure}")))
}

/// The entries whose column is one value that lies far outside the other scores: what a matcher
/// writes for a template that it could not make.
pub(super) fn failed_enrolments(table: &ScoreTable, watch: &Watch) -> Vec<u32> {
    if !table.is_complete() || table.probes().len() < CONSTANT_OVER {
        return Vec::new();
    }
    let first = table.row(0);
    let mut constant: Vec<u32> = (0..first.len() as u32).collect();
    for probe in 1..table.probes().len() {
        constant.retain(|&entry| table.score(probe, entry) == first[entry as usize]);
        if constant.is_empty() {
            return constant;
        }
    }
    let mut others = Vec::new();
    for probe in surveyed_rows(table, table.probes().len()) {
        table.for_each_score(probe, |entry, score| {
            if score.is_finite() && constant.binary_search(&entry).is_err() {
                others.push(score);
            }
        });
    }
    // Rows that failed as a whole hold the same marker, so the range is taken without it.
    constant.retain(|&entry| {
        let marker = first[entry as usize];
        let marked = others.iter().filter(|&&score| score == marker).count();
        let rest = others.iter().copied().filter(|&score| score != marker);
        let (low, high) =
            rest.fold((f64::MAX, f64::MIN), |(low, high), score| (low.min(score), high.max(score)));
        let far = marker < low - (high - low) || marker > high + (high - low);
        let below_all = marker < low && table.probes().len() >= 10 * CONSTANT_OVER;
        low < high
            && 10 * marked <= others.len()
            && (below_all || (far && (marker < low || table.is_distance())))
    });
    let ids = constant.iter().map(|&entry| table.roster().ids().get(entry as usize));
    watch.list("likely failed enrolments (one outlying score against every probe), counted as failed comparisons", ids);
    constant
}

impl Data {
    /// Says which probes are also gallery entries.
    pub(crate) fn note_leaks(&self) {
        let rows = (0..self.len()).map(|probe| self.row(probe));
        let leaks = match (&self.queries, self.gallery.index(), self.gallery.samples()) {
            (Queries::Vectors(vectors), Some(index), _) => {
                same_rows(rows.map(|row| vectors.row(row)).collect(), index.vectors())
            }
            (Queries::Samples(located), _, Some(gallery)) => {
                same_files(rows.map(|row| located[row].as_ref().ok()).collect(), &gallery.given)
            }
            _ => Vec::new(),
        };
        let ids = leaks.iter().map(|&probe| self.probes.ids().get(probe));
        self.watch
            .list("leak: probes that are also gallery entries, which flatters every figure", ids);
    }
}

fn same_rows(probes: Vec<&[f32]>, gallery: &Vectors) -> Vec<usize> {
    // A row's first numbers rule out nearly all of the gallery without reading the rest.
    let head = |row: &'_ [f32]| {
        FixedState::default().hash_one(bytemuck::cast_slice::<_, u8>(&row[..row.len().min(8)]))
    };
    let heads: HashSet<u64> = probes.iter().map(|row| head(row)).collect();
    let rows = gallery.values().chunks_exact(gallery.dimension());
    let suspects: HashSet<&[u8]> =
        rows.filter(|row| heads.contains(&head(row))).map(bytemuck::cast_slice).collect();
    let usable = |row: &[f32]| {
        row.iter().all(|value| value.is_finite()) && row.iter().any(|&value| value != 0.0)
    };
    let leaked = |row: &[f32]| suspects.contains(bytemuck::cast_slice::<_, u8>(row)) && usable(row);
    (0..probes.len()).filter(|&probe| leaked(probes[probe])).collect()
}

fn same_files(probes: Vec<Option<&SampleSource>>, gallery: &[SampleSource]) -> Vec<usize> {
    let size = |path: &Path| path.metadata().ok().map(|file| file.len()).filter(|&size| size > 0);
    let digest =
        |path: &Path| std::fs::read(path).ok().map(|bytes| FixedState::default().hash_one(bytes));
    let probe_sizes: Vec<_> = probes.par_iter().map(|source| size(&(*source)?.path)).collect();
    let wanted: HashSet<u64> = probe_sizes.iter().flatten().copied().collect();
    let same_size = |source: &SampleSource| {
        Some((size(&source.path).filter(|size| wanted.contains(size))?, digest(&source.path)?))
    };
    let enrolled: HashSet<(u64, u64)> = gallery.par_iter().filter_map(same_size).collect();
    let sizes: HashSet<u64> = enrolled.iter().map(|&(size, _)| size).collect();
    let leaked = |probe: usize| {
        let size = probe_sizes[probe].filter(|size| sizes.contains(size))?;
        enrolled.contains(&(size, digest(&probes[probe]?.path)?)).then_some(probe)
    };
    (0..probes.len()).into_par_iter().filter_map(leaked).collect()
}
