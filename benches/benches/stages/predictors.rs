//! From evidence to features, confidences, decisions and predicted accuracy.

use std::convert::Infallible;

use criterion::Criterion;
use rankcast::calibrate::DecisionRule;
use rankcast::{DecisionParams, FitParams, Metric, Model, Needs, Predictor};
use rankcast_benches::{World, as_lists, classes, fit_classes, matrix};
use rankcast_cmc::{Em, EmTally, ForecastParams, RANKS, Search, forecast};
use rankcast_core::{Assessment, Example};
use rankcast_prss::Differences;
use rankcast_wavelet::Window;

use crate::{Lazy, time};

const ENTRIES: usize = 1_000;
const PROBES: usize = 500;

pub fn bench(criterion: &mut Criterion) {
    let world = World::new(ENTRIES, 64, 30);
    let embeddings = || world.data(&world.gallery(Metric::Cosine)?, PROBES, 0);
    let cases = Predictor::ALL.map(|predictor| (predictor, false));
    for (predictor, lists) in cases.into_iter().chain([(Predictor::Trust, true)]) {
        // The network is behind a cargo feature.
        if predictor.needs(&Needs { pairs: true, ..Needs::full_row(ENTRIES) }, ENTRIES).is_err() {
            continue;
        }
        let params = FitParams { predictor, ..FitParams::default() };
        let input = Lazy::new(|| {
            let data = if lists { as_lists(&embeddings()?)? } else { embeddings()? };
            Ok((rankcast::fit(&data, &params)?.0, data))
        });
        let name = |job| {
            format!("{predictor}/{job}, {PROBES} {}", if lists { "lists" } else { "vectors" })
        };
        time(criterion, &name("fit"), &input, |(_, data)| rankcast::fit(data, &params));
        time(criterion, &name("predict"), &input, |(model, data)| model.predict(data));
        if predictor == Predictor::Trust && !lists {
            time(criterion, "model/write and read", &input, |(model, _)| {
                Model::from_bytes(&model.to_bytes()?)
            });
        }
    }

    let points = Lazy::new(|| {
        let points = classes(1_000, 0)?;
        Ok((fit_classes(&points)?, points))
    });
    time(criterion, "svm/fit a machine to 1000", &points, |(_, points)| fit_classes(points));
    time(criterion, "svm/score 1000", &points, |(machine, points)| {
        anyhow::Ok(machine.decision_values(matrix(points)?)?)
    });

    let searches = Lazy::new(|| {
        let data = embeddings()?;
        let found =
            data.evidence(&(0..PROBES).collect::<Vec<_>>(), &Needs::full_row(Search::DEPTH))?;
        let example = |(probe, (evidence, group))| Example {
            evidence,
            truth: data.truth(probe),
            group,
            fold: 0,
            weight: 1.0,
            removed_mate: None,
        };
        let examples: Vec<_> =
            found.into_iter().zip(data.probes().groups()).enumerate().map(example).collect();
        Ok((data, examples))
    });
    time(criterion, "features/differences of 500", &searches, |(data, examples)| {
        Differences::default()
            .features(&data.gallery().context(), examples.iter().map(|e| &e.evidence))
    });
    time(criterion, "features/wavelets of 500", &searches, |(_, examples)| {
        Ok::<Vec<_>, Infallible>(
            examples.iter().map(|e| Window::new(4).features(&e.evidence)).collect(),
        )
    });
    time(criterion, "calibrate/certify 500", &searches, |(_, examples)| {
        let top_score = |e: &Example| Assessment::of_top_hit(e.evidence.top[0].score);
        let held_out: Vec<_> = examples.iter().map(top_score).collect();
        DecisionRule::fit(examples, &held_out, &DecisionParams::default())
    });
    time(criterion, "cmc/EM on 500", &searches, |(_, examples)| {
        let mut tally = EmTally::default();
        examples.iter().for_each(|e| tally.observe(&e.evidence, RANKS));
        Em::fit(examples.iter().map(|e| (&e.evidence, e.is_correct())))?.curve(&tally)
    });
    time(criterion, "cmc/forecast from 500", &searches, |(_, examples)| {
        let searches = examples.iter().filter_map(|e| Search::of(&e.evidence, e.truth, e.group));
        forecast(searches.collect(), &ForecastParams::new(ENTRIES, 100 * ENTRIES))
    });
}
