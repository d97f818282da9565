//! The trained network.

use rankcast_core::{Assessment, Context, Error, Evidence, FailurePredictor, Needs, Result};
use rankcast_wavelet::Window;
use serde::{Deserialize, Serialize};

/// The confidence in a search with no score, and the bound on all others.
const EXTREME: f64 = 40.0;

/// A layer of nodes. `weights` is row-major, with a row an input and a column a node.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layer {
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

impl Layer {
    fn sums(&self, inputs: &[f32]) -> Vec<f32> {
        let mut sums = self.biases.clone();
        for (input, row) in inputs.iter().zip(self.weights.chunks(sums.len().max(1))) {
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += input * weight);
        }
        sums
    }
}

/// Brings each feature to zero mean and unit deviation, so that one learning rate suits scores on
/// any scale.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scaling {
    pub means: Vec<f64>,
    pub deviations: Vec<f64>,
}

impl Scaling {
    pub fn apply(&self, features: &[f64]) -> Vec<f32> {
        let scaled = features.iter().zip(self.means.iter().zip(&self.deviations));
        let standard = |(value, (mean, deviation)): (&f64, (&f64, &f64))| {
            if *deviation > 0.0 {
                ((value - mean) / deviation).clamp(-1e3, 1e3) as f32
            } else {
                0.0
            }
        };
        scaled.map(standard).collect()
    }
}

/// A trained network.
///
/// Its confidence is the log-odds of the output node, which orders searches as the output does
/// and does not saturate: the paper's output is 1 / (1 + exp(-confidence)).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Backprop {
    pub(crate) window: Window,
    pub(crate) depth: usize,
    pub(crate) scaling: Scaling,
    pub(crate) slope: f32,
    pub(crate) layers: [Layer; 2],
}

impl Backprop {
    /// The number of input, hidden and output nodes.
    pub fn shape(&self) -> [usize; 3] {
        [self.window.feature_count(), self.layers[0].biases.len(), self.layers[1].biases.len()]
    }

    /// The confidence in a search's top hit, from -40 (also for no score at all) to 40.
    pub fn confidence(&self, search: &Evidence) -> f64 {
        let output = self.window.features(search).and_then(|features| {
            let mut hidden = self.layers[0].sums(&self.scaling.apply(&features));
            hidden.iter_mut().for_each(|sum| *sum = 1.0 / (1.0 + (-self.slope * *sum).exp()));
            self.layers[1].sums(&hidden).first().map(|sum| f64::from(self.slope * sum))
        });
        output
            .filter(|odds| odds.is_finite())
            .map_or(-EXTREME, |odds| odds.clamp(-EXTREME, EXTREME))
    }
}

impl FailurePredictor for Backprop {
    fn needs(&self) -> Needs {
        Needs::list(self.depth)
    }

    fn assess(&self, _: &Context<'_>, searches: &[Evidence]) -> Result<Vec<Assessment>> {
        let [inputs, hidden, _] = self.shape();
        let weights = self.layers.iter().map(|layer| layer.weights.len()).sum();
        Error::check_size("weights of the stored network", (inputs + 1) * hidden, weights)?;
        Ok(searches.iter().map(|search| Assessment::of_top_hit(self.confidence(search))).collect())
    }
}
