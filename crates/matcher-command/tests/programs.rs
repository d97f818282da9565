//! The matcher against small programs, sound and faulty, written for `sh`.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

use rankcast_core::{Error, Eyes, Matcher, Metric, Params, Result, SampleSource};
use rankcast_matcher_command::CommandMatcher;

const VECTORS: &str = r#""name":"toy","metric":"l2""#;

/// A program that says `hello`, and answers other requests by the `case` branches given.
fn program(hello: &str, branches: &str) -> Params {
    let script = format!(
        r#"n=0; say() {{ echo "{{\"id\":$n,$1}}"; }}
        while read -r line; do n=$((n+1)); case $line in *'"op":"hello"'*) say '{hello}';; {branches} esac; done"#
    );
    Params::default().with("program", shlex::try_join(["sh", "-c", &script]).unwrap())
}

fn sample(name: &str) -> SampleSource {
    SampleSource { path: name.into(), eyes: None }
}

fn start(params: &Params) -> CommandMatcher {
    CommandMatcher::train(&[], params).unwrap()
}

#[test]
fn vectors_eyes_and_failures() {
    let branches = r#"*'"eyes":[1.0,2.0,3.0,4.5]'*) say '"vector":[3,4]';; *blank*) say '"failure":"no face"';; *) say '"vector":[0,0]';;"#;
    let matcher = start(&program(VECTORS, branches));
    assert_eq!(matcher.template(&sample("blank.png")), Err(Error::Sample("no face".to_owned())));
    let marked = SampleSource {
        eyes: Some(Eyes::from_array([1.0, 2.0, 3.0, 4.5])),
        ..sample("a\n\"$(exit)`.png")
    };
    let templates =
        [matcher.template(&marked).unwrap(), matcher.template(&sample("b.png")).unwrap()];
    assert_eq!(
        (matcher.metric(), matcher.vector(&templates[0])),
        (Some(Metric::L2), Some(&[3.0, 4.0][..]))
    );
    assert_eq!(matcher.score(&templates[..1], &templates).unwrap(), [0.0, -5.0]);
}

#[test]
fn a_program_may_score_by_itself_in_blocks() {
    let wide = format!("[{0}1],[{0}2]", "0,".repeat(511));
    let branches = format!(
        r#"*'"gallery":["T"]'*) say '"scores":[[3],[null]]';; *'"op":"score"'*) say '"scores":[{wide}]';; *) say '"template":"T"';;"#
    );
    let matcher = start(&program(r#""name":"toy","distance":true"#, &branches));
    let gallery = vec![matcher.template(&sample("a.png")).unwrap(); 513];
    let scores = matcher.score(&gallery[..2], &gallery).unwrap();
    assert_eq!(
        format!("{:?}", [511, 512, 1024, 1025].map(|at| scores[at])),
        "[-1.0, -3.0, -2.0, NaN]"
    );
    let error = matcher.score(&gallery[..1], &gallery[..1]).unwrap_err().to_string();
    assert!(error.contains("a.png") && error.contains("1 rows of 1"), "{error}");
}

#[test]
fn a_fault_stops_the_run_and_names_the_sample() {
    let faults = [
        ("exit 7", "ended (exit status: 7)"),
        ("read -r never", "no reply in 1.5 s"),
        ("echo loading model", "wrote `loading model`"),
        (r#"say '"vector":[NaN,1]'"#, "null for NaN"),
        (r#"say '"vector":[1,2,3]'"#, "3 numbers after one of 2"),
        (r#"say '"template":1'"#, "neither `vector` nor `failure`"),
        (r#"say '"error":"licence expired"'"#, "licence expired"),
        (r#"n=2; say '"vector":[1,2]'"#, "answered request 3 with the id 2"),
    ];
    for (action, words) in faults {
        let params =
            program(VECTORS, &format!(r#"*bad.png*) {action};; *) say '"vector":[1,2]';;"#));
        let matcher =
            start(&params.with("timeout", if words.contains("no reply") { 1.5 } else { 60.0 }));
        matcher.template(&sample("good.png")).unwrap();
        let error = matcher.template(&sample("bad.png")).unwrap_err();
        assert!(
            matches!(&error, Error::Matcher(text) if text.contains("bad.png") && text.contains(words)),
            "{error}"
        );
        assert_eq!(matcher.template(&sample("good.png")), Err(error));
    }
}

#[test]
fn a_stored_matcher_holds_no_program() {
    let params = program(VECTORS, r#"*) say '"vector":[1]';;"#);
    let stored = serde_json::to_string(&start(&params)).unwrap();
    assert_eq!(stored, r#"{"identity":{"name":"toy","metric":"L2","distance":false}}"#);
    let resume = |params: &Params| -> Result<_> {
        let mut matcher: CommandMatcher = serde_json::from_str(&stored).unwrap();
        matcher.resume(params)?;
        matcher.template(&sample("a.png"))
    };
    let refusal = |params: Params| resume(&params).unwrap_err().to_string();
    resume(&params).unwrap();
    assert!(refusal(Params::default()).contains("--param program="));
    assert!(
        refusal(program(r#""name":"other","metric":"l2""#, "")).contains("fitted with `toy` (l2)")
    );
    assert!(
        refusal(Params::default().with("program", "./absent-matcher; true"))
            .contains("cannot start `./absent-matcher;`")
    );
    assert!(refusal(params.with("timeout", "nan")).contains("above 0"));
}

#[test]
fn no_more_copies_run_than_workers() {
    let matcher = start(&program(VECTORS, r#"*) say "\"vector\":[$$]";;"#).with("workers", 2));
    let copy = || matcher.vector(&matcher.template(&sample("a.png")).unwrap()).unwrap()[0] as u32;
    let copies: std::collections::BTreeSet<_> = std::thread::scope(|scope| {
        let threads = [(); 6].map(|()| scope.spawn(|| [(); 20].map(|()| copy())));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(copies.len() <= 2, "{copies:?}");
}
