//! The errors of reading and writing.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be opened, read or decompressed.
    #[error("cannot read {}: {cause}", shown(path, "standard input"))]
    Read {
        /// The file; `-` is standard input.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file could not be written.
    #[error("cannot write {}: {cause}", shown(path, "standard output"))]
    Write {
        /// The file; `-` is standard output.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file's content is wrong, ambiguous or past a limit.
    #[error("{}{}: {problem}", shown(path, "standard input"), line.map_or(String::new(), |line| format!(", line {line}")))]
    Content {
        /// The file; `-` is standard input.
        path: PathBuf,
        /// The line, from 1. In a Parquet file it is the row.
        line: Option<u64>,
        /// What is wrong, and the cure.
        problem: String,
    },
    /// Data in memory does not fit together.
    #[error(transparent)]
    Data(#[from] rankcast_core::Error),
}

impl Error {
    /// Whether the cause lies in what the user gave, as against a full disk or the like.
    pub fn is_input(&self) -> bool {
        use ErrorKind::{InvalidInput, IsADirectory, NotADirectory, NotFound, PermissionDenied};
        match self {
            Self::Write { cause, .. } => matches!(
                cause.kind(),
                InvalidInput | IsADirectory | NotADirectory | NotFound | PermissionDenied
            ),
            _ => true,
        }
    }

    /// Whether the reader of the output went away, as `head` does.
    pub fn is_broken_pipe(&self) -> bool {
        matches!(self, Self::Write { cause, .. } if cause.kind() == ErrorKind::BrokenPipe)
    }

    pub(crate) fn read(path: &Path, cause: impl Into<io::Error>) -> Self {
        Self::Read { path: path.to_owned(), cause: cause.into() }
    }

    pub(crate) fn write(path: &Path, cause: impl Into<io::Error>) -> Self {
        Self::Write { path: path.to_owned(), cause: cause.into() }
    }

    pub(crate) fn content(path: &Path, problem: impl Into<String>) -> Self {
        Self::Content { path: path.to_owned(), line: None, problem: problem.into() }
    }

    pub(crate) fn at(path: &Path, line: u64, problem: impl Into<String>) -> Self {
        Self::Content { path: path.to_owned(), line: Some(line), problem: problem.into() }
    }
}

/// The result of a step that does not know its file: the error is the problem and its cure.
pub(crate) type Checked<T = ()> = Result<T, String>;

/// Puts the file's name on a problem.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T> InFile<T> for Checked<T> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|problem| Error::content(path, problem))
    }
}

pub(crate) fn shown(path: &Path, stream: &str) -> String {
    if path == "-" { stream.to_owned() } else { path.display().to_string() }
}

/// A user's text as a message shows it: short, and with no control character for a terminal to obey.
pub(crate) fn quote(text: &str) -> String {
    const LONGEST: usize = 80;
    let visible = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    let start: String = text.chars().take(LONGEST).map(visible).collect();
    format!("`{start}{}`", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}
