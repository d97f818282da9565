//! A first run of the matcher, whose scores every check compares with.

use rankcast_core::{Matcher, Result, Sample, SampleSource};

use crate::Fixture;

/// The share of the scores' range that rounding may account for.
const ROUNDING: f64 = 1e-3;

/// A check's result: the error says what went wrong.
pub(crate) type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub(crate) struct Trial<'a, M: Matcher> {
    pub(crate) fixture: &'a Fixture,
    pub(crate) matcher: M,
    pub(crate) gallery: Vec<M::Template>,
    pub(crate) probes: Vec<M::Template>,
    /// A row a probe; mates are on the diagonal.
    pub(crate) scores: Vec<f64>,
}

impl<'a, M: Matcher> Trial<'a, M> {
    pub(crate) fn start(fixture: &'a Fixture) -> Outcome<Self> {
        Self::of(M::train(&fixture.gallery, &fixture.params)?, fixture)
    }

    /// Makes the templates one at a time, and scores them in one block.
    pub(crate) fn of(matcher: M, fixture: &'a Fixture) -> Outcome<Self> {
        let templates = |sources: &[SampleSource]| -> Result<Vec<_>> {
            sources.iter().map(|source| matcher.template(&M::Sample::open(source)?)).collect()
        };
        let (gallery, probes) = (templates(&fixture.gallery)?, templates(&fixture.probes)?);
        let scores = matcher.score(&probes, &gallery)?;
        let pairs = probes.len() * gallery.len();
        ensure(
            scores.len() == pairs,
            format!("`score` gave {} scores for {pairs} pairs", scores.len()),
        )?;
        ensure(
            scores.iter().all(|score| score.is_finite()),
            "a score of good samples is not finite",
        )?;
        Ok(Self { fixture, matcher, gallery, probes, scores })
    }

    /// The first run's scores of one probe.
    pub(crate) fn row(&self, probe: usize) -> &[f64] {
        &self.scores[probe * self.gallery.len()..][..self.gallery.len()]
    }

    /// The scores of one template against the gallery.
    pub(crate) fn search(&self, template: &M::Template) -> Result<Vec<f64>> {
        self.matcher.score(std::slice::from_ref(template), &self.gallery)
    }

    /// Requires `found` to be `expected`, apart from rounding.
    pub(crate) fn agree(&self, found: &[f64], expected: &[f64], what: &str) -> Outcome {
        let extreme = |pick| self.scores.iter().copied().reduce(pick).unwrap_or_default();
        let [low, high] = [f64::min, f64::max].map(extreme);
        compare(found, expected, ROUNDING * (high - low), what)
    }
}

pub(crate) fn ensure(holds: bool, problem: impl Into<String>) -> Outcome {
    if holds { Ok(()) } else { Err(problem.into().into()) }
}

pub(crate) fn compare(found: &[f64], expected: &[f64], tolerance: f64, what: &str) -> Outcome {
    let (count, wanted) = (found.len(), expected.len());
    ensure(count == wanted, format!("{what}: there are {count} scores, not {wanted}"))?;
    match found.iter().zip(expected).find(|&(a, b)| a.is_nan() || (a - b).abs() > tolerance) {
        Some((found, expected)) => {
            Err(format!("{what}: a score is {found}, not {expected}").into())
        }
        None => Ok(()),
    }
}
