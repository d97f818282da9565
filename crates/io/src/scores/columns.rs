//! Where each kind of score list keeps its probe, its candidate and its score.

use super::Format;
use crate::error::Checked;
use crate::table::header::Aliases;
use crate::table::{Header, Shape};

const PROBE: Aliases = &["probe", "probe_id", "query", "query_id", "search_id"];
const CANDIDATE: Aliases = &[
    "candidate",
    "candidate_id",
    "gallery",
    "gallery_id",
    "template",
    "template_id",
    "reference",
    "reference_id",
];
const SCORE: Aliases = &["score", "similarity", "distance"];
const PROBE_SUBJECT: Aliases = &["probe_subject", "probe_subject_id", "query_subject"];
const CANDIDATE_SUBJECT: Aliases =
    &["candidate_subject", "candidate_subject_id", "gallery_subject", "gallery_subject_id"];

const BOB_PROBE: Aliases =
    &["probe_template_id", "probe_reference_id", "probe_key", "probe_label", "test_label"];
const BOB_PROBE_SUBJECT: Aliases = &["probe_subject_id", "real_id"];
const BOB_MODEL: Aliases = &["bio_ref_template_id", "bio_ref_reference_id", "model_label"];
const BOB_CLAIMED: Aliases = &["bio_ref_subject_id", "claimed_id"];

const FRTE_CODE: Aliases = &["search_ret_code"];
const FRTE_ASSIGNED: Aliases = &["is_assigned"];

/// The columns that name one side of a comparison.
#[derive(Debug, Clone, Copy)]
pub(super) struct Side {
    pub id: usize,
    pub subject: Option<usize>,
    /// Whether an id is unique only within its subject, as Bob's models are.
    pub scoped: bool,
}

impl Side {
    fn new(id: usize, subject: Option<usize>) -> Self {
        Self { id, subject, scoped: false }
    }

    fn bob_model(claimed: usize, model: Option<usize>) -> Self {
        model.map_or(Self::new(claimed, None), |id| Self {
            id,
            subject: Some(claimed),
            scoped: true,
        })
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Columns {
    pub format: Format,
    pub shape: Shape,
    pub probe: Side,
    pub candidate: Side,
    pub score: usize,
    /// Whether the header calls the scores distances.
    pub distance: bool,
    /// FRTE's return code and its flag for a candidate that is filled in.
    pub status: Option<[usize; 2]>,
}

impl Columns {
    /// The format that a header has all the columns of.
    pub fn format_of(header: &Header) -> Option<Format> {
        let has = |columns: &[Aliases]| columns.iter().all(|aliases| header.has(aliases));
        if has(&[SCORE, BOB_CLAIMED, BOB_PROBE, BOB_PROBE_SUBJECT]) {
            Some(Format::Bob)
        } else if has(&[SCORE, PROBE, CANDIDATE]) {
            Some(if has(&[FRTE_CODE, FRTE_ASSIGNED]) { Format::Frte } else { Format::List })
        } else {
            None
        }
    }

    /// The columns by their names, or the one that is missing.
    pub fn named(header: &Header, asked: Option<Format>) -> Checked<Self> {
        let likely = if header.has(BOB_CLAIMED) { Format::Bob } else { Format::List };
        let format = asked.or(Self::format_of(header)).unwrap_or(likely);
        let require = |aliases| {
            header.require(aliases).map_err(|problem| format!("{problem}; {}", layout(format)))
        };
        let (probe, candidate) = if format == Format::Bob {
            let probe = Side::new(require(BOB_PROBE)?, Some(require(BOB_PROBE_SUBJECT)?));
            (probe, Side::bob_model(require(BOB_CLAIMED)?, header.find(BOB_MODEL)?))
        } else {
            let probe = Side::new(require(PROBE)?, header.find(PROBE_SUBJECT)?);
            (probe, Side::new(require(CANDIDATE)?, header.find(CANDIDATE_SUBJECT)?))
        };
        let score = require(SCORE)?;
        let status = if format == Format::Frte {
            Some([require(FRTE_CODE)?, require(FRTE_ASSIGNED)?])
        } else {
            None
        };
        let shape = Shape::new(true, header.len());
        let distance = header.is(score, &["distance"]);
        Ok(Self { format, shape, probe, candidate, score, distance, status }.with_short_failures())
    }

    /// The columns of a file with no header.
    pub fn positional(format: Format, width: usize) -> Self {
        let (probe, candidate, score) = match format {
            Format::Bob => (
                Side::new(width - 2, Some(width - 3)),
                Side::bob_model(0, (width == 5).then_some(1)),
                width - 1,
            ),
            Format::Frte => (Side::new(0, None), Side::new(4, None), 5),
            _ => (Side::new(0, None), Side::new(1, None), 2),
        };
        let status = (format == Format::Frte).then_some([2, 3]);
        Self {
            format,
            shape: Shape::new(false, width),
            probe,
            candidate,
            score,
            distance: false,
            status,
        }
        .with_short_failures()
    }

    /// A failed FRTE search has no template id, which leaves its row short of a cell.
    fn with_short_failures(mut self) -> Self {
        if let Some([code, assigned]) = self.status {
            self.shape.least = code.max(assigned).max(self.probe.id) + 1;
        }
        self
    }
}

/// Whether a header that lacks a column of a list still cannot be that of a matrix.
pub(super) fn suggests_list(header: &Header) -> bool {
    let among_entries = |aliases| (1..header.len()).any(|column| header.is(column, aliases));
    header.has(SCORE) || header.has(BOB_CLAIMED) || among_entries(CANDIDATE)
}

pub(super) fn layout(format: Format) -> &'static str {
    match format {
        Format::Bob => {
            "Bob's files have `claimed_id [model_label] real_id probe_label score`, or the header `probe_template_id,probe_subject_id,bio_ref_subject_id,score`"
        }
        Format::PyEer => "PyEER's files have `query template score`",
        Format::Frte => {
            "FRTE's files have `searchId candidateRank searchRetCode isAssigned templateId score`"
        }
        _ => "a score list has the header `probe,candidate,score`",
    }
}
