//! How good a system is on labelled probes.

use rankcast_core::{DEFAULT_SEED, Evidence, Needs};
use rankcast_metrics::{
    AtRate, Bootstrap, Cmc, Counts, Figure, OpenSet, OperatingPoint, Outcome,
    mean_average_precision,
};
use rayon::prelude::*;
use serde::Serialize;

use crate::groups::breakdown;
use crate::verification::{OneToOne, one_to_one};
use crate::{Data, Error, Result};

/// The most comparisons for which our own search gives full rows.
const FULL_ROWS_UP_TO: usize = 1 << 25;

/// What [`evaluate`] measures.
#[derive(Debug, Clone)]
pub struct EvaluateParams {
    /// Where the CMC stops: by default at 1,000, or at 50 where only lists are searched for.
    pub max_rank: Option<usize>,
    /// The false positive identification rates at which FNIR is wanted.
    pub fpir: Vec<f64>,
    /// The ranks at which FNIR is wanted.
    pub ranks: Vec<usize>,
    /// The false match rates at which FNMR is wanted.
    pub fmr: Vec<f64>,
    /// A threshold, in the units of the input, at which to give FPIR and FNIR.
    pub threshold: Option<f64>,
    /// A column of the probes' labels to break the figures down by.
    pub group_by: Option<String>,
    /// The seed of the intervals.
    pub seed: u64,
}

impl Default for EvaluateParams {
    fn default() -> Self {
        Self {
            max_rank: None,
            fpir: vec![0.1, 0.01, 0.001],
            ranks: vec![1, 10],
            fmr: vec![1e-2, 1e-3, 1e-4],
            threshold: None,
            group_by: None,
            seed: DEFAULT_SEED,
        }
    }
}

/// The measured accuracy. Thresholds are in the units of the input.
#[derive(Debug, Clone, Serialize)]
pub struct Evaluation {
    /// How many probes there were of each kind.
    #[serde(flatten)]
    pub counts: Counts,
    /// How many comparisons of labelled probes failed.
    pub failed_comparisons: usize,
    /// The gallery's entries.
    pub entries: usize,
    /// The gallery's subjects.
    pub subjects: usize,
    /// Whether the scores are distances, which pass a threshold by being smaller.
    pub distance: bool,
    /// The share of mated probes with their mate at each rank or better; index 0 is rank 1.
    pub cmc: Vec<f64>,
    /// The same as counts.
    pub cmc_hits: Vec<usize>,
    /// The 95% interval of each share, resampled by subject.
    pub cmc_intervals: Vec<[f64; 2]>,
    /// The mean average precision over templates.
    pub map: Option<Figure>,
    /// FNIR at each FPIR and rank that was asked for.
    pub open_set: Vec<FnirAtFpir>,
    /// FNIR at rank 1 against FPIR; empty without non-mated probes.
    pub det: Vec<OperatingPoint>,
    /// The rates at the threshold that was asked for.
    pub at_threshold: Option<AtThreshold>,
    /// The figures of 1:1 comparison, where every score is at hand.
    pub verification: Option<OneToOne>,
    /// The column that `groups` are by.
    pub group_by: Option<String>,
    /// The figures for each value of that column.
    pub groups: Vec<GroupEvaluation>,
}

/// FNIR at one FPIR and rank.
#[derive(Debug, Clone, Serialize)]
pub struct FnirAtFpir {
    /// The FPIR that was asked for.
    pub fpir: f64,
    /// The mate must be at this rank or better.
    pub rank: usize,
    /// The rates, or why there are none.
    pub result: AtRate,
}

/// The two open-set error rates at one threshold.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct AtThreshold {
    /// The threshold.
    pub threshold: f64,
    /// The share of non-mated searches that pass it; undefined without any.
    pub fpir: Option<f64>,
    /// The share of mated searches whose mate is not first, or does not pass.
    pub fnir: Option<f64>,
}

/// The figures for the probes that share a value of a label column.
#[derive(Debug, Clone, Serialize)]
pub struct GroupEvaluation {
    /// The value.
    pub group: String,
    /// How many probes there were of each kind.
    #[serde(flatten)]
    pub counts: Counts,
    /// The share of mated probes at rank 1.
    pub rank1: Option<Figure>,
    /// The share of mated probes within rank 5.
    pub rank5: Option<Figure>,
    /// The rates at one threshold for all groups: the one asked for, or else that of the first
    /// FPIR that the whole set resolves.
    pub at_threshold: Option<AtThreshold>,
}

impl EvaluateParams {
    fn check(&self) -> Result<()> {
        if let Some(rate) =
            self.fpir.iter().chain(&self.fmr).find(|&&rate| !(rate > 0.0 && rate < 1.0))
        {
            return Err(Error::input(format!(
                "a rate must lie between 0 and 1, as 0.01 does; {rate} does not"
            )));
        }
        if self.ranks.contains(&0) || self.max_rank == Some(0) {
            return Err(Error::input("ranks start at 1"));
        }
        if self.threshold.is_some_and(f64::is_nan) {
            return Err(Error::input("the threshold must be a number"));
        }
        Ok(())
    }
}

