//! A conditional logit model of which candidate is the mate, if any is.

mod design;
mod newton;
mod unit;

use ndarray::Array1;
use rand::RngExt;
use rankcast_core::{Result, seeded};
use serde::{Deserialize, Serialize};

use self::design::{Design, Standardiser};
use self::newton::{Case, Problem};
use crate::shortlist::{PLACES, Shortlist};

/// The strengths of the penalty that are weighed against each other, each with its log prior
/// weight. A few labels seldom overturn the preference for staying near the consensus.
const RIDGES: [(f64, f64); 4] = [(30.0, 0.0), (7.0, -1.5), (1.5, -3.0), (0.3, -4.5)];

/// The log-probabilities, up to a constant, of a shortlist's places and last of "none of them".
pub(crate) type Utilities = [f64; PLACES + 1];

/// A labelled shortlist.
pub(crate) struct Lesson<'a> {
    pub shortlist: &'a Shortlist,
    pub mate: Option<u32>,
    pub weight: f64,
    pub fold: usize,
}

impl Lesson<'_> {
    /// The mate's place, or [`PLACES`] for "none of them".
    fn answer(&self) -> usize {
        let mut subjects = self.shortlist.candidates.iter().map(|c| Some(c.subject));
        subjects.position(|subject| subject == self.mate).unwrap_or(PLACES)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Choice {
    standardiser: Standardiser,
    weights: Vec<f64>,
}

impl Choice {
    pub fn utilities(&self, shortlist: &Shortlist) -> Utilities {
        self.standardiser.design(shortlist).utilities(&self.weights)
    }
}

/// A fit to all lessons, from which fits to some of them follow cheaply.
pub(crate) struct ChoiceFit {
    standardiser: Standardiser,
    cases: Vec<(usize, Case)>,
    ridge: f64,
    weights: Array1<f64>,
}

impl ChoiceFit {
    /// Fits with the penalty `ridge`, or else with one that the lessons choose.
    pub fn new(lessons: &[Lesson<'_>], ridge: Option<f64>) -> Result<Self> {
        let standardiser = Standardiser::fit(lessons);
        let case = |lesson: &Lesson<'_>| {
            let design: Design = standardiser.design(lesson.shortlist);
            (lesson.fold, Case { design, answer: lesson.answer(), weight: lesson.weight })
        };
        let cases = lessons.iter().map(case).collect();
        let mut fit = Self { weights: standardiser.prior(), standardiser, cases, ridge: 0.0 };
        fit.ridge = ridge.map_or_else(|| fit.choose_ridge(), Ok)?;
        fit.weights = fit.problem(None).solve(fit.weights.clone())?.weights;
        Ok(fit)
    }

    /// The geometric mean of [`RIDGES`], each weighted by its posterior probability.
    fn choose_ridge(&mut self) -> Result<f64> {
        let mut evidence = Vec::new();
        for (ridge, preference) in RIDGES {
            self.ridge = ridge;
            let solved = self.problem(None).solve(self.weights.clone())?;
            evidence.push(solved.log_evidence()? + preference);
            self.weights = solved.weights;
        }
        let total = log_sum(evidence.iter().copied());
        let terms =
            RIDGES.iter().zip(evidence).map(|((ridge, _), e)| (e - total).exp() * ridge.ln());
        Ok(terms.sum::<f64>().exp())
    }

    /// A model for [shortlists with newcomers](Shortlist::with_newcomers), learned by making
    /// newcomers of a random part of each shortlist: a few of some, and all of others.
    pub fn with_newcomers(&self, lessons: &[Lesson<'_>], seed: u64) -> Result<Choice> {
        let mut rng = seeded(seed, 0);
        let disguise = |lesson: &Lesson<'_>| {
            let (share, draws) = (1.2 * rng.random::<f64>(), rng.random::<[f64; PLACES]>());
            lesson.shortlist.with_newcomers(|place| draws[place] < share)
        };
        let shortlists: Vec<_> = lessons.iter().map(disguise).collect();
        let lessons = lessons.iter().zip(&shortlists);
        let lessons: Vec<_> =
            lessons.map(|(lesson, shortlist)| Lesson { shortlist, ..*lesson }).collect();
        Ok(Self::new(&lessons, Some(self.ridge))?.whole())
    }

    /// The model of all lessons.
    pub fn whole(&self) -> Choice {
        Choice { standardiser: self.standardiser.clone(), weights: self.weights.to_vec() }
    }

    /// The model of the lessons outside one fold.
    pub fn without(&self, fold: usize) -> Result<Choice> {
        let weights = self.problem(Some(fold)).solve(self.weights.clone())?.weights.to_vec();
        Ok(Choice { weights, ..self.whole() })
    }

    fn problem(&self, without: Option<usize>) -> Problem<'_> {
        let kept = self.cases.iter().filter(|(fold, _)| Some(*fold) != without);
        Problem {
            cases: kept.map(|(_, case)| case).collect(),
            prior: self.standardiser.prior(),
            ridge: self.standardiser.ridges(self.ridge),
        }
    }
}

/// `ln Σ exp`, without overflow.
pub(crate) fn log_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let most = logs.clone().fold(f64::MIN, f64::max);
    most + logs.map(|log| (log - most).exp()).sum::<f64>().ln()
}
