use clap::Args;
use rankcast::{ForecastParams, Result};

use crate::Job;
use crate::input::InputArgs;
use crate::output::ShowArgs;

/// Forecast the accuracy at a larger gallery, from labelled probes: CMC, FNIR and FPIR
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  rankcast forecast --scores scores.csv --probe-labels labels.csv --gallery-size 20000
  rankcast forecast --dataset manifest.csv --gallery-size 5000 --threshold 0.6")]
pub(crate) struct Forecast {
    /// The number of enrolled subjects to forecast for
    #[arg(long, value_name = "N")]
    gallery_size: usize,

    /// The number of subjects enrolled today, for candidate lists that do not name them all
    #[arg(long, value_name = "N")]
    current_size: Option<usize>,

    /// The score at which to give FPIR and FNIR [default: the one for an FPIR of 1% today, or of
    /// 5 or 10% with few probes]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    threshold: Option<f64>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    output: ShowArgs,
}

impl Forecast {
    pub fn run(self, job: &Job<'_>) -> Result<()> {
        let Self { gallery_size, current_size, threshold, input, output } = self;
        let params = ForecastParams { gallery_size, current_size, threshold, seed: job.seed };
        let input = input.input()?;
        output.check(&input, &[])?;
        output.show(&rankcast::forecast(&input.load(job.registry, job.watch)?, &params)?, job)
    }
}
