//! Candidate lists that are already in memory, as the columns of a data frame.

use rankcast_core::{Error, NameIndex, Names, Probes, Roster, ScoreTable};

use super::pairs::{Pair, Pairs, Repeats};
use crate::id::RowIndex;
use crate::notice::tally;
use crate::{Result, limits};

/// A table from the columns `probe`, `candidate` and `score`, with the rows in any order.
///
/// Where `probes` or `roster` is given, it must have every id of its column. Otherwise it is the
/// ids that occur, unlabelled. A row with no candidate is a probe that has no score.
///
/// ```
/// let (probe, candidate) = (["p", "q", "p"].into_iter().collect(), ["a", "", "b"].into_iter().collect());
/// let table = rankcast_io::table_from_columns([&probe, &candidate], &[0.2, f64::NAN, 0.9], None, None, false)?;
/// assert_eq!(table.row(0), [0.2, 0.9]);
/// assert!(table.row(1).iter().all(|score| score.is_nan()));
/// # Ok::<(), rankcast_io::Error>(())
/// ```
pub fn table_from_columns(
    [probe, candidate]: [&Names; 2],
    scores: &[f64],
    probes: Option<Probes>,
    roster: Option<Roster>,
    distance: bool,
) -> Result<ScoreTable> {
    Error::check_size("probe ids, one for each score", scores.len(), probe.len())?;
    Error::check_size("candidates, one for each score", scores.len(), candidate.len())?;
    limits::check("scores", scores.len(), limits::NUMBERS).map_err(Error::Data)?;
    if let Some(row) = probe.iter().position(str::is_empty) {
        return Err(Error::Data(format!("row {row} has no probe; give it one, or drop it")).into());
    }
    let (probe_ids, of_probe) = number(probe, probes.as_ref().map(Probes::ids), "probe")?;
    let (entry_ids, of_entry) = number(candidate, roster.as_ref().map(Roster::ids), "gallery")?;
    let probes = probes.unwrap_or_else(|| Probes::unlabelled(probe_ids));
    let roster = roster.unwrap_or_else(|| Roster::from_ids(entry_ids));
    let pair = |row: usize| {
        Some(Pair { probe: of_probe[row]?, entry: of_entry[row]?, score: scores[row] })
    };
    let pairs: Pairs = (0..scores.len()).filter_map(pair).collect();
    let cells = pairs.arrange(probes.len(), roster.len(), Repeats::Equal).map_err(|pair| {
        let (probe, entry) =
            (probes.ids().get(pair.probe as usize), roster.ids().get(pair.entry as usize));
        Error::Data(format!("the probe `{probe}` has two scores against `{entry}`; keep one"))
    })?;
    Ok(ScoreTable::new(probes, roster, cells, distance)?)
}

/// The distinct ids of a column, and each row's number among them or among the `known` ids.
fn number(column: &Names, known: Option<&Names>, side: &str) -> Result<(Names, Vec<Option<u32>>)> {
    let mut distinct = NameIndex::default();
    let mut rows: Vec<_> =
        column.iter().map(|id| (!id.is_empty()).then(|| distinct.intern(id))).collect();
    let distinct = distinct.into_names();
    if let Some(index) = known.map(RowIndex::new) {
        if let Some(missing) = tally(distinct.iter().filter(|id| index.find(id).is_none())) {
            return Err(Error::Data(format!(
                "ids that the {side} labels lack: {missing}; label them too"
            ))
            .into());
        }
        let numbers: Vec<_> = distinct.iter().filter_map(|id| index.find(id)).collect();
        rows.iter_mut().flatten().for_each(|row| *row = numbers[*row as usize] as u32);
    }
    Ok((distinct, rows))
}
