//! Parquet, a batch of rows at a time.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use half::f16;
use parquet::basic::{ConvertedType, LogicalType, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::batch::{Batch, Batches, Value, spread};
use crate::error::{Checked, InFile, quote};
use crate::source::Source;
use crate::{Error, Result, limits};

const BATCH_VALUES: usize = 1 << 17;

struct Column {
    index: usize,
    kind: ColumnDescPtr,
    /// The length of its lists, if it holds lists.
    length: Option<usize>,
}

pub(super) struct Parquet {
    path: PathBuf,
    file: SerializedFileReader<File>,
    columns: Vec<Column>,
    readers: Vec<ColumnReader>,
    next_group: usize,
    rows: u64,
}

impl Parquet {
    pub fn new(source: Source) -> Result<Self> {
        let path = source.path.clone();
        let file = source.into_file()?;
        let size = file.metadata().map_err(|cause| Error::read(&path, cause))?.len();
        let (file, columns) = contained(|| open(file, size)).in_file(&path)?;
        Ok(Self { path, file, columns, readers: Vec::new(), next_group: 0, rows: 0 })
    }

    fn batch(&mut self) -> Checked<Option<Batch>> {
        let width: usize = self.columns.iter().map(|column| column.length.unwrap_or(1)).sum();
        loop {
            let (mut batch, mut start) = (Batch::default(), 0);
            for (column, reader) in self.columns.iter().zip(&mut self.readers) {
                let cells =
                    read_cells(reader, &column.kind, (BATCH_VALUES / width).max(1), &mut batch)?;
                if start == 0 {
                    batch.lines = (self.rows + 1..).take(cells.starts.len()).collect();
                    batch.values = vec![Value::Missing; batch.lines.len() * width];
                } else if cells.starts.len() != batch.lines.len() {
                    return Err(damaged("its columns differ in length"));
                }
                let length = column.length.unwrap_or(1);
                for (row, list) in cells.lists().enumerate() {
                    if list.len() == length {
                        batch.values[row * width + start..][..length].copy_from_slice(list);
                    } else if !matches!(list, [Value::Missing]) {
                        let (name, line) = (quote(name(&column.kind)), batch.lines[row]);
                        return Err(format!(
                            "row {line}: {name} has {} numbers, and the rows before have {length}",
                            list.len()
                        ));
                    }
                }
                start += length;
            }
            self.rows += batch.lines.len() as u64;
            if !batch.lines.is_empty() {
                return Ok(Some(batch));
            }
            if self.next_group == self.file.num_row_groups() {
                return Ok(None);
            }
            let group = self.file.get_row_group(self.next_group).map_err(damaged)?;
            let readers = self.columns.iter().map(|column| group.get_column_reader(column.index));
            self.readers = readers.collect::<Result<_, _>>().map_err(damaged)?;
            self.next_group += 1;
        }
    }
}

impl Batches for Parquet {
    fn names(&self) -> Vec<String> {
        self.columns.iter().flat_map(|column| spread(name(&column.kind), column.length)).collect()
    }

    fn next(&mut self) -> Result<Option<Batch>> {
        contained(|| self.batch()).in_file(&self.path)
    }
}

/// Checks the sizes that the file claims, and finds its columns of text, numbers and lists.
fn open(file: File, size: u64) -> Checked<(SerializedFileReader<File>, Vec<Column>)> {
    let file = SerializedFileReader::new(file).map_err(damaged)?;
    let chunks = || file.metadata().row_groups().iter().flat_map(|group| group.columns());
    let total = |part: fn(&parquet::file::metadata::ColumnChunkMetaData) -> i64| {
        chunks().fold(0u64, |sum, chunk| sum.saturating_add(part(chunk).cast_unsigned()))
    };
    if total(|chunk| chunk.compressed_size()) > size {
        return Err(damaged("it claims more data than it holds"));
    }
    // Runs of one value take no room even before compression, so the values count as bytes too.
    limits::check_expansion(
        size,
        total(|chunk| chunk.uncompressed_size()).max(total(|chunk| chunk.num_values())),
    )?;
    let mut columns = Vec::new();
    for (index, kind) in file.metadata().file_metadata().schema_descr().columns().iter().enumerate()
    {
        let length = match kind.max_rep_level() {
            0 if kind.path().parts().len() == 1 => None,
            1 if kind.physical_type() != Type::BYTE_ARRAY => Some(list_length(&file, index, kind)?),
            _ => continue,
        };
        limits::check(
            "bytes in a column's name",
            name(kind).len(),
            if length.is_some() { 256 } else { limits::ID_BYTES },
        )?;
        columns.push(Column { index, kind: kind.clone(), length });
    }
    limits::check(
        "columns",
        columns.iter().map(|column| column.length.unwrap_or(1)).sum(),
        limits::COLUMNS,
    )?;
    Ok((file, columns))
}

/// The length of a column's first list that is not null.
fn list_length(
    file: &SerializedFileReader<File>,
    index: usize,
    kind: &ColumnDescriptor,
) -> Checked<usize> {
    for group in 0..file.num_row_groups() {
        let mut reader = file
            .get_row_group(group)
            .and_then(|group| group.get_column_reader(index))
            .map_err(damaged)?;
        loop {
            match read_cells(&mut reader, kind, 1, &mut Batch::default())?.values[..] {
                [] => break,
                [Value::Missing] => {}
                ref list => {
                    return limits::check("dimensions", list.len(), limits::DIMENSIONS)
                        .map(|()| list.len());
                }
            }
        }
    }
    Ok(1)
}

/// A column's values in some rows, and where each row starts.
struct Cells {
    values: Vec<Value>,
    starts: Vec<usize>,
}

impl Cells {
    fn lists(&self) -> impl Iterator<Item = &[Value]> {
        let ends = self.starts.iter().copied().skip(1).chain([self.values.len()]);
        self.starts.iter().zip(ends).map(|(&start, end)| &self.values[start..end])
    }
}

fn read_cells(
    reader: &mut ColumnReader,
    kind: &ColumnDescriptor,
    rows: usize,
    batch: &mut Batch,
) -> Checked<Cells> {
    let decimal = kind.converted_type() == ConvertedType::DECIMAL;
    let whole = |value: i128, batch: &mut Batch| match i64::try_from(value) {
        _ if decimal && kind.type_scale() > 0 => {
            Value::Float(value as f64 / 10f64.powi(kind.type_scale()))
        }
        Ok(value) => Value::Integer(value),
        Err(_) => batch.text(&value.to_string()),
    };
    let unsigned = matches!(kind.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
    let half = matches!(kind.logical_type_ref(), Some(LogicalType::Float16));
    let bytes = |bytes: &[u8], batch: &mut Batch| match *bytes {
        [low, high] if half => Value::Float(f16::from_le_bytes([low, high]).into()),
        [first, ref rest @ ..] if decimal && rest.len() < 16 => whole(
            rest.iter().fold(first.cast_signed().into(), |value: i128, &byte| {
                value << 8 | i128::from(byte)
            }),
            batch,
        ),
        _ => match str::from_utf8(bytes) {
            Ok(text) if kind.physical_type() == Type::BYTE_ARRAY => batch.text(text),
            _ => batch.text(
                &bytes
                    .iter()
                    .take(limits::ID_BYTES)
                    .map(|byte| format!("{byte:02x}"))
                    .collect::<String>(),
            ),
        },
    };
    match reader {
        ColumnReader::BoolColumnReader(reader) => {
            typed(reader, kind, rows, |&value| Value::Integer(value.into()))
        }
        ColumnReader::Int32ColumnReader(reader) => typed(reader, kind, rows, |&value| {
            whole(if unsigned { value.cast_unsigned().into() } else { value.into() }, batch)
        }),
        ColumnReader::Int64ColumnReader(reader) => typed(reader, kind, rows, |&value| {
            whole(if unsigned { value.cast_unsigned().into() } else { value.into() }, batch)
        }),
        ColumnReader::Int96ColumnReader(reader) => {
            typed(reader, kind, rows, |time| Value::Integer(time.to_millis()))
        }
        ColumnReader::FloatColumnReader(reader) => {
            typed(reader, kind, rows, |&value| Value::Float(value.into()))
        }
        ColumnReader::DoubleColumnReader(reader) => {
            typed(reader, kind, rows, |&value| Value::Float(value))
        }
        ColumnReader::ByteArrayColumnReader(reader) => {
            typed(reader, kind, rows, |value| bytes(value.data(), batch))
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            typed(reader, kind, rows, |value| bytes(value.data(), batch))
        }
    }
    .map_err(damaged)
}

fn typed<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    kind: &ColumnDescriptor,
    rows: usize,
    convert: impl FnMut(&T::T) -> Value,
) -> Result<Cells, ParquetError> {
    let (mut defined, mut repeated, mut present) = (Vec::new(), Vec::new(), Vec::new());
    let (_, _, levels) =
        reader.read_records(rows, Some(&mut defined), Some(&mut repeated), &mut present)?;
    let mut present = present.iter().map(convert);
    let value = |level: usize| match defined.get(level) {
        Some(&depth) if depth < kind.max_def_level() => Value::Missing,
        _ => present.next().unwrap_or(Value::Missing),
    };
    let starts = (0..levels).filter(|&level| repeated.get(level).is_none_or(|&depth| depth == 0));
    Ok(Cells { values: (0..levels).map(value).collect(), starts: starts.collect() })
}

fn name(kind: &ColumnDescriptor) -> &str {
    kind.path().parts().first().map_or("", String::as_str)
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!(
        "the Parquet file is damaged, or compressed with other than Snappy, gzip, LZ4 or Zstandard ({cause})"
    )
}

/// The Parquet library panics on some damaged files.
fn contained<T>(read: impl FnOnce() -> Checked<T>) -> Checked<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(damaged("it could not be decoded")))
}
