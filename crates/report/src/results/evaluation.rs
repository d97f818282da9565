//! How good a system is on labelled probes.

use rankcast::metrics::Figure;
use rankcast::{Evaluation, GroupEvaluation};

use super::{BY_SUBJECT, MOST_PLOTTED, RANKS, TIES, curves, figure, group_name, thresholds};
use crate::number::{count, counted, interval, level, percent, significant};
use crate::{Axis, Cell, Document, Plot, Report, Section, Series, Table};

/// The FPIR whose FNIR is set large, or else the nearest that was measured.
const HEADLINE_FPIR: f64 = 0.01;

impl Report for Evaluation {
    fn document(&self) -> Document {
        let document = Document::new("Search accuracy", answer(self))
            .remark(census(self))
            .remark(failures(self));
        (headlines(self).into_iter())
            .fold(document, |document, (label, cell)| document.headline(label, cell))
            .section(by_rank(self, Section::new("Finding the mate")))
            .section(thresholds::one_to_many(self))
            .section(
                self.verification
                    .as_ref()
                    .map(|pairs| thresholds::one_to_one(pairs, self.distance)),
            )
            .section(self.group_by.as_deref().map(|column| by_group(column, &self.groups)))
            .conventions(conventions(self))
    }
}

pub(super) fn at_rank(evaluation: &Evaluation, rank: usize) -> Option<Figure> {
    let index = rank.checked_sub(1)?;
    Some(Figure {
        value: *evaluation.cmc.get(index)?,
        interval: *evaluation.cmc_intervals.get(index)?,
    })
}

pub(super) fn answer(evaluation: &Evaluation) -> String {
    match at_rank(evaluation, 1) {
        Some(first) => format!(
            "The top hit is right for {} of {} (95% interval {}).",
            percent(first.value),
            counted(evaluation.counts.mated, "mated probe"),
            interval(first.interval),
        ),
        None => "No probe has a listed mate in the gallery, so there is no accuracy to measure."
            .to_owned(),
    }
}

/// How many there were of everything.
fn census(evaluation: &Evaluation) -> String {
    let counts = &evaluation.counts;
    format!(
        "{} ({} mated, {} non-mated, {} unlabelled) against {} of {}.",
        counted(counts.probes, "probe"),
        count(counts.mated),
        count(counts.non_mated),
        count(counts.unlabelled),
        counted(evaluation.entries, "template"),
        counted(evaluation.subjects, "subject"),
    )
}

/// How many comparisons failed; empty if none did.
fn failures(evaluation: &Evaluation) -> String {
    let counts = &evaluation.counts;
    if evaluation.failed_comparisons + counts.failed_mates + counts.without_score == 0 {
        return String::new();
    }
    format!(
        "{} failed. Failed mates, each a miss: {}. Probes with no score: {}.",
        counted(evaluation.failed_comparisons, "comparison"),
        count(counts.failed_mates),
        count(counts.without_score),
    )
}

fn headlines(evaluation: &Evaluation) -> Vec<(String, Cell)> {
    let ranks = [1, 5]
        .into_iter()
        .filter_map(|rank| Some((format!("Rank {rank}"), figure(at_rank(evaluation, rank)?))));
    let resolved =
        evaluation.open_set.iter().filter(|at| at.rank == 1 && at.result.point().is_some());
    let from_usual = |fpir: f64| (fpir / HEADLINE_FPIR).ln().abs();
    let nearest = resolved.min_by(|a, b| from_usual(a.fpir).total_cmp(&from_usual(b.fpir)));
    let missed = nearest
        .map(|at| (format!("FNIR at {} FPIR", level(at.fpir)), thresholds::misses(at.result)));
    let eer = evaluation.verification.as_ref().and_then(|pairs| pairs.eer);
    ranks
        .chain(missed)
        .chain(eer.map(|eer| ("Equal error rate, 1:1".to_owned(), Cell::percent(eer.rate))))
        .collect()
}

/// Adds the CMC to `section`, as a table and a plot.
pub(super) fn by_rank(evaluation: &Evaluation, section: Section) -> Section {
    let row = |rank: usize| {
        let hits = evaluation.cmc_hits.get(rank - 1)?;
        Some([Cell::count(rank), Cell::count(*hits), figure(at_rank(evaluation, rank)?)])
    };
    let mut table = Table::new(["Rank", "Mates found", "Share of mated probes"])
        .rows(curves::listed_ranks(evaluation.cmc.len()).filter_map(row));
    if let Some(map) = evaluation.map {
        table = table.note(format!(
            "Mean average precision: {} ({}).",
            percent(map.value),
            interval(map.interval)
        ));
    }
    let plot = curves::cmc(
        [curves::by_rank("", &evaluation.cmc, &evaluation.cmc_intervals)],
        evaluation.cmc.len(),
    )
    .caption("Mates at this rank or better, with the 95% band.");
    section.table(table).plot(plot)
}

fn by_group(column: &str, groups: &[GroupEvaluation]) -> Section {
    let threshold = groups.iter().find_map(|group| group.at_threshold).map(|at| at.threshold);
    let row = |group: &GroupEvaluation| {
        let counts = [group.counts.mated, group.counts.non_mated].map(Cell::count);
        let rates =
            group.at_threshold.into_iter().flat_map(|at| [at.fpir, at.fnir].map(Cell::percent));
        [group_name(&group.group).into()]
            .into_iter()
            .chain(counts)
            .chain([group.rank1, group.rank5].map(figure))
            .chain(rates)
    };
    let header = [column, "Mated", "Non-mated", "Rank 1", "Rank 5", "FPIR", "FNIR"];
    let table = match threshold {
        Some(threshold) => Table::new(header).note(format!(
            "FPIR and FNIR are at one threshold for all: {}.",
            significant(threshold, 6)
        )),
        None => Table::new(header[..5].iter().copied()),
    };

    let mut measured: Vec<_> =
        groups.iter().filter_map(|group| Some((group_name(&group.group), group.rank1?))).collect();
    measured.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let spread = match measured[..] {
        [(worst, low), .., (best, high)] if low.value < high.value => format!(
            "Rank 1 runs from {} ({worst}) to {} ({best}).",
            percent(low.value),
            percent(high.value)
        ),
        _ => String::new(),
    };
    let which = if measured.len() > MOST_PLOTTED {
        format!("The {MOST_PLOTTED} lowest groups")
    } else {
        "Each group".to_owned()
    };
    measured.truncate(MOST_PLOTTED);
    let names = Axis::categories("", measured.iter().map(|&(name, _)| name));
    let dots = Series::dots("", measured.iter().map(|(_, first)| first.value));
    let plot =
        Plot::new(format!("Rank 1 by {column}"), names, Axis::linear("Top hit is right").percent())
            .series(dots.intervals(measured.iter().map(|(_, first)| first.interval)))
            .caption(format!("{which}, lowest first, with 95% intervals."));
    Section::new(format!("By {column}"))
        .paragraph(spread)
        .table(table.rows(groups.iter().map(row)))
        .plot(plot)
}

fn conventions(evaluation: &Evaluation) -> [&'static str; 7] {
    [
        RANKS,
        TIES,
        "A probe is mated if its subject is enrolled. A non-mated one counts in FPIR, by its top score, and never in the CMC.",
        if evaluation.distance {
            "The scores are distances: one passes a threshold when it is smaller than it."
        } else {
            "A score passes a threshold when it is greater than it."
        },
        "A failed comparison ranks last. A failed mate is a miss, and a probe with no score stays in the denominator.",
        "A mate that is missing from a cut list is a miss at every rank, and the CMC stops where the lists do.",
        BY_SUBJECT,
    ]
}
