//! The conditions under which second opinions are easy to get wrong, and controls against leaks.

use rankcast_core::*;
use rankcast_trust::TrustParams;

use crate::world::*;

#[test]
fn every_kind_of_evidence_beats_the_margin_and_is_near_calibrated() {
    for (needs, least) in KINDS.into_iter().zip([1.3, 2.0, 3.0, 3.0]) {
        let world = World::new(0..120, 1, needs);
        let trust = world.fit(&world.searches(0..60, 0..8), &[], false);
        let tests = world.searches(60..120, 0..12);
        let (gain, bias) =
            (world.gain(&trust, &tests), overconfidence(&world.judge(&trust, &tests)));
        assert!(gain > least && bias.abs() < 0.05, "{needs:?}: {gain}, {bias}");
    }
}

/// Independent scores, in which no entry has a character to learn.
fn independent(world: &World, subjects: std::ops::Range<u32>) -> Vec<Search> {
    let search = |subject: u32, take| {
        let mut row = normals(take, subject.into(), world.roster.len()).mapv(f64::from).to_vec();
        row[subject as usize] += 3.0;
        (subject, Evidence::from_row(&row, &world.roster, &world.needs))
    };
    subjects.flat_map(|subject| (0..10).map(move |take| search(subject, take))).collect()
}

#[test]
fn on_independent_scores_the_opinions_add_nothing_and_reranking_stays_off() {
    for needs in [LISTS, ROWS] {
        let mut world = World::new(0..150, 1, needs);
        let trust = world.fit(&independent(&world, 0..75), &[], true);
        let tests = independent(&world, 75..150);
        let with_opinions = world.gain(&trust, &tests);
        // To the model every entry is now new, so only the shape of the scores is left.
        world.fitted = Some(vec![None; 150]);
        let ratio = with_opinions / world.gain(&trust, &tests);
        assert!((0.9..1.05).contains(&ratio) && !trust.reranks(), "{needs:?}: {ratio}");
    }
}

#[test]
fn a_score_far_above_all_that_were_seen_is_believed_but_not_without_bound() {
    let world = World::new(0..150, 1, LISTS);
    let trust = world.fit(&independent(&world, 0..150), &[], false);
    let [high, huge] = [8.0, 800.0].map(|score| {
        let mut row = normals(99, 0, 150).mapv(f64::from).to_vec();
        row[7] = score;
        world.judge(&trust, &[(7, Evidence::from_row(&row, &world.roster, &LISTS))])[0].0
    });
    assert!(high > 19f64.ln() && (huge - high).abs() < 0.5, "{high}, {huge}");
}

#[test]
fn a_few_mates_among_many_strangers_still_stand_out_at_the_top() {
    let world = World::new(0..150, 1, LISTS);
    let searches = |seed: u64| -> Vec<Search> {
        let search = |probe: u32| {
            let mut row = normals(seed, probe.into(), 150).mapv(f64::from).to_vec();
            row.iter_mut().skip(probe as usize).take(1).for_each(|mate| *mate += 3.0);
            (probe, Evidence::from_row(&row, &world.roster, &LISTS))
        };
        (0..6000).map(search).collect()
    };
    let mut judged = world.judge(&world.fit(&searches(1), &[], false), &searches(2));
    judged.sort_by(|a, b| b.0.total_cmp(&a.0));
    // One search in 40 has a mate at all.
    assert!(accuracy(&judged[..12]) > 0.6, "{:?}", &judged[..12]);
}

#[test]
fn the_gain_stays_when_all_traffic_was_strangers_to_the_gallery() {
    for needs in KINDS {
        let before = World::new(0..160, 1, needs);
        let trust = before.fit(&before.searches(0..40, 0..12), &[], false);
        let fitted = Some((40..160).map(Some).collect());
        let after = World { fitted, ..World::new(40..160, 1, needs) };
        let gain = after.gain(&trust, &after.searches(40..160, 0..6));
        assert!(gain > 1.3, "{needs:?}: {gain}");
    }
}

