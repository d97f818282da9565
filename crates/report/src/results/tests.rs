//! Each result's report, on made-up scores.

use rand::RngExt;
use rankcast::{
    Cells, CompareParams, Data, EvaluateParams, FitParams, Names, Predictor, Probes, Roster,
    ScoreTable, Watch,
};

use crate::Report;
use crate::number::{decimal, percent};

const SUBJECTS: usize = 200;

/// Three probes of each of `visitors` subjects, of whom the first [`SUBJECTS`] are enrolled. A
/// mate's score is raised by up to `lift`, where impostors score up to 1.
fn searches(visitors: usize, lift: f64, distance: bool) -> Data {
    let mut rng = rankcast_core::seeded(1, 0);
    let score = |cell: usize| {
        let mated = cell / SUBJECTS / 3 == cell % SUBJECTS;
        let score =
            rng.random::<f64>() + if mated { 0.5 + lift * rng.random::<f64>() } else { 0.0 };
        if distance { 9.0 - score } else { score }
    };
    let cells = Cells::Double((0..3 * visitors * SUBJECTS).map(score).collect());
    let named = |name: fn(usize) -> String| (0..3 * visitors).map(name).collect::<Names>();
    let probes =
        Probes::new(named(|probe| format!("<p{probe}>")), named(|probe| (probe / 3).to_string()))
            .and_then(|probes| {
                probes
                    .with_column("site", named(|probe| ["north", "<south>", ""][probe % 3].into()))
            });
    let table =
        ScoreTable::new(probes.unwrap(), Roster::numbered(SUBJECTS), cells, distance).unwrap();
    Data::from_table(table, None, &Watch::default()).unwrap()
}

/// Checks that the text holds `parts` and that the page has `plots`; returns the page.
#[track_caller]
fn check(result: &impl Report, parts: &[&str], plots: &[&str]) -> String {
    let document = result.document();
    let text = document.to_text();
    assert!(
        text.lines().count() <= 50 && text.lines().all(|line| line.chars().count() <= 100),
        "{text}"
    );
    let flowing = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(flowing.contains(part), "no `{part}` in\n{text}");
    }
    let titles: Vec<_> = document.plots().map(|plot| plot.title.as_str()).collect();
    assert!(
        titles.len() == plots.len()
            && titles.iter().zip(plots).all(|(title, part)| title.contains(part)),
        "{titles:?}"
    );
    let page = document.to_html();
    assert!(!page.contains("NaN") && !page.contains("<south>") && page.len() < 300_000);
    page
}

#[test]
fn an_open_set_evaluation_shows_every_measure() {
    let params = EvaluateParams {
        group_by: Some("site".into()),
        threshold: Some(1.25),
        ..Default::default()
    };
    let evaluation = rankcast::evaluate(&searches(250, 1.0, false), &params).unwrap();
    let answer = format!("right for {} of 600 mated probes", percent(evaluation.cmc[0]));
    let parts = [
        &answer,
        "150 non-mated",
        "threshold 1.25, FPIR is 0.0%",
        "needs 1,000, and the data has 150",
        "(empty) 200 50",
    ];
    let page = check(
        &evaluation,
        &parts,
        &["CMC", "false alarms", "Score distributions", "false matches", "by site"],
    );
    assert!(page.contains("&lt;south&gt;") && page.contains("greater than"));
}

#[test]
fn failed_comparisons_are_counted() {
    let cells = Cells::Double(vec![0.9, 0.1, f64::NAN, f64::NAN]);
    let probes = Probes::new(Names::numbered(2), Names::numbered(2)).unwrap();
    let table = ScoreTable::new(probes, Roster::numbered(2), cells, false).unwrap();
    let data = Data::from_table(table, None, &Watch::default()).unwrap();
    let text = rankcast::evaluate(&data, &EvaluateParams::default()).unwrap().document().to_text();
    assert!(
        text.contains(
            "2 comparisons failed. Failed mates, each a miss: 1. Probes with no score: 1."
        ),
        "{text}"
    );
}

#[test]
fn a_closed_set_has_no_fpir_and_distances_say_so() {
    let evaluation =
        rankcast::evaluate(&searches(SUBJECTS, 1.0, true), &EvaluateParams::default()).unwrap();
    let page = check(
        &evaluation,
        &["FPIR is undefined"],
        &["CMC", "Score distributions", "false matches"],
    );
    assert!(page.contains("Distance") && page.contains("smaller than"));
}

