use std::path::PathBuf;

use clap::Args;
use rankcast::perturb::Strategy;
use rankcast::{DecisionParams, FitParams, Predictor, RepairParams, Result};

use crate::Job;
use crate::input::{InputArgs, one_of};
use crate::output::ShowArgs;

/// Learn from labelled probes when the search fails, and write a model
///
/// Probes without a label count as traffic, which improves the default predictor.
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  rankcast fit --scores scores.csv --probe-labels labels.csv -o site.model
  rankcast fit --dataset manifest.csv --rerank --max-error 0.02 -o faces.model
  rankcast fit --dataset manifest.csv --repair --budget 8 -o faces.model
  rankcast fit --gallery faces/ --predictor backprop --repair=scale -o faces.model")]
pub(crate) struct Fit {
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,

    /// How to tell a right top hit from a wrong one
    #[arg(long, value_name = "NAME", ignore_case = true, default_value_t, value_parser = one_of::<Predictor>(Predictor::ALL.map(Predictor::name)))]
    predictor: Predictor,

    /// Answer with a better candidate than the top hit, if held-out labels show a gain
    #[arg(long)]
    rerank: bool,

    /// Retry doubtful images with the eyes moved: by our guided search, Wang and Ji's 81 pairs, or
    /// one of Riopka and Boult's sets
    #[arg(
        long,
        value_name = "STRATEGY",
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = Strategy::default().name(),
        ignore_case = true,
        value_parser = one_of::<Strategy>(Strategy::NAMES)
    )]
    repair: Option<Strategy>,

    /// The most matcher calls for a probe, the first search included [default: 12]
    #[arg(long, value_name = "CALLS", requires = "repair")]
    budget: Option<usize>,

    /// How far repair moves an eye in one step, as a share of the eye distance [default: by strategy]
    #[arg(long, value_name = "SHARE", requires = "repair")]
    step: Option<f64>,

    /// The most error allowed among accepted hits
    #[arg(long, value_name = "SHARE", default_value_t = DecisionParams::default().max_error)]
    max_error: f64,

    /// How sure the fit must be that the limits hold
    #[arg(long, value_name = "SHARE", default_value_t = DecisionParams::default().confidence)]
    confidence: f64,

    /// The largest share of strangers' searches that may be accepted
    #[arg(long, value_name = "SHARE", default_value_t = DecisionParams::default().max_fpir)]
    max_fpir: f64,

    /// Assume that every probe is enrolled, and do not guard against strangers
    #[arg(long, conflicts_with_all = ["max_fpir", "stranger_share"])]
    closed_set: bool,

    /// The share of live probes that is not enrolled [default: as in the labelled probes]
    #[arg(long, value_name = "SHARE")]
    stranger_share: Option<f64>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    summary: ShowArgs,
}

impl Fit {
    pub fn run(self, job: &Job<'_>) -> Result<()> {
        let Self {
            output,
            predictor,
            rerank,
            repair,
            budget,
            step,
            max_error,
            confidence,
            max_fpir,
            closed_set,
            stranger_share,
            input,
            summary,
        } = self;
        let decisions =
            DecisionParams { max_error, confidence, max_fpir, closed_set, stranger_share };
        let repair = repair.map(|strategy| RepairParams { strategy, budget, step });
        let params = FitParams { predictor, rerank, repair, decisions, seed: job.seed };
        let input = input.input()?;
        input.check_output(&output, &[])?;
        summary.check(&input, &[&output])?;
        let data = input.load_to_fit(&params, job.registry, job.watch)?;
        let (model, fitted) = rankcast::fit(&data, &params)?;
        model.save(&output)?;
        model.warn_of_faces(job.watch);
        summary.show(&fitted, job)
    }
}
