//! `fit`, then `predict`.

use std::process::Stdio;

use rankcast_tests::world::{self, SUBJECTS};
use rankcast_tests::{Run, Sandbox, sandbox};

pub const FIT: &str = "fit --gallery gallery.csv --probes labelled.csv -o model";
pub const PREDICT: &str = "predict --model model --gallery gallery.csv --probes traffic.csv";

pub fn fitted() -> Sandbox {
    let sandbox = sandbox!();
    world::write(&sandbox);
    sandbox.run(FIT);
    sandbox
}

/// The same, fitted on top-10 lists, with `lists.csv` to predict on.
fn fitted_on_lists() -> Sandbox {
    let sandbox = sandbox!();
    world::write(&sandbox);
    let labels = |take| {
        (0..SUBJECTS).map(|subject| format!("t{take}-{subject},s{subject}\n")).collect::<String>()
    };
    sandbox
        .write("probes.csv", format!("id,subject\n{}", labels(1)))
        .write("entries.csv", format!("id,subject\n{}", labels(0)));
    sandbox.run("search --gallery gallery.csv --probes labelled.csv -k 10 -o old.csv");
    sandbox.run("search --gallery gallery.csv --probes traffic.csv -k 10 -o lists.csv");
    sandbox.run(
        "fit --scores old.csv --probe-labels probes.csv --gallery-labels entries.csv -o model",
    );
    sandbox
}

/// Checks that many hits are accepted, and that those are right.
#[track_caller]
fn assert_useful(run: &Run) {
    let rows = run.rows();
    let accepted: Vec<_> = rows.iter().filter(|row| row["decision"] == "accept").collect();
    let wrong = accepted.iter().filter(|row| row["probe"][3..] != row["subject"][1..]).count();
    assert!(
        accepted.len() > rows.len() / 5 && wrong * 20 <= accepted.len(),
        "{wrong} wrong of {}",
        accepted.len()
    );
}

#[test]
fn predictions_come_in_order_and_accepted_hits_are_right() {
    let run = fitted().run(PREDICT);
    assert!(run.stdout.starts_with("probe,subject,score,p_correct,decision\n"));
    assert!(
        run.rows()
            .iter()
            .map(|row| row["probe"].to_owned())
            .eq((0..SUBJECTS).map(|subject| format!("t2-{subject}")))
    );
    assert_useful(&run);
    assert!(run.stderr.contains("5%") && !run.stderr.contains("drift"), "{}", run.stderr);
}

#[test]
fn strangers_are_kept_out_although_none_was_labelled() {
    let run = fitted().run(&PREDICT.replace("traffic", "strangers"));
    assert!(run.count("accept") * 20 <= SUBJECTS, "{}", run.count("accept"));
}

#[test]
fn every_predictor_fits_and_predicts() {
    let sandbox = sandbox!();
    world::write(&sandbox);
    for predictor in ["svm", "backprop", "weibull", "margin", "q", "top-score"] {
        let summary =
            sandbox.run(&format!("{FIT} --predictor {predictor} --closed-set --json")).json();
        assert!(
            summary["held_out"]["auc"].as_f64() > Some(0.7),
            "{predictor}: {}",
            summary["held_out"]["auc"]
        );
        assert_eq!(sandbox.run(PREDICT).rows().len(), SUBJECTS);
    }
}

#[test]
fn results_do_not_depend_on_the_threads() {
    let sandbox = fitted();
    let (model, predictions) = (sandbox.read("model"), sandbox.run(PREDICT).stdout);
    for threads in [1, 3] {
        sandbox.run(&format!("{FIT} --threads {threads}"));
        assert!(sandbox.read("model") == model);
        assert!(sandbox.run(&format!("{PREDICT} --threads {threads}")).stdout == predictions);
    }
}

#[test]
fn enrolling_removing_and_reordering_entries_keeps_the_model_valid() {
    let sandbox = fitted();
    sandbox.write("gallery.csv", world::embeddings((50..SUBJECTS + 50).rev(), 0));
    sandbox.write("traffic.csv", world::embeddings(50..SUBJECTS + 50, 2));
    let run = sandbox.run(PREDICT);
    assert!(run.stderr.contains("enrolled: 50; removed: 50"), "{}", run.stderr);
    assert_useful(&run);
    assert!(run.rows()[SUBJECTS - 50..].iter().any(|row| row["decision"] == "accept"));
}

#[test]
fn a_model_of_lists_remembers_the_labels_and_judges_one_probe_as_in_a_batch() {
    let sandbox = fitted_on_lists();
    let all = sandbox.run("predict --model model --scores lists.csv");
    assert_useful(&all);
    let lists = String::from_utf8(sandbox.read("lists.csv")).unwrap();
    sandbox.write("one.csv", lists.lines().take(11).collect::<Vec<_>>().join("\n"));
    assert_eq!(sandbox.run("predict --model model --scores one.csv").rows(), all.rows()[..1]);
}

#[test]
fn another_scale_a_tie_and_an_empty_row_are_never_accepted() {
    let sandbox = fitted_on_lists();
    let lists = String::from_utf8(sandbox.read("lists.csv")).unwrap();
    let scaled = lists.lines().skip(1).map(|line| {
        let (pair, score) = line.rsplit_once(',').unwrap();
        format!("{pair},{}\n", 100.0 * score.parse::<f64>().unwrap())
    });
    sandbox.write("scaled.csv", format!("probe,candidate,score\n{}", scaled.collect::<String>()));
    let run = sandbox.run("predict --model model --scores scaled.csv");
    assert!(run.count("accept") == 0 && run.stderr.contains("scale"), "{}", run.stderr);

    sandbox.write(
        "odd.csv",
        format!("{lists}tied,t0-1,.99\ntied,t0-2,.99\ntied,t0-3,.4\nempty,t0-1,\nalone,t0-1,.99\n"),
    );
    let run = sandbox.run("predict --model model --scores odd.csv");
    let odd = &run.rows()[SUBJECTS..];
    assert!(
        odd.len() == 3
            && odd.iter().all(|row| row["decision"] != "accept" && row["p_correct"] != "NaN"),
        "{odd:?}"
    );
}

#[test]
fn compare_puts_the_predictors_in_order_and_says_which_cannot_run() {
    let sandbox = fitted_on_lists();
    let found = sandbox.run("compare --scores old.csv --probe-labels probes.csv --gallery-labels entries.csv --splits 2 --json").json();
    let risks: Vec<_> = found["predictors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["excess_aurc"].as_f64().unwrap())
        .collect();
    assert!(risks.len() >= 3 && risks.is_sorted(), "{risks:?}");
    assert_eq!(found["skipped"][0]["predictor"], "svm");
}

#[test]
fn a_reader_that_goes_away_is_no_error() {
    let sandbox = sandbox!();
    world::write(&sandbox);
    let mut search = sandbox.command("search --gallery gallery.csv --probes traffic.csv");
    let mut child = search.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn the_demo_shows_all_three_decisions() {
    let demo = sandbox!().run("demo --json").json();
    for decision in ["accept", "review", "unknown"] {
        assert!(
            demo["predict"]["decisions"][decision]["probes"].as_u64() > Some(10),
            "{}",
            demo["predict"]
        );
    }
}
