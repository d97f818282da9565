//! What one search leaves behind.

use std::cmp::Ordering;

use foldhash::{HashSet, HashSetExt};

use crate::{Needs, Roster, RowStats};

/// One gallery entry in a probe's list.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate {
    /// The entry's index in the roster.
    pub entry: u32,
    /// The entry's subject.
    pub subject: u32,
    /// The similarity: finite, and larger is more similar.
    pub score: f64,
}

impl Candidate {
    /// The order of every list: the higher score first, and of equal scores the earlier entry.
    pub fn best_first(&self, other: &Self) -> Ordering {
        let by_score = other.score.partial_cmp(&self.score).unwrap_or(Ordering::Equal);
        by_score.then(self.entry.cmp(&other.entry))
    }
}

/// The evidence for one probe: its best templates, and whatever else was [needed](Needs).
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Evidence {
    /// The best templates, in [`Candidate::best_first`] order. Empty if the probe has no score.
    pub top: Vec<Candidate>,
    /// The statistics of the whole row.
    pub stats: Option<RowStats>,
    /// The score of every entry, by roster index; NaN where the comparison failed.
    pub row: Option<Vec<f64>>,
    /// The probe's vector, as given.
    pub vector: Option<Vec<f32>>,
    /// How many comparisons failed.
    pub failed: usize,
}

impl Evidence {
    /// Evidence from a score for each entry of the roster.
    pub fn from_row(row: &[f64], roster: &Roster, needs: &Needs) -> Self {
        let mut evidence = Self::from_list((0..).zip(row.iter().copied()), roster, needs.depth);
        if needs.stats || needs.minimum {
            evidence.stats = RowStats::of_row(row);
        }
        evidence.row = needs.row.then(|| row.to_vec());
        evidence
    }

    /// Evidence from `(entry, score)` pairs in any order, kept to a list of `depth` subjects. A
    /// score that is not finite, or an entry that is not in the roster, is a failed comparison.
    pub fn from_list(
        list: impl IntoIterator<Item = (u32, f64)>,
        roster: &Roster,
        depth: usize,
    ) -> Self {
        let keep = roster.templates_to_reach(depth).max(1);
        let trim = |top: &mut Vec<Candidate>| {
            let (_, last, _) = top.select_nth_unstable_by(keep - 1, Candidate::best_first);
            let floor = last.score;
            top.truncate(keep);
            floor
        };
        let subject_of = roster.subject_of();
        let (mut top, mut failed, mut floor) = (Vec::with_capacity(keep.min(64)), 0, f64::MIN);
        for (entry, score) in list {
            match subject_of.get(entry as usize) {
                Some(&subject) if score.is_finite() => {
                    if score >= floor {
                        top.push(Candidate { entry, subject, score });
                        if top.len() >= 2 * keep + 16 {
                            floor = trim(&mut top);
                        }
                    }
                }
                _ => failed += 1,
            }
        }
        if top.len() > keep {
            trim(&mut top);
        }
        top.sort_unstable_by(Candidate::best_first);
        Self { top, failed, ..Self::default() }
    }

    /// The top hit, unless the probe has no score.
    pub fn hit(&self) -> Option<Candidate> {
        self.top.first().copied()
    }

    /// The best template of the best subject other than the top hit's.
    pub fn runner_up(&self) -> Option<Candidate> {
        let winner = self.hit()?.subject;
        self.top.iter().find(|candidate| candidate.subject != winner).copied()
    }

    /// Whether another subject shares the top score. A tied top is never accepted.
    pub fn is_tied(&self) -> bool {
        self.hit().zip(self.runner_up()).is_some_and(|(first, second)| first.score == second.score)
    }

    /// Whether `mate` is at rank 1. A tie with an impostor counts against the mate.
    pub fn is_correct(&self, mate: u32) -> bool {
        self.hit().is_some_and(|hit| hit.subject == mate) && !self.is_tied()
    }

    /// The list with each subject's best template alone, best first.
    pub fn subjects(&self) -> Vec<Candidate> {
        let mut seen = HashSet::with_capacity(self.top.len());
        self.top.iter().filter(|candidate| seen.insert(candidate.subject)).copied().collect()
    }

    /// The evidence that the search would have left had `subject` never enrolled: a simulated
    /// stranger. The list loses that subject's templates and so gets shorter. Without the full
    /// row, templates below the list stay in the statistics.
    #[must_use]
    pub fn without_subject(&self, subject: u32, roster: &Roster) -> Self {
        let mut evidence = self.clone();
        evidence.top.retain(|candidate| candidate.subject != subject);
        if let Some(row) = &mut evidence.row {
            for &entry in roster.entries_of(subject) {
                row.get_mut(entry as usize).into_iter().for_each(|score| *score = f64::NAN);
            }
            evidence.stats = self.stats.and_then(|_| RowStats::of(row.iter().copied()));
        } else {
            let gone = self.top.iter().filter(|candidate| candidate.subject == subject);
            evidence.stats = self.stats.and_then(|stats| stats.without(gone.map(|c| c.score)));
        }
        evidence
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_tie_counts_against_the_mate_but_its_own_templates_do_not() {
        let needs = Needs::list(5);
        let tied = Evidence::from_row(&[0.9, 0.9, 0.1], &Roster::numbered(3), &needs);
        assert!(!tied.is_correct(0) && !tied.is_correct(1));
        let own =
            Evidence::from_row(&[0.9, 0.9, 0.1], &Roster::from_subjects(["a", "a", "b"]), &needs);
        assert!(own.is_correct(0));
    }

    #[test]
    fn failed_comparisons_enter_no_list_and_no_statistic() {
        let evidence =
            Evidence::from_row(&[f64::NAN, 3.0, 1.0], &Roster::numbered(3), &Needs::full_row(3));
        assert_eq!((evidence.top.len(), evidence.failed), (2, 1));
        assert_eq!(
            evidence.stats,
            Some(RowStats { count: 2, mean: 2.0, deviation: 1.0, minimum: Some(1.0) })
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_list_is_the_head_of_a_full_sort(row in prop::collection::vec(-9..9, 1..300), depth in 1usize..20) {
            let row: Vec<f64> = row.into_iter().map(f64::from).collect();
            let mut sorted: Vec<u32> = (0..row.len() as u32).collect();
            sorted.sort_by(|&a, &b| row[b as usize].total_cmp(&row[a as usize]));
            sorted.truncate(depth);
            let evidence = Evidence::from_row(&row, &Roster::numbered(row.len()), &Needs::list(depth));
            prop_assert_eq!(evidence.top.iter().map(|c| c.entry).collect::<Vec<_>>(), sorted);
        }

        #[test]
        fn removing_the_winner_needs_no_row(row in prop::collection::vec(-9.0..9.0, 3..50)) {
            let roster = Roster::numbered(row.len());
            let full = Evidence::from_row(&row, &roster, &Needs::full_row(2));
            let short = Evidence { row: None, ..full.clone() };
            let [a, b] = [&full, &short].map(|e| e.without_subject(full.top[0].subject, &roster).stats.unwrap());
            prop_assert!((a.mean - b.mean).abs() < 1e-9 && (a.deviation - b.deviation).abs() < 1e-6);
        }
    }
}
