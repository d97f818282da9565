use std::path::PathBuf;

use clap::Args;
use rankcast::{Model, Result};
use rankcast_report::Report;

use crate::Job;
use crate::input::InputArgs;
use crate::output::RowArgs;

/// Say which hits to believe: probe,subject,score,p_correct,decision
///
/// The decision is `accept`, `review`, or `unknown` (probably not enrolled). The counts and what
/// `accept` promises go to standard error.
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  rankcast predict --model site.model --scores today.csv
  rankcast predict --model site.model --gallery gallery.npy --probes today.npy -o today.parquet")]
pub(crate) struct Predict {
    /// The model that `fit` wrote
    #[arg(long, value_name = "MODEL")]
    model: PathBuf,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    output: RowArgs,
}

impl Predict {
    pub fn run(self, job: &Job<'_>) -> Result<()> {
        let input = self.input.input()?;
        self.output.check(&input, &[&self.model])?;
        let model = Model::load(&self.model)?;
        let data = input.load_for(&model, job.registry, job.watch)?;
        let summary = self.output.write(&model.columns(), job, |rows| {
            model.predict_each(&data, |prediction| Ok(rows.row(&prediction.cells())?))
        })?;
        job.terminal.say(&summary.document().to_text());
        Ok(())
    }
}
