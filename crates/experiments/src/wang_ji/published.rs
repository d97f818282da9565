//! The figures that Wang and Ji published. They are shown beside ours and enter no calculation.

use rankcast_report::{Cell, Section, Table, number};

/// The paper's probe sets, in the order of its tables.
const SETS: [&str; 5] = ["FERET FB", "FERET FC", "FERET Dup1", "FRGC Exp. 1", "FRGC Exp. 4"];

fn section<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [Cell; N]>,
) -> Section {
    let rows = SETS.into_iter().zip(rows).map(|(set, cells)| [set.into()].into_iter().chain(cells));
    Section::new("As published by Wang and Ji, on their data (not measured here)")
        .table(Table::new(["Set"].into_iter().chain(header)).rows(rows))
}

fn percent(figure: f64) -> Cell {
    Cell::percent(figure / 100.0)
}

pub(super) fn table2() -> Section {
    let rows = [
        (80.0, 70.2, 82.0, "160, L1, Euclidean"),
        (49.4, 5.2, 50.7, "180, cosine, Mahalanobis"),
        (34.7, 22.6, 38.8, "100, cosine, Mahalanobis"),
        (75.1, 32.7, 75.5, "100, cosine, Mahalanobis"),
        (23.4, 4.9, 27.0, "100, cosine, Mahalanobis"),
    ];
    let cells = |(chosen, worst, best, setting): (f64, f64, f64, &str)| {
        [percent(chosen), percent(worst), percent(best), setting.into()]
    };
    section(["Selected", "Worst", "Best", "Best setting"], rows.map(cells)).paragraph(
        "They selected 200 dimensions for FERET and 120 for FRGC, both cosine and Mahalanobis.",
    )
}

pub(super) fn table3() -> Section {
    let rows = [
        [[80, 71], [90, 76], [96, 82]],
        [[49, 42], [82, 47], [90, 57]],
        [[35, 31], [46, 36], [55, 48]],
        [[76, 62], [90, 75], [96, 78]],
        [[23, 19], [45, 32], [63, 42]],
    ];
    let cell = |[actual, em]: [u8; 2]| format!("{actual}% actual, {em}% EM").into();
    section(["Rank 1", "Rank 5", "Rank 15"], rows.map(|row| row.map(cell)))
}

pub(super) fn table4() -> Section {
    let rows = [
        [[0.1063, 0.1563], [0.1568, 0.1239], [0.1174, 0.2079], [0.1973, 0.1530]],
        [[0.1079, 0.2121], [0.1601, 0.1623], [0.1218, 0.2096], [0.1921, 0.1622]],
        [[0.0961, 0.3106], [0.1630, 0.2545], [0.0843, 0.3629], [0.1783, 0.2555]],
        [[0.0896, 0.2574], [0.1642, 0.2025], [0.1053, 0.3114], [0.1447, 0.2500]],
        [[0.1295, 0.5625], [0.2634, 0.3625], [0.2366, 0.5000], [0.3259, 0.3500]],
    ];
    let cell = |[alarms, errors]: [f64; 2]| Cell::percent(errors).aside(number::percent(alarms));
    section(super::table4::COLUMNS, rows.map(|row| row.map(cell)))
}

pub(super) fn table6() -> Section {
    let rows = [[79.8, 85.1, 74.8, 84.8], [49.3, 59.8, 43.3, 57.2], [34.8, 44.6, 30.6, 42.9]];
    section(super::table6::COLUMNS, rows.map(|row| row.map(percent)))
}

pub(super) fn table5() -> Section {
    let rows = [
        [80.0, 96.2, 99.7, 100.0],
        [49.3, 93.7, 96.4, 100.0],
        [34.7, 82.9, 93.1, 100.0],
        [75.0, 91.8, 100.0, 100.0],
        [23.9, 57.2, 64.3, 97.9],
    ];
    section(["All", "P = 90%", "P = 60%", "P = 10%"], rows.map(|row| row.map(percent)))
}
