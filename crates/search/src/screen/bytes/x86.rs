//! The kernels for x86-64.

use std::arch::x86_64::_mm512_dpbusd_epi32;

use bytemuck::cast;
use pulp::x86::{V3, V4};
use pulp::{f32x8, f32x16, i32x8, i32x16};

use super::kernel::Kernel;
use super::tile::Pass;

/// AVX2 multiplies 32 bytes in one instruction, but only into 16 bits. Widening each result would
/// halve the speed, so sums stay narrow for a run of words, and vectors are scaled to fit.
#[derive(Clone, Copy)]
pub(super) struct Avx2(V3);

impl Avx2 {
    pub fn detect() -> Option<Self> {
        V3::try_new().map(Self)
    }
}

impl Kernel for Avx2 {
    type Simd = V3;
    const REGISTERS: usize = 2;
    const NARROW: bool = true;

    #[inline(always)]
    fn simd(self) -> V3 {
        self.0
    }

    fn run(self, pass: Pass<'_>) -> Option<()> {
        self.0.vectorize(
            #[inline(always)]
            || pass.run::<Self, 6, { Self::REGISTERS }>(self),
        )
    }

    #[inline(always)]
    fn add_products(self, sums: i32x8, unsigned: i32x8, signed: i32x8) -> i32x8 {
        let products = self.0.avx2._mm256_maddubs_epi16(cast(unsigned), cast(signed));
        cast(self.0.avx2._mm256_add_epi16(cast(sums), products))
    }

    #[inline(always)]
    fn widen(self, sums: i32x8) -> i32x8 {
        cast(self.0.avx2._mm256_madd_epi16(cast(sums), cast([1i16; 16])))
    }

    #[inline(always)]
    fn to_floats(self, words: i32x8) -> f32x8 {
        self.0.convert_i32x8_to_f32x8(words)
    }

    #[inline(always)]
    fn reaching(self, values: f32x8, floor: f32x8) -> u64 {
        let lanes = pulp::cast!(self.0.cmp_ge_f32x8(values, floor));
        self.0.avx._mm256_movemask_ps(lanes) as u64
    }
}

/// AVX-512 VNNI multiplies 64 bytes and adds them to 32-bit sums in one instruction.
#[derive(Clone, Copy)]
pub(super) struct Vnni(V4);

impl Vnni {
    pub fn detect() -> Option<Self> {
        V4::try_new().filter(|_| is_x86_feature_detected!("avx512vnni")).map(Self)
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,bmi1,bmi2")]
    fn enabled(self, pass: Pass<'_>) -> Option<()> {
        pass.run::<Self, 8, { Self::REGISTERS }>(self)
    }
}

#[expect(unsafe_code, reason = "pulp does not wrap VNNI")]
impl Kernel for Vnni {
    type Simd = V4;
    const REGISTERS: usize = 3;
    const NARROW: bool = false;

    #[inline(always)]
    fn simd(self) -> V4 {
        self.0
    }

    fn run(self, pass: Pass<'_>) -> Option<()> {
        // SAFETY: only `detect` makes a `Vnni`. It found VNNI, and `V4` has the other features.
        unsafe { self.enabled(pass) }
    }

    #[inline(always)]
    fn add_products(self, sums: i32x16, unsigned: i32x16, signed: i32x16) -> i32x16 {
        // SAFETY: only `detect` makes a `Vnni`, and it found the instruction.
        cast(unsafe { _mm512_dpbusd_epi32(cast(sums), cast(unsigned), cast(signed)) })
    }

    #[inline(always)]
    fn to_floats(self, words: i32x16) -> f32x16 {
        self.0.convert_i32x16_to_f32x16(words)
    }

    #[inline(always)]
    fn reaching(self, values: f32x16, floor: f32x16) -> u64 {
        self.0.cmp_ge_f32x16(values, floor).0.into()
    }
}
