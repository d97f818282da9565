//! Lists of ids, packed so that a million of them cost one allocation.

use std::fmt::Write;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

/// An ordered list of ids. Ids are text: `007` is not `7`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
}

impl Names {
    /// The ids `0`, `1`, … for data that brings none.
    pub fn numbered(count: usize) -> Self {
        let mut names = Self::default();
        for index in 0..count {
            // Writing to a `String` cannot fail.
            let _ = write!(names.text, "{index}");
            names.ends.push(names.text.len());
        }
        names
    }

    /// Appends an id.
    pub fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.ends.push(self.text.len());
    }

    /// The id at `index`, or the empty text past the end.
    pub fn get(&self, index: usize) -> &str {
        let Some(&end) = self.ends.get(index) else { return "" };
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.text.get(start..end).unwrap_or_default()
    }

    /// The number of ids.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no id.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The ids in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The ids at `indexes`, in that order.
    pub fn select(&self, indexes: &[usize]) -> Self {
        indexes.iter().map(|&index| self.get(index)).collect()
    }
}

impl<S: AsRef<str>> FromIterator<S> for Names {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        let mut names = Self::default();
        items.into_iter().for_each(|name| names.push(name.as_ref()));
        names
    }
}

/// Distinct ids, numbered in the order they were first seen.
#[derive(Debug, Clone, Default)]
pub struct NameIndex {
    names: Names,
    table: HashTable<u32>,
    hasher: foldhash::fast::RandomState,
}

impl NameIndex {
    /// An index that takes this many ids without rebuilding its table.
    pub fn with_capacity(count: usize) -> Self {
        Self { table: HashTable::with_capacity(count), ..Self::default() }
    }

    /// The number of `name`, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> u32 {
        let Self { names, table, hasher } = self;
        let slot = table.entry(
            hasher.hash_one(name),
            |&known| names.get(known as usize) == name,
            |&known| hasher.hash_one(names.get(known as usize)),
        );
        *slot
            .or_insert_with(|| {
                names.push(name);
                (names.len() - 1) as u32
            })
            .get()
    }

    /// The number of `name`, if it was added.
    pub fn find(&self, name: &str) -> Option<u32> {
        let same = |&known: &u32| self.names.get(known as usize) == name;
        self.table.find(self.hasher.hash_one(name), same).copied()
    }

    /// The ids, by number.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Gives up the lookup table and keeps the ids.
    pub fn into_names(self) -> Names {
        self.names
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_text() {
        let mut index = NameIndex::default();
        assert_eq!(["007", "7", "", "007"].map(|id| index.intern(id)), [0, 1, 2, 0]);
        assert_eq!(index.find("7"), Some(1));
        assert_eq!(index.find("07"), None);
        assert_eq!(Names::numbered(11).get(10), "10");
    }
}
