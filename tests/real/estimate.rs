//! Estimates without labels, against the labels that were withheld.

use rankcast::{Data, EstimateParams, EvaluateParams, FitParams, Gallery, Method, evaluate, fit};
use rankcast_tests::real::{
    PLACES, against, as_vectors, halves, lfw, load, mated, means, muct, places, sets, splits,
};

const RANKS: [usize; 3] = [0, 4, 14];

/// In points: the errors at ranks 1, 5 and 15, the same for EM (NaN if it refuses), whether the
/// rank-1 interval covers, its width, the error in the share of strangers, and whether it drifted.
fn trial(train: &Data, test: &Data) -> [f64; 10] {
    let (model, _) = fit(train, &FitParams::default()).unwrap();
    let truth = evaluate(
        test,
        &EvaluateParams { max_rank: Some(20), fmr: Vec::new(), ..Default::default() },
    )
    .unwrap();
    let [found, em] = Method::ALL
        .map(|method| model.estimate(test, &EstimateParams { method, ..Default::default() }));
    let errors = |cmc: &[f64]| RANKS.map(|rank| (cmc[rank] - truth.cmc[rank]).abs());
    let found = found.unwrap();
    let [low, high] = found.rank1_interval;
    let covered = (low..=high).contains(&truth.cmc[0]);
    let strangers = found.stranger_share - truth.counts.non_mated as f64 / test.len() as f64;
    let rest = [covered.into(), high - low, strangers.abs(), found.drift.drifted.into()];
    let all =
        [&errors(&found.cmc)[..], &em.map_or([f64::NAN; 3], |em| errors(&em.cmc)), &rest].concat();
    std::array::from_fn(|at| 100.0 * all[at])
}

fn show(name: &str, trials: &[[f64; 10]]) -> [f64; 10] {
    let mut mean = means(trials);
    let answered: Vec<_> = trials.iter().copied().filter(|trial| !trial[3].is_nan()).collect();
    mean[3..6].copy_from_slice(&means(&answered)[3..6]);
    let [.., covered, width, strangers, drifted] = mean;
    println!(
        "{name:12} error {:.1?}, EM {:.1?} ({} of {}), covered {covered:.0}%, width {width:.1}, strangers off by {strangers:.1}, drifted {drifted:.0}%",
        &mean[..3],
        &mean[3..6],
        answered.len(),
        trials.len()
    );
    mean
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn muct_on_a_set_and_subjects_left_out() {
    let data = as_vectors(&load(&muct(None, &[])));
    let mut all = Vec::new();
    for left_out in ["tilt", "yaw", "light", "light-tilt", "light-yaw"] {
        let run = |repeat| {
            let [train, test] = halves(&data, repeat);
            trial(&sets(&train, |set| set != left_out), &sets(&test, |set| set == left_out))
        };
        let trials: Vec<_> = (0..splits(2)).map(run).collect();
        show(left_out, &trials);
        all.extend(trials);
    }
    let mean = show("MUCT", &all);
    assert!((0..3).all(|rank| mean[rank] <= 3.0 && mean[rank] <= mean[rank + 3] / 3.0));
}

fn same_conditions(name: &str, data: &Data) -> Vec<[f64; 10]> {
    let halves = (0..splits(3)).map(|repeat| halves(data, repeat));
    let trials: Vec<_> = halves.map(|[train, test]| trial(&train, &test)).collect();
    show(name, &trials);
    trials
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn places_and_lfw_under_the_same_conditions() {
    let places = PLACES.map(|name| same_conditions(name, &load(&places(name)))).concat();
    let lfw = ["closed", "open"].map(|name| same_conditions(name, &load(&lfw(name)))).concat();
    for mean in [show("places", &places), show("LFW", &lfw)] {
        assert!(mean[..3].iter().all(|&error| error <= 2.5));
    }
    let [.., covered, width, _, drifted] = means(&[places, lfw].concat());
    assert!(covered >= 90.0 && width < 12.0 && drifted <= 5.0);
}

/// The probes of `data` against a gallery that lacks every third subject.
fn without_a_third(data: &Data) -> Data {
    let entries: Vec<usize> = (0..data.roster().len()).filter(|entry| entry % 3 > 0).collect();
    let index = data.gallery().index().unwrap();
    let gallery = Gallery::from_vectors(
        index.vectors().select(&entries),
        data.roster().select(&entries),
        index.metric(),
    );
    against(data, &gallery.unwrap())
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn strangers_that_the_labels_never_showed() {
    for (name, data) in
        [("MUCT", as_vectors(&load(&muct(None, &[])))), ("LFW closed", load(&lfw("closed")))]
    {
        let data = without_a_third(&data);
        let run = |repeat| {
            let [train, test] = halves(&data, repeat);
            trial(&mated(&train), &test)
        };
        let [first, .., strangers, _] = show(name, &(0..splits(1)).map(run).collect::<Vec<_>>());
        assert!(first <= 4.0 && strangers <= 5.0);
    }
}
