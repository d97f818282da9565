//! Repair through a caller's function, on an input that is no image: a shifted 1-D signal.

use rand::RngExt;
use rand_distr::StandardNormal;
use rankcast_core::seeded;
use rankcast_perturb::{Offset, OffsetSet};

use super::*;
use crate::{
    Cells, FitParams, Gallery, Metric, Model, Monitor, Names, Prediction, Probes, Roster,
    ScoreTable, Vectors, Watch, fit,
};

const SUBJECTS: usize = 80;
const SAMPLES: usize = 24;
const PROBES: usize = 3 * SUBJECTS;

/// A subject's sum of waves, sampled from `start` on.
fn signal(subject: usize, start: f64) -> Vec<f64> {
    let mut rng = seeded(1, subject as u64);
    let waves: [[f64; 2]; 6] =
        std::array::from_fn(|_| [rng.random_range(6.0..40.0), rng.random_range(0.0..6.3)]);
    let at = |time: f64| waves.iter().map(|[rate, phase]| (rate * time + phase).sin()).sum();
    (0..SAMPLES).map(|step| at(start + step as f64 / SAMPLES as f64)).collect()
}

fn probe(index: usize, offset: Offset) -> Vec<f64> {
    let mut rng = seeded(2, index as u64);
    let mut normal = || rng.sample::<f64, _>(StandardNormal);
    let shifted = signal(index % SUBJECTS, 0.05 * normal() + offset[0]);
    shifted.into_iter().map(|value| value + 0.5 * normal()).collect()
}

fn labels() -> Probes {
    let subjects = (0..2 * PROBES).map(|index| (index % SUBJECTS).to_string()).collect();
    Probes::new(Names::numbered(2 * PROBES), subjects).unwrap()
}

fn as_distances(watch: &Watch) -> Data {
    let gallery: Vec<_> = (0..SUBJECTS).map(|subject| signal(subject, 0.0)).collect();
    let distances = move |index: usize, offset: Offset| {
        let probe = probe(index, offset);
        let distance =
            |entry: &Vec<f64>| entry.iter().zip(&probe).map(|(a, b)| (a - b).powi(2)).sum();
        gallery.iter().map(distance).collect::<Vec<f64>>()
    };
    let cells =
        Cells::Double((0..2 * PROBES).flat_map(|index| distances(index, [0.0; 4])).collect());
    let table = ScoreTable::new(labels(), Roster::numbered(SUBJECTS), cells, true).unwrap();
    Data::from_table(table, None, watch)
        .unwrap()
        .with_retry(move |index, offset| Ok(distances(index, offset)))
}

fn as_embeddings() -> Data {
    let vectors = |values: Vec<f64>| {
        Vectors::new(Vec::from_iter(values.iter().map(|&x| x as f32)), SAMPLES).unwrap()
    };
    let entries = vectors((0..SUBJECTS).flat_map(|subject| signal(subject, 0.0)).collect());
    let gallery =
        Gallery::from_vectors(entries, Roster::numbered(SUBJECTS), Metric::Cosine).unwrap();
    let probes = vectors((0..2 * PROBES).flat_map(|index| probe(index, [0.0; 4])).collect());
    Data::from_vectors(&gallery, probes, labels(), &Watch::default()).unwrap()
}

fn params(strategy: Strategy, predictor: Predictor) -> FitParams {
    let repair = RepairParams { strategy, step: Some(0.04), ..RepairParams::default() };
    FitParams { predictor, repair: Some(repair), ..FitParams::default() }
}

fn halves(data: &Data) -> [Data; 2] {
    [0, PROBES].map(|start| data.select(&Vec::from_iter(start..start + PROBES)))
}

/// Fits on half of the probes, and predicts the others through the model file.
fn check_gain(data: &Data, params: &FitParams) -> Vec<Prediction> {
    let [train, test] = halves(data);
    let (model, summary) = fit(&train, params).unwrap();
    let changes = summary.changes.unwrap();
    assert!(changes.fixed > 3 * changes.broken.max(5), "{changes:?}");
    let model = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    let (predictions, _) = model.predict(&test).unwrap();
    let right = |answer: fn(&Prediction) -> Option<&str>| {
        (0..PROBES).filter(|&at| answer(&predictions[at]) == test.probes().subject(at)).count()
    };
    let before = right(|one| one.repair.as_ref()?.original_subject.as_deref());
    let after = right(|one| one.subject.as_deref());
    assert!(after > before + PROBES / 10, "{before} to {after}");
    let expected: f64 = predictions.iter().map(|one| one.p_correct).sum();
    assert!((expected - after as f64).abs() < 0.07 * PROBES as f64, "{expected} for {after}");
    assert_eq!(model.columns().len(), predictions[0].cells().len());
    predictions
}

#[test]
fn every_kind_of_strategy_repairs_through_a_function_of_distances() {
    let data = as_distances(&Watch::default());
    for (strategy, predictor, most) in [
        (Strategy::Guided, Predictor::Trust, 12),
        (Strategy::WangJi, Predictor::Trust, 81),
        (Strategy::RiopkaBoult(OffsetSet::Scale), Predictor::Margin, 7),
    ] {
        let predictions = check_gain(&data, &params(strategy, predictor));
        let calls = predictions.iter().filter_map(|one| Some(one.repair.as_ref()?.calls));
        assert_eq!(calls.max(), Some(most));
        assert!(predictions.iter().all(|one| one.score > Some(0.0)), "scores stay distances");
    }
}

#[test]
fn embeddings_are_repaired_only_with_a_function() {
    let (plain, params) = (as_embeddings(), params(Strategy::Guided, Predictor::Trust));
    let data = plain.clone().with_retry(|index, offset| Ok(probe(index, offset)));
    check_gain(&data, &params);
    let model = fit(&halves(&data)[0], &params).unwrap().0;
    for error in [fit(&plain, &params).unwrap_err(), model.predict(&plain).unwrap_err()] {
        assert!(error.to_string().contains("a matcher to call again"), "{error}");
    }
    let short = plain.with_retry(|_, _| Ok(vec![1.0]));
    assert!(model.predict(&short).unwrap_err().to_string().contains("expected 24, found 1"));
}

#[test]
fn a_monitor_stops_the_retries() {
    #[derive(Default)]
    struct Impatient(std::sync::atomic::AtomicBool);
    impl Monitor for Impatient {
        fn progress(&self, stage: &str, _: usize, _: usize) {
            self.0.fetch_or(stage == "retrying", std::sync::atomic::Ordering::Relaxed);
        }

        fn should_stop(&self) -> bool {
            self.0.load(std::sync::atomic::Ordering::Relaxed)
        }
    }
    let data = as_distances(&Watch::new(Impatient::default()));
    assert!(matches!(fit(&data, &params(Strategy::Guided, Predictor::Trust)), Err(Error::Stopped)));
}

#[test]
fn settings_that_cannot_be_kept_are_refused() {
    let problem = |strategy, budget, step, predictor| {
        RepairParams { strategy, budget, step }.check(predictor).unwrap_err().to_string()
    };
    assert!(problem(Strategy::WangJi, Some(80), None, Predictor::Q).contains("takes 81"));
    assert!(problem(Strategy::Guided, Some(1), None, Predictor::Trust).contains("budget"));
    assert!(problem(Strategy::Guided, None, Some(f64::NAN), Predictor::Trust).contains("step"));
    assert!(problem(Strategy::Guided, None, None, Predictor::Svm).contains("--predictor"));
}
