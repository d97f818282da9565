//! The head of a list, as a feature vector.

use rankcast_core::{Evidence, Roster};
use serde::{Deserialize, Serialize};

use crate::transform;

const SHORTEST: usize = 8;
const LONGEST: usize = 64;

/// How much of a list is described.
///
/// The paper reads the top 2k scores, with k = 4 templates a subject. The transform wants a power
/// of two, so for another k the window is padded with the scores that come next: its length is
/// 2k rounded up to 8, 16, 32 or 64. Where the list ends first, its last score is repeated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    length: usize,
    read: usize,
}

impl Window {
    /// The window for k `templates` a subject.
    pub fn new(templates: usize) -> Self {
        let length = templates.saturating_mul(2).clamp(SHORTEST, LONGEST).next_power_of_two();
        Self { length, read: length }
    }

    /// The window for a gallery: k is the median number of templates a subject.
    pub fn of_roster(roster: &Roster) -> Self {
        let subjects = 0..roster.subject_count() as u32;
        let mut counts: Vec<usize> = subjects.map(|one| roster.entries_of(one).len()).collect();
        counts.sort_unstable();
        Self::new(counts.get(counts.len() / 2).copied().unwrap_or(1))
    }

    /// The same window, treating every list as if it ended after `templates`.
    #[must_use]
    pub fn reading_at_most(self, templates: usize) -> Self {
        Self { read: self.read.min(templates), ..self }
    }

    /// How many templates of a list are read.
    pub fn read(&self) -> usize {
        self.read.min(self.length())
    }

    /// The number of [`features`](Self::features): 10 for k up to 4.
    pub fn feature_count(&self) -> usize {
        self.length() + 2
    }

    /// A stored length is not trusted with the size of an allocation.
    fn length(&self) -> usize {
        self.length.min(LONGEST)
    }

    /// The features of a search, unless it has no score:
    ///
    /// 1. the wavelet coefficients of the window's scores;
    /// 2. the rank at which the winning subject appears again, or the window's length plus one;
    /// 3. the number of pairs of templates in the window that share a subject other than the
    ///    winner.
    pub fn features(&self, evidence: &Evidence) -> Option<Vec<f64>> {
        let head = &evidence.top[..evidence.top.len().min(self.read())];
        let (winner, rest) = head.split_first()?;
        let mut features = Vec::with_capacity(self.feature_count());
        features.extend(head.iter().map(|candidate| candidate.score));
        features.resize(self.length(), head.last()?.score);
        transform(&mut features);

        let again = rest.iter().position(|candidate| candidate.subject == winner.subject);
        let rivals = rest.iter().enumerate().filter(|(_, one)| one.subject != winner.subject);
        let pairs: usize = rivals
            .map(|(at, one)| rest[..at].iter().filter(|other| other.subject == one.subject).count())
            .sum();
        features.extend([again.map_or(self.length() + 1, |at| at + 2) as f64, pairs as f64]);
        Some(features)
    }
}

#[cfg(test)]
mod tests {
    use rankcast_core::Needs;

    use super::*;
    use crate::inverse;

    #[test]
    fn any_number_of_templates_gives_a_power_of_two() {
        let counts = [0, 1, 3, 4, 5, 16, usize::MAX].map(|k| Window::new(k).feature_count());
        assert_eq!(counts, [10, 10, 10, 10, 18, 34, 66]);
        let uneven = Roster::from_subjects("abbbbbcccccccccccccccccccc".split_inclusive(|_| true));
        assert_eq!(Window::of_roster(&uneven), Window::new(5));
    }

    #[test]
    fn a_short_list_repeats_its_last_score() {
        let search =
            Evidence::from_row(&[1.0, 4.0, 3.0, 2.0], &Roster::numbered(4), &Needs::list(4));
        let mut features = Window::new(1).reading_at_most(3).features(&search).unwrap();
        assert_eq!(features[8..], [9.0, 0.0]);
        inverse(&mut features[..8]);
        let scores: Vec<f64> = features[..8].iter().map(|score| score.round()).collect();
        assert_eq!(scores, [4.0, 3.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0]);
        assert_eq!(Window::new(1).features(&Evidence::default()), None);
    }
}
