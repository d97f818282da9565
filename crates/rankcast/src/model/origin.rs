//! What made the scores that a model was fitted on.

use rankcast_core::Metric;
use serde::{Deserialize, Serialize};

use crate::data::Engine;
use crate::matcher::StoredMatcher;
use crate::{Error, Gallery, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// Whether a score file held distances.
    pub distance: bool,
    /// The metric and the dimension, for vectors.
    pub vectors: Option<(Metric, usize)>,
    pub matcher: Option<StoredMatcher>,
}

impl Origin {
    pub fn of(gallery: &Gallery, distance: bool) -> Result<Self> {
        Ok(Self {
            distance,
            vectors: gallery.index().map(|index| (index.metric(), index.vectors().dimension())),
            matcher: gallery.matcher().map(StoredMatcher::of).transpose()?,
        })
    }

    /// Whether the scores came from a file, which does not record its matcher.
    fn is_outside(&self) -> bool {
        self.vectors.is_none() && self.matcher.is_none()
    }

    /// Refuses scores that are known to come from another matcher, metric or dimension.
    pub fn check(&self, gallery: &Gallery, distance: bool) -> Result<()> {
        let now = Self::of(gallery, distance)?;
        let outside = matches!(gallery.engine, Engine::Outside(_));
        let cure = match (self.is_outside(), outside) {
            (true, true) if self.distance && !distance => "add --distance",
            (true, true) if !self.distance && distance => "leave out --distance, or fit again",
            (false, false) if *self != now => "give input of the same kind, or fit again",
            _ => return Ok(()),
        };
        let (fitted, mut given) = (self.describe(), now.describe());
        if fitted == given {
            given = "the same matcher trained anew (enrol with the model's own)".to_owned();
        }
        Err(Error::input(format!(
            "the model was fitted on {fitted}, and this input is {given}; {cure}"
        )))
    }

    pub fn describe(&self) -> String {
        let vectors =
            self.vectors.map(|(metric, dimension)| format!("{dimension} dimensions, {metric}"));
        match (&self.matcher, vectors) {
            (Some(matcher), Some(vectors)) => {
                format!("images by the {} matcher ({vectors})", matcher.name)
            }
            (Some(matcher), None) => format!("images by the {} matcher", matcher.name),
            (None, Some(vectors)) => format!("embeddings ({vectors})"),
            (None, None) if self.distance => "distances".to_owned(),
            (None, None) => "similarities".to_owned(),
        }
    }
}
