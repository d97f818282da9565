//! A matcher's settings, as the command line gives them.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// `KEY=VALUE` settings.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Params(BTreeMap<String, String>);

impl Params {
    /// Reads `KEY=VALUE` pairs. Of two values for one key, the later holds.
    pub fn parse<S: AsRef<str>>(pairs: impl IntoIterator<Item = S>) -> Result<Self> {
        pairs.into_iter().try_fold(Self::default(), |params, pair| {
            match pair.as_ref().split_once('=') {
                Some((key, value)) => Ok(params.with(key.trim(), value.trim())),
                None => Err(Error::parameter(pair.as_ref(), "write it as KEY=VALUE")),
            }
        })
    }

    /// These settings, with `key` set to `value`.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.0.insert(key.to_lowercase(), value.to_string());
        self
    }

    /// The text of a setting.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// A setting read as a `T`, or `default` if it is absent.
    pub fn value_or<T: FromStr<Err: Display>>(&self, key: &str, default: T) -> Result<T> {
        self.get(key).map_or(Ok(default), |text| {
            text.parse()
                .map_err(|cause| Error::parameter(key, format!("cannot use `{text}`: {cause}")))
        })
    }

    /// Refuses any key that is not in `known`, so that a typing slip is not ignored.
    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        match self.0.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) if known.is_empty() => Err(Error::parameter(key, "this matcher takes none")),
            Some(key) => Err(Error::parameter(key, format!("unknown; use {}", known.join(", ")))),
            None => Ok(()),
        }
    }

    /// The settings whose key is among `keys`, and the others.
    pub fn split(&self, keys: &[&str]) -> (Self, Self) {
        let (among, others) =
            self.0.clone().into_iter().partition(|(key, _)| keys.contains(&key.as_str()));
        (Self(among), Self(others))
    }

    /// The settings in key order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }
}

impl Display for Params {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<_> = self.iter().map(|(key, value)| format!("{key}={value}")).collect();
        out.write_str(&pairs.join(" "))
    }
}
