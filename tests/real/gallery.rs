//! `tune` and `audit` on real galleries.

use std::collections::{BTreeMap, BTreeSet};

use rankcast::{
    AuditParams, Gallery, GallerySamples, Input, Metric, Params, Registry, Roster, Sweep,
    TuneMethod, TuneParams, Vectors, Watch, audit, io,
};
use rankcast_tests::real::{lfw, muct, unpacked};

/// For each method, how far the rank 1 of its choice, as a mean over the `sets` of probes, falls
/// short of the best in PCA's grid.
fn shortfall(gallery: &GallerySamples, all: &io::Samples, sets: &[Vec<usize>]) -> [f64; 3] {
    let (registry, watch) = (Registry::default(), Watch::default());
    let sweep = Sweep::new(&registry, "pca", &Params::default(), gallery, &watch).unwrap();
    let mut rank1 = vec![0.0; sweep.grid().len()];
    for rows in sets {
        let sources: Vec<_> = rows.iter().map(|&row| all.sources[row].clone()).collect();
        for (mean, found) in
            rank1.iter_mut().zip(sweep.outcomes(&sources, &all.labels.select(rows)).unwrap())
        {
            *mean += found.iter().filter(|found| found.is_within(1)).count() as f64
                / (sets.len() * rows.len()) as f64;
        }
    }
    let best = (0..rank1.len()).max_by(|&a, &b| rank1[a].total_cmp(&rank1[b])).unwrap();
    let worst = rank1.iter().copied().fold(1.0, f64::min);
    println!("best: {}, rank 1 {:.3}; worst {worst:.3}", sweep.grid()[best], rank1[best]);
    let chosen = |method: TuneMethod| {
        let tuning =
            sweep.tune(&TuneParams { method: Some(method), ..TuneParams::default() }).unwrap();
        let chosen = rank1[sweep.grid().iter().position(|params| *params == tuning.best).unwrap()];
        println!("{method}: {}, rank 1 {chosen:.3}", tuning.best);
        chosen
    };
    TuneMethod::ALL.map(chosen).map(|chosen| rank1[best] - chosen)
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn tune_comes_within_two_points_of_the_best_on_muct() {
    let input = muct(None, &[]);
    let all = io::read_samples(input.dataset.as_ref().unwrap(), None).unwrap().value;
    let names = all.labels.column("set").unwrap();
    let sets = ["tilt", "light", "yaw", "light-tilt", "light-yaw"]
        .map(|set| (0..names.len()).filter(|&row| names.get(row) == set).collect());
    let gallery = input.load_gallery_samples(&Watch::default()).unwrap();
    let [rehearsal, held_out, paper] = shortfall(&gallery, &all, &sets);
    assert!(rehearsal <= 0.02 && held_out < paper);
}

/// The rehearsal's strength was set on MUCT. These faces played no part in that.
#[test]
#[ignore = "needs RANKCAST_DATA"]
fn tune_does_no_worse_than_the_papers_rule_on_orl() {
    let folder = unpacked("orl");
    let all = io::read_samples(&folder, None).unwrap().value;
    let (first, others): (Vec<_>, Vec<_>) =
        (0..all.sources.len()).partition(|&row| all.sources[row].path.ends_with("1.pgm"));
    let input = Input { gallery: Some(folder), ..Input::default() };
    let gallery = input.load_gallery_samples(&Watch::default()).unwrap().select(&first);
    let [rehearsal, _, paper] = shortfall(&gallery, &all, &[others]);
    assert!(rehearsal <= paper);
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn audit_finds_duplicates_planted_in_lfw() {
    let input = lfw("closed");
    let read = |vectors: Option<_>, labels: Option<std::path::PathBuf>| {
        let path: std::path::PathBuf = vectors.unwrap();
        io::read_embeddings(&path, labels.as_deref()).unwrap().value
    };
    let (gallery, probes) =
        (read(input.gallery, input.gallery_labels), read(input.probes, input.probe_labels));
    let mut values = gallery.vectors.values().to_vec();
    let mut subjects: Vec<_> =
        (0..gallery.labels.len()).map(|e| gallery.labels.subject(e).unwrap().to_owned()).collect();

    // 20 copies of an entry and 100 second photographs, each under a new name.
    for entry in (0..20).map(|step| step * 250) {
        values.extend(gallery.vectors.row(entry));
        subjects.push(format!("copy of {}", subjects[entry]));
    }
    let photos: BTreeMap<_, _> =
        (0..probes.labels.len()).map(|p| (probes.labels.subject(p).unwrap(), p)).collect();
    for (subject, &probe) in photos.iter().step_by(16).take(100) {
        values.extend(probes.vectors.row(probe));
        subjects.push(format!("photo of {subject}"));
    }
    let vectors = Vectors::new(values, gallery.vectors.dimension()).unwrap();
    let gallery =
        Gallery::from_vectors(vectors, Roster::from_subjects(subjects), Metric::Cosine).unwrap();
    let pairs = audit(&gallery, &AuditParams { top: 200, quick: false }, &Watch::default())
        .unwrap()
        .pairs
        .unwrap();

    let count = |kind: &str, among: usize| {
        let planted = pairs.duplicates[..among]
            .iter()
            .filter(|p| p.second.subject == format!("{kind} of {}", p.first.subject));
        planted.count()
    };
    for among in [pairs.flagged, 120, 200] {
        println!(
            "first {among} pairs: {} copies, {} photographs",
            count("copy", among),
            count("photo", among)
        );
    }
    assert_eq!(count("copy", pairs.flagged), 20);
    assert!(count("photo", 200) >= 70);
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn audit_lists_mucts_twins() {
    let watch = Watch::default();
    let places = ["pca", "lfa", "ebgm"].map(|matcher| {
        let input = Input { matcher: Some(matcher.to_owned()), ..muct(None, &[]) };
        let gallery = input.load_gallery(&Registry::default(), &watch).unwrap();
        let found = audit(&gallery, &AuditParams { top: 1000, quick: false }, &watch).unwrap();
        let pairs = found.pairs.unwrap();
        let subjects = pairs
            .duplicates
            .iter()
            .map(|p| BTreeSet::from([&*p.first.subject, &*p.second.subject]));
        let place = subjects
            .into_iter()
            .position(|pair| pair == BTreeSet::from(["247", "248"]))
            .map(|at| at + 1);
        println!(
            "{matcher}: f {:.3}, {} flagged, twins at place {place:?}",
            found.f.unwrap(),
            pairs.flagged
        );
        place
    });
    assert!(places.iter().flatten().any(|&place| place <= 10));
}
