//! What holds whatever the data.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rankcast_core::*;
use rankcast_trust::{Trust, TrustParams};

use crate::world::*;

fn assert_close(a: &[(f64, bool)], b: &[(f64, bool)]) {
    for (a, b) in a.iter().zip(b) {
        assert!((a.0 - b.0).abs() < 0.02 && a.1 == b.1, "{a:?} is not {b:?}");
    }
}

#[test]
fn neither_threads_nor_batches_nor_saving_change_a_bit() {
    for needs in KINDS {
        let world = World::new(0..60, 1, needs);
        let (labelled, tests) = (world.searches(0..30, 0..4), world.searches(30..60, 0..3));
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| world.fit(&labelled, &[], true))
        });
        let loaded: Trust = serde_json::from_str(&serde_json::to_string(&three).unwrap()).unwrap();
        let singly: Vec<_> = tests.chunks(1).flat_map(|test| world.judge(&loaded, test)).collect();
        assert_eq!(world.judge(&one, &tests), singly);
    }
}

#[test]
fn the_unit_and_origin_of_the_scores_do_not_matter() {
    for needs in [LISTS, ROWS] {
        let world = World::new(0..60, 1, ROWS);
        let searches = world.searches(0..60, 0..4);
        let world = World { needs, ..world };
        let [plain, moved] = [(1.0, 0.0), (1e-40, 3e-36)].map(|(unit, origin)| {
            let convert = |(subject, evidence): &Search| {
                let row: Vec<f64> =
                    evidence.row.iter().flatten().map(|s| s * unit + origin).collect();
                (*subject, Evidence::from_row(&row, &world.roster, &needs))
            };
            let searches: Vec<_> = searches.iter().map(convert).collect();
            world.judge(&world.fit(&searches[..120], &[], false), &searches[120..])
        });
        assert_close(&plain, &moved);
    }
}

#[test]
fn a_gallery_in_another_order_gets_the_same_confidences() {
    for needs in KINDS {
        let world = World::new(0..60, 1, needs);
        let trust = world.fit(&world.searches(0..30, 0..4), &[], true);
        let fitted = Some((0..60).rev().map(Some).collect());
        let reversed = World { fitted, ..World::new((0..60).rev(), 1, needs) };
        let [a, b] = [&world, &reversed].map(|w| w.judge(&trust, &w.searches(30..60, 0..2)));
        assert_close(&a, &b);
    }
}

#[test]
fn lists_are_read_no_deeper_than_at_fitting() {
    let [short, long] = [LISTS, Needs::list(40)].map(|needs| World::new(0..60, 2, needs));
    let trust = short.fit(&short.searches(0..30, 0..4), &[], true);
    let [a, b] = [&short, &long].map(|world| world.judge(&trust, &world.searches(30..60, 0..2)));
    assert_eq!(a, b);
}

#[test]
fn simulated_strangers_are_assessed_by_their_fold_and_teach_nothing() {
    for needs in KINDS {
        let world = World::new(0..60, 1, needs);
        let real = world.examples(&world.searches(0..30, 0..4));
        let stranger = |example: &Example| Example {
            evidence: example.evidence.without_subject(example.group, &world.roster),
            truth: Truth::Stranger,
            weight: 0.0,
            removed_mate: Some(example.group),
            ..example.clone()
        };
        let all: Vec<_> = real.iter().cloned().chain(real.iter().map(stranger)).collect();
        let fit =
            |examples| TrustParams { rerank: true }.fit_with_folds(&world.training(examples, &[]));
        let ((alone, _), (both, folds)) = (fit(&real).unwrap(), fit(&all).unwrap());
        assert_eq!(alone.held_out, both.held_out[..real.len()]);
        for (example, held_out) in all.iter().zip(&both.held_out) {
            let search = std::slice::from_ref(&example.evidence);
            assert_eq!(folds[example.fold].assess(&world.context(), search).unwrap(), [*held_out]);
            assert!(held_out.reranked.is_none_or(|c| Some(c.subject) != example.removed_mate));
        }
    }
}

#[test]
fn held_out_confidences_are_as_good_as_those_of_new_subjects_and_no_better() {
    for needs in [ROWS, VECTORS] {
        let world = World::new(0..150, 1, needs);
        let fit = |subjects: std::ops::Range<u32>| {
            let examples = world.examples(&world.searches(subjects.clone(), 0..6));
            // The same subjects come by again, unlabelled.
            let traffic = evidence(&world.searches(subjects, 6..10));
            (TrustParams::default().fit(&world.training(&examples, &traffic)).unwrap(), examples)
        };
        let ((own, examples), (other, _)) = (fit(0..75), fit(75..150));
        let held_out =
            examples.iter().zip(&own.held_out).map(|(e, a)| (a.confidence, e.is_correct()));
        let ratio =
            excess(held_out) / excess(world.judge(&other.predictor, &world.searches(0..75, 0..6)));
        assert!((0.8..1.6).contains(&ratio), "{needs:?}: {ratio}");
    }
}

#[test]
fn missing_evidence_is_an_error_that_names_it() {
    for (needs, what) in [(ROWS, "full row"), (VECTORS, "vectors")] {
        let world = World::new(0..30, 1, needs);
        let trust = world.fit(&world.searches(0..15, 0..2), &[], false);
        let bare = evidence(&World::new(0..30, 1, LISTS).searches(0..1, 0..1));
        assert!(trust.assess(&world.context(), &bare).unwrap_err().to_string().contains(what));
    }
}

fn wild_score() -> impl Strategy<Value = f64> {
    let odd = [0.0, 1.0, -1.0, 1e-300, 1e30, f64::MAX, f64::MIN, f64::NAN, f64::INFINITY];
    prop_oneof![3 => -2.0..2.0, 2 => prop::sample::select(odd.to_vec())]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 400, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn tiny_galleries_and_wild_numbers_give_finite_confidences(
        numbers in prop::collection::vec(wild_score(), 160),
        (entries, probes, dimension) in (1u32..9, 1u32..9, 1usize..4),
        (kind, depth, metric) in (0..4usize, 1usize..9, prop::sample::select(vec![Metric::Cosine, Metric::L2])),
    ) {
        let needs = Needs { depth, ..KINDS[kind] };
        let world = World::new(0..entries, 1, needs);
        let narrow: Vec<f32> = numbers.iter().map(|&number| number as f32).collect();
        let vectors = Vectors::new(narrow[100..][..entries as usize * dimension].to_vec(), dimension).unwrap();
        let search = |probe: u32| {
            let row = &numbers[(probe * entries) as usize..][..entries as usize];
            let vector = Some(narrow[130 + probe as usize * dimension..][..dimension].to_vec());
            (probe, Evidence { vector, ..Evidence::from_row(row, &world.roster, &needs) })
        };
        let searches: Vec<_> = (0..probes).map(search).collect();
        let mut examples = world.examples(&searches);
        examples.retain(|example| example.evidence.hit().is_some());
        prop_assume!(!examples.is_empty());
        let context = Context { vectors: Some((&vectors, metric)), ..world.context() };
        let fitted = TrustParams { rerank: true }.fit(&Training { context, ..world.training(&examples, &[]) }).unwrap();
        let assessed = fitted.predictor.assess(&context, &evidence(&searches)).unwrap();
        prop_assert!(assessed.iter().chain(&fitted.held_out).all(|found| found.confidence.is_finite()));
    }
}
