//! A cell of a table, read as text or as a number.

use std::borrow::Cow;

use super::split::Separator;
use crate::error::{Checked, quote};
use crate::id;

/// A cell as its file has it. Nothing is decoded until it is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Field<'a> {
    /// From a text file.
    Plain(&'a str),
    /// From between quotes, with inner quotes still doubled.
    Escaped(&'a str),
    /// From a format that keeps text as it is.
    Exact(&'a str),
    Integer(i64),
    /// The bits of an `f64`.
    Float(u64),
}

impl<'a> Field<'a> {
    pub const EMPTY: Self = Self::Plain("");

    pub fn is_empty(self) -> bool {
        matches!(self, Self::Plain(text) | Self::Exact(text) if text.trim_start().is_empty())
    }

    /// The text, without padding or the apostrophe that guards it from spreadsheets.
    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Plain(text) => id::unguarded(text.trim()).into(),
            Self::Escaped(text) => id::unguarded(text.trim()).replace("\"\"", "\"").into(),
            Self::Exact(text) => text.trim().into(),
            Self::Integer(value) => value.to_string().into(),
            Self::Float(bits) if f64::from_bits(bits).is_nan() => "".into(),
            Self::Float(bits) => f64::from_bits(bits).to_string().into(),
        }
    }

    pub fn id(self) -> Checked<Cow<'a, str>> {
        id::composed(self.text())
    }
}

/// Spellings of a missing number, besides `nan`.
const MISSING: [&str; 7] = ["", "na", "n/a", "#n/a", "<na>", "null", "none"];

/// A number with a decimal point or comma; NaN if it is marked as missing.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    if MISSING.iter().any(|missing| text.eq_ignore_ascii_case(missing)) {
        return Some(f64::NAN);
    }
    fast_float2::parse(text.replace(',', ".").replace('−', "-")).ok()
}

/// A number such as `-0.123456` that ends its line, and its length. Up to 15 digits and their power
/// of ten are both exact in an `f64`, so one division rounds correctly. The sign takes no branch,
/// which on real scores is most of the gain over the general parser.
#[inline(always)]
fn short_decimal(text: &[u8]) -> Option<(f64, usize)> {
    const POWERS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let negative = *text.first()? == b'-';
    let window: &[u8; 17] = text[usize::from(negative)..].first_chunk()?;
    let (mut digits, mut point) = (0i64, None);
    for (at, &byte) in window.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' if point.is_none() && at > 0 => point = Some(at + 1),
            b'\n' | b'\r' => {
                let size = digits as f64 / POWERS[at - point?];
                return Some((
                    f64::from_bits(size.to_bits() | u64::from(negative) << 63),
                    at + usize::from(negative),
                ));
            }
            _ => break,
        }
    }
    None
}

/// Whether the text is a number that no one would take for an id.
pub(crate) fn is_fraction(text: &str) -> bool {
    (text.contains(['.', ',']) || text.contains("e-")) && parse_number(text).is_some()
}

/// Reads numbers, and keeps the first line of each way of writing them. Only the whole file can
/// tell a decimal mark from a thousands separator.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Numbers {
    point: Option<u64>,
    comma: Option<u64>,
    /// A comma as in `1,234`.
    doubtful_comma: Option<u64>,
}

impl Numbers {
    #[inline]
    pub fn read(&mut self, field: Field<'_>, line: u64) -> Checked<f64> {
        match field {
            Field::Plain(text) if self.point.is_some() || !text.contains('.') => {
                fast_float2::parse(text).or_else(|_| self.read_text(field, line))
            }
            Field::Integer(value) => Ok(value as f64),
            Field::Float(bits) => Ok(f64::from_bits(bits)),
            _ => self.read_text(field, line),
        }
    }

    /// A plain number that is the rest of its line, and the text after that line.
    #[inline(always)]
    pub fn read_last<'t>(&self, text: &'t [u8]) -> Option<(f64, &'t [u8])> {
        let (number, length) =
            short_decimal(text).or_else(|| fast_float2::parse_partial(text).ok())?;
        let (digits, [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..]) =
            text.split_at_checked(length)?
        else {
            return None;
        };
        (self.point.is_some() || !digits.contains(&b'.')).then_some((number, rest))
    }

    #[cold]
    fn read_text(&mut self, field: Field<'_>, line: u64) -> Checked<f64> {
        let text = field.text();
        let number = parse_number(&text).ok_or_else(|| {
            let digits: String =
                text.chars().filter(|&c| !c.is_whitespace() && !".,'’".contains(c)).collect();
            let cure = match digits.parse::<i128>() {
                Ok(_) => "save the file without thousands separators",
                Err(_) => "a missing one may be empty, `nan` or `NA`",
            };
            format!("{} is not a number; {cure}", quote(&text))
        })?;
        let could_be_thousands = |whole: &str, rest: &str| {
            let whole = whole.trim_start_matches(['-', '+', '−']);
            rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0')
        };
        let first = match text.split_once(',') {
            Some((whole, rest)) if could_be_thousands(whole, rest) => &mut self.doubtful_comma,
            Some(_) => &mut self.comma,
            None if text.contains('.') => &mut self.point,
            None => return Ok(number),
        };
        first.get_or_insert(line);
        Ok(number)
    }

    /// Adds what a later part of the file held.
    pub fn extend(&mut self, later: Self) {
        self.point = self.point.or(later.point);
        self.comma = self.comma.or(later.comma);
        self.doubtful_comma = self.doubtful_comma.or(later.doubtful_comma);
    }

    /// The line and the problem, if the file's numbers have two readings.
    pub fn ambiguity(self, separator: Separator) -> Option<(u64, String)> {
        match (self.point, self.comma, self.doubtful_comma) {
            (Some(point), Some(line), _) | (Some(point), None, Some(line)) => Some((
                line,
                format!("a number here has a comma and one on line {point} has a point; use one decimal mark and no thousands separators"),
            )),
            (None, None, Some(line)) if separator != Separator::Byte(b';') => Some((
                line,
                "the comma in a number such as 1,234 could be a decimal mark or a thousands separator; save the file with decimal points and no separators".to_owned(),
            )),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 4000, ..ProptestConfig::default() })]

        #[test]
        fn the_last_number_is_read_as_the_standard_library_reads_it(number in "-?[0-9]{0,9}[.]?[0-9]{0,12}(e-3|[.]1)?") {
            let text = format!("{number}\n{:20}", "");
            let found = Numbers { point: Some(1), ..Numbers::default() }.read_last(text.as_bytes());
            prop_assert_eq!(found.map(|(value, rest)| (value.to_bits(), rest.len())), number.parse().ok().map(|value: f64| (value.to_bits(), 20)));
        }
    }
}
