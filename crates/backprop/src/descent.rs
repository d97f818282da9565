//! Gradient descent with momentum: the one module that uses burn.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::optim::momentum::MomentumConfig;
use burn::optim::{GradientsParams, SgdConfig};
use burn::tensor::activation::sigmoid;
use burn::tensor::{Device, Tensor, TensorData};
use rand::RngExt;
use rand::seq::SliceRandom;
use rankcast_core::{Error, Result, SeededRng};

use crate::BackpropParams;
use crate::network::Layer;

/// One training pattern.
pub(crate) struct Pattern {
    pub inputs: Vec<f32>,
    pub target: f32,
    pub weight: f32,
}

#[derive(Module, Debug)]
struct Network {
    hidden: Linear,
    output: Linear,
}

/// Minimises the weighted squared error. The error of a batch is summed, not averaged, so that
/// each pattern moves the weights as far as in the paper's pattern-by-pattern updates.
pub(crate) fn descend(
    params: &BackpropParams,
    inputs: usize,
    mut patterns: Vec<Pattern>,
    rng: &mut SeededRng,
) -> Result<[Layer; 2]> {
    let device = Device::flex().autodiff();
    let matrix = |values: Vec<f32>, columns: usize| {
        let shape = [values.len() / columns, columns];
        Tensor::<2>::from_data(TensorData::new(values, shape), &device)
    };
    // burn's generator is shared by the whole process, so the first weights come from ours.
    let mut layer = |inputs: usize, nodes: usize| {
        let reach = (1.0 / (params.slope * (inputs as f64).sqrt())) as f32;
        let weights = (0..inputs * nodes).map(|_| reach * rng.random_range(-1.0..1.0)).collect();
        Linear {
            weight: Param::from_tensor(matrix(weights, nodes)),
            bias: Some(Param::from_tensor(Tensor::zeros([nodes], &device))),
        }
    };
    let mut network =
        Network { hidden: layer(inputs, params.hidden), output: layer(params.hidden, 1) };
    let momentum = MomentumConfig::new().with_momentum(params.momentum).with_dampening(0.0);
    let mut optimiser = SgdConfig::new().with_momentum(Some(momentum)).init();

    let mut seen = 0;
    while seen < params.presentations.min(patterns.len().saturating_mul(params.epochs)) {
        patterns.shuffle(rng);
        for batch in patterns.chunks(params.batch) {
            let column = |of: fn(&Pattern) -> f32| matrix(batch.iter().map(of).collect(), 1);
            let rows = batch.iter().flat_map(|pattern| &pattern.inputs).copied().collect();
            let hidden = sigmoid(network.hidden.forward(matrix(rows, inputs)) * params.slope);
            let output = sigmoid(network.output.forward(hidden) * params.slope);
            let error = output - column(|pattern| pattern.target);
            let loss = (error.clone() * error * column(|pattern| 0.5 * pattern.weight)).sum();
            let gradients = GradientsParams::from_grads(loss.backward(), &network);
            network = optimiser.step(params.learning_rate, network, gradients);
        }
        seen += patterns.len();
    }
    Ok([plain(network.hidden)?, plain(network.output)?])
}

fn plain(layer: Linear) -> Result<Layer> {
    let weights = layer.weight.val().try_into_vec_as::<f32>().ok();
    let biases = layer.bias.and_then(|bias| bias.val().try_into_vec_as::<f32>().ok());
    match weights.zip(biases) {
        Some((weights, biases)) if weights.iter().chain(&biases).all(|w| w.is_finite()) => {
            Ok(Layer { weights, biases })
        }
        _ => Err(Error::parameter("learning_rate", "the network diverged; use a smaller one")),
    }
}
