//! Accuracy on unlabelled traffic.

use rankcast::{Estimate, Method, Window};

use super::curves::{by_rank, cmc, listed_ranks};
use super::{RANKS, STRANGERS};
use crate::number::{count, counted, interval, level, percent};
use crate::{Axis, Cell, Document, Plot, Report, Section, Series, Table};

/// The most windows that a plot shows: the latest.
const MOST_PLOTTED: usize = 500;

impl Report for Estimate {
    fn document(&self) -> Document {
        let rank1 = self.cmc.first().copied().unwrap_or(f64::NAN);
        let answer = format!(
            "The top hit is right for an estimated {} of mated probes (95% interval {}).",
            percent(rank1),
            interval(self.rank1_interval),
        );
        let strangers = format!(
            "Of the {}, an estimated {} are strangers.",
            counted(self.probes as usize, "probe"),
            percent(self.stranger_share)
        );
        let remarks = [limit(self, rank1), Some(format!("{strangers} {}", basis(self)))];
        let row = |rank: usize| {
            [
                Cell::count(rank),
                Cell::percent(self.cmc[rank - 1]).within(self.intervals.get(rank - 1).copied()),
            ]
        };
        let curve = Section::new("Estimated CMC")
            .table(Table::new(["Rank", "Mate found"]).rows(listed_ranks(self.cmc.len()).map(row)))
            .plot(
                cmc([by_rank("", &self.cmc, &self.intervals)], self.cmc.len())
                    .caption("Mates at this rank or better, with the 95% band. No label was read."),
            );
        remarks
            .into_iter()
            .flatten()
            .fold(Document::new("Accuracy without labels", answer), Document::remark)
            .headline("Estimated rank 1", Cell::percent(rank1).within(self.rank1_interval))
            .headline("Estimated strangers", Cell::percent(self.stranger_share))
            .section(curve)
            .section((!self.windows.is_empty()).then(|| windows(self)))
            .conventions([RANKS, STRANGERS])
    }
}

fn basis(estimate: &Estimate) -> &'static str {
    match (estimate.method, estimate.drift.drifted) {
        (Method::Em, _) => {
            "This is Wang and Ji's EM, which is often far off, most of all at deeper ranks. It takes the share of strangers from the model."
        }
        (Method::Calibrated, true) => {
            "The traffic has drifted from the labelled probes. The estimate allows for that, but is less sure."
        }
        (Method::Calibrated, false) => "The traffic shows no drift from the labelled probes.",
    }
}

fn limit(estimate: &Estimate, rank1: f64) -> Option<String> {
    let limit = estimate.fail_under?;
    let failed = estimate.windows.iter().filter(|window| window.failed).count();
    Some(match failed {
        _ if rank1 < limit => format!("That is under the limit of {}.", level(limit)),
        0 => format!("That meets the limit of {}.", level(limit)),
        _ => format!(
            "The limit of {} is missed in {} of {}.",
            level(limit),
            count(failed),
            counted(estimate.windows.len(), "window")
        ),
    })
}

fn windows(estimate: &Estimate) -> Section {
    let row = |window: &Window| {
        let flags = [(window.drifted, "drifted"), (window.failed, "misses the limit")];
        let flags: Vec<_> =
            flags.into_iter().filter_map(|(set, flag)| set.then_some(flag)).collect();
        [
            format!(
                "{} to {}",
                count(window.start as usize + 1),
                count((window.start + window.probes) as usize)
            )
            .into(),
            Cell::percent(window.rank1).within(window.rank1_interval),
            Cell::percent(window.stranger_share),
            flags.join(", ").into(),
        ]
    };
    let latest = &estimate.windows[estimate.windows.len().saturating_sub(MOST_PLOTTED)..];
    let points = latest
        .iter()
        .map(|window| [(window.start + window.probes) as f64, window.rank1.unwrap_or(f64::NAN)]);
    let limits = latest.iter().map(|window| window.rank1_interval.unwrap_or([f64::NAN; 2]));
    let plot = Plot::new(
        "Rank 1 by window",
        Axis::linear("Last probe of the window").whole(),
        Axis::linear("Estimated rank 1").percent(),
    )
    .series(Series::line("", points).intervals(limits))
    .series(estimate.fail_under.map(|limit| Series::level("Limit", limit)));
    Section::new("Windows").plot(plot).table(
        Table::new(["Probes", "Rank 1", "Strangers", "Note"])
            .rows(estimate.windows.iter().map(row)),
    )
}
