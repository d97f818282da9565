//! What the fuzz targets share.

use std::path::{Path, PathBuf};

use rankcast_core::{Needs, ScoreTable};

/// Makes this thread the only worker, so that coverage follows from the input alone. Only a panic
/// that escapes is a crash: the Parquet reader turns its library's panics into errors.
pub fn set_up() {
    drop(std::panic::take_hook());
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

/// Writes a file into the working folder, which `fuzz/run` makes for the purpose.
pub fn file(name: &str, content: &[u8]) -> PathBuf {
    // Rewriting a file in place makes some file systems flush it.
    let _ = std::fs::remove_file(name);
    std::fs::write(name, content).unwrap();
    Path::new(name).to_owned()
}

/// Splits an input into its data and a label file, at the first `%%`.
pub fn data_and_labels(input: &[u8]) -> (&[u8], Option<&[u8]>) {
    let mark = input.windows(2).position(|pair| pair == b"%%");
    mark.map_or((input, None), |at| (&input[..at], Some(&input[at + 2..])))
}

/// A table that was accepted must be safe to use.
pub fn use_table(table: &ScoreTable) {
    for probe in 0..table.probes().len().min(8) {
        table.evidence(probe, &Needs::full_row(3));
    }
    rankcast_io::near_misses(table.probes(), table.roster());
}
