//! Rows as Parquet, a row group at a time.

use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use super::{Cell, Kind, Output};

const GROUP_ROWS: usize = 1 << 17;

enum Values {
    Text(Vec<ByteArray>),
    Number(Vec<f64>),
    Count(Vec<i64>),
}

pub(super) struct ParquetRows {
    file: SerializedFileWriter<Output>,
    /// Each column's values, and for each row 1 if it has a value.
    columns: Vec<(Values, Vec<i16>)>,
    rows: usize,
}

impl ParquetRows {
    pub fn new(output: Output, columns: &[(&str, Kind)]) -> Result<Self> {
        let column = |&(name, kind): &(&str, Kind)| {
            let (physical, logical, values) = match kind {
                Kind::Text => {
                    (Physical::BYTE_ARRAY, Some(LogicalType::String), Values::Text(Vec::new()))
                }
                Kind::Number => (Physical::DOUBLE, None, Values::Number(Vec::new())),
                Kind::Count => (Physical::INT64, None, Values::Count(Vec::new())),
            };
            let field = Type::primitive_type_builder(name, physical).with_logical_type(logical);
            Ok((
                Arc::new(field.with_repetition(Repetition::OPTIONAL).build()?),
                (values, Vec::new()),
            ))
        };
        let (fields, columns) = columns.iter().map(column).collect::<Result<(Vec<_>, Vec<_>)>>()?;
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        Ok(Self {
            file: SerializedFileWriter::new(output, schema.into(), properties.into())?,
            columns,
            rows: 0,
        })
    }

    pub fn row(&mut self, cells: &[Cell<'_>]) -> Result<()> {
        for ((values, present), cell) in self.columns.iter_mut().zip(cells) {
            match (values, cell.or_empty()) {
                (Values::Text(values), Cell::Text(text)) => values.push(text.into()),
                (Values::Number(values), Cell::Number(number)) => values.push(number),
                (Values::Count(values), Cell::Count(count)) => values.push(count as i64),
                (_, Cell::Empty) => {}
                _ => {
                    return Err(ParquetError::General(format!(
                        "{cell:?} is not of its column's kind"
                    )));
                }
            }
            present.push((cell.or_empty() != Cell::Empty).into());
        }
        self.rows += 1;
        if self.rows == GROUP_ROWS { self.write_group() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Output> {
        self.write_group()?;
        self.file.into_inner()
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for (values, present) in &mut self.columns {
            let Some(mut column) = group.next_column()? else { break };
            let present = std::mem::take(present);
            match values {
                Values::Text(values) => column.typed::<ByteArrayType>().write_batch(
                    &std::mem::take(values),
                    Some(&present),
                    None,
                ),
                Values::Number(values) => column.typed::<DoubleType>().write_batch(
                    &std::mem::take(values),
                    Some(&present),
                    None,
                ),
                Values::Count(values) => column.typed::<Int64Type>().write_batch(
                    &std::mem::take(values),
                    Some(&present),
                    None,
                ),
            }?;
            column.close()?;
        }
        self.rows = 0;
        group.close().map(drop)
    }
}
