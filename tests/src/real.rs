//! The public data sets in the folder that `RANKCAST_DATA` names.

use std::path::PathBuf;

use rankcast::calibrate::half_split;
use rankcast::{DEFAULT_SEED, Data, Gallery, Input, Needs, Params, Registry, Vectors, Watch};
use rankcast_experiments::predictors::sets as public;
pub use rankcast_experiments::predictors::sets::PLACES;

/// A file of the data folder.
pub fn path(name: &str) -> PathBuf {
    let folder = std::env::var_os("RANKCAST_DATA").expect("set RANKCAST_DATA to the data folder");
    crate::root().join(folder).join(name)
}

/// The folder that `NAME.tar.gz` holds, unpacked under `target/` on first use.
pub fn unpacked(name: &str) -> PathBuf {
    let home = crate::root().join("target/real-data");
    if !home.join(name).exists() {
        std::fs::create_dir_all(&home).unwrap();
        let fresh = tempfile::tempdir_in(&home).unwrap();
        let folder = public::unpacked(&path(""), name, fresh.path()).unwrap();
        // Another test may have got there first.
        let _ = std::fs::rename(folder, home.join(name));
    }
    home.join(name)
}

/// Reads an input with the built-in matchers.
pub fn load(input: &Input) -> Data {
    input.load(&Registry::default(), &Watch::default()).unwrap()
}

/// MUCT's gallery against one probe set, or all, by PCA with these `KEY=VALUE` settings.
pub fn muct(set: Option<&str>, params: &[&str]) -> Input {
    let manifest = unpacked("muct").join("manifest.csv");
    Input {
        set: set.map(str::to_owned),
        params: Params::parse(params).unwrap(),
        ..Input::dataset(manifest)
    }
}

/// The LFW embeddings under the protocol `closed` or `open`.
pub fn lfw(protocol: &str) -> Input {
    public::lfw(&path(""), protocol)
}

/// The scores of one place-recognition matcher, such as `NetVLAD`.
pub fn places(matcher: &str) -> Input {
    public::places(&path(""), matcher)
}

/// The scores of one BSSR1 matcher, such as `face-C`.
pub fn bssr1(matcher: &str) -> Input {
    public::bssr1(&path(""), matcher)
}

/// Images as the matcher's vectors, so that many fits read them once.
pub fn as_vectors(data: &Data) -> Data {
    let index = data.gallery().index().unwrap();
    against(
        data,
        &Gallery::from_vectors(index.vectors().clone(), data.roster().clone(), index.metric())
            .unwrap(),
    )
}

/// The vectors of the probes of `data` against another gallery.
pub fn against(data: &Data, gallery: &Gallery) -> Data {
    let probes: Vec<usize> = (0..data.len()).collect();
    let evidence = data.evidence(&probes, &Needs { vectors: true, ..Needs::list(1) }).unwrap();
    let values: Vec<f32> = evidence.into_iter().flat_map(|found| found.vector.unwrap()).collect();
    let vectors = Vectors::new(values, gallery.index().unwrap().vectors().dimension()).unwrap();
    Data::from_vectors(gallery, vectors, data.probes().clone(), &Watch::default()).unwrap()
}

/// The probes in two halves with no subject in both. Each `repeat` is another split.
pub fn halves(data: &Data, repeat: usize) -> [Data; 2] {
    let split = half_split(&data.probes().groups(), DEFAULT_SEED, repeat);
    [split.train, split.test].map(|probes| data.select(&probes))
}

/// How many splits to measure on: `RANKCAST_SPLITS`, or a number that keeps a test short.
pub fn splits(quick: usize) -> usize {
    std::env::var("RANKCAST_SPLITS").map_or(quick, |splits| splits.parse().unwrap())
}

/// The probes whose subject is enrolled.
pub fn mated(data: &Data) -> Data {
    data.select(
        &(0..data.len()).filter(|&probe| data.truth(probe).mate().is_some()).collect::<Vec<_>>(),
    )
}

/// The probes for which `keep` holds, given the value of their `set` column.
pub fn sets(data: &Data, keep: impl Fn(&str) -> bool) -> Data {
    let sets = data.probes().column("set").unwrap();
    data.select(&(0..data.len()).filter(|&probe| keep(sets.get(probe))).collect::<Vec<_>>())
}

/// The mean of each column.
pub fn means<const N: usize>(rows: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|at| rows.iter().map(|row| row[at]).sum::<f64>() / rows.len() as f64)
}
