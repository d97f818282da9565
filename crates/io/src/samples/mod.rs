//! Samples that stay on disk: images, or whatever else a matcher reads.

mod feret;
mod folder;
mod manifest;
mod muct;

use std::path::Path;

use rankcast_core::{Names, Probes, SampleSource};

pub use self::feret::import_feret;
pub use self::manifest::write_manifest;
pub use self::muct::import_muct;
use crate::notice::Notices;
use crate::source::{Container, Source, extension};
use crate::table::Table;
use crate::{Error, Loaded, Result};

/// Where some samples lie, and who they are.
#[derive(Debug, Clone, Default)]
pub struct Samples {
    /// The files, with any marked eyes.
    pub sources: Vec<SampleSource>,
    /// The id and any labels of each; a manifest's `set` is one of the columns.
    pub labels: Probes,
}

impl Samples {
    /// The given samples alone, in that order.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        let sources = rows.iter().filter_map(|&row| self.sources.get(row).cloned()).collect();
        Self { sources, labels: self.labels.select(rows) }
    }

    /// Samples from their sources, subjects and sets. An id is the path below `root`.
    fn in_sets(root: &Path, rows: Vec<(SampleSource, String, &str)>) -> Result<Self> {
        let ids: Names =
            rows.iter().map(|(source, ..)| folder::id_below(root, &source.path)).collect();
        let labels = Probes::new(ids, rows.iter().map(|row| &row.1).collect())?;
        let labels = labels.with_column("set", rows.iter().map(|row| row.2).collect())?;
        Ok(Self { sources: rows.into_iter().map(|row| row.0).collect(), labels })
    }
}

/// What `--gallery` or `--probes` names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputKind {
    /// A file for [`read_embeddings`](crate::read_embeddings).
    Embeddings,
    /// A folder, a manifest or an image for [`read_samples`].
    Samples,
}

/// Tells embeddings from samples. A pipe can be read only once, and is taken for embeddings.
pub fn input_kind(path: &Path) -> Result<InputKind> {
    if path == "-" {
        return Ok(InputKind::Embeddings);
    }
    let metadata = path.metadata().map_err(|cause| Error::read(path, cause))?;
    if metadata.is_dir() || folder::is_image(path) {
        return Ok(InputKind::Samples);
    }
    if !metadata.is_file() || matches!(extension(path).as_str(), "fvecs" | "npy") {
        return Ok(InputKind::Embeddings);
    }
    let source = Source::open(path)?;
    if matches!(source.container, Container::Npy | Container::Zip) {
        return Ok(InputKind::Embeddings);
    }
    let is_manifest = manifest::is_manifest(&Table::open(source)?);
    Ok(if is_manifest { InputKind::Samples } else { InputKind::Embeddings })
}

/// Reads a manifest, a folder per subject, a folder of unlabelled images or one image, with the
/// subjects of the file `labels`. No image is opened.
///
/// In a folder, an id is the path below it, and stray files and hidden folders are skipped and
/// counted. A file that a manifest names must exist.
pub fn read_samples(path: &Path, labels: Option<&Path>) -> Result<Loaded<Samples>> {
    let mut notices = Notices::default();
    let (sources, own) = if path.is_dir() || folder::is_image(path) {
        folder::read(path, &mut notices)?
    } else {
        manifest::read(path, &mut notices)?
    };
    let labels = own.labelled_by(labels, &mut notices)?.into_probes()?;
    Ok(notices.around(Samples { sources, labels }))
}
