//! Other tools' own files, against what those tools make of them.

use rankcast::io::{import_feret, import_muct, read_samples};
use rankcast::{EvaluateParams, Input};
use rankcast_tests::real::{load, path, unpacked};

/// The hits at ranks 1 to 20 are those of bob.measure 6.1.1 on the mated probes, and for `exp1`
/// those of PyEER 0.5.6. Past the last count given, the curve stays level.
#[test]
#[ignore = "needs RANKCAST_DATA"]
fn the_cmc_is_that_of_bob_and_pyeer() {
    let closed = &[76, 89, 96, 98, 100][..];
    let exp1 = [21, 27, 28, 28, 29, 30, 32, 32, 34, 34, 34, 34, 36, 37, 38, 38, 39, 39, 40, 40];
    let cases = [
        ("scores-cmc-4col.txt", None, [100, 100], closed),
        ("scores-cmc-5col.txt", None, [100, 100], closed),
        ("scores.mtx", Some("scores.mask"), [100, 100], closed),
        ("scores-cmc-4col-open-set.txt", None, [9, 7], &[7]),
        ("scores-cmc-4col-open-set-one-error.txt", None, [9, 7], &[6, 6, 7]),
        ("scores-cmc-4col-open-set-two-errors.txt", None, [9, 7], &[6, 6, 7]),
        (
            "scores-nonorm-dev",
            None,
            [100, 100],
            &[73, 83, 91, 94, 96, 96, 97, 97, 98, 98, 98, 98, 100],
        ),
        ("scores-nonorm-openset-dev", None, [100, 50], &[49, 50]),
        ("exp1_scores.txt", Some("exp1_tp.txt"), [85, 85], &exp1),
    ];
    for (scores, labels, counts, hits) in cases {
        let file = |name| path(&format!("formats/{name}"));
        let distance = scores.contains("nonorm");
        let input = Input {
            scores: Some(file(scores)),
            probe_labels: labels.map(file),
            distance,
            ..Input::default()
        };
        let found = rankcast::evaluate(&load(&input), &EvaluateParams::default()).unwrap();
        let ranks = found.subjects.min(20);
        let expected: Vec<_> = (0..ranks).map(|rank| hits[rank.min(hits.len() - 1)]).collect();
        assert_eq!([found.counts.probes, found.counts.mated], counts, "{scores}");
        assert_eq!(found.cmc_hits[..ranks], expected, "{scores}");
    }
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn importing_muct_gives_its_manifest() {
    let folder = unpacked("muct");
    let imported = import_muct(&folder).unwrap().value;
    let manifest = read_samples(&folder.join("manifest.csv"), None).unwrap().value;
    assert_eq!(imported.sources.len(), 3755);
    assert!(imported.labels == manifest.labels && imported.sources == manifest.sources);
}

/// Empty files stand in for FERET's images, which may not be passed on.
#[test]
#[ignore = "needs RANKCAST_DATA"]
fn the_lists_of_csu_give_the_sets_of_feret() {
    let (csu, images) = (unpacked("csu"), tempfile::tempdir().unwrap());
    let lists = csu.join("imagelists");
    for row in std::fs::read_to_string(lists.join("coords.3368")).unwrap().lines() {
        let name = row.split(['.', ' ', '\t']).next().unwrap();
        std::fs::write(images.path().join(format!("{name}.tif")), "").unwrap();
    }
    let feret = import_feret(&lists, images.path()).unwrap().value;
    let size = |set| feret.labels.column("set").unwrap().iter().filter(|&name| name == set).count();
    assert_eq!(["gallery", "fafb", "fafc", "dup1", "dup2"].map(size), [1196, 1195, 194, 722, 234]);
    let yearbook = import_feret(&lists, &csu.join("scrapshots")).unwrap().value;
    assert!(feret.sources.iter().chain(&yearbook.sources).all(|source| source.eyes.is_some()));
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn orl_is_a_folder_per_subject() {
    let orl = read_samples(&unpacked("orl"), None).unwrap();
    assert_eq!(
        (orl.value.sources.len(), orl.value.labels.groups().into_iter().max()),
        (400, Some(39))
    );
    assert!(orl.notices[0].contains("skipped: 1 (`README`)"), "{:?}", orl.notices);
}
