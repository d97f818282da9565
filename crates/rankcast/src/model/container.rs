//! The model file's frame: magic, format version, length, CRC-32, then named sections.
//!
//! Each section has a version of its own. To change what one holds, raise its version and keep
//! a reader for the old one: a file written by a release opens in every later release.

use serde::{Deserialize, Serialize, Serializer};

use super::codec;
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"RANKCAST";
const FORMAT_VERSION: u32 = 1;
/// The version of every section that this release writes.
const SECTION_VERSION: u32 = 1;
/// The bytes before the sections.
pub(super) const HEADER: usize = 24;

#[derive(Serialize, Deserialize)]
struct Section<'a> {
    name: &'a str,
    version: u32,
    #[serde(serialize_with = "as_bytes")]
    body: &'a [u8],
}

fn as_bytes<S: Serializer>(body: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(body)
}

/// Frames encoded sections.
pub(super) fn write(sections: &[(&str, Vec<u8>)]) -> Result<Vec<u8>> {
    let sections: Vec<_> = sections
        .iter()
        .map(|(name, body)| Section { name, version: SECTION_VERSION, body })
        .collect();
    let body = codec::encode(&sections)?;
    let length = (body.len() as u64).to_le_bytes();
    let checksum = crc32fast::hash(&body).to_le_bytes();
    Ok([&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &length, &checksum, &body].concat())
}

/// The sections of a file that have not been taken yet.
pub(super) struct Sections<'a>(Vec<Section<'a>>);

impl<'a> Sections<'a> {
    /// Checks the frame.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let length = body_length(bytes)?;
        let body = &bytes[HEADER..];
        if body.len() < length {
            return Err(truncated());
        }
        if body.len() > length || bytes[HEADER - 4..HEADER] != crc32fast::hash(body).to_le_bytes() {
            return Err(Error::model(
                "the model is corrupt: its checksum does not match; copy it again, or fit again",
            ));
        }
        codec::decode(body).map(Self)
    }

    /// The body of a section, if the file has it.
    pub fn take(&mut self, name: &str) -> Result<Option<&'a [u8]>> {
        let Some(at) = self.0.iter().position(|section| section.name == name) else {
            return Ok(None);
        };
        match self.0.remove(at) {
            Section { version: SECTION_VERSION, body, .. } => Ok(Some(body)),
            Section { version, .. } => {
                Err(newer(&format!("version {version} of the section `{name}`")))
            }
        }
    }

    pub fn optional<T: Deserialize<'a>>(&mut self, name: &str) -> Result<Option<T>> {
        self.take(name)?.map(codec::decode).transpose()
    }

    pub fn required<T: Deserialize<'a>>(&mut self, name: &str) -> Result<T> {
        self.optional(name)?.ok_or_else(codec::damaged)
    }

    /// Refuses sections that nobody took: without them the model would not be the one fitted.
    pub fn finish(self) -> Result<()> {
        self.0
            .first()
            .map_or(Ok(()), |section| Err(newer(&format!("a section {:?}", section.name))))
    }
}

/// How many bytes follow the header that `bytes` start with.
pub(super) fn body_length(bytes: &[u8]) -> Result<usize> {
    if bytes.is_empty() || !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(Error::model("this is not a rankcast model; make one with `rankcast fit`"));
    }
    let header = bytes.get(MAGIC.len()..HEADER).ok_or_else(truncated)?;
    let number =
        |field: &[u8]| field.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
    let version = number(&header[..4]);
    if version != u64::from(FORMAT_VERSION) {
        return Err(newer(&format!("format version {version}")));
    }
    usize::try_from(number(&header[4..12]))
        .ok()
        .filter(|&length| length <= codec::LIMIT)
        .ok_or_else(codec::damaged)
}

fn truncated() -> Error {
    Error::model("the model is truncated; copy it again, or fit again")
}

fn newer(what: &str) -> Error {
    Error::model(format!(
        "the model has {what}, which this release does not know; upgrade rankcast, or fit again"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file() -> Vec<u8> {
        write(&[("numbers", codec::encode(&[1u32, 2]).unwrap())]).unwrap()
    }

    #[test]
    fn every_cut_and_every_flipped_bit_is_refused() {
        let file = file();
        assert_eq!(Sections::open(&file).unwrap().required::<[u32; 2]>("numbers").unwrap(), [1, 2]);
        for at in 0..file.len() {
            assert!(Sections::open(&file[..at]).is_err());
            for bit in 0..8 {
                let mut flipped = file.clone();
                flipped[at] ^= 1 << bit;
                assert!(Sections::open(&flipped).is_err());
            }
        }
        assert!(Sections::open(&[&file[..], &[0]].concat()).is_err());
    }

    #[test]
    fn an_unknown_section_is_not_ignored() {
        let message = Sections::open(&file()).unwrap().finish().unwrap_err().to_string();
        assert!(message.contains("numbers") && message.contains("upgrade"), "{message}");
    }

    #[test]
    fn a_huge_length_is_refused_before_it_is_allocated() {
        assert!(codec::decode::<String>(&[0xff, 0xff, 0xff, 0xff, 0xff, 0x7f, 0, 0, 0]).is_err());
    }
}
