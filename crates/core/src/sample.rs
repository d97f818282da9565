//! What a matcher is given.

use std::path::PathBuf;

use crate::Result;

/// A position in pixels. (0, 0) is the centre of the top-left pixel, and y grows downwards.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    /// The column.
    pub x: f64,
    /// The row.
    pub y: f64,
}

/// The two points that a sample is aligned by: for a face, the eyes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Eyes {
    /// The eye on the image's left.
    pub left: Point,
    /// The eye on the image's right.
    pub right: Point,
}

impl Eyes {
    /// Eyes from `[left_x, left_y, right_x, right_y]`.
    pub fn from_array([left_x, left_y, right_x, right_y]: [f64; 4]) -> Self {
        Self { left: Point { x: left_x, y: left_y }, right: Point { x: right_x, y: right_y } }
    }

    /// `[left_x, left_y, right_x, right_y]`.
    pub fn to_array(self) -> [f64; 4] {
        [self.left.x, self.left.y, self.right.x, self.right.y]
    }

    /// The distance between the eyes, in pixels.
    pub fn distance(&self) -> f64 {
        (self.right.x - self.left.x).hypot(self.right.y - self.left.y)
    }

    /// The eyes moved by `[left_x, left_y, right_x, right_y]`, in units of the eye distance.
    #[must_use]
    pub fn shifted(self, offset: [f64; 4]) -> Self {
        let (at, unit) = (self.to_array(), self.distance());
        Self::from_array(std::array::from_fn(|axis| at[axis] + offset[axis] * unit))
    }
}

/// Where a sample is stored: a row of a manifest, or a file in a folder.
#[derive(Debug, Clone, PartialEq)]
pub struct SampleSource {
    /// The file.
    pub path: PathBuf,
    /// The marked or located eyes, if there are any.
    pub eyes: Option<Eyes>,
}

/// A kind of input to a matcher: a face, a fingerprint, an utterance.
pub trait Sample: Sized + Send + Sync + 'static {
    /// Loads a sample. An unreadable file is an [`Error::Sample`](crate::Error::Sample).
    fn open(source: &SampleSource) -> Result<Self>;

    /// The same sample aligned by other points, without reading the file again. Repair retries
    /// a search this way. The default, `None`, says that this kind of sample has no alignment.
    fn realigned(&self, _eyes: Eyes) -> Option<Self> {
        None
    }
}

/// A sample that is left on disk, for matchers that read files themselves.
impl Sample for SampleSource {
    fn open(source: &SampleSource) -> Result<Self> {
        Ok(source.clone())
    }

    fn realigned(&self, eyes: Eyes) -> Option<Self> {
        Some(Self { path: self.path.clone(), eyes: Some(eyes) })
    }
}
