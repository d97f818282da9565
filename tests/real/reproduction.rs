//! Wang and Ji's tables on MUCT, as `docs/reproduction.md` reports them.

use rankcast::{Predictor, Registry, Watch};
use rankcast_experiments::{Lab, Setup, wang_ji};
use rankcast_tests::real::unpacked;

fn muct(registry: &Registry, splits: u16) -> Lab<'_> {
    let data = Some(unpacked("muct").join("manifest.csv"));
    Lab::open(registry, &Setup { data, splits, ..Setup::default() }, &Watch::default()).unwrap()
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn table5_lifts_rank_1_at_the_p_that_was_asked_for() {
    let table = wang_ji::table5(&muct(&Registry::default(), Setup::default().splits)).unwrap();
    let [svm, trust] = [Predictor::Svm, Predictor::Trust].map(|by| table.row("all", by).unwrap());
    assert!(svm.all >= Some(0.60) && svm.p90 >= Some(0.78) && svm.p60 >= Some(0.92), "{svm:?}");
    assert!(trust.p90 >= Some(0.95), "{trust:?}");
    for kept in svm.screened.iter().chain(&trust.screened) {
        assert!((kept.p_reached.unwrap() - kept.p).abs() <= 0.03, "{kept:?}");
    }
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn table3_em_underestimates_and_the_calibrated_estimate_does_not() {
    let table = wang_ji::table3(&muct(&Registry::default(), 1)).unwrap();
    assert_eq!(table.rows.len(), 5 * 3);
    assert!(table.rows.iter().all(|row| row.em.mean.unwrap() < row.actual.unwrap()), "{table:#?}");
    let (em, calibrated) = (table.em_error.unwrap(), table.calibrated_error.unwrap());
    assert!(calibrated < 0.03 && calibrated < em / 3.0, "{calibrated} against {em}");
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn table4_inter_set_is_worse_than_intra_set_and_trust_leads_in_both() {
    let table = wang_ji::table4(&muct(&Registry::default(), 1)).unwrap();
    let [.., svm, trust] = &table.rows[..] else { panic!("{table:?}") };
    let [[svm_intra, svm_inter], [trust_intra, trust_inter]] = [svm, trust].map(|row| {
        [&row.intra_set, &row.inter_set].map(|way| way.as_ref().unwrap().points[0].positive_error)
    });
    assert!(svm_intra < svm_inter && svm_inter < 0.35, "{svm:?}");
    assert!(trust_intra < trust_inter && trust_inter < svm_intra, "{trust:?}");
}
