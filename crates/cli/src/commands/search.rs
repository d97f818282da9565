use std::num::NonZeroUsize;

use clap::Args;
use rankcast::{LIST_COLUMNS, Result};

use crate::Job;
use crate::input::InputArgs;
use crate::output::RowArgs;

/// List each probe's best candidates, exactly: probe,candidate,score
///
/// Larger is more similar: with --metric l2 the score is minus the distance.
#[derive(Debug, Args)]
#[command(after_help = "\
Example:
  rankcast search --gallery gallery.npy --probes probes.npy -k 10 -o lists.csv")]
pub(crate) struct Search {
    /// How many candidates to list for each probe
    #[arg(short, value_name = "N", default_value = "50")]
    k: NonZeroUsize,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    output: RowArgs,
}

impl Search {
    pub fn run(self, job: &Job<'_>) -> Result<()> {
        let input = self.input.input()?;
        self.output.check(&input, &[])?;
        let data = input.load(job.registry, job.watch)?;
        self.output.write(&LIST_COLUMNS, job, |rows| {
            rankcast::search_rows(&data, self.k.get(), |cells| Ok(rows.row(cells)?))
        })
    }
}
