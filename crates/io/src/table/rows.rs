//! The rows of one block, each checked for its number of cells.

use std::path::Path;

use super::batch::Batch;
use super::field::{Field, Numbers};
use super::split::{Line, Position, Separator, Splitter};
use super::text::TextBlock;
use crate::error::Checked;
use crate::notice::Notices;
use crate::{Error, Result};

pub(super) enum Block {
    Text(TextBlock),
    Typed(Batch),
}

/// What the rows of a table look like.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    /// Whether the first row is a header.
    pub headed: bool,
    /// The fewest cells in a row.
    pub least: usize,
    /// The most cells in a row, empty ones at its end aside.
    pub most: usize,
}

impl Shape {
    pub fn new(headed: bool, width: usize) -> Self {
        Self { headed, least: width, most: width }
    }

    #[inline]
    fn fits(self, fields: &[Field<'_>]) -> bool {
        fields.len() >= self.least && fields.iter().skip(self.most).all(|field| field.is_empty())
    }

    #[cold]
    fn misfit(self, found: usize, separator: Separator) -> String {
        let (expected, cure) = match separator {
            _ if found < self.least => (self.least, "is it cut short, or not part of the table?"),
            Separator::Byte(b',') => (
                self.most,
                "put quotes around a cell with a comma in it, and write numbers with a decimal point",
            ),
            Separator::Byte(_) => (self.most, "put quotes around a cell with the separator in it"),
            Separator::Blanks => (self.most, "put quotes around an id with a space in it"),
        };
        format!("the table has {expected} columns and this row has {found}; {cure}")
    }
}

/// What only the whole file can judge.
#[derive(Default)]
pub(super) struct Seen {
    any_row: bool,
    numbers: Numbers,
    /// The lines of comments that could be rows.
    commented: Vec<u64>,
}

impl Seen {
    pub fn extend(&mut self, later: Self) {
        self.any_row |= later.any_row;
        self.numbers.extend(later.numbers);
        self.commented.extend(later.commented);
    }

    pub fn conclude(self, path: &Path, separator: Separator, notices: &mut Notices) -> Result<()> {
        if let Some((line, problem)) = self.numbers.ambiguity(separator) {
            return Err(Error::at(path, line, problem));
        }
        let what = "lines that look like rows but start with #, skipped as comments (put quotes around an id that starts with #)";
        notices.list(path, what, self.commented.iter().map(|line| format!("line {line}")));
        if self.any_row { Ok(()) } else { Err(Error::content(path, "the table has no rows")) }
    }
}

pub(crate) struct Row<'r, 'a> {
    pub line: u64,
    pub fields: &'r [Field<'a>],
    seen: &'r mut Seen,
    splitter: &'r mut Splitter<'a>,
    /// Where the row starts, in a text that has no quotes.
    start: Option<usize>,
}

impl<'a> Row<'_, 'a> {
    /// A cell; empty if the table has no such column.
    #[inline]
    pub fn field(&self, column: impl Into<Option<usize>>) -> Field<'a> {
        column.into().and_then(|column| self.fields.get(column)).copied().unwrap_or(Field::EMPTY)
    }

    #[inline]
    pub fn number(&mut self, column: usize) -> Checked<f64> {
        let field = self.field(column);
        self.seen.numbers.read(field, self.line)
    }

    /// The row's bytes before column `middle`, and from there to before column `last`, separators
    /// included. Without quotes in the text, such pieces split alike wherever they stand.
    pub fn pieces(&self, middle: usize, last: usize) -> Option<[&'a [u8]; 2]> {
        let text = self.splitter.text.as_bytes();
        let start_of = |column| match self.field(column) {
            Field::Plain(cell) => text.element_offset(cell.as_bytes().first()?),
            _ => None,
        };
        let (start, middle, last) = (self.start?, start_of(middle)?, start_of(last)?);
        Some([&text[start..middle], &text[middle..last]])
    }

    /// Consumes the lines after this row for as long as each is a start that `skip` passes over
    /// and then a number, which goes to `take`.
    #[inline(always)]
    pub fn take_run<T>(
        &mut self,
        state: &mut T,
        skip: impl Fn(&T, &'a [u8]) -> Option<&'a [u8]>,
        mut take: impl FnMut(&mut T, f64),
    ) {
        let (text, numbers) = (self.splitter.text.as_bytes(), self.seen.numbers);
        let (mut rest, mut lines) = (&text[self.splitter.at.byte..], 0);
        while let Some((number, next)) = skip(state, rest).and_then(|end| numbers.read_last(end)) {
            take(state, number);
            (rest, lines) = (next, lines + 1);
        }
        self.splitter.at =
            Position { byte: text.len() - rest.len(), line: self.splitter.at.line + lines };
    }
}

pub(crate) struct Rows<'a> {
    pub path: &'a Path,
    block: &'a Block,
    separator: Separator,
    shape: Shape,
    pub(super) seen: Seen,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        path: &'a Path,
        block: &'a Block,
        separator: Separator,
        shape: Shape,
    ) -> Self {
        Self { path, block, separator, shape, seen: Seen::default() }
    }

    /// About how many rows there are.
    pub fn most(&self) -> usize {
        match self.block {
            Block::Text(block) => block.lines.min(block.len() / 6),
            Block::Typed(batch) => batch.lines.len(),
        }
    }

    /// Visits each row, and puts the file and the line on the first problem.
    #[inline]
    pub fn each(&mut self, mut visit: impl FnMut(&mut Row<'_, 'a>) -> Checked) -> Result<()> {
        let Self { path, block, separator, shape, ref mut seen } = *self;
        let refuse = |(line, problem): (u64, String)| Error::at(path, line, problem);
        let (text, line) = match block {
            Block::Text(block) => (block.text().map_err(refuse)?, block.line),
            Block::Typed(_) => ("", 0),
        };
        let (mut splitter, mut fields, mut index) =
            (Splitter::new(text, separator, line), Vec::new(), 0);
        let unquoted = memchr::memchr(b'"', text.as_bytes()).is_none();
        loop {
            let Position { byte, mut line } = splitter.at;
            if let Block::Typed(batch) = block {
                let Some(&number) = batch.lines.get(index) else { return Ok(()) };
                fields.clear();
                fields.extend(batch.row(index));
                (line, index) = (number, index + 1);
            } else {
                match splitter.next(&mut fields) {
                    None => return Ok(()),
                    Some(Line::Row) if shape.fits(&fields) => {}
                    Some(Line::Row) => {
                        return Err(refuse((line, shape.misfit(fields.len(), separator))));
                    }
                    Some(Line::Broken(fault)) => return Err(refuse((line, fault.to_string()))),
                    Some(Line::Empty) => continue,
                    Some(Line::Comment(text)) => {
                        let split = Splitter::new(text, separator, 0).next(&mut fields);
                        if split == Some(Line::Row) && shape.fits(&fields) && !text.starts_with(' ')
                        {
                            seen.commented.push(line);
                        }
                        continue;
                    }
                }
            }
            seen.any_row = true;
            visit(&mut Row {
                line,
                fields: &fields,
                seen,
                splitter: &mut splitter,
                start: unquoted.then_some(byte),
            })
            .map_err(|problem| refuse((line, problem)))?;
        }
    }
}
