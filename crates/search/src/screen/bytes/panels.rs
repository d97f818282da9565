//! The gallery in bytes: a quarter of its size, and 16 bytes an entry.

use std::marker::PhantomData;

use memmap2::MmapMut;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::kernel::{Kernel, Words};
use super::quantise::{self, RUN_VALUES};
use crate::frame::{Frame, Terms};
use crate::gallery::Gallery;

/// Panels that one task fills.
const TASK: usize = 64;

/// A panel has a column an entry. Its first rows hold the entries' bytes, four dimensions to a
/// word, and its last four the fields of their [`Terms`].
pub(super) struct Panels {
    /// Pages of its own, which are aligned for any register and may be huge.
    memory: MmapMut,
    /// Words in a vector.
    pub depth: usize,
}

impl Panels {
    /// `None` if the system refuses the memory.
    pub fn new<K: Kernel>(gallery: &Gallery, frame: &Frame) -> Option<Self> {
        let depth = gallery.dimension().div_ceil(4);
        let panel = (depth + 4) * K::WIDTH;
        let mut memory = MmapMut::map_anon(gallery.len().div_ceil(K::WIDTH) * panel * 4).ok()?;
        // Small pages work too, but take longer to touch than the bytes take to compute.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        let tasks = bytemuck::cast_slice_mut(&mut memory).par_chunks_mut(TASK * panel);
        tasks.enumerate().for_each(|(task, words)| {
            let first = task * TASK * K::WIDTH;
            Arch::new().dispatch(Filling::<K> {
                gallery,
                frame,
                first,
                words,
                kernel: PhantomData,
            });
        });
        Some(Self { memory, depth })
    }

    /// All panels, end to end.
    pub fn registers<K: Kernel>(&self) -> &[Words<K>] {
        bytemuck::cast_slice(&self.memory)
    }
}

struct Filling<'a, K> {
    gallery: &'a Gallery,
    frame: &'a Frame,
    first: usize,
    words: &'a mut [[u8; 4]],
    kernel: PhantomData<K>,
}

impl<K: Kernel> WithSimd for Filling<'_, K> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { gallery, frame, first, words, .. } = self;
        let depth = gallery.dimension().div_ceil(4);
        let mut values = vec![0.0; gallery.dimension().next_multiple_of(RUN_VALUES)];
        let mut bytes = vec![0; values.len() + 16];
        for (index, panel) in words.chunks_exact_mut((depth + 4) * K::WIDTH).enumerate() {
            for column in 0..K::WIDTH {
                let entry = first + index * K::WIDTH + column;
                let terms = match gallery.squares.get(entry) {
                    Some(&square) => frame.entry(gallery.row(entry), square, &mut values),
                    None => Terms::FAILED,
                };
                let Terms { scale, shift, length, residual } =
                    quantise::entry::<K>(&values, terms, &mut bytes);
                let words = bytes.as_chunks_mut().0;
                words[depth..][..4]
                    .copy_from_slice(&[scale, shift, length, residual].map(f32::to_ne_bytes));
                for (row, word) in panel.chunks_exact_mut(K::WIDTH).zip(words) {
                    row[column] = *word;
                }
            }
        }
    }
}
