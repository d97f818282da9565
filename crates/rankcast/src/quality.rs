//! How well a predictor did on searches that it had not learned from.

use rankcast_metrics::{Bands, Bootstrap, Ranking, Reliability};
use serde::Serialize;

use crate::Data;

/// One labelled search, as a predictor judged it without having learned from its subject.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Judged {
    /// The probe's index in the data.
    pub probe: usize,
    /// The predictor's own, uncalibrated confidence; the lowest number for a probe with no score.
    pub confidence: f64,
    /// The calibrated probability that the answer is right.
    pub p_correct: f64,
    /// Whether the answer is right.
    pub correct: bool,
}

/// The searches in order of confidence, for AUC, risk against coverage and Table 5's thresholds.
pub fn ranking<'a>(judged: impl IntoIterator<Item = &'a Judged>) -> Ranking {
    Ranking::new(judged.into_iter().map(|search| (search.confidence, search.correct)))
}

/// The curves of searches in `data`, by `p_correct`, with their intervals.
pub(crate) fn bands(data: &Data, judged: &[Judged], seed: u64) -> Bands {
    let groups = data.probes().groups();
    let answers =
        judged.iter().map(|search| (groups[search.probe], search.p_correct, search.correct));
    Bands::of(answers, &Bootstrap::seeded(seed))
}

/// The measures of a predictor on one set of searches. Each is absent where it is undefined.
#[derive(Debug, Clone, Serialize)]
pub struct Quality {
    /// The share of the answers that is right.
    pub accuracy: Option<f64>,
    /// The chance that a right answer is more confident than a wrong one.
    pub auc: Option<f64>,
    /// The area under the risk-coverage curve, less that of a perfect order. Lower is better.
    pub excess_aurc: Option<f64>,
    /// Stated against observed probability, with the expected calibration error.
    pub reliability: Option<Reliability>,
    /// Points `[share kept, error among those kept]`.
    pub risk_coverage: Vec<[f64; 2]>,
}

impl Quality {
    /// Measures `judged`.
    pub fn of(judged: &[Judged]) -> Self {
        let ranking = ranking(judged);
        Self {
            accuracy: ranking.accuracy(),
            auc: ranking.auc(),
            excess_aurc: ranking.excess_aurc(),
            reliability: Reliability::of(
                judged.iter().map(|search| (search.p_correct, search.correct)),
            ),
            risk_coverage: ranking.risk_coverage(),
        }
    }
}
