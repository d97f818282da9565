//! The settings of the network, and its training.

use rand::seq::SliceRandom;
use rankcast_core::{
    Assessment, Error, Example, Fitted, Needs, Result, Roster, RowStats, Trainer, Training, seeded,
};
use rankcast_wavelet::Window;
use rayon::prelude::*;

use crate::Backprop;
use crate::descent::{Pattern, descend};
use crate::network::Scaling;

/// The settings of the network. The defaults are the EBGM row of the paper's Table 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BackpropParams {
    /// The number of hidden nodes.
    pub hidden: usize,
    /// The step along one pattern's gradient.
    pub learning_rate: f64,
    /// The share of the last update that is added to the next.
    pub momentum: f64,
    /// The slope a of the activation 1 / (1 + exp(-a x)): "Sigmoid" in Table 1. The paper lowers
    /// it to 0.05 for FaceIt; here the inputs are standardised, and one slope suits any matcher.
    pub slope: f64,
    /// The most examples to train on. They are drawn at random.
    pub sample: usize,
    /// The most passes over the sample.
    pub epochs: usize,
    /// Training also ends with the pass in which this many patterns have been shown.
    pub presentations: usize,
    /// The number of patterns between two updates.
    pub batch: usize,
}

impl Default for BackpropParams {
    fn default() -> Self {
        Self {
            hidden: 5,
            learning_rate: 0.05,
            momentum: 0.5,
            slope: 0.5,
            sample: 5000,
            epochs: 250,
            presentations: 300_000,
            batch: 128,
        }
    }
}

impl BackpropParams {
    /// Trains one network on a sample of the `examples` that have weight. The result depends on
    /// the `seed`, and not on the number of threads.
    pub fn train(&self, roster: &Roster, examples: &[Example], seed: u64) -> Result<Backprop> {
        let window = Window::of_roster(roster);
        self.train_on(window, window.read(), examples.iter(), seed)
    }

    fn train_on<'a>(
        &self,
        window: Window,
        depth: usize,
        examples: impl Iterator<Item = &'a Example>,
        seed: u64,
    ) -> Result<Backprop> {
        self.check()?;
        let mut rng = seeded(seed, 0);
        let mut sample: Vec<&Example> = examples.filter(|example| example.weight > 0.0).collect();
        sample.shuffle(&mut rng);
        let described = sample.into_iter().filter_map(|e| Some((window.features(&e.evidence)?, e)));
        let rows: Vec<(Vec<f64>, &Example)> = described.take(self.sample).collect();
        if rows.is_empty() {
            return Err(Error::Data("the network has no labelled search to learn from".to_owned()));
        }
        let columns = (0..window.feature_count())
            .map(|column| RowStats::of(rows.iter().map(move |(features, _)| features[column])));
        let (means, deviations) =
            columns.map(|stats| stats.map_or((0.0, 0.0), |s| (s.mean, s.deviation))).unzip();
        let scaling = Scaling { means, deviations };
        let mean_weight = rows.iter().map(|(_, e)| e.weight).sum::<f64>() / rows.len() as f64;
        let pattern = |(features, example): &(Vec<f64>, &Example)| Pattern {
            inputs: scaling.apply(features),
            target: f32::from(example.is_correct()),
            weight: (example.weight / mean_weight) as f32,
        };
        let patterns = rows.iter().map(pattern).collect();
        let layers = descend(self, window.feature_count(), patterns, &mut rng)?;
        Ok(Backprop { window, depth, scaling, slope: self.slope as f32, layers })
    }

    fn check(&self) -> Result<()> {
        let positive = |value: f64| value > 0.0 && value.is_finite();
        let rules = [
            ("hidden", (1..=4096).contains(&self.hidden), "must be from 1 to 4096"),
            ("learning_rate", positive(self.learning_rate), "must be above 0"),
            ("momentum", (0.0..1.0).contains(&self.momentum), "must be at least 0 and below 1"),
            ("slope", positive(self.slope), "must be above 0"),
            ("sample", self.sample > 0, "must be at least 1"),
            ("epochs", self.epochs > 0, "must be at least 1"),
            ("presentations", self.presentations > 0, "must be at least 1"),
            ("batch", self.batch > 0, "must be at least 1"),
        ];
        let broken = rules.into_iter().find(|(_, holds, _)| !holds);
        broken.map_or(Ok(()), |(key, _, rule)| Err(Error::parameter(key, rule)))
    }
}

impl Trainer for BackpropParams {
    type Predictor = Backprop;

    fn needs(&self, offered: &Needs, entries: usize) -> Result<Needs> {
        Needs::list(entries.min(2)).check(offered)?;
        Ok(Needs::list(Window::new(entries).read()).within(*offered))
    }

