//! Column names, and the other names that they go by.

use unicode_normalization::UnicodeNormalization;

use crate::error::{Checked, quote};

/// Names for one column in lower case, the most certain first. Their underscores are not compared.
pub(crate) type Aliases = &'static [&'static str];

pub(crate) const ID: Aliases = &[
    "id",
    "probe",
    "probe_id",
    "query",
    "query_id",
    "search_id",
    "candidate",
    "candidate_id",
    "template",
    "template_id",
    "sample",
    "sample_id",
    "image_id",
    "path",
    "file",
    "filename",
    "image",
    "name",
];
pub(crate) const SUBJECT: Aliases = &[
    "subject",
    "subject_id",
    "probe_subject",
    "identity",
    "person",
    "person_id",
    "label",
    "class",
];

/// A name without its case, spaces, punctuation or bracketed unit. pandas' names for its index
/// are no name.
fn key(name: &str) -> String {
    let bare = name.nfkc().take_while(|c| !matches!(c, '(' | '['));
    let key: String = bare.filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    if name.starts_with("Unnamed: ") || name.starts_with("__index_level_") {
        String::new()
    } else {
        key
    }
}

fn is_alias(key: &str, alias: &str) -> bool {
    key.bytes().eq(alias.bytes().filter(|&byte| byte != b'_'))
}

#[derive(Debug, Clone)]
pub(crate) struct Header {
    pub names: Vec<String>,
    pub keys: Vec<String>,
}

impl Header {
    pub fn new(names: &[String]) -> Self {
        Self { keys: names.iter().map(|name| key(name)).collect(), names: names.to_vec() }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn is(&self, column: usize, aliases: Aliases) -> bool {
        self.keys.get(column).is_some_and(|key| aliases.iter().any(|alias| is_alias(key, alias)))
    }

    pub fn has(&self, aliases: Aliases) -> bool {
        (0..self.len()).any(|column| self.is(column, aliases))
    }

    /// The column with the most certain of these names.
    pub fn find(&self, aliases: Aliases) -> Checked<Option<usize>> {
        for alias in aliases {
            let mut columns = (0..self.len()).filter(|&column| is_alias(&self.keys[column], alias));
            match (columns.next(), columns.next()) {
                (Some(first), Some(second)) => {
                    let (name, first, second) = (quote(&self.names[first]), first + 1, second + 1);
                    return Err(format!(
                        "columns {first} and {second} could both be {name}; rename one"
                    ));
                }
                (Some(column), None) => return Ok(Some(column)),
                _ => {}
            }
        }
        Ok(None)
    }

    pub fn require(&self, aliases: Aliases) -> Checked<usize> {
        let missing = || {
            format!(
                "there is no column `{}` in the header {}",
                aliases[0],
                quote(&self.names.join(","))
            )
        };
        self.find(aliases)?.ok_or_else(missing)
    }

    /// The named columns that are not among `taken`.
    pub fn others(&self, taken: &[Option<usize>]) -> Vec<usize> {
        (0..self.len())
            .filter(|&column| !self.keys[column].is_empty() && !taken.contains(&Some(column)))
            .collect()
    }
}
