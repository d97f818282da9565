//! What differs between instruction sets.

use pulp::Simd;

use super::tile::Pass;

/// A register of 32-bit lanes, an entry a lane.
pub(super) type Words<K> = <<K as Kernel>::Simd as Simd>::i32s;
/// A register of floats, an entry a lane.
pub(super) type Floats<K> = <<K as Kernel>::Simd as Simd>::f32s;

/// Words of each vector that a narrow kernel sums in 16 bits before it widens the sums.
pub(super) const RUN: usize = 16;

/// The few instructions of the byte screen. A value proves that the CPU has them.
pub(super) trait Kernel: Copy + Send + Sync + 'static {
    type Simd: Simd;

    /// Registers across a panel.
    const REGISTERS: usize;
    /// Entries in a panel.
    const WIDTH: usize = Self::REGISTERS * Self::Simd::I32_LANES;
    /// Whether a lane holds two 16-bit sums, of the word's low and high pair of bytes, rather than
    /// one of 32 bits.
    const NARROW: bool;

    fn simd(self) -> Self::Simd;

    /// Runs `pass` with the instructions enabled, in tiles that fill the registers.
    fn run(self, pass: Pass<'_>) -> Option<()>;

    /// Adds the products of unsigned and signed bytes to each lane's sums, which may wrap.
    fn add_products(
        self,
        sums: Words<Self>,
        unsigned: Words<Self>,
        signed: Words<Self>,
    ) -> Words<Self>;

    /// Each lane's sums as one 32-bit number.
    #[inline(always)]
    fn widen(self, sums: Words<Self>) -> Words<Self> {
        sums
    }

    fn to_floats(self, words: Words<Self>) -> Floats<Self>;

    /// A bit for each lane that is at least `floor`, the first lane lowest. NaN sets none.
    fn reaching(self, values: Floats<Self>, floor: Floats<Self>) -> u64;
}
