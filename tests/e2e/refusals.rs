//! Bad input gets one clear message and exit code 2, and nothing is lost.

use rankcast_tests::sandbox;
use rankcast_tests::world::{self, SUBJECTS};

use crate::main_job::{FIT, PREDICT, fitted};

#[test]
fn a_cut_changed_or_foreign_model_is_refused() {
    let sandbox = fitted();
    let model = sandbox.read("model");
    let mut changed = model.clone();
    changed[model.len() / 2] ^= 1;
    let cases = [
        (&model[..model.len() - 9], "truncated"),
        (&changed, "corrupt"),
        (b"PK\x03\x04 a zip file", "not a rankcast model"),
        (b"", "not a rankcast model"),
    ];
    for (bytes, cause) in cases {
        sandbox.write("model", bytes).refuses(PREDICT, &["model: ", cause]);
    }
    sandbox.refuses(&PREDICT.replace("--model model", "--model absent"), &["absent"]);
}

#[test]
fn another_metric_or_dimension_is_refused() {
    let sandbox = fitted();
    sandbox.refuses(&format!("{PREDICT} --metric l2"), &["cosine", "l2"]);
    sandbox.write("traffic.csv", "id,x,y\np,1,2\n").refuses(PREDICT, &["2 dimensions", "24"]);
    sandbox
        .write("gallery.csv", "id,x,y\ng,2,1\n")
        .refuses(PREDICT, &["fitted on", "24 dimensions"]);
}

#[test]
fn labels_that_cannot_teach_are_refused_and_the_old_model_survives() {
    let sandbox = fitted();
    let model = sandbox.read("model");
    sandbox
        .write("labelled.csv", world::embeddings((7..SUBJECTS).step_by(8), 1))
        .refuses(FIT, &["no failure"]);
    sandbox
        .write("labelled.csv", world::embeddings(SUBJECTS..SUBJECTS + 9, 1))
        .refuses(FIT, &["in the gallery"]);
    assert!(sandbox.read("model") == model);
}

#[test]
fn an_output_survives_a_failed_run_and_never_replaces_an_input() {
    let sandbox = fitted();
    sandbox.write("out.csv", "kept").write("traffic.csv", "id,x,y\np,1,2\n");
    sandbox.refuses(&format!("{PREDICT} -o out.csv"), &["dimensions"]);
    assert_eq!(sandbox.read("out.csv"), b"kept");
    for output in ["./gallery.csv", "model"] {
        sandbox.refuses(&format!("{PREDICT} -o {output}"), &["another name"]);
    }
    sandbox.refuses(&format!("{FIT} --report model"), &["another name"]);
}

#[test]
fn mismatched_labels_and_a_missing_image_are_named() {
    let sandbox = sandbox!();
    world::write(&sandbox);
    sandbox.write("few.csv", "id,subject\nother,s0\n");
    sandbox.refuses(
        "evaluate --gallery gallery.csv --probes labelled.csv --probe-labels few.csv",
        &["few.csv"],
    );
    sandbox.write("faces.csv", "path,subject,set\ngone.png,a,gallery\nlost.png,a,probes\n");
    sandbox.refuses("evaluate --dataset faces.csv", &["faces.csv", "gone.png"]);
}

#[test]
fn options_that_would_be_ignored_or_make_no_sense_are_refused() {
    let sandbox = fitted();
    for (options, word) in [
        ("--distance", "--distance"),
        ("--matcher pca", "--matcher"),
        ("--max-error 5", "max"),
        ("--confidence nan", "confidence"),
        ("--rerank --predictor margin", "--rerank"),
    ] {
        sandbox.refuses(&format!("{FIT} {options}"), &[word]);
    }
    sandbox.refuses("evaluate", &["--scores", "--gallery", "--dataset"]);
}
