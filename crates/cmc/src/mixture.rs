//! A mixture of two Gaussians in one dimension, fitted by EM (Wang and Ji's equation 4).

use serde::{Deserialize, Serialize};

const MOST_STEPS: usize = 2000;
/// EM stops when the mean log-likelihood gains less than this.
const TOLERANCE: f64 = 1e-8;
/// No component's deviation falls below this share of the whole sample's.
const FLOOR: f64 = 0.05;

/// One Gaussian with its weight.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Component {
    pub weight: f64,
    pub mean: f64,
    pub deviation: f64,
}

impl Component {
    /// The moments of `(value, weight)` pairs, with their total weight. NaN if that is 0.
    pub fn of(values: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let weight: f64 = values.clone().map(|(_, weight)| weight).sum();
        let mean = values.clone().map(|(value, weight)| value * weight).sum::<f64>() / weight;
        let squares: f64 = values.map(|(value, weight)| (value - mean).powi(2) * weight).sum();
        Self { weight, mean, deviation: (squares / weight).sqrt() }
    }

    /// The log of the weighted density, less a constant.
    fn log_density(&self) -> impl Fn(f64) -> f64 {
        let (offset, Self { mean, deviation, .. }) = ((self.weight / self.deviation).ln(), *self);
        move |value| offset - 0.5 * ((value - mean) / deviation).powi(2)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mixture(pub [Component; 2]);

impl Mixture {
    /// Runs EM from this mixture on `(value, count)` pairs, and returns the result with twice its
    /// gain in log-likelihood over a single Gaussian. Values that do not vary gain nothing.
    pub fn fitted(mut self, values: &[(f64, f64)]) -> (Self, f64) {
        let whole = Component::of(values.iter().copied());
        if values.len() < 2 || !whole.deviation.is_normal() {
            return (self, 0.0);
        }
        let floor = FLOOR * whole.deviation;
        self.0.iter_mut().for_each(|part| part.deviation = part.deviation.max(floor));
        let mut likelihood = f64::NEG_INFINITY;
        for _ in 0..MOST_STEPS {
            let (next, reached) = self.step(values, floor);
            let gain = reached - std::mem::replace(&mut likelihood, reached);
            match next {
                Some(next) if gain > TOLERANCE * whole.weight => self = next,
                Some(_) => break,
                None => return (self, 0.0),
            }
        }
        (self, 2.0 * (likelihood + whole.weight * (whole.deviation.ln() + 0.5)))
    }

    /// The next mixture, unless a component has emptied, and this one's log-likelihood.
    fn step(&self, values: &[(f64, f64)], floor: f64) -> (Option<Self>, f64) {
        let [first, second] = [self.0[0].log_density(), self.0[1].log_density()];
        let (mut likelihood, mut total) = (0.0, 0.0);
        let split = |&(value, count): &(f64, f64)| {
            let (a, b) = (first(value), second(value));
            let lesser = (-(a - b).abs()).exp();
            likelihood += count * (a.max(b) + lesser.ln_1p());
            total += count;
            let shares = if a > b { [1.0, lesser] } else { [lesser, 1.0] };
            shares.map(|share| (value, count * share / (1.0 + lesser)))
        };
        let parts: Vec<[(f64, f64); 2]> = values.iter().map(split).collect();
        let next = [0, 1].map(|side| {
            let part = Component::of(parts.iter().map(|pair| pair[side]));
            Component { weight: part.weight / total, deviation: part.deviation.max(floor), ..part }
        });
        (next.iter().all(|part| part.weight * total > 1e-6).then_some(Self(next)), likelihood)
    }

    /// The weight of the component with the larger mean: the paper's π_s.
    pub fn success(&self) -> f64 {
        let [a, b] = self.0;
        if a.mean >= b.mean { a.weight } else { b.weight }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const START: Mixture = Mixture([
        Component { weight: 0.5, mean: 1.0, deviation: 1.0 },
        Component { weight: 0.5, mean: 4.0, deviation: 1.0 },
    ]);

    #[test]
    fn agrees_with_scikit_learn() {
        let values = [0.2, 0.9, 1.1, 1.6, 2.4, 3.1, 3.9, 4.2, 4.4, 5.0, 5.3, 6.1].map(|x| (x, 1.0));
        let (mixture, _) = START.fitted(&values);
        assert!((mixture.success() - 0.6689).abs() < 1e-3, "{mixture:?}");
        assert!((mixture.0[1].mean - 4.2744).abs() < 1e-3);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn the_likelihood_never_falls(values in prop::collection::vec((-3.0..8.0, 1.0..5.0), 5..60)) {
            let (mut mixture, mut last) = (START, f64::NEG_INFINITY);
            for _ in 0..30 {
                let (Some(next), likelihood) = mixture.step(&values, 0.1) else { break };
                prop_assert!(likelihood >= last - 1e-9);
                (mixture, last) = (next, likelihood);
            }
        }
    }
}
