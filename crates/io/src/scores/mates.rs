//! Subjects from files that name only which pairs are mates: PyEER's true pairs and OpenBR's masks.

use rankcast_core::{NameIndex, Names};

use super::bee::{Bee, IGNORE, MATE, NON_MATE};
use crate::error::{Checked, InFile, quote};
use crate::id::RowIndex;
use crate::labels::Labels;
use crate::notice::{Notices, tally};
use crate::table::{Shape, Table, Top};
use crate::{Error, Result};

/// Entries that are mates of one probe are one subject, named by the first of them.
struct Mates {
    /// A mate of each probe.
    of_probe: Vec<Option<usize>>,
    /// An earlier entry of each entry's subject, or the entry itself.
    earlier: Vec<usize>,
}

impl Mates {
    fn new(probes: usize, entries: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut mates = Self { of_probe: vec![None; probes], earlier: (0..entries).collect() };
        for (probe, entry) in pairs {
            let known = *mates.of_probe[probe].get_or_insert(entry);
            let (a, b) = (mates.first(known), mates.first(entry));
            mates.earlier[a.max(b)] = a.min(b);
        }
        (0..entries).for_each(|entry| mates.earlier[entry] = mates.earlier[mates.earlier[entry]]);
        mates
    }

    fn first(&mut self, mut entry: usize) -> usize {
        while self.earlier[entry] != entry {
            self.earlier[entry] = self.earlier[self.earlier[entry]];
            entry = self.earlier[entry];
        }
        entry
    }

    fn subject(&self, probe: usize) -> Option<usize> {
        self.of_probe[probe].map(|entry| self.earlier[entry])
    }

    /// A probe with no mate is a stranger unless it is `unknown`.
    fn label(&self, probes: &mut Labels, entries: &mut Labels, unknown: impl Fn(usize) -> bool) {
        let (probe_ids, ids) = (&*probes.ids(), &*entries.ids());
        let subject = |probe: usize| match self.subject(probe) {
            Some(entry) => ids.get(entry).to_owned(),
            None if unknown(probe) => String::new(),
            None => format!("stranger {}", probe_ids.get(probe)),
        };
        probes.subjects = Some((0..probe_ids.len()).map(subject).collect());
        entries.subjects = Some(ids.select(&self.earlier));
    }
}

pub(super) fn label_by_mask(mask: &Bee<'_>, probes: &mut Labels, entries: &mut Labels) -> Checked {
    if !mask.is_mask || (mask.rows, mask.columns) != (probes.len, entries.len) {
        let (rows, columns) = (probes.len, entries.len);
        return Err(format!("this is not a mask of {rows} x {columns} bytes, as the scores need"));
    }
    let cells = || {
        (0..).zip(mask.data.chunks(mask.columns)).flat_map(|(row, cells)| {
            (0..).zip(cells).map(move |(column, &cell)| (row, column, cell))
        })
    };
    let mates = Mates::new(
        mask.rows,
        mask.columns,
        cells().filter(|cell| cell.2 == MATE).map(|(row, column, _)| (row, column)),
    );
    for (row, column, cell) in cells() {
        match cell {
            NON_MATE if mates.subject(row) == Some(mates.earlier[column]) => {
                return Err(format!(
                    "row {row}, column {column} is marked as no mate, but other rows make them one subject"
                ));
            }
            MATE | NON_MATE | IGNORE => {}
            _ => {
                return Err(format!(
                    "row {row}, column {column} is {cell:#04x}; a mask holds 0xff, 0x7f and 0x00"
                ));
            }
        }
    }
    mates.label(probes, entries, |row| {
        mask.data[row * mask.columns..][..mask.columns].iter().all(|&cell| cell == IGNORE)
    });
    Ok(())
}

/// A true template that is in no list joins the gallery, so that its probe counts as a miss.
pub(super) fn label_by_pairs(
    table: Table,
    probes: &mut Labels,
    entries: &mut Labels,
    notices: &mut Notices,
) -> Result<()> {
    let path = table.path.clone();
    let top = table
        .spaced()
        .map(Top::below_titles)
        .filter(|top| top.width() == 2 && !top.cells(0)[0].ends_with([',', ';']))
        .unwrap_or_else(|| table.shaped());
    let headed = top.header().keys == ["query", "template"];
    let (queries, mut templates) = (RowIndex::new(probes.ids()), NameIndex::default());
    entries.ids().iter().for_each(|id| _ = templates.intern(id));
    let (mut pairs, mut absent) = (Vec::new(), Names::default());
    table.read(
        &top,
        Shape::new(headed, 2),
        notices,
        |rows| {
            let mut part = Vec::new();
            rows.each(|row| {
                part.push([row.field(0).id()?.into_owned(), row.field(1).id()?.into_owned()]);
                Ok(())
            })?;
            Ok(part)
        },
        |part| {
            for [query, template] in part {
                match queries.find(&query) {
                    Some(_) if template.is_empty() => {
                        Err(format!("{} has no template", quote(&query))).in_file(&path)?
                    }
                    Some(probe) => pairs.push((probe, templates.intern(&template) as usize)),
                    None => absent.push(&query),
                }
            }
            Ok(())
        },
    )?;
    if pairs.iter().all(|&(_, entry)| entry >= entries.len) {
        let problem = "no line names a query and a template of the scores; give true pairs as `query template`, or labels under the header `id,subject`";
        return Err(Error::content(&path, problem));
    }
    notices.list(&path, "true pairs whose query has no score, ignored", absent.iter());
    notices.list(
        &path,
        "true templates with no score, counted as misses",
        templates.names().iter().skip(entries.len),
    );
    *entries = Labels::with_ids(templates.into_names());
    let mates = Mates::new(probes.len, entries.len, pairs.iter().copied());
    mates.label(probes, entries, |_| false);

    let (mut sizes, mut listed) = (vec![0; entries.len], vec![0; probes.len]);
    mates.earlier.iter().for_each(|&first| sizes[first] += 1);
    pairs.sort_unstable();
    pairs.dedup();
    pairs.iter().for_each(|&(probe, _)| listed[probe] += 1);
    let ids = &*probes.ids();
    let having = |test: &dyn Fn(usize) -> bool| {
        tally((0..ids.len()).filter(|&probe| test(probe)).map(|probe| ids.get(probe)))
    };
    if let Some(queries) = having(&|probe| listed[probe] == 0) {
        notices.add(
            &path,
            format_args!("queries in no true pair, counted as not enrolled: {queries}"),
        );
    }
    if let Some(queries) =
        having(&|probe| mates.subject(probe).is_some_and(|first| sizes[first] > listed[probe]))
    {
        notices.add(&path, format_args!("queries that gain mates, since templates with a query in common are one subject: {queries}"));
    }
    Ok(())
}
