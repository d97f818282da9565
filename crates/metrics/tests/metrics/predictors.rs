use proptest::prelude::*;
use rankcast_metrics::*;

use crate::{assert_close, config};

#[test]
fn auc_agrees_with_scikit_learn() {
    let ranking = Ranking::new((0..40).map(|r| (f64::from(r * 7 % 13), r * 7 % 13 + r % 5 > 7)));
    assert_close(ranking.auc().unwrap(), 0.982_323_232_323_232_4);
    assert_eq!([ranking.roc()[0], ranking.roc()[13]], [[0.0; 2], [1.0; 2]]);
    assert_eq!(Ranking::new([(1.0, true)]).auc(), None);
}

#[test]
fn tied_confidences_average_their_orders() {
    let aurc = |a, b| Ranking::new([(3.0, true), (a, true), (b, false)]).excess_aurc().unwrap();
    assert_close(aurc(2.0, 1.0), 0.0);
    assert_close(aurc(1.0, 2.0), 1.0 / 6.0);
    assert_close(aurc(1.0, 1.0), 1.0 / 12.0);
}

#[test]
fn calibration_error_is_the_mean_gap_of_ten_bins() {
    let ece = |stated| Reliability::of((0..100).map(|i| (stated, i < 70))).unwrap().ece;
    assert_close(ece(0.7), 0.0);
    assert_close(ece(0.9), 0.2);
    let rising = Reliability::of((0..10).map(|i| (f64::from(i) / 10.0, i >= 5))).unwrap();
    assert_close(rising.ece, 0.25);
    assert_eq!(Reliability::of([]), None);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_threshold_keeps_just_enough(right in prop::collection::vec(any::<bool>(), 0..80), share in 0.01..1.0) {
        let ranking = Ranking::new((0..).map(f64::from).zip(right.into_iter().chain([true])));
        let threshold = ranking.threshold_keeping(share).unwrap();
        prop_assert!(ranking.kept_above(threshold).correct_kept.unwrap() >= share);
        prop_assert!(ranking.kept_above(threshold.max(-0.5) + 1.0).correct_kept.unwrap() < share);
    }
}
