//! `trust` against the baselines, on twelve public sets.

mod bench;
mod report;
pub mod sets;

use std::path::PathBuf;

use clap::Args;
use rankcast::{DEFAULT_SEED, Data, Error, Needs, Predictor, Registry, Result, Watch};
use serde::Serialize;

use self::bench::defined;
pub use self::bench::{BASELINES, Bench, returning_subjects};

/// The labelled probes of the test with few labels.
pub const FEW_LABELS: usize = 60;

/// What to compare the predictors on.
#[derive(Debug, Clone, Args)]
pub struct Protocol {
    /// The folder of public data (docs/methods/trust.md has its layout)
    #[arg(long, value_name = "DIR")]
    pub data: PathBuf,

    /// Only the sets whose name holds this text, such as LFW; may be repeated
    #[arg(long, value_name = "TEXT")]
    pub only: Vec<String>,

    /// How many times the subjects are split in half
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=100))]
    pub splits: u16,

    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
}

/// The predictors on every set.
#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    /// The splits behind each figure.
    pub splits: usize,
    /// The geometric mean of the sets' ratios.
    pub ratio: f64,
    /// The sets that were found.
    pub sets: Vec<SetResult>,
}

/// The predictors on one set. A ratio is the best baseline's mean excess AURC, given all the
/// evidence, over that of `trust`.
#[derive(Debug, Clone, Serialize)]
pub struct SetResult {
    /// The set's name.
    pub set: String,
    /// The share of the matcher's top hits that is right.
    pub rank1: f64,
    /// The mean excess AURC of each baseline that the evidence allows.
    pub baselines: Vec<(Predictor, f64)>,
    /// That of `trust`.
    pub trust: f64,
    /// The ratio.
    pub ratio: f64,
    /// The expected calibration error of `trust`, in 10 bins of equal count.
    pub ece: f64,
    /// The ratio when `trust` has the score matrix alone, for a set that has vectors.
    pub ratio_from_scores: Option<f64>,
    /// The ratio when `trust` has top-10 lists alone.
    pub ratio_from_top10: f64,
    /// The ratio when the subjects that were learned from come back.
    pub ratio_returning: Option<f64>,
    /// The share of answers that is right with re-ranking.
    pub rank1_reranked: f64,
    /// The excess AURC of `trust` and of the margin in each split, with [`FEW_LABELS`].
    pub few_labels: Vec<[f64; 2]>,
}

impl SetResult {
    /// Runs every measurement on `data`.
    pub fn measure(set: &str, data: &Data, splits: usize, seed: u64) -> Result<Self> {
        let mut bench = Bench::new(data, data.offered(), splits, seed)?;
        let baselines =
            bench.baselines.iter().map(|&baseline| Ok((baseline, bench.excess(baseline)?)));
        let baselines = baselines.collect::<Result<Vec<_>>>()?;
        let best = baselines.iter().fold(f64::MAX, |best, &(_, excess)| best.min(excess));
        let ratio_from = |limit| -> Result<f64> {
            Ok(best / Bench::new(data, limit, splits, seed)?.excess(Predictor::Trust)?)
        };
        let scores = data.offered().vectors.then_some(Needs::full_row(usize::MAX));
        let plain = bench.means(Predictor::Trust, false)?;
        let trust = defined(plain.excess_aurc)?;
        let mut result = Self {
            set: set.to_owned(),
            rank1: defined(plain.all)?,
            baselines,
            trust,
            ratio: best / trust,
            ece: defined(plain.ece)?,
            ratio_from_scores: scores.map(ratio_from).transpose()?,
            ratio_from_top10: ratio_from(Needs::list(10))?,
            ratio_returning: None,
            rank1_reranked: defined(bench.means(Predictor::Trust, true)?.all)?,
            few_labels: bench.with_few_labels(FEW_LABELS)?,
        };
        if let Some(split) = returning_subjects(data) {
            bench.splits = vec![split];
            result.ratio_returning = Some(bench.best_baseline()? / bench.excess(Predictor::Trust)?);
        }
        Ok(result)
    }
}

