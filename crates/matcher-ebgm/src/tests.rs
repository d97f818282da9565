//! The matcher as a whole, on drawn faces.

use rankcast_conformance::{Fixture, assert_conforms};
use rankcast_core::Sample;
use rankcast_face::Image;
use rankcast_face::synthetic::{Spec, draw};

use super::*;

/// A matcher trained on twelve subjects, and a gallery and a probe image of each.
fn trained(params: &Params) -> (Ebgm, [Vec<Face>; 2]) {
    let folder = tempfile::tempdir().unwrap();
    let drawn = draw(&Spec { subjects: 12, probes: 1, ..Spec::default() }, folder.path()).unwrap();
    let sources = ["gallery", "expression"].map(|set| -> Vec<_> {
        drawn.iter().filter(|image| image.set == set).map(|image| image.source.clone()).collect()
    });
    let matcher = Ebgm::train(&sources[0], params).unwrap();
    (matcher, sources.map(|set| set.iter().map(|source| Face::open(source).unwrap()).collect()))
}

#[test]
fn it_keeps_the_contract() {
    assert_conforms::<Ebgm>(&Fixture::faces().unwrap());
}

#[test]
fn both_similarities_recognise_faces() {
    for params in Ebgm::grid(12) {
        let (matcher, faces) = trained(&params);
        let [gallery, probes] =
            faces.map(|set| -> Vec<_> { matcher.templates(&set).into_iter().flatten().collect() });
        let scores = matcher.score(&probes, &gallery).unwrap();
        let hit = |(mate, row): &(usize, &[f64])| row.iter().all(|&score| score <= row[*mate]);
        assert!(scores.chunks(12).enumerate().filter(hit).count() >= 11, "{params}");
        assert!((gallery[0].similarity(&gallery[0]) - 1.0).abs() < 1e-4);
    }
}

#[test]
fn landmarks_follow_the_face_when_the_eyes_are_marked_wrongly() {
    let (matcher, [_, probes]) = trained(&Params::default());
    let locate = |face: &Face| matcher.bunch.locate(&Responses::of(face).unwrap());
    let mut moves = Vec::new();
    for face in &probes {
        // Marks that lie 2 pixels of the crop too far right put the face as far to the left.
        let eyes = face.nominal_eyes().shifted([2.0 / 24.0, 0.0, 2.0 / 24.0, 0.0]);
        let pairs = locate(face).into_iter().zip(locate(&face.realigned(eyes).unwrap()));
        moves.extend(pairs.map(|(before, after)| after[0] - before[0]));
    }
    let mean = moves.iter().sum::<f32>() / moves.len() as f32;
    assert!((-2.2..-1.2).contains(&mean), "{mean}");
    assert_eq!((LAYOUT.landmarks.len(), LAYOUT.edges.len()), (24, 53));
}

#[test]
fn bad_settings_blank_faces_and_damaged_state_are_refused() {
    for setting in ["models=1", "models=many", "similarity=l2", "dimensions=3"] {
        let refused = Ebgm::train(&[], &Params::parse([setting]).unwrap());
        assert!(matches!(refused, Err(Error::Parameter { .. })), "{setting}");
    }
    let (mut matcher, _) = trained(&Params::default());
    let blank = Face::new(Image::from_fn(60, 80, |_, _| 0.4).unwrap(), None).unwrap();
    assert!(matches!(matcher.template(&blank), Err(Error::Sample(_))));
    matcher.bunch.0[3].pop();
    assert!(matcher.resume(&Params::default()).is_err());
}
