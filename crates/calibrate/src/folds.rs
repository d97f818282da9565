//! Splits that keep a subject's probes together, and cross-fitting over them.

use std::cmp::Reverse;

use rand::seq::SliceRandom;
use rankcast_core::{Error, Example, FailurePredictor, Fitted, Groups, Result, Training, seeded};
use rayon::prelude::*;

/// Held-out evidence is copied to be assessed, this many searches at a time.
const BATCH: usize = 256;

/// The fold of each item, below `folds`. A group lies in one fold, and folds hold nearly equal
/// numbers of items: groups are shuffled, then dealt, largest first, to the emptiest fold.
pub fn subject_folds(groups: &[u32], folds: usize, seed: u64) -> Vec<usize> {
    let mut members = Groups::of(groups.iter().copied()).members();
    members.shuffle(&mut seeded(seed, 0));
    members.sort_by_key(|items| Reverse(items.len()));
    let mut sizes = vec![0; folds.clamp(1, members.len().max(1))];
    let mut fold_of = vec![0; groups.len()];
    for items in members {
        let fold = (0..sizes.len()).min_by_key(|&fold| sizes[fold]).unwrap_or(0);
        sizes[fold] += items.len();
        items.into_iter().for_each(|item| fold_of[item] = fold);
    }
    fold_of
}

/// Two sets of item indexes, each rising, with no group in both.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Split {
    /// The items to learn from.
    pub train: Vec<usize>,
    /// The items to measure on.
    pub test: Vec<usize>,
}

/// A random half of the groups to train on, and the rest to test on. Each `repeat` is another
/// split. Of an odd number of groups, training gets the extra one.
pub fn half_split(groups: &[u32], seed: u64, repeat: usize) -> Split {
    let groups = Groups::of(groups.iter().copied());
    let mut trains: Vec<bool> = (0..groups.count).map(|group| group % 2 == 0).collect();
    trains.shuffle(&mut seeded(seed, repeat as u64));
    let (train, test) = (0..groups.index.len()).partition(|&i| trains[groups.index[i] as usize]);
    Split { train, test }
}

/// A value for each row from a model that never saw the row's fold.
///
/// `fit_and_apply` is called for each fold in parallel, and returns a value for each row of
/// [`Split::test`] having learned from [`Split::train`] alone.
pub fn cross_fit_rows<T: Send>(
    fold_of: &[usize],
    fit_and_apply: impl Fn(&Split) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let mut folds = fold_of.to_vec();
    folds.sort_unstable();
    folds.dedup();
    if folds.len() < 2 {
        return Err(Error::Data("learning needs labelled probes of at least two subjects".into()));
    }
    let run = |&fold: &usize| {
        let (test, train) = (0..fold_of.len()).partition(|&row| fold_of[row] == fold);
        let split = Split { train, test };
        let values = fit_and_apply(&split)?;
        Error::check_size("held-out values", split.test.len(), values.len())?;
        Ok(split.test.into_iter().zip(values).collect())
    };
    let parts: Vec<Result<Vec<(usize, T)>>> = folds.par_iter().map(run).collect();
    let mut rows = Vec::with_capacity(fold_of.len());
    for part in parts {
        rows.extend(part?);
    }
    rows.sort_unstable_by_key(|(row, _)| *row);
    Ok(rows.into_iter().map(|(_, value)| value).collect())
}

/// Fits a predictor to all of `training`, and once more without each fold to assess that fold.
/// `fit` is given only examples whose weight is positive.
pub fn cross_fit<P: FailurePredictor>(
    training: &Training<'_>,
    fit: impl Fn(&[&Example]) -> Result<P> + Sync,
) -> Result<Fitted<P>> {
    let examples = training.examples;
    let fit_rows = |rows: &[usize]| {
        let counted = rows.iter().map(|&row| &examples[row]).filter(|example| example.weight > 0.0);
        fit(&counted.collect::<Vec<_>>())
    };
    let predictor = fit_rows(&(0..examples.len()).collect::<Vec<_>>())?;
    let fold_of: Vec<usize> = examples.iter().map(|example| example.fold).collect();
    let held_out = cross_fit_rows(&fold_of, |split| {
        let model = fit_rows(&split.train)?;
        let mut assessed = Vec::with_capacity(split.test.len());
        for rows in split.test.chunks(BATCH) {
            let searches: Vec<_> = rows.iter().map(|&row| examples[row].evidence.clone()).collect();
            assessed.extend(model.assess(&training.context, &searches)?);
        }
        Ok(assessed)
    })?;
    Ok(Fitted { predictor, held_out })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn no_subject_is_on_both_sides(groups in prop::collection::vec(0u32..30, 40..200), seed in 0u64..99) {
            let apart = |split: &Split| {
                split.test.iter().all(|&a| split.train.iter().all(|&b| groups[a] != groups[b]))
                    && split.test.len() + split.train.len() == groups.len()
            };
            prop_assert!(apart(&half_split(&groups, seed, 3)));
            prop_assert_ne!(half_split(&groups, seed, 3), half_split(&groups, seed, 4));
            let folds = subject_folds(&groups, 5, seed);
            let rows = cross_fit_rows(&folds, |split| Ok(split.test.iter().map(|&row| (row, apart(split))).collect()));
            prop_assert_eq!(rows.unwrap(), (0..groups.len()).map(|row| (row, true)).collect::<Vec<_>>());
        }
    }

    #[test]
    fn folds_are_balanced_and_one_subject_is_refused() {
        let folds = subject_folds(&[0, 0, 0, 0, 1, 2, 3, 4], 2, 9);
        assert_eq!(folds, [0, 0, 0, 0, 1, 1, 1, 1]);
        assert!(cross_fit_rows(&subject_folds(&[5, 5], 5, 9), |s| Ok(s.test.clone())).is_err());
    }
}
