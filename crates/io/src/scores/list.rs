//! Reads score lists: a comparison a row.

use std::path::Path;

use foldhash::HashMap;
use rankcast_core::{NameIndex, Names};

use super::columns::{Columns, Side};
use super::pairs::{Pair, Pairs};
use super::runs::{Layout, after};
use crate::error::{Checked, InFile, quote};
use crate::labels::{Labels, two_subjects};
use crate::notice::Notices;
use crate::table::{Field, Row, Rows, Table, Top};
use crate::{Error, Result, limits};

/// The probes and the entries in the order they first appear, and their comparisons.
pub(super) fn read(
    table: Table,
    top: &Top,
    columns: Columns,
    notices: &mut Notices,
) -> Result<(Labels, Labels, Pairs)> {
    let path = table.path.clone();
    let (mut probes, mut entries, mut pairs) =
        (Known::default(), Known::default(), Pairs::default());
    table.read(
        top,
        columns.shape,
        notices,
        |rows| parse(rows, columns),
        |(new_probes, new_entries, cells)| {
            let (probes, entries) =
                (probes.merge(&new_probes, &path)?, entries.merge(&new_entries, &path)?);
            limits::check("scores", pairs.len() + cells.len(), limits::NUMBERS).in_file(&path)?;
            pairs.extend(cells.iter().map(|cell| Pair {
                probe: probes[cell.probe as usize],
                entry: entries[cell.entry as usize],
                ..*cell
            }));
            Ok(())
        },
    )?;
    Ok((probes.into_labels(columns.probe), entries.into_labels(columns.candidate), pairs))
}

fn parse(rows: &mut Rows<'_>, columns: Columns) -> Result<(Keys, Keys, Vec<Pair>)> {
    let (mut probes, mut entries) =
        (Numbering::new(columns.probe, "probe"), Numbering::new(columns.candidate, "candidate"));
    let (mut cells, layout) = (Vec::with_capacity(rows.most()), Layout::of(columns));
    rows.each(|row| {
        let probe = probes.number(row)?;
        if let Some(status) = columns.status
            && !is_assigned(row, status, columns.shape.most)?
        {
            return Ok(());
        }
        let score = row.number(columns.score)?;
        // A probe with no score at all has one row, with neither candidate nor score.
        if score.is_nan() && row.field(columns.candidate.id).is_empty() {
            return Ok(());
        }
        cells.push(Pair { probe, entry: entries.number(row)?, score });
        if let Some(Layout { probe_first, middle }) = layout
            && let Some(pieces) = row.pieces(middle, columns.score)
        {
            let sides =
                if probe_first { [&mut probes, &mut entries] } else { [&mut entries, &mut probes] };
            follow_run(row, sides, pieces, |[first, second], score| {
                let (probe, entry) = if probe_first { (first, second) } else { (second, first) };
                cells.push(Pair { probe, entry, score });
            });
        }
        Ok(())
    })?;
    Ok((probes.keys, entries.keys, cells))
}

/// Takes the rows after `row` for as long as their ids are the foretold ones.
#[inline]
fn follow_run<'a>(
    row: &mut Row<'_, 'a>,
    [first, second]: [&mut Numbering<'a>; 2],
    pieces: [&'a [u8]; 2],
    mut push: impl FnMut([u32; 2], f64),
) {
    (first.pieces[first.last], second.pieces[second.last]) = pieces.into();
    let (firsts, seconds, steps) =
        (&first.pieces[..], &second.pieces[..], [first.step, second.step]);
    let next = |last: [usize; 2]| [last[0] + steps[0], last[1] + steps[1]];
    let mut last = [first.last, second.last];
    row.take_run(
        &mut last,
        |&last, text| after(after(text, firsts.get(next(last)[0])?)?, seconds.get(next(last)[1])?),
        |last, score| {
            *last = next(*last);
            push(last.map(|number| number as u32), score);
        },
    );
    [first.last, second.last] = last;
}

/// Whether a row of FRTE's holds a candidate.
fn is_assigned(row: &Row<'_, '_>, [code, assigned]: [usize; 2], width: usize) -> Checked<bool> {
    let code = row.field(code).text();
    let code: i64 = code.parse().map_err(|_| format!("{} is not a return code", quote(&code)))?;
    let assigned = row.field(assigned).text();
    let assigned = match assigned.to_ascii_lowercase().as_str() {
        "1" | "true" => code == 0,
        "0" | "false" => false,
        _ => return Err(format!("isAssigned is {}, and must be 0 or 1", quote(&assigned))),
    };
    if assigned && row.fields.len() < width {
        return Err(
            "the candidate is assigned but a cell is missing; is the row cut short?".to_owned()
        );
    }
    Ok(assigned)
}

/// The distinct ids of one block, each with its subject and its first line.
#[derive(Default)]
struct Keys {
    ids: Names,
    subjects: Names,
    lines: Vec<u64>,
}

type Key<'a> = [Field<'a>; 2];

