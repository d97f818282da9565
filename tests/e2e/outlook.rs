//! `estimate` and `forecast`.

use rankcast::{Input, Method, Model, Observed};
use rankcast_tests::world::{self, SUBJECTS};
use rankcast_tests::{Run, real, sandbox};
use serde_json::Value;

use crate::main_job::fitted;

const ESTIMATE: &str = "estimate --model model --gallery gallery.csv --probes traffic.csv";
const FORECAST: &str = "forecast --gallery small.csv --probes labelled.csv";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn an_estimate_is_near_the_truth_and_sets_the_exit_code() {
    let sandbox = fitted();
    let truth = sandbox.run("evaluate --gallery gallery.csv --probes traffic.csv --json").json();
    let found = sandbox.run(&format!("{ESTIMATE} --json --window 280 --fail-under 0.3")).json();
    for rank in [0, 4, 19] {
        assert!(
            (number(&found["cmc"][rank]) - number(&truth["cmc"][rank])).abs() < 0.05,
            "{found}"
        );
    }
    assert!(
        number(&found["rank1_interval"][0]) < number(&found["cmc"][0])
            && found["stranger_share"] == 0.0
    );
    let sizes: Vec<_> =
        found["windows"].as_array().unwrap().iter().map(|window| &window["probes"]).collect();
    assert_eq!(sizes, [280, 280, 40]);
    let missed = Run::of(&mut sandbox.command(&format!("{ESTIMATE} --fail-under 0.99")));
    assert!(missed.code == Some(3) && missed.stdout.contains("under the limit"), "{missed:?}");
    sandbox.refuses(&format!("{ESTIMATE} --fail-under 90"), &["0 to 1"]);
}

#[test]
fn strangers_in_the_traffic_are_counted_and_not_taken_for_failures() {
    let sandbox = fitted();
    sandbox.write("mixed.csv", world::embeddings(SUBJECTS / 2..3 * SUBJECTS / 2, 2));
    let [alone, mixed] = ["traffic", "mixed"]
        .map(|name| sandbox.run(&format!("{} --json", ESTIMATE.replace("traffic", name))).json());
    assert!((number(&mixed["stranger_share"]) - 0.5).abs() < 0.1, "{mixed}");
    assert!((number(&mixed["cmc"][0]) - number(&alone["cmc"][0])).abs() < 0.06);
    assert!(mixed["drift"]["drifted"] == true && alone["drift"]["drifted"] == false);
}

#[test]
fn parts_observed_apart_merge_into_the_whole_of_the_same_model_only() {
    let sandbox = fitted();
    sandbox.run("fit --gallery gallery.csv --probes labelled.csv --predictor margin -o other");
    let [model, other] = ["model", "other"].map(|name| Model::load(sandbox.path(name)).unwrap());
    let [gallery, probes] = ["gallery.csv", "traffic.csv"].map(|name| Some(sandbox.path(name)));
    let data = real::load(&Input { gallery, probes, ..Input::default() });
    let observe = |model: &Model, probes: std::ops::Range<usize>| {
        let part =
            model.observe(&data.select(&probes.collect::<Vec<_>>()), Method::Calibrated).unwrap();
        Observed::from_bytes(&part.to_bytes().unwrap()).unwrap()
    };
    let mut merged = observe(&model, 7..SUBJECTS);
    merged.merge(&observe(&model, 0..7)).unwrap();
    assert_eq!(
        model.estimate_observed(&merged).unwrap(),
        model.estimate(&data, &Default::default()).unwrap()
    );
    assert!(
        merged.merge(&observe(&other, 0..7)).is_err() && other.estimate_observed(&merged).is_err()
    );
}

#[test]
fn a_forecast_is_near_the_truth_and_refuses_what_it_cannot_support() {
    let sandbox = sandbox!();
    sandbox
        .write("small.csv", world::embeddings(0..400, 0))
        .write("large.csv", world::embeddings(0..4000, 0));
    sandbox
        .write("labelled.csv", world::embeddings(0..400, 1))
        .write("few.csv", world::embeddings(0..9, 1));
    let truth = number(
        &sandbox.run("evaluate --gallery large.csv --probes labelled.csv --json").json()["cmc"][0],
    );
    let found = sandbox.run(&format!("{FORECAST} --gallery-size 4000 --json")).json();
    assert!(
        found["gallery_size"] == 4000 && (number(&found["rank1"]) - truth).abs() < 0.04,
        "{truth} {found}"
    );
    assert!(
        (number(&found["rank1_interval"][0])..number(&found["rank1_interval"][1])).contains(&truth)
    );
    sandbox.refuses(&format!("{FORECAST} --gallery-size 100"), &["smaller", "400"]);
    sandbox.refuses(&format!("{FORECAST} --gallery-size 100000000"), &["at most 40000"]);
    sandbox.refuses(
        &format!("{} --gallery-size 800", FORECAST.replace("labelled", "few")),
        &["too few"],
    );
}

#[test]
fn lists_that_name_a_part_of_the_gallery_need_its_size() {
    let sandbox = sandbox!();
    sandbox
        .write("large.csv", world::embeddings(0..4000, 0))
        .write("labelled.csv", world::embeddings(0..100, 1));
    sandbox.run("search --gallery large.csv --probes labelled.csv -k 20 -o lists.csv");
    sandbox.write(
        "labels.csv",
        format!(
            "id,subject\n{}",
            (0..100).map(|at| format!("t1-{at},t0-{at}\n")).collect::<String>()
        ),
    );
    let forecast = "forecast --scores lists.csv --probe-labels labels.csv --gallery-size 8000";
    sandbox.refuses(forecast, &["--current-size"]);
    assert_eq!(
        sandbox.run(&format!("{forecast} --current-size 4000 --json")).json()["current_size"],
        4000
    );
}
