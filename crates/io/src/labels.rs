//! Who each sample is: label files, and joining them to the data.

use std::path::{Path, PathBuf};

use rankcast_core::{Names, Probes, Roster};

use crate::error::{Checked, InFile, quote};
use crate::id::{RowIndex, is_numbering};
use crate::notice::{Notices, tally};
use crate::source::Source;
use crate::table::header::{ID, SUBJECT};
use crate::table::{Header, Row, Shape, Table};
use crate::{Error, Result, limits};

/// What a file says about its samples, a row each.
#[derive(Debug, Clone, Default)]
pub(crate) struct Labels {
    pub len: usize,
    pub ids: Option<Names>,
    pub subjects: Option<Names>,
    pub columns: Vec<(String, Names)>,
}

/// The columns of a table that hold [`Labels`].
#[derive(Debug, Clone, Default)]
pub(crate) struct LabelColumns {
    pub id: Option<usize>,
    pub subject: Option<usize>,
    pub others: Vec<(String, usize)>,
}

impl LabelColumns {
    pub fn new(
        header: &Header,
        id: Option<usize>,
        subject: Option<usize>,
        others: &[usize],
    ) -> Self {
        Self {
            id,
            subject,
            others: others.iter().map(|&column| (header.names[column].clone(), column)).collect(),
        }
    }

    pub fn empty(&self) -> Labels {
        let columns =
            self.others.iter().map(|(name, _)| (name.clone(), Names::default())).collect();
        Labels {
            len: 0,
            ids: self.id.map(|_| Names::default()),
            subjects: self.subject.map(|_| Names::default()),
            columns,
        }
    }

    pub fn push(&self, row: &Row<'_, '_>, labels: &mut Labels) -> Checked {
        if let Some(ids) = &mut labels.ids {
            let id = row.field(self.id).id()?;
            if id.is_empty() {
                return Err("the row has no id; give it one, or delete it".to_owned());
            }
            ids.push(&id);
        }
        if let Some(subjects) = &mut labels.subjects {
            subjects.push(&row.field(self.subject).id()?);
        }
        for ((_, values), &(_, column)) in labels.columns.iter_mut().zip(&self.others) {
            values.push(&row.field(column).text());
        }
        labels.len += 1;
        Ok(())
    }
}

impl Labels {
    /// Samples that are known by their position alone.
    pub fn anonymous(len: usize) -> Self {
        Self { len, ..Self::default() }
    }

    pub fn with_ids(ids: Names) -> Self {
        Self { len: ids.len(), ids: Some(ids), ..Self::default() }
    }

    fn parts(&mut self) -> impl Iterator<Item = &mut Names> {
        self.ids
            .iter_mut()
            .chain(&mut self.subjects)
            .chain(self.columns.iter_mut().map(|(_, values)| values))
    }

    pub fn append(&mut self, mut later: Self) -> Checked {
        self.len += later.len;
        self.parts()
            .zip(later.parts())
            .for_each(|(names, more)| more.iter().for_each(|name| names.push(name)));
        limits::check("rows", self.len, limits::SAMPLES)
    }

    pub fn select(mut self, rows: &[usize]) -> Self {
        self.len = rows.len();
        self.parts().for_each(|names| *names = names.select(rows));
        self
    }

    /// The ids, which are the positions if the file has none.
    pub fn ids(&mut self) -> &mut Names {
        self.ids.get_or_insert_with(|| Names::numbered(self.len))
    }

    /// These samples with the subjects of a label file, if there is one.
    pub fn labelled_by(self, path: Option<&Path>, notices: &mut Notices) -> Result<Self> {
        match path {
            Some(path) => LabelFile::open(path, notices)?.join(self, notices),
            None => Ok(self),
        }
    }

    pub fn into_probes(mut self) -> Result<Probes> {
        let ids = std::mem::take(self.ids());
        let probes = match self.subjects {
            Some(subjects) => Probes::new(ids, subjects)?,
            None => Probes::unlabelled(ids),
        };
        Ok(self
            .columns
            .into_iter()
            .try_fold(probes, |probes, (name, values)| probes.with_column(&name, values))?)
    }
}

pub(crate) struct LabelFile {
    pub path: PathBuf,
    pub labels: Labels,
    index: Option<RowIndex>,
}

impl LabelFile {
    pub fn has_header(header: &Header) -> bool {
        header.has(SUBJECT)
    }

    pub fn open(path: &Path, notices: &mut Notices) -> Result<Self> {
        Self::read(Table::open(Source::open(path)?)?, notices)
    }