/// Measures the CMC, FNIR at FPIR, mAP and, where every score is at hand, the 1:1 error rates.
/// Intervals are resampled by subject.
pub fn evaluate(data: &Data, params: &EvaluateParams) -> Result<Evaluation> {
    params.check()?;
    let labelled = data.labelled()?;
    let by_group = breakdown(data, params.group_by.as_deref(), &labelled)?;
    let roster = data.roster();
    let affordable =
        data.table().is_some() || labelled.len().saturating_mul(roster.len()) <= FULL_ROWS_UP_TO;
    let row = data.offered().row && affordable;
    let max_rank = params.max_rank.unwrap_or(if affordable { 1000 } else { 50 });
    // One subject further than is reported shows a tie at the end of the list.
    let deepest =
        params.ranks.iter().fold(max_rank, |deepest, &rank| deepest.max(rank)).saturating_add(1);
    let depth = if row {
        1
    } else if affordable {
        usize::MAX
    } else {
        deepest
    };
    if !affordable {
        data.watch().notice(format!(
            "with over {FULL_ROWS_UP_TO} comparisons only the best {deepest} subjects of each search \
             are kept: mAP counts no template below them, and there are no 1:1 figures"
        ));
    }

    let (outcomes, failed_comparisons, verification) =
        measure(data, &labelled, &Needs { row, ..Needs::list(depth) }, params)?;
    let bootstrap = Bootstrap::seeded(params.seed);
    let open = OpenSet::new(&outcomes);
    let reach = outcomes.iter().map(|outcome| outcome.reach as usize).max().unwrap_or(0);
    let ranks = params.ranks.iter().filter(|&&rank| rank <= reach.max(1));
    let asked: Vec<_> =
        ranks.flat_map(|&rank| params.fpir.iter().map(move |&fpir| (fpir, rank))).collect();
    let at_fpir = |&(fpir, rank): &(f64, usize)| FnirAtFpir {
        fpir,
        rank,
        result: data.shown_rate(open.fnir_at_fpir(fpir, rank, &bootstrap)),
    };
    let (open_set, cmc): (Vec<_>, _) = rayon::join(
        || asked.par_iter().map(at_fpir).collect(),
        || Cmc::of(&outcomes, max_rank, &bootstrap),
    );

    let at = |open: &OpenSet<'_>, threshold: f64| {
        let inside = data.shown(threshold);
        AtThreshold { threshold, fpir: open.fpir(inside), fnir: open.fnir(inside, 1) }
    };
    let common = params
        .threshold
        .or_else(|| open_set.iter().find_map(|at| Some(at.result.point()?.threshold)));
    let of_group = |(group, members): (String, Vec<usize>)| {
        let outcomes: Vec<_> = members.iter().map(|&member| outcomes[member]).collect();
        let cmc = Cmc::of(&outcomes, 5, &bootstrap);
        let at_threshold = common.map(|threshold| at(&OpenSet::new(&outcomes), threshold));
        GroupEvaluation {
            group,
            counts: Counts::of(&outcomes),
            rank1: cmc.at(1),
            rank5: cmc.at(5),
            at_threshold,
        }
    };
    Ok(Evaluation {
        counts: Counts {
            probes: data.len(),
            unlabelled: data.len() - labelled.len(),
            ..Counts::of(&outcomes)
        },
        failed_comparisons,
        entries: roster.len(),
        subjects: roster.subject_count(),
        distance: data.is_distance(),
        cmc: cmc.rates,
        cmc_hits: cmc.hits,
        cmc_intervals: cmc.intervals,
        map: mean_average_precision(&outcomes, &bootstrap),
        det: open.det(1).into_iter().map(|point| data.shown_point(point)).collect(),
        at_threshold: params.threshold.map(|threshold| at(&open, threshold)),
        open_set,
        verification,
        group_by: params.group_by.clone(),
        groups: by_group.into_par_iter().map(of_group).collect(),
    })
}

/// The outcome of each labelled probe, the number of failed comparisons, and the 1:1 figures.
fn measure(
    data: &Data,
    labelled: &[usize],
    needs: &Needs,
    params: &EvaluateParams,
) -> Result<(Vec<Outcome>, usize, Option<OneToOne>)> {
    let (groups, roster) = (data.probes().groups(), data.roster());
    // The 1:1 figures read the rows a second time, and a matcher is too dear to run twice.
    let mut kept: Option<Vec<Evidence>> =
        (needs.row && data.gallery().matcher().is_some()).then(Vec::new);
    let (mut outcomes, mut mated, mut failed) = (Vec::with_capacity(labelled.len()), Vec::new(), 0);
    data.stream(labelled, needs, |probes, block| {
        let outcome =
            |(&probe, evidence)| Outcome::of(evidence, data.truth(probe), groups[probe], roster);
        outcomes.par_extend(probes.par_iter().zip(&block).map(outcome));
        for (&probe, evidence) in probes.iter().zip(&block) {
            failed += evidence.failed;
            if let Some((row, mate)) = evidence.row.as_ref().zip(data.truth(probe).mate()) {
                mated.extend(roster.entries_of(mate).iter().map(|&entry| row[entry as usize]));
            }
        }
        kept.iter_mut().zip([block]).for_each(|(kept, block)| kept.extend(block));
        Ok(())
    })?;
    let verification = needs.row.then(|| one_to_one(data, labelled, mated, kept, &params.fmr));
    Ok((outcomes, failed, verification.transpose()?))
}
