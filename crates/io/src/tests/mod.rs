//! Whole files through the public functions. Blocks are tiny here, so each file crosses borders.

mod arrays;
mod lists;
mod matrices;
mod samples;
mod tools;
mod untidy;
mod writing;

use std::fmt::Debug;
use std::path::PathBuf;

use rankcast_core::ScoreTable;

use crate::{Loaded, Result, ScoreOptions, read_scores};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }
}

fn scores(content: impl AsRef<[u8]>) -> Result<Loaded<ScoreTable>> {
    labelled(content, "", "")
}

/// Empty labels are no label file.
fn labelled(
    content: impl AsRef<[u8]>,
    probes: impl AsRef<[u8]>,
    gallery: &str,
) -> Result<Loaded<ScoreTable>> {
    let folder = Folder::new();
    let labels = |name, content: &[u8]| (!content.is_empty()).then(|| folder.file(name, content));
    let (probe_labels, gallery_labels) =
        (labels("probes", probes.as_ref()), labels("gallery", gallery.as_bytes()));
    read_scores(
        &folder.file("scores", content),
        &ScoreOptions { probe_labels, gallery_labels, ..ScoreOptions::default() },
    )
}

/// The entries, then each probe's similarities, with `:subject` after an id where there is one.
fn show(table: &ScoreTable) -> String {
    let (probes, roster) = (table.probes(), table.roster());
    let name = |id: &str, subject: Option<&str>| {
        subject.map_or(id.to_owned(), |subject| format!("{id}:{subject}"))
    };
    let entry =
        |(id, &subject)| name(id, (!roster.is_unlabelled()).then(|| roster.subject_name(subject)));
    let entries: Vec<_> = roster.ids().iter().zip(roster.subject_of()).map(entry).collect();
    let row = |probe| {
        format!(
            " | {} {:?}",
            name(probes.ids().get(probe), probes.subject(probe)),
            table.row(probe)
        )
    };
    entries.join(" ") + &(0..probes.len()).map(row).collect::<String>()
}

#[track_caller]
fn reads(result: Result<Loaded<ScoreTable>>, expected: &str) -> String {
    let loaded = result.unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(show(&loaded.value), expected);
    loaded.notices.join("\n")
}

#[track_caller]
fn refused<T: Debug>(result: Result<T>, words: &str) {
    let error = result.unwrap_err();
    assert!(error.is_input() && error.to_string().contains(words), "{error}");
}

fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!(
        "{:<117}\n",
        format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({shape}), }}")
    );
    [&b"\x93NUMPY\x01\x00"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes(), data]
        .concat()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(2));
    std::io::Write::write_all(&mut encoder, content).unwrap();
    encoder.finish().unwrap()
}
