//! Ids, which are text, on their way in and out.

use std::borrow::Cow;

use rankcast_core::{NameIndex, Names};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::error::Checked;
use crate::limits;

/// An id in the one form that is compared: accents composed, so that a folder's name from macOS
/// equals the same name typed into a table.
pub(crate) fn composed(text: Cow<'_, str>) -> Checked<Cow<'_, str>> {
    limits::check("bytes in an id", text.len(), limits::ID_BYTES)?;
    Ok(if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect::<String>().into() })
}

/// Whether CSV output puts an apostrophe before this text: a spreadsheet would run it, or it
/// would be mistaken for such a text with its apostrophe on.
pub(crate) fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'').trim_start();
    let whole_number = || bare[1..].bytes().all(|byte| byte.is_ascii_digit());
    match bare.chars().next() {
        Some('=' | '@' | '+' | '＝' | '＠' | '＋' | '－') => true,
        Some('-') => !whole_number(),
        _ => false,
    }
}

/// Takes off the apostrophe that CSV output puts on.
pub(crate) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

/// Whether the ids are `0`, `1`, …, as an index is.
pub(crate) fn is_numbering<'a>(ids: impl IntoIterator<Item = &'a str>) -> bool {
    ids.into_iter().enumerate().all(|(index, id)| id.parse() == Ok(index))
}

/// Finds rows by id.
pub(crate) struct RowIndex {
    index: NameIndex,
    first_rows: Vec<usize>,
    /// Each row whose id came before, after the first row with that id.
    pub repeats: Vec<[usize; 2]>,
}

impl RowIndex {
    pub fn new(ids: &Names) -> Self {
        let (mut index, mut first_rows, mut repeats) = (NameIndex::default(), vec![], vec![]);
        for (row, id) in ids.iter().enumerate() {
            match first_rows.get(index.intern(id) as usize) {
                Some(&first) => repeats.push([first, row]),
                None => first_rows.push(row),
            }
        }
        Self { index, first_rows, repeats }
    }

    /// The first row with this id.
    pub fn find(&self, id: &str) -> Option<usize> {
        self.index.find(id).map(|number| self.first_rows[number as usize])
    }
}
