//! Items that belong together, such as the probes of one subject.

use foldhash::HashMap;

/// Group numbers made consecutive, in order of first appearance.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Groups {
    /// The group of each item, below `count`.
    pub index: Vec<u32>,
    /// The number of distinct groups.
    pub count: usize,
}

impl Groups {
    /// Renumbers the group of each item.
    pub fn of(groups: impl IntoIterator<Item = u32>) -> Self {
        let mut known = HashMap::default();
        let number = |group| {
            let next = known.len() as u32;
            *known.entry(group).or_insert(next)
        };
        let index = groups.into_iter().map(number).collect();
        Self { index, count: known.len() }
    }

    /// The items of each group.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.count];
        self.index.iter().enumerate().for_each(|(item, &group)| members[group as usize].push(item));
        members
    }
}
