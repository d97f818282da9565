//! Accuracy at a larger gallery.

use rankcast::{Forecast, Rates};

use super::curves::{by_rank, cmc, listed_ranks};
use super::{RANKS, STRANGERS, TIES};
use crate::number::{count, counted, interval, percent};
use crate::{Axis, Cell, Document, Plot, Report, Section, Series, Table};

impl Report for Forecast {
    fn document(&self) -> Document {
        let today = self.current_cmc.first().copied().unwrap_or(f64::NAN);
        let [now, then] =
            [self.current_size, self.gallery_size].map(|size| counted(size, "subject"));
        let answer = format!(
            "With {then}, expect the top hit to be right for {} of mated probes (95% interval {}).",
            percent(self.rank1),
            interval(self.rank1_interval),
        );
        let at = |cmc: &[f64], rank: usize| Cell::percent(cmc.get(rank - 1).copied());
        let row =
            |rank: usize| [Cell::count(rank), at(&self.current_cmc, rank), at(&self.cmc, rank)];
        let table = Table::new(["Rank", "Today", "Forecast"])
            .rows(listed_ranks(self.cmc.len()).map(row))
            .note(format!(
                "For comparison, the pooled binomial model gives {} at rank 1.",
                percent(self.baseline_rank1)
            ));
        let curves = [
            by_rank(&format!("Forecast, {then}"), &self.cmc, &[]),
            by_rank(&format!("Today, {now}"), &self.current_cmc, &[]),
        ];
        Document::new("Accuracy at a larger gallery", answer)
            .remark(format!(
"With today's {now} it is right for {} of {}. New subjects are taken to be like today's, and the probes to stay as they are.",
percent(today), count(self.mated)))
            .headline("Rank 1 today", Cell::percent(today))
            .headline(format!("At {then}"), Cell::percent(self.rank1).within(self.rank1_interval))
            .section(
                Section::new("Mate found")
                    .plot(growth(self, today))
                    .plot(cmc(curves, self.cmc.len()))
                    .table(table),
            )
            .section(thresholds(self))
            .section(backtest(self))
            .conventions([RANKS, TIES, STRANGERS])
    }
}

/// Rank 1 against the size of the gallery, from the back-test's parts to the forecast.
fn growth(forecast: &Forecast, today: f64) -> Plot {
    let (now, then) = (forecast.current_size as f64, forecast.gallery_size as f64);
    let parts = forecast.backtest.map(|test| [test.from_size as f64, test.from_rank1]);
    let (sizes, right) = (Axis::log("Subjects in the gallery"), Axis::linear("Top hit is right"));
    Plot::new("Growth", sizes, right.percent())
        .series(Series::points("Forecast", [[then, forecast.rank1]]).intervals([forecast.rank1_interval]))
        .series(Series::line("Measured", parts.into_iter().chain([[now, today]])))
        .series(Series::points("Pooled binomial", [[then, forecast.baseline_rank1]]))
        .series(Series::guide("", [[now, today], [then, forecast.rank1]]))
        .caption("The forecast has its 95% interval. A gallery smaller than today's is the back-test's. Lines only join the points.")
}

fn thresholds(forecast: &Forecast) -> Section {
    let open = &forecast.open_set;
    let cases = [
        ("Today", Some(open.today)),
        ("Forecast, same threshold", Some(open.same_threshold)),
        ("Forecast, same FPIR", open.same_fpir),
    ];
    let row = |(case, rates): (&str, Option<Rates>)| {
        let Rates { threshold, fpir, fnir } = rates?;
        Some([case.into(), Cell::score(threshold), Cell::percent(fpir), Cell::percent(fnir)])
    };
    let mut table = Table::new(["Gallery", "Threshold", "FPIR", "FNIR at rank 1"])
        .rows(cases.into_iter().filter_map(row));
    if open.simulated_strangers {
        table = table.note("There are too few non-mated probes, so FPIR comes from mated ones with the mate removed. Real strangers can pass more often.");
    }
    let unkept = "No non-mated search passes this threshold today, so there is no FPIR to keep.";
    Section::new("At a threshold").table(table).paragraph(if open.today.fpir == 0.0 {
        unkept
    } else {
        ""
    })
}

fn backtest(forecast: &Forecast) -> Section {
    let text = forecast.backtest.map_or_else(
        || "None: the growth, the gallery or the candidate lists are too small to test on.".to_owned(),
        |test| {
            format!(
                "From random parts of {}, where rank 1 is {}, the forecast for today's gallery was {} and the truth is {}: a mean error of {:.1} points. The pooled binomial model gave {}.",
                counted(test.from_size, "subject"),
                percent(test.from_rank1),
                percent(test.forecast),
                percent(test.measured),
                100.0 * test.error,
                percent(test.baseline),
            )
        },
    );
    Section::new("Back-test").paragraph(text)
}
