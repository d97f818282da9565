//! The matchers that a program knows by name.

use std::sync::Arc;

use rankcast_core::{Matcher, Params, SampleSource};
use serde::{Deserialize, Serialize};

use super::Trained;
use super::adapter::Adapter;
use crate::model::codec;
use crate::{Error, Result};

/// A matcher after training, ready to enrol a [`Gallery`](crate::Gallery).
#[derive(Clone)]
pub struct TrainedMatcher {
    pub(crate) inner: Arc<dyn Trained>,
    params: Params,
}

impl TrainedMatcher {
    /// Wraps a matcher that was trained with `params`.
    pub fn new<M: Matcher>(matcher: M, params: &Params) -> Self {
        Self { inner: Arc::new(Adapter(matcher)), params: params.split(M::RUN_PARAMS).1 }
    }

    /// The matcher's name.
    pub fn name(&self) -> &'static str {
        self.inner.name()
    }

    /// The settings that it was trained with.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// The same training under other settings, if the matcher offers that short cut.
    pub fn with_params(&self, params: &Params) -> Option<Self> {
        Some(Self { inner: self.inner.with_params(params)?, params: params.clone() })
    }
}

/// A trained matcher as the model file holds it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredMatcher {
    pub name: String,
    pub params: Params,
    state: Vec<u8>,
}

impl StoredMatcher {
    pub fn of(matcher: &TrainedMatcher) -> Result<Self> {
        let state = matcher.inner.state()?;
        Ok(Self { name: matcher.name().to_owned(), params: matcher.params.clone(), state })
    }
}

fn restore<M: Matcher>(stored: &StoredMatcher, given: &Params) -> Result<TrainedMatcher> {
    let mut matcher: M = codec::decode(&stored.state)?;
    let (for_run, for_training) = given.split(M::RUN_PARAMS);
    matcher.resume(&for_run)?;
    let asked =
        for_training.iter().fold(stored.params.clone(), |all, (key, value)| all.with(key, value));
    // Spelling out a default asks for nothing new.
    let same_state = |other: M| codec::encode(&other).is_ok_and(|state| state == stored.state);
    if asked != stored.params && !matcher.with_params(&asked).is_some_and(same_state) {
        return Err(Error::input(format!(
            "the model's {} matcher was not trained with {for_training}; leave out --param, or fit again",
            M::NAME
        )));
    }
    Ok(TrainedMatcher::new(matcher, &stored.params))
}

#[derive(Clone, Copy)]
struct Factory {
    name: &'static str,
    train: fn(&[SampleSource], &Params) -> Result<TrainedMatcher>,
    restore: fn(&StoredMatcher, &Params) -> Result<TrainedMatcher>,
    grid: fn(usize) -> Vec<Params>,
}

/// Matchers by name. The default has those that ship with rankcast; [`with`](Self::with) adds
/// your own, which then works in every command and experiment.
///
/// ```
/// assert!(rankcast::Registry::default().names().contains(&"pca"));
/// ```
#[derive(Clone)]
pub struct Registry(Vec<Factory>);

impl Default for Registry {
    fn default() -> Self {
        Self(Vec::new())
            .with::<rankcast_matcher_pca::Pca>()
            .with::<rankcast_matcher_lfa::Lfa>()
            .with::<rankcast_matcher_ebgm::Ebgm>()
            .with::<rankcast_matcher_command::CommandMatcher>()
    }
}

impl Registry {
    /// The matcher that is used when none is named.
    pub const DEFAULT_MATCHER: &'static str = "pca";

    /// Adds a matcher, in place of any with the same name.
    #[must_use]
    pub fn with<M: Matcher>(mut self) -> Self {
        self.0.retain(|factory| factory.name != M::NAME);
        self.0.push(Factory {
            name: M::NAME,
            train: |gallery, params| Ok(TrainedMatcher::new(M::train(gallery, params)?, params)),
            restore: restore::<M>,
            grid: M::grid,
        });
        self
    }

    /// The names, in the order they were added.
    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|factory| factory.name).collect()
    }

    /// Trains the named matcher on a gallery's samples.
    pub fn train(
        &self,
        name: &str,
        gallery: &[SampleSource],
        params: &Params,
    ) -> Result<TrainedMatcher> {
        (self.find(name)?.train)(gallery, params)
    }

    /// The settings that the named matcher offers for tuning on a gallery of `entries`.
    pub fn grid(&self, name: &str, entries: usize) -> Result<Vec<Params>> {
        Ok((self.find(name)?.grid)(entries))
    }

    pub(crate) fn restore(
        &self,
        stored: &StoredMatcher,
        params: &Params,
    ) -> Result<TrainedMatcher> {
        (self.find(&stored.name)?.restore)(stored, params)
    }

    fn find(&self, name: &str) -> Result<&Factory> {
        self.0.iter().find(|factory| factory.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::input(format!("there is no matcher `{name}`; use {}", self.names().join(", ")))
        })
    }
}
