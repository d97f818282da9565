//! The guarantee and the probabilities, on subjects that the fit never saw.

use rankcast::metrics::Reliability;
use rankcast::{Data, Decision, DecisionParams, FitParams, Prediction, Truth, fit};
use rankcast_tests::real::{as_vectors, halves, lfw, load, mated, means, muct, splits};

fn share(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn fpir(data: &Data, predictions: &[Prediction]) -> f64 {
    let strangers = (0..data.len()).filter(|&probe| data.truth(probe) == Truth::Stranger);
    let accepted =
        strangers.clone().filter(|&probe| predictions[probe].decision == Decision::Accept);
    share(accepted.count(), strangers.count())
}

/// Mean percentages: accepted, wrong among those, strangers accepted, and calibration error.
fn check(name: &str, data: &Data, closed_set: bool) -> [f64; 4] {
    let decisions = DecisionParams { closed_set, ..DecisionParams::default() };
    let run = |repeat| {
        let [train, test] = halves(data, repeat);
        let (model, _) = fit(&train, &FitParams { decisions, ..FitParams::default() }).unwrap();
        let (predictions, summary) = model.predict(&test).unwrap();
        assert_eq!(summary.drift.warning(), None);
        let answers = predictions.iter().enumerate().map(|(probe, row)| {
            (row.p_correct, row.subject.as_deref() == test.probes().subject(probe))
        });
        let accepted = summary.decisions.accept;
        [
            share(accepted.probes, test.len()),
            share(accepted.probes - accepted.correct, accepted.probes),
            fpir(&test, &predictions),
            100.0 * Reliability::of(answers).unwrap().ece,
        ]
    };
    let found @ [accepted, error, fpir, ece] = means(&(0..splits(2)).map(run).collect::<Vec<_>>());
    println!(
        "{name}, closed set {closed_set}: accepted {accepted:.1}%, error {error:.1}%, FPIR {fpir:.1}%, ECE {:.3}",
        ece / 100.0
    );
    assert!(error <= 5.0 && fpir <= 5.0 && ece <= 3.0);
    found
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn lfw_closed_accepts_three_quarters() {
    let data = load(&lfw("closed"));
    assert!(check("LFW closed", &data, true)[0] >= 75.0);
    assert!(check("LFW closed", &data, false)[0] > 30.0);
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn lfw_open_keeps_strangers_out() {
    assert!(check("LFW open", &load(&lfw("open")), false)[0] > 20.0);
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn real_strangers_are_kept_out_by_simulated_ones() {
    let data = load(&lfw("open"));
    let run = |repeat| {
        let [train, test] = halves(&data, repeat);
        let (model, _) = fit(&mated(&train), &FitParams::default()).unwrap();
        [fpir(&test, &model.predict(&test).unwrap().0)]
    };
    let [fpir] = means(&(0..splits(2)).map(run).collect::<Vec<_>>());
    println!("LFW open, fitted on mated probes alone: FPIR {fpir:.1}%");
    assert!(fpir > 0.0 && fpir <= 5.0);
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn muct_is_certified_on_few_subjects() {
    let data = as_vectors(&load(&muct(None, &[])));
    assert!([true, false].iter().all(|&closed_set| check("MUCT", &data, closed_set)[0] > 40.0));
}
