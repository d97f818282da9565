//! The library's error.

use std::path::PathBuf;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] rankcast_io::Error),
    /// A stage refused its data or its settings, or a matcher broke.
    #[error(transparent)]
    Stage(#[from] rankcast_core::Error),
    /// The parts of the input do not fit each other, the job or the model.
    #[error("{0}")]
    Input(String),
    /// The bytes are not a model that this release can use.
    #[error("{}{problem}", path.as_ref().map_or(String::new(), |path| format!("{}: ", path.display())))]
    Model {
        /// The file, if the bytes came from one.
        path: Option<PathBuf>,
        /// What is wrong, and the cure.
        problem: String,
    },
    /// The operating system refused something other than the user's files.
    #[error("{0}")]
    System(#[from] std::io::Error),
    /// The [`Monitor`](crate::Monitor) asked to stop.
    #[error("stopped")]
    Stopped,
}

impl Error {
    /// Whether the cause lies in what the user gave. The command line exits with 2 for these.
    pub fn is_input(&self) -> bool {
        match self {
            Self::File(error) => error.is_input(),
            Self::Stage(error) => !matches!(error, rankcast_core::Error::Matcher(_)),
            Self::Input(_) | Self::Model { .. } => true,
            Self::System(_) | Self::Stopped => false,
        }
    }

    /// What the operating system said, if that is the cause.
    pub fn system_cause(&self) -> Option<&std::io::Error> {
        use rankcast_io::Error::{Read, Write};
        match self {
            Self::File(Read { cause, .. } | Write { cause, .. }) | Self::System(cause) => {
                Some(cause)
            }
            _ => None,
        }
    }

    /// Whether the reader of the output went away, as `head` does.
    pub fn is_broken_pipe(&self) -> bool {
        self.system_cause().is_some_and(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe)
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    pub(crate) fn model(problem: impl Into<String>) -> Self {
        Self::Model { path: None, problem: problem.into() }
    }

    /// The error for a part of rankcast that this build left out.
    #[cfg(not(all(feature = "backprop", feature = "yunet")))]
    pub(crate) fn feature(name: &str) -> Self {
        Self::Input(format!("this build has no `{name}`: turn on the cargo feature of that name"))
    }
}
