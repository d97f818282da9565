//! The only module that knows bincode.

use bincode::config::{self, Config};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The largest model, in bytes.
pub(crate) const LIMIT: usize = 1 << 30;

fn layout() -> config::Configuration<config::LittleEndian, config::Fixint> {
    config::standard().with_fixed_int_encoding()
}

pub(crate) fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    let bytes = bincode::serde::encode_to_vec(value, layout())
        .map_err(|cause| Error::model(format!("the model cannot be written: {cause}")))?;
    if bytes.len() > LIMIT {
        return Err(Error::model(format!(
            "the model would take {} bytes, and the limit is {LIMIT}",
            bytes.len()
        )));
    }
    Ok(bytes)
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    // A length in the data is allocated before it is read, so the limit follows the real size.
    const SMALL: usize = 1 << 24;
    if bytes.len() <= SMALL {
        decode_with(bytes, layout().with_limit::<SMALL>())
    } else {
        decode_with(bytes, layout().with_limit::<LIMIT>())
    }
}

fn decode_with<'a, T: Deserialize<'a>>(bytes: &'a [u8], config: impl Config) -> Result<T> {
    match bincode::serde::borrow_decode_from_slice(bytes, config) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        _ => Err(damaged()),
    }
}

pub(crate) fn damaged() -> Error {
    Error::model("the model is damaged; copy it again, or fit again")
}
