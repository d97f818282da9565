use clap::Args;
use rankcast::{AuditParams, Result};

use crate::Job;
use crate::input::GalleryArgs;
use crate::output::ShowArgs;

/// Check a gallery with no probes: f, duplicates, and entries that attract false matches
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  rankcast audit --gallery gallery.npy --gallery-labels gallery.csv
  rankcast audit --gallery-scores pairs.csv --distance --top 50
  rankcast audit --gallery million.npy --quick")]
pub(crate) struct Audit {
    /// How many entries or pairs each list holds; likely duplicates are always listed
    #[arg(long, value_name = "N", default_value_t = AuditParams::default().top)]
    top: usize,

    /// Only f and the weakest entries, which for cosine and dot need no pass over all pairs
    #[arg(long)]
    quick: bool,

    #[command(flatten)]
    input: GalleryArgs,

    #[command(flatten)]
    output: ShowArgs,
}

impl Audit {
    pub fn run(self, job: &Job<'_>) -> Result<()> {
        let Self { top, quick, input, output } = self;
        let input = input.input()?;
        output.check(&input, &[])?;
        let gallery = input.load_gallery(job.registry, job.watch)?;
        output.show(&rankcast::audit(&gallery, &AuditParams { top, quick }, job.watch)?, job)
    }
}
