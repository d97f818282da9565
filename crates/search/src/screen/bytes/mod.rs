//! Screening by products of bytes.
//!
//! The stand-in for a centred vector is a scale times small integers, and the products of those
//! are exact. The gallery is kept in *panels* of a few dozen entries, laid out so that one
//! instruction multiplies four dimensions of a probe with the same four of 8 or 16 entries.

#![cfg_attr(not(target_arch = "x86_64"), allow(unused, reason = "no kernel uses it"))]

mod kernel;
#[cfg(test)]
mod model;
mod panels;
mod quantise;
mod tile;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;

use kernel::Kernel;
use panels::Panels;
use tile::Pass;

use super::{Screen, Shortlist};
use crate::frame::{Centred, Frame};
use crate::gallery::Gallery;

struct Bytes<K> {
    kernel: K,
    panels: Panels,
    dimension: usize,
}

/// The gallery in bytes, for the fastest kernel that this CPU has, if it has one.
pub(crate) fn fastest(gallery: &Gallery, frame: &Frame) -> Option<Box<dyn Screen>> {
    cfg_select! {
        target_arch = "x86_64" => match x86::Vnni::detect() {
            Some(kernel) => prepare(kernel, gallery, frame),
            None => prepare(x86::Avx2::detect()?, gallery, frame),
        },
        _ => None,
    }
}

/// Every kernel that runs here, by name.
#[cfg(test)]
pub(crate) fn all(gallery: &Gallery, frame: &Frame) -> Vec<(&'static str, Box<dyn Screen>)> {
    let screens = [
        ("model of VNNI", prepare(model::Model, gallery, frame)),
        #[cfg(target_arch = "x86_64")]
        ("AVX2", x86::Avx2::detect().and_then(|kernel| prepare(kernel, gallery, frame))),
        #[cfg(target_arch = "x86_64")]
        ("VNNI", x86::Vnni::detect().and_then(|kernel| prepare(kernel, gallery, frame))),
    ];
    screens.into_iter().filter_map(|(name, screen)| Some((name, screen?))).collect()
}

fn prepare<K: Kernel>(kernel: K, gallery: &Gallery, frame: &Frame) -> Option<Box<dyn Screen>> {
    let panels = Panels::new::<K>(gallery, frame)?;
    Some(Box::new(Bytes { kernel, panels, dimension: gallery.dimension() }))
}

impl<K: Kernel> Screen for Bytes<K> {
    /// Rounding errors that are independent of the probe add up to about `0.7 / √d` of the bound.
    fn doubt(&self) -> f32 {
        3.0 / (self.dimension as f32).sqrt()
    }

    fn sift(
        &self,
        probes: &[Centred],
        entries: Range<usize>,
        lists: &mut [Shortlist],
    ) -> Option<()> {
        self.kernel.run(Pass { panels: &self.panels, probes, entries, lists })
    }
}
