//! Breaking figures down by a column of the labels.

use std::collections::BTreeMap;

use crate::{Data, Error, Result};

/// The most values that a column may have.
const MOST_GROUPS: usize = 1000;

/// Each value of `column`, in order, with the positions in `probes` that have it.
pub(crate) fn breakdown(
    data: &Data,
    column: Option<&str>,
    probes: &[usize],
) -> Result<Vec<(String, Vec<usize>)>> {
    let Some(column) = column else { return Ok(Vec::new()) };
    let values = data.probes().column(column).ok_or_else(|| {
        let known: Vec<_> = data.probes().columns().iter().map(|(name, _)| name.as_str()).collect();
        let cure = if known.is_empty() {
            "add it beside id and subject".to_owned()
        } else {
            format!("they have {}", known.join(", "))
        };
        Error::input(format!("the probes' labels have no column `{column}` to group by; {cure}"))
    })?;
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (position, &probe) in probes.iter().enumerate() {
        groups.entry(values.get(probe)).or_default().push(position);
    }
    if groups.len() > MOST_GROUPS {
        return Err(Error::input(format!(
            "the column `{column}` has {} values; group by one with at most {MOST_GROUPS}",
            groups.len()
        )));
    }
    Ok(groups.into_iter().map(|(value, members)| (value.to_owned(), members)).collect())
}
