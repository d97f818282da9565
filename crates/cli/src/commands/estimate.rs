use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use rankcast::{EstimateParams, Method, Model, Result};

use crate::Job;
use crate::input::{InputArgs, one_of};
use crate::output::ShowArgs;

/// The exit code of a missed `--fail-under`.
const MISSED: u8 = 3;

/// Estimate the accuracy on unlabelled traffic: CMC to rank 20, share of strangers, drift
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  rankcast estimate --model site.model --scores today.csv
  rankcast estimate --model site.model --scores today.csv --window 1000 --fail-under 0.9 --json")]
pub(crate) struct Estimate {
    /// The model that `fit` wrote
    #[arg(long, value_name = "MODEL")]
    model: PathBuf,

    /// The calibrated estimate, or Wang and Ji's EM
    #[arg(long, value_name = "NAME", ignore_case = true, default_value_t, value_parser = one_of::<Method>(Method::ALL.map(Method::name)))]
    method: Method,

    /// Also give a figure for every N probes, in input order
    #[arg(long, value_name = "N")]
    window: Option<NonZeroUsize>,

    /// Exit with 3 if rank 1 is under this share, overall or in a window
    #[arg(long, value_name = "SHARE")]
    fail_under: Option<f64>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    output: ShowArgs,
}

impl Estimate {
    pub fn run(self, job: &Job<'_>) -> Result<ExitCode> {
        let Self { model: path, method, window, fail_under, input, output } = self;
        let input = input.input()?;
        output.check(&input, &[&path])?;
        let model = Model::load(&path)?;
        let data = input.load_for(&model, job.registry, job.watch)?;
        let estimate = model.estimate(&data, &EstimateParams { method, window, fail_under })?;
        let shown = output.show(&estimate, job);
        match shown {
            // A reader that stops early must not turn a miss into a success.
            Err(error) if !(estimate.failed && error.is_broken_pipe()) => Err(error),
            _ => Ok(ExitCode::from(if estimate.failed { MISSED } else { 0 })),
        }
    }
}
