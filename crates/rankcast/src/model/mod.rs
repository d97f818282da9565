//! A fitted model, and its file.

mod bound;
pub(crate) mod codec;
mod container;
mod known;
mod origin;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use rankcast_calibrate::{DecisionRule, Drift, Guarantee};
use rankcast_core::{Metric, Needs, Params};
use rankcast_perturb::Strategy;

pub(crate) use self::bound::{Bound, LastMatch};
use self::container::Sections;
pub(crate) use self::known::KnownGallery;
pub(crate) use self::origin::Origin;
use crate::estimate::Estimation;
use crate::predictor::Stored;
use crate::repair::Repair;
use crate::{Error, Predictor, Registry, Result, TrainedMatcher, Watch};

/// What [`fit`](crate::fit) learned: immutable, and safe to share between threads.
///
/// It holds no image and no probe. It does hold the gallery's ids and subjects and the trained
/// matcher, and a PCA subspace reveals the gallery's faces: guard the file as you guard those.
pub struct Model {
    pub(crate) origin: Origin,
    pub(crate) gallery: Arc<KnownGallery>,
    pub(crate) name: Predictor,
    pub(crate) predictor: Arc<dyn Stored>,
    pub(crate) rule: DecisionRule,
    pub(crate) drift: Drift,
    pub(crate) estimation: Estimation,
    pub(crate) repair: Option<Repair>,
}

impl Model {
    /// The predictor inside.
    pub fn predictor(&self) -> Predictor {
        self.name
    }

    /// The evidence that it reads.
    pub fn needs(&self) -> Needs {
        self.predictor.needs().union(self.repair.as_ref().map(Repair::needs).unwrap_or_default())
    }

    /// How it repairs doubtful searches, if it does.
    pub fn repair(&self) -> Option<Strategy> {
        self.repair.as_ref().map(Repair::strategy)
    }

    /// What `accept` promises.
    pub fn guarantee(&self) -> &Guarantee {
        self.rule.guarantee()
    }

    /// The metric, if it was fitted on vectors.
    pub fn metric(&self) -> Option<Metric> {
        self.origin.vectors.map(|(metric, _)| metric)
    }

    /// The trained matcher, if it was fitted on images. A `name` or training `params` other than
    /// its own are refused.
    pub fn matcher(
        &self,
        registry: &Registry,
        name: Option<&str>,
        params: &Params,
    ) -> Result<Option<TrainedMatcher>> {
        let Some(stored) = &self.origin.matcher else { return Ok(None) };
        if let Some(name) = name.filter(|name| !name.eq_ignore_ascii_case(&stored.name)) {
            return Err(Error::input(format!(
                "the model was fitted with the matcher {}, not {name}; leave out --matcher, or fit again",
                stored.name
            )));
        }
        registry.restore(stored, params).map(Some)
    }

    /// Tells whoever has just saved a model fitted on images what its file gives away.
    pub fn warn_of_faces(&self, watch: &Watch) {
        if self.origin.matcher.is_some() {
            watch.notice(
                "the model holds no image, but it holds the trained matcher, and a PCA subspace or \
                 a bunch graph reveals the gallery's faces; guard the file as you guard them",
            );
        }
    }

    /// The bytes of the model file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        container::write(&[
            ("origin", codec::encode(&self.origin)?),
            ("gallery", codec::encode(&self.gallery)?),
            ("predictor-name", codec::encode(self.name.name())?),
            ("predictor", self.predictor.encode()?),
            ("decisions", codec::encode(&self.rule)?),
            ("drift", codec::encode(&self.drift)?),
            ("estimator", codec::encode(&self.estimation)?),
            ("repair", codec::encode(&self.repair)?),
        ])
    }

    /// Reads the bytes of a model file, refusing any that are cut, changed or foreign.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut sections = Sections::open(bytes)?;
        let name: Predictor = sections.required::<&str>("predictor-name")?.parse()?;
        let predictor = sections.take("predictor")?.ok_or_else(codec::damaged)?;
        let model = Self {
            origin: sections.required("origin")?,
            gallery: sections.required("gallery")?,
            name,
            predictor: name.trainer(false)?.decode(predictor)?,
            rule: sections.required("decisions")?,
            drift: sections.required("drift")?,
            estimation: sections.required("estimator")?,
            repair: sections.required("repair")?,
        };
        sections.finish()?;
        Ok(model)
    }

    /// Writes the model file. A failure leaves any earlier file at `path` whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(rankcast_io::write_atomically(path.as_ref(), &self.to_bytes()?)?)
    }

    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        read(path).and_then(|bytes| Self::from_bytes(&bytes)).map_err(|error| match error {
            Error::Model { problem, .. } => Error::Model { path: Some(path.to_owned()), problem },
            other => other,
        })
    }
}

/// The header, and no more of the rest than it announces: a foreign file may be huge.
fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |cause| rankcast_io::Error::Read { path: path.to_owned(), cause };
    let (file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    (&file).take(container::HEADER as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    file.take(container::body_length(&bytes)? as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    Ok(bytes)
}

impl fmt::Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} on {}, {} entries", self.name, self.origin.describe(), self.gallery.len())
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Model({self})")
    }
}
