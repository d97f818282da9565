//! The figures of 1:1 comparison, and thresholds in the user's units.

use rankcast_core::{Evidence, Needs};
use rankcast_metrics::{AtRate, Bin, EqualError, Histogram, OperatingPoint, Verification};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Data, Result};

/// The most bins of a score histogram.
const BINS: usize = 80;

/// Every probe against every template, each pair taken as one verification attempt.
#[derive(Debug, Clone, Serialize)]
pub struct OneToOne {
    /// The number of mated pairs, failed ones included.
    pub mated_pairs: u64,
    /// The number of impostor pairs that have a score.
    pub impostor_pairs: u64,
    /// The equal error rate.
    pub eer: Option<EqualError>,
    /// FNMR at each FMR that was asked for.
    pub fnmr: Vec<FnmrAtFmr>,
    /// FNMR against FMR.
    pub det: Vec<OperatingPoint>,
    /// The distribution of the mated scores.
    pub mated_scores: Vec<Bin>,
    /// The distribution of the impostor scores.
    pub impostor_scores: Vec<Bin>,
}

/// FNMR at one FMR.
#[derive(Debug, Clone, Serialize)]
pub struct FnmrAtFmr {
    /// The FMR that was asked for.
    pub fmr: f64,
    /// The rates, or why there are none.
    pub result: AtRate,
}

/// Counts the impostors of `probes` against the `mated` scores, from the `kept` rows if there
/// are any and else by searching again.
pub(crate) fn one_to_one(
    data: &Data,
    probes: &[usize],
    mated: Vec<f64>,
    kept: Option<Vec<Evidence>>,
    rates: &[f64],
) -> Result<OneToOne> {
    let mut parts = vec![Verification::new(mated); rayon::current_num_threads().min(8)];
    let mut count = |probes: &[usize], block: Vec<Evidence>| {
        let share = probes.len().div_ceil(parts.len()).max(1);
        let shares = probes.par_chunks(share).zip(block.par_chunks(share));
        parts.par_iter_mut().zip(shares).for_each(|(part, (probes, block))| {
            for (&probe, evidence) in probes.iter().zip(block) {
                part.add_row(
                    evidence.row.as_deref().unwrap_or_default(),
                    data.truth(probe),
                    data.roster(),
                );
            }
        });
        Ok(())
    };
    match kept {
        Some(rows) => count(probes, rows)?,
        None => data.stream(probes, &Needs { row: true, ..Needs::list(1) }, count)?,
    }
    let mut all = parts.swap_remove(0);
    parts.iter().try_for_each(|part| all.merge(part))?;
    Ok(OneToOne {
        mated_pairs: all.mated_count(),
        impostor_pairs: all.impostor_count(),
        eer: all
            .equal_error()
            .map(|eer| EqualError { threshold: data.shown(eer.threshold), ..eer }),
        fnmr: rates
            .iter()
            .map(|&fmr| FnmrAtFmr { fmr, result: data.shown_rate(all.fnmr_at_fmr(fmr)) })
            .collect(),
        det: all.det().into_iter().map(|point| data.shown_point(point)).collect(),
        mated_scores: data.shown_bins(all.mated_histogram()),
        impostor_scores: data.shown_bins(all.impostor_histogram()),
    })
}

impl Data {
    pub(crate) fn shown_point(&self, point: OperatingPoint) -> OperatingPoint {
        OperatingPoint { threshold: self.shown(point.threshold), ..point }
    }

    pub(crate) fn shown_rate(&self, mut rate: AtRate) -> AtRate {
        if let AtRate::Measured { point, .. } = &mut rate {
            *point = self.shown_point(*point);
        }
        rate
    }

    fn shown_bins(&self, histogram: &Histogram) -> Vec<Bin> {
        let bins = histogram.bins(BINS);
        if !self.is_distance() {
            return bins;
        }
        bins.iter()
            .rev()
            .map(|bin| Bin {
                low: self.shown(bin.high),
                high: self.shown(bin.low),
                count: bin.count,
            })
            .collect()
    }
}
