//! The model loader, and the use of whatever it accepts. The input is the file's body: its length
//! and checksum are put right, or no change would get past them.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use rankcast::{
    Data, EstimateParams, FitParams, Gallery, Input, Metric, Model, Params, Predictor, Probes,
    Registry, RepairParams, Roster, Vectors, Watch,
};
use rankcast_fuzz::{file, set_up};

const HEADER: usize = 24;
const SUBJECTS: usize = 24;

/// Numbers from 0 to 1 that depend on the subject, and from the second take on, on the take.
fn sample(subject: usize, take: usize, length: usize) -> impl Iterator<Item = f32> {
    let noise = |seed: usize, at: usize| {
        ((seed * 7919 + at * 104_729) as f32).sin().mul_add(4375.5, 5000.0).fract()
    };
    let share = if take == 0 { 0.0 } else { (take % 4) as f32 / 3.0 };
    (0..length)
        .map(move |at| (1.0 - share) * noise(subject, at) + share * noise(100 * take + subject, at))
}

static EMBEDDINGS: LazyLock<Data> = LazyLock::new(|| {
    let vectors = |takes: std::ops::Range<usize>| {
        let rows =
            takes.flat_map(|take| (0..SUBJECTS).flat_map(move |subject| sample(subject, take, 8)));
        Vectors::new(rows.collect::<Vec<_>>(), 8).unwrap()
    };
    let gallery = Gallery::from_vectors(vectors(0..1), Roster::numbered(SUBJECTS), Metric::Cosine);
    let subjects = (0..12 * SUBJECTS).map(|probe| (probe % SUBJECTS).to_string()).collect();
    let probes = Probes::new(rankcast::Names::numbered(12 * SUBJECTS), subjects).unwrap();
    Data::from_vectors(&gallery.unwrap(), vectors(1..13), probes, &Watch::default()).unwrap()
});

/// Writes images of noise, and a manifest of them.
fn write_images(manifest: &str, subjects: usize, takes: usize) {
    let mut rows = "path,subject,set,left_x,left_y,right_x,right_y\n".to_owned();
    for (subject, take) in
        (0..subjects).flat_map(|subject| (0..takes).map(move |take| (subject, take)))
    {
        let pixels = sample(subject, take, 16 * 16).map(|value| (value * 255.0) as u8);
        let name = format!("{subject}-{take}.pgm");
        file(&name, &b"P5 16 16 255\n".iter().copied().chain(pixels).collect::<Vec<_>>());
        rows +=
            &format!("{name},{subject},{},5,6,10,6\n", if take == 0 { "gallery" } else { "probe" });
    }
    file(manifest, rows.as_bytes());
}

/// Fits a model of each predictor and each matcher, unless the corpus has them.
fn seed_corpus() {
    set_up();
    write_images("many.csv", SUBJECTS, 6);
    write_images("few.csv", 2, 2);
    let seed = |name: &str, data: &dyn Fn() -> Data, params: FitParams| {
        let path = Path::new(&std::env::var_os("CORPUS").unwrap_or_default()).join(name);
        if !path.exists() {
            match rankcast::fit(&data(), &params) {
                Ok((model, _)) => {
                    std::fs::write(path, &model.to_bytes().unwrap()[HEADER..]).unwrap()
                }
                Err(error) => eprintln!("no seed for {name}: {error}"),
            }
        }
    };
    for predictor in Predictor::ALL {
        seed(
            predictor.name(),
            &|| EMBEDDINGS.clone(),
            FitParams { predictor, ..FitParams::default() },
        );
    }
    for (matcher, params) in [("pca", &["dimensions=2"][..]), ("lfa", &[]), ("ebgm", &[])] {
        let input = Input {
            matcher: Some(matcher.to_owned()),
            params: Params::parse(params).unwrap(),
            ..Input::dataset("many.csv")
        };
        let repair = (matcher == "pca").then(RepairParams::default);
        let params = FitParams { predictor: Predictor::Margin, repair, ..FitParams::default() };
        seed(matcher, &|| input.load(&Registry::default(), &Watch::default()).unwrap(), params);
    }
}

libfuzzer_sys::fuzz_target!(init: seed_corpus(), |body: &[u8]| {
    _ = Model::from_bytes(body);
    let (length, checksum) = ((body.len() as u64).to_le_bytes(), crc32fast::hash(body).to_le_bytes());
    let Ok(model) = Model::from_bytes(&[&b"RANKCAST\x01\0\0\0"[..], &length, &checksum, body].concat()) else { return };
    _ = model.to_string();
    let data = match model.matcher(&Registry::default(), None, &Params::default()) {
        Ok(None) => Ok(EMBEDDINGS.select(&[0, 30, 60, 90])),
        Ok(Some(_)) => Input::dataset("few.csv").load_for(&model, &Registry::default(), &Watch::default()),
        Err(error) => Err(error),
    };
    if let Ok(data) = data {
        _ = model.predict(&data);
        _ = model.estimate(&data, &EstimateParams::default());
    }
});
