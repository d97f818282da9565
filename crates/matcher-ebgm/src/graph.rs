//! Face graphs, and their similarity.

use std::str::FromStr;

use pulp::{Arch, Simd, WithSimd};
use serde::{Deserialize, Serialize};

use crate::jet::{Jet, SCALES, TURNS};

const WAVELETS: usize = SCALES * TURNS;

/// How the jets of two graphs are compared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Similarity {
    /// The cosine of their amplitudes.
    #[default]
    Magnitude,
    /// The same with each term times the cosine of the phase difference that is left after the
    /// best displacement.
    Phase,
}

impl FromStr for Similarity {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "magnitude" => Ok(Self::Magnitude),
            "phase" => Ok(Self::Phase),
            _ => Err("use magnitude or phase"),
        }
    }
}

/// A face graph: what the matcher's similarity reads of the jet at each node.
#[derive(Debug, Clone, PartialEq)]
pub struct Graph(Nodes);

#[derive(Debug, Clone, PartialEq)]
enum Nodes {
    Amplitudes(Vec<f32>),
    Jets(Vec<Jet>),
}

impl Graph {
    pub(crate) fn new(jets: impl Iterator<Item = Jet>, similarity: Similarity) -> Self {
        Self(match similarity {
            Similarity::Magnitude => {
                let amplitudes: Vec<_> = jets.map(|jet| jet.amplitudes).collect();
                Nodes::Amplitudes(amplitudes.into_flattened().into_flattened())
            }
            Similarity::Phase => Nodes::Jets(jets.collect()),
        })
    }

    /// The mean similarity of the jets at matching nodes; NaN for graphs of different kinds.
    pub(crate) fn similarity(&self, other: &Self) -> f64 {
        match (&self.0, &other.0) {
            (Nodes::Amplitudes(a), Nodes::Amplitudes(b)) => {
                Arch::new().dispatch(Dot(a, b)) / (a.len() / WAVELETS) as f64
            }
            (Nodes::Jets(a), Nodes::Jets(b)) => {
                let each = a.iter().zip(b).map(|(a, b)| f64::from(a.displacement(b).similarity));
                each.sum::<f64>() / a.len() as f64
            }
            _ => f64::NAN,
        }
    }
}

/// An inner product, summed in a lane for each wavelet.
struct Dot<'a>(&'a [f32], &'a [f32]);

impl WithSimd for Dot<'_> {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> f64 {
        let mut lanes = [0.0f32; WAVELETS];
        for (a, b) in self.0.as_chunks::<WAVELETS>().0.iter().zip(self.1.as_chunks::<WAVELETS>().0)
        {
            for lane in 0..WAVELETS {
                lanes[lane] += a[lane] * b[lane];
            }
        }
        lanes.into_iter().map(f64::from).sum()
    }
}
