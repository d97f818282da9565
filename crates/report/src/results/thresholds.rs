//! What a threshold on the score costs, in 1:N search and in 1:1 comparison.

use rankcast::metrics::{AtRate, Bin, OperatingPoint};
use rankcast::{Evaluation, FnirAtFpir, OneToOne};

use crate::number::{count, counted, percent, significant};
use crate::{Axis, Cell, Plot, Section, Series, Table};

/// FNIR or FNMR, with its interval if it has one.
pub(super) fn misses(rate: AtRate) -> Cell {
    match rate {
        AtRate::Measured { point, interval } => {
            Cell::percent(point.false_negative).within(interval)
        }
        _ => Cell::percent(None),
    }
}

fn threshold(rate: AtRate) -> Cell {
    Cell::score(rate.point().map(|point| point.threshold))
}

/// Notes how many `negatives` the first rate that cannot be measured would take.
fn with_shortfall(table: Table, mut rates: impl Iterator<Item = AtRate>, negatives: &str) -> Table {
    match rates.find(|rate| matches!(rate, AtRate::NotResolvable { .. })) {
        Some(AtRate::NotResolvable { available, needed }) => table.note(format!(
            "n/a: too few {negatives} to measure. The first such rate needs {}, and the data has {}.",
            count(needed as usize),
            count(available as usize),
        )),
        _ => table,
    }
}

fn det(title: &str, [across, up]: [&str; 2], curve: &[OperatingPoint]) -> Plot {
    let points = curve.iter().map(|point| [point.false_positive, point.false_negative]);
    Plot::new(title, Axis::probit(across), Axis::probit(up)).series(Series::line("", points))
}

pub(super) fn one_to_many(evaluation: &Evaluation) -> Section {
    let asked = evaluation.at_threshold.map(|at| {
        let [fpir, fnir] = [at.fpir, at.fnir].map(|rate| percent(rate.unwrap_or(f64::NAN)));
        format!(
            "At the threshold {}, FPIR is {fpir} and FNIR at rank 1 is {fnir}.",
            significant(at.threshold, 17)
        )
    });
    let section = Section::new("Keeping strangers out").paragraph(asked.unwrap_or_default());
    if evaluation.counts.non_mated == 0 {
        return section.paragraph(
            "FPIR is undefined: to measure it, add probes of subjects who are not enrolled.",
        );
    }

    // The figures come rank by rank, and each rank has every FPIR.
    let ranks: Vec<_> = evaluation.open_set.chunk_by(|a, b| a.rank == b.rank).collect();
    let first = ranks.first().copied().unwrap_or_default();
    let header = ranks.iter().map(|run| format!("FNIR at rank {}", run[0].rank));
    let row = |at: &FnirAtFpir| {
        let of_rank = |run: &&[FnirAtFpir]| {
            run.iter().find(|other| other.fpir == at.fpir).map(|at| misses(at.result))
        };
        [Cell::level(at.fpir), threshold(at.result)]
            .into_iter()
            .chain(ranks.iter().filter_map(of_rank))
            .collect::<Vec<_>>()
    };
    let table = Table::new(["FPIR", "Threshold"].map(String::from).into_iter().chain(header))
        .rows(first.iter().map(row));

    let measured = evaluation.open_set.iter().filter_map(|at| match at.result {
        AtRate::Measured { point, interval } if at.rank == 1 => {
            Some(([point.false_positive, point.false_negative], interval?))
        }
        _ => None,
    });
    let (points, intervals): (Vec<_>, Vec<_>) = measured.unzip();
    let plot = det("Misses against false alarms (DET)", ["FPIR: strangers that pass", "FNIR: mates missed at rank 1"], &evaluation.det)
        .series(Series::points("", points).intervals(intervals).style(0))
        .caption("Every threshold, on probit axes, which cannot show 0 or 100%. Markers are the table's rates, with 95% intervals.");
    section
        .explanation("FPIR is the share of non-mated searches whose top score passes a threshold. FNIR is the share of mated searches whose mate does not pass it, or is below the rank.")
        .table(with_shortfall(table, first.iter().map(|at| at.result), "non-mated probes"))
        .plot(plot)
}

pub(super) fn one_to_one(pairs: &OneToOne, distance: bool) -> Section {
    let mated = counted(pairs.mated_pairs as usize, "mated pair");
    let impostor = counted(pairs.impostor_pairs as usize, "impostor pair");
    let section = Section::new("One-to-one comparison");
    let Some(eer) = pairs.eer else {
        return section.paragraph(format!("There are no error rates with {mated} and {impostor}."));
    };
    let rows =
        pairs.fnmr.iter().map(|at| [Cell::level(at.fmr), threshold(at.result), misses(at.result)]);
    let table = Table::new(["FMR", "Threshold", "FNMR"]).rows(rows);
    let curve = det(
        "Misses against false matches (DET)",
        ["FMR: impostor pairs that pass", "FNMR: mated pairs that fail"],
        &pairs.det,
    )
    .series(Series::points("", [[eer.rate; 2]]).style(0))
    .caption("Every threshold, on probit axes. The marker is the equal error rate.");
    let scores = Plot::new(
        "Score distributions",
        Axis::linear(if distance { "Distance" } else { "Score" }),
        Axis::linear("Density"),
    )
    .all_series([
        density("Mated", &pairs.mated_scores),
        density("Impostor", &pairs.impostor_scores),
    ])
    .series(Series::mark("Equal error", eer.threshold))
    .caption(
        "Each has an area of 1. Where they overlap, no threshold tells a mate from an impostor.",
    );
    section
        .paragraph(format!(
            "The equal error rate is {}, at the threshold {}, over {mated} and {impostor}.",
            percent(eer.rate),
            significant(eer.threshold, 6),
        ))
        .plot(scores)
        .plot(curve)
        .table(with_shortfall(table, pairs.fnmr.iter().map(|at| at.result), "impostor pairs"))
}

/// A histogram of area 1. Bins are joined until there are about 2∛n of them, so that a few scores
/// show a shape and not noise.
fn density(name: &str, bins: &[Bin]) -> Series {
    let sum = |bins: &[Bin]| bins.iter().map(|bin| bin.count as f64).sum::<f64>();
    let total = sum(bins);
    let joined = (bins.len() as f64 / (2.0 * total.cbrt()).max(1.0)).round().max(1.0) as usize;
    let bar = |run: &[Bin]| {
        let (low, high) = (run[0].low, run[run.len() - 1].high);
        [low, high, sum(run) / total / (high - low)]
    };
    Series::histogram(name, bins.chunks(joined).map(bar))
}
