//! Table 1: the network, trained on the gallery's own images with their eyes moved.

use std::time::Instant;

use rankcast::perturb::best_threshold;
use rankcast::{Data, Gallery, Needs, Result, Watch};
use rankcast_backprop::{Backprop, BackpropParams};
use rankcast_calibrate::sigmoid;
use rankcast_core::Example;

use super::{NetworkResult, Score};

/// The proportions of the searches that train, that set the threshold, and that test.
const PARTS: [usize; 3] = [5, 1, 2];

pub(super) struct Network {
    pub predictor: Backprop,
    /// On the log-odds of the output.
    pub threshold: f64,
    pub result: NetworkResult,
}

impl Network {
    /// Trains on `sample` searches. The paper sets its threshold on the test set; here other
    /// searches set it.
    pub fn train(gallery: &Gallery, sample: usize, seed: u64, watch: &Watch) -> Result<Self> {
        let whole: usize = PARTS.iter().sum();
        let data = Data::from_perturbed_gallery(gallery, sample * whole / PARTS[0], seed, watch)?;
        let probes: Vec<usize> = (0..data.len()).collect();
        let example = |(probe, evidence)| Example {
            evidence,
            truth: data.truth(probe),
            group: 0,
            fold: 0,
            weight: 1.0,
            removed_mate: None,
        };
        let searches = data.evidence(&probes, &Needs::list(8))?;
        let examples: Vec<Example> = searches.into_iter().enumerate().map(example).collect();
        let (training, rest) = examples.split_at(examples.len() * PARTS[0] / whole);
        let (validation, test) = rest.split_at(examples.len() * PARTS[1] / whole);

        let (params, start) =
            (BackpropParams { sample, ..BackpropParams::default() }, Instant::now());
        let predictor = params.train(gallery.roster(), training, seed)?;
        let seconds = start.elapsed().as_secs_f64();
        let judged = |one: &Example| (predictor.confidence(&one.evidence), one.is_correct());
        let threshold = best_threshold(validation.iter().map(judged));
        let score = |examples: &[Example]| {
            let share = |holds: &dyn Fn((f64, bool)) -> bool| {
                examples.iter().filter(|one| holds(judged(one))).count() as f64
                    / examples.len() as f64
            };
            let right = share(&|(_, right)| right);
            Score {
                searches: examples.len(),
                accuracy: share(&|(confidence, right)| (confidence > threshold) == right),
                guessing: right.max(1.0 - right),
            }
        };
        let result = NetworkResult {
            nodes: predictor.shape(),
            constants: [params.learning_rate, params.momentum, params.slope],
            threshold: sigmoid(threshold),
            training: score(training),
            test: score(test),
            seconds,
        };
        Ok(Self { predictor, threshold, result })
    }
}
