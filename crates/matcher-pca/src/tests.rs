//! The matcher as a whole, on synthetic faces.

use rankcast_conformance::{Fixture, assert_conforms};
use rankcast_core::Sample;
use rankcast_face::synthetic::{Drawn, Spec, draw};

use super::*;

/// The default matcher for a synthetic gallery, and every image with its template.
fn trained(spec: Spec) -> (Pca, Vec<(Drawn, Vec<f32>)>) {
    let folder = tempfile::tempdir().unwrap();
    let drawn = draw(&spec, folder.path()).unwrap();
    let gallery = drawn.iter().filter(|face| face.set == "gallery");
    let gallery: Vec<_> = gallery.map(|face| face.source.clone()).collect();
    let pca = Pca::train(&gallery, &Params::default()).unwrap();
    let template = |face: &Drawn| pca.template(&Face::open(&face.source).unwrap()).unwrap();
    let faces = drawn.iter().map(|face| (face.clone(), template(face))).collect();
    (pca, faces)
}

#[test]
fn conforms_with_every_metric() {
    let mut fixture = Fixture::faces().unwrap();
    for [metric, space] in [["cosine", "mahalanobis"], ["l1", "mahalanobis"], ["l2", "euclidean"]] {
        fixture =
            fixture.with_params(Params::default().with("metric", metric).with("space", space));
        assert_conforms::<Pca>(&fixture);
    }
}

#[test]
fn the_synthetic_sets_run_from_easy_to_hard() {
    let (pca, faces) = trained(Spec { probes: 1, ..Spec::default() });
    let set = |name: &str| -> Vec<_> {
        faces
            .iter()
            .filter(|(face, _)| face.set == name)
            .map(|(_, template)| template.clone())
            .collect()
    };
    let gallery = set("gallery");
    for (name, expected) in [("expression", 0.78..0.9), ("lighting", 0.5..0.7), ("age", 0.25..0.4)]
    {
        let scores = pca.score(&set(name), &gallery).unwrap();
        let rows = scores.chunks(gallery.len()).enumerate();
        let hits = rows.filter(|(mate, row)| row.iter().all(|&score| score <= row[*mate])).count();
        assert!(expected.contains(&(hits as f64 / gallery.len() as f64)), "{name}: {hits}");
    }
}

#[test]
fn a_stored_matcher_knows_its_settings_and_its_damage() {
    let (pca, _) = trained(Spec { subjects: 11, probes: 0, ..Spec::default() });
    let stored: Pca = serde_json::from_str(&serde_json::to_string(&pca).unwrap()).unwrap();
    for (pair, same) in [
        ("metric=cosine", true),
        ("dimensions=8", true),
        ("dimensions=9", false),
        ("metric=l1", false),
    ] {
        assert_eq!(stored.with_params(&Params::parse([pair]).unwrap()).is_some(), same, "{pair}");
    }
    let harms: [fn(&mut Pca); 4] = [
        |pca| pca.mean.truncate(5),
        |pca| pca.projection.clear(),
        |pca| pca.projection.push(0.0),
        |pca| pca.projection[3] = f32::NAN,
    ];
    for harm in harms {
        let mut harmed = stored.clone();
        harm(&mut harmed);
        assert_eq!(harmed.resume(&Params::default()), Err(damaged()));
    }
}

#[test]
fn bad_parameters_are_named_before_any_image_is_read() {
    for pair in ["dimensions=0", "dimensions=-3", "metric=dot", "space=flat", "dimension=5"] {
        let refusal = Pca::train(&[], &Params::parse([pair]).unwrap()).unwrap_err();
        assert!(
            matches!(&refusal, Error::Parameter { key, .. } if pair.starts_with(key)),
            "{refusal}"
        );
    }
    assert!(matches!(Pca::train(&[], &Params::default()), Err(Error::Data(_))));
}
