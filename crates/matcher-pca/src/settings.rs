//! The matcher's parameters.

use std::fmt;
use std::str::FromStr;

use rankcast_core::{Error, Metric, Params, Result};
use serde::{Deserialize, Serialize};

/// The dimensions kept by default, given a gallery that is large enough.
const DEFAULT_DIMENSIONS: usize = 120;

/// The most dimensions in the grid of `tune`.
pub(crate) const GRID_DIMENSIONS: usize = 260;

const METRICS: [Metric; 3] = [Metric::L1, Metric::L2, Metric::Cosine];

/// The space in which coefficients are compared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Space {
    /// Coefficients as they are.
    Euclidean,
    /// Each coefficient divided by its standard deviation over the gallery.
    #[default]
    Mahalanobis,
}

impl Space {
    const ALL: [Self; 2] = [Self::Euclidean, Self::Mahalanobis];
}

impl fmt::Display for Space {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Euclidean => "euclidean",
            Self::Mahalanobis => "mahalanobis",
        })
    }
}

impl FromStr for Space {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut spaces = Self::ALL.into_iter();
        spaces
            .find(|space| space.to_string().eq_ignore_ascii_case(name))
            .ok_or("use euclidean or mahalanobis")
    }
}

/// The three system parameters of Wang and Ji's section 3.3.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Settings {
    /// The principal components kept, or as many as the gallery spans if that is fewer. `None`
    /// keeps 120, but at most four fifths of that span: whitening all of it would put every
    /// gallery entry at the same distance from every other.
    pub dimensions: Option<usize>,
    /// L1, L2 or cosine.
    pub metric: Metric,
    /// Whether coefficients are whitened.
    pub space: Space,
}

impl Settings {
    /// Reads `dimensions`, `metric` and `space`. Those that are absent stay as in `self`.
    pub(crate) fn updated(self, params: &Params) -> Result<Self> {
        params.allow_only(&["dimensions", "metric", "space"])?;
        let dimensions = match params.get("dimensions") {
            None => self.dimensions,
            Some(text) => Some(text.parse().ok().filter(|&count| count > 0).ok_or_else(|| {
                Error::parameter("dimensions", format!("`{text}` is not a whole number above 0"))
            })?),
        };
        let metric = match params.get("metric") {
            None => self.metric,
            Some(text) => text.parse().ok().filter(|m| METRICS.contains(m)).ok_or_else(|| {
                Error::parameter("metric", format!("`{text}` is not l1, l2 or cosine"))
            })?,
        };
        Ok(Self { dimensions, metric, space: params.value_or("space", self.space)? })
    }

    /// The dimensions kept of a gallery that spans `rank`.
    pub(crate) fn kept(self, rank: usize) -> usize {
        self.dimensions.unwrap_or(DEFAULT_DIMENSIONS.min(rank - rank / 5)).min(rank)
    }

    /// Every metric and space, at up to 13 evenly spaced dimensions that `entries` can span.
    pub(crate) fn grid(entries: usize) -> Vec<Self> {
        let most = entries.saturating_sub(1).min(GRID_DIMENSIONS);
        let step = [2, 5, 10, 20].into_iter().find(|step| most / step <= 13).unwrap_or(20);
        let mut grid = Vec::new();
        for count in (step..=most).step_by(step) {
            for metric in METRICS {
                grid.extend(Space::ALL.map(|space| Self {
                    dimensions: Some(count),
                    metric,
                    space,
                }));
            }
        }
        grid
    }
}

impl From<Settings> for Params {
    fn from(settings: Settings) -> Self {
        let params = Self::default().with("metric", settings.metric).with("space", settings.space);
        settings
            .dimensions
            .into_iter()
            .fold(params, |params, count| params.with("dimensions", count))
    }
}
