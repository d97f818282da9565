//! The searches that the opinions learn from.

use foldhash::HashMap;
use rankcast_core::{Evidence, Training};

use crate::guess::Guess;

/// A subject may count for this many searches, or for three times the median subject's if more.
const LEAST_CAP: usize = 10;

/// One search of the traffic.
#[derive(Clone, Copy)]
pub(crate) struct Visit<'a> {
    pub evidence: &'a Evidence,
    /// The subject whose scores are not impostor scores: the mate, or the best guess at it.
    pub mate: Option<u32>,
    /// Whether `mate` is a label, or a guess that is as good.
    pub sure: bool,
    /// The fold whose model must not see it.
    pub fold: Option<usize>,
}

/// The labelled searches and the unlabelled ones that have a guess, with no more of one subject
/// than the cap. An unlabelled search goes with the fold of the subject that it probably shows.
pub(crate) fn visits<'a>(training: &Training<'a>, guesses: &[Option<Guess>]) -> Vec<Visit<'a>> {
    let real = training.examples.iter().filter(|e| e.weight > 0.0 && e.removed_mate.is_none());
    let fold_of: HashMap<u32, usize> =
        training.examples.iter().filter_map(|e| Some((e.truth.mate()?, e.fold))).collect();
    let labelled = real.map(|example| {
        let (mate, fold) = (example.truth.mate(), Some(example.fold));
        let visitor = mate.ok_or(example.group);
        (visitor, Visit { evidence: &example.evidence, mate, sure: true, fold })
    });
    let unlabelled = training.traffic.iter().zip(guesses).filter_map(|(evidence, guess)| {
        let Guess { subject, sure } = (*guess)?;
        let fold = fold_of.get(&subject).copied();
        Some((Ok(subject), Visit { evidence, mate: Some(subject), sure, fold }))
    });
    let all: Vec<_> = labelled.chain(unlabelled).collect();
    let shares = shares(all.iter().map(|&(visitor, _)| visitor));
    // Each visitor's searches are thinned evenly, starting with the first.
    let mut credit: HashMap<_, f64> = HashMap::default();
    let kept = all.into_iter().filter(|(visitor, _)| {
        let credit = credit.entry(*visitor).or_insert(0.0);
        let keep = *credit >= 0.0;
        *credit += shares[visitor] - f64::from(keep);
        keep
    });
    kept.map(|(_, visit)| visit).collect()
}

/// The share of each visitor's searches that counts, so that frequent ones do not dominate.
pub(crate) fn shares<K: Eq + std::hash::Hash>(
    visitors: impl Iterator<Item = K>,
) -> HashMap<K, f64> {
    let mut counts: HashMap<K, usize> = HashMap::default();
    visitors.for_each(|visitor| *counts.entry(visitor).or_default() += 1);
    let mut sizes: Vec<usize> = counts.values().copied().collect();
    sizes.sort_unstable();
    let cap = LEAST_CAP.max(3 * sizes.get(sizes.len() / 2).unwrap_or(&0)) as f64;
    counts.into_iter().map(|(visitor, count)| (visitor, (cap / count as f64).min(1.0))).collect()
}
