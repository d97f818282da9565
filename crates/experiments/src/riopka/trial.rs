//! The flow of the paper's Figure 2, for its three sets of offsets at once.

use rand::RngExt;
use rand_distr::StandardNormal;
use rankcast::metrics::{Bootstrap, Figure, Outcome};
use rankcast::perturb::{Attempts, Gate, Offset, OffsetSet, RIOPKA_BOULT_STEP, Retry, Verdict};
use rankcast::{Data, Evidence, Needs, Result};
use rankcast_core::{Error, seeded};
use rayon::prelude::*;

use super::network::Network;

/// The sets that the paper compares. The last holds the others, so one round of retries serves all.
pub(super) const SETS: [OffsetSet; 3] =
    [OffsetSet::Scale, OffsetSet::XSepConstant, OffsetSet::TranslateScale];
/// The paper's deviations of the eye noise, in pixels.
pub(super) const SIGMAS: [f64; 4] = [2.0, 4.0, 6.0, 8.0];
/// The eye distance at which those pixels are taken.
const EYE_DISTANCE: f64 = 75.0;
/// How many probes are searched between two reports of progress.
const ROUND: usize = 32;

/// One mated probe under one draw of the noise.
#[derive(Debug, Clone, Copy)]
pub(super) struct Trial {
    pub group: u32,
    /// The mate's rank in the first search; `u32::MAX` if it has none.
    pub before: u32,
    pub doubted: bool,
    /// For each set that was tried, the mate's rank in the search that replaced the first.
    pub replaced: [Option<u32>; 3],
}

impl Trial {
    pub fn after(&self, set: usize) -> u32 {
        self.replaced[set].unwrap_or(self.before)
    }
}

/// The trials of one condition.
pub(super) struct Trials(pub Vec<Trial>);

impl Trials {
    pub fn count(&self, holds: impl Fn(&Trial) -> bool) -> usize {
        self.0.iter().filter(|trial| holds(trial)).count()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The mean of `value`, with an interval from redrawing the subjects. A subject keeps its
    /// trials under every seed, so more seeds never pass for more subjects.
    pub fn mean(&self, value: impl Fn(&Trial) -> f64) -> Figure {
        let subjects = self.0.iter().map(|trial| trial.group as usize + 1).max().unwrap_or(0);
        let mut sums = vec![[0.0; 2]; subjects];
        for trial in &self.0 {
            let [sum, count] = &mut sums[trial.group as usize];
            (*sum, *count) = (*sum + value(trial), *count + 1.0);
        }
        sums.retain(|[_, count]| *count > 0.0);
        let mean = |drawn: &[usize]| {
            let [sum, count] =
                [0, 1].map(|part| drawn.iter().map(|&at| sums[at][part]).sum::<f64>());
            sum / count
        };
        let groups: Vec<u32> = (0..sums.len() as u32).collect();
        let interval = Bootstrap::default().interval(&groups, |drawn| Some(mean(drawn)));
        Figure {
            value: mean(&Vec::from_iter(0..sums.len())),
            interval: interval.unwrap_or([f64::NAN; 2]),
        }
    }
}

/// A run of the flow over the mated probes of `data`.
pub(super) struct Run<'a> {
    pub data: &'a Data,
    pub network: &'a Network,
    /// The offsets at which a doubted probe is searched.
    pub tried: OffsetSet,
    /// The number of draws of the noise.
    pub seeds: usize,
    pub seed: u64,
}

impl Run<'_> {
    /// The trials at each radial deviation of the eye noise. Each image is decoded once.
    pub fn at(&self, sigmas: &[f64]) -> Result<Vec<Trials>> {
        let (data, groups) = (self.data, self.data.probes().groups());
        let mated: Vec<_> =
            (0..data.len()).filter(|&probe| data.truth(probe).mate().is_some()).collect();
        let of_probe = |&probe: &usize| -> Result<Vec<Trial>> {
            let failed = Trial {
                group: groups[probe],
                before: u32::MAX,
                doubted: true,
                replaced: [None; 3],
            };
            let mut attempts = match data.open(probe) {
                Err(Error::Sample(_)) => return Ok(vec![failed; self.seeds * sigmas.len()]),
                opened => opened?,
            };
            let (mut rng, mut trials) = (seeded(self.seed, probe as u64), Vec::new());
            for &sigma in sigmas.iter().cycle().take(self.seeds * sigmas.len()) {
                let deviation = sigma / EYE_DISTANCE / std::f64::consts::SQRT_2;
                let noise =
                    std::array::from_fn(|_| deviation * rng.sample::<f64, _>(StandardNormal));
                trials.push(self.trial(attempts.as_mut(), probe, groups[probe], noise)?);
            }
            Ok(trials)
        };
        let mut all = Vec::new();
        for (round, probes) in mated.chunks(ROUND).enumerate() {
            data.watch().step("retrying", round * ROUND, mated.len())?;
            all.extend(probes.par_iter().map(of_probe).collect::<Result<Vec<_>>>()?.concat());
        }
        let at = |sigma| Trials(all.iter().copied().skip(sigma).step_by(sigmas.len()).collect());
        Ok((0..sigmas.len()).map(at).collect())
    }

    fn trial(
        &self,
        attempts: &mut dyn Attempts,
        probe: usize,
        group: u32,
        noise: Offset,
    ) -> Result<Trial> {
        let needs = Needs { row: true, ..Needs::list(8) };
        let Network { predictor, threshold, .. } = self.network;
        let gate = Gate { set: self.tried, step: RIOPKA_BOULT_STEP, threshold: *threshold };
        let rank = |search: &Evidence| {
            Outcome::of(search, self.data.truth(probe), group, self.data.roster())
                .rank
                .unwrap_or(u32::MAX)
        };
        let first = attempts.search(&[noise], &needs)?.pop().unwrap_or_default();
        let confidence = predictor.confidence(&first);
        let doubted = gate.judge(confidence, []) != Verdict::Believed;
        let mut trial = Trial { group, before: rank(&first), doubted, replaced: [None; 3] };
        if doubted {
            let offsets = gate.set.offsets(gate.step);
            let noisy = |offset: &Offset| std::array::from_fn(|axis| noise[axis] + offset[axis]);
            let found = attempts.search(&offsets.iter().map(noisy).collect::<Vec<_>>(), &needs)?;
            trial.replaced = SETS.map(|set| {
                let own = set.offsets(gate.step);
                let retries = offsets.iter().zip(&found).filter(|(offset, _)| own.contains(offset));
                let retries: Vec<&Evidence> = retries.map(|(_, search)| search).collect();
                match gate
                    .judge(confidence, retries.iter().map(|search| predictor.confidence(search)))
                {
                    Verdict::Replaced(at) => Some(rank(retries[at])),
                    _ => None,
                }
            });
        }
        Ok(trial)
    }
}
