//! Failure predictors that read one number off the scores and learn nothing. A trained predictor
//! has to beat these to be worth its labels.
//!
//! ```
//! use rankcast_baselines::Baseline;
//! use rankcast_core::{Evidence, FailurePredictor, Roster};
//!
//! let roster = Roster::from_subjects(["ann", "ann", "bo"]);
//! let evidence = Evidence::from_row(&[9.0, 8.0, 5.0], &roster, &Baseline::Margin.needs());
//! assert_eq!(Baseline::Margin.confidence(&evidence), 4.0);
//! ```

mod weibull;

use rankcast_core::{
    Assessment, Context, Evidence, FailurePredictor, Fitted, Needs, Result, Trainer, Training,
};
use rankcast_prss::{LARGEST_LEAD, head, lead_in_list};
use serde::{Deserialize, Serialize};
pub use weibull::WeibullTail;

/// How many subjects q and the Weibull fit read, where the input has that many.
const DEPTH: usize = 50;

/// A confidence that needs no training. It is its own [`Trainer`], and fitting only adapts it to
/// the evidence that the input has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Baseline {
    /// The best score: what a plain threshold looks at.
    TopScore,
    /// Wang and Ji's q: the best score in standard deviations above the non-matching ones.
    Q,
    /// The best score less that of the next subject.
    Margin,
    /// The best score's [log hazard](WeibullTail::log_hazard) under a Weibull distribution fitted
    /// to the next 49 subjects' scores.
    Weibull,
    /// What fitting [`Q`](Self::Q) gives on short lists or without row statistics.
    ShortQ {
        /// How many subjects are read.
        depth: usize,
        /// Whether the row's statistics are read. If not, the list stands in for the row.
        stats: bool,
    },
    /// What fitting [`Weibull`](Self::Weibull) gives on short lists.
    ShortWeibull {
        /// How many subjects are read, the top hit included.
        depth: usize,
    },
}

impl Baseline {
    /// The four baselines.
    pub const ALL: [Self; 4] = [Self::TopScore, Self::Q, Self::Margin, Self::Weibull];

    /// The confidence in a search's top hit: finite, and [`f64::MIN`] if there is no hit. With no
    /// second subject, every baseline but the top score gives 0.
    pub fn confidence(self, evidence: &Evidence) -> f64 {
        let Some(hit) = evidence.hit() else { return f64::MIN };
        let needs = FailurePredictor::needs(&self);
        match self {
            Self::TopScore => hit.score,
            Self::Margin => {
                evidence.runner_up().map_or(0.0, |c| (hit.score - c.score).min(f64::MAX))
            }
            Self::Q | Self::ShortQ { .. } => {
                let row = evidence.stats.filter(|_| needs.stats);
                lead_in_list(head(&evidence.top, needs.depth), row, 1).unwrap_or(0.0)
            }
            Self::Weibull | Self::ShortWeibull { .. } => {
                let subjects = evidence.subjects();
                let tail: Vec<f64> =
                    subjects.iter().take(needs.depth).skip(1).map(|c| c.score).collect();
                match (WeibullTail::fit(&tail), tail.first()) {
                    (Some(fit), _) => fit.log_hazard(hit.score),
                    // A tail with no spread puts all its mass on one score.
                    (None, Some(&rival)) if tail.len() > 1 && hit.score > rival => LARGEST_LEAD,
                    (None, _) => 0.0,
                }
            }
        }
    }

    /// The same baseline, reading no more than is `offered`.
    fn within(self, offered: &Needs) -> Self {
        let wish = FailurePredictor::needs(&self);
        let Needs { depth, stats, .. } = wish.within(*offered);
        match self {
            _ if wish.check(offered).is_ok() => self,
            Self::Q | Self::ShortQ { .. } => {
                Self::ShortQ { depth: depth.max(if stats { 1 } else { 3 }), stats }
            }
            Self::Weibull | Self::ShortWeibull { .. } => Self::ShortWeibull { depth: depth.max(3) },
            Self::TopScore | Self::Margin => self,
        }
    }
}

