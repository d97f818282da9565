//! JSON lines: an object a row. The first object names the columns.

use serde_json::{Map, Value as Json};

use super::batch::{Batch, Batches, Value, spread};
use super::text::TextReader;
use crate::error::{Checked, quote};
use crate::{Error, Result, limits};

pub(super) struct JsonLines {
    reader: TextReader,
    /// Each key, with its length if it holds lists.
    columns: Vec<(String, Option<usize>)>,
}

impl JsonLines {
    pub fn new(mut reader: TextReader) -> Result<Self> {
        let first = object(reader.top()?.trim_start().lines().next().unwrap_or_default());
        let first = first.map_err(|problem| Error::at(&reader.path, 1, problem))?;
        let columns: Vec<_> =
            first.into_iter().map(|(key, value)| (key, value.as_array().map(Vec::len))).collect();
        let width = columns.iter().map(|(_, length)| length.unwrap_or(1)).sum();
        let longest = columns.iter().map(|(key, _)| key.len()).max().unwrap_or(0);
        limits::check("columns", width, limits::DIMENSIONS + 64)
            .and(limits::check("bytes in a key", longest, 256))
            .map_err(|problem| Error::at(&reader.path, 1, problem))?;
        Ok(Self { reader, columns })
    }

    fn push(&self, line: &str, batch: &mut Batch) -> Checked {
        let row = object(line)?;
        if let Some(key) = row
            .keys()
            .find(|&key| self.columns.binary_search_by(|(known, _)| known.cmp(key)).is_err())
        {
            return Err(format!(
                "the key {} is not on the first line; give every line the same keys",
                quote(key)
            ));
        }
        for (key, length) in &self.columns {
            let cells = match (row.get(key), *length) {
                (Some(Json::Array(list)), Some(length)) if list.len() == length => &list[..],
                (Some(value), None) => std::slice::from_ref(value),
                (None, _) => {
                    return Err(format!(
                        "the key {} is missing; write null for no value",
                        quote(key)
                    ));
                }
                (_, Some(length)) => {
                    return Err(format!(
                        "{} is not a list of {length}, as it is on the first line",
                        quote(key)
                    ));
                }
            };
            for cell in cells {
                let value = match cell {
                    Json::Null => Value::Missing,
                    Json::String(text) => batch.text(text),
                    Json::Number(number) if let Some(whole) = number.as_i64() => {
                        Value::Integer(whole)
                    }
                    Json::Number(number) if number.is_f64() => {
                        Value::Float(number.as_f64().unwrap_or(f64::NAN))
                    }
                    other => batch.text(&other.to_string()),
                };
                batch.values.push(value);
            }
        }
        Ok(())
    }
}

impl Batches for JsonLines {
    fn names(&self) -> Vec<String> {
        self.columns.iter().flat_map(|(key, length)| spread(key, *length)).collect()
    }

    fn next(&mut self) -> Result<Option<Batch>> {
        let Some(block) = self.reader.block(None)? else { return Ok(None) };
        let refuse = |(line, problem)| Error::at(&self.reader.path, line, problem);
        let mut batch = Batch::default();
        for (line, text) in (block.line..).zip(block.text().map_err(refuse)?.lines()) {
            if !text.trim().is_empty() {
                self.push(text, &mut batch).map_err(|problem| refuse((line, problem)))?;
                batch.lines.push(line);
            }
        }
        Ok(Some(batch))
    }
}

fn object(line: &str) -> Checked<Map<String, Json>> {
    serde_json::from_str(line).map_err(|error| {
        format!("the line is not one JSON object (at column {}); write an object a line, with null for a missing number", error.column())
    })
}
