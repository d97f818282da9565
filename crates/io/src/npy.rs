//! NumPy arrays of one or two dimensions.

use std::ops::Range;
use std::path::Path;

use half::f16;
use npyz::{DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar, TypeStr, WriterBuilder};
use rankcast_core::{Cells, Vectors};

use crate::error::Checked;
use crate::source::Bytes;
use crate::write::Output;
use crate::{Error, Result, limits};

/// The longest header that is parsed. NumPy writes 128 bytes for a matrix.
const HEADER_BYTES: usize = 4096;

/// A matrix whose header has been checked against its file. One dimension is one row.
pub(crate) struct Array {
    pub rows: usize,
    pub columns: usize,
    header: NpyHeader,
    element: TypeStr,
    bytes: Bytes,
    data: Range<usize>,
}

impl Array {
    pub fn parse(bytes: Bytes) -> Checked<Self> {
        screen_header(&bytes)?;
        let mut rest = &bytes[..];
        let header = NpyHeader::from_reader(&mut rest)
            .map_err(|_| "the .npy header is damaged; save the array again with numpy.save")?;
        let numeric = |element: &TypeStr| {
            matches!(element.type_char(), TypeChar::Float | TypeChar::Int | TypeChar::Uint)
        };
        let element = match header.dtype() {
            DType::Plain(element) if numeric(&element) => element,
            _ => return Err(NOT_NUMBERS.to_owned()),
        };
        let (rows, columns) = match *header.shape() {
            [columns] => (1, columns),
            [rows, columns] | [rows, 1, columns] => (rows, columns),
            ref shape => {
                return Err(format!(
                    "the array has the shape {shape:?}; save a matrix with a row a sample"
                ));
            }
        };
        if rows == 0 || columns == 0 {
            return Err(format!("the array is empty ({rows} x {columns})"));
        }
        let claimed = (rows * columns).saturating_mul(element.size_field());
        if claimed != rest.len() as u64 {
            return Err(format!(
                "the header claims {rows} x {columns} numbers in {claimed} bytes, but the file holds {}; it is cut short, or more than one array",
                rest.len()
            ));
        }
        limits::check("rows", rows as usize, limits::SAMPLES)?;
        let data = bytes.len() - rest.len()..bytes.len();
        Ok(Self { rows: rows as usize, columns: columns as usize, header, element, bytes, data })
    }

    /// Single precision. A file of `f32` in C order is used where it lies.
    pub fn into_vectors(self) -> Checked<Vectors> {
        let columns = self.columns;
        let native = self.element.to_string() == "<f4" && cfg!(target_endian = "little");
        let aligned = bytemuck::try_cast_slice::<_, f32>(&self.bytes[self.data.clone()]).is_ok();
        let vectors = if native && aligned && self.header.order() == Order::C {
            Vectors::new(InPlace(self.bytes, self.data), columns)
        } else {
            Vectors::new(self.numbers(|number| number as f32)?, columns)
        };
        vectors.map_err(|error| error.to_string())
    }

    /// Scores, with no loss of precision that could make a tie.
    pub fn into_cells(self) -> Checked<Cells> {
        match (self.element.type_char(), self.element.size_field()) {
            (TypeChar::Float, 4) | (_, 1 | 2) => self.into_vectors().map(Cells::Single),
            _ => self.numbers(|number| number).map(Cells::Double),
        }
    }

    /// The elements in row-major order, converted.
    pub fn numbers<T: Copy + Default>(&self, convert: impl Fn(f64) -> T) -> Checked<Vec<T>> {
        match (self.element.type_char(), self.element.size_field()) {
            (TypeChar::Float, 2) => self.decode(|value: f16| convert(value.into())),
            (TypeChar::Float, 4) => self.decode(|value: f32| convert(value.into())),
            (TypeChar::Float, 8) => self.decode(convert),
            (TypeChar::Int, 1) => self.decode(|value: i8| convert(value.into())),
            (TypeChar::Int, 2) => self.decode(|value: i16| convert(value.into())),
            (TypeChar::Int, 4) => self.decode(|value: i32| convert(value.into())),
            (TypeChar::Int, 8) => self.decode(|value: i64| convert(value as f64)),
            (TypeChar::Uint, 1) => self.decode(|value: u8| convert(value.into())),
            (TypeChar::Uint, 2) => self.decode(|value: u16| convert(value.into())),
            (TypeChar::Uint, 4) => self.decode(|value: u32| convert(value.into())),
            (TypeChar::Uint, 8) => self.decode(|value: u64| convert(value as f64)),
            _ => Err(NOT_NUMBERS.to_owned()),
        }
    }

