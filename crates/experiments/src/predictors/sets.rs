//! The public data sets, as they lie in a data folder.

use std::path::{Path, PathBuf};

use rankcast::{Error, Input, Params, Result};

/// VPR-Bench's five place-recognition matchers.
pub const PLACES: [&str; 5] = ["HOG", "NetVLAD", "AMOSNet", "CoHOG", "denseVLAD"];
/// The three matchers of NIST's Biometric Scores Set 1.
pub const BSSR1: [&str; 3] = ["face-C", "finger-left", "face-G"];

/// The twelve sets by name, given the data folder and the manifest of MUCT.
pub fn all(folder: &Path, muct: &Path) -> Result<Vec<(String, Input)>> {
    let euclidean = Params::parse(["dimensions=100", "metric=l2", "space=euclidean"])?;
    let mut sets = vec![
        ("MUCT cosine".to_owned(), Input::dataset(muct)),
        ("MUCT L2".to_owned(), Input { params: euclidean, ..Input::dataset(muct) }),
    ];
    sets.extend(PLACES.map(|name| (format!("places {name}"), places(folder, name))));
    sets.extend(BSSR1.map(|name| (format!("BSSR1 {name}"), bssr1(folder, name))));
    sets.extend(["closed", "open"].map(|name| (format!("LFW {name}"), lfw(folder, name))));
    Ok(sets)
}

/// The LFW embeddings under the protocol `closed` or `open`.
pub fn lfw(folder: &Path, protocol: &str) -> Input {
    let file = |name: &str| Some(folder.join(format!("lfw-embeddings/{protocol}-{name}")));
    Input {
        gallery: file("gallery.npy"),
        gallery_labels: file("gallery.csv"),
        probes: file("probes.npy"),
        probe_labels: file("probes.csv"),
        ..Input::default()
    }
}

/// The scores of one of [`PLACES`].
pub fn places(folder: &Path, matcher: &str) -> Input {
    let gallery_labels = Some(folder.join("places/gallery.csv"));
    Input { gallery_labels, ..matrix(folder.join("places"), &format!("{matcher}.npy")) }
}

/// The scores of one of [`BSSR1`].
pub fn bssr1(folder: &Path, matcher: &str) -> Input {
    matrix(folder.join("bssr1"), &format!("{matcher}.csv"))
}

/// The folder `name` of the data folder's `NAME.tar.gz`, unpacked into `scratch` on first use.
pub fn unpacked(folder: &Path, name: &str, scratch: &Path) -> Result<PathBuf> {
    let archive = folder.join(format!("{name}.tar.gz"));
    let (folder, mut tar) = (scratch.join(name), std::process::Command::new("tar"));
    tar.args(["-xzf", "-"]).current_dir(scratch).stdin(std::fs::File::open(&archive)?);
    if folder.exists() || tar.status().is_ok_and(|status| status.success()) {
        return Ok(folder);
    }
    let archive = archive.display();
    Err(Error::Input(format!("tar could not unpack {archive}; unpack it beside itself")))
}

fn matrix(folder: PathBuf, file: &str) -> Input {
    let (scores, probe_labels) = (Some(folder.join(file)), Some(folder.join("probes.csv")));
    Input { scores, probe_labels, ..Input::default() }
}
