//! The whole product on built-in synthetic faces.

use std::path::Path;

use rankcast_calibrate::{Split, half_split};
use rankcast_core::Probes;
use rankcast_face::synthetic::{self, Spec};
use rankcast_io::{Samples, read_samples, write_manifest};
use serde::Serialize;

use crate::{
    Data, Error, EvaluateParams, Evaluation, FitParams, FitSummary, Input, LabelledPrediction,
    PredictSummary, Registry, Result, Watch,
};

/// How many predictions are shown for each decision.
const SHOWN: usize = 2;

/// What the demo found. Every figure in it is synthetic.
#[derive(Debug, Clone, Serialize)]
pub struct Demo {
    /// The matcher on the labelled half of the subjects.
    pub evaluation: Evaluation,
    /// The model that was fitted on that half.
    pub fit: FitSummary,
    /// Its decisions on the other half.
    pub predict: PredictSummary,
    /// A few predictions with each decision.
    pub examples: Vec<LabelledPrediction>,
}

/// Draws faces, fits on half of the people, and predicts on the others.
///
/// The new or empty folder `save` keeps the images with four manifests: `manifest.csv` has them
/// all, and `gallery.csv`, `labelled.csv` and the unlabelled `traffic.csv` are the demo's parts.
pub fn demo(save: Option<&Path>, seed: u64, watch: &Watch) -> Result<Demo> {
    if let Some(folder) =
        save.filter(|folder| folder.read_dir().is_ok_and(|mut files| files.next().is_some()))
    {
        return Err(Error::input(format!(
            "{}: the folder is not empty; name a new one",
            folder.display()
        )));
    }
    let temporary = tempfile::tempdir()?;
    watch.step("drawing faces", 0, 0)?;
    let manifest = synthetic::write(
        &Spec { strangers: 120, seed, ..Spec::default() },
        save.unwrap_or(temporary.path()),
    )?;
    let data = Input::dataset(&manifest).load(&Registry::default(), watch)?;
    let halves = half_split(&data.probes().groups(), seed, 0);
    if save.is_some() {
        write_parts(&manifest, &data, &halves)?;
    }

    let (labelled, traffic) = (data.select(&halves.train), data.select(&halves.test));
    let evaluation =
        crate::evaluate(&labelled, &EvaluateParams { seed, ..EvaluateParams::default() })?;
    let (model, fit) = crate::fit(&labelled, &FitParams { seed, ..FitParams::default() })?;
    let (predictions, predict) = model.predict(&traffic)?;
    let mut examples = Vec::new();
    for (decision, _) in predict.decisions.each() {
        let alike: Vec<_> =
            (0..traffic.len()).filter(|&probe| predictions[probe].decision == decision).collect();
        examples.extend(
            rankcast_core::survey(alike.len(), SHOWN).map(|at| {
                LabelledPrediction::of(&traffic, alike[at], predictions[alike[at]].clone())
            }),
        );
    }
    Ok(Demo { evaluation, fit, predict, examples })
}

fn write_parts(manifest: &Path, data: &Data, halves: &Split) -> Result<()> {
    let all = read_samples(manifest, None)?.value;
    let enrolled: foldhash::HashSet<_> = data.roster().ids().iter().collect();
    let (gallery, probes): (Vec<_>, Vec<_>) =
        (0..all.sources.len()).partition(|&row| enrolled.contains(all.labels.ids().get(row)));
    let (gallery, probes) = (all.select(&gallery), all.select(&probes));
    let traffic = probes.select(&halves.test);
    let traffic = Samples { labels: Probes::unlabelled(traffic.labels.ids().clone()), ..traffic };
    for (name, part) in [
        ("gallery.csv", gallery),
        ("labelled.csv", probes.select(&halves.train)),
        ("traffic.csv", traffic),
    ] {
        write_manifest(&manifest.with_file_name(name), &part)?;
    }
    Ok(())
}
