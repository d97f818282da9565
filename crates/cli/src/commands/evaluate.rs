use clap::Args;
use rankcast::{EvaluateParams, Result};

use crate::Job;
use crate::input::InputArgs;
use crate::output::ShowArgs;

/// Measure the accuracy on labelled probes: CMC, FNIR at FPIR, mAP, EER
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  rankcast evaluate --scores scores.csv --probe-labels labels.csv
  rankcast evaluate --dataset manifest.csv --group-by set --report accuracy.html")]
pub(crate) struct Evaluate {
    /// Where the CMC stops [default: 1000; 50 on a large gallery]
    #[arg(long, value_name = "RANK")]
    max_rank: Option<usize>,

    /// The false positive identification rates at which to give FNIR
    #[arg(long, value_name = "RATE", value_delimiter = ',', default_values_t = EvaluateParams::default().fpir)]
    fpir: Vec<f64>,

    /// The ranks at which to give FNIR
    #[arg(long, value_name = "RANK", value_delimiter = ',', default_values_t = EvaluateParams::default().ranks)]
    ranks: Vec<usize>,

    /// The false match rates at which to give FNMR
    #[arg(long, value_name = "RATE", value_delimiter = ',', default_values_t = EvaluateParams::default().fmr)]
    fmr: Vec<f64>,

    /// Also give FPIR and FNIR at this score
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    threshold: Option<f64>,

    /// Break the figures down by this column of the probes' labels
    #[arg(long, value_name = "COLUMN")]
    group_by: Option<String>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    output: ShowArgs,
}

impl Evaluate {
    pub fn run(self, job: &Job<'_>) -> Result<()> {
        let Self { max_rank, fpir, ranks, fmr, threshold, group_by, input, output } = self;
        let params =
            EvaluateParams { max_rank, fpir, ranks, fmr, threshold, group_by, seed: job.seed };
        let input = input.input()?;
        output.check(&input, &[])?;
        output.show(&rankcast::evaluate(&input.load(job.registry, job.watch)?, &params)?, job)
    }
}
