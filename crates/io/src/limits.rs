//! The largest input that is read. Anything past a limit is refused before its memory is taken.

use crate::error::Checked;

/// Bytes in a line of text.
pub const LINE_BYTES: usize = 64 << 20;
/// Cells in a row of a table.
pub const COLUMNS: usize = 1 << 21;
/// Bytes in an id, a subject or a path.
pub const ID_BYTES: usize = 4096;
/// Numbers in an embedding.
pub const DIMENSIONS: usize = 1 << 17;
/// Entries in a gallery, and probes in a file.
pub const SAMPLES: usize = 100_000_000;
/// Numbers that are copied into memory from one file. A mapped `.npy` has no such limit.
pub const NUMBERS: usize = 1 << 30;
/// Bytes that a compressed file or a pipe may give.
pub const STREAM_BYTES: u64 = 16 << 30;
/// How many times its own size a compressed file may grow to, beyond [`FREE_EXPANSION_BYTES`].
pub const EXPANSION: u64 = 200;
/// Bytes that any compressed file may grow to, however small it is.
pub const FREE_EXPANSION_BYTES: u64 = 64 << 20;

pub(crate) fn check(what: &str, count: usize, limit: usize) -> Checked {
    if count <= limit {
        return Ok(());
    }
    Err(format!("too many {what}: {count}, and the limit is {limit}"))
}

/// Checks that `packed` bytes may unpack to `unpacked`.
pub(crate) fn check_expansion(packed: u64, unpacked: u64) -> Checked {
    if unpacked > STREAM_BYTES {
        Err(format!("it unpacks to more than the limit of {} GiB; split it", STREAM_BYTES >> 30))
    } else if unpacked > packed.saturating_mul(EXPANSION).saturating_add(FREE_EXPANSION_BYTES) {
        Err(format!(
            "it unpacks to more than the limit of {EXPANSION} times its size; if it is sound, save it without compression"
        ))
    } else {
        Ok(())
    }
}
