//! The layouts of score files, and telling them apart.

use std::fmt;
use std::str::FromStr;

use super::columns::{self, Columns};
use crate::error::Checked;
use crate::grid::is_leading;
use crate::table::{Separator, Table, Top, is_fraction, parse_number};

/// The layout of a score file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A row a probe and a column an entry, as a table or `.npy`.
    Matrix,
    /// `probe,candidate,score`.
    List,
    /// Bob's four or five columns, or its CSV.
    Bob,
    /// PyEER's `query template score`.
    PyEer,
    /// OpenBR's and BEE's `.mtx`.
    OpenBr,
    /// NIST FRTE's 1:N candidate lists.
    Frte,
    /// faiss's `D` and `I` in a `.npz`.
    Faiss,
}

impl Format {
    /// The names that `--format` takes.
    pub const NAMES: [&str; 7] = ["matrix", "list", "bob", "pyeer", "openbr", "frte", "faiss"];
    const ALL: [Self; 7] =
        [Self::Matrix, Self::List, Self::Bob, Self::PyEer, Self::OpenBr, Self::Frte, Self::Faiss];
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(Self::NAMES[*self as usize])
    }
}

impl FromStr for Format {
    type Err = rankcast_core::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|format| format.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                rankcast_core::Error::parameter(
                    "format",
                    format!("`{name}` is not one of {}", Self::NAMES.join(", ")),
                )
            })
    }
}

/// The top and the columns of a table that is a list, or `None` for a matrix.
pub(super) fn find_list(table: &Table, asked: Option<Format>) -> Checked<Option<(Top, Columns)>> {
    if asked == Some(Format::Matrix) {
        return Ok(None);
    }
    if let Some(top) = table.named(|header| Columns::format_of(header).is_some()) {
        let columns = Columns::named(&top.header(), asked)?;
        return Ok(Some((top, columns)));
    }
    let shaped = table.shaped();
    let header = shaped.header();
    if columns::suggests_list(&header) || (asked.is_some() && table.is_typed()) {
        return Columns::named(&header, asked).map(|columns| Some((shaped, columns)));
    }
    let Some(spaced) = table.spaced().map(Top::below_titles) else { return Ok(None) };
    let blank_separated = matches!(shaped.separator, Separator::Blanks | Separator::Byte(b'\t'));
    // Commas split a file with decimal commas too, and blanks one with padded cells.
    let padded = spaced.cells(0).iter().any(|cell| cell.ends_with([',', ';', '|']));
    let mut tops = Vec::new();
    if !padded && (blank_separated || shaped.width() < 3) {
        tops.push(spaced);
    }
    tops.push(shaped);
    // Tabs alone may separate ids that have spaces in them.
    tops.sort_by_key(|top| top.separator != Separator::Byte(b'\t'));
    for top in tops {
        let width = top.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let width = if is_frte(&top, width) { width } else { top.width() };
        let format = match (asked, width) {
            (Some(Format::Frte), _) | (None, 6 | 7) if is_frte(&top, width) => Format::Frte,
            (Some(format @ (Format::List | Format::PyEer)), 3)
            | (Some(format @ Format::Bob), 4 | 5) => format,
            (None, 3..=5) if has_scores_last(&top) => match (top.separator, width) {
                (Separator::Blanks | Separator::Byte(b'\t'), 3) => Format::PyEer,
                (Separator::Blanks | Separator::Byte(b'\t'), _) => Format::Bob,
                _ => {
                    return Err(format!(
                        "there is no header, so this could be a list or a matrix; {HEADER_OR_FORMAT}"
                    ));
                }
            },
            _ => continue,
        };
        return Ok(Some((top, Columns::positional(format, width))));
    }
    match asked {
        Some(format) => Err(format!(
            "the columns are not those of the format {format}: {}",
            columns::layout(format)
        )),
        None => Ok(None),
    }
}

const HEADER_OR_FORMAT: &str =
    "add a header such as `probe,candidate,score`, or give --format list, bob or matrix";

/// Whether the first row is data with a score at its end and no other.
fn has_scores_last(top: &Top) -> bool {
    let Some((last, ids)) = top.cells(0).split_last() else { return false };
    let numeric = |cell: &String| parse_number(cell).is_some();
    let scores_within = top.rows.iter().any(|row| {
        row.cells.len() > 2
            && row.cells[1..row.cells.len() - 1].iter().all(|cell| is_fraction(cell))
    });
    let header = is_leading(&top.header(), 0) && ids[1..].iter().all(numeric) && !is_fraction(last);
    numeric(last) && ids.len() + 1 >= top.width() && !scores_within && !header
}

/// Whether the rank, the return code and the flag stand where FRTE has them.
fn is_frte(top: &Top, width: usize) -> bool {
    let whole = |column| top.column(column, 0).all(|cell| cell.parse::<i32>().is_ok());
    let flags = top.column(3, 0).all(|cell| matches!(cell, "0" | "1" | "true" | "false"));
    matches!(width, 6 | 7) && top.column(1, 0).next() == Some("0") && whole(1) && whole(2) && flags
}
