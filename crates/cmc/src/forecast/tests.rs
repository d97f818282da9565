use rand::RngExt;
use rand_distr::StandardNormal;
use rankcast_core::{Needs, Roster, seeded};

use super::*;

const SIZES: [usize; 2] = [150, 1500];

/// Rows of the large gallery: probes differ in offset and scale, and each has its mate among the
/// first subjects. Every fourth is a stranger.
fn rows(tail: fn(f64) -> f64) -> Vec<(Vec<f64>, Truth)> {
    let row = |probe: u32| {
        let mut rng = seeded(7, probe.into());
        let mut normal = || rng.sample::<f64, _>(StandardNormal);
        let (offset, scale, mate) = (0.5 * normal(), (0.2 * normal()).exp(), 3.6 + normal());
        let mut row: Vec<f64> = (0..SIZES[1]).map(|_| offset + scale * tail(normal())).collect();
        if probe % 4 == 3 {
            return (row, Truth::Stranger);
        }
        row[probe as usize % SIZES[0]] = offset + scale * tail(mate);
        (row, Truth::Mated(probe % SIZES[0] as u32))
    };
    (0..1600).map(row).collect()
}

fn searches(rows: &[(Vec<f64>, Truth)], subjects: usize, depth: usize) -> Vec<Search> {
    let roster = Roster::numbered(subjects);
    let search = |((row, truth), group): (&(Vec<f64>, Truth), u32)| {
        Search::of(
            &Evidence::from_row(&row[..subjects], &roster, &Needs::list(depth)),
            *truth,
            group,
        )
    };
    rows.iter().zip(0..).filter_map(search).collect()
}

fn run(
    rows: &[(Vec<f64>, Truth)],
    [today, target]: [usize; 2],
    threshold: Option<f64>,
) -> Forecast {
    let params = ForecastParams { threshold, ..ForecastParams::new(today, target) };
    forecast(searches(rows, today, Search::DEPTH), &params).unwrap()
}

#[test]
fn foretells_a_tenfold_gallery_with_light_and_heavy_tails() {
    let tails: [fn(f64) -> f64; 2] = [|x| x, |x| (x / 2.0).exp()];
    for tail in tails {
        let rows = rows(tail);
        let told = run(&rows, SIZES, None);
        let open = told.open_set;
        let truth = run(&rows, [SIZES[1]; 2], Some(open.today.threshold));
        assert!(told.current_cmc[0] - truth.current_cmc[0] > 0.15);
        for rank in [0, 4, 19] {
            assert!((told.cmc[rank] - truth.current_cmc[rank]).abs() < 0.035, "{told:?} {truth:?}");
        }
        assert!((told.rank1_interval[0]..told.rank1_interval[1]).contains(&truth.current_cmc[0]));
        assert!(told.cmc.is_sorted() && told.backtest.unwrap().error < 0.035);
        assert!(
            (open.same_threshold.fpir - truth.open_set.today.fpir).abs() < 0.06,
            "{open:?} {truth:?}"
        );
        assert!((open.same_threshold.fnir - truth.open_set.today.fnir).abs() < 0.03);
        let raised = run(&rows, [SIZES[1]; 2], open.same_fpir.map(|rates| rates.threshold));
        assert!((raised.open_set.today.fpir - open.today.fpir).abs() < 0.03);
    }
}

#[test]
fn todays_size_gives_todays_figures_and_the_unit_of_scores_is_irrelevant() {
    let rows = &rows(|x| x)[..300];
    let same = run(rows, [SIZES[0]; 2], None);
    assert!(same.cmc.iter().zip(&same.current_cmc).all(|(a, b)| (a - b).abs() < 1e-9));
    assert_eq!(
        same.open_set.same_fpir.map(|rates| rates.threshold),
        Some(same.open_set.today.threshold)
    );
    let scaled: Vec<_> = rows
        .iter()
        .map(|(row, truth)| (row.iter().map(|s| s * 1e-6 - 3.0).collect(), *truth))
        .collect();
    assert!((run(rows, SIZES, None).rank1 - run(&scaled, SIZES, None).rank1).abs() < 1e-4);
}

#[test]
fn the_pooled_model_matches_a_hand_count() {
    let roster = Roster::numbered(3);
    let search = |row: [f64; 3]| {
        Search::of(&Evidence::from_row(&row, &roster, &Needs::list(3)), Truth::Mated(0), 0)
    };
    let mated = [search([5.0, 1.0, 2.0]).unwrap(), search([9.0, 6.0, 3.0]).unwrap()];
    assert!((pooled_binomial(&mated, [3, 5]) - (0.75f64.powi(4) + 1.0) / 2.0).abs() < 1e-12);
}

#[test]
fn refuses_what_the_data_cannot_support() {
    let rows = &rows(|x| x)[..80];
    let flat: Vec<_> = rows.iter().map(|(row, truth)| (vec![1.0; row.len()], *truth)).collect();
    let cases = [
        (searches(rows, 150, 50), [150, 100], "smaller than today's gallery"),
        (searches(rows, 150, 50), [150, 15_001], "at most 15000"),
        (searches(rows, 150, 50), [150, 3001], "at most 3000"),
        (searches(rows, 20, 50), [20, 40], "too small"),
        (searches(&rows[..20], 150, 50), [150, 300], "too few"),
        (searches(rows, 150, 3), [150, 300], "too short"),
        (searches(&flat, 150, 50), [150, 300], "do not vary"),
    ];
    for (searches, [today, target], expected) in cases {
        let message =
            forecast(searches, &ForecastParams::new(today, target)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn fpir_grows_no_faster_than_the_gallery_on_rounded_scores() {
    let round = |(row, truth): &(Vec<f64>, Truth)| {
        (row.iter().map(|s| s.round().min(3.0)).collect(), *truth)
    };
    let rows: Vec<_> = rows(|x| x)[..400].iter().map(round).collect();
    let open = run(&rows, SIZES, Some(3.0)).open_set;
    assert!(
        open.today.fpir == 0.0 && open.same_fpir.is_none() && open.same_threshold.fpir < 0.1,
        "{open:?}"
    );
}
