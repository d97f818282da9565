//! `cargo xtask bench`: rankcast beside its peers, its limits, and the criterion benchmarks.
//!
//! Every side of a comparison is a fresh process, run in a folder that holds the job's input. It
//! prints the seconds of its timed parts as JSON and leaves its answer in files.

mod answer;
mod commands;
mod compare;
mod jobs;
mod limits;
mod markdown;
mod runner;

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;

use self::jobs::JOBS;
use self::markdown::Rows;
use self::runner::Runner;

/// The parts that have no peer.
const OTHERS: [&str; 4] = ["lists", "scale", "commands", "stages"];

/// Time rankcast beside faiss, NumPy, Bob, polars, scikit-learn and OpenCV, and print Markdown
///
/// The first run installs the peers from PyPI under target/bench, with the `python3` on the PATH
/// or the one that $PYTHON names. It fails if the answers disagree, but not for a missed target.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Run each job once, at a tenth of its size, and check that the criterion benchmarks run
    #[arg(long)]
    quick: bool,

    /// Run this part alone; repeat it for several
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(JOBS.iter().map(|job| job.name).chain(OTHERS)))]
    only: Vec<String>,
}

impl Args {
    /// Each side may use `threads`, or all cores.
    pub fn run(&self, threads: Option<NonZeroUsize>) -> Result<()> {
        let wanted = |name: &str| self.only.is_empty() || self.only.iter().any(|only| only == name);
        let threads = threads.map_or_else(std::thread::available_parallelism, Ok)?;
        let runner = Runner::new(threads.get(), self.quick)?;
        // A part that breaks must not cost the results of the others.
        let mut failures = Vec::new();
        let mut part = |name: &str, run: &dyn Fn() -> Result<Rows>| {
            let rows = if wanted(name) { run() } else { Ok(Rows::new()) };
            rows.unwrap_or_else(|cause| {
                failures.push(format!("{name}: {cause:#}"));
                Rows::new()
            })
        };
        for &full in if self.quick { &[false][..] } else { &[true, false] } {
            let rows =
                JOBS.iter().flat_map(|job| part(job.name, &|| compare::run(&runner, job, full)));
            compare::print(&rows.collect(), full);
        }
        let limits =
            [part("lists", &|| limits::lists(&runner)), part("scale", &|| limits::scale(&runner))];
        markdown::table("Limits", &limits::HEADER, &limits.concat());
        markdown::table(
            "Other commands",
            &commands::HEADER,
            &part("commands", &|| commands::run(&runner)),
        );
        println!("{}", runner.describe()?);
        part("stages", &|| runner.criterion().map(|()| Rows::new()));
        ensure!(failures.is_empty(), "{}", failures.join("\n"));
        Ok(())
    }
}
