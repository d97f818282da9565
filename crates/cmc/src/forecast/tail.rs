//! Each search's impostor tail, extended past the best impostor seen.
//!
//! Let Λ(s) be the number of impostors that a gallery of today's size is expected to hold above
//! the score s. For any continuous scores, Λ at the j-th best impostor is a Gamma(j) variable. A
//! generalised Weibull tail carries that upwards: with the level `y = 1 - ln Λ / Y`, where Y is
//! about the log of the gallery's size, a gap g in score adds `θ g / (σ Y)` to `y^θ`.
//!
//! Near today's best impostors that is a generalised Pareto tail with the scale σ and the shape
//! `ξ = (θ - 1) / Y`. Further out its shape fades towards 0, as a Gaussian's does, where a fixed ξ
//! would put an end to the scores too soon.

use rankcast_calibrate::Squash;
use rankcast_core::{Error, Result};
use statrs::distribution::{ContinuousCDF, Gamma};
use statrs::function::gamma::digamma;

use super::Search;
use crate::RANKS;

/// The most gaps between impostors that a tail is fitted to.
const GAPS: usize = 15;
/// Y less the log of the gallery's size. A larger value makes the shape fade more slowly.
const SLOWNESS: f64 = 2.0;
/// The fewest that will do.
pub(super) const FEWEST_GAPS: usize = 4;
/// The number of quantiles over which a Gamma variable is averaged.
const NODES: usize = 12;
/// The three-point Gauss-Hermite rule, for the uncertainty of a log scale.
const HERMITE: [(f64, f64); 3] =
    [(-1.732_050_807_568_877, 1.0 / 6.0), (0.0, 2.0 / 3.0), (1.732_050_807_568_877, 1.0 / 6.0)];

pub(super) struct Tails {
    /// ξ, shared by all searches: negative for a bounded tail, positive for a heavy one.
    pub shape: f64,
    /// Y.
    span: f64,
    /// The mean and the deviation of each search's ln σ.
    scales: Vec<(f64, f64)>,
    /// For each place in a list, `y^θ` at the quantiles of its Gamma variable.
    anchors: Vec<[f64; NODES]>,
}

impl Tails {
    /// Fits by the exponential regression model: j times the gap under the j-th impostor is
    /// exponential with the mean `σ y^(θ - 1)`. Each σ is shrunk towards that of like searches.
    pub fn fit(searches: &[Search], subjects: usize) -> Result<Self> {
        let most = GAPS.min(subjects / 3);
        let gaps = |search: &Search| -> Vec<f64> {
            let pairs = search.impostors.array_windows().take(most).zip(1..);
            pairs.map(|([a, b], place)| (a.score - b.score) * f64::from(place)).collect()
        };
        let gaps: Vec<Vec<f64>> = searches.iter().map(gaps).collect();
        let count = gaps.iter().map(Vec::len).sum::<usize>() as f64;
        // A row of ties has no spread of its own, and borrows a little.
        let floor = 1e-2 * gaps.iter().flatten().map(|gap| gap / count).sum::<f64>();
        if !floor.is_normal() {
            return Err(Error::Data("the best impostor scores do not vary, so there is no tail to extend; give scores that are not clipped or rounded".into()));
        }
        let span = (subjects as f64).ln() + SLOWNESS;
        let places = std::array::from_fn(|at| -span * (1.0 - digamma(at as f64 + 2.0) / span).ln());
        let shape = fit_shape(&gaps, &places, floor);
        let powers = powers(&places, shape);
        let height = |search: &Search| {
            let base = search.impostors.iter().take(most + 1).next_back();
            search.mate.zip(base).map_or(0.0, |(mate, base)| (mate - base.score).max(0.0))
        };
        let heights: Vec<f64> = searches.iter().map(height).collect();
        let measured = |gaps: &Vec<f64>| {
            let count = gaps.len() as f64;
            let estimate = || log_scale(gaps, &powers, floor) + count.ln() - digamma(count);
            // The variance is the trigamma function of the count.
            (count > 0.0).then(|| (estimate(), 1.0 / count + 0.5 / count.powi(2)))
        };
        let scales = shrink(&gaps.iter().map(measured).collect::<Vec<_>>(), &heights);
        let anchors = (1..=RANKS).map(|place| anchor(place, 1.0 + shape * span, span)).collect();
        Ok(Self { shape, span, scales, anchors })
    }

