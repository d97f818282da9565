//! The [`Report`](crate::Report) of each of the library's results, one to a module.

mod audit;
mod comparison;
mod curves;
mod decisions;
mod demo;
mod estimate;
mod evaluation;
mod fit;
mod forecast;
#[cfg(test)]
mod tests;
mod thresholds;
mod tuning;

use rankcast::metrics::Figure;

use crate::Cell;

/// The most groups or entries that a plot gives a row each.
const MOST_PLOTTED: usize = 40;

const RANKS: &str =
    "Ranks count subjects and start at 1. A subject's score is its best template's.";
const TIES: &str = "A tie with an impostor counts against the mate.";
const BY_SUBJECT: &str =
    "Intervals are at 95%. They resample whole subjects, whose probes tend to fail together.";
const HELD_OUT: &str = "Each probe is judged by a model that was fitted without its subject.";
const STRANGERS: &str = "A stranger is a probe whose subject is not enrolled: a non-mated search. Any answer to one is wrong.";

/// A share with its interval.
fn figure(figure: impl Into<Option<Figure>>) -> Cell {
    let figure = figure.into();
    Cell::percent(figure.map(|figure| figure.value)).within(figure.map(|figure| figure.interval))
}

/// `part` as a share of `whole`, unless that is 0.
fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// A value of a label column, which may be empty.
fn group_name(value: &str) -> &str {
    if value.is_empty() { "(empty)" } else { value }
}
