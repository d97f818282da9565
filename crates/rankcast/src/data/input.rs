//! The input of a job, as files.

use std::path::{Path, PathBuf};

use rankcast_core::{Metric, Params};
use rankcast_io::{self as io, Format, InputKind, Samples, ScoreOptions};

use super::{Data, Gallery, GallerySamples};
use crate::{Error, FitParams, Locator, Model, Predictor, Registry, Result, Watch};

/// The name of the set that a dataset enrols.
const GALLERY_SET: &str = "gallery";

/// Where a job's input lies, in one of three ways: `scores`; `gallery` and `probes`; or
/// `dataset`. The fields are the command line's options of the same names.
#[derive(Debug, Clone, Default)]
pub struct Input {
    /// A score matrix or candidate lists; `-` is standard input.
    pub scores: Option<PathBuf>,
    /// The scores between the gallery's entries.
    pub gallery_scores: Option<PathBuf>,
    /// Whether smaller scores are more similar.
    pub distance: bool,
    /// The format of `scores`, where it cannot be told from the file.
    pub format: Option<Format>,
    /// The gallery's embeddings or images.
    pub gallery: Option<PathBuf>,
    /// The probes' embeddings or images.
    pub probes: Option<PathBuf>,
    /// A manifest of images whose set `gallery` is enrolled.
    pub dataset: Option<PathBuf>,
    /// The set of `dataset` to search with; all but the gallery if absent.
    pub set: Option<String>,
    /// The probes' subjects.
    pub probe_labels: Option<PathBuf>,
    /// The entries' subjects.
    pub gallery_labels: Option<PathBuf>,
    /// How embeddings are compared: by default the model's metric, or else the cosine.
    pub metric: Option<Metric>,
    /// The matcher for images: by default the model's, or else `pca`.
    pub matcher: Option<String>,
    /// The matcher's settings.
    pub params: Params,
    /// A YuNet model that finds the eyes in images without marks.
    pub detector: Option<PathBuf>,
}

/// The kind of material that an input names.
#[derive(Clone, Copy, PartialEq)]
enum Material {
    Scores,
    Embeddings,
    Images,
}

impl Input {
    /// All probe sets of a manifest against its set `gallery`.
    pub fn dataset(manifest: impl Into<PathBuf>) -> Self {
        Self { dataset: Some(manifest.into()), ..Self::default() }
    }

    /// Reads the input. A matcher for images is trained on the gallery.
    pub fn load(&self, registry: &Registry, watch: &Watch) -> Result<Data> {
        self.read(registry, None, watch)
    }

    /// Reads the input for a model, with the model's metric or trained matcher.
    pub fn load_for(&self, model: &Model, registry: &Registry, watch: &Watch) -> Result<Data> {
        self.read(registry, Some(model), watch)
    }

    /// Reads the input of a [`fit`](crate::fit). For Riopka and Boult's network a gallery of images
    /// is enough: it [makes its own probes](Data::from_perturbed_gallery).
    pub fn load_to_fit(
        &self,
        params: &FitParams,
        registry: &Registry,
        watch: &Watch,
    ) -> Result<Data> {
        params.check()?;
        if !(self.is_gallery_only() && params.predictor == Predictor::Backprop) {
            return self.load(registry, watch);
        }
        let gallery = self.load_gallery(registry, watch)?;
        Data::from_perturbed_gallery(&gallery, Data::PERTURBED_SAMPLE, params.seed, watch)
    }

    /// Whether the input names a gallery and nothing to search it with.
    pub fn is_gallery_only(&self) -> bool {
        self.scores.is_none() && self.probes.is_none() && self.dataset.is_none()
    }

    /// Reads the gallery alone.
    pub fn load_gallery(&self, registry: &Registry, watch: &Watch) -> Result<Gallery> {
        self.read_gallery(self.material()?, registry, None, watch)
    }

    /// Reads the gallery's images, without training a matcher.
    pub fn load_gallery_samples(&self, watch: &Watch) -> Result<GallerySamples> {
        if self.material()? != Material::Images {
            return Err(Error::input(
                "this needs a gallery of images: a manifest, or a folder per subject",
            ));
        }
        self.settle(self.samples(true, watch)?, watch)
    }

    /// Reads the list of the probes' images, without opening any.
    pub fn load_probe_samples(&self, watch: &Watch) -> Result<Samples> {
        self.samples(false, watch)
    }

