//! Text in blocks of whole rows, so that blocks can be parsed side by side and memory stays flat.

use std::io::Read;
use std::path::PathBuf;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::split::{Fault, Line, Position, Separator, Splitter};
use crate::source::{Source, Stream};
use crate::{Error, Result, limits};

/// Small enough to stay in the cache between reading and parsing. Tests and fuzzing cross
/// many borders with a tiny one.
const BLOCK_BYTES: usize = if cfg!(any(test, feature = "tiny-blocks")) { 200 } else { 2 << 20 };
/// The top of a file is looked at until it has this many lines, or fewer very long ones.
const TOP_LINES: u64 = 64;
const TOP_BYTES: usize = 4 << 20;

pub(crate) struct TextReader {
    pub path: PathBuf,
    stream: Stream,
    pending: Vec<u8>,
    /// The line that `pending` starts with.
    line: u64,
    ended: bool,
}

pub(crate) struct TextBlock {
    bytes: Vec<u8>,
    /// The number of its first line.
    pub line: u64,
    /// How many lines it has.
    pub lines: usize,
}

impl TextBlock {
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The text, or the line that is not text and the problem.
    pub fn text(&self) -> Result<&str, (u64, String)> {
        decode(&self.bytes, self.line)
    }
}

impl TextReader {
    pub fn new(source: Source) -> Self {
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source.stream);
        Self {
            path: source.path,
            stream: Box::new(decoded),
            pending: Vec::new(),
            line: 1,
            ended: false,
        }
    }

    /// The first lines, which are still to be read after this.
    pub fn top(&mut self) -> Result<&str> {
        let enough = |bytes: &[u8]| {
            count_lines(bytes) >= if bytes.len() < TOP_BYTES { TOP_LINES } else { 3 }
        };
        while !self.ended && !enough(&self.pending) {
            self.read_more()?;
        }
        let top = &self.pending[..self.whole_lines()];
        if memchr::memchr(0, top).is_some() {
            return Err(Error::content(
                &self.path,
                "this is not text in UTF-8, nor a binary format that is read here; export it as CSV in UTF-8",
            ));
        }
        decode(top, 1).map_err(|(line, problem)| Error::at(&self.path, line, problem))
    }

    /// Whether the file has been read to its end.
    pub fn is_spent(&self) -> bool {
        self.ended
    }

    /// Passes over the part of [`top`](Self::top) before `position`.
    pub fn skip_to(&mut self, position: Position) {
        self.pending.drain(..position.byte);
        self.line = position.line;
    }

    /// The next rows. With a separator, a line break between quotes does not end a row.
    pub fn block(&mut self, separator: Option<Separator>) -> Result<Option<TextBlock>> {
        loop {
            let end = separator
                .map_or_else(|| self.whole_lines(), |separator| self.whole_rows(separator));
            if end > 0 && (self.ended || self.pending.len() >= BLOCK_BYTES) {
                let rest = self.pending.split_off(end);
                let bytes = std::mem::replace(&mut self.pending, rest);
                let (line, lines) = (self.line, count_lines(&bytes));
                self.line += lines;
                return Ok(Some(TextBlock { bytes, line, lines: lines as usize }));
            }
            if self.ended {
                return Ok(None);
            }
            if end == 0 && self.pending.len() > limits::LINE_BYTES {
                return Err(self.too_long(self.line));
            }
            self.read_more()?;
        }
    }

    fn read_more(&mut self) -> Result<()> {
        let unfinished = self.pending.len() - self.whole_lines();
        if unfinished > limits::LINE_BYTES {
            return Err(self.too_long(self.line + count_lines(&self.pending)));
        }
        // Doubling keeps the searches for the end of a long row linear in all.
        let wanted = BLOCK_BYTES.max(self.pending.len()).min(limits::LINE_BYTES + 1 - unfinished);
        self.pending.reserve_exact(wanted);
        let read = self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.pending);
        self.ended = read.map_err(|cause| Error::read(&self.path, cause))? < wanted;
        Ok(())
    }

    fn too_long(&self, line: u64) -> Error {
        let limit = limits::LINE_BYTES >> 20;
        Error::at(
            &self.path,
            line,
            format!("the line is longer than the limit of {limit} MiB, or a quote is never closed"),
        )
    }

    /// The length of the finished lines. A last `\r` may be half of a line break.
    fn whole_lines(&self) -> usize {
        if self.ended {
            return self.pending.len();
        }
        let settled = self.pending.strip_suffix(b"\r").unwrap_or(&self.pending);
        memchr::memrchr2(b'\n', b'\r', settled).map_or(0, |at| at + 1)
    }

    fn whole_rows(&self, separator: Separator) -> usize {
        let lines = &self.pending[..self.whole_lines()];
        if !self.ended
            && memchr::memchr(b'"', lines).is_some()
            && let Ok(text) = str::from_utf8(lines)
        {
            let (mut splitter, mut fields, mut start) =
                (Splitter::new(text, separator, 0), vec![], 0);
            while let Some(line) = splitter.next(&mut fields) {
                if line == Line::Broken(Fault::Unclosed) {
                    return start;
                }
                start = splitter.at.byte;
            }
        }
        lines.len()
    }
}

fn decode(bytes: &[u8], line: u64) -> Result<&str, (u64, String)> {
    str::from_utf8(bytes).map_err(|error| {
        let line = line + count_lines(&bytes[..error.valid_up_to()]);
        (line, "the text is not in the UTF-8 encoding; save the file as UTF-8".to_owned())
    })
}

fn count_lines(bytes: &[u8]) -> u64 {
    let count = |end| memchr::memchr_iter(end, bytes).count() as u64;
    match count(b'\n') {
        0 => count(b'\r'),
        lines => lines,
    }
}
