//! Rows of the RBF kernel matrix, computed by SIMD as the solver asks for them.

use libsvm_rs::cache::Cache;
use libsvm_rs::qmatrix::QMatrix;
use ndarray::ArrayView2;
use pulp::{Arch, Simd, WithSimd};
use rten_simd::SimdUnaryOp;
use rten_vecmath::Exp;

/// Points in a tile. Their running sums stay in registers.
const TILE: usize = 64;

/// The memory for rows that were computed before.
const CACHE_BYTES: usize = 256 << 20;

/// The solver's matrix `y_i y_j K(x_i, x_j)`.
///
/// Rows are cached in the points' own order and permuted on the way out. The solver reorders its
/// points thousands of times, and following it would touch every cached row each time.
pub(crate) struct SignedKernel<'a> {
    points: ArrayView2<'a, f32>,
    /// The points by tile, then by feature.
    tiles: Vec<[f32; TILE]>,
    signs: Vec<f32>,
    gamma: f32,
    cache: Cache,
    /// The point at each of the solver's places.
    order: Vec<u32>,
    reordered: bool,
    permuted: Vec<f32>,
    diagonal: Vec<f64>,
}

impl<'a> SignedKernel<'a> {
    /// `points` has at least one column, and a sign for each row.
    pub fn new(points: ArrayView2<'a, f32>, signs: &[i8], gamma: f32) -> Self {
        let (count, dimension) = points.dim();
        let mut tiles = vec![[0.0; TILE]; count.div_ceil(TILE) * dimension];
        for (index, point) in points.outer_iter().enumerate() {
            let tile = &mut tiles[index / TILE * dimension..];
            tile.iter_mut().zip(point).for_each(|(feature, &value)| feature[index % TILE] = value);
        }
        Self {
            points,
            tiles,
            signs: signs.iter().copied().map(f32::from).collect(),
            gamma,
            cache: Cache::new(count, CACHE_BYTES),
            order: (0..count as u32).collect(),
            reordered: false,
            permuted: Vec::with_capacity(count),
            diagonal: vec![1.0; count],
        }
    }
}

impl QMatrix for SignedKernel<'_> {
    fn get_q(&mut self, place: usize, len: usize) -> &[f32] {
        let index = self.order[place] as usize;
        let (row, filled) = self.cache.get_data(index, self.order.len());
        if filled < row.len() {
            let point = self.points.row(index).to_vec();
            Arch::new().dispatch(Exponents {
                point: &point,
                tiles: &self.tiles,
                gamma: self.gamma,
                out: row,
            });
            Exp {}.map_mut(row);
            let sign = self.signs[index];
            row.iter_mut().zip(&self.signs).for_each(|(value, other)| *value *= sign * other);
        }
        if !self.reordered {
            return &row[..len];
        }
        self.permuted.clear();
        self.permuted.extend(self.order[..len].iter().map(|&other| row[other as usize]));
        &self.permuted
    }

    fn get_qd(&self) -> &[f64] {
        &self.diagonal
    }

    fn swap_index(&mut self, first: usize, second: usize) {
        self.order.swap(first, second);
        self.reordered = true;
    }
}

/// Writes `-gamma |point - x_j|²` for every j.
struct Exponents<'a> {
    point: &'a [f32],
    tiles: &'a [[f32; TILE]],
    gamma: f32,
    out: &'a mut [f32],
}

impl WithSimd for Exponents<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        for (tile, out) in self.tiles.chunks_exact(self.point.len()).zip(self.out.chunks_mut(TILE))
        {
            let mut sums = [0.0f32; TILE];
            for (feature, value) in tile.iter().zip(self.point) {
                for lane in 0..TILE {
                    sums[lane] += (feature[lane] - value) * (feature[lane] - value);
                }
            }
            out.iter_mut().zip(sums).for_each(|(out, sum)| *out = -self.gamma * sum);
        }
    }
}