    pub fn read(table: Table, notices: &mut Notices) -> Result<Self> {
        let path = table.path.clone();
        let top = table.named(Self::has_header).unwrap_or_else(|| table.shaped());
        let header = top.header();
        let subject = header
            .require(SUBJECT)
            .map_err(|problem| format!("{problem}; labels start with the line `id,subject`"));
        let subject = Some(subject.in_file(&path)?);
        // An unnamed first column is pandas' index, which is an id unless it only counts the rows.
        let index = header.keys[0].is_empty() && !is_numbering(top.column(0, 1));
        let id = header.find(ID).in_file(&path)?.or(index.then_some(0));
        let columns = LabelColumns::new(&header, id, subject, &header.others(&[id, subject]));
        let mut labels = columns.empty();
        table.read(
            &top,
            Shape::new(true, header.len()),
            notices,
            |rows| {
                let mut part = columns.empty();
                rows.each(|row| columns.push(row, &mut part)).map(|()| part)
            },
            |part| labels.append(part).in_file(&path),
        )?;
        let index = labels.ids.as_ref().map(RowIndex::new);
        if let (Some(index), Some(ids), Some(subjects)) = (&index, &labels.ids, &labels.subjects)
            && let Some(&[first, second]) =
                index.repeats.iter().find(|[a, b]| subjects.get(*a) != subjects.get(*b))
        {
            return Err(Error::content(
                &path,
                two_subjects(ids.get(first), subjects.get(first), subjects.get(second)),
            ));
        }
        Ok(Self { path, labels, index })
    }

    /// The first row with this id.
    pub fn find(&self, id: &str) -> Option<usize> {
        self.index.as_ref()?.find(id)
    }

    /// The ids in order, each once.
    pub fn distinct_ids(&self) -> impl Iterator<Item = &str> {
        let ids = self.labels.ids.iter().flat_map(Names::iter).enumerate();
        ids.filter(|&(row, id)| self.find(id) == Some(row)).map(|(_, id)| id)
    }

    /// Labels the data: by id where it has ids, else by row order.
    pub fn join(self, data: Labels, notices: &mut Notices) -> Result<Labels> {
        let mut joined = match &data.ids {
            Some(ids)
                if !is_numbering(ids.iter()) || ids.iter().all(|id| self.find(id).is_some()) =>
            {
                self.by_id(ids, notices)?
            }
            _ if self.labels.len == data.len => self.labels,
            _ => {
                let (labels, rows) = (self.labels.len, data.len);
                let problem = format!(
                    "there are {labels} labels for {rows} samples; data with no ids needs a label for each, in its order"
                );
                return Err(Error::content(&self.path, problem));
            }
        };
        joined.columns.extend(data.columns);
        Ok(joined)
    }

    pub fn by_id(self, ids: &Names, notices: &mut Notices) -> Result<Labels> {
        let Some(own) = &self.labels.ids else {
            return Err(Error::content(
                &self.path,
                "there is no column `id` to join these labels to the data's ids by; add one",
            ));
        };
        if let Some(missing) = tally(ids.iter().filter(|id| self.find(id).is_none())) {
            let example = quote(own.get(0));
            let problem = format!(
                "ids of the data with no row here: {missing}; ids are compared as text, and the first here is {example}. A probe with no label needs a row with an empty subject"
            );
            return Err(Error::content(&self.path, problem));
        }
        let rows: Vec<_> = ids.iter().filter_map(|id| self.find(id)).collect();
        let mut used = vec![false; own.len()];
        rows.iter().for_each(|&row| used[row] = true);
        let unused = own.iter().filter(|id| self.find(id).is_some_and(|row| !used[row]));
        notices.list(&self.path, "labels for ids that are not in the data, ignored", unused);
        Ok(self.labels.select(&rows))
    }
}

pub(crate) fn two_subjects(id: &str, first: &str, second: &str) -> String {
    format!(
        "{} has two subjects, {} and {}; give each sample an id of its own",
        quote(id),
        quote(first),
        quote(second)
    )
}

/// The gallery of these samples. With no labels, each is its own subject, named by its id.
/// Labels on some entries and not on others are refused, since a mate could hide among the others.
pub fn gallery_roster(entries: &Probes) -> Result<Roster> {
    let unlabelled = || (0..entries.len()).filter(|&entry| entries.subject(entry).is_none());
    if unlabelled().count() == entries.len() {
        return Ok(Roster::from_ids(entries.ids().clone()));
    }
    if let Some(missing) = tally(unlabelled().map(|entry| entries.ids().get(entry))) {
        let problem = format!(
            "gallery entries with no subject: {missing}; give each a subject, if only its own id"
        );
        return Err(rankcast_core::Error::Data(problem).into());
    }
    let subjects = (0..entries.len()).filter_map(|entry| entries.subject(entry)).collect();
    Ok(Roster::new(entries.ids().clone(), &subjects)?)
}