    /// The elements in row-major order, exactly, if they are integers.
    pub fn integers(&self) -> Checked<Vec<i64>> {
        match (self.element.type_char(), self.element.size_field()) {
            (TypeChar::Float, _) => {
                Err("the ids are not integers; are D and I swapped?".to_owned())
            }
            (TypeChar::Int, 8) => self.decode(|value: i64| value),
            (TypeChar::Uint, 8) => self.decode(u64::cast_signed),
            _ => self.numbers(|number| number as i64),
        }
    }

    fn decode<E: Deserialize, T: Copy + Default>(
        &self,
        convert: impl Fn(E) -> T,
    ) -> Checked<Vec<T>> {
        limits::check(
            "numbers to convert; save them as float32 in C order",
            self.rows * self.columns,
            limits::NUMBERS,
        )?;
        let file = NpyFile::with_header(self.header.clone(), &self.bytes[self.data.clone()]);
        let elements = file.data::<E>().map_err(|error| error.to_string())?;
        let mut values = vec![T::default(); self.rows * self.columns];
        let by_column = self.header.order() == Order::Fortran;
        for (index, element) in elements.enumerate() {
            let at = if by_column {
                index % self.rows * self.columns + index / self.rows
            } else {
                index
            };
            values[at] = convert(element.map_err(|error| error.to_string())?);
        }
        Ok(values)
    }
}

const NOT_NUMBERS: &str = "the array does not hold plain numbers; save it as float32";

/// Refuses the headers on which the parser would take unbounded memory or time, or overflow.
fn screen_header(bytes: &[u8]) -> Checked {
    let (length, rest) = match *bytes {
        [0x93, _, _, _, _, _, 1, _, a, b, ref rest @ ..] => {
            (u32::from_le_bytes([a, b, 0, 0]), rest)
        }
        [0x93, _, _, _, _, _, _, _, a, b, c, d, ref rest @ ..] => {
            (u32::from_le_bytes([a, b, c, d]), rest)
        }
        _ => return Err("this is not a .npy file; write it with numpy.save".to_owned()),
    };
    limits::check("bytes in the .npy header", length as usize, HEADER_BYTES)?;
    let text = String::from_utf8_lossy(
        rest.get(..length as usize).ok_or("the file is cut short in its header")?,
    );
    if text.matches(['(', '[', '{']).count() != 2 {
        return Err(NOT_NUMBERS.to_owned());
    }
    let shape = text.split_once('(').and_then(|(_, rest)| rest.split_once(')'));
    let count = shape.and_then(|(shape, _)| {
        let mut sides = shape.split(',').map(str::trim).filter(|side| !side.is_empty());
        sides.try_fold(1u64, |count, side| count.checked_mul(side.parse::<u64>().ok()?.max(1)))
    });
    count.map(drop).ok_or_else(|| "the header claims a shape that no file can hold".to_owned())
}

/// Bytes that were found to be aligned `f32`.
struct InPlace(Bytes, Range<usize>);

impl AsRef<[f32]> for InPlace {
    fn as_ref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0[self.1.clone()])
    }
}

/// Writes a matrix as `.npy` (`f32`, C order). A failure leaves an older file whole.
pub fn write_npy(path: &Path, matrix: &Vectors) -> Result<()> {
    let mut output = Output::create(path)?;
    let mut write = || {
        let shape = [matrix.len() as u64, matrix.dimension() as u64];
        let options = npyz::WriteOptions::<f32>::new().default_dtype().shape(&shape);
        let mut writer = options.writer(std::io::BufWriter::new(&mut output)).begin_nd()?;
        writer.extend(matrix.values().iter().copied())?;
        writer.finish()
    };
    write().map_err(|cause| Error::write(path, cause))?;
    output.finish()
}
