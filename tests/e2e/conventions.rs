//! Each convention of `docs/commands.md`, on the smallest input that shows it.

use rankcast_tests::{Sandbox, sandbox, world};
use serde_json::{Value, json};

/// A matrix against the entries `a`, `b` and `c`, with a `(subject, scores)` for each probe.
fn matrix(rows: &[(&str, &str)]) -> Sandbox {
    let (mut scores, mut labels) = ("probe,a,b,c\n".to_owned(), "id,subject\n".to_owned());
    for (number, (subject, row)) in rows.iter().enumerate() {
        scores += &format!("p{number},{row}\n");
        labels += &format!("p{number},{subject}\n");
    }
    let sandbox = sandbox!();
    sandbox.write("scores.csv", scores).write("labels.csv", labels);
    sandbox
}

const EVALUATE: &str = "evaluate --scores scores.csv --probe-labels labels.csv --json";

fn evaluate(rows: &[(&str, &str)], options: &str) -> Value {
    matrix(rows).run(&format!("{EVALUATE} {options}")).json()
}

#[test]
fn a_tie_counts_against_the_mate() {
    for mate in ["a", "b"] {
        assert_eq!(evaluate(&[(mate, ".9,.9,.1")], "")["cmc"], json!([0.0, 1.0, 1.0]));
    }
}

#[test]
fn a_failed_comparison_is_a_counted_miss() {
    let found =
        evaluate(&[("a", "nan,.9,.1"), ("a", ",,"), ("b", ".1,.9,.2"), ("c", ".1,.2,.9")], "");
    assert_eq!(found["cmc"], json!([0.5, 0.5, 0.5]));
    assert_eq!(
        [&found["failed_mates"], &found["without_score"], &found["failed_comparisons"]],
        [2, 1, 4]
    );
}

#[test]
fn a_stranger_counts_in_fpir_and_never_in_the_cmc() {
    let found =
        evaluate(&[("a", ".9,.2,.1"), ("x", ".6,.5,0"), ("y", ".2,.1,0")], "--threshold .4");
    assert_eq!([&found["probes"], &found["mated"]], [3, 1]);
    assert_eq!([&found["cmc"][0], &found["at_threshold"]["fpir"]], [1.0, 0.5]);
}

#[test]
fn a_score_passes_a_threshold_only_by_being_greater() {
    let found = evaluate(&[("a", ".6,.2,.1"), ("x", ".6,.5,0")], "--threshold .6");
    assert_eq!([&found["at_threshold"]["fpir"], &found["at_threshold"]["fnir"]], [0.0, 1.0]);
}

#[test]
fn fpir_without_a_stranger_is_undefined() {
    assert_eq!(
        evaluate(&[("a", ".9,.2,.1")], "--threshold .4")["at_threshold"]["fpir"],
        Value::Null
    );
}

#[test]
fn a_rate_that_the_strangers_cannot_resolve_says_how_many_are_needed() {
    let rows =
        [("a", ".9,.2,.1"), ("w", ".6,.5,0"), ("x", ".2,.1,0"), ("y", ".3,.1,0"), ("z", ".4,.1,0")];
    let found = evaluate(&rows, "--fpir 0.001");
    let result = &found["open_set"][0]["result"];
    assert_eq!([&result["available"], &result["needed"]], [4, 1000], "{result}");
}

#[test]
fn ranks_count_subjects_by_their_best_template() {
    let sandbox = matrix(&[("bo", ".9,.8,.7"), ("ann", ".1,.9,.5")]);
    sandbox.write("gallery.csv", "id,subject\na,ann\nb,ann\nc,bo\n");
    assert_eq!(
        sandbox.run(&format!("{EVALUATE} --gallery-labels gallery.csv")).json()["cmc"],
        json!([0.5, 1.0])
    );
}

#[test]
fn a_cut_list_stops_the_cmc_and_a_missing_mate_is_a_miss() {
    let sandbox = matrix(&[("a", ""), ("d", ""), ("c", "")]);
    sandbox.write(
        "scores.csv",
        "probe,candidate,score\np0,a,.9\np0,b,.5\np1,b,.8\np1,c,.7\np2,c,.9\np2,d,.1\n",
    );
    assert_eq!(sandbox.run(EVALUATE).json()["cmc_hits"], json!([2, 2]));
}

#[test]
fn distances_are_refused_until_they_are_declared() {
    let sandbox = matrix(&[("a", ".1,.8,.9"), ("b", ".8,.1,.9"), ("c", ".9,.8,.1")]);
    sandbox.refuses(EVALUATE, &["--distance"]);
    assert_eq!(sandbox.run(&format!("{EVALUATE} --distance")).json()["cmc"][0], 1.0);
    let lists = sandbox.run("search --scores scores.csv --distance -k 1");
    assert_eq!(lists.stdout, "probe,candidate,score\np0,a,0.1\np1,b,0.1\np2,c,0.1\n");
}

#[test]
fn ids_are_text() {
    let sandbox = matrix(&[("007", ".9,.2,.1"), ("7", ".9,.8,.1")]);
    sandbox.write("gallery.csv", "id,subject\na,007\nb,7\nc,7.0\n");
    assert_eq!(
        sandbox.run(&format!("{EVALUATE} --gallery-labels gallery.csv")).json()["cmc_hits"],
        json!([1, 2, 2])
    );
}

#[test]
fn awkward_ids_survive_a_round_trip_and_are_never_run() {
    let sandbox = sandbox!();
    sandbox.write("scores.csv", "probe,=1+1,\"a,\"\"b\",<script>\n@p,.9,.5,.1\n");
    let first = sandbox.run("search --scores scores.csv -o lists.csv");
    assert!(first.stderr.contains("apostrophe"), "{}", first.stderr);
    assert!(String::from_utf8(sandbox.read("lists.csv")).unwrap().contains(r#""'@p","'=1+1",0.9"#));
    sandbox.run("search --scores lists.csv -o lists.jsonl");
    let lines = String::from_utf8(sandbox.read("lists.jsonl")).unwrap();
    let candidates: Vec<_> = lines
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["candidate"].take())
        .collect();
    assert_eq!(candidates, ["=1+1", "a,\"b", "<script>"]);

    sandbox.write("labels.csv", "id,subject,site\n@p,=1+1,<script>alert(1)</script>\n");
    sandbox.run(&format!("{EVALUATE} --group-by site --report page.html"));
    let page = String::from_utf8(sandbox.read("page.html")).unwrap();
    assert!(page.contains("&lt;script&gt;alert") && !page.contains("<script"));
}

#[test]
fn a_probe_that_is_a_gallery_entry_is_named_as_a_leak() {
    let sandbox = sandbox!();
    world::write(&sandbox);
    sandbox.write("copied.csv", world::embeddings([3], 0));
    assert!(
        sandbox.run("evaluate --gallery gallery.csv --probes copied.csv").stderr.contains("leak")
    );
    assert!(
        !sandbox
            .run("evaluate --gallery gallery.csv --probes labelled.csv")
            .stderr
            .contains("leak")
    );
}
