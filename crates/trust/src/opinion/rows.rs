//! What a full row says, in the light of the traffic's rows.

use ndarray::{Array1, Array2};
use rankcast_core::{Candidate, Context, Error, Evidence, Result, Roster, survey};
use rankcast_normalize::{ListScale, NormalisedRow, RowNorm, StandardRow};
use serde::{Deserialize, Serialize};

use crate::shortlist::{Shortlist, best, soften};
use crate::traffic::Visit;

/// The most scores of the traffic that are learned from.
const MOST_CELLS: usize = 1 << 24;

/// A row is gappy if it lacks more than one in this many scores.
const GAPPY: usize = 10;

/// A column for each subject of the fitted gallery.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Columns {
    /// By fitted entry.
    of_entry: Vec<u32>,
    count: usize,
}

impl Columns {
    pub fn new(roster: &Roster) -> Self {
        Self { of_entry: roster.subject_of().to_vec(), count: roster.subject_count() }
    }

    pub fn len(&self) -> usize {
        self.count.min(self.of_entry.len())
    }

    /// The column of one of today's entries, unless it is new.
    pub fn of(&self, context: &Context<'_>, entry: u32) -> Option<usize> {
        let column = *self.of_entry.get(context.fitted_index(entry)? as usize)? as usize;
        (column < self.len()).then_some(column)
    }

    /// Each column's best score, NaN if it has none, and the entry that gave it.
    pub fn collapse(
        &self,
        context: &Context<'_>,
        search: &Evidence,
    ) -> Result<(Vec<f64>, Vec<u32>)> {
        let row = search.row.as_ref().ok_or_else(|| Error::MissingEvidence {
            what: "each probe's full row of scores".to_owned(),
            cure: "give a full score matrix, as when the model was fitted",
        })?;
        Error::check_size("scores in a row", context.roster.len(), row.len())?;
        let (mut scores, mut entries) = (vec![f64::NAN; self.len()], vec![0; self.len()]);
        for (entry, &score) in (0..).zip(row).filter(|(_, score)| score.is_finite()) {
            if let Some(column) = self.of(context, entry)
                && (scores[column].is_nan() || score > scores[column])
            {
                (scores[column], entries[column]) = (score, entry);
            }
        }
        Ok((scores, entries))
    }

    pub fn standardise(&self, context: &Context<'_>, search: &Evidence) -> Result<Vec<f32>> {
        Ok(StandardRow::new(&self.collapse(context, search)?.0).values)
    }
}

pub(super) fn norm(
    columns: &Columns,
    context: &Context<'_>,
    visits: &[Visit<'_>],
) -> Result<RowNorm> {
    let chosen = survey(visits.len(), MOST_CELLS / columns.len().max(1));
    let mut rows = Array2::zeros((chosen.len(), columns.len()));
    for (mut row, at) in rows.rows_mut().into_iter().zip(chosen) {
        row.assign(&ndarray::aview1(&columns.standardise(context, visits[at].evidence)?));
        if let Some(cell) = visits[at].mate.and_then(|mate| row.get_mut(mate as usize)) {
            *cell = f32::NAN;
        }
    }
    RowNorm::fit(rows)
}

/// One search's row.
pub(super) struct Row<'a> {
    columns: &'a Columns,
    context: &'a Context<'a>,
    scores: Vec<f64>,
    entries: Vec<u32>,
    standard: StandardRow,
    normalised: NormalisedRow,
}

impl<'a> Row<'a> {
    pub fn new(
        columns: &'a Columns,
        norm: &RowNorm,
        context: &'a Context<'a>,
        search: &Evidence,
    ) -> Result<Self> {
        let (scores, entries) = columns.collapse(context, search)?;
        let standard = StandardRow::new(&scores);
        let normalised = norm.normalise(&standard.values)?;
        Ok(Self { columns, context, scores, entries, standard, normalised })
    }

    /// The standardised row, with failed comparisons and removed entries filled in.
    pub fn filled(&self) -> &Array1<f32> {
        &self.normalised.filled
    }

    /// Whether too many scores are missing for the row to be compared with the entries' own rows.
    pub fn is_gappy(&self) -> bool {
        let missing = self.scores.iter().filter(|score| score.is_nan()).count();
        missing > (self.scores.len() / GAPPY).max(2)
    }

    /// The subjects that look best from here, however far down the matcher put them.
    pub fn nominees(&self, listed: &[Candidate]) -> Vec<Candidate> {
        let merits = self.standard.values.iter().zip(&self.normalised.surprise);
        let candidate = |column: usize| {
            let (entry, score) = (self.entries[column], self.scores[column]);
            let subject = self.context.roster.subject_of()[entry as usize];
            let as_listed = listed.iter().find(|candidate| candidate.subject == subject);
            as_listed.copied().unwrap_or(Candidate { entry, subject, score })
        };
        best(merits.map(|(z, surprise)| z / 2.0 + surprise).enumerate()).map(candidate).collect()
    }

    pub fn describe(&self, shortlist: &mut Shortlist, scale: &ListScale) {
        let NormalisedRow { by_column, surprise, misfit, .. } = &self.normalised;
        shortlist.describe(1, true, |_, candidate| {
            let at = self.columns.of(self.context, candidate.entry)?;
            let z = self.standard.values[at];
            Some([soften(surprise[at]), surprise[at], soften(by_column[at]), soften(z)])
        });
        shortlist.shared.push(misfit.ln());
        describe_bulk(shortlist, scale, self.standard.mean, self.standard.deviation);
    }
}

/// Adds the level and the width of the whole row.
pub(super) fn describe_bulk(
    shortlist: &mut Shortlist,
    scale: &ListScale,
    mean: f64,
    deviation: f64,
) {
    let level = scale.absolute(mean);
    let width = scale.absolute(mean + deviation) - level;
    shortlist.shared.extend([level as f32, width.ln() as f32]);
}
