//! Model files that a release wrote open whole, and give the answers that they gave then.
//!
//! `tests/stored/NAME.model` is never rewritten. A case without a file writes one, and fails once
//! so that it gets committed.

use std::fs;

use rankcast::face::synthetic::{self, Spec};
use rankcast_tests::{Sandbox, root, sandbox, world};

const VECTORS: &str = "--gallery gallery.csv --probes labelled.csv";
const FACES: &str = "--dataset faces/manifest.csv";

/// The name of each file, its input, and the options that fitted it.
const CASES: [(&str, &str, &str); 10] = [
    ("v1-trust-vectors", VECTORS, "--rerank"),
    ("v1-trust-lists", "--scores lists.csv --probe-labels labelled-labels.csv", ""),
    (
        "v1-trust-rows",
        "--scores rows.csv --probe-labels labelled-labels.csv",
        "--gallery-scores pairs.csv",
    ),
    ("v1-svm", VECTORS, "--predictor svm"),
    ("v1-backprop", VECTORS, "--predictor backprop"),
    ("v1-weibull", VECTORS, "--predictor weibull"),
    ("v1-pca-guided", FACES, "--param dimensions=8 --repair --budget 4"),
    ("v1-pca-largest-f", FACES, "--param dimensions=8 --repair=wang-ji"),
    (
        "v1-lfa-scale",
        FACES,
        "--matcher lfa --param modes=6 --param points=8 --predictor q --repair=scale",
    ),
    ("v1-ebgm", FACES, "--matcher ebgm --param models=2 --predictor top-score"),
];

fn inputs() -> Sandbox {
    let (sandbox, subjects) = (sandbox!(), 0..60);
    sandbox.write("gallery.csv", world::embeddings(subjects.clone(), 0));
    sandbox.write("labelled.csv", world::embeddings(subjects.clone(), 1));
    let labels: String = subjects.map(|subject| format!("t1-{subject},t0-{subject}\n")).collect();
    sandbox.write("labelled-labels.csv", format!("id,subject\n{labels}"));
    sandbox.run(&format!("search {VECTORS} -k 10 -o lists.csv"));
    sandbox.run(&format!("search {VECTORS} -k 60 -o rows.csv"));
    sandbox.run("search --gallery gallery.csv --probes gallery.csv -k 60 -o pairs.csv");
    let spec = Spec { subjects: 20, probes: 1, ..Spec::default() };
    synthetic::write(&spec, &sandbox.path("faces")).unwrap();
    sandbox
}

/// Whether two cells agree. CPUs sum in different orders, so numbers may differ a little.
fn agree((now, then): (&str, &str)) -> bool {
    match (now.parse::<f64>(), then.parse::<f64>()) {
        (Ok(now), Ok(then)) => (now - then).abs() <= 1e-2 * then.abs().max(1.0),
        _ => now == then,
    }
}

#[test]
fn every_stored_model_gives_its_stored_answers() {
    let (sandbox, mut written) = (inputs(), Vec::new());
    for (name, input, options) in CASES {
        let [model, answers] =
            ["model", "csv"].map(|kind| root().join(format!("tests/stored/{name}.{kind}")));
        let predict = || sandbox.run(&format!("predict --model model {input}")).stdout;
        if !model.exists() {
            sandbox.run(&format!("fit {input} {options} --max-error 0.3 --closed-set -o model"));
            fs::write(&model, sandbox.read("model")).unwrap();
            fs::write(&answers, predict()).unwrap();
            written.push(name);
        }
        sandbox.write("model", fs::read(&model).unwrap());
        let (now, then) = (predict(), fs::read_to_string(answers).unwrap());
        assert_eq!(now.lines().count(), then.lines().count(), "{name}");
        let same = |(now, then): &(&str, &str)| now.split(',').zip(then.split(',')).all(agree);
        let changed: Vec<_> = now.lines().zip(then.lines()).filter(|rows| !same(rows)).collect();
        // A near tie may go the other way, and repair then takes another path.
        assert!(changed.len() <= 2, "{name}: {changed:#?}");
    }
    assert!(written.is_empty(), "commit the new files of {written:?} in tests/stored");
}
