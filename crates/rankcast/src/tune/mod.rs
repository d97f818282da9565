//! Choosing a matcher's parameters from its gallery alone.

mod rehearsal;
mod sweep;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use rankcast_calibrate::subject_folds;
use rankcast_core::{DEFAULT_SEED, Params};
use rankcast_prss::{GalleryQuality, perfect_leads, unified};
use serde::Serialize;

pub use self::sweep::Sweep;
use crate::{Error, GallerySamples, Registry, Result, Watch};

/// The folds of [`TuneMethod::HeldOut`].
const FOLDS: usize = 5;

/// What settings are judged by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TuneMethod {
    /// Searching with the gallery's own faces, lit from one side and with their eyes marked a
    /// little off. The merit is the mean reciprocal rank of the mates. Faces only.
    Rehearsal,
    /// The paper's rule, with each entry's q taken from a matcher that was trained without its
    /// subject. That keeps f finite under whitening.
    HeldOut,
    /// Wang and Ji's rule (section 5.1): the largest f, after the linear correction between
    /// metrics. A whitened subspace that was trained on the gallery makes its entries orthogonal,
    /// so this leans to the most dimensions.
    Paper,
}

impl TuneMethod {
    /// Every method.
    pub const ALL: [Self; 3] = [Self::Rehearsal, Self::HeldOut, Self::Paper];

    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rehearsal => "rehearsal",
            Self::HeldOut => "held-out",
            Self::Paper => "paper",
        }
    }
}

impl fmt::Display for TuneMethod {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for TuneMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                Error::input(format!(
                    "there is no method `{name}`; use rehearsal, held-out or paper"
                ))
            },
        )
    }
}

/// How [`tune`] chooses.
#[derive(Debug, Clone)]
pub struct TuneParams {
    /// By default a rehearsal for a face matcher, and held-out f for any other.
    pub method: Option<TuneMethod>,
    /// The seed of the rehearsal or the folds.
    pub seed: u64,
}

impl Default for TuneParams {
    fn default() -> Self {
        Self { method: None, seed: DEFAULT_SEED }
    }
}

/// The result of [`tune`].
#[derive(Debug, Clone, Serialize)]
pub struct Tuning {
    /// The matcher's name.
    pub matcher: String,
    /// What the settings were judged by.
    pub method: TuneMethod,
    /// The entries that they were judged on.
    pub entries: usize,
    /// The settings with the highest merit; of equals, the earliest.
    pub best: Params,
    /// Every setting, in the order of the matcher's grid.
    pub settings: Vec<TunedSetting>,
}

/// One point of a matcher's grid.
#[derive(Debug, Clone, Serialize)]
pub struct TunedSetting {
    /// The settings.
    pub params: Params,
    /// The gallery's f under them: from held-out entries for that method, else as in the paper.
    pub f: f64,
    /// What was maximised: the rehearsal's mean reciprocal rank, or the corrected f.
    pub merit: f64,
}

/// Chooses among the settings that the named matcher offers, with no probe. Those in `fixed` are
/// held as they are.
///
/// ```
/// use rankcast::face::synthetic::{self, Spec};
/// use rankcast::{Input, Params, Registry, TuneParams, Watch};
///
/// let (folder, watch) = (tempfile::tempdir()?, Watch::default());
/// let manifest = synthetic::write(&Spec { subjects: 8, ..Spec::default() }, folder.path())?;
/// let gallery = Input::dataset(manifest).load_gallery_samples(&watch)?;
/// let fixed = Params::parse(["metric=l2"])?;
/// let tuning = rankcast::tune(&Registry::default(), "pca", &fixed, &gallery, &TuneParams::default(), &watch)?;
/// assert_eq!(tuning.best.get("metric"), Some("l2"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn tune(
    registry: &Registry,
    matcher: &str,
    fixed: &Params,
    gallery: &GallerySamples,
    params: &TuneParams,
    watch: &Watch,
) -> Result<Tuning> {
    Sweep::new(registry, matcher, fixed, gallery, watch)?.tune(params)
}

impl Sweep<'_> {
    /// Judges every setting and chooses one.
    pub fn tune(&self, params: &TuneParams) -> Result<Tuning> {
        let faces = self.matchers[0].inner.takes_faces();
        let usual = if faces { TuneMethod::Rehearsal } else { TuneMethod::HeldOut };
        let method = params.method.unwrap_or(usual);
        if method == TuneMethod::Rehearsal && !faces {
            return Err(Error::input("a rehearsal needs a face matcher; use --method held-out"));
        }
        let (count, folds) =
            (self.samples.roster.len(), if method == TuneMethod::HeldOut { FOLDS } else { 1 });
        let fold_of = subject_folds(self.samples.roster.subject_of(), folds, params.seed);
        let mut leads = vec![Vec::with_capacity(count); self.matchers.len()];
        for fold in 0..folds {
            let entries: Vec<u32> =
                (0..count as u32).filter(|&e| fold_of[e as usize] == fold).collect();
            let retrained = (folds > 1).then(|| self.trained_without(&entries)).transpose()?;
            let galleries = &retrained.as_ref().unwrap_or(self).galleries;
            for (done, (leads, gallery)) in leads.iter_mut().zip(galleries).enumerate() {
                self.watch.step("measuring f", done, galleries.len())?;
                leads.extend(perfect_leads(&gallery.context(), &entries)?.into_iter().flatten());
            }
        }
        let f: Option<Vec<f64>> =
            leads.into_iter().map(|q| Some(GalleryQuality::of(q)?.f)).collect();
        let f = f.ok_or_else(|| {
            Error::input("the matcher gave no scores between the gallery's subjects")
        })?;

        let merits = if method == TuneMethod::Rehearsal {
            self.rehearse(params.seed)?
        } else {
            let metrics = self.matchers.iter().map(|matcher| matcher.inner.metric());
            unified(&metrics.zip(f.iter().copied()).collect::<Vec<_>>())
        };
        let best =
            (0..merits.len()).fold(0, |best, at| if merits[at] > merits[best] { at } else { best });
        let setting = |(at, params): (usize, &Params)| TunedSetting {
            params: params.clone(),
            f: f[at],
            merit: merits[at],
        };
        Ok(Tuning {
            matcher: self.matchers[0].name().to_owned(),
            method,
            entries: count,
            best: self.grid[best].clone(),
            settings: self.grid.iter().enumerate().map(setting).collect(),
        })
    }
}
