//! The matcher as a whole, on drawn faces.

use rankcast_conformance::{Fixture, assert_conforms};
use rankcast_core::Sample;
use rankcast_face::Image;
use rankcast_face::synthetic::{Drawn, Spec, draw};

use super::*;

const SUBJECTS: usize = 30;

/// The default matcher, and a gallery and a probe image of each subject.
fn trained() -> (Lfa, [Vec<Face>; 2]) {
    let folder = tempfile::tempdir().unwrap();
    let spec = Spec { subjects: SUBJECTS, probes: 1, ..Spec::default() };
    let drawn = draw(&spec, folder.path()).unwrap();
    let of = |set| drawn.iter().filter(move |image| image.set == set);
    let sources: Vec<_> = of("gallery").map(|image| image.source.clone()).collect();
    let open = |image: &Drawn| Face::open(&image.source).unwrap();
    let faces = ["gallery", "expression"].map(|set| of(set).map(open).collect());
    (Lfa::train(&sources, &Params::default()).unwrap(), faces)
}

#[test]
fn it_keeps_the_contract() {
    assert_conforms::<Lfa>(&Fixture::faces().unwrap());
}

#[test]
fn it_recognises_faces() {
    let (matcher, faces) = trained();
    let [gallery, probes] =
        faces.map(|set| set.iter().map(|face| matcher.template(face).unwrap()).collect::<Vec<_>>());
    let scores = matcher.score(&probes, &gallery).unwrap();
    let misses = (0..SUBJECTS).filter(|&mate| {
        scores[mate * SUBJECTS..][..SUBJECTS].iter().any(|&s| s > scores[mate * (SUBJECTS + 1)])
    });
    assert!(misses.count() <= 4);
}

#[test]
fn kernels_are_local() {
    let (matcher, _) = trained();
    let positions: Vec<_> = MASK.positions().collect();
    let kernels = matcher.axes.dot(&matcher.kernels).mapv(|weight| weight * weight);
    let mut share = 0.0;
    for kernel in kernels.columns() {
        let peak = (0..kernel.len()).max_by(|&a, &b| kernel[a].total_cmp(&kernel[b])).unwrap();
        let (x, y) = positions[peak];
        let near = positions.iter().map(|&(u, v)| u.abs_diff(x).max(v.abs_diff(y)) <= 3);
        share += near.zip(kernel).map(|(near, w)| f32::from(near) * w).sum::<f32>() / kernel.sum();
    }
    // The window is a fortieth of the mask.
    assert!(share / kernels.ncols() as f32 > 0.15, "{share}");
}

#[test]
fn a_mirror_image_has_each_row_reversed() {
    let columns: Vec<f32> = MASK.positions().map(|(x, _)| x as f32).collect();
    assert!(mirrored(&columns).iter().zip(&columns).all(|(a, b)| a + b == 43.0));
}

#[test]
fn bad_settings_blank_faces_and_damaged_state_are_refused() {
    for setting in ["modes=0", "points=-1", "dimensions=3"] {
        assert!(matches!(
            settings(&Params::parse([setting]).unwrap()),
            Err(Error::Parameter { .. })
        ));
    }
    let (mut matcher, [gallery, _]) = trained();
    let blank = Face::new(Image::from_fn(60, 80, |_, _| 0.4).unwrap(), None).unwrap();
    let made = matcher.templates(&[blank, gallery[1].clone()]);
    assert!(matches!(made[0], Err(Error::Sample(_))));
    assert_eq!(made[1], matcher.template(&gallery[1]));
    matcher.kernels[(0, 0)] = f32::NAN;
    assert!(matcher.resume(&Params::default()).is_err());
}
