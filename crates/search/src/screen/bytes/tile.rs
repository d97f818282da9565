//! The inner loops: `P` probes against a panel of `R` registers, with the bound applied in place.
//!
//! Everything here is inlined into a function that has the kernel's instructions enabled. A
//! closure would not have them, hence the plain loops.

use std::hint::black_box;
use std::ops::Range;

use bytemuck::cast;
use pulp::Simd;

use super::kernel::{Kernel, RUN, Words};
use super::panels::Panels;
use super::quantise::{self, RUN_VALUES};
use crate::frame::{Centred, Terms};
use crate::prefetch::prefetch_all;
use crate::screen::Shortlist;

/// One pass of some probes over a part of the gallery that starts a panel.
pub(super) struct Pass<'a> {
    pub panels: &'a Panels,
    pub probes: &'a [Centred],
    pub entries: Range<usize>,
    pub lists: &'a mut [Shortlist],
}

impl Pass<'_> {
    #[inline(always)]
    pub fn run<K: Kernel, const P: usize, const R: usize>(self, kernel: K) -> Option<()> {
        let Self { panels, probes, entries, lists } = self;
        let (groups, singles) = probes.as_chunks::<P>();
        let groups = Group::all::<K>(groups, panels.depth);
        let singles = Group::<1>::all::<K>(singles.as_chunks().0, panels.depth);
        let height = panels.depth + 4;
        let rows = panels.registers::<K>().as_chunks::<R>().0;
        // Each group asks for its share of the next panel.
        let share = height.div_ceil(groups.len().max(1));
        for first in entries.step_by(K::WIDTH) {
            let (panel, later) = rows[first / K::WIDTH * height..].split_at(height);
            let mut shares = later.chunks(share);
            let (grouped, rest) = lists.as_chunks_mut::<P>();
            for (group, lists) in groups.iter().zip(grouped) {
                prefetch_all(shares.next().unwrap_or_default());
                group.sift(kernel, panel, first, lists);
            }
            for (single, list) in singles.iter().zip(rest.as_chunks_mut().0) {
                single.sift(kernel, panel, first, list);
            }
            if lists.iter().all(Shortlist::gave_up) {
                return None;
            }
        }
        Some(())
    }
}

/// Keeps registers that are stored within one cache line each.
#[repr(align(64))]
struct Aligned<T>(T);

/// `P` probes in bytes, a column each.
struct Group<const P: usize> {
    words: Vec<[i32; P]>,
    /// Where the sums of each run start.
    starts: Vec<[i32; P]>,
    terms: [Terms; P],
}

impl<const P: usize> Group<P> {
    #[inline(always)]
    fn all<K: Kernel>(groups: &[[Centred; P]], depth: usize) -> Vec<Self> {
        let run = if K::NARROW { RUN } else { depth };
        let mut values = vec![0.0; (4 * depth).next_multiple_of(RUN_VALUES)];
        let mut bytes = vec![0; values.len()];
        let mut all = Vec::with_capacity(groups.len());
        for probes in groups {
            let (words, starts) = (vec![[0; P]; depth], vec![[0; P]; depth.div_ceil(run)]);
            let mut group = Self { words, starts, terms: [Terms::default(); P] };
            for (column, probe) in probes.iter().enumerate() {
                values[..probe.values.len()].copy_from_slice(&probe.values);
                group.terms[column] = quantise::probe::<K>(&values, probe.terms, &mut bytes);
                let words = &bytes.as_chunks().0[..depth];
                for (row, word) in group.words.iter_mut().zip(words) {
                    row[column] = i32::from_ne_bytes(*word);
                }
                for (row, words) in group.starts.iter_mut().zip(words.chunks(run)) {
                    row[column] = quantise::start::<K>(words);
                }
            }
            all.push(group);
        }
        all
    }