#[test]
fn frequent_visitors_are_not_doubted() {
    for needs in KINDS {
        let world = World::new(0..100, 1, needs);
        let (usual, frequent) = (world.searches(3..100, 0..4), world.searches(0..3, 0..130));
        let tests = world.searches(0..3, 200..260);
        let sure = |trust| {
            let judged = world.judge(&trust, &tests);
            let right = judged.iter().filter(|(_, right)| *right);
            right.clone().filter(|(odds, _)| *odds > 9f64.ln()).count() as f64
                / right.count() as f64
        };
        let without = sure(world.fit(&usual, &[], false));
        let unlabelled = sure(world.fit(&usual, &frequent, false));
        let labelled = sure(world.fit(&[&usual[..], &frequent].concat(), &[], false));
        assert!(
            unlabelled.min(labelled) > without - 0.08,
            "{needs:?}: {without}, {unlabelled}, {labelled}"
        );
    }
}

#[test]
fn several_templates_of_a_subject_are_not_rivals() {
    for needs in KINDS {
        let world = World::new(0..80, 3, needs);
        let trust = world.fit(&world.searches(0..40, 0..10), &[], false);
        let tests = world.searches(40..80, 0..15);
        let mut subjects: Vec<_> = trust.candidates(&world.context(), &tests[0].1).unwrap();
        subjects.sort_by_key(|(candidate, _)| candidate.subject);
        subjects.dedup_by_key(|(candidate, _)| candidate.subject);
        let gain = world.gain(&trust, &tests);
        assert!(subjects.len() == 10 && gain > 1.5, "{needs:?}: {gain}");
    }
}

#[test]
fn entries_enrolled_after_fitting_are_not_over_trusted() {
    for needs in KINDS {
        let before = World::new(0..120, 1, needs);
        let trust = before.fit(&before.searches(0..120, 0..5), &[], false);
        for removed in [0, 10, 40] {
            let fitted = (removed..160).map(|subject| (subject < 120).then_some(subject)).collect();
            let after = World { fitted: Some(fitted), ..World::new(removed..160, 1, needs) };
            let searches = after.searches(removed..160, 10..17).into_iter();
            let (old, new): (Vec<_>, Vec<_>) =
                searches.partition(|(_, e)| e.top[0].entry + removed < 120);
            for hits in [old, new] {
                let (bias, gain) =
                    (overconfidence(&after.judge(&trust, &hits)), after.gain(&trust, &hits));
                // It may err on the side of doubt.
                assert!((-0.12..0.05).contains(&bias) && gain > 0.9, "{needs:?}: {bias}, {gain}");
            }
        }
    }
}

#[test]
fn thirty_labels_and_traffic_beat_the_margin() {
    for needs in [LISTS, ROWS, VECTORS] {
        let world = World::new(0..100, 1, needs);
        let (traffic, tests) = (world.searches(0..50, 20..26), world.searches(50..100, 0..8));
        for take in 0..3 {
            let gain = world
                .gain(&world.fit(&world.searches(0..30, take..take + 1), &traffic, false), &tests);
            assert!(gain > 1.0, "{needs:?}: {gain}");
        }
    }
}

#[test]
fn reranking_finds_mates_that_the_matcher_put_lower() {
    for needs in [ROWS, PAIRS, VECTORS] {
        let world = World::new(0..100, 1, needs);
        let (labelled, tests) = (world.searches(0..50, 0..8), world.searches(50..100, 0..8));
        let [plain, reranking] = [false, true].map(|rerank| world.fit(&labelled, &[], rerank));
        let gain =
            accuracy(&world.judge(&reranking, &tests)) - accuracy(&world.judge(&plain, &tests));
        assert!(reranking.reranks() && !plain.reranks() && gain > 0.1, "{needs:?}: {gain}");
    }
}

#[test]
fn a_large_gallery_costs_no_rows_and_little_model() {
    let needs = |offered| TrustParams::default().needs(&offered, 1_000_000).unwrap();
    assert_eq!(needs(VECTORS), Needs { vectors: true, ..Needs::list(50) });
    assert_eq!(needs(PAIRS), Needs { stats: true, ..Needs::list(50) });

    let size = |entries: u32| {
        let world =
            World { roster: Roster::numbered(entries as usize), ..World::new(0..1, 1, LISTS) };
        let search = |subject: u32| {
            let scores = normals(1, subject.into(), 10).into_iter().map(f64::from);
            let list = (0..).map(|at| (subject + at * 997) % entries).zip(scores);
            (subject, Evidence::from_list(list, &world.roster, 10))
        };
        let trust = world.fit(&(0..300).map(search).collect::<Vec<_>>(), &[], false);
        serde_json::to_vec(&trust).unwrap().len() as f64
    };
    assert!(size(1_000_000) < 1.1 * size(10_000));
}
