//! Which entries turn up in the same lists.

use serde::{Deserialize, Serialize};

/// The most counters. Past a quarter of this many pairs, more and more of them share one.
const MOST_COUNTERS: usize = 1 << 20;

/// How often two entries were impostors in the same list: for lists, what a covariance is for rows.
///
/// Pairs are hashed to a bounded number of counters, so a count may be too high, never too low.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Company {
    counters: Vec<u16>,
}

impl Company {
    pub fn fit(lists: &[Vec<u32>], entries: usize) -> Self {
        let pairs: usize = lists.iter().map(|list| list.len().pow(2) / 2).sum();
        let wanted = 4 * pairs.min(entries.saturating_mul(entries) / 2);
        let mut company = Self { counters: vec![0; wanted.clamp(1, MOST_COUNTERS)] };
        for list in lists {
            for (at, &first) in list.iter().enumerate() {
                for &second in &list[..at] {
                    let slot = company.slot(first, second);
                    company.counters[slot] = company.counters[slot].saturating_add(1);
                }
            }
        }
        company
    }

    #[inline]
    pub fn count(&self, first: u32, second: u32) -> u16 {
        self.counters.get(self.slot(first, second)).copied().unwrap_or(0)
    }

    /// A fixed hash, since the counters are stored.
    #[inline]
    fn slot(&self, first: u32, second: u32) -> usize {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let key = (u64::from(first.min(second)) << 32 | u64::from(first.max(second)))
            .wrapping_mul(GOLDEN);
        let hash = (key ^ key >> 32).wrapping_mul(GOLDEN) >> 32;
        ((hash * self.counters.len() as u64) >> 32) as usize
    }
}
