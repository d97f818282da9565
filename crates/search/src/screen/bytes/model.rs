//! The VNNI kernel in plain arithmetic, so that its layout and tiles are tested on any CPU.

use std::array::from_fn;

use bytemuck::cast;
use pulp::{Scalar512b, f32x16, i32x16};

use super::kernel::Kernel;
use super::tile::Pass;

#[derive(Clone, Copy)]
pub(super) struct Model;

impl Kernel for Model {
    type Simd = Scalar512b;
    const REGISTERS: usize = 3;
    const NARROW: bool = false;

    fn simd(self) -> Scalar512b {
        Scalar512b
    }

    fn run(self, pass: Pass<'_>) -> Option<()> {
        pass.run::<Self, 8, { Self::REGISTERS }>(self)
    }

    #[inline(never)]
    fn add_products(self, sums: i32x16, unsigned: i32x16, signed: i32x16) -> i32x16 {
        let mut sums: [i32; 16] = cast(sums);
        let (unsigned, signed): ([u8; 64], [i8; 64]) = (cast(unsigned), cast(signed));
        let products: [i32; 64] = from_fn(|at| i32::from(unsigned[at]) * i32::from(signed[at]));
        for (sum, four) in sums.iter_mut().zip(products.as_chunks::<4>().0) {
            *sum = sum.wrapping_add(four.iter().sum());
        }
        cast(sums)
    }

    fn to_floats(self, words: i32x16) -> f32x16 {
        cast(cast::<_, [i32; 16]>(words).map(|word| word as f32))
    }

    fn reaching(self, values: f32x16, floor: f32x16) -> u64 {
        let (values, floor): ([f32; 16], [f32; 16]) = (cast(values), cast(floor));
        (0..16).map(|lane| u64::from(values[lane] >= floor[lane]) << lane).sum()
    }
}
