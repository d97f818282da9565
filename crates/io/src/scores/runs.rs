//! The short cut through a list of all pairs.
//!
//! Such a list is sorted by one side and cycles through the other, so the start of each line can
//! be foretold from lines already seen. A line that starts as foretold needs no splitting and no
//! lookup: only its score is parsed.

use super::columns::{Columns, Side};

/// The order of the sides in a line that is one side's cells, the other's, and the score.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub probe_first: bool,
    /// The first column of the second side.
    pub middle: usize,
}

impl Layout {
    pub fn of(columns: Columns) -> Option<Self> {
        let span = |side: Side| {
            let other = side.subject.unwrap_or(side.id);
            (side.id.abs_diff(other) <= 1).then(|| side.id.min(other)..side.id.max(other) + 1)
        };
        let (probe, candidate) = (span(columns.probe)?, span(columns.candidate)?);
        let probe_first = probe.start == 0;
        let (first, second) = if probe_first { (probe, candidate) } else { (candidate, probe) };
        let regular = [first.start, first.end, second.end, columns.score + 1]
            == [0, second.start, columns.score, columns.shape.most];
        (regular && columns.status.is_none()).then_some(Self { probe_first, middle: second.start })
    }
}

/// What follows `start` in `text`. Short starts are compared with no call into the C library.
#[inline(always)]
pub(super) fn after<'t>(text: &'t [u8], start: &[u8]) -> Option<&'t [u8]> {
    let (head, rest) = text.split_at_checked(start.len())?;
    let same = match start.len() {
        0 => false,
        4..8 => {
            head.first_chunk::<4>() == start.first_chunk()
                && head.last_chunk::<4>() == start.last_chunk()
        }
        8..=16 => {
            head.first_chunk::<8>() == start.first_chunk()
                && head.last_chunk::<8>() == start.last_chunk()
        }
        _ => head == start,
    };
    same.then_some(rest)
}
