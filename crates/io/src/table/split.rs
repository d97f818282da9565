//! Cuts text into rows and cells.
//!
//! The `csv` crate cannot split on runs of blanks, find a quote behind padding, or tell a quoted
//! `"#1"` from a comment, and it copies every cell. The tests hold this splitter to its results.

use super::field::Field;
use crate::limits;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Line<'a> {
    /// Cells, of which at least one is not empty.
    Row,
    Empty,
    /// What follows the `#`.
    Comment(&'a str),
    Broken(Fault),
}

#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub(crate) enum Fault {
    #[error(
        "a quote is opened and never closed; put the cell in quotes and double the quotes inside it"
    )]
    Unclosed,
    #[error("text follows a closing quote; put the cell in quotes and double the quotes inside it")]
    AfterQuote,
    #[error(
        "the row has more cells than the limit of {}; use .npy or a score list",
        limits::COLUMNS
    )]
    TooWide,
}

/// A place in a text.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Position {
    pub byte: usize,
    pub line: u64,
}

pub(crate) struct Splitter<'a> {
    pub text: &'a str,
    separator: Separator,
    /// Where the next row starts.
    pub at: Position,
}

impl<'a> Splitter<'a> {
    pub fn new(text: &'a str, separator: Separator, line: u64) -> Self {
        Self { text, separator, at: Position { byte: 0, line } }
    }

    /// Puts the next line's cells into `fields`. After a broken line there is no other.
    #[inline]
    pub fn next(&mut self, fields: &mut Vec<Field<'a>>) -> Option<Line<'a>> {
        let bytes = self.text.as_bytes();
        if self.at.byte >= bytes.len() {
            return None;
        }
        fields.clear();
        let start = self.past_padding(self.at.byte);
        let (line, end) = if bytes.get(start) == Some(&b'#') {
            let end =
                memchr::memchr2(b'\n', b'\r', &bytes[start..]).map_or(bytes.len(), |at| start + at);
            (Line::Comment(&self.text[start + 1..end]), end)
        } else {
            match self.cells(start, fields) {
                Ok(end) if fields.iter().all(|field| field.is_empty()) => (Line::Empty, end),
                Ok(end) => (Line::Row, end),
                Err(fault) => (Line::Broken(fault), bytes.len()),
            }
        };
        self.at.byte = bytes.len().min(end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 });
        self.at.line += 1;
        Some(line)
    }

    /// Reads the cells from `at` on, and gives the end of their line.
    #[inline]
    fn cells(&mut self, mut at: usize, fields: &mut Vec<Field<'a>>) -> Result<usize, Fault> {
        let bytes = self.text.as_bytes();
        let ends_line = |at: usize| matches!(bytes.get(at), None | Some(b'\n' | b'\r'));
        while fields.len() < limits::COLUMNS {
            let end = if bytes.get(at) == Some(&b'"') {
                self.quoted(at + 1, fields)?
            } else {
                let end = self.cell_end(at);
                fields.push(Field::Plain(&self.text[at..end]));
                end
            };
            if ends_line(end) {
                return Ok(end);
            }
            at = self.past_padding(end + 1);
            if self.separator == Separator::Blanks && ends_line(at) {
                return Ok(at);
            }
        }
        Err(Fault::TooWide)
    }

    /// Reads a cell from just after its opening quote, and gives its end.
    fn quoted(&mut self, start: usize, fields: &mut Vec<Field<'a>>) -> Result<usize, Fault> {
        let bytes = self.text.as_bytes();
        let next_quote = |from: usize| {
            memchr::memchr(b'"', &bytes[from..]).map(|at| from + at).ok_or(Fault::Unclosed)
        };
        let first = next_quote(start)?;
        let mut close = first;
        while bytes.get(close + 1) == Some(&b'"') {
            close = next_quote(close + 2)?;
        }
        let inner = &self.text[start..close];
        self.at.line += inner.bytes().filter(|&byte| byte == b'\n').count() as u64;
        fields.push(if close == first { Field::Plain(inner) } else { Field::Escaped(inner) });
        let end = self.cell_end(close + 1);
        if bytes[close + 1..end].trim_ascii().is_empty() { Ok(end) } else { Err(Fault::AfterQuote) }
    }

    #[inline]
    fn past_padding(&self, mut at: usize) -> usize {
        while let Some(&byte @ (b' ' | b'\t')) = self.text.as_bytes().get(at)
            && self.separator != Separator::Byte(byte)
        {
            at += 1;
        }
        at
    }

    /// The next separator or line end. Eight bytes are screened at a time.
    #[inline]
    fn cell_end(&self, mut at: usize) -> usize {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        let below = |word: u64, bound: u64| word.wrapping_sub(ONES * bound) & !word & (ONES << 7);
        let (separator, other) = match self.separator {
            Separator::Byte(byte) => (byte, byte),
            Separator::Blanks => (b' ', b'\t'),
        };
        let bytes = self.text.as_bytes();
        loop {
            if let Some(&word) = bytes[at..].first_chunk() {
                let word = u64::from_le_bytes(word);
                let suspects = below(word, 14) | below(word ^ (ONES * u64::from(separator)), 1);
                if suspects == 0 {
                    at += 8;
                    continue;
                }
                at += suspects.trailing_zeros() as usize / 8;
            }
            match bytes.get(at) {
                Some(&byte)
                    if byte != separator && byte != b'\n' && byte != other && byte != b'\r' =>
                {
                    at += 1
                }
                _ => return at,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn split(text: &str, separator: Separator) -> Vec<Vec<String>> {
        let (mut splitter, mut fields, mut rows) =
            (Splitter::new(text, separator, 1), vec![], vec![]);
        while let Some(line) = splitter.next(&mut fields) {
            if line == Line::Row {
                rows.push(fields.iter().map(|field| field.text().into_owned()).collect());
            }
        }
        rows
    }

    #[test]
    fn padding_comments_and_blanks() {
        let rows =
            split("# note\n a , \"b,\"\"c\" ,\r\n,,\r\"#1\",5\" disk", Separator::Byte(b','));
        assert_eq!(rows, [vec!["a", "b,\"c", ""], vec!["#1", "5\" disk"]]);
        assert_eq!(split("  a \t b  \n\n\"c d\" e", Separator::Blanks), [["a", "b"], ["c d", "e"]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn reads_what_the_csv_crate_writes(
            rows in prop::collection::vec(prop::collection::vec("[aé]([a-z,;\"\t\r\n #\u{1}]{0,20}[z\"])?", 3), 1..6),
            separator in prop::sample::select(&b",;\t"[..]),
        ) {
            let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            prop_assert_eq!(split(&text, Separator::Byte(separator)), rows);
        }
    }
}
