//! Every path against a plain computation, on awkward galleries.

mod cases;

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rankcast_core::{Candidate, Evidence, Metric, Needs, PairScores, Roster, RowStats, Vectors};
use rayon::prelude::*;

use self::cases::{METRICS, SHAPES, Shape, case, draw, index};
use crate::Index;
use crate::frame::{Centred, Frame};
use crate::gallery::Gallery;
use crate::screen::{Float, Screen, Screening, Shortlist, bytes};

/// The textbook score, and the size of what was summed.
fn plain(a: &[f32], b: &[f32], metric: Metric) -> (f64, f64) {
    let sum = |term: fn(f64, f64) -> f64| -> f64 {
        a.iter().zip(b).map(|(&x, &y)| term(x.into(), y.into())).sum()
    };
    let lengths = (sum(|x, _| x * x) * sum(|_, y| y * y)).sqrt();
    let distance = |distance: f64| (-distance, distance);
    match metric {
        _ if !lengths.is_finite() => (f64::NAN, 0.0),
        Metric::Cosine => (sum(|x, y| x * y) / lengths, 1.0),
        Metric::Dot => (sum(|x, y| x * y), lengths),
        Metric::L2 => distance(sum(|x, y| (x - y).powi(2)).sqrt()),
        Metric::L1 => distance(sum(|x, y| (x - y).abs())),
    }
}

/// Every screen that runs on this CPU, by name. The last two are the fastest in bytes and `f32`.
fn screens<'a>(
    gallery: &'a Gallery,
    frame: &'a Frame,
) -> Vec<(&'static str, Box<dyn Screen + 'a>)> {
    let mut screens: Vec<(_, Box<dyn Screen>)> = bytes::all(gallery, frame);
    screens.push(("f32", Box::new(Float { gallery, frame })));
    screens
}

/// A screen that takes its upper bounds for the truth, so that its floors are too high.
struct Rash<'a>(&'a dyn Screen);

impl Screen for Rash<'_> {
    fn doubt(&self) -> f32 {
        -1.0
    }

    fn sift(&self, probes: &[Centred], range: Range<usize>, lists: &mut [Shortlist]) -> Option<()> {
        self.0.sift(probes, range, lists)
    }
}

/// What each screen alone makes of the probes, by name.
fn screened(
    index: &Index,
    probes: &[f32],
    k: usize,
) -> Vec<(&'static str, Vec<Option<Vec<Candidate>>>)> {
    let gallery = &index.gallery;
    let frame = &Frame::new(gallery);
    let screens = screens(gallery, frame);
    let probes: Vec<_> = probes.chunks(gallery.dimension()).collect();
    let run = |screen: &dyn Screen| Screening { gallery, frame, screen, k }.run(&probes);
    let rash = ("rash", run(&Rash(&*screens[screens.len() - 2].1)));
    screens.iter().map(|(name, screen)| (*name, run(&**screen))).chain([rash]).collect()
}

