use proptest::prelude::*;
use rankcast_core::{Roster, Truth};
use rankcast_metrics::*;

use crate::{assert_close, config};

fn counted(mated: &[f64], impostors: &[f64]) -> Verification {
    let mut verification = Verification::new(mated.to_vec());
    verification.add_impostors(impostors);
    verification
}

#[test]
fn the_equal_error_rate_agrees_with_scikit_learn() {
    let side = |mated| -> Vec<f64> {
        let rows = (0..40).filter(|r| (r * 7 % 13 + r % 5 > 7) == mated);
        rows.map(|r| f64::from(r * 7 % 13)).collect()
    };
    let rate = |mated: &[f64], others: &[f64]| counted(mated, others).equal_error().map(|e| e.rate);
    assert_close(rate(&side(true), &side(false)).unwrap(), 0.080_645_161_290_322_8);
    assert_eq!(
        [rate(&[2.0], &[1.0]), rate(&[1.0], &[1.0]), rate(&[0.0], &[1.0])],
        [0.0, 0.5, 1.0].map(Some)
    );
    assert_eq!([rate(&[], &[1.0]), rate(&[1.0], &[f64::NAN])], [None; 2]);
}

#[test]
fn a_row_gives_all_but_the_mate_and_a_failed_mate_never_passes() {
    let mut verification = Verification::new(vec![0.9, f64::NAN]);
    let roster = Roster::from_subjects(["a", "b", "a", "c"]);
    for truth in [Truth::Mated(0), Truth::Stranger, Truth::Unlabelled] {
        verification.add_row(&[0.8, 0.1, 0.7, f64::NAN], truth, &roster);
    }
    assert_eq!((verification.mated_count(), verification.impostor_count()), (2, 4));
    assert_eq!(verification.fnmr_at_fmr(0.5).point().unwrap().false_negative, 0.5);
    assert_eq!(verification.fnmr_at_fmr(0.1), AtRate::NotResolvable { available: 4, needed: 10 });
    assert!(verification.merge(&Verification::new(vec![0.1])).is_err());
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn streaming_equals_a_full_sort(
        mated in prop::collection::vec((-20..40).prop_map(f64::from), 1..60),
        mut impostors in prop::collection::vec((-40..50).prop_map(f64::from), 10..200),
        fmr in 0.1..0.9,
    ) {
        let mut merged = counted(&mated, &impostors[..5]);
        merged.merge(&counted(&mated, &impostors[5..])).unwrap();
        prop_assert_eq!(merged.det(), counted(&mated, &impostors).det());
        impostors.sort_by(|a, b| b.total_cmp(a));
        let threshold = impostors[(fmr * impostors.len() as f64) as usize];
        let missed = mated.iter().filter(|&&score| score <= threshold).count();
        let point = merged.fnmr_at_fmr(fmr).point().unwrap();
        prop_assert_eq!(point.false_negative, missed as f64 / mated.len() as f64);
        let passing = impostors.iter().filter(|&&score| score > point.threshold).count();
        prop_assert_eq!(point.false_positive, passing as f64 / impostors.len() as f64);
    }

    #[test]
    fn any_numbers_are_counted_whatever_their_order(scores in prop::collection::vec(prop::num::f64::ANY, 1..20)) {
        let (mut whole, mut pieces) = (Histogram::default(), Histogram::default());
        whole.add(&scores);
        scores.iter().rev().for_each(|&score| pieces.add(&[score]));
        let total = |histogram: &Histogram| histogram.bins(40).iter().map(|bin| bin.count).sum::<u64>();
        let finite = scores.iter().filter(|score| score.is_finite()).count() as u64;
        prop_assert_eq!([total(&whole), total(&pieces), counted(&scores, &scores).impostor_count()], [finite; 3]);
    }

    #[test]
    fn each_bin_holds_its_scores(scores in prop::collection::vec(-3.0..50.0, 2..99)) {
        let mut histogram = Histogram::default();
        for &score in &scores {
            let mut part = Histogram::default();
            part.add(&[score]);
            histogram.merge(&part);
        }
        for bin in histogram.bins(16) {
            let inside = scores.iter().filter(|&score| (bin.low..bin.high).contains(score));
            prop_assert_eq!(bin.count, inside.count() as u64);
        }
    }
}
