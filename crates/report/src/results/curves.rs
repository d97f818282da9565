//! Plots that several reports share.

use rankcast::metrics::Bands;

use crate::{Axis, Plot, Series};

/// The ranks that a table lists of a CMC that reaches `last`.
pub(super) fn listed_ranks(last: usize) -> impl Iterator<Item = usize> {
    [1, 2, 5, 10, 20, 50]
        .into_iter()
        .filter(move |&rank| rank < last)
        .chain((1..=50).contains(&last).then_some(last))
}

/// A CMC with its band. Index 0 is rank 1.
pub(super) fn by_rank(name: &str, rates: &[f64], intervals: &[[f64; 2]]) -> Series {
    let points = rates.iter().zip(1..).map(|(&rate, rank)| [f64::from(rank), rate]);
    Series::line(name, points).intervals(intervals.iter().copied())
}

/// CMC curves that reach the rank `last`.
pub(super) fn cmc(curves: impl IntoIterator<Item = Series>, last: usize) -> Plot {
    let ranks = if last > 20 { Axis::log("Rank") } else { Axis::linear("Rank") };
    let found = Axis::linear("Mate found").percent().including([1.0]);
    Plot::new("Cumulative match characteristic (CMC)", ranks.whole(), found).all_series(curves)
}

/// The error among the surest answers, for each named predictor. The first has its band.
pub(super) fn risk_coverage(predictors: &[(&str, &Bands)]) -> Plot {
    let curve = |(index, &(name, bands)): (usize, &(&str, &Bands))| {
        let line = Series::line(name, bands.risk.iter().map(|point| [point.at, point.share.value]));
        line.intervals(bands.risk.iter().filter(|_| index == 0).map(|point| point.share.interval))
    };
    let kept = Axis::linear("Answers kept, surest first").percent().including([0.0, 1.0]);
    let wrong = Axis::linear("Wrong among those kept").percent().including([0.0]);
    Plot::new("Risk against coverage", kept, wrong)
        .all_series(predictors.iter().enumerate().map(curve))
}

/// Stated against observed probability, for each named predictor. The first has its intervals.
pub(super) fn reliability(predictors: &[(&str, &Bands)]) -> Plot {
    let curve = |(index, &(name, bands)): (usize, &(&str, &Bands))| {
        let bins = &bands.reliability;
        let points = Series::points(name, bins.iter().map(|bin| [bin.at, bin.share.value]));
        points.intervals(bins.iter().filter(|_| index == 0).map(|bin| bin.share.interval))
    };
    let [stated, right] =
        ["Stated p_correct", "Observed to be right"].map(|label| Axis::linear(label).percent());
    Plot::new("Reliability", stated, right)
        .all_series(predictors.iter().enumerate().map(curve))
        .series(Series::guide("Ideal", [[0.0; 2], [1.0; 2]]))
}
