//! The unit and the range of one feature.

use rankcast_core::quantile;
use serde::{Deserialize, Serialize};

use super::Lesson;
use crate::shortlist::{Shortlist, Values};

/// No standardised feature is further from 0.
const LIMIT: f32 = 12.0;
/// At least this share of the mates lies below a feature's ceiling.
const MATES_BELOW: f64 = 0.8;
/// At most this many searches have an impostor above it, for each search that has a mate.
const IMPOSTORS_ABOVE: f64 = 0.005;
/// Values above the ceiling keep their order, squeezed into this many standard deviations.
const HEADROOM: f32 = 0.3;

/// A shift, a scale and a ceiling. What is not finite counts as the mean.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Unit {
    mean: f32,
    pub scale: f32,
    ceiling: f32,
}

impl Unit {
    pub const PLAIN: Self = Self { mean: 0.0, scale: 1.0, ceiling: LIMIT };

    /// `None` if the values do not vary.
    pub fn fit(values: impl Iterator<Item = f32> + Clone) -> Option<Self> {
        let values = values.filter(|value| value.is_finite()).map(f64::from);
        let count = values.clone().count() as f64;
        let mean = values.clone().sum::<f64>() / count;
        let deviation = (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        let varies = deviation > 1e-5 * (1.0 + mean.abs());
        varies.then(|| Self { mean: mean as f32, scale: deviation.recip() as f32, ..Self::PLAIN })
    }

    /// The unit of a feature that each candidate has.
    ///
    /// Where impostors are no longer seen, the labels cannot show that a higher value is safer, and
    /// the mistakes that remain there (twins, one sample under two names) score as high as any
    /// mate. So all values above a ceiling count nearly the same.
    pub fn of_candidates(
        lessons: &[Lesson<'_>],
        feature: impl Fn(&Shortlist) -> Values,
    ) -> Option<Self> {
        let values: Vec<_> = lessons.iter().map(|lesson| feature(lesson.shortlist)).collect();
        // The first two places are where a search is decided, so they set the unit.
        let unit = Self::fit(values.iter().flat_map(|values| [values[0], values[1]]))?;
        // A frequent visitor's searches are thinned to their weight.
        let mut owed = 0.0;
        let mut counted = Vec::from_iter(lessons.iter().zip(&values));
        counted.retain(|(lesson, _)| {
            owed += lesson.weight;
            let kept = owed >= 0.5;
            owed -= f64::from(kept);
            kept
        });
        let at = |place: fn(usize) -> usize| -> Vec<f64> {
            let found = counted.iter().filter_map(|(l, v)| v.get(place(l.answer())));
            found.filter(|value| value.is_finite()).map(|&value| unit.apply(value).into()).collect()
        };
        let (mates, impostors) = (at(|mate| mate), at(|mate| usize::from(mate == 0)));
        let above = IMPOSTORS_ABOVE * mates.len() as f64 / impostors.len() as f64;
        let bounds = quantile(mates, MATES_BELOW).zip(quantile(impostors, 1.0 - above));
        Some(Self { ceiling: bounds.map_or(LIMIT, |(a, b)| a.max(b) as f32), ..unit })
    }

    pub fn apply(self, value: f32) -> f32 {
        let scaled = (value - self.mean) * self.scale;
        let scaled = if scaled.is_finite() { scaled.clamp(-LIMIT, LIMIT) } else { 0.0 };
        let above = scaled - self.ceiling;
        if above > 0.0 { self.ceiling + HEADROOM * (above / HEADROOM).tanh() } else { scaled }
    }
}
