//! The scores between a gallery's own entries.

use std::path::Path;

use rankcast_core::{Cells, Names, Probes, Roster, ScoreTable};

use super::pairs::{Pair, Pairs, Repeats};
use super::{Format, ScoreOptions, load};
use crate::error::{Checked, InFile};
use crate::id::{RowIndex, is_numbering};
use crate::notice::{Notices, tally};
use crate::{Loaded, Result};

/// Reads the scores between the entries of `roster`, in any format that [`read_scores`] reads.
/// Rows and columns come out in the roster's order: by id where the file has ids, else as they
/// stand. A list with each pair once is mirrored.
///
/// [`read_scores`]: crate::read_scores
pub fn read_gallery_scores(
    path: &Path,
    roster: &Roster,
    distance: bool,
) -> Result<Loaded<ScoreTable>> {
    let mut notices = Notices::default();
    let (table, format) = load(
        path,
        &ScoreOptions { distance, ..ScoreOptions::default() },
        Some(roster),
        &mut notices,
    )?;
    let (ids, count) = (roster.ids(), roster.len());
    let subjects =
        roster.subject_of().iter().map(|&subject| roster.subject_name(subject)).collect();
    let probes = Probes::new(ids.clone(), subjects)?;
    let is_list = !matches!(format, Format::Matrix | Format::OpenBr);
    let rows =
        places(table.probes().ids(), ids, is_list && format != Format::Faiss).in_file(path)?;
    let columns = places(table.roster().ids(), ids, is_list).in_file(path)?;
    let in_order = |places: &[Option<u32>]| places.iter().copied().eq((0..count as u32).map(Some));
    if in_order(&rows) && in_order(&columns) && table.is_complete() {
        return Ok(notices.around(table.with_probes(probes)?.with_roster(roster.clone())?));
    }

    let unknown = table.roster().ids().iter().zip(&columns).filter(|(_, place)| place.is_none());
    notices.list(path, "ids that are not in the gallery, ignored", unknown.map(|(id, _)| id));
    let sign = if table.is_distance() { -1.0 } else { 1.0 };
    let mut cells = Vec::new();
    for (row, probe) in rows.iter().enumerate().filter_map(|(row, place)| Some((row, (*place)?))) {
        table.for_each_score(row, |column, score| {
            cells.extend(columns[column as usize].map(|entry| Pair {
                probe,
                entry,
                score: score * sign,
            }));
        });
    }
    if cells.iter().filter(|pair| pair.probe != pair.entry).count()
        == count * count.saturating_sub(1) / 2
        && is_one_way(&cells)
    {
        let mirror = |pair: &Pair| Pair { probe: pair.entry, entry: pair.probe, ..*pair };
        cells.extend(cells.iter().map(mirror).collect::<Vec<_>>());
    }
    let cells: Checked<Cells> = Pairs::from_iter(cells)
        .arrange(count, count, Repeats::Equal)
        .map_err(|pair| super::two_scores(pair, ids, ids));
    Ok(notices.around(ScoreTable::new(
        probes,
        roster.clone(),
        cells.in_file(path)?,
        table.is_distance(),
    )?))
}

/// The roster's entry for each row or column of the file. A list need not name every entry.
fn places(found: &Names, roster: &Names, partial: bool) -> Checked<Vec<Option<u32>>> {
    let index = RowIndex::new(roster);
    let by_id: Vec<_> = found.iter().map(|id| index.find(id).map(|entry| entry as u32)).collect();
    let own = RowIndex::new(found);
    let missing = tally(roster.iter().filter(|id| own.find(id).is_none()));
    let positional = !partial && is_numbering(found.iter());
    match missing {
        _ if found == roster || (positional && found.len() == roster.len()) => {
            Ok((0..found.len() as u32).map(Some).collect())
        }
        _ if positional => Err(format!(
            "the matrix has a side of {} and the gallery has {} entries",
            found.len(),
            roster.len()
        )),
        Some(missing) if !partial || by_id.iter().all(Option::is_none) => Err(format!(
            "gallery entries that are not in this file: {missing}; its rows and columns must both have the gallery's ids"
        )),
        _ => Ok(by_id),
    }
}

/// Whether no two entries are compared in both directions.
fn is_one_way(cells: &[Pair]) -> bool {
    let mut pairs: Vec<_> =
        cells.iter().map(|pair| (pair.probe.min(pair.entry), pair.probe.max(pair.entry))).collect();
    pairs.sort_unstable();
    pairs.array_windows().all(|[a, b]| a != b)
}