fn check_row(index: &Index, probe: &[f32], found: &Evidence, k: usize) {
    let row = found.row.as_ref().unwrap();
    for (entry, score) in row.iter().enumerate().step_by(7) {
        let (expected, size) = plain(probe, index.vectors().row(entry), index.metric());
        assert!((score - expected).abs() <= 1e-10 * size || (score.is_nan() && expected.is_nan()));
    }
    let sorted = Evidence::from_row(row, index.roster(), &Needs::full_row(k));
    assert_eq!((&found.top, found.failed), (&sorted.top, sorted.failed));
    assert_eq!(found.stats.is_some(), sorted.stats.is_some());
    if let Some((a, b)) = found.stats.zip(sorted.stats) {
        assert_eq!((a.count, a.minimum), (b.count, b.minimum));
        assert!((a.mean - b.mean).abs() <= 1e-9 * (b.mean.abs() + b.deviation), "{a:?} {b:?}");
        assert!((a.deviation - b.deviation).abs() <= 1e-4 * b.deviation + 1e-12, "{a:?} {b:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 96, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn every_path_equals_a_full_sort(
        shape in prop::sample::select(&SHAPES[..]),
        metric in prop::sample::select(&METRICS[..]),
        entries in prop_oneof![1usize..70, 1500usize..2600],
        dimension in prop_oneof![1usize..20, 120usize..140, Just(300usize)],
        count in 1usize..28,
        k in prop_oneof![Just(1usize), 2usize..60],
        seed in any::<u64>(),
    ) {
        let (index, probes) = case(shape, metric, [entries, dimension, count], seed);
        let full = index.search(&probes, &Needs::full_row(k)).unwrap();
        probes.chunks(dimension).zip(&full).for_each(|(probe, found)| check_row(&index, probe, found, k));

        let needs = Needs { row: false, ..Needs::full_row(k) };
        let short: Vec<_> = full.iter().map(|found| Evidence { row: None, ..found.clone() }).collect();
        prop_assert_eq!(&index.search(&probes, &needs).unwrap(), &short);
        prop_assert_eq!(&index.search(&probes[..dimension], &needs).unwrap(), &short[..1]);
        prop_assert_eq!(&index.evidence(&[entries as u32 - 1], &needs).unwrap(), &short[..1]);
        let stats = short[0].stats.map(|stats| RowStats { minimum: None, ..stats });
        prop_assert_eq!(index.entry_stats(&[entries as u32 - 1]).unwrap(), [stats]);
        let (pair, listed) = (index.score(entries as u32 - 1, 0), full[0].row.as_ref().unwrap()[0]);
        prop_assert!(pair == listed || (pair.is_nan() && listed.is_nan()));

        for (name, lists) in if metric == Metric::L1 { Vec::new() } else { screened(&index, &probes, k) } {
            for (list, expected) in lists.iter().zip(&full) {
                prop_assert!(list.as_ref().is_none_or(|list| *list == expected.top), "{}", name);
            }
        }
    }
}

/// Lists rarely turn on the last bits of a bound, so the bounds are checked one by one.
#[test]
fn no_score_exceeds_its_bound() {
    for (shape, metric) in
        SHAPES.into_iter().flat_map(|s| METRICS[..3].iter().map(move |&m| (s, m)))
    {
        for dimension in [1, 3, 16, 67, 520] {
            let (index, probes) = case(shape, metric, [100, dimension, 11], 5);
            let gallery = &index.gallery;
            let frame = &Frame::new(gallery);
            let (probes, centred): (Vec<_>, Vec<_>) =
                probes.chunks(dimension).filter_map(|p| Some((p, frame.probe(p)?))).unzip();
            for (name, screen) in screens(gallery, frame) {
                let mut lists: Vec<_> =
                    centred.iter().map(|p| Shortlist::new(p, 101, 1.0, 200)).collect();
                screen.sift(&centred, 0..100, &mut lists).unwrap();
                for ((probe, centred), list) in probes.iter().zip(&centred).zip(lists) {
                    assert_eq!(list.kept.len(), 100 - gallery.failed);
                    for (upper, entry) in list.kept {
                        let cut = centred.cut(gallery.scores(&[probe], &[entry])[0]);
                        assert!(f64::from(upper) >= cut, "{name} {shape:?} {metric} {dimension}");
                    }
                }
            }
        }
    }
}

#[test]
fn long_shortlists_are_scored_in_several_stretches() {
    let (index, probes) = case(Shape::Clustered, Metric::Cosine, [5000, 260, 9], 2);
    let full = index.search(&probes, &Needs::full_row(200)).unwrap();
    let expected: Vec<_> = full.into_iter().map(|found| Some(found.top)).collect();
    for (name, lists) in screened(&index, &probes, 200) {
        assert!(lists == expected, "{name}");
    }
}

#[test]
fn a_crowd_of_equals_falls_through_to_the_plain_path() {
    let index = index([1.0; 16].repeat(2000), 16, Metric::Cosine);
    let probes = draw(Shape::Random, 20, 16, 1);
    for (name, lists) in screened(&index, &probes, 3) {
        assert!(lists.iter().all(Option::is_none), "{name}");
    }
    for found in index.search(&probes, &Needs::list(3)).unwrap() {
        assert_eq!(found.top.iter().map(|hit| hit.entry).collect::<Vec<_>>(), [0, 1, 2]);
    }
}

#[test]
fn screens_settle_nearly_every_probe_themselves() {
    for shape in SHAPES {
        for metric in [Metric::Cosine, Metric::Dot, Metric::L2] {
            let (index, probes) = case(shape, metric, [3000, 96, 20], 3);
            for (name, lists) in screened(&index, &probes, 10) {
                let settled = lists.iter().flatten().count();
                let least = if shape == Shape::Wild { 10 } else { 19 };
                assert!(settled >= least, "{name} settled {settled} of {shape:?} {metric}");
            }
        }
    }
}

#[test]
fn threads_change_nothing_and_tasks_may_search_a_fresh_index() {
    for metric in [Metric::Cosine, Metric::L2] {
        let needs = Needs { stats: true, minimum: true, ..Needs::list(5) };
        let run = |threads: usize, batch: usize| -> Vec<Evidence> {
            let (index, probes) = case(Shape::Clustered, metric, [20_000, 16, 64], 1);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let search = |probes: &[f32]| index.search(probes, &needs).unwrap();
            let found = pool.install(|| probes.par_chunks(16 * batch).flat_map(search).collect());
            check_row(
                &index,
                &probes[..16],
                &index.search(&probes[..16], &Needs::full_row(5)).unwrap()[0],
                5,
            );
            found
        };
        assert_eq!(run(1, 64), run(5, 3));
    }
}

#[test]
fn near_vectors_keep_their_distance() {
    let near = 1000.0f32.next_up();
    let index = index(vec![1000.0, 2000.0, near, 2000.0], 2, Metric::L2);
    assert_eq!([index.score(0, 0), index.score(0, 1)], [0.0, 1000.0 - f64::from(near)]);
}

#[test]
fn lists_count_subjects_or_templates() {
    let vectors = Vectors::new(vec![4.0, 3.0, 2.0, 1.0], 1).unwrap();
    let index =
        Index::new(vectors, Roster::from_subjects(["a", "a", "b", "c"]), Metric::Dot).unwrap();
    let found = index.search(&[1.0], &Needs { vectors: true, ..Needs::list(2) }).unwrap();
    assert_eq!((found[0].top.len(), found[0].vector.as_deref()), (3, Some(&[1.0][..])));
    let lengths =
        [0, 2, usize::MAX].map(|k| index.search_templates(&[1.0], k).unwrap()[0].top.len());
    assert_eq!(lengths, [0, 2, 4]);
    let stats = RowStats { count: 4, mean: 2.5, deviation: 1.25f64.sqrt(), minimum: None };
    assert_eq!(index.entry_stats(&[3]).unwrap(), [Some(stats)]);
}

#[test]
fn bad_input_is_refused_and_empty_input_is_not() {
    let pair = index(vec![1.0, 2.0], 2, Metric::Cosine);
    assert!(pair.search(&[1.0], &Needs::list(1)).is_err());
    assert!(pair.evidence(&[1], &Needs::list(1)).is_err() && pair.score(0, 1).is_nan());
    assert!(Index::new(pair.vectors().clone(), Roster::numbered(2), Metric::Dot).is_err());
    assert_eq!(pair.search(&[], &Needs::list(1)).unwrap(), []);
    let empty = index(Vec::new(), 2, Metric::Cosine);
    assert_eq!(empty.search(&[1.0, 2.0], &Needs::list(1)).unwrap(), [Evidence::default()]);
}
