//! A file, a pipe or standard input, unpacked if it is gzipped.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use memmap2::Mmap;

use crate::{Error, Result, limits};

pub(crate) type Stream = Box<dyn Read + Send>;

/// What the first bytes say that a file is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Container {
    Npy,
    Zip,
    Parquet,
    Bee,
    Text,
}

pub(crate) struct Source {
    pub path: PathBuf,
    pub container: Container,
    pub stream: Stream,
    /// The file, if its bytes on disk are the content.
    plain: Option<File>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        Self::try_open(path).map_err(|cause| Error::read(path, cause))
    }

    fn try_open(path: &Path) -> io::Result<Self> {
        let (stream, mut plain): (Stream, _) = if path == "-" {
            (Box::new(io::stdin()), None)
        } else {
            let file = File::open(path)?;
            let plain = file.metadata()?.is_file().then(|| file.try_clone()).transpose()?;
            (Box::new(file), plain)
        };
        let (mut magic, mut stream) = peek(stream)?;
        if magic.starts_with(b"\x1f\x8b\x08") {
            let decoder = MultiGzDecoder::new(Counted { stream, bytes: 0 });
            (magic, stream) = peek(Box::new(Unpacked { decoder, bytes: 0 }))?;
            plain = None;
        } else if plain.is_none() {
            stream = Box::new(Counted { stream, bytes: 0 });
        }
        let container = match magic[..] {
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Container::Npy,
            [b'P', b'K', 3, 4, ..] => Container::Zip,
            [b'P', b'A', b'R', b'1', 0x15, ..] => Container::Parquet,
            [b'S' | b'D', b'2', b'\n' | b'\r', ..] => Container::Bee,
            _ => Container::Text,
        };
        Ok(Self { path: path.to_owned(), container, stream, plain })
    }

    /// The whole content: mapped if it lies on disk, else read.
    pub fn into_bytes(mut self) -> Result<Bytes> {
        #[expect(unsafe_code, reason = "there is no safe way to map a file")]
        // SAFETY: the map is only read, and any bytes are valid for what they are read as. As with
        // every mapping, another program must not shorten or rewrite the file during the run;
        // rankcast itself replaces files by renaming, which leaves a mapped one whole.
        let mapped = self.plain.as_ref().and_then(|file| unsafe { Mmap::map(file) }.ok());
        if let Some(map) = mapped {
            return Ok(Bytes::Mapped(map));
        }
        let mut bytes = Vec::new();
        self.stream.read_to_end(&mut bytes).map_err(|cause| Error::read(&self.path, cause))?;
        Ok(Bytes::Read(bytes))
    }

    /// A file with the content, for readers that seek.
    #[cfg(feature = "parquet")]
    pub fn into_file(mut self) -> Result<File> {
        let spool = || {
            let mut file = tempfile::tempfile()?;
            io::copy(&mut self.stream, &mut file).map(|_| file)
        };
        self.plain.map_or_else(spool, Ok).map_err(|cause| Error::read(&self.path, cause))
    }
}

/// A path's extension in lower case, looking past `.gz`.
pub(crate) fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_owned()
}

pub(crate) enum Bytes {
    Mapped(Mmap),
    Read(Vec<u8>),
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Read(bytes) => bytes,
        }
    }
}

/// The first bytes of a stream, and the stream from its start.
fn peek(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut magic = Vec::new();
    stream.by_ref().take(8).read_to_end(&mut magic)?;
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(stream))))
}

struct Counted {
    stream: Stream,
    bytes: u64,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.bytes += count as u64;
        if self.bytes > limits::STREAM_BYTES {
            let limit = limits::STREAM_BYTES >> 30;
            return Err(io::Error::other(format!("it is longer than the limit of {limit} GiB")));
        }
        Ok(count)
    }
}

struct Unpacked {
    decoder: MultiGzDecoder<Counted>,
    bytes: u64,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |cause: io::Error| {
            io::Error::new(cause.kind(), format!("the gzip data is damaged or cut short ({cause})"))
        };
        let count = self.decoder.read(buffer).map_err(damaged)?;
        self.bytes += count as u64;
        limits::check_expansion(self.decoder.get_ref().bytes, self.bytes)
            .map_err(io::Error::other)?;
        Ok(count)
    }
}
