//! Result tables, written a row at a time.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Output;
use crate::error::quote;
use crate::id::needs_guard;
use crate::source::extension;
use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Ids and other text.
    Text,
    /// Real numbers.
    Number,
    /// Whole numbers.
    Count,
}

/// A value in a row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    /// Text.
    Text(&'a str),
    /// A number, written so that it reads back exactly. One that is not finite is written as empty.
    Number(f64),
    /// A whole number.
    Count(usize),
    /// No value: an empty cell in CSV, and null elsewhere.
    Empty,
}

impl Cell<'_> {
    pub(super) fn or_empty(self) -> Self {
        if matches!(self, Self::Number(number) if !number.is_finite()) { Self::Empty } else { self }
    }
}

/// Writes a table as CSV or, by the file's extension, as `.tsv`, `.jsonl` or `.parquet`. Text may
/// end in `.gz`. The file appears only at [`finish`](Self::finish).
///
/// In CSV and TSV, text that a spreadsheet would run gets a leading apostrophe, which this crate's
/// readers take off. The other formats are exact.
pub struct RowWriter {
    path: PathBuf,
    width: usize,
    encoder: Encoder,
}

enum Encoder {
    Text(TextRows),
    #[cfg(feature = "parquet")]
    Parquet(Box<super::parquet::ParquetRows>),
}

impl RowWriter {
    /// Starts a table with these columns: on standard output if there is no path.
    pub fn create(path: Option<&Path>, columns: &[(&str, Kind)]) -> Result<Self> {
        let path = path.unwrap_or(Path::new("-"));
        let refuse = |problem: &str| {
            Error::write(path, io::Error::new(io::ErrorKind::InvalidInput, problem))
        };
        let text = |style| {
            let rows = TextRows::new(Output::create(path)?, style, columns);
            rows.map(Encoder::Text).map_err(|cause| Error::write(path, cause))
        };
        let encoder = match extension(path).as_str() {
            "jsonl" | "ndjson" => text(Style::Json(
                columns
                    .iter()
                    .map(|&(name, _)| serde_json::Value::from(name).to_string())
                    .collect(),
            ))?,
            "tsv" => text(Style::Separated(b'\t'))?,
            #[cfg(feature = "parquet")]
            "parquet" => {
                let rows = super::parquet::ParquetRows::new(Output::create(path)?, columns);
                Encoder::Parquet(Box::new(rows.map_err(|cause| Error::write(path, cause))?))
            }
            #[cfg(not(feature = "parquet"))]
            "parquet" => return Err(refuse(crate::table::NO_PARQUET)),
            "json" | "xlsx" | "xls" | "npy" | "npz" => {
                return Err(refuse("rows are written as .csv, .tsv, .jsonl or .parquet"));
            }
            _ => text(Style::Separated(b','))?,
        };
        Ok(Self { path: path.to_owned(), width: columns.len(), encoder })
    }

    /// Writes a row with a cell for each column.
    pub fn row(&mut self, cells: &[Cell<'_>]) -> Result<()> {
        rankcast_core::Error::check_size("cells in a row", self.width, cells.len())?;
        match &mut self.encoder {
            Encoder::Text(rows) => rows.row(cells).map_err(|cause| Error::write(&self.path, cause)),
            #[cfg(feature = "parquet")]
            Encoder::Parquet(rows) => {
                rows.row(cells).map_err(|cause| Error::write(&self.path, cause))
            }
        }
    }

    /// Puts the file in place, and gives any notices for the user.
    pub fn finish(self) -> Result<Vec<String>> {
        let (output, guarded) = match self.encoder {
            Encoder::Text(mut rows) => {
                rows.output
                    .write_all(&rows.buffer)
                    .map_err(|cause| Error::write(&self.path, cause))?;
                (rows.output, rows.guarded)
            }
            #[cfg(feature = "parquet")]
            Encoder::Parquet(rows) => {
                (rows.finish().map_err(|cause| Error::write(&self.path, cause))?, None)
            }
        };
        output.finish()?;
        let notice = |id: String| {
            format!(
                "ids that a spreadsheet would run, such as {}, were written with a leading apostrophe; .jsonl and .parquet output is exact",
                quote(&id)
            )
        };
        Ok(guarded.map(notice).into_iter().collect())
    }
}

enum Style {
    Separated(u8),
    /// The keys, in quotes.
    Json(Vec<String>),
}

struct TextRows {
    output: Output,
    style: Style,
    buffer: Vec<u8>,
    /// The first text that got an apostrophe.
    guarded: Option<String>,
}

impl TextRows {
    fn new(output: Output, style: Style, columns: &[(&str, Kind)]) -> io::Result<Self> {
        let mut rows =
            Self { output, style, buffer: Vec::with_capacity(2 * BUFFER_BYTES), guarded: None };
        if let Style::Separated(_) = rows.style {
            rows.row(&columns.iter().map(|&(name, _)| Cell::Text(name)).collect::<Vec<_>>())?;
        }
        Ok(rows)
    }

    fn row(&mut self, cells: &[Cell<'_>]) -> io::Result<()> {
        let json = matches!(self.style, Style::Json(_));
        for (column, cell) in cells.iter().enumerate() {
            match &self.style {
                Style::Separated(separator) => {
                    self.buffer.extend((column > 0).then_some(separator))
                }
                Style::Json(keys) => {
                    self.buffer.push(if column == 0 { b'{' } else { b',' });
                    self.buffer.extend(keys[column].as_bytes());
                    self.buffer.push(b':');
                }
            }
            match cell.or_empty() {
                Cell::Text(text) if json => serde_json::to_writer(&mut self.buffer, text)?,
                Cell::Text(text) => self.text(text),
                Cell::Number(number) => {
                    self.buffer.extend(zmij::Buffer::new().format_finite(number).as_bytes())
                }
                Cell::Count(count) => write!(self.buffer, "{count}")?,
                Cell::Empty if json => self.buffer.extend(b"null"),
                Cell::Empty => {}
            }
        }
        self.buffer.extend(if json { &b"}\n"[..] } else { b"\n" });
        if self.buffer.len() >= BUFFER_BYTES {
            self.output.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        let guard = needs_guard(text);
        // A spreadsheet may split at semicolons or tabs whatever the file's separator is.
        let special = |byte| matches!(byte, b',' | b';' | b'\t' | b'"' | b'\n' | b'\r');
        if !guard && !text.bytes().any(special) && !text.trim_start().starts_with('#') {
            return self.buffer.extend(text.as_bytes());
        }
        if guard && self.guarded.is_none() {
            self.guarded = Some(text.to_owned());
        }
        self.buffer.extend(if guard { &b"\"'"[..] } else { b"\"" });
        self.buffer.extend(text.replace('"', "\"\"").as_bytes());
        self.buffer.push(b'"');
    }
}
