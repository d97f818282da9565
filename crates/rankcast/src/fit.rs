//! Learning when a search fails.

use std::sync::Arc;

use rankcast_calibrate::{DecisionParams, DecisionRule, Drift, Guarantee};
use rankcast_core::{Assessment, DEFAULT_SEED, Example, Needs, Truth};
use rankcast_metrics::Bands;
use serde::Serialize;

use crate::doubts::worth_a_look;
use crate::estimate::Estimation;
use crate::lesson::{Lesson, chosen_probes};
use crate::model::{KnownGallery, Origin};
use crate::quality::bands;
use crate::study::judged;
use crate::{
    Data, LabelledPrediction, Model, Predictor, Quality, RepairParams, RepairSummary, Result, Tally,
};

/// What [`fit`] learns.
#[derive(Debug, Clone)]
pub struct FitParams {
    /// The predictor.
    pub predictor: Predictor,
    /// Whether to answer with another subject than the top hit, if held-out labels show a gain.
    pub rerank: bool,
    /// How to retry doubtful searches, if at all.
    pub repair: Option<RepairParams>,
    /// What `accept` must guarantee.
    pub decisions: DecisionParams,
    /// The seed of the folds.
    pub seed: u64,
}

impl Default for FitParams {
    fn default() -> Self {
        Self {
            predictor: Predictor::default(),
            rerank: false,
            repair: None,
            decisions: DecisionParams::default(),
            seed: DEFAULT_SEED,
        }
    }
}

impl FitParams {
    /// Refuses settings that are out of range or do not go together, before any input is read.
    pub fn check(&self) -> Result<()> {
        self.decisions.check()?;
        self.repair.map_or(Ok(()), |repair| repair.check(self.predictor))
    }
}

/// What a fit learned from, and how the model did on subjects that it had not learned from.
#[derive(Debug, Clone, Serialize)]
pub struct FitSummary {
    /// The predictor.
    pub predictor: Predictor,
    /// The kind of input, in words.
    pub input: String,
    /// The evidence that the model reads.
    pub evidence: Needs,
    /// The gallery's entries.
    pub entries: usize,
    /// The labelled probes that have a score.
    pub probes: usize,
    /// Their subjects.
    pub subjects: usize,
    /// Those of them whose subject is not enrolled.
    pub non_mated: usize,
    /// The unlabelled probes that were learned from.
    pub traffic: usize,
    /// The share of the labelled probes whose top hit, as the matcher gave it, is right.
    pub top_hit_accuracy: f64,
    /// The answers that differ from the top hit, if re-ranking or repair was asked for.
    pub changes: Option<Changes>,
    /// The cost of repairing the labelled probes, if repair was asked for.
    pub repair: Option<RepairSummary>,
    /// The model's answers, each judged by a fit that left its subject out.
    pub held_out: Quality,
    /// Their risk against coverage and their reliability, with intervals.
    pub bands: Bands,
    /// The ten mated ones with the lowest `p_correct`, lowest first.
    pub doubtful: Vec<LabelledPrediction>,
    /// The ten wrong ones with the highest `p_correct`, highest first.
    pub surest_mistakes: Vec<LabelledPrediction>,
    /// The decisions on those answers.
    pub decisions: Tally,
    /// What `accept` promises.
    pub guarantee: Guarantee,
}

/// What became of the answers that differ from the matcher's top hit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Changes {
    /// Wrong before, and right now.
    pub fixed: usize,
    /// Right before, and wrong now.
    pub broken: usize,
}

impl Changes {
    fn of(examples: &[Example], answers: &[Assessment]) -> Self {
        let pairs = examples
            .iter()
            .zip(answers)
            .map(|(example, answer)| (example.is_correct(), example.agrees_with(answer)));
        let count = |change| pairs.clone().filter(|&pair| pair == change).count();
        Self { fixed: count((false, true)), broken: count((true, false)) }
    }
}