    /// The name of the matcher for images.
    pub fn matcher_name(&self) -> &str {
        self.matcher.as_deref().unwrap_or(Registry::DEFAULT_MATCHER)
    }

    /// Every file that the input names.
    fn files(&self) -> impl Iterator<Item = &Path> {
        let Self {
            scores,
            gallery_scores,
            gallery,
            probes,
            dataset,
            probe_labels,
            gallery_labels,
            detector,
            ..
        } = self;
        [scores, gallery_scores, gallery, probes, dataset, probe_labels, gallery_labels, detector]
            .into_iter()
            .flatten()
            .map(PathBuf::as_path)
    }

    /// Refuses to write a result over one of the input's files, or over any of `others`.
    pub fn check_output(&self, output: &Path, others: &[&Path]) -> Result<()> {
        let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let target = real(output);
        match self
            .files()
            .chain(others.iter().copied())
            .find(|path| target.is_some() && real(path) == target)
        {
            Some(path) => Err(Error::input(format!(
                "{}: this command already uses that file; write to another name",
                path.display()
            ))),
            None => Ok(()),
        }
    }

    /// What the input is, refusing options that would be ignored for it.
    fn material(&self) -> Result<Material> {
        let scores = self.scores.is_some() || self.gallery_scores.is_some();
        let material = match (scores, &self.gallery, &self.dataset) {
            (true, None, None) if self.probes.is_none() => Material::Scores,
            (false, None, Some(_)) if self.probes.is_none() => Material::Images,
            (false, Some(gallery), None) => match io::input_kind(gallery)? {
                InputKind::Embeddings => Material::Embeddings,
                InputKind::Samples => Material::Images,
            },
            _ => return Err(Error::input(ONE_WAY)),
        };
        let options = [
            ("--distance", self.distance, Material::Scores),
            ("--format", self.format.is_some(), Material::Scores),
            ("--metric", self.metric.is_some(), Material::Embeddings),
            ("--matcher", self.matcher.is_some(), Material::Images),
            ("--param", self.params != Params::default(), Material::Images),
            ("--detector", self.detector.is_some(), Material::Images),
        ];
        if let Some((option, _, meant)) =
            options.iter().find(|(_, given, meant)| *given && *meant != material)
        {
            return Err(Error::input(format!(
                "{option} is for {}, and this input is {}; leave it out",
                meant.name(),
                material.name()
            )));
        }
        if self.set.is_some() && self.dataset.is_none() {
            return Err(Error::input("--set chooses among the sets of --dataset; leave it out"));
        }
        if self.dataset.is_some() && (self.probe_labels.is_some() || self.gallery_labels.is_some())
        {
            return Err(Error::input(
                "--dataset takes its subjects from the manifest; leave out the label files",
            ));
        }
        Ok(material)
    }

    fn read(&self, registry: &Registry, model: Option<&Model>, watch: &Watch) -> Result<Data> {
        let material = self.material()?;
        if self.is_gallery_only() {
            return Err(Error::input(ONE_WAY));
        }
        watch.step("reading", 0, 0)?;
        let data = if let Some(path) = &self.scores {
            let table = watch
                .accept(io::read_scores(path, &self.score_options(self.probe_labels.clone()))?);
            let pairs = self
                .gallery_scores
                .as_ref()
                .map(|path| io::read_gallery_scores(path, table.roster(), table.is_distance()));
            Data::from_table(table, pairs.transpose()?.map(|pairs| watch.accept(pairs)), watch)?
        } else if let (Some(path), true) = (&self.probes, material == Material::Embeddings) {
            self.check_same_kind(InputKind::Embeddings)?;
            let probes = watch.accept(io::read_embeddings(path, self.probe_labels.as_deref())?);
            let gallery = self.read_gallery(material, registry, model, watch)?;
            Data::from_vectors(&gallery, probes.vectors, probes.labels, watch)?
        } else {
            self.check_same_kind(InputKind::Samples)?;
            let probes = self.samples(false, watch)?;
            let gallery = self.read_gallery(material, registry, model, watch)?;
            Data::from_samples(&gallery, &probes.sources, probes.labels, watch)?
        };
        Ok(data)
    }

    fn check_same_kind(&self, kind: InputKind) -> Result<()> {
        match &self.probes {
            Some(path) if io::input_kind(path)? != kind => Err(Error::input(format!(
                "{}: the probes and the gallery must both be embeddings or both be images",
                path.display()
            ))),
            _ => Ok(()),
        }
    }

