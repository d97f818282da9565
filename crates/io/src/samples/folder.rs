//! Folders of images as they really are.

use std::path::{Path, PathBuf};

use rankcast_core::{Names, SampleSource};
use walkdir::WalkDir;

use crate::error::InFile;
use crate::labels::Labels;
use crate::notice::Notices;
use crate::{Error, Result, id, limits};

/// Pictures in formats that no built-in matcher decodes are here too: each is then a failure to
/// enrol or acquire, and not a stray file.
const IMAGES: [&str; 19] = [
    "jpg", "jpeg", "jpe", "jfif", "png", "pgm", "ppm", "pbm", "pnm", "bmp", "tif", "tiff", "webp",
    "gif", "heic", "heif", "avif", "jp2", "wsq",
];

pub(super) fn is_image(path: &Path) -> bool {
    path.extension()
        .is_some_and(|found| IMAGES.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// The part of `path` below `root`, with `/` between folders on every system.
pub(super) fn id_below(root: &Path, path: &Path) -> String {
    let below = path.strip_prefix(root).ok().filter(|below| !below.is_empty()).unwrap_or(path);
    below.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The images below `root` in the order of their names, and what else is there.
pub(super) fn find_images(root: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let (mut images, mut skipped) = (Vec::new(), Vec::new());
    let mut walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let (path, depth, is_folder, is_file) = match entry {
            Ok(entry) => (
                entry.path().to_owned(),
                entry.depth(),
                entry.file_type().is_dir(),
                entry.file_type().is_file(),
            ),
            // A link that leads nowhere, or round in a circle.
            Err(ref error)
                if let Some(link) = error.path()
                    && error.depth() > 0
                    && link.is_symlink()
                    && (error.loop_ancestor().is_some() || !link.exists()) =>
            {
                (link.to_owned(), error.depth(), false, true)
            }
            Err(error)
                if let Some(path) = error.path()
                    && error.depth() > 0
                    && is_hidden(path) =>
            {
                continue;
            }
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                return Err(Error::read(
                    &path,
                    error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into()),
                ));
            }
        };
        if depth > 0 && is_hidden(&path) {
            if is_folder {
                walk.skip_current_dir();
            }
            skipped.push(path);
        } else if is_file && is_image(&path) {
            images.push(path);
        } else if !is_folder {
            skipped.push(path);
        }
        limits::check("files", images.len() + skipped.len(), limits::SAMPLES).in_file(root)?;
    }
    // The walk gives broken links first.
    images.sort();
    Ok((images, skipped))
}

fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
        || ["__MACOSX", "@eaDir", "$RECYCLE.BIN", "lost+found"].iter().any(|known| name == *known)
}

/// The subject of an image is the first folder below `root`.
pub(super) fn read(root: &Path, notices: &mut Notices) -> Result<(Vec<SampleSource>, Labels)> {
    let (mut images, skipped) = find_images(root)?;
    if images.is_empty() {
        return Err(Error::content(
            root,
            "there is no image in this folder; list other kinds of sample in a manifest",
        ));
    }
    notices.list(
        root,
        "stray files and hidden folders, skipped",
        skipped.iter().map(|path| id_below(root, path)),
    );
    let is_loose = |path: &Path| path == root || path.parent() == Some(root);
    let by_subject = !images.iter().all(|path| is_loose(path));
    if by_subject {
        let loose: Vec<_> = images.extract_if(.., |path| is_loose(path)).collect();
        if loose.len() > images.len() {
            let problem = "most images lie in this folder itself and some in folders below it; move them all into a folder per subject, or all out";
            return Err(Error::content(root, problem));
        }
        notices.list(
            root,
            "images in no subject's folder, skipped",
            loose.iter().map(|path| id_below(root, path)),
        );
    }
    let ids = images
        .iter()
        .map(|path| id::composed(id_below(root, path).into()))
        .collect::<Result<Names, _>>()
        .in_file(root)?;
    let subjects = by_subject
        .then(|| ids.iter().map(|id| id.split('/').next().unwrap_or(id).trim()).collect());
    let sources = images.into_iter().map(|path| SampleSource { path, eyes: None }).collect();
    Ok((sources, Labels { subjects, ..Labels::with_ids(ids) }))
}
