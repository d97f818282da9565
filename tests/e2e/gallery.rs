//! The commands that read a gallery alone.

use rankcast::face::synthetic::{self, Spec};
use rankcast_tests::sandbox;

#[test]
fn audit_names_a_copy_and_keeps_ids_as_text() {
    let sandbox = sandbox!();
    let rows = "id,subject,a,b,c\n<i>,ann,1,0,0\nb,bo,0,1,0\nc,cy,0,0,1\nd,di,3,0,0\n";
    sandbox.write("gallery.csv", rows).write("one.csv", "id,subject,a,b\nx,ann,1,0\ny,ann,0,1\n");
    let found = sandbox.run("audit --gallery gallery.csv --json --report audit.html").json();
    assert_eq!((&found["entries"], &found["flagged"]), (&4.into(), &1.into()));
    assert_eq!(found["duplicates"][0]["second"]["subject"], "di");
    assert!(String::from_utf8(sandbox.read("audit.html")).unwrap().contains("&lt;i&gt;"));

    let quick = sandbox.run("audit --gallery gallery.csv --quick --json").json();
    assert!(
        quick["f"].is_number() && quick["f"] == found["f"] && quick.get("duplicates").is_none()
    );
    sandbox.refuses("audit --gallery one.csv", &["two subjects"]);
    sandbox.refuses("tune --gallery gallery.csv", &["images"]);
}

#[test]
fn tune_prints_options_that_other_commands_take() {
    let sandbox = sandbox!();
    synthetic::write(&Spec { subjects: 8, probes: 1, ..Spec::default() }, &sandbox.path(""))
        .unwrap();
    for matcher in ["pca", "ebgm"] {
        let said = sandbox.run(&format!("tune --dataset manifest.csv --matcher {matcher}")).stdout;
        let options = said.lines().find_map(|line| line.strip_prefix("Use ")).unwrap();
        assert!(options.contains(matcher) && options.contains("--param"), "{said}");
        sandbox.run(&format!("evaluate --dataset manifest.csv {options}"));
    }
}
