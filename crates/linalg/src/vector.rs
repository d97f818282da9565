//! Vector routines at the CPU's full width. ndarray's own are compiled for the oldest CPU.

use ndarray::ArrayRef1;
use pulp::{Arch, Simd, WithSimd};

/// The inner product, as far as the shorter vector goes.
pub fn dot(a: &ArrayRef1<f32>, b: &ArrayRef1<f32>) -> f32 {
    match a.as_slice().zip(b.as_slice()) {
        Some((a, b)) => Arch::new().dispatch(Dot(a, b)),
        None => a.iter().zip(b).map(|(a, b)| a * b).sum(),
    }
}

struct Dot<'a>(&'a [f32], &'a [f32]);

impl WithSimd for Dot<'_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f32 {
        let length = self.0.len().min(self.1.len());
        let [(a, rest_a), (b, rest_b)] = [self.0, self.1].map(|v| S::as_simd_f32s(&v[..length]));
        // Four sums in turn hide the latency of each.
        let mut sums = [simd.splat_f32s(0.0); 4];
        let [(fours_a, a), (fours_b, b)] = [a, b].map(<[_]>::as_chunks::<4>);
        for (a, b) in fours_a.iter().zip(fours_b) {
            for at in 0..4 {
                sums[at] = simd.mul_add_e_f32s(a[at], b[at], sums[at]);
            }
        }
        for (&a, &b) in a.iter().zip(b) {
            sums[0] = simd.mul_add_e_f32s(a, b, sums[0]);
        }
        let sums = [simd.add_f32s(sums[0], sums[1]), simd.add_f32s(sums[2], sums[3])];
        let rest: f32 = rest_a.iter().zip(rest_b).map(|(a, b)| a * b).sum();
        simd.reduce_sum_f32s(simd.add_f32s(sums[0], sums[1])) + rest
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, s};

    use super::*;

    #[test]
    fn equals_the_plain_sum_at_any_length_and_stride() {
        for length in 0..70 {
            let a: Array1<f32> = (0..2 * length).map(|at| (at % 7) as f32 - 3.0).collect();
            let b = a.mapv(|x| x * x - 2.0);
            for part in [s![..length], s![..;2]] {
                assert_eq!(dot(&a.slice(part), &b.slice(part)), a.slice(part).dot(&b.slice(part)));
            }
        }
    }
}
