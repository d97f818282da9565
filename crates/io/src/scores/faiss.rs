//! The `(D, I)` of a faiss search, from a `.npz` or from memory.

use std::io::{Cursor, Read};

use rankcast_core::{Cells, Names, Probes, Roster, ScoreTable};
use zip::ZipArchive;

use super::pairs::{Pair, Pairs, Repeats};
use crate::error::Checked;
use crate::id::RowIndex;
use crate::notice::tally;
use crate::npy::Array;
use crate::source::Bytes;
use crate::{Result, limits};

/// The scores and the ids of a `.npz`, and the length of a list.
pub(super) fn read_npz(bytes: &[u8]) -> Checked<(Vec<f64>, Vec<i64>, usize)> {
    let damaged =
        |cause: &dyn std::fmt::Display| format!("the archive is damaged or cut short ({cause})");
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
    let names: Vec<_> = archive.file_names().flatten().map(|name| name.into_owned()).collect();
    let mut array = |name: &str| {
        let missing = || {
            let found = tally(&names).unwrap_or_default();
            format!(
                "the archive has no array `{name}` among its {found}; save a search with numpy.savez(file, D=D, I=I), or a sheet as CSV"
            )
        };
        let name = names
            .iter()
            .find(|found| found.eq_ignore_ascii_case(&format!("{name}.npy")))
            .ok_or_else(missing)?;
        let member = archive.by_name(name).map_err(|cause| damaged(&cause))?;
        let size = member.size();
        limits::check_expansion(bytes.len() as u64, size)?;
        let mut content = Vec::new();
        member.take(size + 1).read_to_end(&mut content).map_err(|cause| damaged(&cause))?;
        Array::parse(Bytes::Read(content))
    };
    let (scores, ids) = (array("D")?, array("I")?);
    if (scores.rows, scores.columns) != (ids.rows, ids.columns) {
        return Err(format!(
            "D is {} x {} and I is {} x {}; they must come from one search",
            scores.rows, scores.columns, ids.rows, ids.columns
        ));
    }
    Ok((scores.numbers(|score| score)?, ids.integers()?, ids.columns))
}

/// A table from the result of a faiss search: `scores` (`D`) and `ids` (`I`), row-major with a row
/// for each of `probes`.
///
/// The id -1 is padding and is dropped. Other ids are rows of `roster`, or its ids where those are
/// the index's own. With no roster, the gallery is the ids that occur. Lists that rise are
/// distances whatever `distance` says, since faiss puts the best first; they are kept as they
/// are, so `IndexFlatL2`'s stay squared.
///
/// ```
/// use rankcast_core::{Names, Probes};
///
/// let probes = Probes::unlabelled(Names::numbered(1));
/// let table = rankcast_io::table_from_lists(&[0.5, 2.0, 3.4e38], &[7, 3, -1], probes, None, false)?;
/// assert!(table.is_distance());
/// assert_eq!(table.roster().ids().iter().collect::<Vec<_>>(), ["3", "7"]);
/// assert_eq!(table.row(0), [-2.0, -0.5]);
/// # Ok::<(), rankcast_io::Error>(())
/// ```
pub fn table_from_lists(
    scores: &[f64],
    ids: &[i64],
    probes: Probes,
    roster: Option<Roster>,
    distance: bool,
) -> Result<ScoreTable> {
    let (cells, roster, distance) =
        arrange(scores, ids, probes.len(), roster, distance).map_err(rankcast_core::Error::Data)?;
    Ok(ScoreTable::new(probes, roster, cells, distance)?)
}

pub(super) fn arrange(
    scores: &[f64],
    ids: &[i64],
    probes: usize,
    roster: Option<Roster>,
    distance: bool,
) -> Checked<(Cells, Roster, bool)> {
    if scores.len() != ids.len() || ids.is_empty() || !ids.len().is_multiple_of(probes) {
        return Err(format!(
            "{} scores and {} ids do not make a list for each of {probes} probes",
            scores.len(),
            ids.len()
        ));
    }
    limits::check("scores", ids.len(), limits::NUMBERS)?;
    let length = ids.len() / probes;
    let distance = polarity(scores, ids, length, distance)?;
    let mut found: Vec<i64> = ids.iter().copied().filter(|&id| id != -1).collect();
    found.sort_unstable();
    found.dedup();
    let (roster, entries) = match roster {
        Some(roster) => (roster.clone(), rows_of(&found, roster.ids())?),
        None if found.is_empty() => return Err("every list is empty".to_owned()),
        None => (
            Roster::from_ids(found.iter().map(i64::to_string).collect()),
            (0..found.len()).collect(),
        ),
    };
    let pair = |(at, (id, &score)): (usize, (&i64, &f64))| {
        Some(Pair {
            probe: (at / length) as u32,
            entry: entries[found.binary_search(id).ok()?] as u32,
            score,
        })
    };
    let pairs: Pairs = ids.iter().zip(scores).enumerate().filter_map(pair).collect();
    // An index may hold several vectors under one id.
    let cells = pairs.arrange(probes, roster.len(), Repeats::Best { distance });
    Ok((cells.map_err(|_| "a pair has two scores")?, roster, distance))
}

/// Whether the scores are distances, going by the order of the lists where they have one.
fn polarity(scores: &[f64], ids: &[i64], length: usize, distance: bool) -> Checked<bool> {
    let (mut rises, mut falls) = (false, false);
    for at in (1..ids.len()).filter(|&at| at % length != 0 && ids[at] != -1 && ids[at - 1] != -1) {
        rises |= scores[at] > scores[at - 1];
        falls |= scores[at] < scores[at - 1];
    }
    match (rises, falls) {
        (false, true) if distance => Err("each list falls from its best candidate, so these are not distances; leave out --distance".to_owned()),
        (true, false) => Ok(true),
        _ => Ok(distance),
    }
}

/// The gallery's row for each id that the search gave.
fn rows_of(found: &[i64], gallery: &Names) -> Checked<Vec<usize>> {
    let as_row = |&id: &i64| usize::try_from(id).ok().filter(|&row| row < gallery.len());
    let by_position: Option<Vec<_>> = found.iter().map(as_row).collect();
    let numeric = gallery.iter().all(|id| id.parse::<i64>().is_ok());
    let by_id: Option<Vec<_>> = numeric
        .then(|| RowIndex::new(gallery))
        .and_then(|index| found.iter().map(|id| index.find(&id.to_string())).collect());
    match (by_position, by_id) {
        (Some(rows), Some(others)) if rows != others => Err(
            "the search's ids could be rows of the gallery labels or their `id` values; for rows, drop the `id` column, and for ids, sort the labels by ids that run from 0".to_owned(),
        ),
        (Some(rows), _) | (None, Some(rows)) => Ok(rows),
        (None, None) => {
            let outside = tally(found.iter().filter(|id| as_row(id).is_none()).map(i64::to_string)).unwrap_or_default();
            Err(format!("ids of the search that are not among the {} gallery labels: {outside}", gallery.len()))
        }
    }
}
