use proptest::prelude::*;
use rand::RngExt;
use rankcast_core::{Evidence, Needs, Roster, Truth, seeded};
use rankcast_metrics::*;

use crate::{assert_close, config};

/// The outcome of a row, which must be the same from a list that holds all of it.
fn outcome(subjects: &str, row: &[f64], truth: Truth) -> Outcome {
    let roster = Roster::from_subjects(subjects.split(' '));
    let [from_row, from_list] = [Needs::full_row(1), Needs::list(99)]
        .map(|needs| Outcome::of(&Evidence::from_row(row, &roster, &needs), truth, 0, &roster));
    assert_eq!(from_row, from_list);
    from_row
}

fn cut(row: &[f64], mate: u32, depth: usize) -> Outcome {
    let roster = Roster::numbered(row.len());
    let evidence = Evidence::from_row(row, &roster, &Needs::list(depth));
    Outcome::of(&evidence, Truth::Mated(mate), 0, &roster)
}

fn rates(outcomes: &[Outcome]) -> Vec<f64> {
    Cmc::of(outcomes, 20, &Bootstrap::default()).rates
}

#[test]
fn ranks_count_subjects_and_ties_go_against_the_mate() {
    let rank = |subjects, row: &[f64], mate| outcome(subjects, row, Truth::Mated(mate)).rank;
    assert_eq!([0, 1].map(|mate| rank("a b c", &[0.9, 0.9, 0.1], mate)), [Some(2); 2]);
    assert_eq!(rank("a a b c", &[0.9, 0.8, 0.7, 0.1], 1), Some(2));
    assert_eq!(rank("a b a", &[0.1, 0.5, 0.9], 0), Some(1));
    assert_eq!(rank("a b c", &[0.5; 3], 0), Some(3));
}

#[test]
fn failed_comparisons_are_misses_that_stay_in_the_denominator() {
    let rows = [[f64::NAN, 0.9, 0.1], [f64::NAN; 3], [0.9, f64::NAN, 0.1], [0.9, 0.2, 0.1]];
    let outcomes = rows.map(|row| outcome("a b c", &row, Truth::Mated(0)));
    assert_eq!(rates(&outcomes), [0.5; 3]);
    let counts = Counts::of(&outcomes);
    assert_eq!((counts.mated, counts.failed_mates, counts.without_score), (4, 2, 1));
}

#[test]
fn a_cut_list_stops_the_curve_and_a_tie_at_its_end_is_a_miss() {
    let row = [0.9, 0.8, 0.7, 0.6];
    assert_eq!(rates(&[cut(&row, 1, 2), cut(&row, 3, 2)]), [0.0, 0.5]);
    assert!(!cut(&row, 3, 2).mate_failed);
    assert_eq!(cut(&[0.5; 4], 0, 2).rank, None);
}

#[test]
fn strangers_count_in_fpir_alone() {
    let outcomes = [
        outcome("a b", &[0.9, 0.1], Truth::Mated(0)),
        outcome("a b", &[0.6, 0.5], Truth::Stranger),
        outcome("a b", &[0.2, 0.1], Truth::Stranger),
        outcome("a b", &[0.9, 0.1], Truth::Unlabelled),
    ];
    assert_eq!(rates(&outcomes), [1.0, 1.0]);
    let (open, closed) = (OpenSet::new(&outcomes), OpenSet::new(&outcomes[..1]));
    assert_eq!([open.fpir(0.4), open.fpir(0.6), closed.fpir(0.4)], [Some(0.5), Some(0.0), None]);
    let at = |set: &OpenSet<'_>, fpir| set.fnir_at_fpir(fpir, 1, &Bootstrap::default());
    assert_eq!(at(&open, 0.001), AtRate::NotResolvable { available: 2, needed: 1000 });
    assert_eq!(at(&closed, 0.5), AtRate::Undefined);
    assert!(rates(&[]).is_empty() && closed.det(1).is_empty());
}