impl FailurePredictor for Baseline {
    fn needs(&self) -> Needs {
        match *self {
            Self::TopScore => Needs::list(1),
            Self::Margin => Needs::list(2),
            Self::Q => Needs { stats: true, ..Needs::list(DEPTH) },
            Self::Weibull => Needs::list(DEPTH),
            Self::ShortQ { depth, stats } => Needs { stats, ..Needs::list(depth) },
            Self::ShortWeibull { depth } => Needs::list(depth),
        }
    }

    fn assess(&self, _: &Context<'_>, searches: &[Evidence]) -> Result<Vec<Assessment>> {
        Ok(searches.iter().map(|search| Assessment::of_top_hit(self.confidence(search))).collect())
    }
}

impl Trainer for Baseline {
    type Predictor = Self;

    fn needs(&self, offered: &Needs, _entries: usize) -> Result<Needs> {
        let needs = FailurePredictor::needs(&self.within(offered));
        needs.check(offered).map(|()| needs)
    }

    fn fit(&self, training: &Training<'_>) -> Result<Fitted<Self>> {
        let predictor = self.within(&training.available);
        let confidences = training.examples.iter().map(|e| predictor.confidence(&e.evidence));
        Ok(Fitted { predictor, held_out: confidences.map(Assessment::of_top_hit).collect() })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rankcast_core::Roster;

    use super::*;

    fn confidence(baseline: Baseline, row: &[f64]) -> f64 {
        let roster = Roster::numbered(row.len());
        baseline.confidence(&Evidence::from_row(row, &roster, &Needs::full_row(row.len())))
    }

    #[test]
    fn degenerate_rows_give_finite_confidences() {
        let rows: [&[f64]; 8] = [
            &[],
            &[f64::NAN],
            &[1.0],
            &[2.0, 1.0],
            &[0.3; 9],
            &[1.0, 0.0, 0.0, 0.0],
            &[f64::MAX, f64::MIN, f64::MIN],
            &[1e300, 2e-300, 1e-300, 0.0],
        ];
        for (baseline, row) in Baseline::ALL.into_iter().flat_map(|b| rows.map(|row| (b, row))) {
            assert!(confidence(baseline, row).is_finite(), "{baseline:?} on {row:?}");
        }
    }

    #[test]
    fn short_lists_are_read_no_further_than_they_were_offered() {
        let (roster, offered) = (Roster::numbered(5), Needs::list(4));
        let row = [9.0, 4.0, 2.0, 1.0, -50.0];
        for baseline in Baseline::ALL {
            assert!(Trainer::needs(&baseline, &offered, 5).unwrap().check(&offered).is_ok());
            let [short, long] = [offered, Needs::full_row(5)].map(|needs| {
                baseline.within(&offered).confidence(&Evidence::from_row(&row, &roster, &needs))
            });
            assert_eq!(short, long);
        }
        assert!(Trainer::needs(&Baseline::Weibull, &Needs::list(2), 5).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_higher_top_score_is_trusted_more(rest in prop::collection::vec(0.0..1.0f64, 6..80), top in 1.0..9.0f64) {
            for baseline in Baseline::ALL {
                let with = |top: f64| confidence(baseline, &[&[top], &rest[..]].concat());
                prop_assert!(with(top + 0.1) > with(top));
            }
        }

        #[test]
        fn weibull_ignores_scale_and_shift(row in prop::collection::vec(0.0..1.0f64, 6..80), scale in 1e-3..1e3f64) {
            let moved: Vec<f64> = row.iter().map(|score| score * scale - 7.0).collect();
            let [a, b] = [&row, &moved].map(|row| confidence(Baseline::Weibull, row));
            prop_assert!((a - b).abs() < 1e-6);
        }
    }
}
