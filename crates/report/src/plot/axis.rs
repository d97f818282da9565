//! What an axis measures, and on what scale.

use statrs::distribution::{ContinuousCDF, Normal};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Scale {
    Linear,
    Log,
    Probit,
    Categories(Vec<String>),
}

/// One axis of a [`Plot`](super::Plot).
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    pub(super) label: String,
    pub(super) scale: Scale,
    pub(super) percent: bool,
    pub(super) whole: bool,
    pub(super) held: Vec<f64>,
}

impl Axis {
    fn new(label: impl Into<String>, scale: Scale) -> Self {
        Self { label: label.into(), scale, percent: false, whole: false, held: Vec::new() }
    }

    /// Equal steps for equal differences.
    pub fn linear(label: impl Into<String>) -> Self {
        Self::new(label, Scale::Linear)
    }

    /// Equal steps for equal ratios. It shows values above 0.
    pub fn log(label: impl Into<String>) -> Self {
        Self::new(label, Scale::Log)
    }

    /// Shares by their normal quantile, as in a DET plot, labelled in percent. It shows values
    /// between 0 and 1.
    pub fn probit(label: impl Into<String>) -> Self {
        Self::new(label, Scale::Probit).percent()
    }

    /// An x axis of names, which stand at 0, 1, 2 and so on. If they do not fit side by side, the
    /// plot is turned so that each has a row.
    pub fn categories(
        label: impl Into<String>,
        names: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        Self::new(label, Scale::Categories(names.into_iter().map(Into::into).collect()))
    }

    /// Labels shares as percentages.
    #[must_use]
    pub fn percent(self) -> Self {
        Self { percent: true, ..self }
    }

    /// Puts ticks at whole numbers only, as for ranks and counts.
    #[must_use]
    pub fn whole(self) -> Self {
        Self { whole: true, ..self }
    }

    /// Makes the axis reach these values, wherever the data lies.
    #[must_use]
    pub fn including(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.held.extend(values);
        self
    }

    /// `value` on a scale that is linear on paper; infinite past either end of the scale.
    pub(super) fn straighten(&self, value: f64) -> f64 {
        match self.scale {
            _ if value.is_nan() => value,
            // Halved, so that the difference of any two is finite.
            Scale::Linear | Scale::Categories(_) => value / 2.0,
            Scale::Log => value.max(0.0).log10(),
            Scale::Probit => Normal::standard().inverse_cdf(value.clamp(0.0, 1.0)),
        }
    }

    pub(super) fn shows(&self, value: f64) -> bool {
        match &self.scale {
            Scale::Linear => value.is_finite(),
            Scale::Log => value > 0.0 && value.is_finite(),
            Scale::Probit => value > 0.0 && value < 1.0,
            Scale::Categories(names) => value >= 0.0 && value <= names.len() as f64 - 1.0,
        }
    }

    pub(super) fn names(&self) -> Option<&[String]> {
        if let Scale::Categories(names) = &self.scale { Some(names) } else { None }
    }
}