    /// Offers each list the entries of `panel` that reach its floor.
    #[inline(always)]
    fn sift<K: Kernel, const R: usize>(
        &self,
        kernel: K,
        panel: &[[Words<K>; R]],
        first: usize,
        lists: &mut [Shortlist; P],
    ) {
        let simd = kernel.simd();
        let Some((words, terms @ [scale, shift, length, residual])) = panel.split_last_chunk()
        else {
            return;
        };
        let tile = &mut Aligned([[simd.splat_i32s(0); R]; P]).0;
        self.products(kernel, words, tile);
        let (mut reached, mut any) = ([0; P], 0);
        for p in 0..P {
            let (probe, floor) = (&self.terms[p], simd.splat_f32s(lists[p].floor));
            for r in 0..R {
                // As in `Terms::upper`.
                let mut upper = simd.mul_f32s(simd.splat_f32s(probe.shift), cast(shift[r]));
                upper = simd.mul_add_f32s(simd.splat_f32s(probe.length), cast(residual[r]), upper);
                upper = simd.mul_add_f32s(simd.splat_f32s(probe.residual), cast(length[r]), upper);
                let product = simd.mul_f32s(kernel.to_floats(tile[p][r]), cast(scale[r]));
                upper = simd.mul_add_f32s(simd.splat_f32s(probe.scale), product, upper);
                tile[p][r] = cast(upper);
                reached[p] |= kernel.reaching(upper, floor) << (r * K::Simd::F32_LANES);
            }
            any |= reached[p];
        }
        if any != 0 {
            let (uppers, terms) = (tile.as_flattened(), terms.as_flattened());
            self.offer(
                reached,
                bytemuck::cast_slice(uppers),
                bytemuck::cast_slice(terms),
                first,
                lists,
            );
        }
    }

    /// The exact product of each probe's integers with each entry's.
    #[inline(always)]
    fn products<K: Kernel, const R: usize>(
        &self,
        kernel: K,
        panel: &[[Words<K>; R]],
        tile: &mut [[Words<K>; R]; P],
    ) {
        if !K::NARROW {
            *tile = sum(kernel, &self.starts[0], &self.words, panel);
            return;
        }
        let simd = kernel.simd();
        let runs = self.words.chunks(RUN).zip(panel.chunks(RUN));
        for (starts, (probes, entries)) in self.starts.iter().zip(runs) {
            let sums = sum(kernel, starts, probes, entries);
            // The totals fit in no register. Left in sight, they are spilled twice over.
            let tile = black_box(&mut *tile);
            for p in 0..P {
                for r in 0..R {
                    tile[p][r] = simd.add_i32s(tile[p][r], kernel.widen(sums[p][r]));
                }
            }
        }
    }

    /// `uppers` has a row a probe, and `terms` a row a field.
    #[inline(never)]
    fn offer(
        &self,
        reached: [u64; P],
        uppers: &[f32],
        terms: &[f32],
        first: usize,
        lists: &mut [Shortlist; P],
    ) {
        let width = terms.len() / 4;
        let mut probes: u32 = (0..P).map(|p| u32::from(reached[p] != 0) << p).sum();
        while probes != 0 {
            let p = probes.trailing_zeros() as usize;
            probes &= probes - 1;
            let mut columns = reached[p];
            while columns != 0 {
                let column = columns.trailing_zeros() as usize;
                columns &= columns - 1;
                let [scale, shift, length, residual] =
                    std::array::from_fn(|field| terms[field * width + column]);
                let error = self.terms[p].error(&Terms { scale, shift, length, residual });
                lists[p].offer((first + column) as u32, uppers[p * width + column], error);
            }
        }
    }
}

#[inline(always)]
fn sum<K: Kernel, const P: usize, const R: usize>(
    kernel: K,
    starts: &[i32; P],
    probes: &[[i32; P]],
    entries: &[[Words<K>; R]],
) -> [[Words<K>; R]; P] {
    let simd = kernel.simd();
    let mut sums = [[simd.splat_i32s(0); R]; P];
    for p in 0..P {
        sums[p] = [simd.splat_i32s(starts[p]); R];
    }
    for (probes, entries) in probes.iter().zip(entries) {
        for p in 0..P {
            let probe = simd.splat_i32s(probes[p]);
            for r in 0..R {
                sums[p][r] = kernel.add_products(sums[p][r], entries[r], probe);
            }
        }
    }
    sums
}