#[test]
fn distances_read_as_similarities_are_noticed_but_ties_are_not() {
    let all = |row: [f64; 3]| [outcome("a b c", &row, Truth::Mated(0)); 50];
    assert!(mates_score_worse(&all([0.1, 0.8, 0.9])[..2]));
    assert!(!mates_score_worse(&all([0.5; 3])) && !mates_score_worse(&all([0.5, 0.9, 0.1])));
}

#[test]
fn average_precision_agrees_with_scikit_learn() {
    let found = outcome("x m y z m m", &[6.0, 5.0, 4.0, 3.0, 2.0, 1.0], Truth::Mated(1));
    assert_close(
        mean_average_precision(&[found], &Bootstrap::default()).unwrap().value,
        7.0 / 15.0,
    );
}

/// Subjects whose probes all succeed or all fail carry one probe's worth of information each.
#[test]
fn intervals_cover_when_errors_follow_the_subject() {
    for subjects in [60, 1500] {
        let covers = |&seed: &u64| {
            let mut rng = seeded(seed, 9);
            let outcomes = (0..subjects).flat_map(|group| {
                let rank = Some(if rng.random_bool(0.7) { 1 } else { 2 });
                [Outcome { group, rank, ..cut(&[0.9, 0.1], 0, 2) }; 8]
            });
            let bootstrap = Bootstrap { resamples: 400, seed };
            let [low, high] = Cmc::of(&outcomes.collect::<Vec<_>>(), 1, &bootstrap).intervals[0];
            assert!(high - low < 5.5 * (0.21 / f64::from(subjects)).sqrt());
            low <= 0.7 && 0.7 <= high
        };
        let covered = (0..400).filter(covers).count();
        assert!(covered >= 368, "{covered} of 400 with {subjects} subjects");
    }
}

#[test]
fn the_fast_fnir_interval_matches_a_plain_bootstrap() {
    let mut rng = seeded(1, 0);
    let mut draw = |probe: u32| {
        let (truth, lift) =
            if probe.is_multiple_of(2) { (Truth::Stranger, 0.0) } else { (Truth::Mated(0), 0.5) };
        let row = [rng.random::<f64>() + lift, 0.3];
        Outcome { group: probe / 2, ..outcome("a b", &row, truth) }
    };
    let outcomes: Vec<Outcome> = (0..600).map(&mut draw).collect();
    let measure = |outcomes: &[Outcome], resamples| {
        OpenSet::new(outcomes).fnir_at_fpir(0.2, 1, &Bootstrap { resamples, seed: 1 })
    };
    let groups: Vec<u32> = outcomes.iter().map(|outcome| outcome.group).collect();
    let plain = Bootstrap::default().interval(&groups, |rows| {
        let drawn: Vec<Outcome> = rows.iter().map(|&row| outcomes[row]).collect();
        Some(measure(&drawn, 1).point()?.false_negative)
    });
    let AtRate::Measured { point, interval } = measure(&outcomes, 1000) else { panic!() };
    assert_close(point.false_positive, 0.2);
    for (fast, plain) in interval.unwrap().iter().zip(plain.unwrap()) {
        assert!((fast - plain).abs() < 0.015, "{fast} against {plain}");
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_rank_follows_its_definition_in_any_gallery_order(
        mut entries in prop::collection::vec((0u32..8, 0u32..6), 1..30),
    ) {
        let mate = entries[0].0;
        let best = |subject| entries.iter().filter(|e| e.0 == subject).map(|e| e.1).max();
        let expected = (0..8).filter(|&subject| best(subject) >= best(mate)).count() as u32;
        entries.reverse();
        let names: Vec<String> = entries.iter().map(|entry| entry.0.to_string()).collect();
        let mate = Roster::from_subjects(&names).find_subject(&mate.to_string()).unwrap();
        let row: Vec<f64> = entries.iter().map(|entry| f64::from(entry.1)).collect();
        let found = outcome(&names.join(" "), &row, Truth::Mated(mate));
        prop_assert_eq!(found.rank, Some(expected));
        prop_assert!(rates(&[found]).is_sorted());
    }
}
