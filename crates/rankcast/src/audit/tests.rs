use rand::RngExt;
use rankcast_core::{Cells, Metric, Names, Probes, ScoreTable, Vectors, seeded};

use super::*;

const DIMENSION: usize = 32;

fn random(entries: usize) -> Vec<f32> {
    let mut rng = seeded(3, 0);
    (0..entries * DIMENSION).map(|_| rng.sample(rand_distr::StandardNormal)).collect()
}

fn gallery(values: Vec<f32>, subject: impl Fn(usize) -> usize, metric: Metric) -> Gallery {
    let roster =
        Roster::from_subjects((0..values.len() / DIMENSION).map(|e| subject(e).to_string()));
    Gallery::from_vectors(Vectors::new(values, DIMENSION).unwrap(), roster, metric).unwrap()
}

fn run(gallery: &Gallery, quick: bool) -> Audit {
    audit(gallery, &AuditParams { quick, top: 5 }, &Watch::default()).unwrap()
}

fn flagged(audit: &Audit) -> Vec<(&str, &str, bool)> {
    let pairs = audit.pairs.iter().flat_map(|pairs| &pairs.duplicates).filter(|pair| pair.flagged);
    pairs.map(|pair| (&*pair.first.entry, &*pair.second.entry, pair.copy)).collect()
}

/// Makes entry `to` a copy of `from`, plus `noise` times what it was.
fn plant(values: &mut [f32], from: usize, to: usize, noise: f32) {
    for at in 0..DIMENSION {
        values[to * DIMENSION + at] =
            values[from * DIMENSION + at] + noise * values[to * DIMENSION + at];
    }
}

#[test]
fn f_in_closed_form_equals_f_from_all_pairs() {
    let mut values: Vec<f32> = random(2100).iter().map(|value| value + 0.7).collect();
    values[5] = f32::NAN;
    let gallery = gallery(values.clone(), |entry| entry / 3, Metric::Cosine);
    let rows: Vec<_> = values.chunks(DIMENSION).collect();
    let f = |entry: usize| {
        let others = (1..rows.len()).filter(|other| other / 3 != entry / 3);
        let scores: Vec<_> =
            others.map(|o| Metric::Cosine.similarity(rows[entry], rows[o])).collect();
        let others = rankcast_core::RowStats::of(scores.iter().copied()).unwrap();
        ((1.0 - others.mean) / others.deviation / 20.0).exp()
    };
    let expected = (1..rows.len()).map(f).sum::<f64>() / 2099.0;
    for found in [run(&gallery, true), run(&gallery, false)] {
        assert!((found.f.unwrap() - expected).abs() < 1e-6);
        assert_eq!(found.unscored, 1);
        assert!(found.weakest.is_sorted_by_key(|entry| entry.q));
    }
}

#[test]
fn planted_duplicates_are_flagged_and_nothing_else() {
    for metric in [Metric::Cosine, Metric::L2, Metric::L1] {
        let mut values = random(400);
        plant(&mut values, 7, 300, 0.0);
        plant(&mut values, 20, 101, if metric == Metric::L1 { 0.3 } else { 0.4 });
        // Two templates of one subject are no finding.
        plant(&mut values, 50, 51, 0.0);
        let found = run(&gallery(values, |entry| entry / 2, metric), false);
        assert_eq!(flagged(&found), [("7", "300", true), ("20", "101", false)], "{metric}");
    }
}

#[test]
fn copies_that_fill_each_others_neighbourhood_are_all_flagged() {
    let mut values = random(200);
    (1..30).for_each(|copy| plant(&mut values, 0, copy, 0.01));
    let found = run(&gallery(values, |entry| entry, Metric::Cosine), false);
    let named: std::collections::BTreeSet<_> =
        flagged(&found).into_iter().flat_map(|p| [p.0, p.1]).collect();
    assert_eq!(named.len(), 30);
}

#[test]
fn the_entry_at_the_centre_is_the_hub() {
    let mut values = random(300);
    values[42 * DIMENSION..][..DIMENSION].fill(0.0);
    let hubs = run(&gallery(values, |entry| entry, Metric::L2), false).pairs.unwrap().hubs;
    assert!(hubs[0].name.entry == "42" && hubs[0].times_mean > 20.0);
}

#[test]
fn distances_with_no_diagonal_give_duplicates_but_no_f() {
    let mut values = random(60);
    plant(&mut values, 3, 9, 0.1);
    let rows: Vec<_> = values.chunks(DIMENSION).collect();
    let distance = |cell: usize| match (cell / 60, cell % 60) {
        (a, b) if a == b => f64::NAN,
        (a, b) => -Metric::L2.similarity(rows[a], rows[b]),
    };
    let cells = Cells::Double((0..3600).map(distance).collect());
    let table =
        ScoreTable::new(Probes::unlabelled(Names::numbered(60)), Roster::numbered(60), cells, true);
    let found = run(&Gallery::from_scores(table.unwrap()).unwrap(), false);
    assert_eq!((found.f, flagged(&found)), (None, vec![("3", "9", false)]));
    assert_eq!(found.pairs.unwrap().duplicates[0].score, distance(3 * 60 + 9));
}

#[test]
fn tiny_and_uniform_galleries_give_no_nan() {
    for values in [random(2), random(5), vec![1.0; 20 * DIMENSION]] {
        let (alike, found) =
            (values[0] == 1.0, run(&gallery(values, |e| e, Metric::Cosine), false));
        assert!(found.f.unwrap().is_finite() && !format!("{found:?}").contains("NaN"));
        assert_eq!(!flagged(&found).is_empty(), alike);
    }
    let alone = gallery(random(4), |_| 0, Metric::Cosine);
    assert!(audit(&alone, &AuditParams::default(), &Watch::default()).is_err());
}
