//! Tables of numbers with a row a sample: score matrices and embeddings.

use foldhash::HashMap;
use rankcast_core::Names;

use crate::error::{Checked, InFile, quote};
use crate::id::{self, RowIndex, is_numbering};
use crate::labels::{LabelColumns, Labels};
use crate::notice::Notices;
use crate::table::header::{ID, SUBJECT};
use crate::table::{Header, Shape, Table, Top, is_fraction, parse_number};
use crate::{Result, limits};

/// Which columns of a table hold what.
pub(crate) struct Grid {
    top: Top,
    shape: Shape,
    labels: LabelColumns,
    pub numbers: Vec<usize>,
    /// Columns with no name among the numbers, which must be empty.
    gaps: Vec<usize>,
    /// The names of the columns of numbers, if there is a header.
    pub names: Option<Names>,
}

impl Grid {
    /// Gallery ids in the header, and the probe's id first in each row.
    pub fn of_scores(table: &Table) -> Checked<Self> {
        let top = table.shaped();
        let Some(header) = header_of(&top, table.is_typed())? else { return Self::bare(top) };
        let is_text =
            |column: usize| top.column(column, 1).all(|cell| parse_number(cell).is_none());
        // An entry may be called `person` or `image` too; its column then holds scores.
        let is_front = |column: usize| {
            column == 0
                || (column < 3
                    && is_leading(&header, column - 1)
                    && !top.column(column, 1).any(is_fraction))
        };
        let named = |aliases| {
            (0..header.len())
                .find(|&column| header.is(column, aliases) && (is_front(column) || is_text(column)))
        };
        // A single word is a faulty score, and no evidence of a column of text.
        let texts: Vec<_> = (0..header.len())
            .filter(|&column| (top.rows.len() > 2 || table.is_typed()) && is_text(column))
            .collect();
        // A Parquet file from pandas has its index last.
        let last =
            Some(header.len() - 1).filter(|&last| table.is_typed() && is_leading(&header, last));
        let only_text =
            texts.first().copied().filter(|_| texts.len() == 1 && !is_leading(&header, 0));
        let (mut id, subject) = (named(ID).or(last).or(only_text).or(Some(0)), named(SUBJECT));
        if id == Some(0)
            && !is_leading(&header, 0)
            && top.column(0, 1).all(|cell| parse_number(cell).is_some())
        {
            if stem(&header.keys[0]).is_some()
                && header.keys.get(1).is_none_or(|next| stem(next) == stem(&header.keys[0]))
            {
                id = None;
            } else if top.column(0, 1).any(is_fraction) {
                let name = quote(&header.names[0]);
                return Err(format!(
                    "the column {name} could hold scores or the probes' ids; put the ids first, under the name `probe`"
                ));
            }
        }
        let is_label = |&column: &usize| {
            [id, subject].contains(&Some(column)) || (column == 0 && is_leading(&header, 0))
        };
        let others: Vec<_> = texts.iter().copied().filter(|column| !is_label(column)).collect();
        let unnamed = |&column: &usize| {
            header.names[column].is_empty() || header.names[column].starts_with("Unnamed: ")
        };
        let scores = (0..header.len())
            .filter(|column| !is_label(column) && others.binary_search(column).is_err());
        let (gaps, numbers): (Vec<_>, Vec<_>) = scores.partition(unnamed);
        let names = numbers
            .iter()
            .map(|&column| id::composed(header.names[column].as_str().into()))
            .collect::<Checked<_>>()?;
        let labels = LabelColumns::new(&header, id, subject, &others);
        Ok(Self {
            top,
            shape: Shape::new(true, header.len()),
            labels,
            numbers,
            gaps,
            names: Some(names),
        })
    }

    /// An id, perhaps a subject and other labels, and the numbers.
    pub fn of_embeddings(table: &Table) -> Checked<Self> {
        let top = table.shaped();
        let Some(header) = header_of(&top, table.is_typed())? else { return Self::bare(top) };
        let numeric =
            |column: usize| top.column(column, 1).all(|cell| parse_number(cell).is_some());
        let subject = header.find(SUBJECT)?;
        let index =
            [0, header.len() - 1].into_iter().find(|&column| header.keys[column].is_empty());
        let id = header.find(ID)?.or(index).or((subject != Some(0) && !numeric(0)).then_some(0));
        let rest = header.others(&[id, subject]);
        let series = series(&header)?;
        let (mut numbers, others): (Vec<_>, Vec<_>) = match series {
            Some(series) => {
                rest.into_iter().partition(|&column| stem(&header.keys[column]) == Some(series))
            }
            None => rest.into_iter().partition(|&column| {
                top.column(column, 1).any(|cell| !cell.is_empty() && parse_number(cell).is_some())
            }),
        };
        if let Some(series) = series {
            // Two files must agree on the order, whatever has shuffled or sorted their columns.
            numbers.sort_by_key(|&column| header.keys[column][series.len()..].parse::<u64>().ok());
        }
        let labels = LabelColumns::new(&header, id, subject, &others);
        Ok(Self {
            top,
            shape: Shape::new(true, header.len()),
            labels,
            numbers,
            gaps: Vec::new(),
            names: None,
        })
    }

