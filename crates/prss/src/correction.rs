//! The linear correction that puts the f of different metrics on one scale (equation 2).

/// A map from the f of one family of systems, such as those that use the cosine, onto the scale
/// of another. It sends the lowest and the mean f of the one to those of the other:
///
/// `f(j) = (fᵐ(j) - fᵈ(j)) / (fᵐ(i) - fᵈ(i)) × (f(i) - fᵈ(i)) + fᵈ(j)`
///
/// The paper prints the reciprocal of this ratio, which would move the means further apart.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Correction {
    from_mean: f64,
    to_mean: f64,
    ratio: f64,
}

impl Correction {
    /// From the f of each system of the two families; `None` if either is empty. If either has no
    /// spread, only the means are matched.
    pub fn between(from: &[f64], to: &[f64]) -> Option<Self> {
        let [(from_mean, from_spread), (to_mean, to_spread)] = [span(from)?, span(to)?];
        let ratio = Some(to_spread / from_spread).filter(|ratio| ratio.is_normal()).unwrap_or(1.0);
        Some(Self { from_mean, to_mean, ratio })
    }

    /// An f of the first family, on the scale of the second.
    pub fn apply(&self, f: f64) -> f64 {
        self.ratio * (f - self.from_mean) + self.to_mean
    }
}

/// The mean, and how far it lies above the lowest value.
fn span(values: &[f64]) -> Option<(f64, f64)> {
    let lowest = values.iter().copied().reduce(f64::min)?;
    let spread = values.iter().map(|value| value - lowest).sum::<f64>() / values.len() as f64;
    Some((lowest + spread, spread))
}

/// The f of each `(family, f)`, [corrected](Correction) onto the scale of the family with the
/// lowest mean. The paper selects the system for which this is largest (section 5.1); that choice
/// is the same on any family's scale.
pub fn unified<K: PartialEq>(systems: &[(K, f64)]) -> Vec<f64> {
    let family = |key: &K| -> Vec<f64> {
        systems.iter().filter(|(other, _)| other == key).map(|(_, f)| *f).collect()
    };
    let families: Vec<_> = systems.iter().map(|(key, _)| family(key)).collect();
    let mean = |family: &[f64]| span(family).map_or(f64::INFINITY, |(mean, _)| mean);
    let reference = families.iter().min_by(|a, b| mean(a).total_cmp(&mean(b)));
    let corrected = |(&(_, f), family): (&(K, f64), &Vec<f64>)| {
        reference.and_then(|to| Correction::between(family, to)).map_or(f, |map| map.apply(f))
    };
    systems.iter().zip(&families).map(corrected).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded_cases;

    #[test]
    fn the_lowest_and_the_mean_go_to_those_of_the_other_family() {
        let map = Correction::between(&[2.0, 3.0, 7.0], &[1.0, 1.25, 2.25]).unwrap();
        assert_eq!([2.0, 4.0, 7.0].map(|f| map.apply(f)), [1.0, 1.5, 2.25]);
        assert_eq!(Correction::between(&[5.0], &[1.0, 2.0]).unwrap().apply(5.0), 1.5);
        assert_eq!(Correction::between(&[], &[1.0]), None);
    }

    proptest! {
        #![proptest_config(seeded_cases())]

        #[test]
        fn families_that_differ_by_a_linear_map_become_one(
            values in prop::collection::vec(1.0..3.0f64, 3..12),
            scale in 1.0..1e4f64,
        ) {
            let moved = values.iter().map(|f| ("cosine", f * scale + 1.0));
            let systems: Vec<_> = moved.chain(values.iter().map(|&f| ("l2", f))).collect();
            for (found, expected) in unified(&systems).iter().zip(values.repeat(2)) {
                prop_assert!((found - expected).abs() < 1e-9);
            }
        }
    }
}
