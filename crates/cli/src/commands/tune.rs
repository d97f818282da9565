use clap::Args;
use rankcast::{Result, TuneMethod, TuneParams};

use crate::Job;
use crate::input::{GalleryArgs, one_of};
use crate::output::ShowArgs;

/// Choose a matcher's parameters from a gallery of images, with no probes
#[derive(Debug, Args)]
#[command(after_help = "\
A setting given with --param is held fixed.

Examples:
  rankcast tune --gallery gallery.csv
  rankcast tune --gallery faces/ --matcher lfa
  rankcast tune --dataset manifest.csv --method paper --param space=euclidean")]
pub(crate) struct Tune {
    /// What settings are judged by [default: rehearsal for faces, else held-out]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of::<TuneMethod>(TuneMethod::ALL.map(TuneMethod::name)))]
    method: Option<TuneMethod>,

    #[command(flatten)]
    input: GalleryArgs,

    #[command(flatten)]
    output: ShowArgs,
}

impl Tune {
    pub fn run(self, job: &Job<'_>) -> Result<()> {
        let Self { method, input, output } = self;
        let (input, params) = (input.input()?, TuneParams { method, seed: job.seed });
        output.check(&input, &[])?;
        let gallery = input.load_gallery_samples(job.watch)?;
        let tuning = rankcast::tune(
            job.registry,
            input.matcher_name(),
            &input.params,
            &gallery,
            &params,
            job.watch,
        )?;
        output.show(&tuning, job)
    }
}