    fn score_options(&self, probe_labels: Option<PathBuf>) -> ScoreOptions {
        ScoreOptions {
            format: self.format,
            distance: self.distance,
            probe_labels,
            gallery_labels: self.gallery_labels.clone(),
        }
    }

    fn read_gallery(
        &self,
        material: Material,
        registry: &Registry,
        model: Option<&Model>,
        watch: &Watch,
    ) -> Result<Gallery> {
        match (material, &self.gallery_scores, &self.gallery) {
            (Material::Scores, Some(path), _) => {
                let loose = watch.accept(io::read_scores(path, &self.score_options(None))?);
                Gallery::from_scores(watch.accept(io::read_gallery_scores(
                    path,
                    loose.roster(),
                    loose.is_distance(),
                )?))
            }
            (Material::Embeddings, _, Some(path)) => {
                let entries =
                    watch.accept(io::read_embeddings(path, self.gallery_labels.as_deref())?);
                let metric = self.metric.or(model.and_then(Model::metric)).unwrap_or_default();
                Gallery::from_vectors(entries.vectors, io::gallery_roster(&entries.labels)?, metric)
            }
            (Material::Images, ..) => {
                let stored = model
                    .map(|model| model.matcher(registry, self.matcher.as_deref(), &self.params));
                let stored = stored.transpose()?.flatten();
                let samples = self.settle(self.samples(true, watch)?, watch)?;
                watch.step("training the matcher", 0, 0)?;
                let train = || registry.train(self.matcher_name(), &samples.usable(), &self.params);
                Gallery::enrol(&stored.map_or_else(train, Ok)?, &samples, watch)
            }
            _ => Err(Error::input("name the gallery with --gallery or --gallery-scores")),
        }
    }

    fn settle(&self, samples: Samples, watch: &Watch) -> Result<GallerySamples> {
        let locator = self.detector.as_deref().map(Locator::yunet).transpose()?.unwrap_or_default();
        GallerySamples::new(samples.sources, io::gallery_roster(&samples.labels)?, locator, watch)
    }

    /// The images of the gallery, or those of the probes.
    fn samples(&self, gallery: bool, watch: &Watch) -> Result<Samples> {
        let (own, labels) = if gallery {
            (&self.gallery, &self.gallery_labels)
        } else {
            (&self.probes, &self.probe_labels)
        };
        let path = own.as_ref().or(self.dataset.as_ref()).ok_or_else(|| Error::input(ONE_WAY))?;
        let all = watch.accept(io::read_samples(path, labels.as_deref())?);
        match &self.dataset {
            Some(_) => {
                pick_set(all, if gallery { Some(GALLERY_SET) } else { self.set.as_deref() }, path)
            }
            None => Ok(all),
        }
    }
}

const ONE_WAY: &str = "give the input in one of three ways: --scores FILE, or --gallery X --probes X, or --dataset MANIFEST";

impl Material {
    fn name(self) -> &'static str {
        match self {
            Self::Scores => "score files",
            Self::Embeddings => "embeddings",
            Self::Images => "images",
        }
    }
}

/// The rows of a manifest in the named set, or those outside the gallery.
fn pick_set(all: Samples, wanted: Option<&str>, manifest: &Path) -> Result<Samples> {
    let refuse = |problem: String| Error::input(format!("{}: {problem}", manifest.display()));
    let sets = all.labels.column("set").ok_or_else(|| {
        refuse(format!("there is no `set` column; add one with `{GALLERY_SET}` on the rows to enrol, or use --gallery and --probes"))
    })?;
    let belongs = |set: &str| match wanted {
        Some(GALLERY_SET) => io::is_spelt_like(set, GALLERY_SET),
        Some(name) => set.to_lowercase() == name.to_lowercase(),
        None => !io::is_spelt_like(set, GALLERY_SET),
    };
    let rows: Vec<_> = (0..sets.len()).filter(|&row| belongs(sets.get(row))).collect();
    if rows.is_empty() {
        let known: std::collections::BTreeSet<_> = sets.iter().collect();
        let missing = wanted.map_or("set of probes".to_owned(), |name| format!("set `{name}`"));
        return Err(refuse(format!(
            "there is no {missing}; its sets are {}",
            Vec::from_iter(known).join(", ")
        )));
    }
    Ok(all.select(&rows))
}
