//! What the vectors say of a probe among its look-alikes.
//!
//! In each geometry, a candidate is compared with the probe from two viewpoints: the gallery's
//! mean, and the centre of the probe's own list. From the second, whatever the probe shares with
//! all its look-alikes (for faces: age, sex, blur) no longer counts as likeness.

use ndarray::{Array1, Array2, Zip};
use rankcast_core::{Candidate, Error, Result};
use rankcast_linalg::dot;

use super::embedding::Source;
use super::space::Space;
use crate::shortlist::{Shortlist, best};

/// From this place on, a list shows the neighbourhood and not the contenders.
const BYSTANDERS: usize = 6;

// The rows that come before the candidates', all relative to the list's centre.
const PROBE: usize = 0;
/// The gallery's mean.
const ORIGIN: usize = 1;
/// The probe times the bystanders' covariance: the part of it that is common around here.
const ECHO: usize = 2;
const FIRST: usize = 3;

pub(super) struct View<'a> {
    space: &'a Space,
    source: &'a Source<'a>,
    centre: Array1<f32>,
    landmarks: [Array1<f32>; FIRST],
    /// The bystanders' mean square distance from the centre.
    scatter: f32,
    /// The listed subjects that look best from here.
    pub nominees: Vec<Candidate>,
}

impl<'a> View<'a> {
    pub fn new(
        space: &'a Space,
        source: &'a Source<'a>,
        probe: Option<Array1<f32>>,
        listed: &[Candidate],
    ) -> Result<Self> {
        let dimension = source.dimension();
        for mean in [&space.probe_mean, &space.gallery_mean] {
            Error::check_size("numbers in a vector", mean.len(), dimension)?;
        }
        let vectors: Vec<_> =
            listed.iter().map(|candidate| source.entry(candidate.entry)).collect();
        // A list of a few look-alikes has no centre to speak of, so the gallery's mean weighs in.
        let (mut centre, mut count) = (space.gallery_mean.clone(), 1.0);
        for (vector, factor) in vectors.iter().skip(1).flatten() {
            centre.scaled_add(*factor, vector);
            count += 1.0;
        }
        centre /= count;
        let origin = &space.gallery_mean - &centre;
        let probe = probe.unwrap_or_else(|| Array1::from_elem(dimension, f32::NAN));
        let probe = probe - &space.probe_mean + &origin;

        let aim = space.within.whitener.apply(probe.view())? * space.within.scale;
        let (mut offset, mut echo) = (Array1::zeros(dimension), Array1::zeros(dimension));
        let (mut squares, mut bystanders) = (0.0, 0.0);
        let merits =
            listed.iter().zip(vectors).enumerate().filter_map(|(at, (candidate, found))| {
                let (vector, factor) = found?;
                Zip::from(&mut offset)
                    .and(vector)
                    .and(&centre)
                    .for_each(|out, x, c| *out = x * factor - c);
                let (likeness, square) = (dot(&offset, &aim), dot(&offset, &offset));
                if at >= BYSTANDERS {
                    echo.scaled_add(likeness, &offset);
                    (squares, bystanders) = (squares + square, bystanders + 1.0);
                }
                Some((*candidate, likeness / square.sqrt()))
            });
        let nominees = best(merits).collect();
        let landmarks = [probe, origin, echo / bystanders];
        Ok(Self { space, source, centre, landmarks, scatter: squares / bystanders, nominees })
    }

    pub fn describe(&self, shortlist: &mut Shortlist) -> Result<()> {
        let shape = (FIRST + shortlist.candidates.len(), self.centre.len());
        let mut rows = Array2::from_elem(shape, f32::NAN);
        let mut slots = rows.rows_mut().into_iter();
        self.landmarks.iter().zip(&mut slots).for_each(|(vector, mut row)| row.assign(vector));
        for (row, candidate) in slots.zip(&shortlist.candidates) {
            if let Some((vector, factor)) = self.source.entry(candidate.entry) {
                Zip::from(row)
                    .and(vector)
                    .and(&self.centre)
                    .for_each(|out, x, c| *out = x * factor - c);
            }
        }
        let plain = products(&rows);
        for geometry in [&self.space.total, &self.space.within] {
            let discounted = geometry.whitener.discounted(rows.view())?;
            let inner = (&plain - &products(&discounted)) * geometry.scale;
            let of = |row: usize| [PROBE, ORIGIN, ECHO, FIRST].map(|with| inner[(row, with)]);
            let ([probe_near, probe_origin, probe_echo, _], [.., remoteness]) =
                (of(PROBE), of(ORIGIN));
            let probe_far = probe_near - 2.0 * probe_origin + remoteness;
            shortlist.describe(1, self.source.is_bound(), |place, _| {
                let [probe, origin, echo, near] = of(FIRST + place);
                let (far, lengths) = (near - 2.0 * origin + remoteness, (probe_near * near).sqrt());
                let from_origin =
                    (probe - probe_origin - origin + remoteness) / (probe_far * far).sqrt();
                Some([probe / lengths, from_origin, echo / lengths, near.ln(), far.ln()])
            });
            let shared = [probe_near, probe_far, remoteness, probe_echo / probe_near];
            shortlist.shared.extend(shared.map(f32::ln));
        }
        shortlist.shared.push(self.scatter.ln());
        Ok(())
    }
}

/// Each row's inner products with the rows before [`FIRST`], and then with itself.
fn products(rows: &Array2<f32>) -> Array2<f32> {
    Array2::from_shape_fn((rows.nrows(), FIRST + 1), |(row, with)| {
        dot(&rows.row(row), &rows.row(if with < FIRST { with } else { row }))
    })
}
