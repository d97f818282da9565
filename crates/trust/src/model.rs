//! The fitted predictor.

use rankcast_core::{Assessment, Candidate, Context, Evidence, FailurePredictor, Needs, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::choice::{Choice, Utilities, log_sum};
use crate::opinion::Opinions;
use crate::shortlist::{PLACES, Shortlist};

/// The lowest confidence: that of a search with no score.
const LEAST: f64 = -700.0;
/// The highest confidence of a tied top hit, which counts as wrong.
const TIED: f64 = -8.0;

/// The default failure predictor, as [`TrustParams`](crate::TrustParams) fits it.
///
/// Its confidence is the log-odds that the answer is right.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trust {
    pub(crate) opinions: Opinions,
    pub(crate) choice: Choice,
    /// The model for a shortlist with entries that were enrolled after the fit.
    pub(crate) with_newcomers: Choice,
    /// The same, for a row that has lost too many entries to be compared with gallery scores.
    pub(crate) without_pairs: Option<Choice>,
    pub(crate) reranks: bool,
}

impl Trust {
    /// Whether it answers with the most probable subject rather than the matcher's top hit: it was
    /// asked to, and held-out labels showed a gain.
    pub fn reranks(&self) -> bool {
        self.reranks
    }

    /// Up to ten subjects that may be the mate, each as its best template and with the log-odds
    /// that it is. The most probable comes first, whether or not the model [reranks](Self::reranks).
    /// Empty for a search with no score.
    pub fn candidates(
        &self,
        context: &Context<'_>,
        search: &Evidence,
    ) -> Result<Vec<(Candidate, f64)>> {
        let shortlist = self.opinions.shortlist(context, search)?;
        let utilities = self.utilities(context, &shortlist);
        let odds = (0..PLACES).map(|place| log_odds(&utilities, place));
        let mut found: Vec<_> = shortlist.candidates.into_iter().zip(odds).collect();
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(found)
    }

    fn utilities(&self, context: &Context<'_>, shortlist: &Shortlist) -> Utilities {
        let is_new =
            |place: usize| context.fitted_index(shortlist.candidates[place].entry).is_none();
        if let Some(choice) = self.without_pairs.as_ref().filter(|_| shortlist.gappy) {
            choice.utilities(&shortlist.with_newcomers(is_new))
        } else if (0..shortlist.candidates.len()).any(is_new) {
            self.with_newcomers.utilities(&shortlist.with_newcomers(is_new))
        } else {
            self.choice.utilities(shortlist)
        }
    }

    /// Assesses a search from its shortlist.
    pub(crate) fn judge(
        &self,
        context: &Context<'_>,
        search: &Evidence,
        shortlist: &Shortlist,
        rerank: bool,
    ) -> Assessment {
        let utilities = self.utilities(context, shortlist);
        let places = if rerank { shortlist.candidates.len() } else { 0 };
        let answer =
            (0..places).fold(0, |best, at| if utilities[at] > utilities[best] { at } else { best });
        let confidence = log_odds(&utilities, answer);
        match answer {
            0 if search.is_tied() => Assessment::of_top_hit(TIED + confidence.min(0.0)),
            0 => Assessment::of_top_hit(confidence),
            _ => Assessment { confidence, reranked: Some(shortlist.candidates[answer]) },
        }
    }
}

fn log_odds(utilities: &Utilities, place: usize) -> f64 {
    let others = utilities[..place].iter().chain(&utilities[place + 1..]);
    let odds = utilities[place] - log_sum(others.copied());
    if odds.is_finite() { odds.max(LEAST) } else { LEAST }
}

impl FailurePredictor for Trust {
    fn needs(&self) -> Needs {
        self.opinions.frame.needs
    }

    fn assess(&self, context: &Context<'_>, searches: &[Evidence]) -> Result<Vec<Assessment>> {
        let assess = |search| {
            Ok(self.judge(
                context,
                search,
                &self.opinions.shortlist(context, search)?,
                self.reranks,
            ))
        };
        searches.par_iter().with_min_len(32).map(assess).collect()
    }
}
