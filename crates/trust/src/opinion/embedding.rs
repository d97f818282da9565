//! Vectors for probes and entries: the matcher's own, or ones made from its scores.

use ndarray::{Array1, Array2, ArrayView1, Axis, aview1};
use rankcast_core::{Context, Error, Evidence, Metric, Needs, Result, Vectors};
use rankcast_normalize::Directions;
use serde::{Deserialize, Serialize};

use super::rows::Columns;

/// The length of a vector that is made from scores.
const RANK: usize = 256;
/// The entries that are searched with at a time.
const BATCH: usize = 256;

/// Makes vectors of rows of scores. A probe's row resembles its mate's row against the gallery
/// (Wang and Ji's PRSS), so the two can be compared like embeddings.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Embedding {
    /// A direction of the gallery's rows in each row.
    basis: Array2<f32>,
    /// By fitted entry.
    entries: Array2<f32>,
}

impl Embedding {
    pub fn fit(context: &Context<'_>, columns: &Columns) -> Result<Self> {
        let (pairs, needs) = (context.require_pairs()?, Needs { row: true, ..Needs::list(1) });
        let all: Vec<u32> = (0..context.roster.len() as u32).collect();
        let mut rows = Array2::zeros((all.len(), columns.len()));
        for batch in all.chunks(BATCH) {
            for (&entry, search) in batch.iter().zip(pairs.evidence(batch, &needs)?) {
                // An entry scores higher against itself than any probe of its subject would.
                let own = context.roster.subject_of()[entry as usize];
                let others = search.without_subject(own, context.roster);
                let mut row = known(columns.standardise(context, &others)?);
                row[own as usize] = row.fold(0.0, |most, &z| z.max(most));
                rows.row_mut(entry as usize).assign(&row);
            }
        }
        let basis = Directions::of(rows.view(), RANK)?.basis;
        let entries = rankcast_linalg::product(rows.view(), basis.view()).map_err(crate::failed)?;
        Ok(Self { basis: basis.t().as_standard_layout().into_owned(), entries })
    }
}

fn known(row: Vec<f32>) -> Array1<f32> {
    Array1::from(row).mapv_into(|z| if z.is_finite() { z } else { 0.0 })
}

/// Where vectors come from.
pub(super) enum Source<'a> {
    Vectors(&'a Vectors, Metric),
    Scores(&'a Embedding, &'a Columns, &'a Context<'a>),
}

impl<'a> Source<'a> {
    pub fn vectors(context: &Context<'a>) -> Result<Self> {
        let (vectors, metric) = context.vectors.ok_or_else(missing_vectors)?;
        Ok(Self::Vectors(vectors, metric))
    }

    pub fn dimension(&self) -> usize {
        match self {
            Self::Vectors(vectors, _) => vectors.dimension(),
            Self::Scores(embedding, ..) => embedding.entries.len_of(Axis(1)),
        }
    }

    /// Whether only the entries of the fitted gallery have vectors.
    pub fn is_bound(&self) -> bool {
        matches!(self, Self::Scores(..))
    }

    /// An entry's vector and the factor to take it by, unless it has no usable one.
    pub fn entry(&self, entry: u32) -> Option<(ArrayView1<'a, f32>, f32)> {
        let vector = match *self {
            Self::Vectors(vectors, _) => aview1(vectors.row(entry as usize)),
            Self::Scores(Embedding { entries, .. }, _, context) => {
                entries.rows().into_iter().nth(context.fitted_index(entry)? as usize)?
            }
        };
        Some((vector, self.factor(vector)?))
    }

    /// A probe's vector, unless it has no usable one. `row` is its standardised row, if at hand.
    pub fn probe(
        &self,
        search: &Evidence,
        row: Option<&Array1<f32>>,
    ) -> Result<Option<Array1<f32>>> {
        let vector = match *self {
            Self::Vectors(..) => Array1::from(search.vector.clone().ok_or_else(missing_vectors)?),
            Self::Scores(Embedding { basis, .. }, columns, context) => {
                let row = row
                    .cloned()
                    .map_or_else(|| columns.standardise(context, search).map(known), Ok)?;
                Error::check_size("scores in a row", basis.ncols(), row.len())?;
                basis.dot(&row)
            }
        };
        Error::check_size("numbers in a vector", self.dimension(), vector.len())?;
        Ok(self.factor(vector.view()).map(|factor| vector * factor))
    }

    fn factor(&self, vector: ArrayView1<'_, f32>) -> Option<f32> {
        let squares = rankcast_linalg::dot(&vector, &vector);
        let by_angle = matches!(self, Self::Vectors(_, Metric::Cosine));
        let factor = if by_angle { squares.sqrt().recip() } else { 1.0 };
        (squares.is_finite() && factor.is_finite() && !vector.is_empty()).then_some(factor)
    }
}

fn missing_vectors() -> Error {
    Error::MissingEvidence {
        what: "the probes' and the gallery's vectors".to_owned(),
        cure: "give embeddings with --gallery and --probes",
    }
}
