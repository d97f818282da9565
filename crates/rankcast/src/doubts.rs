//! The labelled probes that are worth a person's look.

use rankcast_core::{Assessment, Example};
use serde::Serialize;

use crate::{Data, Judged, Model, Prediction};

/// How many probes each list holds at most.
const LISTED: usize = 10;

/// A prediction, with the truth that the model was not told.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct LabelledPrediction {
    /// The prediction.
    #[serde(flatten)]
    pub prediction: Prediction,
    /// Who the probe shows; absent if that subject is not enrolled.
    pub truth: Option<String>,
}

impl LabelledPrediction {
    pub(crate) fn of(data: &Data, probe: usize, prediction: Prediction) -> Self {
        let truth =
            data.truth(probe).mate().map(|mate| data.roster().subject_name(mate).to_owned());
        Self { prediction, truth }
    }
}

/// The mated searches with the lowest `p_correct`, and the wrong answers with the highest.
/// `judged`, `examples` and `answers` hold the same searches in the same order.
pub(crate) fn worth_a_look(
    data: &Data,
    model: &Model,
    judged: &[Judged],
    examples: &[Example],
    answers: &[Assessment],
) -> [Vec<LabelledPrediction>; 2] {
    let mut order: Vec<_> = (0..judged.len()).collect();
    order.sort_by(|&a, &b| judged[a].p_correct.total_cmp(&judged[b].p_correct));
    let listed = |&search: &usize| {
        let (probe, evidence, answer) =
            (judged[search].probe, &examples[search].evidence, &answers[search]);
        let verdict = model.decide(evidence, answer);
        LabelledPrediction::of(data, probe, Prediction::of(data, probe, evidence, answer, verdict))
    };
    // Strangers are doubted rightly, and would fill the list.
    let mated = order.iter().filter(|&&search| examples[search].truth.mate().is_some());
    let mistakes = order.iter().rev().filter(|&&search| !judged[search].correct);
    [mated.take(LISTED).map(listed).collect(), mistakes.take(LISTED).map(listed).collect()]
}
