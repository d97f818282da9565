//! The performance metric f of a whole gallery (section 3.3).

use rankcast_core::{Context, Error, Result, RowStats};
use rayon::prelude::*;
use serde::Serialize;

use crate::lead::lead_over;
use crate::{LAMBDA, log_quality, quality};

/// How many perfect searches are held as evidence at a time.
const BLOCK: usize = 4096;

/// The paper's f of a set of searches: the mean of their `exp(q / λ)`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct GalleryQuality {
    /// f. Like [`quality`], it stops growing at e³⁰⁰.
    pub f: f64,
    /// `ln f`, which does not stop. Compare systems by this where f is huge.
    pub log_f: f64,
    /// The mean of q.
    pub mean_q: f64,
}

impl GalleryQuality {
    /// From the q of each search; `None` if there is none.
    pub fn of(leads: impl IntoIterator<Item = f64>) -> Option<Self> {
        let leads: Vec<f64> = leads.into_iter().filter(|lead| lead.is_finite()).collect();
        let largest = leads.iter().copied().reduce(f64::max)?;
        let count = leads.len() as f64;
        let relative: f64 = leads.iter().map(|lead| log_quality(lead - largest).exp()).sum();
        let log_f = log_quality(largest) + (relative / count).ln();
        let mean_q = leads.iter().sum::<f64>() / count;
        Some(Self { f: quality(log_f * LAMBDA), log_f, mean_q })
    }

    /// From the perfect search of each entry. See [`perfect_leads`].
    pub fn of_gallery(context: &Context<'_>) -> Result<Self> {
        let entries: Vec<u32> = (0..context.roster.len() as u32).collect();
        Self::of(perfect_leads(context, &entries)?.into_iter().flatten()).ok_or_else(|| {
            let problem = "f needs entries of two subjects, each with a score against itself";
            Error::Data(problem.to_owned())
        })
    }
}

/// The q of each of `entries` in its perfect search, at the cost of
/// [its row's statistics](rankcast_core::PairScores::entry_stats). See [`perfect_lead`].
pub fn perfect_leads(context: &Context<'_>, entries: &[u32]) -> Result<Vec<Option<f64>>> {
    let pairs = context.require_pairs()?;
    let mut leads = Vec::with_capacity(entries.len());
    for block in entries.chunks(BLOCK) {
        let searches = pairs.entry_stats(block)?;
        Error::check_size("searches with gallery entries", block.len(), searches.len())?;
        let searches = block.par_iter().zip(searches);
        leads.par_extend(searches.map(|(&entry, row)| perfect_lead(context, entry, row?)));
    }
    Ok(leads)
}

/// The q of an entry's perfect search, from the statistics of its row: its score against itself,
/// in deviations above its scores against other subjects. The row need never be computed where
/// its statistics have a closed form.
///
/// `None` if the entry has no score against itself, or none against another subject.
pub fn perfect_lead(context: &Context<'_>, entry: u32, row: RowStats) -> Option<f64> {
    let (pairs, roster) = (context.pairs?, context.roster);
    let own = Some(pairs.score(entry, entry)).filter(|score| score.is_finite())?;
    let mates = roster.entries_of(*roster.subject_of().get(entry as usize)?).iter();
    let scores = mates.map(|&mate| if mate == entry { own } else { pairs.score(entry, mate) });
    Some(lead_over(own, row.without(scores)?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rankcast_core::Roster;

    use super::*;
    use crate::LARGEST_LEAD;
    use crate::testing::{Matrix, seeded_cases};

    #[test]
    fn f_is_the_mean_over_entries_that_have_a_q() {
        let rows = vec![
            vec![9.0, 8.0, 1.0, 3.0],
            vec![8.0, 9.0, 2.0, 6.0],
            vec![1.0, 1.0, f64::NAN, 1.0],
            vec![0.0, 0.0, 0.0, 0.0],
        ];
        let matrix = Matrix::new(Roster::from_subjects(["a", "a", "b", "c"]), rows);
        let found = GalleryQuality::of_gallery(&matrix.context()).unwrap();
        let expected = [7.0f64, 2.5, 0.0].map(|q| (q / 20.0).exp()).iter().sum::<f64>() / 3.0;
        assert!((found.f - expected).abs() < 1e-12);
        assert!((found.mean_q - 9.5 / 3.0).abs() < 1e-12);
    }

    #[test]
    fn an_orthogonal_gallery_overflows_nothing_and_one_subject_is_refused() {
        let found = GalleryQuality::of([LARGEST_LEAD; 3]).unwrap();
        assert!(found.f.is_finite() && found.log_f == LARGEST_LEAD / LAMBDA);
        let alone = Matrix::new(Roster::from_subjects(["a", "a"]), vec![vec![1.0, 0.5]; 2]);
        assert!(GalleryQuality::of_gallery(&alone.context()).is_err());
    }

    proptest! {
        #![proptest_config(seeded_cases())]

        #[test]
        fn f_lies_between_that_of_the_mean_q_and_the_largest(
            leads in prop::collection::vec(0.0..500.0f64, 1..40),
        ) {
            let found = GalleryQuality::of(leads.iter().copied()).unwrap();
            let largest = leads.iter().copied().fold(0.0, f64::max);
            prop_assert!(log_quality(found.mean_q) <= found.log_f + 1e-12);
            prop_assert!(found.log_f <= log_quality(largest) + 1e-12);
        }
    }
}
