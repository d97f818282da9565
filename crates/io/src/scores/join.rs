//! Joins label files to a score list, which may leave out probes and entries that have no score.

use std::path::Path;

use rankcast_core::Names;

use super::pairs::{Pair, Pairs};
use crate::Result;
use crate::id::RowIndex;
use crate::labels::{LabelFile, Labels};
use crate::notice::Notices;

/// Labels the probes. A matcher often writes nothing for a probe that it failed on, and a label
/// file often covers more than one run. So labelled probes with no row count as failures while
/// they are at most a third of the labelled ones, and are otherwise not of this run.
pub(super) fn probes(
    file: LabelFile,
    mut ids: Names,
    entries: &Names,
    notices: &mut Notices,
) -> Result<Labels> {
    let (probes, entries) = (RowIndex::new(&ids), RowIndex::new(entries));
    // One file may label the gallery too, unless probes and entries go by the same ids.
    let same_ids = ids.iter().any(|id| entries.find(id).is_some());
    let absent = |id: &&str| probes.find(id).is_none() && (same_ids || entries.find(id).is_none());
    let absent: Vec<_> = file.distinct_ids().filter(absent).collect();
    if 2 * absent.len() <= ids.len() {
        notices.list(
            &file.path,
            "labelled probes with no row of scores, counted as failed searches",
            &absent,
        );
        absent.iter().for_each(|id| ids.push(id));
    }
    file.by_id(&ids, notices)
}

/// Labels the entries. The gallery is the whole label file, in its order, so that a mate that is
/// in no list is a miss and not a stranger. If the file labels the probes too, they are left out.
pub(super) fn entries(
    file: LabelFile,
    listed: &Names,
    probes: Option<&Names>,
    pairs: &mut Pairs,
    notices: &mut Notices,
) -> Result<Labels> {
    let (found, probes) = (RowIndex::new(listed), probes.map(RowIndex::new));
    let is_probe = |id: &str| {
        found.find(id).is_none() && probes.as_ref().is_some_and(|probes| probes.find(id).is_some())
    };
    let mut ids: Names = file.distinct_ids().filter(|id| !is_probe(id)).collect();
    listed.iter().filter(|id| file.find(id).is_none()).for_each(|id| ids.push(id));
    let index = RowIndex::new(&ids);
    let numbers: Vec<_> = listed.iter().filter_map(|id| Some(index.find(id)? as u32)).collect();
    if !numbers.iter().copied().eq(0..numbers.len() as u32) {
        *pairs =
            pairs.iter().map(|pair| Pair { entry: numbers[pair.entry as usize], ..pair }).collect();
    }
    file.by_id(&ids, notices)
}

pub(super) fn same_file(a: Option<&Path>, b: &Path) -> bool {
    a.and_then(|a| a.canonicalize().ok()).is_some_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
