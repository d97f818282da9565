//! The matrices and masks of OpenBR and BEE.

use rankcast_core::Vectors;

use crate::error::Checked;
use crate::limits;

pub(super) const MATE: u8 = 0xff;
pub(super) const NON_MATE: u8 = 0x7f;
pub(super) const IGNORE: u8 = 0;

/// Row-major, a row a query.
pub(super) struct Bee<'a> {
    pub distance: bool,
    pub is_mask: bool,
    pub rows: usize,
    pub columns: usize,
    big_endian: bool,
    pub data: &'a [u8],
}

impl<'a> Bee<'a> {
    pub fn parse(bytes: &'a [u8]) -> Checked<Self> {
        const DAMAGED: &str = "this is not an OpenBR matrix: it must have `S2` or `D2`, two lines that name sigsets, and `MF rows columns`";
        let lines: Vec<_> = bytes.splitn(5, |&byte| byte == b'\n').collect();
        let [kind, _, _, sizes, data] = lines[..] else { return Err(DAMAGED.to_owned()) };
        let words: Vec<_> = sizes.splitn(4, |&byte| byte == b' ').collect();
        let (
            [kind @ (b'S' | b'D'), b'2'],
            &[&[b'M', element @ (b'F' | b'B')], rows, columns, order],
        ) = (kind.trim_ascii(), &words[..])
        else {
            return Err(DAMAGED.to_owned());
        };
        let big_endian = match order {
            [0x78, 0x56, 0x34, 0x12] => false,
            [0x12, 0x34, 0x56, 0x78] => true,
            _ => {
                return Err(
                    "line 4 does not end in the byte-order mark; was the file copied as text?"
                        .to_owned(),
                );
            }
        };
        let count = |word| {
            str::from_utf8(word)
                .ok()
                .and_then(|word| word.parse::<usize>().ok())
                .filter(|&count| count > 0)
                .ok_or(DAMAGED)
        };
        let (rows, columns, is_mask) = (count(rows)?, count(columns)?, element == b'B');
        let claimed = rows.saturating_mul(columns).saturating_mul(if is_mask { 1 } else { 4 });
        if claimed != data.len() {
            return Err(format!(
                "the header claims {rows} x {columns} cells in {claimed} bytes, but the file holds {}",
                data.len()
            ));
        }
        limits::check("rows or columns", rows.max(columns), limits::SAMPLES)?;
        limits::check("scores", rows * columns, limits::NUMBERS)?;
        Ok(Self { distance: *kind == b'D', is_mask, rows, columns, big_endian, data })
    }

    /// The scores. OpenBR writes the lowest `f32` for a comparison that failed.
    pub fn scores(&self, mask: Option<&Bee<'_>>) -> Checked<Vectors> {
        if self.is_mask {
            return Err(
                "this is a mask; give it as --probe-labels, and the .mtx as --scores".to_owned()
            );
        }
        let decode = if self.big_endian { f32::from_be_bytes } else { f32::from_le_bytes };
        let score = |(at, &bytes): (usize, &[u8; 4])| {
            let ignored = mask.is_some_and(|mask| mask.data.get(at) == Some(&IGNORE));
            Some(decode(bytes))
                .filter(|score| score.abs() < f32::MAX && !ignored)
                .unwrap_or(f32::NAN)
        };
        let scores: Vec<_> = self.data.as_chunks().0.iter().enumerate().map(score).collect();
        Vectors::new(scores, self.columns).map_err(|error| error.to_string())
    }
}
