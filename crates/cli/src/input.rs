//! The options that name a command's input.

use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rankcast::io::Format;
use rankcast::{Input, Metric, Params, Result};

/// A parser for one of `names`, which `--help` and the shell's completions list.
pub(crate) fn one_of<T>(
    names: impl IntoIterator<Item = &'static str>,
) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: std::error::Error + Send + Sync + 'static> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// A gallery with no probes.
#[derive(Debug, Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct GalleryArgs {
    /// The gallery: embeddings, an image manifest, or a folder per subject
    #[arg(long, value_name = "PATH")]
    gallery: Option<PathBuf>,

    /// Images in one manifest, whose set `gallery` is enrolled
    #[arg(long, value_name = "MANIFEST")]
    dataset: Option<PathBuf>,

    /// The scores between the gallery's entries
    #[arg(long, value_name = "FILE")]
    gallery_scores: Option<PathBuf>,

    /// The entries' subjects (id,subject), where the input does not name them
    #[arg(long, value_name = "FILE")]
    gallery_labels: Option<PathBuf>,

    /// Smaller scores are more similar
    #[arg(long)]
    distance: bool,

    /// The format of the score file [default: told from the file]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of::<Format>(Format::NAMES))]
    format: Option<Format>,

    /// How embeddings are compared [default: the model's, or cosine]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of::<Metric>(["cosine", "dot", "l2", "l1"]))]
    metric: Option<Metric>,

    /// The matcher for images: pca, lfa, ebgm, command, or one that you registered [default: the
    /// model's, or pca]
    #[arg(long, value_name = "NAME")]
    matcher: Option<String>,

    /// A setting of the matcher; repeat it for several
    #[arg(long = "param", value_name = "KEY=VALUE")]
    params: Vec<String>,

    /// A YuNet model (.onnx) that finds the eyes in photographs without marks
    #[arg(long, value_name = "FILE")]
    detector: Option<PathBuf>,
}

/// Probes and a gallery.
#[derive(Debug, Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct InputArgs {
    /// A score matrix or candidate lists; `-` reads standard input
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,

    /// The probes, in the same form as --gallery
    #[arg(long, value_name = "PATH")]
    probes: Option<PathBuf>,

    /// The probes' subjects (id,subject), where the input does not name them
    #[arg(long, value_name = "FILE")]
    probe_labels: Option<PathBuf>,

    /// The set of --dataset to search with [default: all but `gallery`]
    #[arg(long, value_name = "NAME")]
    set: Option<String>,

    #[command(flatten)]
    gallery: GalleryArgs,
}

impl GalleryArgs {
    pub fn input(self) -> Result<Input> {
        let Self {
            gallery,
            dataset,
            gallery_scores,
            gallery_labels,
            distance,
            format,
            metric,
            matcher,
            params,
            detector,
        } = self;
        let params = Params::parse(params)?;
        Ok(Input {
            gallery_scores,
            distance,
            format,
            gallery,
            dataset,
            gallery_labels,
            metric,
            matcher,
            params,
            detector,
            ..Input::default()
        })
    }
}

impl InputArgs {
    pub fn input(self) -> Result<Input> {
        let Self { scores, probes, probe_labels, set, gallery } = self;
        Ok(Input { scores, probes, probe_labels, set, ..gallery.input()? })
    }
}
