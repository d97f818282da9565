//! The options of Riopka and Boult's experiments, which parse even in a build that cannot run them.

use std::path::PathBuf;

use clap::Args;
use rankcast::DEFAULT_SEED;

/// What to run the experiments on.
#[derive(Debug, Clone, Args)]
#[group(id = "riopka")]
pub struct Setup {
    /// A manifest of images with marked eyes [default: synthetic faces]
    #[arg(long, value_name = "MANIFEST")]
    pub data: Option<PathBuf>,

    /// The matchers
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_values_t = Self::default().matcher)]
    pub matcher: Vec<String>,

    /// A setting of the matchers; may be repeated
    #[arg(long = "param", value_name = "KEY=VALUE")]
    pub params: Vec<String>,

    /// The sets that fill the set `gallery` up to four images a subject, in order [default: any]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub enrol: Vec<String>,

    /// The set of probes [default: the images that are not enrolled]
    #[arg(long, value_name = "NAME")]
    pub set: Option<String>,

    /// How many times the eye noise is drawn [default: 30, as in the paper]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub seeds: Option<u16>,

    /// A rough run: 1 seed, 150 probes, and a fifth of the network's examples
    #[arg(long)]
    pub quick: bool,

    /// The seed of the synthetic faces and of every random choice
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            data: None,
            matcher: ["pca", "lfa", "ebgm"].map(str::to_owned).to_vec(),
            params: Vec::new(),
            enrol: Vec::new(),
            set: None,
            seeds: None,
            quick: false,
            seed: DEFAULT_SEED,
        }
    }
}
