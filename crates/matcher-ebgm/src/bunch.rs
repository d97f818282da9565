//! The bunch graph, and the search for a face's landmarks with it.

use serde::{Deserialize, Serialize};

use crate::gabor::Responses;
use crate::jet::{Displacement, Jet};
use crate::layout::LAYOUT;

/// How many times each landmark's jet is read and the landmark moved.
const STEPS: usize = 2;

/// A model that asks for a longer move, in pixels, has matched something else.
const REACH: f32 = 4.0;

/// A model's say in a move falls by a factor of e for each such loss of similarity.
const TOLERANCE: f32 = 0.05;

/// The share of a landmark's distortion that it takes from its neighbours: the graph's elasticity.
const STIFFNESS: f32 = 0.4;

/// For each model face, the jet at each landmark. A landmark of a new face is matched with
/// whichever model suits it, so the bunch covers more faces than it holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bunch(pub Vec<Vec<Jet>>);

impl Bunch {
    /// The jets of a model face, taken where its eyes put the landmarks.
    pub fn model(responses: &Responses) -> Vec<Jet> {
        LAYOUT.landmarks.iter().map(|&at| responses.jet(at)).collect()
    }

    /// Whether every model has a usable jet at every landmark.
    pub fn is_whole(&self) -> bool {
        let finite =
            |jet: &Jet| jet.amplitudes.iter().chain(&jet.phases).flatten().all(|v| v.is_finite());
        let whole =
            |jets: &Vec<Jet>| jets.len() == LAYOUT.landmarks.len() && jets.iter().all(finite);
        !self.0.is_empty() && self.0.iter().all(whole)
    }

    /// The landmarks of a face, in pixels of the crop.
    pub fn locate(&self, responses: &Responses) -> Vec<[f32; 2]> {
        let expected = &LAYOUT.landmarks;
        let mut found = expected.clone();
        for _ in 0..STEPS {
            let distortion = |(landmark, &at): (usize, &[f32; 2])| {
                let shift = self.shift(landmark, &responses.jet(at));
                [0, 1].map(|axis| at[axis] + shift[axis] - expected[landmark][axis])
            };
            let distortions: Vec<_> = found.iter().enumerate().map(distortion).collect();
            for (landmark, at) in found.iter_mut().enumerate() {
                let neighbours = LAYOUT.neighbours(landmark);
                *at = [0, 1].map(|axis| {
                    let sum: f32 = neighbours.clone().map(|other| distortions[other][axis]).sum();
                    let around = sum / neighbours.clone().count() as f32;
                    let own = distortions[landmark][axis];
                    expected[landmark][axis] + own + STIFFNESS * (around - own)
                });
            }
        }
        found
    }

    /// The move that the models ask of a landmark, those most like its jet counting most.
    fn shift(&self, landmark: usize, jet: &Jet) -> [f32; 2] {
        let (mut sum, mut total) = ([0.0; 2], f32::MIN_POSITIVE);
        for model in self.0.iter().filter_map(|jets| jets.get(landmark)) {
            let Displacement { shift: [x, y], similarity } = jet.displacement(model);
            if x * x + y * y <= REACH * REACH {
                let weight = ((similarity - 1.0) / TOLERANCE).exp();
                (sum, total) = ([sum[0] + weight * x, sum[1] + weight * y], total + weight);
            }
        }
        sum.map(|part| part / total)
    }
}
