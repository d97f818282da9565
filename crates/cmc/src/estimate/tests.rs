use rand::RngExt;
use rand_distr::StandardNormal;
use rankcast_core::{Needs, Roster, seeded};
use rankcast_metrics::{Bootstrap, Cmc, Outcome};

use super::*;

const SUBJECTS: usize = 60;

/// Standard normal impostors, and mates about `ease`, judged by the margin.
fn probes(count: u32, ease: f64, strangers: f64, seed: u64) -> Vec<Example> {
    let (roster, mut rng) = (Roster::numbered(SUBJECTS), seeded(seed, 0));
    let example = |group| {
        let mut row: Vec<f64> = (0..SUBJECTS).map(|_| rng.sample(StandardNormal)).collect();
        let truth = if rng.random_bool(strangers) { Truth::Stranger } else { Truth::Mated(0) };
        if truth != Truth::Stranger {
            row[0] = ease + 2.0 * row[0];
        }
        let evidence = Evidence::from_row(&row, &roster, &Needs::full_row(SUBJECTS));
        Example { evidence, truth, group, fold: 0, weight: 1.0, removed_mate: None }
    };
    (0..count).map(example).collect()
}

fn assess(example: &Example) -> Assessment {
    Assessment::of_top_hit(
        example.evidence.hit().map_or(0.0, |hit| hit.score - example.evidence.top[1].score / 2.0),
    )
}

fn fit(mut examples: Vec<Example>) -> Estimator {
    let roster = Roster::numbered(SUBJECTS);
    let simulated = |e: &Example| {
        let evidence = e.evidence.without_subject(e.truth.mate()?, &roster);
        Some(Example { evidence, truth: Truth::Stranger, removed_mate: Some(0), ..e.clone() })
    };
    examples.extend(examples.iter().filter_map(simulated).collect::<Vec<_>>());
    let held_out: Vec<_> = examples.iter().map(assess).collect();
    Estimator::fit(&examples, &held_out, &DecisionParams::default(), SUBJECTS).unwrap()
}

fn tally(estimator: &Estimator, method: Method, traffic: &[Example]) -> Tally {
    let mut tally = Tally::new(method);
    traffic.iter().for_each(|probe| estimator.observe(&mut tally, &probe.evidence, &assess(probe)));
    tally
}

fn estimate(estimator: &Estimator, traffic: &[Example]) -> Estimated {
    estimator.estimate(&tally(estimator, Method::Calibrated, traffic)).unwrap()
}

fn measure(traffic: &[Example]) -> Vec<f64> {
    let roster = Roster::numbered(SUBJECTS);
    let outcomes: Vec<_> =
        traffic.iter().map(|e| Outcome::of(&e.evidence, e.truth, e.group, &roster)).collect();
    Cmc::of(&outcomes, RANKS, &Bootstrap { resamples: 1, seed: 0 }).rates
}

#[test]
fn intervals_cover_under_the_same_conditions() {
    let covers = |&seed: &u64| {
        let traffic = probes(300, 3.5, 0.0, seed + 100);
        let found = estimate(&fit(probes(300, 3.5, 0.0, seed)), &traffic);
        let [low, high] = found.intervals[0];
        assert!(found.cmc.len() == RANKS && found.cmc.is_sorted() && high - low < 0.16);
        (low..high).contains(&measure(&traffic)[0])
    };
    assert!((0..60).filter(covers).count() >= 54);
}

#[test]
fn tells_harder_conditions_from_more_strangers() {
    for labelled_strangers in [0.0, 0.2] {
        let estimator = fit(probes(3000, 4.0, labelled_strangers, 1));
        for (ease, strangers) in
            [(2.5, labelled_strangers), (5.0, labelled_strangers), (4.0, 0.5), (4.0, 0.0)]
        {
            let traffic = probes(3000, ease, strangers, 2);
            let (found, truth) = (estimate(&estimator, &traffic), measure(&traffic));
            let share_error = if ease == 4.0 { 0.04 } else { 0.13 };
            assert!(
                (found.stranger_share - strangers).abs() < share_error,
                "{ease} {strangers} {found:?}"
            );
            for rank in [0, 4, 14] {
                assert!(
                    (found.cmc[rank] - truth[rank]).abs() < 0.06,
                    "{ease} {strangers} {found:?} {truth:?}"
                );
            }
        }
    }
}

#[test]
fn parts_merge_into_the_whole_by_either_method() {
    let (estimator, traffic) = (fit(probes(200, 4.0, 0.0, 1)), probes(600, 4.0, 0.1, 2));
    for method in Method::ALL {
        let mut merged = tally(&estimator, method, &traffic[3..]);
        merged.merge(&tally(&estimator, method, &traffic[..3])).unwrap();
        assert_eq!(merged, tally(&estimator, method, &traffic));
        assert_eq!(estimator.estimate(&merged).unwrap().cmc.len(), RANKS);
    }
    assert!(Tally::new(Method::Em).merge(&Tally::default()).is_err());
}

#[test]
fn a_probe_with_no_score_is_a_miss() {
    let (estimator, mut traffic) = (fit(probes(200, 4.0, 0.0, 1)), probes(100, 4.0, 0.0, 2));
    let before = estimate(&estimator, &traffic).cmc[0];
    traffic.extend(vec![Example { evidence: Evidence::default(), ..traffic[0].clone() }; 100]);
    assert!((estimate(&estimator, &traffic).cmc[0] - before / 2.0).abs() < 1e-12);
    assert!(estimator.estimate(&tally(&estimator, Method::Calibrated, &traffic[100..])).is_err());
}

#[test]
fn too_few_labels_and_one_component_give_a_message() {
    let few = fit(probes(20, 3.0, 0.0, 1)).check(Method::Calibrated).unwrap_err();
    assert!(few.to_string().contains("too few labels"));
    let estimator = fit(probes(200, 4.0, 0.0, 1));
    let alike = tally(&estimator, Method::Em, &vec![probes(1, 4.0, 0.0, 3).remove(0); 50]);
    assert!(estimator.estimate(&alike).unwrap_err().to_string().contains("one component"));
}
