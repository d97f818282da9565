//! Tables and their cells.

use crate::number;

/// Rows of cells under a header. A column that holds a number is aligned to the right.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
    pub(crate) note: Option<String>,
}

impl Table {
    /// A table with these column names and no row.
    pub fn new(header: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Adds a row. A short one is filled with empty cells, and a long one adds unnamed columns.
    #[must_use]
    pub fn row(mut self, cells: impl IntoIterator<Item: Into<Cell>>) -> Self {
        let mut row: Vec<_> = cells.into_iter().map(Into::into).collect();
        if row.len() > self.header.len() {
            self.header.resize(row.len(), String::new());
            self.rows.iter_mut().for_each(|above| above.resize(row.len(), Cell::default()));
        }
        row.resize(self.header.len(), Cell::default());
        self.rows.push(row);
        self
    }

    /// Adds several rows.
    #[must_use]
    pub fn rows(self, rows: impl IntoIterator<Item: IntoIterator<Item: Into<Cell>>>) -> Self {
        rows.into_iter().fold(self, Self::row)
    }

    /// Sets a line of small print under the table, which every output shows.
    #[must_use]
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// About how many characters a row takes if the names of the columns may wrap.
    pub(crate) fn width(&self) -> usize {
        let length = |text: &str| text.chars().count();
        let of_column = |(column, name): (usize, &String)| {
            let of_cell = |cell: &Cell| length(&cell.text) + cell.aside_length();
            let cells = self.rows.iter().map(|row| of_cell(&row[column]));
            cells.chain(name.split(' ').map(length)).max().unwrap_or(0) + 3
        };
        self.header.iter().enumerate().map(of_column).sum()
    }

    /// For each column, the characters of its longest aside.
    pub(crate) fn aside_lengths(&self) -> Vec<usize> {
        let longest = |column: usize| self.rows.iter().map(|row| row[column].aside_length()).max();
        (0..self.header.len()).map(|column| longest(column).unwrap_or(0)).collect()
    }

    /// For each column, whether it holds a number.
    pub(crate) fn numeric(&self) -> Vec<bool> {
        let holds_number = |column: usize| self.rows.iter().any(|row| row[column].is_number());
        (0..self.header.len()).map(holds_number).collect()
    }
}

/// How a number is written, and so its interval.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Format {
    Percent,
    Decimal(usize),
    Significant(usize),
}

/// A text or a number, perhaps with its interval. Text converts with `into`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cell {
    pub(crate) text: String,
    pub(crate) aside: Option<String>,
    pub(crate) strong: bool,
    format: Option<Format>,
}

impl Cell {
    fn number(text: Option<String>, format: Format) -> Self {
        let text = text.unwrap_or_else(|| number::UNDEFINED.to_owned());
        Self { text, format: Some(format), ..Self::default() }
    }

    /// A count: `12,345`.
    pub fn count(count: usize) -> Self {
        Self::number(Some(number::count(count)), Format::Decimal(0))
    }

    /// A measured share as a percentage; `n/a` for `None` or NaN.
    pub fn percent(share: impl Into<Option<f64>>) -> Self {
        Self::number(share.into().map(number::percent), Format::Percent)
    }

    /// A chosen share, with no more decimals than it has: `5%`.
    pub fn level(share: f64) -> Self {
        Self::number(Some(number::level(share)), Format::Percent)
    }

    /// A number with a fixed count of decimals.
    pub fn decimal(value: impl Into<Option<f64>>, places: usize) -> Self {
        let text = value.into().map(|value| number::decimal(value, places));
        Self::number(text, Format::Decimal(places))
    }

    /// A probability to three decimals, which is never rounded to a certainty: `>0.999`.
    pub fn probability(probability: f64) -> Self {
        let text = match probability {
            ..0.001 if probability > 0.0 => "<0.001".to_owned(),
            _ if probability > 0.999 => ">0.999".to_owned(),
            _ => number::decimal(probability, 3),
        };
        Self::number(Some(text), Format::Decimal(3))
    }

    /// A score or a threshold, whose scale is unknown, to six significant digits.
    pub fn score(value: impl Into<Option<f64>>) -> Self {
        Self::number(
            value.into().map(|value| number::significant(value, 6)),
            Format::Significant(6),
        )
    }

    /// Adds an interval, if there is one, in the cell's own format: `64.0% (60.0–68.0)`.
    #[must_use]
    pub fn within(self, interval: impl Into<Option<[f64; 2]>>) -> Self {
        let Some(limits) = interval.into().filter(|limits| limits.iter().all(|x| x.is_finite()))
        else {
            return self;
        };
        let [low, high] = limits.map(|limit| match self.format {
            Some(Format::Percent) => number::decimal(100.0 * limit, number::percent_places(limit)),
            Some(Format::Decimal(places)) => number::decimal(limit, places),
            Some(Format::Significant(digits)) => number::significant(limit, digits),
            None => number::significant(limit, 3),
        });
        let dash = if limits[0] < 0.0 { " to " } else { "–" };
        self.aside(format!("{low}{dash}{high}"))
    }

    /// Adds a remark in brackets, in place of an interval.
    #[must_use]
    pub fn aside(self, remark: impl Into<String>) -> Self {
        Self { aside: Some(remark.into()), ..self }
    }

    /// Sets the cell in bold if `strong`, as for the best of a column. Plain text does not show it.
    #[must_use]
    pub fn strong(self, strong: bool) -> Self {
        Self { strong, ..self }
    }

    fn aside_length(&self) -> usize {
        self.aside.as_ref().map_or(0, |aside| aside.chars().count())
    }

    fn is_number(&self) -> bool {
        self.format.is_some()
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}
