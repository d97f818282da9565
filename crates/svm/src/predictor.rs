//! The machine as a failure predictor.

use ndarray::{Array1, Array2, Axis};
use rankcast_calibrate::cross_fit_rows;
use rankcast_core::{
    Assessment, Context, Error, Evidence, FailurePredictor, Fitted, Needs, Result, Trainer,
    Training,
};
use rankcast_prss::{Differences, Reading};
use serde::{Deserialize, Serialize};

use crate::sample::Sample;
use crate::selection::choose;
use crate::{Machine, MachineParams};

/// A feature that deviates less than this is constant but for rounding.
const LEAST_DEVIATION: f32 = 1e-6;

/// How Wang and Ji's predictor is fitted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SvmParams {
    /// The features, by default under both readings of equation 6. They are shortened to what the
    /// gallery and the lists hold.
    pub features: Differences,
    /// C and γ, for standardised features. `None` chooses them by cross-validation, anew for each
    /// held-out fold. The class weights are always set so as to balance the classes.
    pub machine: Option<MachineParams>,
    /// The most right hits, and the most wrong ones, that a machine is fitted to. Of more, a
    /// random sample is taken, since fitting takes at least quadratic time.
    pub most_examples: usize,
}

impl Default for SvmParams {
    fn default() -> Self {
        let features = Differences { reading: Reading::Both, ..Differences::default() };
        Self { features, machine: None, most_examples: 3000 }
    }
}

impl SvmParams {
    fn features_within(&self, offered: &Needs, entries: usize) -> Differences {
        let depth = offered.depth.min(entries).max(2);
        let Differences { ranks, scores, .. } = self.features;
        Differences { ranks: ranks.min(depth), scores: scores.min(depth), ..self.features }
    }

    fn fit_sample(&self, features: Differences, mut sample: Sample, seed: u64) -> Result<Svm> {
        let means = sample.points.mean_axis(Axis(0)).unwrap_or_default();
        // Standardising would cancel the paper's weights w_k, so they are applied again.
        let scale = |(index, &deviation): (usize, &f32)| {
            let weight = features.weight(index % features.scores) as f32;
            if deviation > LEAST_DEVIATION { weight / deviation } else { 0.0 }
        };
        let scales = sample.points.std_axis(Axis(0), 0.0).iter().enumerate().map(scale).collect();
        sample.points = (sample.points - &means) * &scales;
        let params = self.machine.map_or_else(|| choose(&sample, seed), Ok)?;
        let machine = sample.fit(params)?;
        let spread = Array1::from(machine.decision_values(sample.points.view())?).std(0.0);
        let gain = if spread > f64::from(LEAST_DEVIATION) { spread.recip() } else { 1.0 };
        Ok(Svm { features, means, scales, machine, gain })
    }
}

impl Trainer for SvmParams {
    type Predictor = Svm;

    fn needs(&self, offered: &Needs, entries: usize) -> Result<Needs> {
        let needs = self.features_within(offered, entries).needs();
        needs.check(offered).map(|()| needs)
    }

    fn fit(&self, training: &Training<'_>) -> Result<Fitted<Svm>> {
        if self.most_examples == 0 {
            return Err(Error::parameter("most_examples", "must be above 0"));
        }
        let Training { context, examples, seed, .. } = *training;
        let features = self.features_within(&training.available, context.roster.len());
        let all = Sample {
            points: features.features(&context, examples.iter().map(|e| &e.evidence))?,
            correct: examples.iter().map(|example| example.is_correct()).collect(),
            groups: examples.iter().map(|example| example.group).collect(),
        };
        let fit_rows = |rows: &[usize]| {
            let weights = rows.iter().map(|&row| (row, examples[row].weight));
            let sample = all.draw(weights, self.most_examples, seed);
            sample.has_both_classes().then(|| self.fit_sample(features, sample, seed)).transpose()
        };
        let predictor = fit_rows(&(0..examples.len()).collect::<Vec<_>>())?.ok_or_else(|| {
            Error::Data(
                "the SVM needs both right and wrong top hits among the labelled probes".into(),
            )
        })?;
        let folds: Vec<usize> = examples.iter().map(|example| example.fold).collect();
        let values = cross_fit_rows(&folds, |split| match fit_rows(&split.train)? {
            Some(model) => model.decision_values(all.points.select(Axis(0), &split.test)),
            // The other folds hold one class alone, and say nothing about this one.
            None => Ok(vec![0.0; split.test.len()]),
        })?;
        Ok(Fitted { predictor, held_out: values.into_iter().map(Assessment::of_top_hit).collect() })
    }
}