/// Measures each set that the data folder has.
pub fn compare(protocol: &Protocol, registry: &Registry, watch: &Watch) -> Result<Comparison> {
    let Protocol { data: folder, only, splits, seed } = protocol;
    let (splits, manifest) = (usize::from(*splits), folder.join("muct/manifest.csv"));
    let wanted = |name: &str| {
        only.is_empty()
            || only.iter().any(|text| name.to_lowercase().contains(&text.to_lowercase()))
    };
    let mut chosen = sets::all(folder, &manifest)?;
    chosen.retain(|(name, _)| wanted(name));
    if chosen.is_empty() {
        return Err(Error::Input(
            "--only matches no set; use MUCT, places, BSSR1 or LFW".to_owned(),
        ));
    }
    let (scratch, mut results) = (tempfile::tempdir()?, Vec::new());
    let archive = folder.join("muct.tar.gz");
    for (done, (name, input)) in chosen.iter().enumerate() {
        watch.step("comparing predictors", done, chosen.len())?;
        let mut input = input.clone();
        if input.dataset.is_some() && !manifest.exists() && archive.exists() {
            input.dataset =
                Some(sets::unpacked(folder, "muct", scratch.path())?.join("manifest.csv"));
        }
        match [&input.dataset, &input.scores, &input.gallery]
            .into_iter()
            .flatten()
            .find(|f| !f.exists())
        {
            Some(file) => {
                watch.notice(format!("{name} is left out: there is no {}", file.display()))
            }
            None => results.push(SetResult::measure(
                name,
                &input.load(registry, watch)?,
                splits,
                *seed,
            )?),
        }
    }
    if results.is_empty() {
        let problem = "has none of the sets; docs/methods/trust.md gives the layout";
        return Err(Error::Input(format!("{} {problem}", folder.display())));
    }
    Ok(Comparison {
        splits,
        ratio: geometric_mean(results.iter().map(|set| set.ratio)),
        sets: results,
    })
}

/// The geometric mean of positive numbers.
pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;
    use std::path::Path;

    use rand::RngExt;
    use rankcast_report::Report;

    use super::*;

    fn protocol(folder: &Path) -> Protocol {
        Protocol { data: folder.to_owned(), only: Vec::new(), splits: 2, seed: 1 }
    }

    #[test]
    fn measures_the_sets_that_are_there_and_names_the_others() {
        let (folder, watch) = (tempfile::tempdir().unwrap(), Watch::default());
        let run = || compare(&protocol(folder.path()), &Registry::default(), &watch);
        assert!(run().unwrap_err().to_string().contains("none of the sets"));

        // Every tenth entry is a hub.
        let (mut rng, mut scores) = (rankcast_core::seeded(1, 0), String::new());
        let mut labels = String::from("id,subject\n");
        (0..200).for_each(|entry| write!(scores, ",s{entry}").unwrap());
        for probe in 0..200 {
            writeln!(labels, "p{probe},s{probe}").unwrap();
            write!(scores, "\np{probe}").unwrap();
            for entry in 0..200 {
                let lift = 0.7 * f64::from(entry % 10 == 0) + f64::from(entry == probe);
                write!(scores, ",{}", lift + rng.random::<f64>()).unwrap();
            }
        }
        std::fs::create_dir(folder.path().join("bssr1")).unwrap();
        std::fs::write(folder.path().join("bssr1/face-C.csv"), scores).unwrap();
        std::fs::write(folder.path().join("bssr1/probes.csv"), labels).unwrap();
        let found = run().unwrap();
        let [set] = &found.sets[..] else { panic!("{found:?}") };
        assert!(set.ratio > 2.0 && set.rank1_reranked > set.rank1 + 0.2, "{set:?}");
        assert_eq!((set.baselines.len(), set.few_labels.len()), (4, 2));
        assert!(found.document().to_text().contains("BSSR1 face-C"));
        assert!(watch.notices().iter().any(|notice| notice.starts_with("LFW open is left out")));
    }
}
