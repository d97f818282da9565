//! The data set and the matcher that an experiment runs on.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;
use rankcast::face::synthetic::{self, Spec};
use rankcast::metrics::Bootstrap;
use rankcast::{
    DEFAULT_SEED, Data, Error, Input, Monitor, Params, Registry, Result, SampleSource, Watch,
};
use rankcast_report::{Document, number};
use serde::Serialize;
use tempfile::TempDir;

/// The most probe sets of a manifest. Each costs a fit or a figure.
const MOST_SETS: usize = 50;

/// What to run an experiment on.
#[derive(Debug, Clone, Args)]
pub struct Setup {
    /// A manifest of images, whose set `gallery` is enrolled [default: synthetic faces]
    #[arg(long, value_name = "MANIFEST")]
    pub data: Option<PathBuf>,

    /// The matcher
    #[arg(long, value_name = "NAME", default_value = Registry::DEFAULT_MATCHER)]
    pub matcher: String,

    /// A setting of the matcher; may be repeated
    #[arg(long = "param", value_name = "KEY=VALUE")]
    pub params: Vec<String>,

    /// How many times the subjects are split at random, where an experiment splits them
    #[arg(long, value_name = "N", default_value_t = Self::default().splits,
          value_parser = clap::value_parser!(u16).range(1..=100))]
    pub splits: u16,

    /// The seed of the synthetic faces and of every random choice
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            data: None,
            matcher: Registry::DEFAULT_MATCHER.to_owned(),
            params: Vec::new(),
            splits: 2,
            seed: DEFAULT_SEED,
        }
    }
}

/// A named part of the probes.
#[derive(Debug, Clone)]
pub struct ProbeSet {
    /// Its name in the manifest, or [`ProbeSet::ALL`].
    pub name: String,
    /// Its probes, as rising indexes into [`Lab::data`].
    pub probes: Vec<usize>,
}

impl ProbeSet {
    /// The name of the union of all sets.
    pub const ALL: &'static str = "all";

    /// Whether the set has this probe.
    pub fn contains(&self, probe: usize) -> bool {
        self.probes.binary_search(&probe).is_ok()
    }
}

/// What a result was measured on.
#[derive(Debug, Clone, Serialize)]
pub struct Source {
    /// Whether the images are the built-in synthetic faces.
    pub synthetic: bool,
    /// The manifest, if they are not.
    pub manifest: Option<String>,
    /// The matcher, with any settings that were given.
    pub matcher: String,
    /// The gallery's entries.
    pub entries: usize,
    /// The distinct probes.
    pub probes: usize,
}

impl Source {
    /// The title of a figure, which says so if its data is synthetic.
    pub fn titled(&self, title: &str) -> String {
        if self.synthetic { format!("{title} (synthetic faces)") } else { title.to_owned() }
    }

    /// A document that gives the `answer` and then says what it was measured on.
    pub fn document(&self, title: &str, answer: impl Into<String>) -> Document {
        let measured = format!(
            "Matcher {}; a gallery of {} and {}.",
            self.matcher,
            number::counted(self.entries, "image"),
            number::counted(self.probes, "probe")
        );
        Document::new(title, answer).remark(match &self.manifest {
            Some(manifest) => format!("Data: {manifest}. {measured}"),
            None => format!("Data: synthetic faces (--data MANIFEST uses yours). {measured}"),
        })
    }
}

/// An enrolled gallery with its probe sets.
///
/// The papers' protocols are closed-set, so only probes of enrolled subjects take part.
pub struct Lab<'a> {
    /// The matchers.
    pub registry: &'a Registry,
    /// What was asked for.
    pub setup: Setup,
    /// The files, which are temporary for synthetic faces.
    pub input: Input,
    /// The probes of enrolled subjects against the gallery.
    pub data: Data,
    /// The image of each probe, with its marked eyes.
    pub images: Vec<SampleSource>,
    /// The probe sets, in the order of the manifest.
    pub sets: Vec<ProbeSet>,
    /// Their union. An image that is in several sets, as FERET's `dup2` are, is in it once.
    pub all: ProbeSet,
    /// What to say of all this in a result.
    pub source: Source,
    _faces: Option<TempDir>,
}

