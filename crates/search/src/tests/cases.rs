//! Awkward galleries.

use rand::RngExt;
use rand_distr::StandardNormal;
use rankcast_core::{Metric, Roster, Vectors, seeded};

use crate::Index;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Random,
    /// Clusters, all far from the origin.
    Clustered,
    Duplicates,
    /// Lengths from 1e-44 to 1e37, zeros, NaN and infinities.
    Wild,
    /// Every number is 1 or -1: many ties, and the largest sums that bytes can make.
    Signs,
    Sparse,
    /// The length is in the first dimensions, as after a PCA.
    Sloped,
}

pub const SHAPES: [Shape; 7] = [
    Shape::Random,
    Shape::Clustered,
    Shape::Duplicates,
    Shape::Wild,
    Shape::Signs,
    Shape::Sparse,
    Shape::Sloped,
];
pub const METRICS: [Metric; 4] = [Metric::Cosine, Metric::Dot, Metric::L2, Metric::L1];

pub fn draw(shape: Shape, rows: usize, dimension: usize, seed: u64) -> Vec<f32> {
    let mut rng = seeded(seed, 0);
    let mut values: Vec<f32> = (0..rows * dimension).map(|_| rng.sample(StandardNormal)).collect();
    let centres = values.clone();
    for row in values.chunks_mut(dimension) {
        let centre = &centres[rng.random_range(0..rows.div_ceil(20)) * dimension..];
        let size = match rng.random_range(0..100) {
            0 => [0.0, f32::NAN, f32::INFINITY][rng.random_range(0..3)],
            1..5 => 10f32.powi(rng.random_range(-22..19)).powi(2),
            _ => 10f32.powf(rng.random_range(-2.0..2.0)),
        };
        for (axis, (value, &centre)) in (1u16..).zip(row.iter_mut().zip(centre)) {
            *value = match shape {
                Shape::Random => *value,
                Shape::Clustered => 5.0 + centre + 0.2 * *value,
                Shape::Duplicates => centre,
                Shape::Wild => *value * size,
                Shape::Signs => (centre + 0.3 * *value).signum(),
                Shape::Sparse => (*value - 1.3).max(0.0),
                Shape::Sloped => *value / f32::from(axis),
            };
        }
    }
    values
}

/// A gallery, and probes of the same kind of which the first is an entry.
pub fn case(shape: Shape, metric: Metric, size: [usize; 3], seed: u64) -> (Index, Vec<f32>) {
    let [entries, dimension, probes] = size;
    let mut values = draw(shape, entries + probes - 1, dimension, seed);
    let probes = values[(entries - 1) * dimension..].to_vec();
    values.truncate(entries * dimension);
    (index(values, dimension, metric), probes)
}

pub fn index(values: Vec<f32>, dimension: usize, metric: Metric) -> Index {
    let vectors = Vectors::new(values, dimension).unwrap();
    let roster = Roster::numbered(vectors.len());
    Index::new(vectors, roster, metric).unwrap()
}
