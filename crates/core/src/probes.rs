//! The probes of a run and what is known about them.

use crate::{Error, NameIndex, Names, Result, Roster};

/// How a probe's label relates to the gallery.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Truth {
    /// The probe has no label.
    Unlabelled,
    /// The probe's subject is not enrolled: a non-mated search.
    Stranger,
    /// The probe shows this subject of the roster.
    Mated(u32),
}

impl Truth {
    /// The enrolled subject, if there is one.
    pub fn mate(self) -> Option<u32> {
        if let Self::Mated(subject) = self { Some(subject) } else { None }
    }
}

/// The probes' ids and labels, in input order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Probes {
    ids: Names,
    subjects: Names,
    columns: Vec<(String, Names)>,
}

impl Probes {
    /// Probes with a subject each; an empty subject means unlabelled.
    pub fn new(ids: Names, subjects: Names) -> Result<Self> {
        Error::check_size("probe labels", ids.len(), subjects.len())?;
        Ok(Self { ids, subjects, columns: Vec::new() })
    }

    /// Probes with no labels.
    pub fn unlabelled(ids: Names) -> Self {
        Self { ids, ..Self::default() }
    }

    /// Adds a further column of the labels, such as a set or a camera, to break figures down by.
    pub fn with_column(mut self, name: &str, values: Names) -> Result<Self> {
        Error::check_size("values in a label column", self.len(), values.len())?;
        self.columns.push((name.to_owned(), values));
        Ok(self)
    }

    /// The number of probes.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there is no probe.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// The probes' ids.
    pub fn ids(&self) -> &Names {
        &self.ids
    }

    /// The label of a probe, if it has one.
    pub fn subject(&self, probe: usize) -> Option<&str> {
        Some(self.subjects.get(probe)).filter(|name| !name.is_empty())
    }

    /// The further columns, with their names.
    pub fn columns(&self) -> &[(String, Names)] {
        &self.columns
    }

    /// A further column by name, in any letter case.
    pub fn column(&self, name: &str) -> Option<&Names> {
        let name = name.to_lowercase();
        self.columns
            .iter()
            .find(|(known, _)| known.to_lowercase() == name)
            .map(|(_, values)| values)
    }

    /// How a probe's label relates to `roster`.
    pub fn truth(&self, probe: usize, roster: &Roster) -> Truth {
        self.subject(probe).map_or(Truth::Unlabelled, |name| {
            roster.find_subject(name).map_or(Truth::Stranger, Truth::Mated)
        })
    }

    /// A number for each probe that is the same for probes with the same label, enrolled or not.
    /// Splits and intervals keep each group together. Unlabelled probes share one group.
    pub fn groups(&self) -> Vec<u32> {
        let mut index = NameIndex::default();
        (0..self.len()).map(|probe| index.intern(self.subjects.get(probe))).collect()
    }

    /// The given probes alone, in that order.
    pub fn select(&self, probes: &[usize]) -> Self {
        let pick = |(name, values): &(String, Names)| (name.clone(), values.select(probes));
        Self {
            ids: self.ids.select(probes),
            subjects: self.subjects.select(probes),
            columns: self.columns.iter().map(pick).collect(),
        }
    }
}
