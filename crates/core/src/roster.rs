//! Who is in the gallery.

use std::sync::{Arc, OnceLock};

use crate::{Error, NameIndex, Names, Result};

/// The longest list of templates that is kept in order to reach a number of subjects.
const LONGEST_LIST: usize = 4096;

/// The gallery's entries and the subject of each. Both are numbered from 0. Clones share their
/// data.
#[derive(Debug, Clone)]
pub struct Roster(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    ids: Names,
    subject_of: Vec<u32>,
    subjects: NameIndex,
    /// Entries grouped by subject; those of subject `s` start at `starts[s]`.
    grouped: Vec<u32>,
    starts: Vec<u32>,
    /// `reach[k]` is the number of templates of the `k + 1` largest subjects.
    reach: OnceLock<Vec<usize>>,
}

impl Roster {
    /// Entries with an id and a subject each.
    pub fn new(ids: Names, subjects: &Names) -> Result<Self> {
        Error::check_size("gallery labels", ids.len(), subjects.len())?;
        Ok(Self::build(ids, subjects))
    }

    /// Entries that are each their own subject, named by the id.
    pub fn from_ids(ids: Names) -> Self {
        Self::build(ids.clone(), &ids)
    }

    /// Entries with the ids `0`, `1`, … and the given subjects.
    pub fn from_subjects<S: AsRef<str>>(subjects: impl IntoIterator<Item = S>) -> Self {
        let subjects: Names = subjects.into_iter().collect();
        Self::build(Names::numbered(subjects.len()), &subjects)
    }

    /// `count` entries that are each their own subject, named by the index.
    pub fn numbered(count: usize) -> Self {
        Self::from_ids(Names::numbered(count))
    }

    fn build(ids: Names, labels: &Names) -> Self {
        let mut subjects = NameIndex::with_capacity(labels.len());
        let subject_of: Vec<u32> = labels.iter().map(|name| subjects.intern(name)).collect();
        let mut starts = vec![0; subjects.names().len() + 1];
        subject_of.iter().for_each(|&subject| starts[subject as usize + 1] += 1);
        (1..starts.len()).for_each(|subject| starts[subject] += starts[subject - 1]);
        let mut grouped: Vec<u32> = (0..ids.len() as u32).collect();
        grouped.sort_by_key(|&entry| subject_of[entry as usize]);
        Self(Arc::new(Inner { ids, subject_of, subjects, grouped, starts, reach: OnceLock::new() }))
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.ids.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.0.ids.is_empty()
    }

    /// The number of distinct subjects.
    pub fn subject_count(&self) -> usize {
        self.0.starts.len() - 1
    }

    /// Whether `other` is a clone of this roster, which takes no comparing.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether each entry is its own subject, named by its id, as when there are no labels.
    pub fn is_unlabelled(&self) -> bool {
        self.0.subjects.names() == self.ids()
    }

    /// The entries' ids.
    pub fn ids(&self) -> &Names {
        &self.0.ids
    }

    /// The subject of each entry.
    pub fn subject_of(&self) -> &[u32] {
        &self.0.subject_of
    }

    /// The name of a subject.
    pub fn subject_name(&self, subject: u32) -> &str {
        self.0.subjects.names().get(subject as usize)
    }

    /// The subject with this name, if it is enrolled.
    pub fn find_subject(&self, name: &str) -> Option<u32> {
        self.0.subjects.find(name)
    }

    /// The entries of a subject, in order.
    pub fn entries_of(&self, subject: u32) -> &[u32] {
        match self.0.starts.get(subject as usize..subject as usize + 2) {
            Some(&[start, end]) => &self.0.grouped[start as usize..end as usize],
            _ => &[],
        }
    }

    /// How long a list of templates must be to hold `subjects` distinct subjects whatever the
    /// scores are. Extra templates stop counting at a list of 4,096.
    pub fn templates_to_reach(&self, subjects: usize) -> usize {
        if subjects >= self.subject_count() {
            return self.len();
        }
        if subjects == 0 || self.subject_count() == self.len() {
            return subjects;
        }
        let reach = self.0.reach.get_or_init(|| {
            let mut sizes: Vec<_> =
                self.0.starts.windows(2).map(|w| (w[1] - w[0]) as usize).collect();
            sizes.sort_unstable_by(|a, b| b.cmp(a));
            (1..sizes.len()).for_each(|index| sizes[index] += sizes[index - 1]);
            sizes
        });
        reach[subjects - 1].min(LONGEST_LIST).max(subjects)
    }

    /// The fewest subjects whose [list](Self::templates_to_reach) has at least `templates`.
    pub fn subjects_to_list(&self, templates: usize) -> usize {
        let most = templates.min(self.subject_count());
        (1..most).find(|&subjects| self.templates_to_reach(subjects) >= templates).unwrap_or(most)
    }

    /// The roster of the given entries alone, in that order.
    pub fn select(&self, entries: &[usize]) -> Self {
        let subject =
            |&entry: &usize| self.subject_of().get(entry).map_or("", |&s| self.subject_name(s));
        Self::build(self.ids().select(entries), &entries.iter().map(subject).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_entries_by_subject() {
        let roster = Roster::from_subjects(["a", "b", "a", "c", "a", "b", "d"]);
        assert_eq!(roster.entries_of(0), [0, 2, 4]);
        assert_eq!(roster.entries_of(9), [0u32; 0]);
        assert_eq!([0, 1, 2, 3, 4, 9].map(|k| roster.templates_to_reach(k)), [0, 3, 5, 6, 7, 7]);
        assert_eq!(roster.select(&[3, 1]).subject_name(0), "c");
    }
}
