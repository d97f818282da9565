//! Figures 3 to 7 of one matcher.

use rankcast::metrics::Figure;
use rankcast_report::{Axis, Plot, Series};

use super::trial::{SETS, SIGMAS};
use super::{Breakdown, Condition, MatcherResult};
use crate::Source;

const NOISE: &str = "Eye noise σ, pixels at an eye distance of 75";

/// The five plots, in the paper's order.
pub(super) fn of(result: &MatcherResult, source: &Source) -> [Plot; 5] {
    let MatcherResult { matcher, noise, long_range, .. } = result;
    let plot = |title: &str, x: Axis, y: Axis| {
        Plot::new(source.titled(&format!("{title}, {matcher}")), x, y)
    };
    let sigma = || Axis::linear(NOISE).whole();
    let named = |label: &str, conditions: &[Condition]| {
        Axis::categories(label, conditions.iter().map(|one| &one.name))
    };
    let share = |label: &str| Axis::linear(label).percent().including([0.0]);
    let line = |name: &str, value: &dyn Fn(&Condition) -> f64| {
        Series::line(name, SIGMAS.iter().zip(noise).map(|(&sigma, one)| [sigma, value(one)]))
    };
    let band = |name: &str, figure: &dyn Fn(&Condition) -> Figure| {
        line(name, &|one| figure(one).value).intervals(noise.iter().map(|one| figure(one).interval))
    };
    let bars = |name: &str, figure: fn(&Condition) -> Figure| {
        let figures = long_range.iter().map(figure);
        Series::bars(name, figures.clone().map(|one| one.value))
            .intervals(figures.map(|one| one.interval))
    };
    let sets = || SETS.iter().map(|set| set.label()).enumerate();
    let kind = |(at, name): (usize, &str)| {
        Series::bars(
            name,
            noise.iter().map(|one| one.sets[0].breakdown.counts()[at] as f64 / one.trials as f64),
        )
    };
    [
        plot("Figure 3: the network's verdicts", sigma(), share("Share of first searches"))
            .series(band("Right verdict", &|one| one.accuracy))
            .series(line("Wrong but believed", &|one| one.false_positives))
            .series(line("Right but doubted", &|one| one.false_negatives)),
        plot("Figure 4: the gain", sigma(), share("Rank 1 gained, share of all probes"))
            .all_series(sets().map(|(at, name)| band(name, &|one| one.sets[at].gain))),
        plot("Figure 5: the cost", sigma(), Axis::linear("Retries for a probe").including([0.0]))
            .all_series(sets().map(|(at, name)| line(name, &|one| one.sets[at].retries))),
        plot("Figure 6: what SCALE did", named(NOISE, noise), share("Share of probes"))
            .all_series(Breakdown::KINDS.into_iter().enumerate().map(kind)),
        plot("Figure 7: simulated long range", named("Time of day", long_range), share("Rank 1"))
            .series(bars("Before", |one| one.rank1))
            .series(bars("After SCALE", |one| one.sets[0].rank1)),
    ]
}