/// Numbers the ids of one block. They are decoded only when first seen.
struct Numbering<'a> {
    side: Side,
    role: &'static str,
    seen: Vec<Key<'a>>,
    /// Each id's piece of a line, where it is known.
    pieces: Vec<&'a [u8]>,
    numbers: HashMap<Key<'a>, u32>,
    last: usize,
    /// 0 while rows repeat an id, and 1 while they go through the ids in order.
    step: usize,
    keys: Keys,
}

impl<'a> Numbering<'a> {
    fn new(side: Side, role: &'static str) -> Self {
        Self {
            side,
            role,
            seen: Vec::new(),
            pieces: Vec::new(),
            numbers: HashMap::with_capacity_and_hasher(2048, Default::default()),
            last: 0,
            step: 0,
            keys: Keys::default(),
        }
    }

    /// Files are sorted by one side and cycle through the other, so a guess saves nearly every lookup.
    #[inline]
    fn number(&mut self, row: &Row<'_, 'a>) -> Checked<u32> {
        let key = [row.field(self.side.id), row.field(self.side.subject)];
        let guess = self.last + self.step;
        if self.seen.get(guess) == Some(&key) {
            self.last = guess;
            return Ok(guess as u32);
        }
        self.look_up(key, row.line)
    }

    fn look_up(&mut self, key: Key<'a>, line: u64) -> Checked<u32> {
        let number = *self.numbers.entry(key).or_insert(self.seen.len() as u32);
        if number as usize == self.seen.len() {
            let (id, subject) = (key[0].id()?, key[1].id()?);
            if id.is_empty() {
                return Err(format!(
                    "the row has no {}; give it one, or delete the row",
                    self.role
                ));
            }
            if self.side.scoped && id != subject {
                self.keys.ids.push(&format!("{subject}/{id}"));
            } else {
                self.keys.ids.push(&id);
            }
            self.keys.subjects.push(&subject);
            self.keys.lines.push(line);
            self.seen.push(key);
            self.pieces.push(&[]);
        }
        self.step = usize::from(number as usize != self.last);
        self.last = number as usize;
        Ok(number)
    }
}

/// The distinct ids of the file so far.
#[derive(Default)]
struct Known {
    ids: NameIndex,
    subjects: Names,
}

impl Known {
    /// The file's number for each of a block's ids.
    fn merge(&mut self, keys: &Keys, path: &Path) -> Result<Vec<u32>> {
        let mut numbers = Vec::with_capacity(keys.lines.len());
        for ((id, subject), &line) in keys.ids.iter().zip(keys.subjects.iter()).zip(&keys.lines) {
            let number = self.ids.intern(id);
            let known = self.subjects.get(number as usize);
            if number as usize == self.subjects.len() {
                self.subjects.push(subject);
            } else if known.bytes().ne(subject.bytes()) {
                // By bytes, since `memcmp` is very slow on empty text that has no allocation.
                return Err(Error::at(path, line, two_subjects(id, known, subject)));
            }
            numbers.push(number);
        }
        limits::check("ids", self.subjects.len(), limits::SAMPLES).in_file(path)?;
        Ok(numbers)
    }

    fn into_labels(self, side: Side) -> Labels {
        Labels {
            subjects: side.subject.map(|_| self.subjects),
            ..Labels::with_ids(self.ids.into_names())
        }
    }
}
