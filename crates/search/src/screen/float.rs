//! Screening by matrix products in `f32`.

use std::ops::Range;

use ndarray::Array2;

use super::{Screen, Shortlist};
use crate::frame::{Centred, Frame, Terms};
use crate::gallery::Gallery;

/// Entries in one product.
const BLOCK: usize = 512;
/// Entries that are tested against a floor at once.
const GROUP: usize = 64;

/// The stand-ins are the centred vectors themselves, made a block at a time.
pub(crate) struct Float<'a> {
    pub gallery: &'a Gallery,
    pub frame: &'a Frame,
}

impl Screen for Float<'_> {
    fn sift(
        &self,
        probes: &[Centred],
        entries: Range<usize>,
        lists: &mut [Shortlist],
    ) -> Option<()> {
        let Self { gallery, frame } = self;
        let dimension = gallery.dimension();
        let left =
            Array2::from_shape_fn((probes.len(), dimension), |(p, axis)| probes[p].values[axis]);
        let mut right = Array2::zeros((BLOCK, dimension));
        for start in entries.clone().step_by(BLOCK) {
            let mut terms = [Terms::FAILED; BLOCK];
            let rows = terms.iter_mut().zip(right.as_slice_mut()?.chunks_mut(dimension));
            for (entry, (terms, out)) in (start..entries.end).zip(rows) {
                *terms = frame.entry(gallery.row(entry), gallery.squares[entry], out);
            }
            let products = rankcast_linalg::product(left.view(), right.t()).ok()?;
            let products = products.as_slice()?.as_chunks::<GROUP>().0;
            for (index, terms) in terms.as_chunks().0.iter().enumerate() {
                let group = Group::new(start + index * GROUP, terms);
                let products = products[index..].iter().step_by(BLOCK / GROUP);
                for ((probe, list), products) in probes.iter().zip(&mut *lists).zip(products) {
                    group.sift(&probe.terms, products, list);
                }
            }
            if lists.iter().all(Shortlist::gave_up) {
                return None;
            }
        }
        Some(())
    }
}

/// The terms of consecutive entries, a field at a time, so that their bounds vectorise.
struct Group {
    first: usize,
    shift: [f32; GROUP],
    length: [f32; GROUP],
    residual: [f32; GROUP],
}

impl Group {
    fn new(first: usize, terms: &[Terms; GROUP]) -> Self {
        let field = |get: fn(Terms) -> f32| terms.map(get);
        Self {
            first,
            shift: field(|t| t.shift),
            length: field(|t| t.length),
            residual: field(|t| t.residual),
        }
    }

    fn sift(&self, probe: &Terms, products: &[f32; GROUP], list: &mut Shortlist) {
        let Self { first, shift, length, residual } = self;
        let terms = |at: usize| Terms {
            scale: 1.0,
            shift: shift[at],
            length: length[at],
            residual: residual[at],
        };
        let upper = |at: usize| probe.upper(&terms(at), products[at]);
        if (0..GROUP).fold(false, |any, at| any | (upper(at) >= list.floor)) {
            for at in 0..GROUP {
                if upper(at) >= list.floor {
                    list.offer((first + at) as u32, upper(at), probe.error(&terms(at)));
                }
            }
        }
    }
}