/// Wang and Ji's fitted predictor. Its confidence is the paper's `dis(V_x)` (equation 7),
/// in units of its deviation over the training examples. That deviation changes with C, γ and
/// the number of examples, and thresholds that were set on the folds' machines must hold for this one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Svm {
    features: Differences,
    means: Array1<f32>,
    scales: Array1<f32>,
    machine: Machine,
    gain: f64,
}

impl Svm {
    fn decision_values(&self, features: Array2<f32>) -> Result<Vec<f64>> {
        Error::check_size("means of the SVM's features", features.ncols(), self.means.len())?;
        Error::check_size("scales of the SVM's features", features.ncols(), self.scales.len())?;
        let values =
            self.machine.decision_values(((features - &self.means) * &self.scales).view())?;
        Ok(values.into_iter().map(|value| value * self.gain).collect())
    }
}

impl FailurePredictor for Svm {
    fn needs(&self) -> Needs {
        self.features.needs()
    }

    fn assess(&self, context: &Context<'_>, searches: &[Evidence]) -> Result<Vec<Assessment>> {
        let values = self.decision_values(self.features.features(context, searches)?)?;
        Ok(values.into_iter().map(Assessment::of_top_hit).collect())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rankcast_core::{Example, PairScores, Roster, Truth, seeded};
    use rankcast_metrics::Ranking;

    use super::*;

    const ENTRIES: u32 = 30;

    /// A gallery whose entries are all equally unlike.
    struct Orthogonal(Roster);

    impl PairScores for Orthogonal {
        fn score(&self, probe: u32, entry: u32) -> f64 {
            f64::from(probe == entry)
        }

        fn evidence(&self, entries: &[u32], needs: &Needs) -> Result<Vec<Evidence>> {
            let row =
                |probe| (0..ENTRIES).map(|entry| self.score(probe, entry)).collect::<Vec<_>>();
            Ok(entries
                .iter()
                .map(|&probe| Evidence::from_row(&row(probe), &self.0, needs))
                .collect())
        }
    }

    fn examples(count: u32) -> Vec<Example> {
        let (mut rng, roster) = (seeded(1, 0), Roster::numbered(ENTRIES as usize));
        let example = |index| {
            let group = index % ENTRIES;
            let mut row: Vec<f64> = (0..ENTRIES).map(|_| rng.random()).collect();
            row[group as usize] = rng.random_range(0.5..1.6);
            Example {
                evidence: Evidence::from_row(&row, &roster, &Needs::full_row(20)),
                truth: Truth::Mated(group),
                group,
                fold: group as usize % 3,
                weight: 1.0,
                removed_mate: None,
            }
        };
        (0..count).map(example).collect()
    }

    fn fit(examples: &[Example]) -> Result<Fitted<Svm>> {
        let gallery = Orthogonal(Roster::numbered(ENTRIES as usize));
        let context = Context { pairs: Some(&gallery), ..Context::new(&gallery.0) };
        let available = Differences::default().needs();
        let training = Training { context, available, examples, traffic: &[], folds: 3, seed: 1 };
        let fitted = SvmParams::default().fit(&training)?;
        assert!(
            fitted.predictor.assess(&context, &[Evidence::default()])?[0].confidence.is_finite()
        );
        Ok(fitted)
    }

    #[test]
    fn held_out_confidences_separate_right_hits_from_wrong() {
        let examples = examples(240);
        let held_out = fit(&examples).unwrap().held_out;
        let answers = held_out.iter().zip(&examples).map(|(a, e)| (a.confidence, e.is_correct()));
        assert!(Ranking::new(answers).auc().unwrap() > 0.9);
    }

    #[test]
    fn a_folds_labels_do_not_reach_its_own_confidences() {
        let mut examples = examples(90);
        let before = fit(&examples).unwrap().held_out;
        examples.iter_mut().filter(|e| e.fold == 0).for_each(|e| e.truth = Truth::Stranger);
        let after = fit(&examples).unwrap().held_out;
        for (index, example) in examples.iter().enumerate() {
            assert_eq!(before[index] == after[index], example.fold == 0);
        }
    }

    #[test]
    fn an_example_of_no_weight_is_only_assessed() {
        let mut examples = examples(120);
        examples[90..].iter_mut().for_each(|example| example.weight = 0.0);
        let (with, without) = (fit(&examples).unwrap(), fit(&examples[..90]).unwrap());
        assert_eq!((with.predictor, with.held_out.len()), (without.predictor, 120));
    }

    #[test]
    fn one_failure_is_enough_and_none_is_refused() {
        let mut right: Vec<_> = examples(60).into_iter().filter(Example::is_correct).collect();
        assert!(matches!(fit(&right), Err(Error::Data(_))));
        right[0].truth = Truth::Stranger;
        assert!(fit(&right).unwrap().held_out.iter().all(|a| a.confidence.is_finite()));
    }
}
