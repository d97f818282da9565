//! `cargo xtask`: the repository's runner. It parses arguments and calls the crates.

mod bench;
mod import;
mod new_matcher;

use std::env;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::{Command, ExitCode};

use clap::{Parser, Subcommand};
use rankcast::Registry;
use rankcast_report::Terminal;

/// Reproduces the papers' tables and figures, and does the repository's chores.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask", max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    task: Task,

    /// How many threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Debug, Subcommand)]
enum Task {
    #[command(flatten)]
    Experiment(rankcast_experiments::Command),
    /// Write a manifest for a public data set in its publisher's layout
    #[command(subcommand)]
    Import(import::DataSet),
    /// Make a working matcher crate and register it
    NewMatcher {
        /// What --matcher will call it, such as local-binary
        name: String,
    },
    Bench(bench::Args),
}

/// The repository.
fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Builds the experiments with burn, and gives them this program's arguments.
fn run_with_backprop() -> std::io::Result<ExitCode> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--release", "--package=xtask", "--features=backprop"]);
    let status = cargo.args(["--bin=with-backprop", "--"]).args(env::args_os().skip(1)).status()?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}

fn main() -> ExitCode {
    let Cli { task, threads } = Cli::parse();
    Terminal::run(threads, |terminal| {
        match &task {
            Task::Experiment(rankcast_experiments::Command::ReproduceRiopka { .. }) => {
                return Ok(run_with_backprop()?);
            }
            Task::Experiment(experiment) => experiment.run(&Registry::default(), terminal)?,
            Task::Import(data_set) => data_set.import(terminal)?,
            Task::NewMatcher { name } => {
                for file in new_matcher::create(root(), name, &Registry::default())? {
                    terminal.say(&format!("Wrote {}", file.display()));
                }
                terminal.say(&format!(
                    "Check it with: cargo test --release -p rankcast-matcher-{name}"
                ));
            }
            Task::Bench(bench) => {
                bench.run(threads).map_err(|cause| std::io::Error::other(format!("{cause:#}")))?
            }
        }
        Ok(ExitCode::SUCCESS)
    })
}
