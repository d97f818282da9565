use clap::Args;
use rankcast::{CompareParams, Predictor, Result};

use crate::Job;
use crate::input::{InputArgs, one_of};
use crate::output::ShowArgs;

/// Find the best predictor for your data, on held-out subjects
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  rankcast compare --scores scores.csv --probe-labels labels.csv
  rankcast compare --dataset manifest.csv --predictors trust,svm --group-by set")]
pub(crate) struct Compare {
    /// The predictors to run [default: all that the evidence allows]
    #[arg(long, alias = "predictor", value_name = "NAME", value_delimiter = ',', ignore_case = true, value_parser = one_of::<Predictor>(Predictor::ALL.map(Predictor::name)))]
    predictors: Vec<Predictor>,

    /// How many times to split the subjects in half
    #[arg(long, value_name = "N", default_value_t = CompareParams::default().splits)]
    splits: usize,

    /// Break the figures down by this column of the probes' labels
    #[arg(long, value_name = "COLUMN")]
    group_by: Option<String>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    output: ShowArgs,
}

impl Compare {
    pub fn run(self, job: &Job<'_>) -> Result<()> {
        let Self { predictors, splits, group_by, input, output } = self;
        let params = CompareParams { predictors, splits, group_by, seed: job.seed };
        let input = input.input()?;
        output.check(&input, &[])?;
        output.show(&rankcast::compare(&input.load(job.registry, job.watch)?, &params)?, job)
    }
}
