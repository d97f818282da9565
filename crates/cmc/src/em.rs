//! Wang and Ji's prediction of the CMC by EM (section 4.1 and Table 1).

use std::collections::BTreeMap;

use rankcast_core::{Error, Evidence, Result};
use rankcast_prss::{quality, standardised_lead_at};
use serde::{Deserialize, Serialize};

use crate::mixture::{Component, Mixture};

/// The fewest labelled probes to start from, and the fewest to predict for.
const FEWEST_PROBES: usize = 10;
/// The low bits of a single-precision q that are dropped, which leaves it good to 0.1%.
const DROPPED_BITS: u32 = 14;
/// Twice the log-likelihood that three more parameters gain by chance once in twenty times.
const CHANCE_GAIN: f64 = 7.81;

/// The paper's qᵏ of streamed searches, at each rank k. Its size does not grow with the number
/// of searches, and tallies add up in any order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EmTally {
    probes: u64,
    /// For each rank, how many searches have each rounded q.
    ranks: Vec<BTreeMap<u32, u64>>,
}

impl EmTally {
    /// Counts one search at each rank up to `ranks` that its evidence reaches.
    pub fn observe(&mut self, evidence: &Evidence, ranks: usize) {
        self.probes += 1;
        let leads = (1..=ranks).map_while(|rank| standardised_lead_at(evidence, rank));
        for (at, lead) in leads.enumerate() {
            self.add(at, (lead as f32).to_bits() >> DROPPED_BITS, 1);
        }
    }

    /// Adds the searches of another tally.
    pub fn merge(&mut self, other: &Self) {
        self.probes = self.probes.saturating_add(other.probes);
        for (at, counts) in other.ranks.iter().enumerate() {
            counts.iter().for_each(|(&key, &count)| self.add(at, key, count));
        }
    }

    fn add(&mut self, at: usize, key: u32, count: u64) {
        self.ranks.resize_with(self.ranks.len().max(at + 1), BTreeMap::new);
        let sum = self.ranks[at].entry(key).or_default();
        *sum = sum.saturating_add(count);
    }
}

/// What EM predicts.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct EmCurve {
    /// The paper's C_k, as a share of all the searches. Index 0 is rank 1.
    pub cmc: Vec<f64>,
    /// Whether two components fit f at rank 1 better than one does, beyond chance. If not, the
    /// split between them is arbitrary and the curve means nothing.
    pub two_components: bool,
}

/// The mixture that EM starts from: f at rank 1 for the right and the wrong labelled hits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Em {
    start: Mixture,
}

impl Em {
    /// Learns from searches and whether each top hit was right. A class with fewer than two
    /// searches starts two deviations beyond the other.
    pub fn fit<'a>(labelled: impl IntoIterator<Item = (&'a Evidence, bool)>) -> Result<Self> {
        let value = |(evidence, right)| Some((quality(standardised_lead_at(evidence, 1)?), right));
        let values: Vec<(f64, bool)> = labelled.into_iter().filter_map(value).collect();
        check_count(values.len() as u64, "labelled ")?;
        let whole = Component::of(values.iter().map(|&(value, _)| (value, 1.0)));
        let class = |(wanted, side): (bool, f64)| {
            let part = Component::of(
                values.iter().map(|&(value, right)| (value, f64::from(right == wanted))),
            );
            let moments = if part.weight < 2.0 {
                Component { mean: whole.mean + 2.0 * side * whole.deviation, ..whole }
            } else {
                part
            };
            Component { weight: (part.weight + 0.5) / (whole.weight + 1.0), ..moments }
        };
        Ok(Self { start: Mixture([(false, -1.0), (true, 1.0)].map(class)) })
    }

    /// Table 1: each rank starts from the mixture of the one before, and the curve never falls.
    /// A search with no q is a miss. The curve ends at the last rank that most searches reach.
    pub fn curve(&self, tally: &EmTally) -> Result<EmCurve> {
        let total =
            |counts: &BTreeMap<u32, u64>| counts.values().map(|&count| count as f64).sum::<f64>();
        let scored = tally.ranks.first().map_or(0.0, total);
        check_count(scored as u64, "")?;
        let (mut mixture, mut curve) =
            (self.start, EmCurve { cmc: Vec::new(), two_components: false });
        for counts in tally.ranks.iter().take_while(|counts| total(counts) > scored / 2.0) {
            let lead = |key: u32| f32::from_bits(key << DROPPED_BITS | 1 << (DROPPED_BITS - 1));
            let values: Vec<_> = counts
                .iter()
                .map(|(&key, &count)| (quality(lead(key).into()), count as f64))
                .collect();
            let gain;
            (mixture, gain) = mixture.fitted(&values);
            curve.two_components |= curve.cmc.is_empty() && gain > CHANCE_GAIN;
            let rate = mixture.success() * scored / tally.probes as f64;
            curve.cmc.push(rate.max(curve.cmc.last().copied().unwrap_or(0.0)).min(1.0));
        }
        Ok(curve)
    }
}

fn check_count(count: u64, kind: &str) -> Result<()> {
    if count >= FEWEST_PROBES as u64 {
        return Ok(());
    }
    Err(Error::Data(format!(
        "{count} {kind}probes with scores for two subjects are too few for EM; give at least {FEWEST_PROBES}"
    )))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::StandardNormal;
    use rankcast_core::{Candidate, RowStats, seeded};

    use super::*;

    /// Searches whose q is normal, about 9 where the hit is right and 4 where it is wrong.
    fn searches(count: usize, right: f64, seed: u64) -> Vec<(Evidence, bool)> {
        let mut rng = seeded(seed, 0);
        let stats = Some(RowStats { count: 100_000, mean: 0.0, deviation: 1.0, minimum: None });
        let mut search = || {
            let right = rng.random_bool(right);
            let score = if right { 9.0 } else { 4.0 } + 0.5 * rng.sample::<f64, _>(StandardNormal);
            let top = [score, 1.0, 0.5].into_iter().zip(0..).map(|(score, entry)| Candidate {
                entry,
                subject: entry,
                score,
            });
            (Evidence { top: top.collect(), stats, ..Evidence::default() }, right)
        };
        (0..count).map(|_| search()).collect()
    }

    fn curve(labelled: &[(Evidence, bool)], traffic: &[(Evidence, bool)]) -> Result<EmCurve> {
        let mut tally = EmTally::default();
        traffic.iter().for_each(|(evidence, _)| tally.observe(evidence, 20));
        Em::fit(labelled.iter().map(|(evidence, right)| (evidence, *right)))?.curve(&tally)
    }

    #[test]
    fn finds_the_rate_even_from_labels_with_no_failure() {
        for labelled in [searches(50, 0.9, 1), searches(50, 1.0, 1)] {
            let found = curve(&labelled, &searches(2000, 0.6, 2)).unwrap();
            assert!(found.two_components && found.cmc.len() == 3 && found.cmc.is_sorted());
            assert!((found.cmc[0] - 0.6).abs() < 0.03, "{found:?}");
        }
    }

    #[test]
    fn one_component_and_too_few_probes_are_told_apart_from_a_result() {
        let labelled = searches(50, 0.7, 1);
        assert!(!curve(&labelled, &searches(500, 1.0, 2)).unwrap().two_components);
        assert!(!curve(&labelled, &vec![labelled[0].clone(); 40]).unwrap().two_components);
        assert!(
            curve(&labelled[..5], &labelled).is_err() && curve(&labelled, &labelled[..5]).is_err()
        );
    }
}
