//! Rows from a format whose cells have types.

use rankcast_core::Names;

use super::field::Field;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Value {
    Missing,
    /// An index into the batch's texts.
    Text(usize),
    Integer(i64),
    Float(f64),
}

/// Some rows, row-major.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub values: Vec<Value>,
    texts: Names,
    /// The line or row number of each row.
    pub lines: Vec<u64>,
}

impl Batch {
    pub fn text(&mut self, text: &str) -> Value {
        self.texts.push(text);
        Value::Text(self.texts.len() - 1)
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = Field<'_>> {
        let width = self.values.len() / self.lines.len().max(1);
        self.values.iter().skip(row * width).take(width).map(|&value| match value {
            Value::Missing => Field::EMPTY,
            Value::Text(index) => Field::Exact(self.texts.get(index)),
            Value::Integer(value) => Field::Integer(value),
            Value::Float(value) => Field::Float(value.to_bits()),
        })
    }
}

/// A file of typed rows. A column of lists is spread over as many columns as its first list has.
pub(crate) trait Batches: Send {
    fn names(&self) -> Vec<String>;

    fn next(&mut self) -> crate::Result<Option<Batch>>;
}

/// The column names that a list of `length` numbers is spread over.
pub(crate) fn spread(name: &str, length: Option<usize>) -> Vec<String> {
    length.map_or_else(
        || vec![name.to_owned()],
        |length| (0..length).map(|at| format!("{name}_{at}")).collect(),
    )
}
