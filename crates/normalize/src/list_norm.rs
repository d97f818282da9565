//! Normalising by traffic that is known only as candidate lists.

use std::sync::OnceLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::company::Company;

/// Appearances count down to this rank.
const COUNTED_RANKS: usize = 10;
/// A larger score counts as this one.
const LARGEST: f64 = 6.0;
/// The most entries that are remembered: the ones that scored highest.
const MOST_ENTRIES: usize = 1 << 17;

/// How one entry scores against other people's probes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct EntryNorm {
    /// Its mean score, counting 0 where it is not listed.
    pub mean: f32,
    /// The deviation of that score, as a multiple of the average entry's.
    pub deviation: f32,
    /// The logarithm of how much more often than the average entry it is in the first ten.
    pub hubness: f32,
    /// How often it was in the first ten.
    pub appearances: f32,
    /// Its mean [absolute](crate::ListScale::absolute) score there, drawn towards 0.
    pub level: f32,
}

impl EntryNorm {
    /// `score` less the entry's mean, over its deviation.
    pub fn standardise(&self, score: f32) -> f32 {
        (score - self.mean) / self.deviation
    }
}

/// An [`EntryNorm`] for every entry, in a size that does not grow with the gallery.
///
/// An entry counts 0 in a list that it is missing from. Averaging only where it is listed would
/// hide the main thing about a hub, which is how often that happens.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListNorm {
    /// Rising.
    entries: Vec<u32>,
    norms: Vec<EntryNorm>,
    unseen: EntryNorm,
    company: Company,
    /// `norms` by entry, built on first use: a search of `entries` would miss the cache often.
    #[serde(skip)]
    by_entry: OnceLock<HashMap<u32, EntryNorm>>,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    scores: f64,
    squares: f64,
    appearances: f64,
    levels: f64,
}

impl ListNorm {
    /// Learns from lists of impostors, best first, on a gallery of `entries`. Each is an entry
    /// with its [relative](crate::ListScale::relative) and its
    /// [absolute](crate::ListScale::absolute) score.
    pub fn fit(
        lists: impl IntoIterator<Item = impl IntoIterator<Item = (u32, [f64; 2])>>,
        entries: usize,
    ) -> Self {
        let (mut seen, mut all, mut heads) = (HashMap::default(), Sums::default(), Vec::new());
        for list in lists {
            let mut head = Vec::with_capacity(COUNTED_RANKS);
            for (rank, (entry, [score, level])) in list.into_iter().enumerate() {
                let score = if score > 0.0 { score.min(LARGEST) } else { 0.0 };
                let counted = rank < COUNTED_RANKS;
                let level =
                    if counted && !level.is_nan() { level.clamp(-LARGEST, LARGEST) } else { 0.0 };
                for sums in [seen.entry(entry).or_default(), &mut all] {
                    sums.scores += score;
                    sums.squares += score * score;
                    sums.appearances += f64::from(counted);
                    sums.levels += level;
                }
                head.extend(counted.then_some(entry));
            }
            heads.push(head);
        }
        // Both ratios are drawn towards 1, the more so the less often an entry can be seen.
        let ratio = |own: f64, total: f64, pull: f64| {
            let average = total / entries.max(1) as f64;
            (own + pull * average + 1.0) / (average + pull * average + 1.0)
        };
        let norm = |sums: Sums| {
            let mean = sums.scores / heads.len().max(1) as f64;
            let scatter = (sums.squares - mean * sums.scores).max(0.0);
            EntryNorm {
                mean: mean as f32,
                deviation: ratio(scatter, all.squares, 0.3).sqrt() as f32,
                hubness: ratio(sums.appearances, all.appearances, 0.1).ln() as f32,
                appearances: sums.appearances as f32,
                level: (sums.levels / (sums.appearances + 1.0)) as f32,
            }
        };
        let mut seen: Vec<(u32, Sums)> = seen.into_iter().collect();
        if seen.len() > MOST_ENTRIES {
            seen.select_nth_unstable_by(MOST_ENTRIES, |a, b| {
                b.1.squares.total_cmp(&a.1.squares).then(a.0.cmp(&b.0))
            });
            seen.truncate(MOST_ENTRIES);
        }
        seen.sort_unstable_by_key(|&(entry, _)| entry);
        let company = Company::fit(&heads, entries);
        let (entries, norms) = seen.into_iter().map(|(entry, sums)| (entry, norm(sums))).unzip();
        Self { entries, norms, unseen: norm(Sums::default()), company, by_entry: OnceLock::new() }
    }

    /// How often two entries were both in the first ten. Pairs share a bounded number of counters,
    /// so the count may be too high.
    #[inline]
    pub fn together(&self, first: u32, second: u32) -> f32 {
        f32::from(self.company.count(first, second))
    }

    /// What the traffic says of `entry`.
    #[inline]
    pub fn entry(&self, entry: u32) -> EntryNorm {
        let pairs = || self.entries.iter().copied().zip(self.norms.iter().copied()).collect();
        self.by_entry.get_or_init(pairs).get(&entry).copied().unwrap_or(self.unseen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_counts_zero_where_it_is_not_listed() {
        let norm =
            ListNorm::fit([vec![(0, [2.0, 1.0]), (1, [1.0, -3.0])], vec![(0, [4.0, 50.0])]], 3);
        assert_eq!([0, 1, 2].map(|entry| norm.entry(entry).level), [7.0 / 3.0, -1.5, 0.0]);
        assert_eq!([0, 1, 2].map(|entry| norm.entry(entry).mean), [3.0, 0.5, 0.0]);
        assert!(norm.entry(0).hubness > 0.0 && norm.entry(2).hubness < 0.0);
        assert_eq!(norm.entry(1).hubness, 0.0);
        assert_eq!((norm.entry(0).appearances, norm.together(1, 0)), (2.0, 1.0));
    }

    #[test]
    fn keeps_the_hubs_of_a_huge_gallery_and_forgets_the_rest() {
        let norm = ListNorm::fit(
            (0..200_000).map(|other| [(999_999, [2.0; 2]), (other, [1.0; 2])]),
            1 << 20,
        );
        assert_eq!((norm.entries.len(), norm.entry(999_999).mean), (MOST_ENTRIES, 2.0));
    }
}
