//! Manifests: a table of files with their subjects and eyes.

use std::path::{Path, PathBuf};

use rankcast_core::{Eyes, Names, SampleSource};

use super::{Samples, folder};
use crate::error::{Checked, InFile, quote};
use crate::grid::series;
use crate::id::RowIndex;
use crate::labels::{LabelColumns, Labels, two_subjects};
use crate::notice::Notices;
use crate::source::Source;
use crate::table::header::{Aliases, SUBJECT};
use crate::table::{Header, Row, Shape, Table, parse_number};
use crate::{Cell, Error, Kind, Result, RowWriter};

const PATH: Aliases = &["path", "file_path", "image_path", "file", "filename", "image"];
const EYES: [Aliases; 4] = [
    &["left_x", "left_eye_x"],
    &["left_y", "left_eye_y"],
    &["right_x", "right_eye_x"],
    &["right_y", "right_eye_y"],
];
const LAYOUT: &str =
    "a manifest has the header `path,subject[,set][,left_x,left_y,right_x,right_y]`";

/// Embeddings may have an image's path as their id, and a manifest may have columns of numbers.
pub(super) fn is_manifest(table: &Table) -> bool {
    /// More numbers than a manifest's labels are likely to be.
    const MANY: usize = 16;
    table.named(has_header).is_some_and(|top| {
        let (header, first) = (top.header(), top.cells(1));
        let numbers =
            first.iter().filter(|cell| parse_number(cell).is_some_and(f64::is_finite)).count();
        let file = header.find(PATH).ok().flatten().and_then(|column| first.get(column));
        let exists = file.is_some_and(|name| locate(&table.path, name).is_ok());
        has_eyes(&header) || (numbers < MANY && (exists || series(&header) == Ok(None)))
    })
}

fn has_header(header: &Header) -> bool {
    header.has(PATH)
}

fn has_eyes(header: &Header) -> bool {
    EYES.iter().any(|aliases| header.has(aliases))
}

pub(super) fn read(path: &Path, notices: &mut Notices) -> Result<(Vec<SampleSource>, Labels)> {
    let table = Table::open(Source::open(path)?)?;
    let top = table.named(has_header).unwrap_or_else(|| table.shaped());
    let header = top.header();
    let require = |aliases| {
        header.require(aliases).map_err(|problem| format!("{problem}; {LAYOUT}")).in_file(path)
    };
    let (file, subject) = (require(PATH)?, header.find(SUBJECT).in_file(path)?);
    let eyes = if has_eyes(&header) {
        EYES.into_iter().map(require).collect::<Result<_>>()?
    } else {
        Vec::new()
    };
    let id = header.find(&["id"]).in_file(path)?.unwrap_or(file);
    let taken: Vec<_> = eyes.iter().copied().chain([file, id]).map(Some).chain([subject]).collect();
    let columns = LabelColumns::new(&header, Some(id), subject, &header.others(&taken));

    let (mut sources, mut labels) = (Vec::new(), columns.empty());
    table.read(
        &top,
        Shape::new(true, header.len()),
        notices,
        |rows| {
            let (mut sources, mut labels) = (Vec::new(), columns.empty());
            rows.each(|row| {
                columns.push(row, &mut labels)?;
                sources.push(SampleSource {
                    path: locate(path, &row.field(file).text())?,
                    eyes: read_eyes(row, &eyes)?,
                });
                Ok(())
            })?;
            Ok((sources, labels))
        },
        |(more_sources, more_labels)| {
            sources.extend(more_sources);
            labels.append(more_labels).in_file(path)
        },
    )?;
    check_sides(&sources).in_file(path)?;
    check_repeats(path, &mut labels, notices)?;
    Ok((sources, labels))
}

/// A manifest made on Windows has backslashes.
fn locate(manifest: &Path, name: &str) -> Checked<PathBuf> {
    let folder = manifest.parent().unwrap_or(Path::new(""));
    let found = [folder.join(name), folder.join(name.replace('\\', "/"))]
        .into_iter()
        .find(|path| path.is_file());
    found.ok_or_else(|| {
        format!("there is no file {}; paths are relative to the manifest", quote(name))
    })
}

fn read_eyes(row: &mut Row<'_, '_>, columns: &[usize]) -> Checked<Option<Eyes>> {
    let mut marks = [f64::NAN; 4];
    for (mark, &column) in marks.iter_mut().zip(columns) {
        *mark = row.number(column)?;
    }
    if marks.iter().all(|mark| mark.is_nan()) {
        Ok(None)
    } else if marks.iter().all(|mark| mark.is_finite()) {
        Ok(Some(Eyes::from_array(marks)))
    } else {
        Err("the eyes need all four numbers, or none".to_owned())
    }
}

/// A single picture may be upside down. When most are, the columns mean the person's own left.
fn check_sides(sources: &[SampleSource]) -> Checked {
    let marked = || sources.iter().filter_map(|source| source.eyes);
    let swapped = marked()
        .filter(|eyes| eyes.left.x - eyes.right.x > (eyes.left.y - eyes.right.y).abs())
        .count();
    if 2 * swapped > marked().count() {
        return Err("left_x is greater than right_x on most rows; `left` is the eye on the image's left, so swap the columns' names".to_owned());
    }
    Ok(())
}

/// An image may be in several sets, but it has one subject.
fn check_repeats(path: &Path, labels: &mut Labels, notices: &mut Notices) -> Result<()> {
    let repeats = RowIndex::new(labels.ids()).repeats;
    let none = Names::default();
    let (ids, subjects) =
        (labels.ids.as_ref().unwrap_or(&none), labels.subjects.as_ref().unwrap_or(&none));
    if let Some(&[a, b]) = repeats.iter().find(|&&[a, b]| subjects.get(a) != subjects.get(b)) {
        return Err(Error::content(
            path,
            two_subjects(ids.get(a), subjects.get(a), subjects.get(b)),
        ));
    }
    let alike = repeats
        .iter()
        .filter(|&&[a, b]| labels.columns.iter().all(|(_, values)| values.get(a) == values.get(b)));
    notices.list(
        path,
        "rows that repeat an earlier row's image, each kept as a sample",
        alike.map(|&[row, _]| ids.get(row)),
    );
    Ok(())
}

/// Writes a manifest that [`read_samples`](crate::read_samples) reads back. The paths of files
/// below the manifest's folder are relative to it, and the others are absolute.
pub fn write_manifest(path: &Path, samples: &Samples) -> Result<()> {
    let absolute =
        |path: &Path| std::path::absolute(path).map_err(|cause| Error::read(path, cause));
    let folder = absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
    let extra = samples.labels.columns();
    let mut columns = vec![("path", Kind::Text), ("subject", Kind::Text)];
    columns.extend(extra.iter().map(|(name, _)| (name.as_str(), Kind::Text)));
    columns.extend(["left_x", "left_y", "right_x", "right_y"].map(|name| (name, Kind::Number)));
    let mut writer = RowWriter::create(Some(path), &columns)?;
    for (row, source) in samples.sources.iter().enumerate() {
        let file = absolute(&source.path)?;
        let file = if path == "-" {
            file.to_string_lossy().into_owned()
        } else {
            folder::id_below(&folder, &file)
        };
        let mut cells =
            vec![Cell::Text(&file), samples.labels.subject(row).map_or(Cell::Empty, Cell::Text)];
        cells.extend(extra.iter().map(|(_, values)| Cell::Text(values.get(row))));
        cells.extend(source.eyes.map_or([f64::NAN; 4], Eyes::to_array).map(Cell::Number));
        writer.row(&cells)?;
    }
    writer.finish().map(drop)
}