impl<'a> Lab<'a> {
    /// Reads the manifest or draws the synthetic faces, trains the matcher and enrols the gallery.
    pub fn open(registry: &'a Registry, setup: &Setup, watch: &Watch) -> Result<Self> {
        let params = Params::parse(&setup.params)?;
        // A slip in the name should not wait for the faces to be drawn.
        registry.grid(&setup.matcher, 0)?;
        let (manifest, faces) = match &setup.data {
            Some(manifest) => (manifest.clone(), None),
            None => {
                watch.step("drawing faces", 0, 0)?;
                let folder = tempfile::tempdir()?;
                let spec = Spec { seed: setup.seed, ..Spec::default() };
                (synthetic::write(&spec, folder.path())?, Some(folder))
            }
        };
        let matcher = format!("{} {params}", setup.matcher).trim_end().to_owned();
        let input =
            Input { matcher: Some(setup.matcher.clone()), params, ..Input::dataset(manifest) };
        let samples = input.load_probe_samples(watch)?;
        let gallery = input.load_gallery(registry, watch)?;
        let data = Data::from_samples(&gallery, &samples.sources, samples.labels.clone(), watch)?;
        let mated = mated(&data)?;
        let (data, images) = (data.select(&mated), samples.select(&mated).sources);

        let mut seen = HashSet::new();
        let probes = (0..data.len()).filter(|&probe| {
            let SampleSource { path, eyes } = &images[probe];
            seen.insert((path, eyes.map(|eyes| eyes.to_array().map(f64::to_bits))))
        });
        let all = ProbeSet { name: ProbeSet::ALL.to_owned(), probes: probes.collect() };
        let source = Source {
            synthetic: faces.is_some(),
            manifest: setup.data.as_ref().map(|path| path.display().to_string()),
            matcher,
            entries: data.roster().len(),
            probes: all.probes.len(),
        };
        let sets = probe_sets(&data)?;
        Ok(Self {
            registry,
            setup: setup.clone(),
            input,
            data,
            images,
            sets,
            all,
            source,
            _faces: faces,
        })
    }

    /// Each probe set, and then their union.
    pub fn sets_and_all(&self) -> impl Iterator<Item = &ProbeSet> {
        self.sets.iter().chain([&self.all])
    }

    /// Where notices and progress go.
    pub fn watch(&self) -> &Watch {
        self.data.watch()
    }

    /// Where the progress of a step goes whose notices would mislead, because they speak of a model
    /// or of input that the experiment made for itself.
    pub fn quiet_watch(&self) -> Watch {
        Watch::new(Quiet(self.watch().clone()))
    }

    /// The resampling behind every interval.
    pub fn bootstrap(&self) -> Bootstrap {
        Bootstrap::seeded(self.setup.seed)
    }
}

/// Passes on progress alone.
struct Quiet(Watch);

impl Monitor for Quiet {
    fn progress(&self, stage: &str, done: usize, total: usize) {
        // A wish to stop ends the job at the experiment's own next step.
        let _ = self.0.step(stage, done, total);
    }
}

fn mated(data: &Data) -> Result<Vec<usize>> {
    let mut probes = data.labelled()?;
    probes.retain(|&probe| data.truth(probe).mate().is_some());
    if probes.len() < data.len() {
        data.watch().notice(format!(
            "probes with no subject in the gallery, left out as the protocol is closed-set: {}",
            data.len() - probes.len()
        ));
    }
    Ok(probes)
}

fn probe_sets(data: &Data) -> Result<Vec<ProbeSet>> {
    let mut sets = Vec::<ProbeSet>::new();
    let names = data.probes().column("set").into_iter().flat_map(|names| names.iter());
    for (probe, name) in names.enumerate() {
        let name = if name.is_empty() { "unnamed".to_owned() } else { name.to_lowercase() };
        if let Some(set) = sets.iter_mut().find(|set| set.name == name) {
            set.probes.push(probe);
        } else if name == ProbeSet::ALL {
            return Err(Error::Input(format!(
                "the manifest has a set `{name}`, which is the name of all sets together; rename it"
            )));
        } else if sets.len() == MOST_SETS {
            return Err(Error::Input(format!(
                "the manifest has more than {MOST_SETS} probe sets; merge some"
            )));
        } else {
            sets.push(ProbeSet { name, probes: vec![probe] });
        }
    }
    Ok(sets)
}
