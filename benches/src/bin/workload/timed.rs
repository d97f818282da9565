//! The timed jobs. Each prints its seconds as JSON, and leaves its answer in two files of doubles.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use rankcast::io::read_embeddings;
use rankcast::{Data, Evidence, FitParams, Gallery, Input, Model, Needs, Registry, Vectors, Watch};
use rankcast_benches::{K, as_lists, fit_classes, matrix, search_81_pairs};
use rankcast_prss::GalleryQuality;
use serde_json::{Value, json};

#[derive(clap::Subcommand)]
pub enum Job {
    /// The top 50 of all probes at once
    Search,
    /// The top 50 of one probe at a time: the median call
    OneProbe,
    /// Predictions by the file `model`: for all probes, and the median call with one
    Predict,
    /// Predictions from top-50 lists: the mean for a probe
    Lists,
    /// The gallery's f
    F,
    /// Fit the SVM, and score with it
    Svm,
    /// The search of 81 eye pairs: the mean for a probe
    Repair,
}

impl Job {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Search => {
                let (gallery, probes) = (prepared()?, vectors("probes.npy")?);
                let (found, seconds) = timed(|| gallery.search(probes.values(), &Needs::list(K)))?;
                report_lists(seconds, &found)
            }
            Self::OneProbe => one_probe(),
            Self::Predict => {
                let (model, data) = (Model::load("model")?, load("probes.npy", None)?);
                // The first call prepares the gallery.
                model.predict(&data.select(&[0]))?;
                let ((answers, _), seconds) = timed(|| model.predict(&data))?;
                let scores = answers.iter().filter_map(|answer| answer.score);
                let entries =
                    answers.iter().filter_map(|answer| answer.subject.as_ref()?.parse().ok());
                let one = |probe| Ok(timed(|| model.predict(&data.select(&[probe])))?.1);
                let one = typical((0..41).map(one).collect::<Result<_>>()?)?;
                report(&json!({ "job": seconds, "one": one }), scores, entries)
            }
            Self::Lists => lists(),
            Self::F => {
                let gallery = gallery()?;
                let (quality, seconds) = timed(|| GalleryQuality::of_gallery(&gallery.context()))?;
                report(&json!({ "job": seconds }), [quality.f], [])
            }
            Self::Svm => {
                let (train, test) = (vectors("train.npy")?, vectors("test.npy")?);
                let ((machine, fitting), test) = (timed(|| fit_classes(&train))?, matrix(&test)?);
                let (values, scoring) = timed(|| machine.decision_values(test))?;
                report(&json!({ "job": fitting + scoring, "scoring": scoring }), values, [])
            }
            Self::Repair => {
                let input =
                    Input { set: Some("expression".into()), ..Input::dataset("manifest.csv") };
                let data = input.load(&Registry::default(), &Watch::default())?;
                let (entries, seconds) = timed(|| search_81_pairs(&data))?;
                report(
                    &json!({ "job": seconds / data.len() as f64 }),
                    [],
                    entries.into_iter().flatten(),
                )
            }
        }
    }
}

fn one_probe() -> Result<()> {
    let (gallery, probes) = (prepared()?, vectors("probes.npy")?);
    let call = |probe| timed(|| gallery.search(probes.row(probe), &Needs::list(K)));
    let (found, seconds): (Vec<_>, Vec<_>) = (0..probes.len()).map(call).collect::<Result<_>>()?;
    report_lists(typical(seconds)?, &found.concat())
}

fn typical(seconds: Vec<f64>) -> Result<f64> {
    rankcast_core::median(seconds).context("there is no probe")
}

fn lists() -> Result<()> {
    let labelled = as_lists(&load("labelled.npy", Some("labels.csv"))?)?;
    let (model, _) = rankcast::fit(&labelled, &FitParams::default())?;
    let data = as_lists(&load("probes.npy", None)?)?;
    let mut best = f64::INFINITY;
    for _ in 0..5 {
        best = best.min(timed(|| model.predict(&data))?.1);
    }
    report(&json!({ "job": best / data.len() as f64 }), [], [])
}

fn vectors(name: &str) -> Result<Vectors> {
    Ok(read_embeddings(Path::new(name), None)?.value.vectors)
}

fn gallery() -> Result<Gallery> {
    let input = Input { gallery: Some("gallery.npy".into()), ..Input::default() };
    Ok(input.load_gallery(&Registry::default(), &Watch::default())?)
}

/// The gallery after its first search, which makes the copy in bytes.
fn prepared() -> Result<Gallery> {
    let gallery = gallery()?;
    gallery.search(vectors("gallery.npy")?.row(0), &Needs::list(K))?;
    Ok(gallery)
}

fn load(probes: &str, labels: Option<&str>) -> Result<Data> {
    let (gallery, probes) = (Some("gallery.npy".into()), Some(probes.into()));
    let input = Input { gallery, probes, probe_labels: labels.map(Into::into), ..Input::default() };
    Ok(input.load(&Registry::default(), &Watch::default())?)
}

fn timed<T, E: Into<anyhow::Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((work().map_err(Into::into)?, start.elapsed().as_secs_f64()))
}

fn report_lists(seconds: f64, found: &[Evidence]) -> Result<()> {
    let hits = found.iter().flat_map(|found| &found.top);
    report(&json!({ "job": seconds }), hits.clone().map(|hit| hit.score), hits.map(|hit| hit.entry))
}

fn report(
    seconds: &Value,
    values: impl IntoIterator<Item = f64>,
    picks: impl IntoIterator<Item = u32>,
) -> Result<()> {
    let write = |name, numbers: Vec<f64>| fs::write(name, bytemuck::cast_slice(&numbers));
    write("values.f64", values.into_iter().collect())?;
    write("picks.f64", picks.into_iter().map(f64::from).collect())?;
    println!("{seconds}");
    Ok(())
}
