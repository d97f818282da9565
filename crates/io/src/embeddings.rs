//! Embeddings: a row a sample.

use std::path::Path;

use rankcast_core::{Probes, Vectors};

use crate::error::{Checked, InFile};
use crate::grid::Grid;
use crate::labels::Labels;
use crate::notice::Notices;
use crate::npy::Array;
use crate::source::{Container, Source, extension};
use crate::table::Table;
use crate::{Error, Loaded, Result, limits};

/// Vectors, and who they are.
#[derive(Debug, Clone)]
pub struct Embeddings {
    /// A row a sample.
    pub vectors: Vectors,
    /// The id and any labels of each row.
    pub labels: Probes,
}

/// Reads `.npy`, `.fvecs`, CSV, JSON lines or Parquet, with the subjects of the file `labels`.
///
/// A `.npy` of `f32` in C order is mapped into memory and not copied. It must not be rewritten
/// while the vectors are in use.
pub fn read_embeddings(path: &Path, labels: Option<&Path>) -> Result<Loaded<Embeddings>> {
    let (source, mut notices) = (Source::open(path)?, Notices::default());
    let check =
        |dimension| limits::check("dimensions", dimension, limits::DIMENSIONS).in_file(path);
    let (vectors, own) = match source.container {
        Container::Zip => {
            return Err(Error::content(
                path,
                "this is an archive or a workbook; save the embeddings alone, with numpy.save or as CSV",
            ));
        }
        Container::Text if extension(path) == "fvecs" => {
            (fvecs(&source.into_bytes()?).in_file(path)?, None)
        }
        container if container == Container::Npy || extension(path) == "npy" => {
            let array = Array::parse(source.into_bytes()?).in_file(path)?;
            check(array.columns)?;
            (array.into_vectors().in_file(path)?, None)
        }
        _ => {
            let table = Table::open(source)?;
            let grid = Grid::of_embeddings(&table).in_file(path)?;
            check(grid.numbers.len())?;
            let (own, values) = grid.read(table, |number| number as f32, &mut notices)?;
            (Vectors::new(values, grid.numbers.len())?, Some(own))
        }
    };
    let own = own.unwrap_or_else(|| Labels::anonymous(vectors.len()));
    let labels = own.labelled_by(labels, &mut notices)?.into_probes()?;
    Ok(notices.around(Embeddings { vectors, labels }))
}

/// Each row is its dimension as a 32-bit integer and then its numbers, all little-endian.
fn fvecs(bytes: &[u8]) -> Checked<Vectors> {
    let (words, _) = bytes.as_chunks::<4>();
    let &first = words.first().ok_or("the file is empty")?;
    let dimension = u32::from_le_bytes(first) as usize;
    limits::check("dimensions", dimension, limits::DIMENSIONS)?;
    if !bytes.len().is_multiple_of(4 * (dimension + 1)) {
        return Err(format!(
            "{} bytes are not whole rows of {dimension} numbers; the file is cut short",
            bytes.len()
        ));
    }
    let rows = words.chunks_exact(dimension + 1);
    limits::check("rows", rows.len(), limits::SAMPLES)?;
    limits::check("numbers", rows.len() * dimension, limits::NUMBERS)?;
    let mut values = Vec::with_capacity(rows.len() * dimension);
    for (index, row) in rows.enumerate() {
        if row[0] != first {
            return Err(format!(
                "row {} has {} dimensions, and the first has {dimension}",
                index + 1,
                u32::from_le_bytes(row[0])
            ));
        }
        values.extend(row[1..].iter().copied().map(f32::from_le_bytes));
    }
    Vectors::new(values, dimension).map_err(|error| error.to_string())
}
