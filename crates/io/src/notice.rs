//! What a reader has to tell besides its result.

use std::fmt::Display;
use std::path::Path;

use crate::error::{quote, shown};

/// What was read, and what the user should know about it.
#[derive(Debug, Clone)]
pub struct Loaded<T> {
    /// The content.
    pub value: T,
    /// What was skipped or assumed, a sentence each.
    pub notices: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Notices(Vec<String>);

impl Notices {
    pub fn add(&mut self, path: &Path, text: impl Display) {
        self.0.push(format!("{}: {text}", shown(path, "standard input")));
    }

    /// A notice about some items, if there are any.
    pub fn list<S: AsRef<str>>(
        &mut self,
        path: &Path,
        what: &str,
        items: impl IntoIterator<Item = S>,
    ) {
        if let Some(items) = tally(items) {
            self.add(path, format_args!("{what}: {items}"));
        }
    }

    pub fn around<T>(self, value: T) -> Loaded<T> {
        Loaded { value, notices: self.0 }
    }
}

/// "7 (`a`, `b`, `c`, …)", or `None` for no item.
pub(crate) fn tally<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> Option<String> {
    let mut items = items.into_iter().fuse();
    let named: Vec<_> = items.by_ref().take(3).map(|item| quote(item.as_ref())).collect();
    let more = items.count();
    let rest = if more > 0 { ", …" } else { "" };
    (!named.is_empty()).then(|| format!("{} ({}{rest})", named.len() + more, named.join(", ")))
}
