//! Meta-recognition: Scheirer, Rocha, Micheals and Boult, IEEE TPAMI 33(8), 2011.

/// A Weibull distribution fitted by maximum likelihood to the best non-matching scores.
///
/// The distribution lives on positive numbers, so the tail is first mapped onto [1, 2]. That
/// makes the fit independent of the scores' scale and origin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WeibullTail {
    lowest: f64,
    range: f64,
    /// The shape k.
    pub shape: f64,
    /// The scale λ, for the tail mapped onto [1, 2].
    pub scale: f64,
}

impl WeibullTail {
    /// Fits finite scores in any order. `None` unless at least two of them differ.
    pub fn fit(tail: &[f64]) -> Option<Self> {
        let lowest = tail.iter().copied().reduce(f64::min)?;
        let range = tail.iter().copied().reduce(f64::max)? - lowest;
        if !range.is_normal() {
            return None;
        }
        // Logarithms are taken relative to the largest value, so that no power overflows.
        let logs: Vec<f64> = tail.iter().map(|s| (0.5 + 0.5 * (s - lowest) / range).ln()).collect();
        let count = logs.len() as f64;
        let mean = logs.iter().sum::<f64>() / count;
        let moments = |shape: f64| {
            logs.iter().fold([0.0; 3], |[m0, m1, m2], &log| {
                let power = (shape * log).exp();
                [m0 + power, m1 + power * log, m2 + power * log * log]
            })
        };
        // The likelihood equation rises with the shape and is negative at this start.
        let (mut below, mut above) = (-1.0 / mean, f64::INFINITY);
        let mut shape = below;
        for _ in 0..50 {
            let [m0, m1, m2] = moments(shape);
            let excess = m1 / m0 - mean - 1.0 / shape;
            let step = excess / (m2 / m0 - (m1 / m0).powi(2) + shape.powi(-2));
            if step.abs() < 1e-10 * shape {
                break;
            }
            *(if excess < 0.0 { &mut below } else { &mut above }) = shape;
            let newton = shape - step;
            shape = if (below..above).contains(&newton) { newton } else { below.midpoint(above) };
        }
        let scale = 2.0 * (moments(shape)[0] / count).powf(1.0 / shape);
        (shape.is_finite() && scale.is_finite()).then_some(Self { lowest, range, shape, scale })
    }

    /// `ln(-ln(1 - F(score)))`. It orders scores as the distribution function F does, but keeps
    /// them apart where F has rounded to 1, as it has for most right hits. Always finite.
    pub fn log_hazard(&self, score: f64) -> f64 {
        let mapped = 1.0 + (score - self.lowest) / self.range;
        self.shape * (mapped / self.scale).clamp(f64::MIN_POSITIVE, f64::MAX).ln()
    }

    /// The distribution function F at `score`: the published W-score.
    pub fn cdf(&self, score: f64) -> f64 {
        -(-self.log_hazard(score).exp()).exp_m1()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Expected values: `scipy.stats.weibull_min.fit(1 + (tail - 0.44) / 0.18, floc=0)`.
    #[test]
    fn agrees_with_scipy() {
        let fit =
            WeibullTail::fit(&[0.62, 0.55, 0.53, 0.5, 0.49, 0.47, 0.46, 0.455, 0.44]).unwrap();
        let found = [fit.shape, fit.scale, fit.log_hazard(0.7), fit.cdf(0.6)];
        for (found, expected) in found.iter().zip([4.5199705, 1.4651092, 2.3137189, 0.9572742]) {
            assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
        }
    }

    #[test]
    fn keeps_an_order_where_the_distribution_function_saturates() {
        let fit = WeibullTail::fit(&[3.0, 2.0, 1.5, 1.0]).unwrap();
        assert_eq!((fit.cdf(20.0), fit.cdf(30.0)), (1.0, 1.0));
        assert!(fit.log_hazard(20.0) < fit.log_hazard(30.0));
    }
}
