//! Wang and Ji's alignment search (section 5.3).

use rankcast_core::{Evidence, Needs, Result};
use rankcast_prss::standardised_lead;

use crate::repaired::clear_hit;
use crate::retry::attempt_all;
use crate::{ORIGIN, OffsetSet, Repaired, Retry};

/// The step of Wang and Ji's grid. They give 2 pixels, and no size of face.
pub const WANG_JI_STEP: f64 = 0.03;

/// The evidence that [`largest_f`] reads.
pub const LARGEST_F_NEEDS: Needs =
    Needs { depth: 2, stats: true, minimum: false, row: false, vectors: false, pairs: false };

/// Tries all 81 pairs of points on a grid of this `step` and keeps the one with the largest f.
///
/// `first` is the search at [`ORIGIN`], with its row statistics. The confidence is
/// [q](standardised_lead), which puts the attempts in the same order as f = exp(q / λ).
pub fn largest_f(retry: &dyn Retry, probe: usize, first: &Evidence, step: f64) -> Result<Repaired> {
    let offsets = OffsetSet::All.offsets(step);
    let attempts = attempt_all(retry, probe, &offsets, &LARGEST_F_NEEDS)?;
    let mut best = (quality(first), ORIGIN, first);
    for (&offset, attempt) in offsets.iter().zip(&attempts) {
        let q = quality(attempt);
        if q > best.0 && !attempt.is_tied() {
            best = (q, offset, attempt);
        }
    }
    Ok(Repaired::new(first, clear_hit(best.2), best.0, best.1, 1 + attempts.len()))
}

fn quality(evidence: &Evidence) -> f64 {
    standardised_lead(evidence).unwrap_or(0.0)
}
