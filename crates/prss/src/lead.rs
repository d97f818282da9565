//! How far the best score of a search stands above the non-matching ones (equations 1 and 5).

use rankcast_core::{Candidate, Evidence, RowStats};

/// The paper's λ, which scales q in [`quality`].
pub const LAMBDA: f64 = 20.0;

/// The value of q when the non-matching scores do not vary. A smaller spread than this implies
/// is lost to rounding when the best score is taken out of a row's statistics.
pub const LARGEST_LEAD: f64 = 1e6;

/// The largest `ln f`, chosen so that sums of squares of f stay finite.
const LARGEST_LOG_QUALITY: f64 = 300.0;

/// The paper's q (equation 1): the best score less the mean of the non-matching scores, in their
/// population standard deviations. It ignores the scale and the origin of the scores.
///
/// The top subject's other templates in the list are not non-matching scores. Without
/// [`Evidence::stats`] the list stands in for the row. `None` if no other subject has a score;
/// 0 if all scores are equal; never above [`LARGEST_LEAD`].
pub fn standardised_lead(evidence: &Evidence) -> Option<f64> {
    standardised_lead_at(evidence, 1)
}

/// The paper's qᵏ (equation 5): as [`standardised_lead`], with the best `rank` subjects all
/// taken as matching. `None` if the list reaches fewer subjects, or if no score is left.
pub fn standardised_lead_at(evidence: &Evidence, rank: usize) -> Option<f64> {
    lead_in_list(&evidence.top, evidence.stats, rank)
}

/// [`standardised_lead_at`] from a list, best first, and the statistics of its row.
pub fn lead_in_list(top: &[Candidate], row: Option<RowStats>, rank: usize) -> Option<f64> {
    let mut matching = Vec::with_capacity(rank.min(top.len()));
    for candidate in top {
        if matching.len() < rank && !matching.contains(&candidate.subject) {
            matching.push(candidate.subject);
        }
    }
    if rank == 0 || matching.len() < rank {
        return None;
    }
    let scores = |wanted: bool| {
        let matching = &matching;
        top.iter().filter(move |c| matching.contains(&c.subject) == wanted).map(|c| c.score)
    };
    let rest = match row {
        Some(row) if row.count > top.len() => row.without(scores(true))?,
        _ => RowStats::of(scores(false))?,
    };
    Some(lead_over(top.first()?.score, rest))
}

/// How many deviations `score` lies above the non-matching scores, from 0 to [`LARGEST_LEAD`].
pub fn lead_over(score: f64, non_matching: RowStats) -> f64 {
    let lead = (score - non_matching.mean) / non_matching.deviation;
    if lead > 0.0 { lead.min(LARGEST_LEAD) } else { 0.0 }
}

/// The start of a list up to the best template of its `depth`-th subject: the part that does not
/// depend on how much further the search happened to list.
pub fn head(top: &[Candidate], depth: usize) -> &[Candidate] {
    let mut seen = Vec::with_capacity(depth.min(top.len()));
    for (index, candidate) in top.iter().enumerate() {
        if seen.len() == depth {
            return &top[..index];
        }
        if !seen.contains(&candidate.subject) {
            seen.push(candidate.subject);
        }
    }
    top
}

/// The paper's f of one search, `exp(q / λ)`. It stops growing at e³⁰⁰, so compare searches by q
/// or by [`log_quality`].
pub fn quality(lead: f64) -> f64 {
    log_quality(lead).min(LARGEST_LOG_QUALITY).exp()
}

/// `ln f = q / λ`.
pub fn log_quality(lead: f64) -> f64 {
    lead / LAMBDA
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rankcast_core::{Needs, Roster};

    use super::*;
    use crate::testing::seeded_cases;

    fn lead(row: &[f64], rank: usize) -> Option<f64> {
        let roster = Roster::numbered(row.len());
        standardised_lead_at(&Evidence::from_row(row, &roster, &Needs::full_row(rank)), rank)
    }

    #[test]
    fn deeper_ranks_take_more_scores_as_matching() {
        let row = [1.0, 10.0, 3.0, 8.0];
        assert!((lead(&row, 1).unwrap() - 6.0 / (26.0f64 / 3.0).sqrt()).abs() < 1e-12);
        assert!((lead(&row, 2).unwrap() - 8.0).abs() < 1e-12);
        assert_eq!([0, 4, 5].map(|rank| lead(&row, rank)), [None; 3]);
    }

    #[test]
    fn the_top_subjects_other_templates_are_not_non_matching() {
        let roster = Roster::from_subjects(["a", "b", "a", "c"]);
        for needs in [Needs::full_row(1), Needs::list(3)] {
            let evidence = Evidence::from_row(&[10.0, 1.0, 9.0, 3.0], &roster, &needs);
            assert!((standardised_lead(&evidence).unwrap() - 8.0).abs() < 1e-12);
        }
    }

    #[test]
    fn degenerate_rows_give_a_finite_lead_or_none() {
        assert_eq!(lead(&[0.1; 7], 1), Some(0.0));
        assert_eq!(lead(&[0.7, 0.1, 0.1, 0.1], 1), Some(LARGEST_LEAD));
        assert_eq!([&[][..], &[1.0], &[1.0, f64::NAN]].map(|row| lead(row, 1)), [None; 3]);
        assert!(lead(&[f64::MAX, f64::MIN, 0.0], 1).unwrap().is_finite());
        assert!(quality(LARGEST_LEAD).powi(2).is_finite());
    }

    #[test]
    fn the_head_ends_at_the_last_subjects_best_template() {
        let roster = Roster::from_subjects(["a", "a", "b", "b", "c"]);
        let top = Evidence::from_row(&[5.0, 4.0, 3.0, 2.0, 1.0], &roster, &Needs::list(3)).top;
        assert_eq!([0, 1, 2, 3, 9].map(|depth| head(&top, depth).len()), [0, 1, 3, 5, 5]);
    }

    proptest! {
        #![proptest_config(seeded_cases())]

        #[test]
        fn q_ignores_scale_shift_and_order(
            row in prop::collection::vec(-1.0..1.0f64, 8..60),
            scale in 1e-3..1e3f64,
            shift in -1e3..1e3f64,
            rank in 1usize..4,
        ) {
            let moved: Vec<f64> = row.iter().rev().map(|score| score * scale + shift).collect();
            prop_assert!((lead(&row, rank).unwrap() - lead(&moved, rank).unwrap()).abs() < 1e-6);
        }
    }
}
