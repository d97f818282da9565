//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempPath;

use crate::{Error, Result};

/// Writes `bytes` under a temporary name and renames it, so that a failure leaves an older file
/// whole. An older file's permissions are kept. A name that ends in `.gz` is gzipped.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut output = Output::create(path)?;
    output.write_all(bytes).map_err(|cause| Error::write(path, cause))?;
    output.finish()
}

/// Dropped without [`finish`](Self::finish), it leaves nothing behind.
pub(crate) struct Output {
    path: PathBuf,
    sink: Sink,
    /// The temporary name and the final one.
    rename: Option<(TempPath, PathBuf)>,
}

enum Sink {
    Stdout(io::Stdout),
    File(File),
    Gzip(Box<GzEncoder<File>>),
}

impl Output {
    /// `-` is standard output.
    pub fn create(path: &Path) -> Result<Self> {
        if path == "-" {
            return Ok(Self {
                path: path.to_owned(),
                sink: Sink::Stdout(io::stdout()),
                rename: None,
            });
        }
        let (file, rename) = open(path).map_err(|cause| Error::write(path, cause))?;
        let sink = match path.extension() {
            Some(end) if end.eq_ignore_ascii_case("gz") => {
                Sink::Gzip(Box::new(GzEncoder::new(file, Compression::fast())))
            }
            _ => Sink::File(file),
        };
        Ok(Self { path: path.to_owned(), sink, rename })
    }

    pub fn finish(self) -> Result<()> {
        let finish = || {
            let file = match self.sink {
                Sink::Stdout(mut stdout) => return stdout.flush(),
                Sink::File(file) => file,
                Sink::Gzip(encoder) => encoder.finish()?,
            };
            let Some((temporary, target)) = self.rename else { return Ok(()) };
            // Without this, a power cut could leave an empty file in place of the older one.
            if target.exists() {
                file.sync_data()?;
            }
            drop(file);
            temporary.persist(target).map_err(|error| error.error)
        };
        finish().map_err(|cause| Error::write(&self.path, cause))
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Stdout(stdout) => stdout,
            Sink::File(file) => file,
            Sink::Gzip(encoder) => encoder,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

fn open(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let older = fs::metadata(path).ok();
    let target = match &older {
        // A device or a pipe cannot be replaced, and `/dev/stdout` must not be.
        Some(older)
            if !older.is_file()
                || ["/dev/stdout", "/dev/stderr", "/dev/fd"]
                    .iter()
                    .any(|stream| path.starts_with(stream)) =>
        {
            return Ok((File::options().append(true).open(path)?, None));
        }
        Some(older) if older.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    let folder = target.parent().unwrap_or(&target);
    let create = |name: &Path| File::options().write(true).create_new(true).open(name);
    let (file, temporary) =
        tempfile::Builder::new().prefix(".rankcast-").make_in(folder, create)?.into_parts();
    if let Some(older) = older {
        file.set_permissions(older.permissions())?;
    }
    Ok((file, Some((temporary, target))))
}
