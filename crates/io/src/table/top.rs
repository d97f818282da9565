//! Finds the separator and the start of a table from the first lines of its file.

use super::header::Header;
use super::split::{Line, Position, Separator, Splitter};

/// In the order they are tried. A comma may be a decimal mark, and a blank part of an id.
const SEPARATORS: [Separator; 5] = [
    Separator::Byte(b'\t'),
    Separator::Byte(b';'),
    Separator::Byte(b','),
    Separator::Byte(b'|'),
    Separator::Blanks,
];
const ROWS: usize = 32;

/// A row at the top of a file, without its trailing empty cells.
#[derive(Debug, Clone, Default)]
pub(crate) struct TopRow {
    pub cells: Vec<String>,
    pub start: Position,
    pub end: Position,
}

/// The first rows of a table.
#[derive(Debug, Clone)]
pub(crate) struct Top {
    pub separator: Separator,
    pub rows: Vec<TopRow>,
    /// The rows above the table.
    pub titles: Vec<TopRow>,
    /// The last comment above the first row, where `numpy.savetxt` puts a header.
    comment: Option<TopRow>,
}

impl Top {
    /// The top of a table whose format has its own column names.
    pub fn typed(names: Vec<String>, first: Vec<String>) -> Self {
        let rows = [names, first].map(|cells| TopRow { cells, ..TopRow::default() }).into();
        Self { separator: Separator::Byte(b','), rows, titles: Vec::new(), comment: None }
    }

    pub fn split(text: &str, separator: Separator) -> Self {
        let mut top = Self { separator, rows: Vec::new(), titles: Vec::new(), comment: None };
        let (mut splitter, mut fields) = (Splitter::new(text, separator, 1), Vec::new());
        let mut start = splitter.at;
        while top.rows.len() < ROWS
            && let Some(line) = splitter.next(&mut fields)
        {
            if let Line::Comment(comment) = line {
                fields.clear();
                Splitter::new(comment, separator, 0).next(&mut fields);
            }
            let width =
                fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
            let cells = fields[..width].iter().map(|field| field.text().into_owned()).collect();
            let row = TopRow { cells, start, end: splitter.at };
            match line {
                Line::Row => top.rows.push(row),
                Line::Comment(_) if top.rows.is_empty() => top.comment = Some(row),
                _ => {}
            }
            start = splitter.at;
        }
        top
    }

    /// The table under a header that `accept` knows. Of several such rows the widest is the
    /// header, and the others are titles.
    pub fn named(text: &str, accept: impl Fn(&Header) -> bool) -> Option<Self> {
        let accepted = |row: &TopRow| accept(&Header::new(&row.cells));
        let found = SEPARATORS.into_iter().filter_map(|separator| {
            let mut top = Self::split(text, separator);
            let headers = top.rows.iter().enumerate().filter(|(_, row)| accepted(row));
            if let Some((header, _)) = headers.rev().max_by_key(|(_, row)| row.cells.len()) {
                top.titles = top.rows.drain(..header).collect();
            } else {
                let header = top
                    .comment
                    .take()
                    .filter(|row| row.cells.len() == top.width() && accepted(row))?;
                top.rows.insert(0, header);
            }
            Some(top)
        });
        // Blanks also split a padded header, or one with names of two words.
        found.min_by_key(|top| (top.cells(0).len() < 2, top.cells(0).len() < top.width()))
    }

    /// The table as its shape alone shows it: the first separator that splits most rows, and the
    /// rows from the first that is about as wide as the others.
    pub fn shaped(text: &str) -> Self {
        let splits = |top: &Self| {
            2 * top.rows.iter().filter(|row| row.cells.len() > 1).count() >= top.rows.len().max(1)
        };
        let mut tops = SEPARATORS.into_iter().map(|separator| Self::split(text, separator));
        tops.find(splits).unwrap_or_else(|| Self::split(text, Separator::Blanks)).below_titles()
    }

    pub fn below_titles(mut self) -> Self {
        let width = self.width();
        let is_title = |row: &TopRow| {
            let short = row.cells.len() + 1 < width || (row.cells.len() == 1 && width > 1);
            short && !row.cells.iter().all(|cell| super::parse_number(cell).is_some())
        };
        let titles = self.rows.iter().take_while(|row| is_title(row)).count();
        self.titles = self.rows.drain(..titles).collect();
        self
    }

    /// The number of cells that the longer half of the rows reach.
    pub fn width(&self) -> usize {
        let mut widths: Vec<_> = self.rows.iter().map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        widths.get(widths.len() / 2).copied().unwrap_or(0)
    }

    /// The cells of a row; none past the end.
    pub fn cells(&self, row: usize) -> &[String] {
        self.rows.get(row).map_or(&[], |row| &row.cells)
    }

    pub fn header(&self) -> Header {
        Header::new(self.cells(0))
    }

    /// A column's cells from row `from` on.
    pub fn column(&self, column: usize, from: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().skip(from).map(move |row| row.cells.get(column).map_or("", String::as_str))
    }
}