    /// Weighted values of Λ at `gap` above the impostor at `place` (from 0) of one search.
    pub fn expected_above(
        &self,
        search: usize,
        place: usize,
        gap: f64,
    ) -> impl Iterator<Item = (f64, f64)> {
        let (mean, deviation) = self.scales[search];
        let (span, power) = (self.span, 1.0 + self.shape * self.span);
        HERMITE.into_iter().flat_map(move |(node, weight)| {
            let rise = power * gap / (span * (mean + node * deviation).exp());
            let expected = move |anchor: f64| match anchor + rise {
                base if base > 0.0 => (span * (1.0 - base.powf(1.0 / power))).exp(),
                _ => 0.0,
            };
            self.anchors[place].map(|anchor| (expected(anchor), weight / NODES as f64))
        })
    }
}

/// `y^(1 - θ)` for each place in a list, given as `-Y ln y`.
fn powers(places: &[f64; GAPS], shape: f64) -> [f64; GAPS] {
    places.map(|place| (shape * place).exp())
}

fn log_scale(gaps: &[f64], powers: &[f64], floor: f64) -> f64 {
    let sum: f64 = gaps.iter().zip(powers).map(|(gap, power)| gap.max(floor) * power).sum();
    (sum / gaps.len() as f64).ln()
}

/// Maximises the likelihood with every search's scale profiled out. It is concave in ξ.
fn fit_shape(gaps: &[Vec<f64>], logs: &[f64; GAPS], floor: f64) -> f64 {
    let (mut low, mut high) = (-1.0, 1.0);
    for _ in 0..12 {
        let shape = f64::midpoint(low, high);
        let powers = powers(logs, shape);
        let slope = |gaps: &Vec<f64>| {
            let terms = || gaps.iter().zip(&powers).map(|(gap, power)| gap.max(floor) * power);
            let centre =
                terms().zip(logs).map(|(term, log)| term * log).sum::<f64>() / terms().sum::<f64>();
            logs[..gaps.len()].iter().map(|log| log - centre).sum::<f64>()
        };
        if gaps.iter().map(slope).sum::<f64>() > 0.0 { low = shape } else { high = shape }
    }
    f64::midpoint(low, high)
}

/// Empirical Bayes: draws each `(estimate, variance)` towards a line in the mate's height over
/// the tail, since a probe that scores high on its mate tends to spread its impostors too.
fn shrink(measured: &[Option<(f64, f64)>], heights: &[f64]) -> Vec<(f64, f64)> {
    let squash = Squash::fit(heights.iter().copied());
    let rows = || {
        measured
            .iter()
            .zip(heights)
            .filter_map(|(row, &height)| Some((squash.apply(height), (*row)?)))
    };
    let count = rows().count() as f64;
    let mean = |value: &dyn Fn(f64, f64, f64) -> f64| {
        rows().map(|(x, (y, noise))| value(x, y, noise)).sum::<f64>() / count
    };
    let (x0, y0) = (mean(&|x, _, _| x), mean(&|_, y, _| y));
    let slope = mean(&|x, y, _| (x - x0) * (y - y0)) / (mean(&|x, _, _| (x - x0).powi(2)) + 1e-9);
    let line = |x: f64| y0 + slope * (x - x0);
    let between = mean(&|x, y, noise| (y - line(x)).powi(2) - noise).max(0.0);
    let shrunk = |(row, &height): (&Option<(f64, f64)>, &f64)| {
        let prior = line(squash.apply(height));
        let (value, trust) =
            row.map_or((prior, 0.0), |(value, noise)| (value, between / (between + noise)));
        (prior + trust * (value - prior), ((1.0 - trust) * between).sqrt())
    };
    measured.iter().zip(heights).map(shrunk).collect()
}

fn anchor(place: usize, power: f64, span: f64) -> [f64; NODES] {
    let mean = place as f64;
    let quantile = |at: usize| {
        Gamma::new(mean, 1.0)
            .map_or(mean, |gamma| gamma.inverse_cdf((at as f64 + 0.5) / NODES as f64))
    };
    let quantiles: [f64; NODES] = std::array::from_fn(quantile);
    let correction = mean * NODES as f64 / quantiles.iter().sum::<f64>();
    quantiles.map(|quantile| (1.0 - (quantile * correction).ln() / span).powf(power))
}
