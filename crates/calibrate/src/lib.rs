//! From a predictor's confidence to a probability and a decision.
//!
//! Nothing here is learned from a probe that it is then used on: [`subject_folds`] and
//! [`half_split`] keep each subject's probes together, and [`cross_fit`] assesses each fold with
//! a model that never saw it.
//!
//! A [`DecisionRule`] turns those held-out assessments into a probability and a threshold with a
//! [`Guarantee`]. [`Drift`] tells when traffic has moved away from what that was certified on.
//!
//! ```
//! use rankcast_calibrate::{Decision, DecisionParams, DecisionRule};
//! use rankcast_core::{Assessment, Evidence, Example, Needs, Roster, Truth};
//!
//! // 200 subjects whose top hit is entry 0. It is wrong for the 40 least confident.
//! let evidence = Evidence::from_row(&[0.9, 0.1], &Roster::numbered(2), &Needs::list(2));
//! let example = |group: u32| {
//!     let (evidence, truth) = (evidence.clone(), Truth::Mated(u32::from(group < 40)));
//!     let example = Example { evidence, truth, group, fold: 0, weight: 1.0, removed_mate: None };
//!     (example, Assessment::of_top_hit(group.into()))
//! };
//! let (examples, held_out): (Vec<_>, Vec<_>) = (0..200).map(example).unzip();
//! let params = DecisionParams { closed_set: true, ..DecisionParams::default() };
//! let rule = DecisionRule::fit(&examples, &held_out, &params)?;
//! assert_eq!(rule.decide(&evidence, &held_out[50]).decision, Decision::Accept);
//! assert_eq!(rule.decide(&evidence, &held_out[30]).decision, Decision::Review);
//! # Ok::<(), rankcast_core::Error>(())
//! ```

mod bound;
mod cap;
mod curve;
mod decision;
mod drift;
mod folds;
mod guarantee;
mod guard;
mod ladder;
mod logistic;
mod params;
mod scale;
#[cfg(test)]
mod simulation;

pub use cap::capped;
pub use curve::{Curve, Squash};
pub use decision::{Decision, DecisionRule, Verdict};
pub use drift::{Drift, DriftReport, DriftTally, Shift};
pub use folds::{Split, cross_fit, cross_fit_rows, half_split, subject_folds};
pub use guarantee::{Guarantee, Level};
pub use guard::Guard;
pub use logistic::{Logistic, LogisticParams, logit, sigmoid};
pub use params::{DecisionParams, has_enough_strangers};
