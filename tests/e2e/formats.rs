//! Score files that have tripped other tools, from the file to the answer.

use std::fmt::Write;
use std::fs::File;

use rankcast_tests::{Run, sandbox};
use serde_json::json;

/// A matrix of 600 probes and 300 entries near 0.5, with most mates on top, and its labels.
/// `last` is the score of one more entry against every probe.
fn matrix(last: &str) -> (String, String) {
    let entries: String = (0..300).map(|entry| format!(",g{entry}")).collect();
    let (mut scores, mut labels) = (format!("probe{entries},broken\n"), "id,subject\n".to_owned());
    for probe in 0..600 {
        let cell = |entry: usize| {
            let lift = if entry == probe % 300 && probe % 7 > 1 { 0.2 } else { 0.0 };
            format!(",{}", 0.5 + lift + 0.05 * ((probe * 301 + entry).pow(2) as f64).sin())
        };
        writeln!(scores, "p{probe}{},{last}", (0..300).map(cell).collect::<String>()).unwrap();
        writeln!(labels, "p{probe},g{}", probe % 300).unwrap();
    }
    (scores, labels)
}

const FIT: &str = "fit --scores scores.csv --probe-labels labels.csv -o model";

#[test]
fn a_column_of_minus_one_is_a_failed_enrolment_and_distorts_nothing() {
    let [marked, empty] = ["-1", ""].map(|last| {
        let (sandbox, (scores, labels)) = (sandbox!(), matrix(last));
        sandbox.write("scores.csv", scores).write("labels.csv", labels).run(FIT);
        sandbox.run("predict --model model --scores scores.csv")
    });
    assert!(marked.stderr.contains("failed enrolment") && marked.stderr.contains("broken"));
    assert_eq!(marked.stdout, empty.stdout);
}

#[test]
fn level_rows_and_tiny_galleries_are_never_accepted() {
    let (sandbox, (scores, labels)) = (sandbox!(), matrix(""));
    sandbox.write("scores.csv", &scores).write("labels.csv", labels).run(FIT);
    assert!(sandbox.run("predict --model model --scores scores.csv").count("accept") > 100);
    let level = format!("{}\np{}\n", scores.lines().next().unwrap(), ",0.7".repeat(301));
    for text in [&level[..], "probe,g0\np,0.7\n", "probe,g0,g1\np,0.7,0.5\n"] {
        let run = Run::of(
            &mut sandbox.write("few.csv", text).command("predict --model model --scores few.csv"),
        );
        assert!(!["NaN", "accept"].iter().any(|word| run.stdout.contains(word)), "{}", run.stdout);
        assert!(run.stdout.contains("\np,") || run.stderr.starts_with("error: "), "{}", run.stderr);
    }
}

#[test]
fn an_untidy_bob_file_comes_through_standard_input() {
    let sandbox = sandbox!();
    sandbox.write("bob", "1\t1  p .9\n\n2 1\tp .1\n1 2 q .8 \r\n1 2 q .7\n2 2 q .6\n");
    let input = File::open(sandbox.path("bob")).unwrap();
    let run = Run::of(sandbox.command("evaluate --scores - --json").stdin(input));
    assert_eq!(run.succeeded().json()["cmc"], json!([0.5, 1.0]));
}
