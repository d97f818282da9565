//! The failure predictors, by name.

use std::any::Any;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use rankcast_baselines::Baseline;
use rankcast_core::{FailurePredictor, Fitted, Needs, Trainer, Training};
use rankcast_svm::SvmParams;
use rankcast_trust::TrustParams;
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};

use crate::model::codec;
use crate::{Error, Result};

/// A way to tell a right top hit from a wrong one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Predictor {
    /// Ours: the row's shape, and second opinions learned from traffic.
    #[default]
    Trust,
    /// Wang and Ji's support vector machine. It needs the scores between gallery entries.
    Svm,
    /// Riopka and Boult's network on wavelet features. It needs the feature `backprop`.
    Backprop,
    /// Scheirer's meta-recognition.
    Weibull,
    /// The gap between the two best subjects.
    Margin,
    /// The top score's lead over the rest of its row, in deviations.
    Q,
    /// The top score itself.
    TopScore,
}

/// A fitted predictor that can go into a model file.
pub(crate) trait Stored: FailurePredictor + Any {
    fn encode(&self) -> Result<Vec<u8>>;
}

impl<P: FailurePredictor + Serialize + Any> Stored for P {
    fn encode(&self) -> Result<Vec<u8>> {
        codec::encode(self)
    }
}

/// A [`Trainer`] without its types.
pub(crate) trait AnyTrainer: Sync {
    fn needs(&self, offered: &Needs, entries: usize) -> rankcast_core::Result<Needs>;
    fn fit(&self, training: &Training<'_>) -> rankcast_core::Result<Fitted<Box<dyn Stored>>>;
    fn decode(&self, bytes: &[u8]) -> Result<Arc<dyn Stored>>;
}

impl<T: Trainer<Predictor: Serialize + DeserializeOwned + 'static> + Sync> AnyTrainer for T {
    fn needs(&self, offered: &Needs, entries: usize) -> rankcast_core::Result<Needs> {
        Trainer::needs(self, offered, entries)
    }

    fn fit(&self, training: &Training<'_>) -> rankcast_core::Result<Fitted<Box<dyn Stored>>> {
        let Fitted { predictor, held_out } = Trainer::fit(self, training)?;
        Ok(Fitted { predictor: Box::new(predictor), held_out })
    }

    fn decode(&self, bytes: &[u8]) -> Result<Arc<dyn Stored>> {
        Ok(Arc::new(codec::decode::<T::Predictor>(bytes)?))
    }
}

impl Predictor {
    /// Every predictor, ours first.
    pub const ALL: [Self; 7] = [
        Self::Trust,
        Self::Svm,
        Self::Backprop,
        Self::Weibull,
        Self::Margin,
        Self::Q,
        Self::TopScore,
    ];

    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Trust => "trust",
            Self::Svm => "svm",
            Self::Backprop => "backprop",
            Self::Weibull => "weibull",
            Self::Margin => "margin",
            Self::Q => "q",
            Self::TopScore => "top-score",
        }
    }

    /// The part of the `offered` evidence that it uses on a gallery of `entries`, or an error
    /// that says what to supply.
    pub fn needs(self, offered: &Needs, entries: usize) -> Result<Needs> {
        Ok(self.trainer(false)?.needs(offered, entries)?)
    }

    pub(crate) fn trainer(self, rerank: bool) -> Result<Box<dyn AnyTrainer>> {
        if rerank && self != Self::Trust {
            return Err(Error::input(format!("--rerank needs the predictor trust, not {self}")));
        }
        Ok(match self {
            Self::Trust => Box::new(TrustParams { rerank }),
            Self::Svm => Box::new(SvmParams::default()),
            #[cfg(feature = "backprop")]
            Self::Backprop => Box::new(rankcast_backprop::BackpropParams::default()),
            #[cfg(not(feature = "backprop"))]
            Self::Backprop => return Err(Error::feature("backprop")),
            Self::Weibull => Box::new(Baseline::Weibull),
            Self::Margin => Box::new(Baseline::Margin),
            Self::Q => Box::new(Baseline::Q),
            Self::TopScore => Box::new(Baseline::TopScore),
        })
    }
}

impl fmt::Display for Predictor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl Serialize for Predictor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl FromStr for Predictor {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                Error::input(format!(
                    "there is no predictor `{name}`; use {}",
                    Self::ALL.map(Self::name).join(", ")
                ))
            },
        )
    }
}