    fn fit(&self, training: &Training<'_>) -> Result<Fitted<Backprop>> {
        let Training { context, examples, folds, seed, .. } = *training;
        let window = Window::of_roster(context.roster);
        let depth = window.read().min(training.available.depth);
        let window = window.reading_at_most(context.roster.templates_to_reach(depth));
        let without = |fold: Option<usize>| {
            self.train_on(window, depth, examples.iter().filter(|e| Some(e.fold) != fold), seed)
        };
        let (predictor, networks) = rayon::join(
            || without(None),
            || (0..folds).into_par_iter().map(Some).map(without).collect::<Result<Vec<_>>>(),
        );
        let (predictor, networks) = (predictor?, networks?);
        let assess = |example: &Example| match networks.get(example.fold) {
            Some(network) => Ok(Assessment::of_top_hit(network.confidence(&example.evidence))),
            None => Err(Error::Size { what: "folds", expected: folds, found: example.fold + 1 }),
        };
        Ok(Fitted { predictor, held_out: examples.iter().map(assess).collect::<Result<_>>()? })
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::StandardNormal;
    use rankcast_core::{Context, Evidence, FailurePredictor, Truth};

    use super::*;

    /// Gaussian scores, with the mate's four templates lifted by a random amount.
    fn examples(count: usize, scale: f64) -> (Roster, Vec<Example>) {
        let roster = Roster::from_subjects((0..120).map(|entry| (entry / 4).to_string()));
        let mut rng = seeded(7, 0);
        let example = |index: usize| {
            let (mate, lift) = (index % 30, rng.random_range(0.0..3.5));
            let score = |entry: usize| {
                let noise: f64 = rng.sample(StandardNormal);
                scale * (noise + if entry / 4 == mate { lift } else { 0.0 })
            };
            let row: Vec<f64> = (0..120).map(score).collect();
            Example {
                evidence: Evidence::from_row(&row, &roster, &Needs::list(8)),
                truth: Truth::Mated(mate as u32),
                group: mate as u32,
                fold: mate % 2,
                weight: 1.0,
                removed_mate: None,
            }
        };
        let examples = (0..count).map(example).collect();
        (roster, examples)
    }

    fn fit(roster: &Roster, examples: &[Example]) -> Fitted<Backprop> {
        let (context, available) = (Context::new(roster), Needs::list(8));
        let training = Training { context, available, examples, traffic: &[], folds: 2, seed: 1 };
        BackpropParams { epochs: 60, ..BackpropParams::default() }.fit(&training).unwrap()
    }

    #[test]
    fn it_beats_guessing_on_held_out_searches_at_any_scale() {
        for scale in [1e-6, 1e6] {
            let (roster, examples) = examples(600, scale);
            let fitted = fit(&roster, &examples);
            assert_eq!(fitted.predictor.shape(), [10, 5, 1]);
            let right = examples.iter().filter(|e| e.is_correct()).count();
            let views = examples.iter().zip(&fitted.held_out);
            let agreed =
                views.filter(|(e, view)| e.is_correct() == (view.confidence > 0.0)).count();
            assert!(agreed > right.max(600 - right) + 90, "{agreed} against {right}");
        }
    }

    #[test]
    fn the_weights_follow_the_seed_and_not_the_threads() {
        let (roster, examples) = examples(300, 1.0);
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| fit(&roster, &examples).predictor)
        };
        assert_eq!(on(1), on(4));
        let params = BackpropParams { epochs: 2, ..BackpropParams::default() };
        assert_ne!(params.train(&roster, &examples, 1), params.train(&roster, &examples, 2));
    }

    #[test]
    fn a_fold_is_assessed_without_its_own_labels() {
        let (roster, mut examples) = examples(200, 1.0);
        let before = fit(&roster, &examples).held_out;
        examples.iter_mut().filter(|e| e.fold == 0).for_each(|e| e.truth = Truth::Mated(1));
        let after = fit(&roster, &examples).held_out;
        assert!((0..200).all(|at| (before[at] == after[at]) == (examples[at].fold == 0)));
    }

    #[test]
    fn bad_input_is_refused_and_an_empty_list_is_doubted() {
        let (roster, examples) = examples(40, 1.0);
        let params = BackpropParams { epochs: 1, ..BackpropParams::default() };
        assert!(params.train(&roster, &[], 1).is_err());
        assert!(BackpropParams { slope: f64::NAN, ..params }.train(&roster, &examples, 1).is_err());
        let network = params.train(&roster, &examples, 1).unwrap();
        let views = network.assess(&Context::new(&roster), &[Evidence::default()]).unwrap();
        assert_eq!(views[0].confidence, -40.0);
    }
}
