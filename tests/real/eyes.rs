//! Eye location on MUCT, by correlation filters and by YuNet.

use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{ImageEncoder, Rgb, RgbImage};
use rankcast_core::{Error, Eyes, Point, SampleSource};
use rankcast_face::synthetic::{self, Spec};
use rankcast_face::{EyeFilters, EyeLocator, decode};
use rankcast_tests::real::{path, unpacked};
use rankcast_yunet::YuNet;
use rayon::prelude::*;

/// The marked images of one set, for the subjects with an even or an odd number.
fn muct(set: &str, parity: usize) -> Vec<SampleSource> {
    let folder = unpacked("muct");
    let manifest = std::fs::read_to_string(folder.join("manifest.csv")).unwrap();
    let rows = manifest.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let source = |row: Vec<&str>| SampleSource {
        path: folder.join(row[0]),
        eyes: Some(Eyes::from_array(std::array::from_fn(|i| row[3 + i].parse().unwrap()))),
    };
    rows.filter(|row| row[2] == set && row[1].parse::<usize>().unwrap() % 2 == parity)
        .map(source)
        .collect()
}

/// The error of the worse eye, as a share of the eye distance.
fn error(found: Eyes, truth: Eyes) -> f64 {
    let off = |a: Point, b: Point| (a.x - b.x).hypot(a.y - b.y);
    off(found.left, truth.left).max(off(found.right, truth.right)) / truth.distance()
}

fn errors(locator: &dyn EyeLocator, probes: &[SampleSource]) -> Vec<f64> {
    let locate = |probe: &SampleSource| {
        locator.locate_source(probe).map_or(f64::INFINITY, |eyes| error(eyes, probe.eyes.unwrap()))
    };
    probes.par_iter().map(locate).collect()
}

/// Prints a summary, and returns the share of errors within 10%.
fn summarise(name: &str, mut errors: Vec<f64>) -> f64 {
    errors.sort_by(f64::total_cmp);
    let count = errors.len();
    let within = errors.partition_point(|&error| error <= 0.1) as f64 / count as f64;
    let (median, worst) = (errors[count / 2], errors[count - 1]);
    println!(
        "{name}: {count} probes, {within:.3} within 10%, median {median:.3}, worst {worst:.3}"
    );
    within
}

fn yunet(export: &str) -> YuNet {
    YuNet::load(&path(&format!("models/yunet_n_{export}.onnx"))).unwrap()
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn filters_find_the_eyes_of_subjects_that_they_never_saw() {
    let filters = [0, 1].map(|parity| EyeFilters::train(&muct("gallery", 1 - parity)).unwrap());
    for set in ["light", "tilt"] {
        let errors = [0, 1].map(|parity| errors(&filters[parity], &muct(set, parity)));
        assert!(summarise(&format!("filters, {set}"), errors.concat()) >= 0.9);
    }
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn yunet_finds_the_eyes() {
    let errors = errors(&yunet("dynamic"), &muct("light", 0));
    assert!(errors.iter().all(|&error| error < 0.3));
    assert!(summarise("YuNet, light", errors) >= 0.85);
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn yunet_equals_onnxruntime() {
    let folder = tempfile::tempdir().unwrap();
    let drawn = synthetic::draw(&Spec { subjects: 1, probes: 0, ..Spec::default() }, folder.path());
    let mut tinted = decode(&drawn.unwrap()[0].source.path).unwrap().into_rgb8();
    tinted.pixels_mut().for_each(|Rgb([r, g, b])| (*g, *b) = (*r - *r / 4, *r / 2));
    // From onnxruntime's outputs for this image: the best score, then the box's size and the eyes,
    // averaged over the cells that score 0.3 or more with weights of the score's fourth power.
    for (export, expected) in [
        ("dynamic", [0.9293, 63.342, 82.443, 38.916, 53.117, 68.257, 53.855]),
        ("320_320", [0.9303, 63.402, 83.524, 38.173, 53.018, 67.745, 53.724]),
    ] {
        let faces = yunet(export).detect(&tinted).unwrap();
        let [face] = faces[..] else { panic!("{faces:?}") };
        let found = [&[face.score][..], &face.size, &face.eyes.to_array()].concat();
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3),
            "{export}: {found:?}"
        );
    }
}

/// A grey photograph with `face` pasted at each zoom and corner, and the eyes of the first copy.
fn scene(
    face: &SampleSource,
    [width, height]: [u32; 2],
    copies: &[(f64, [i64; 2])],
) -> (RgbImage, Eyes) {
    let portrait = decode(&face.path).unwrap().into_rgb8();
    let mut scene = RgbImage::from_pixel(width, height, Rgb([120; 3]));
    for &(zoom, [left, top]) in copies {
        let [width, height] =
            [portrait.width(), portrait.height()].map(|side| (f64::from(side) * zoom) as u32);
        let copy = imageops::resize(&portrait, width, height, FilterType::Triangle);
        imageops::replace(&mut scene, &copy, left, top);
    }
    let ((zoom, corner), eyes) = (copies[0], face.eyes.unwrap().to_array());
    (
        scene,
        Eyes::from_array(std::array::from_fn(|i| {
            (eyes[i] + 0.5) * zoom - 0.5 + corner[i % 2] as f64
        })),
    )
}

/// Saves the photograph on its side, with the EXIF orientation that puts it right.
fn save_sideways(photograph: &RgbImage, file: &Path) {
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut encoder = JpegEncoder::new(std::fs::File::create(file).unwrap());
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    imageops::rotate270(photograph).write_with_encoder(encoder).unwrap();
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn yunet_takes_photographs_as_they_come() {
    let (face, file) = (&muct("gallery", 0)[0], tempfile::NamedTempFile::new().unwrap());
    for detector in ["dynamic", "320_320"].map(yunet) {
        for (name, size, copies) in [
            ("thumbnail", [60, 80], &[(0.25, [0, 0])][..]),
            ("tight crop", [440, 520], &[(4.0, [-350, -500])]),
            ("12 megapixels", [3000, 4000], &[(12.5, [0, 0])]),
            ("far away", [4000, 3000], &[(0.75, [3300, 2100])]),
            ("bystander", [900, 640], &[(2.0, [250, 0]), (1.0, [0, 200])]),
        ] {
            let (photograph, truth) = scene(face, size, copies);
            let found =
                detector.locate(&photograph).unwrap_or_else(|cause| panic!("{name}: {cause}"));
            assert!(error(found, truth) < 0.15, "{name}: {found:?}, {truth:?}");
        }

        let (photograph, truth) = scene(face, [400, 320], &[(1.0, [30, 0])]);
        save_sideways(&photograph, file.path());
        assert!(error(detector.locate_file(file.path()).unwrap(), truth) < 0.15);

        for (copies, words) in
            [(&[(1.0, [0, 0]), (1.0, [200, 0])][..], "2 faces"), (&[(1.0, [0, 250])], "no face")]
        {
            let refusal = detector.locate(&scene(face, [480, 320], copies).0).unwrap_err();
            assert!(matches!(&refusal, Error::Sample(text) if text.contains(words)), "{refusal}");
        }
    }
}
