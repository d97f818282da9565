//! The rank counts of public score sets, as NumPy gives them.

use rankcast::{EvaluateParams, Evaluation, Input};
use rankcast_tests::real::{bssr1, lfw, load, muct, places};

fn evaluate(input: &Input) -> Evaluation {
    rankcast::evaluate(&load(input), &EvaluateParams::default()).unwrap()
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn score_matrices_give_the_known_counts() {
    let sets = [
        (bssr1("face-C"), [457, 481]),
        (bssr1("face-G"), [443, 473]),
        (bssr1("finger-left"), [444, 459]),
        (places("NetVLAD"), [412, 504]),
        (places("HOG"), [303, 365]),
        (places("CoHOG"), [300, 372]),
        (places("AMOSNet"), [482, 546]),
        (places("denseVLAD"), [442, 525]),
    ];
    for (input, expected) in sets {
        let hits = evaluate(&input).cmc_hits;
        assert_eq!([hits[0], hits[4]], expected, "{:?}", input.scores);
    }
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn lfw_embeddings_give_the_known_counts() {
    for (protocol, expected) in
        [("closed", [3428, 3925, 3925, 5749]), ("open", [2641, 2965, 5378, 4296])]
    {
        let found = evaluate(&lfw(protocol));
        assert_eq!(
            [found.cmc_hits[0], found.counts.mated, found.counts.probes, found.entries],
            expected
        );
    }
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn pca_finds_most_of_muct() {
    let found = evaluate(&muct(None, &[]));
    assert_eq!((found.entries, found.counts.mated), (276, 3479));
    assert!(found.cmc[0] >= 0.60, "{}", found.cmc[0]);
}
