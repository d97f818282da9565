use clap::{Args, CommandFactory};
use clap_complete::Shell;
use rankcast::Result;

use crate::{Cli, Job};

/// Print a script that completes commands and options in your shell
#[derive(Debug, Args)]
#[command(after_help = "\
Example:
  rankcast completions bash > ~/.local/share/bash-completion/completions/rankcast")]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, job: &Job<'_>) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "rankcast", &mut script);
        job.terminal.print(&String::from_utf8_lossy(&script))
    }
}
