//! Forecasts from a part of a gallery, against the same probes on all of it.

use rand::seq::SliceRandom;
use rankcast::{
    Cells, DEFAULT_SEED, Data, Evidence, ForecastParams, Needs, ScoreTable, Truth, Watch, forecast,
};
use rankcast_core::seeded;
use rankcast_tests::real::{PLACES, lfw, load, means, places};

const DRAWS: u64 = 20;

/// The mean errors in points, of the forecast and of the baseline, and the interval's coverage.
fn check(name: &str, data: &Data, size: usize) -> [f64; 3] {
    let probes: Vec<usize> = (0..data.len()).collect();
    let evidence = data.evidence(&probes, &Needs::full_row(20)).unwrap();
    let mate = |probe: usize| data.truth(probe).mate().unwrap();
    let mut subjects: Vec<u32> = probes.iter().map(|&probe| mate(probe)).collect();
    subjects.sort_unstable();
    subjects.dedup();
    let draw = |draw: u64| {
        subjects.shuffle(&mut seeded(DEFAULT_SEED, draw));
        let entries: Vec<usize> = subjects[..size]
            .iter()
            .map(|&subject| data.roster().entries_of(subject)[0] as usize)
            .collect();
        let roster = data.roster().select(&entries);
        let kept: Vec<usize> = probes
            .iter()
            .copied()
            .filter(|&p| data.probes().truth(p, &roster) != Truth::Stranger)
            .collect();
        let row = |&probe: &usize| {
            entries
                .iter()
                .map(|&entry| evidence[probe].row.as_ref().unwrap()[entry])
                .collect::<Vec<_>>()
        };
        let table = ScoreTable::new(
            data.probes().select(&kept),
            roster,
            Cells::Double(kept.iter().flat_map(row).collect()),
            false,
        );
        let part = Data::from_table(table.unwrap(), None, &Watch::default()).unwrap();
        let found = forecast(&part, &ForecastParams::new(data.roster().len())).unwrap();

        let share = |test: &dyn Fn(&Evidence, u32) -> bool| {
            kept.iter().filter(|&&probe| test(&evidence[probe], mate(probe))).count() as f64
                / kept.len() as f64
        };
        let truth = share(&|search, mate| search.is_correct(mate));
        let fifth = share(&|search, mate| search.top[..5].iter().any(|hit| hit.subject == mate));
        let fpir = |threshold: f64| {
            share(&|search, mate| {
                search.top.iter().any(|hit| hit.subject != mate && hit.score > threshold)
            })
        };
        let ([low, high], open) = (found.rank1_interval, found.open_set);
        [
            (found.rank1 - truth).abs(),
            (found.baseline_rank1 - truth).abs(),
            f64::from((low..=high).contains(&truth)),
            high - low,
            found.current_cmc[0] - truth,
            (found.cmc[4] - fifth).abs(),
            open.same_threshold.fpir,
            fpir(open.today.threshold),
            open.today.fpir,
            fpir(open.same_fpir.unwrap().threshold),
        ]
        .map(|share| 100.0 * share)
    };
    let [error, baseline, covered, width, loss, fifth, told, real, kept, reached] =
        means(&(0..DRAWS).map(draw).collect::<Vec<_>>());
    println!(
        "{name:10} from {size}: loss {loss:.1}, error {error:.2} (rank 5: {fifth:.1}; pooled {baseline:.1}), covered {covered:.0}%, \
         width {width:.1}; FPIR {told:.1}% for {real:.1}%; the threshold to keep {kept:.1}% gives {reached:.1}%"
    );
    [error, baseline, covered]
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn lfw_from_a_tenth() {
    let [error, baseline, covered] = check("LFW closed", &load(&lfw("closed")), 575);
    assert!(error <= 2.0 && error < baseline / 3.0 && covered >= 90.0);
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn places_from_a_fifth() {
    let [error, _, covered] =
        means(&PLACES.map(|matcher| check(matcher, &load(&places(matcher)), 121)));
    assert!(error <= 3.0 && covered >= 90.0);
}