    /// No header: numbers alone, or an id before them.
    fn bare(top: Top) -> Checked<Self> {
        let id = if top.column(0, 0).any(is_fraction)
            && top.column(0, 0).all(|cell| parse_number(cell).is_some())
        {
            None
        } else if top.column(0, 0).all(|cell| parse_number(cell).is_none()) {
            Some(0)
        } else {
            return Err(
                "the first column could hold ids or numbers; add a header that names the ids `id`"
                    .to_owned(),
            );
        };
        let width = top.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let (labels, numbers) = (
            LabelColumns { id, ..LabelColumns::default() },
            (usize::from(id.is_some())..width).collect(),
        );
        Ok(Self {
            top,
            shape: Shape::new(false, width),
            labels,
            numbers,
            gaps: Vec::new(),
            names: None,
        })
    }

    /// The rows' labels, and their numbers end to end.
    pub fn read<T: Send>(
        &self,
        table: Table,
        convert: impl Fn(f64) -> T + Sync,
        notices: &mut Notices,
    ) -> Result<(Labels, Vec<T>)> {
        let path = table.path.clone();
        if self.numbers.is_empty() {
            let header = quote(&self.top.cells(0).join(","));
            return Err(format!("there is no column of numbers under {header}")).in_file(&path);
        }
        let (mut labels, mut values) = (self.labels.empty(), Vec::new());
        table.read(
            &self.top,
            self.shape,
            notices,
            |rows| {
                let (mut labels, mut values) = (self.labels.empty(), Vec::new());
                rows.each(|row| {
                    if let Some(gap) = self.gaps.iter().find(|&&gap| !row.field(gap).is_empty()) {
                        return Err(format!(
                            "column {} has a value but no id in the header",
                            gap + 1
                        ));
                    }
                    for &column in &self.numbers {
                        let number = row
                            .number(column)
                            .map_err(|problem| format!("column {}: {problem}", column + 1))?;
                        values.push(convert(number));
                    }
                    self.labels.push(row, &mut labels)
                })?;
                Ok((labels, values))
            },
            |(more_labels, more_values)| {
                limits::check("numbers", values.len() + more_values.len(), limits::NUMBERS)
                    .in_file(&path)?;
                values.extend(more_values);
                labels.append(more_labels).in_file(&path)
            },
        )?;
        if self.names.is_some() {
            notices.list(
                &path,
                "columns of text, taken as labels and not as scores",
                self.labels.others.iter().map(|(name, _)| name),
            );
        }
        if let Some(ids) = &labels.ids {
            let last = ids.get(ids.len().saturating_sub(1));
            if ["total", "grand total", "sum", "mean", "average"]
                .iter()
                .any(|word| last.eq_ignore_ascii_case(word))
            {
                let problem = format!(
                    "the last row, {}, looks like a summary of the others; delete it, or give it another id",
                    quote(last)
                );
                return Err(problem).in_file(&path);
            }
            let repeats = RowIndex::new(ids).repeats;
            notices.list(
                &path,
                "rows with the id of an earlier row, each kept as a sample",
                repeats.iter().map(|&[row, _]| ids.get(row)),
            );
        }
        Ok((labels, values))
    }
}

/// Whether a column is named as one that comes before the numbers.
pub(crate) fn is_leading(header: &Header, column: usize) -> bool {
    header.keys.get(column).is_some_and(String::is_empty)
        || header.is(column, ID)
        || header.is(column, SUBJECT)
}

/// The header, if the first row is one. R leaves out the cell above the row names.
fn header_of(top: &Top, typed: bool) -> Checked<Option<Header>> {
    let (header, first) = (top.header(), top.cells(0));
    let numeric = |cell: &String| parse_number(cell).is_some();
    let Some((corner, rest)) = first.split_first() else {
        return Err("the table has no rows".to_owned());
    };
    if typed {
        return Ok(Some(header));
    }
    // One cell more can also be a decimal comma, or a header that lost a name.
    let one_more =
        top.rows.len() > 1 && top.rows[1..].iter().all(|row| row.cells.len() == first.len() + 1);
    if one_more && !is_leading(&header, 0) && !rest.iter().any(|cell| is_fraction(cell)) {
        return Ok(Some(Header::new(&[&[String::new()], first].concat())));
    }
    if is_leading(&header, 0)
        || !rest.iter().all(numeric)
        || is_numbering(first.iter().map(String::as_str))
    {
        Ok(Some(header))
    } else if first.iter().any(|cell| is_fraction(cell)) {
        Ok(None)
    } else if !numeric(corner)
        && (rest.is_empty() || top.cells(1).iter().any(|cell| is_fraction(cell)))
    {
        Ok(Some(header))
    } else {
        Err("the first row could be a header or data; add a header that starts with `id`"
            .to_owned())
    }
}

/// The `dim` of `dim12`.
fn stem(key: &str) -> Option<&str> {
    Some(key.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|stem| stem.len() < key.len())
}

/// The stem of the numbered columns that hold the embeddings, if there are such. A numeric label,
/// such as an age, is then not taken for a dimension.
pub(crate) fn series(header: &Header) -> Checked<Option<&str>> {
    let mut counts = HashMap::<&str, usize>::default();
    header
        .keys
        .iter()
        .filter_map(|key| stem(key))
        .for_each(|stem| *counts.entry(stem).or_default() += 1);
    let mut stems: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 1).collect();
    stems.sort_unstable_by_key(|&(stem, count)| (std::cmp::Reverse(count), stem));
    match stems[..] {
        [(first, most), (second, next), ..] if next > 16 || 2 * next > most => Err(format!(
            "the embeddings could be the columns {} or {}; keep one of them",
            quote(first),
            quote(second)
        )),
        _ => Ok(stems.first().map(|&(stem, _)| stem)),
    }
}
