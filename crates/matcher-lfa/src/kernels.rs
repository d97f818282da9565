//! The local kernels, and the choice of a few of them.
//!
//! With components `Ψ_r` of variance `λ_r`, the kernel at pixel x is
//! `K(x, y) = Σ Ψ_r(x) F_r / √λ_r Ψ_r(y)`, where `F_r = λ_r / (λ_r + n²)` damps the components that
//! are mostly noise. Whitened outputs have the correlation `P(x, y) = Σ Ψ_r(x) Ψ_r(y)`.

use ndarray::{Array2, ArrayView2};

/// The noise `n²` is the variance of the component this far down the list.
const NOISE_PLACE: f64 = 0.4;

/// An output with less than this share of its variance unexplained adds nothing.
const EXPLAINED: f32 = 1e-3;

/// The kernels of `points` pixels in terms of the components: a row a mode and a column a point.
/// Each is scaled by `1 / √P(x, x)`, so that all outputs count alike.
pub(crate) fn sparse(axes: ArrayView2<'_, f32>, deviations: &[f64], points: usize) -> Array2<f32> {
    let noise = deviations[(NOISE_PLACE * deviations.len() as f64) as usize].powi(2);
    let chosen = choose(axes, points);
    let lengths: Vec<f32> = chosen.iter().map(|&x| axes.row(x).dot(&axes.row(x)).sqrt()).collect();
    Array2::from_shape_fn((deviations.len(), chosen.len()), |(mode, point)| {
        let gain = deviations[mode] / (deviations[mode].powi(2) + noise);
        axes[(chosen[point], mode)] / lengths[point] * gain as f32
    })
}

/// Penev and Atick's sparsification: each next pixel is the one whose output is worst predicted,
/// linearly, from those chosen so far. When all are predicted exactly, the choice starts afresh
/// among the pixels left, since outputs that are noisy gain from being repeated.
fn choose(axes: ArrayView2<'_, f32>, points: usize) -> Vec<usize> {
    let variances: Vec<f32> = axes.outer_iter().map(|row| row.dot(&row)).collect();
    let mut chosen = Vec::new();
    loop {
        let (before, mut residual) = (chosen.len(), axes.to_owned());
        chosen.iter().for_each(|&pixel| residual.row_mut(pixel).fill(0.0));
        while chosen.len() < points {
            let errors = residual.outer_iter().map(|row| row.dot(&row)).enumerate();
            let open = errors.filter(|&(pixel, error)| error > EXPLAINED * variances[pixel]);
            let Some((pixel, error)) = open.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let direction = &residual.row(pixel) / error.sqrt();
            for mut row in residual.outer_iter_mut() {
                let along = row.dot(&direction);
                row.scaled_add(-along, &direction);
            }
            chosen.push(pixel);
        }
        if chosen.len() == before {
            return chosen;
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn an_output_that_repeats_a_chosen_one_comes_last() {
        let axes = array![[0.6, 0.0], [0.8, 0.0], [0.0, 0.5], [0.0, 0.0]];
        assert_eq!(choose(axes.view(), 9), [1, 2, 0]);
        assert_eq!(choose(axes.view(), 1), [1]);
    }

    #[test]
    fn whitening_is_damped_by_the_noise() {
        let kernels = sparse(array![[0.0, 0.5], [1.0, 0.0]].view(), &[2.0, 1.0], 2);
        assert_eq!(kernels, array![[2.0 / 8.0, 0.0], [0.0, 1.0 / 5.0]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 32, ..ProptestConfig::default() })]

        #[test]
        fn no_pixel_is_chosen_twice(values in prop::collection::vec(-1.0..1.0f32, 80), points in 1usize..30) {
            let mut chosen = choose(Array2::from_shape_vec((20, 4), values).unwrap().view(), points);
            chosen.sort_unstable();
            chosen.dedup();
            prop_assert_eq!(chosen.len(), points.min(20));
        }
    }
}
