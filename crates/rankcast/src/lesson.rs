//! The examples and the traffic that a predictor learns from.

use rankcast_calibrate::subject_folds;
use rankcast_core::{Evidence, Example, Groups, Needs, Training, Truth, survey};
use rayon::prelude::*;

use crate::{Data, Error, Result};

/// The number of cross-fitting folds, where there are that many subjects.
const FOLDS: usize = 5;
/// The most unlabelled probes that are learned from.
const MOST_TRAFFIC: usize = 20_000;
/// The most memory, in bytes, for the evidence of labelled probes, and again for that of traffic.
const EVIDENCE_BYTES: usize = 1 << 29;

pub(crate) struct Lesson {
    /// The labelled probes that have a score, then any simulated strangers.
    pub examples: Vec<Example>,
    /// The probe behind each example.
    pub probes: Vec<usize>,
    /// How many of the examples are real probes.
    pub real: usize,
    pub traffic: Vec<Evidence>,
    available: Needs,
    folds: usize,
    seed: u64,
}

impl Lesson {
    /// Deals the labelled probes into folds, refusing labels that cannot teach anything.
    pub fn new(
        data: &Data,
        labelled: Vec<(usize, Evidence)>,
        mut traffic: Vec<Evidence>,
        available: Needs,
        seed: u64,
    ) -> Result<Self> {
        traffic.retain(|evidence| evidence.hit().is_some());
        let (probes, evidence): (Vec<_>, Vec<_>) =
            labelled.into_iter().filter(|(_, evidence)| evidence.hit().is_some()).unzip();
        let of_probe = data.probes().groups();
        let groups = Groups::of(probes.iter().map(|&probe| of_probe[probe]));
        let folds = FOLDS.min(groups.count);
        let fold_of = subject_folds(&groups.index, folds.max(1), seed);
        let example = |(at, evidence): (usize, _)| Example {
            evidence,
            truth: data.truth(probes[at]),
            group: groups.index[at],
            fold: fold_of[at],
            weight: 1.0,
            removed_mate: None,
        };
        let examples: Vec<_> = evidence.into_iter().enumerate().map(example).collect();
        let (real, right) =
            (examples.len(), examples.iter().filter(|example| example.is_correct()).count());
        let problem = match right {
            _ if real == 0 => {
                "no labelled probe has a score; check the input for failed comparisons".to_owned()
            }
            0 => format!(
                "the top hit is wrong for all {real} labelled probes, so there is no success to learn from; check the labels"
            ),
            _ if right == real => format!(
                "the top hit is right for all {real} labelled probes, so there is no failure to learn from; label more probes, or harder ones"
            ),
            _ if folds < 2 => {
                "every labelled probe shows one subject; label probes of more subjects".to_owned()
            }
            _ => return Ok(Self { examples, probes, real, traffic, available, folds, seed }),
        };
        Err(Error::input(problem))
    }

    /// Adds each mated probe again with its mate removed, at weight 0.
    pub fn simulate_strangers(&mut self, data: &Data) {
        let stranger = |(example, &probe): (&Example, &usize)| {
            let mate = example.truth.mate()?;
            let evidence = example.evidence.without_subject(mate, data.roster());
            evidence.hit()?;
            let (group, fold) = (example.group, example.fold);
            Some((
                Example {
                    evidence,
                    truth: Truth::Stranger,
                    group,
                    fold,
                    weight: 0.0,
                    removed_mate: Some(mate),
                },
                probe,
            ))
        };
        let (examples, probes): (Vec<_>, Vec<_>) =
            self.examples.par_iter().zip(&self.probes).filter_map(stranger).unzip();
        self.examples.extend(examples);
        self.probes.extend(probes);
    }

    pub fn training<'a>(&'a self, data: &'a Data) -> Training<'a> {
        let Self { available, folds, seed, .. } = *self;
        Training {
            context: data.gallery().context(),
            available,
            examples: &self.examples,
            traffic: &self.traffic,
            folds,
            seed,
        }
    }
}

/// The labelled and the unlabelled probes to learn from: all, or an even sample of too many.
pub(crate) fn chosen_probes(data: &Data, needs: &Needs) -> Result<(Vec<usize>, Vec<usize>)> {
    let roster = data.roster();
    let dimension = data
        .gallery()
        .index()
        .filter(|_| needs.vectors)
        .map_or(0, |index| index.vectors().dimension());
    let listed = roster.templates_to_reach(needs.depth);
    let bytes = size_of::<Example>()
        + 16 * listed
        + 4 * dimension
        + if needs.row { 8 * roster.len() } else { 0 };
    let sample = |probes: Vec<usize>, most: usize, what: &str| {
        if probes.len() > most {
            data.watch().notice(format!(
                "learning from an even sample of {most} of the {} {what} probes",
                probes.len()
            ));
        }
        survey(probes.len(), most).map(|at| probes[at]).collect()
    };
    let labelled = sample(data.labelled()?, EVIDENCE_BYTES / bytes, "labelled");
    let unlabelled =
        (0..data.len()).filter(|&probe| data.probes().subject(probe).is_none()).collect();
    Ok((labelled, sample(unlabelled, MOST_TRAFFIC.min(EVIDENCE_BYTES / bytes), "unlabelled")))
}
