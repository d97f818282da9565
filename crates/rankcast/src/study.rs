//! Fitting and testing predictors many times on one search.

use rankcast_calibrate::{DecisionParams, DecisionRule, Split, half_split};
use rankcast_core::{Assessment, Evidence, Example, Needs};

use crate::lesson::{Lesson, chosen_probes};
use crate::{Data, Error, Judged, Predictor, Result};

/// The evidence of a labelled set, held in memory, for experiments on splits of it.
pub struct Study<'a> {
    data: &'a Data,
    offered: Needs,
    labelled: Vec<usize>,
    unlabelled: Vec<usize>,
    /// By probe; absent for those that were not searched.
    evidence: Vec<Option<Evidence>>,
}

/// One fit and one test within a [`Study`]. Probes are indexes into the data.
#[derive(Debug, Clone, Copy, Default)]
pub struct Trial<'a> {
    /// The predictor.
    pub predictor: Predictor,
    /// Whether it may re-rank.
    pub rerank: bool,
    /// The probes whose labels it learns from.
    pub train: &'a [usize],
    /// Labelled probes that it sees without their labels. Unlabelled ones are traffic anyway.
    pub traffic: &'a [usize],
    /// The probes that it is measured on.
    pub test: &'a [usize],
    /// The seed of the fit.
    pub seed: u64,
}

/// What a [`Trial`] gave, in the order of its probes.
#[derive(Debug, Clone)]
pub struct TrialResult {
    /// The training probes that have a score, each judged by a fit that left its subject out.
    pub train: Vec<Judged>,
    /// The test probes.
    pub test: Vec<Judged>,
}

impl<'a> Study<'a> {
    /// Searches once, for all that these predictors need.
    pub fn new(data: &'a Data, predictors: &[Predictor]) -> Result<Self> {
        Self::with_evidence(data, predictors, &data.offered())
    }

    /// The same with no more evidence than `limit`, such as `Needs::list(10)` for top-10 lists.
    pub fn with_evidence(data: &'a Data, predictors: &[Predictor], limit: &Needs) -> Result<Self> {
        let offered = data.offered().within(*limit);
        let mut needs = Needs::list(2);
        for predictor in predictors {
            needs = needs.union(predictor.needs(&offered, data.roster().len())?);
        }
        let (labelled, unlabelled) = chosen_probes(data, &needs)?;
        let searched = [&labelled[..], &unlabelled].concat();
        let mut evidence = vec![None; data.len()];
        for (&probe, found) in searched.iter().zip(data.evidence(&searched, &needs)?) {
            evidence[probe] = Some(found);
        }
        Ok(Self { data, offered, labelled, unlabelled, evidence })
    }

    /// The labelled probes.
    pub fn labelled(&self) -> &[usize] {
        &self.labelled
    }

    /// The evidence for a probe, if it was searched.
    pub fn evidence(&self, probe: usize) -> Option<&Evidence> {
        self.evidence.get(probe)?.as_ref()
    }

    /// The labelled probes in two halves with no subject in both. Each `repeat` is another split.
    pub fn halves(&self, seed: u64, repeat: usize) -> Split {
        let groups = self.data.probes().groups();
        let groups: Vec<_> = self.labelled.iter().map(|&probe| groups[probe]).collect();
        let Split { train, test } = half_split(&groups, seed, repeat);
        let probes = |half: Vec<usize>| half.into_iter().map(|at| self.labelled[at]).collect();
        Split { train: probes(train), test: probes(test) }
    }

    /// Fits, calibrates and tests.
    pub fn run(&self, trial: &Trial<'_>) -> Result<TrialResult> {
        let (data, trainer) = (self.data, trial.predictor.trainer(trial.rerank)?);
        let available = trainer.needs(&self.offered, data.roster().len())?;
        let labelled =
            trial.train.iter().copied().zip(self.copies(trial.train, &available)?).collect();
        let traffic = self.copies(&[trial.traffic, &self.unlabelled].concat(), &available)?;
        let lesson = Lesson::new(data, labelled, traffic, available, trial.seed)?;
        let fitted = trainer.fit(&lesson.training(data))?;
        let closed = DecisionParams { closed_set: true, ..DecisionParams::default() };
        let rule = DecisionRule::fit(&lesson.examples, &fitted.held_out, &closed)?;

        let tests = self.copies(trial.test, &available)?;
        let assessed = fitted.predictor.assess(&data.gallery().context(), &tests)?;
        let example = |(&probe, evidence)| Example {
            evidence,
            truth: data.truth(probe),
            group: 0,
            fold: 0,
            weight: 0.0,
            removed_mate: None,
        };
        let tests: Vec<_> = trial.test.iter().zip(tests).map(example).collect();
        Ok(TrialResult {
            train: judged(&lesson.probes, &lesson.examples, &fitted.held_out, &rule),
            test: judged(trial.test, &tests, &assessed, &rule),
        })
    }

    /// The probes' evidence, without the heavy parts that `needs` leaves out.
    fn copies(&self, probes: &[usize], needs: &Needs) -> Result<Vec<Evidence>> {
        let copy = |&probe: &usize| {
            let found = self
                .evidence(probe)
                .ok_or_else(|| Error::input(format!("probe {probe} is not in this study")))?;
            Ok(Evidence {
                top: found.top.clone(),
                row: found.row.as_ref().filter(|_| needs.row).cloned(),
                vector: found.vector.as_ref().filter(|_| needs.vectors).cloned(),
                ..*found
            })
        };
        probes.iter().map(copy).collect()
    }
}

/// Calibrates each example's assessment and marks it right or wrong.
pub(crate) fn judged(
    probes: &[usize],
    examples: &[Example],
    assessed: &[Assessment],
    rule: &DecisionRule,
) -> Vec<Judged> {
    let judge = |((&probe, example), assessment): ((&usize, &Example), &Assessment)| Judged {
        probe,
        confidence: if example.evidence.hit().is_some() { assessment.confidence } else { f64::MIN },
        p_correct: rule.decide(&example.evidence, assessment).p_correct,
        correct: example.agrees_with(assessment),
    };
    probes.iter().zip(examples).zip(assessed).map(judge).collect()
}
