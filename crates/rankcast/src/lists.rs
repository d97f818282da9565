//! Candidate lists, and nothing else.

use rankcast_core::{Candidate, Needs};
use rankcast_io::{Cell, Kind};

use crate::{Data, Error, Result};

/// The columns of a candidate list.
pub const LIST_COLUMNS: [(&str, Kind); 3] =
    [("probe", Kind::Text), ("candidate", Kind::Text), ("score", Kind::Number)];

/// Hands each probe's best `k` templates to `visit`, best first, in the order of the probes.
pub fn search(
    data: &Data,
    k: usize,
    mut visit: impl FnMut(usize, &[Candidate]) -> Result<()>,
) -> Result<()> {
    if k == 0 {
        return Err(Error::input("k must be at least 1"));
    }
    let probes: Vec<_> = (0..data.len()).collect();
    data.stream(&probes, &Needs::list(data.roster().subjects_to_list(k)), |probes, block| {
        let mut lists = probes.iter().zip(&block);
        lists.try_for_each(|(&probe, found)| visit(probe, &found.top[..k.min(found.top.len())]))
    })
}

/// Hands `write` the rows of [`search`] under [`LIST_COLUMNS`]. A probe with no score keeps one
/// row, with neither candidate nor score.
pub fn search_rows(
    data: &Data,
    k: usize,
    mut write: impl FnMut(&[Cell<'_>]) -> Result<()>,
) -> Result<()> {
    search(data, k, |probe, list| {
        let id = Cell::Text(data.probes().ids().get(probe));
        if list.is_empty() {
            return write(&[id, Cell::Empty, Cell::Empty]);
        }
        list.iter().try_for_each(|found| {
            let entry = data.roster().ids().get(found.entry as usize);
            write(&[id, Cell::Text(entry), Cell::Number(data.shown(found.score))])
        })
    })
}
