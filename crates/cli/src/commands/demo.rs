use std::path::PathBuf;

use clap::Args;
use rankcast::Result;

use crate::Job;
use crate::output::ShowArgs;

/// See it all on built-in synthetic faces
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  rankcast demo --report demo.html
  rankcast demo --save faces")]
pub(crate) struct Demo {
    /// Keep the faces and their manifests in this new folder, to try other commands on
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    #[command(flatten)]
    output: ShowArgs,
}

impl Demo {
    pub fn run(self, job: &Job<'_>) -> Result<()> {
        self.output.show(&rankcast::demo(self.save.as_deref(), job.seed, job.watch)?, job)
    }
}