/// Learns from the labelled probes which top hits to believe. Unlabelled ones count as traffic.
pub fn fit(data: &Data, params: &FitParams) -> Result<(Model, FitSummary)> {
    params.check()?;
    let name = params.repair.map_or(params.predictor, |repair| repair.predictor(params.predictor));
    let trainer = name.trainer(params.rerank)?;
    let simulate = !params.decisions.closed_set;
    // A simulated stranger's list loses its mate, and must still be as long as the model reads.
    let mut offered = data.offered();
    if simulate && !offered.row && offered.depth > 2 {
        offered.depth -= 1;
    }
    let for_repair = params.repair.map(|repair| repair.needs(data, &offered)).transpose()?;
    let needs = trainer.needs(&offered, data.roster().len())?.union(for_repair.unwrap_or_default());
    let searched = Needs { depth: needs.depth.saturating_add(usize::from(simulate)), ..needs };
    let to_estimate = Estimation::needs(&data.offered());
    let searched = searched.union(to_estimate);
    let (labelled, unlabelled) = chosen_probes(data, &searched)?;
    let mut evidence = data.evidence(&[&labelled[..], &unlabelled].concat(), &searched)?;
    let traffic = evidence.split_off(labelled.len());
    let mut lesson = Lesson::new(
        data,
        labelled.into_iter().zip(evidence).collect(),
        traffic,
        needs,
        params.seed,
    )?;
    if params.decisions.needs_simulated_strangers(&lesson.examples) {
        lesson.simulate_strangers(data);
    }
    params.decisions.weigh(&mut lesson.examples);

    data.watch().step("fitting", 0, 0)?;
    let (fitted, learned) = match &params.repair {
        Some(repair) => repair.fit(data, &lesson, trainer.as_ref())?,
        None => (trainer.fit(&lesson.training(data))?, None),
    };
    let (repair, cost) = learned.unzip();
    let rule = DecisionRule::fit(&lesson.examples, &fitted.held_out, &params.decisions)?;
    let model = Model {
        origin: Origin::of(data.gallery(), data.is_distance())?,
        gallery: Arc::new(KnownGallery::of(data)),
        name,
        predictor: fitted.predictor.into(),
        drift: Drift::fit(&lesson.examples, &fitted.held_out, &params.decisions)?,
        estimation: Estimation::fit(
            &lesson.examples,
            &fitted.held_out,
            &params.decisions,
            to_estimate,
            data.roster().subject_count(),
        )?,
        rule,
        repair,
    };
    let summary = summarise(data, &model, &lesson, &fitted.held_out, params);
    Ok((model, FitSummary { repair: cost, ..summary }))
}

fn summarise(
    data: &Data,
    model: &Model,
    lesson: &Lesson,
    held_out: &[Assessment],
    params: &FitParams,
) -> FitSummary {
    let (examples, held_out) = (&lesson.examples[..lesson.real], &held_out[..lesson.real]);
    let mut decisions = Tally::default();
    for (example, answer) in examples.iter().zip(held_out) {
        decisions.add(model.decide(&example.evidence, answer), Some(example.agrees_with(answer)));
    }
    let judged = judged(&lesson.probes, examples, held_out, &model.rule);
    let [doubtful, surest_mistakes] = worth_a_look(data, model, &judged, examples, held_out);
    FitSummary {
        predictor: model.name,
        input: model.origin.describe(),
        evidence: model.needs(),
        entries: data.roster().len(),
        probes: examples.len(),
        subjects: examples.iter().map(|example| example.group as usize + 1).max().unwrap_or(0),
        non_mated: examples.iter().filter(|example| example.truth == Truth::Stranger).count(),
        traffic: lesson.traffic.len(),
        top_hit_accuracy: examples.iter().filter(|example| example.is_correct()).count() as f64
            / examples.len() as f64,
        changes: (params.rerank || params.repair.is_some())
            .then(|| Changes::of(examples, held_out)),
        repair: None,
        held_out: Quality::of(&judged),
        bands: bands(data, &judged, params.seed),
        doubtful,
        surest_mistakes,
        decisions,
        guarantee: model.guarantee().clone(),
    }
}
