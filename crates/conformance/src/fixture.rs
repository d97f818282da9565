//! The samples that a matcher is checked on.

use std::fs;

use rankcast_core::{Error, Eyes, Params, Result, SampleSource};
use rankcast_face::Image;
use rankcast_face::synthetic::{self, Spec};
use tempfile::TempDir;

/// The fewest subjects on which polarity can be judged.
const LEAST_SUBJECTS: usize = 4;

/// Good and bad samples, and the parameters to train with.
#[derive(Debug)]
pub struct Fixture {
    pub(crate) gallery: Vec<SampleSource>,
    /// The mate of each gallery sample.
    pub(crate) probes: Vec<SampleSource>,
    /// Samples that must fail.
    pub(crate) unusable: Vec<SampleSource>,
    /// Samples that may fail.
    pub(crate) awkward: Vec<SampleSource>,
    pub(crate) params: Params,
    folder: TempDir,
}

impl Fixture {
    /// A fixture of your own files: for each of at least four subjects, a gallery sample and a
    /// probe that is easy to match with it. A missing, an empty and a garbled file are added.
    pub fn new(pairs: impl IntoIterator<Item = (SampleSource, SampleSource)>) -> Result<Self> {
        Self::within(tempfile::tempdir().map_err(cannot_write)?, pairs.into_iter().unzip())
    }

    /// Twelve synthetic subjects with marked eyes. Beside the bad files of [`new`](Self::new) there
    /// are a blank image, a tiny one, and faces with no eyes or with wrong ones.
    pub fn faces() -> Result<Self> {
        let folder = tempfile::tempdir().map_err(cannot_write)?;
        let spec = Spec { subjects: 12, templates: 2, probes: 0, ..Spec::default() };
        let drawn = synthetic::draw(&spec, folder.path())?;
        let pairs = drawn.as_chunks().0.iter().map(|[a, b]| (a.source.clone(), b.source.clone()));
        let mut fixture = Self::within(folder, pairs.unzip())?;

        let SampleSource { path, eyes } = fixture.gallery[0].clone();
        for (name, side, eyes) in [("blank.png", 120, eyes), ("tiny.png", 2, None)] {
            let path = fixture.folder.path().join(name);
            Image::from_fn(side, side, |_, _| 0.5)?.save(&path)?;
            fixture.awkward.push(SampleSource { path, eyes });
        }
        let (corner, outside) = ([0.0, 0.0, 3.0, 0.0], [500.0, 50.0, 530.0, 50.0]);
        let (swapped, coinciding) = ([64.0, 54.0, 32.0, 54.0], [40.0; 4]);
        let wrong = [corner, outside, swapped, coinciding].map(|at| Some(Eyes::from_array(at)));
        let marked = |eyes| SampleSource { path: path.clone(), eyes };
        fixture.awkward.extend(wrong.into_iter().chain([None]).map(marked));
        Ok(fixture)
    }

    /// The same fixture, with the matcher trained on `params` and not on its defaults.
    #[must_use]
    pub fn with_params(self, params: Params) -> Self {
        Self { params, ..self }
    }

    fn within(
        folder: TempDir,
        (gallery, probes): (Vec<SampleSource>, Vec<SampleSource>),
    ) -> Result<Self> {
        if gallery.len() < LEAST_SUBJECTS {
            return Err(Error::Data(format!("a fixture needs at least {LEAST_SUBJECTS} subjects")));
        }
        let [missing, empty, garbled] = ["missing", "empty", "garbled"].map(|name| {
            let extension = gallery[0].path.extension().unwrap_or_default();
            let path = folder.path().join(name).with_extension(extension);
            SampleSource { path, eyes: gallery[0].eyes }
        });
        fs::write(&empty.path, []).map_err(cannot_write)?;
        fs::write(&garbled.path, Vec::from_iter((0..=255u8).rev())).map_err(cannot_write)?;
        let (unusable, awkward) = (vec![missing], vec![empty, garbled]);
        Ok(Self { gallery, probes, unusable, awkward, params: Params::default(), folder })
    }
}

fn cannot_write(cause: std::io::Error) -> Error {
    Error::Data(format!("cannot write the fixture to a temporary folder: {cause}"))
}
