use super::*;
use crate::{Drift, DriftTally};

fn fit(seed: u64) -> Drift {
    let labelled = WORLD.draw(150, seed);
    Drift::fit(&labelled.examples, &labelled.held_out, &DecisionParams::default()).unwrap()
}

fn tally(drift: &Drift, traffic: &Labelled, keep: impl Fn(u32) -> bool) -> DriftTally {
    let mut tally = DriftTally::default();
    for (example, seen) in traffic.rows().filter(|(example, _)| keep(example.group)) {
        drift.observe(&mut tally, &example.evidence, seen);
    }
    tally
}

#[test]
fn alarms_are_rare_on_new_subjects_and_sure_on_harder_traffic() {
    let alarms = |world: World, subjects| {
        let alarmed = |&seed: &u64| {
            let drift = fit(seed);
            drift
                .report(&tally(&drift, &world.draw(subjects, seed + 1000), |_| true))
                .warning()
                .is_some()
        };
        (0..200).filter(alarmed).count()
    };
    assert!([1, 10, 150, 1500].iter().all(|&subjects| alarms(WORLD, subjects) <= 4));
    assert!(alarms(World { ease: -0.7, ..WORLD }, 150) >= 190);
}

#[test]
fn parts_merge_into_the_whole() {
    let (drift, traffic) = (fit(1), WORLD.draw(50, 2));
    let mut merged = tally(&drift, &traffic, |group| group < 20);
    merged.merge(&tally(&drift, &traffic, |group| group >= 20));
    assert_eq!(merged, tally(&drift, &traffic, |_| true));
    assert!(!drift.report(&DriftTally::default()).drifted);
}

#[test]
fn another_scale_is_seen_in_one_probe_but_an_exact_copy_is_not_one() {
    let drift = fit(1);
    let changes: [fn(f64) -> f64; 4] = [|s| s * 100.0, |s| s / 10.0, |s| s + 2.0, |s| -1.0 + s];
    for change in changes {
        let mut evidence = search(1.0);
        evidence.top.iter_mut().for_each(|candidate| candidate.score = change(candidate.score));
        assert!(drift.is_off_scale(&evidence));
    }
    let mut copy = search(1.0);
    copy.top[0].score = 1e6;
    assert!(!drift.is_off_scale(&copy) && !drift.is_off_scale(&Evidence::default()));
}
