//! Sums over pairs of vectors in `f64`. A pair's sum is the same in whatever company it is taken.

use std::marker::PhantomData;

use pulp::{Arch, Simd, WithSimd};

use crate::prefetch::prefetch;

/// What is summed over the dimensions. It must be 0 for two zeros.
pub(crate) trait Term {
    fn add<S: Simd>(simd: S, sum: S::f64s, a: S::f64s, b: S::f64s) -> S::f64s;
}

/// `a b`.
pub(crate) struct Product;
/// `(a - b)²`.
pub(crate) struct SquaredGap;
/// `|a - b|`.
pub(crate) struct Gap;

impl Term for Product {
    #[inline(always)]
    fn add<S: Simd>(simd: S, sum: S::f64s, a: S::f64s, b: S::f64s) -> S::f64s {
        simd.mul_add_e_f64s(a, b, sum)
    }
}

impl Term for SquaredGap {
    #[inline(always)]
    fn add<S: Simd>(simd: S, sum: S::f64s, a: S::f64s, b: S::f64s) -> S::f64s {
        let gap = simd.sub_f64s(a, b);
        simd.mul_add_e_f64s(gap, gap, sum)
    }
}

impl Term for Gap {
    #[inline(always)]
    fn add<S: Simd>(simd: S, sum: S::f64s, a: S::f64s, b: S::f64s) -> S::f64s {
        simd.add_f64s(sum, simd.abs_f64s(simd.sub_f64s(a, b)))
    }
}

/// The sum for one pair.
pub(crate) fn pair<T: Term>(a: &[f32], b: &[f32]) -> f64 {
    struct Job<'a, T>(&'a [f32], &'a [f32], PhantomData<T>);
    impl<T: Term> WithSimd for Job<'_, T> {
        type Output = f64;
        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f64 {
            tile::<S, T, f32, 1, 1>(simd, [self.0], [self.1], None)[0][0]
        }
    }
    Arch::new().dispatch(Job::<T>(a, b, PhantomData))
}

/// The sum for each probe and each row, a probe's sums side by side.
pub(crate) fn table<T: Term>(probes: &[&[f32]], rows: &[&[f32]]) -> Vec<f64> {
    let mut sums = vec![0.0; probes.len() * rows.len()];
    if !sums.is_empty() {
        Arch::new().dispatch(Table::<T> { probes, rows, sums: &mut sums, term: PhantomData });
    }
    sums
}

struct Table<'a, T> {
    probes: &'a [&'a [f32]],
    rows: &'a [&'a [f32]],
    sums: &'a mut [f64],
    term: PhantomData<T>,
}

impl<T: Term> WithSimd for Table<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let wide: Vec<Vec<f64>> =
            self.probes.iter().map(|probe| probe.iter().map(|&x| x.into()).collect()).collect();
        let (fours, rest) = wide.as_chunks::<4>();
        // A few rows at a time stay in the first cache while all the probes pass over them.
        for start in (0..self.rows.len()).step_by(16) {
            for (index, four) in fours.iter().enumerate() {
                self.fill::<S, 4, 2>(simd, four.each_ref().map(|p| &p[..]), 4 * index, start);
            }
            for (index, probe) in rest.iter().enumerate() {
                self.fill::<S, 1, 4>(simd, [probe], 4 * fours.len() + index, start);
            }
        }
    }
}

impl<T: Term> Table<'_, T> {
    #[inline(always)]
    fn fill<S: Simd, const P: usize, const R: usize>(
        &mut self,
        simd: S,
        probes: [&[f64]; P],
        first_probe: usize,
        first_row: usize,
    ) {
        let count = self.rows.len();
        for start in (first_row..count.min(first_row + 16)).step_by(R) {
            // A tile that overhangs the end repeats the last row.
            let columns: [usize; R] = std::array::from_fn(|r| (start + r).min(count - 1));
            let rows = std::array::from_fn(|r| self.rows[columns[r]]);
            // A shortlist's rows are scattered, and take one probe longer to load than to sum.
            let next =
                (P == 1).then(|| columns.map(|column| self.rows[(column + R).min(count - 1)]));
            let sums = tile::<S, T, f64, P, R>(simd, probes, rows, next);
            for (probe, sums) in (first_probe..).zip(sums) {
                for (column, sum) in columns.into_iter().zip(sums) {
                    self.sums[probe * count + column] = sum;
                }
            }
        }
    }
}

/// Each pair has one register of partial sums, so the order of its additions is fixed.
#[inline(always)]
fn tile<S: Simd, T: Term, X: Copy + Into<f64>, const P: usize, const R: usize>(
    simd: S,
    probes: [&[X]; P],
    rows: [&[f32]; R],
    next: Option<[&[f32]; R]>,
) -> [[f64; R]; P] {
    let (dimension, lanes) = (probes[0].len(), S::F64_LANES);
    assert!(
        probes.iter().all(|p| p.len() == dimension) && rows.iter().all(|r| r.len() == dimension)
    );
    let mut sums = [[simd.splat_f64s(0.0); R]; P];
    let mut start = 0;
    while start + lanes <= dimension {
        step::<S, T, X, P, R>(simd, &mut sums, probes, rows, start, lanes);
        if let Some(next) = next {
            next.iter().for_each(|row| prefetch(row.as_ptr().wrapping_add(start)));
        }
        start += lanes;
    }
    if start < dimension {
        step::<S, T, X, P, R>(simd, &mut sums, probes, rows, start, dimension - start);
    }
    let mut totals = [[0.0; R]; P];
    for p in 0..P {
        for r in 0..R {
            totals[p][r] = simd.reduce_sum_f64s(sums[p][r]);
        }
    }
    totals
}

#[inline(always)]
fn step<S: Simd, T: Term, X: Copy + Into<f64>, const P: usize, const R: usize>(
    simd: S,
    sums: &mut [[S::f64s; R]; P],
    probes: [&[X]; P],
    rows: [&[f32]; R],
    start: usize,
    count: usize,
) {
    for r in 0..R {
        let row = widen(simd, &rows[r][start..start + count]);
        for p in 0..P {
            sums[p][r] =
                T::add(simd, sums[p][r], widen(simd, &probes[p][start..start + count]), row);
        }
    }
}

/// A register of `values`, padded with zeros.
#[inline(always)]
fn widen<S: Simd, X: Copy + Into<f64>>(simd: S, values: &[X]) -> S::f64s {
    let mut register = [simd.splat_f64s(0.0)];
    for (index, lane) in bytemuck::cast_slice_mut::<_, f64>(&mut register).iter_mut().enumerate() {
        *lane = values.get(index).map_or(0.0, |&value| value.into());
    }
    register[0]
}
