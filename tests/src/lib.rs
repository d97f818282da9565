//! What the end-to-end and the real-data tests share.

pub mod real;
mod sandbox;
pub mod world;

use std::path::Path;

// The outside matcher crate is compiled against this build of it.
use rankcast_conformance as _;
pub use sandbox::{Run, Sandbox};

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The language and the text of each code block of a page of the manual.
pub fn code_blocks(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(root().join(page)).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.map(|(language, code)| (language.to_owned(), code.to_owned())).collect()
}

/// A [`Sandbox`] around the `rankcast` command that was built for this test.
#[macro_export]
macro_rules! sandbox {
    () => {
        $crate::Sandbox::new(env!("CARGO_BIN_EXE_rankcast-under-test"))
    };
}