#[test]
fn a_fit_states_its_guarantee_and_lists_its_doubts() {
    let data = searches(250, 1.0, false);
    let (model, fit) =
        rankcast::fit(&data, &FitParams { predictor: Predictor::Margin, ..Default::default() })
            .unwrap();
    let promise = fit.guarantee.sentence();
    let answer =
        format!("accepts {} of held-out", percent(fit.decisions.accept.probes as f64 / 750.0));
    let page =
        check(&fit, &[&answer, &promise, "--max-error"], &["Risk against coverage", "Reliability"]);

    let (doubtful, mistakes) = (&fit.doubtful, &fit.surest_mistakes);
    assert_eq!([doubtful.len(), mistakes.len()], [10, 10]);
    assert!(doubtful.is_sorted_by_key(|listed| listed.prediction.p_correct));
    assert!(mistakes.is_sorted_by_key(|listed| -listed.prediction.p_correct));
    assert!(doubtful.iter().all(|listed| listed.truth.is_some()));
    assert!(mistakes.iter().all(|listed| listed.truth != listed.prediction.subject));
    for listed in doubtful.iter().chain(mistakes) {
        let probe = listed.prediction.probe.trim_matches(['<', 'p', '>']);
        let subject = probe.parse::<usize>().unwrap() / 3;
        assert_eq!(listed.truth, (subject < SUBJECTS).then(|| subject.to_string()));
        assert!(page.contains(&format!("&lt;p{probe}&gt;")));
    }

    let (_, mut summary) = model.predict(&data).unwrap();
    check(&summary, &["Of 750 probes", &promise], &[]);
    assert!(summary.document().to_text().lines().count() <= 4);
    summary.drift.drifted = true;
    assert!(!check(&summary, &["the guarantee lapses"], &[]).contains("confidence, at most"));
}

#[test]
fn a_fit_that_certifies_nothing_says_so() {
    let data = searches(12, 0.3, false);
    let (_, fit) =
        rankcast::fit(&data, &FitParams { predictor: Predictor::Margin, ..Default::default() })
            .unwrap();
    check(
        &fit,
        &["accepts none", "Nothing is accepted"],
        &["Risk against coverage", "Reliability"],
    );
}

#[test]
fn a_comparison_names_the_best() {
    let predictors = vec![Predictor::Margin, Predictor::Q];
    let params = CompareParams {
        predictors,
        splits: 2,
        group_by: Some("site".into()),
        ..Default::default()
    };
    let comparison = rankcast::compare(&searches(250, 1.0, false), &params).unwrap();
    let best = &comparison.predictors[0];
    let parts = [
        format!("The {}", best.predictor),
        decimal(best.means.excess_aurc.unwrap(), 4),
        "north 250 q".into(),
    ];
    check(
        &comparison,
        &parts.each_ref().map(String::as_str),
        &["Risk against coverage", "Reliability"],
    );
}

#[test]
fn an_estimate_shows_its_windows_and_its_limit() {
    let data = searches(250, 1.0, false);
    let params = FitParams { predictor: Predictor::Margin, ..FitParams::default() };
    let (model, _) = rankcast::fit(&data, &params).unwrap();
    let params = rankcast::EstimateParams {
        window: 300.try_into().ok(),
        fail_under: Some(0.99),
        ..Default::default()
    };
    let estimate = model.estimate(&data, &params).unwrap();
    let answer = format!("an estimated {} of mated probes", percent(estimate.cmc[0]));
    check(&estimate, &[&answer, "under the limit of 99%", "601 to 750"], &["CMC", "by window"]);
}

#[test]
fn a_forecast_shows_thresholds_and_its_back_test() {
    let params = rankcast::ForecastParams::new(1000);
    let forecast = rankcast::forecast(&searches(200, 1.0, true), &params).unwrap();
    let answer = format!(
        "With 1,000 subjects, expect the top hit to be right for {}",
        percent(forecast.rank1)
    );
    check(
        &forecast,
        &[&answer, "same FPIR", "mate removed", "parts of 40 subjects"],
        &["Growth", "CMC"],
    );
}

#[test]
fn an_audit_names_its_duplicates() {
    let vectors = rankcast::Vectors::new(vec![1.0, 0.0, 0.0, 1.0, -1.0, 0.2, 2.0, 0.0], 2).unwrap();
    let roster = Roster::from_subjects(["ann", "bo", "cy", "<south>"]);
    let gallery =
        rankcast::Gallery::from_vectors(vectors, roster, rankcast::Metric::Cosine).unwrap();
    for (quick, finding) in [(false, "0 (ann) 3 (<south>) 1 n/a copy"), (true, "not looked for")] {
        let params = rankcast::AuditParams { quick, top: 3 };
        check(&rankcast::audit(&gallery, &params, &Watch::default()).unwrap(), &[finding], &[]);
    }
}

#[test]
fn a_tuning_gives_the_options_to_use_and_owns_up_to_a_tie() {
    let settings = [(10, 0.4), (20, 0.7), (30, 0.7)].map(|(modes, merit)| rankcast::TunedSetting {
        params: rankcast::Params::default().with("modes", modes),
        f: 1e130,
        merit,
    });
    let (best, method) = (settings[1].params.clone(), rankcast::TuneMethod::Rehearsal);
    let tuning = rankcast::Tuning {
        matcher: "lfa".into(),
        method,
        entries: 40,
        best,
        settings: settings.into(),
    };
    check(&tuning, &["Use --matcher lfa --param modes=20", "2 settings are level"], &["by modes"]);
}
