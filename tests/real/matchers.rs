//! The face matchers and Wang and Ji's SVM, on real faces.

use rankcast::{CompareParams, EvaluateParams, Input, Predictor, Study, Trial, ranking};
use rankcast_tests::real::{lfw, load, muct};

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn ebgm_and_lfa_beat_pca_with_l2_under_other_lighting() {
    let rank1 = |matcher: &str, params: &[&str]| {
        let input = Input { matcher: Some(matcher.to_owned()), ..muct(None, params) };
        let by_set =
            EvaluateParams { group_by: Some("set".to_owned()), ..EvaluateParams::default() };
        let found = rankcast::evaluate(&load(&input), &by_set).unwrap();
        let sets: Vec<_> =
            found.groups.iter().map(|set| (set.group.as_str(), set.rank1.unwrap().value)).collect();
        println!("{matcher} {params:?}: all {:.3}, {sets:.3?}", found.cmc[0]);
        sets.iter().find(|(set, _)| *set == "light").unwrap().1
    };
    let pca = rank1("pca", &["dimensions=100", "metric=l2", "space=euclidean"]).max(0.48);
    assert!(rank1("lfa", &[]) > pca);
    assert!(rank1("ebgm", &[]) >= pca.max(0.80));
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn the_svm_lifts_pca() {
    const SPLITS: usize = 5;
    let data = load(&muct(None, &[]));
    let (study, seed) =
        (Study::new(&data, &[Predictor::Svm]).unwrap(), CompareParams::default().seed);
    let (mut excess, mut means) = (0.0, [[0.0; 2]; 2]);
    for repeat in 0..SPLITS {
        let split = study.halves(seed, repeat);
        let trial = Trial {
            predictor: Predictor::Svm,
            train: &split.train,
            test: &split.test,
            seed,
            ..Trial::default()
        };
        let result = study.run(&trial).unwrap();
        let (train, test) = (ranking(&result.train), ranking(&result.test));
        excess += test.excess_aurc().unwrap() / SPLITS as f64;
        for ([rank1, reached], share) in means.iter_mut().zip([0.9, 0.6]) {
            let kept = test.kept_above(train.threshold_keeping(share).unwrap());
            *rank1 += kept.accuracy.unwrap() / SPLITS as f64;
            *reached += kept.correct_kept.unwrap() / SPLITS as f64;
        }
    }
    println!("excess AURC {excess:.4}; rank 1 and the P reached: {means:.3?}");
    for ([rank1, reached], (least, share)) in means.into_iter().zip([(0.78, 0.9), (0.92, 0.6)]) {
        assert!(rank1 >= least && (reached - share).abs() <= 0.03);
    }
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn the_svm_is_no_weaker_than_the_margin_among_strangers() {
    let params = CompareParams {
        predictors: vec![Predictor::Svm, Predictor::Margin],
        splits: 1,
        ..CompareParams::default()
    };
    let found = rankcast::compare(&load(&lfw("open")), &params).unwrap().predictors;
    found.iter().for_each(|each| {
        println!("{}: excess AURC {:.4?}", each.predictor, each.means.excess_aurc)
    });
    assert_eq!(found[0].predictor, Predictor::Svm);
}
