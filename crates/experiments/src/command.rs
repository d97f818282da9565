//! The experiments as a command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use rankcast::{Registry, Result};
use rankcast_report::Terminal;

use crate::{Lab, Output, Reproduction, Setup, all, predictors, wang_ji};

/// An experiment with its options, for a program that has other subcommands too.
#[derive(Debug, Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// Wang and Ji's Table 2 and Figures 1 to 4: choosing parameters from the gallery alone
    #[command(aliases = ["reproduce-figure1", "reproduce-figure2", "reproduce-figure3", "reproduce-figure4"])]
    ReproduceTable2(Options),
    /// Wang and Ji's Table 3: predicting the CMC of unlabelled probes
    ReproduceTable3(Options),
    /// Wang and Ji's Table 4 and Figure 5: the predictor's errors, intra-set and inter-set
    #[command(alias = "reproduce-figure5")]
    ReproduceTable4(Options),
    /// Wang and Ji's Table 5 and Figure 6: rank 1 once doubted searches are set aside
    #[command(alias = "reproduce-figure6")]
    ReproduceTable5(Options),
    /// Wang and Ji's Table 6: rank 1 after adjusting the eyes
    ReproduceTable6(Options),
    /// Riopka and Boult's Table 1 and Figures 3 to 7: repair by a network and sets of eye offsets
    ReproduceRiopka {
        /// What to run it on.
        #[command(flatten)]
        setup: crate::riopka_setup::Setup,
        /// Where the result goes.
        #[command(flatten)]
        output: Output,
    },
    /// The default predictor against the baselines, on twelve public sets
    ComparePredictors {
        /// The data and the splits.
        #[command(flatten)]
        protocol: predictors::Protocol,
        /// Where the result goes.
        #[command(flatten)]
        output: Output,
    },
    /// Every table and figure of Wang and Ji
    ReproduceAll(Options),
}

/// The options of every experiment on images.
#[derive(Debug, Args)]
pub struct Options {
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    output: Output,
}

impl Options {
    fn run<R: Reproduction>(
        &self,
        registry: &Registry,
        terminal: &Terminal,
        experiment: impl FnOnce(&Lab<'_>) -> Result<R>,
    ) -> Result<()> {
        self.output.show(&experiment(&self.open(registry, terminal)?)?, terminal)
    }

    fn open<'a>(&self, registry: &'a Registry, terminal: &Terminal) -> Result<Lab<'a>> {
        self.output.prepare()?;
        Lab::open(registry, &self.setup, terminal.watch())
    }
}

impl Command {
    /// Runs the experiment, prints its tables and writes its figures.
    pub fn run(&self, registry: &Registry, terminal: &Terminal) -> Result<()> {
        match self {
            Self::ReproduceTable2(options) => options.run(registry, terminal, wang_ji::table2),
            Self::ReproduceTable3(options) => options.run(registry, terminal, wang_ji::table3),
            Self::ReproduceTable4(options) => options.run(registry, terminal, wang_ji::table4),
            Self::ReproduceTable5(options) => options.run(registry, terminal, wang_ji::table5),
            Self::ReproduceTable6(options) => options.run(registry, terminal, wang_ji::table6),
            #[cfg(feature = "backprop")]
            Self::ReproduceRiopka { setup, output } => {
                output.prepare()?;
                output.show(&crate::riopka::reproduce(registry, setup, terminal.watch())?, terminal)
            }
            #[cfg(not(feature = "backprop"))]
            Self::ReproduceRiopka { .. } => Err(rankcast::Error::Input(
                "this build lacks the paper's network; turn on the feature `backprop` of \
                 rankcast-experiments"
                    .to_owned(),
            )),
            Self::ComparePredictors { protocol, output } => {
                output.prepare()?;
                output.show(&predictors::compare(protocol, registry, terminal.watch())?, terminal)
            }
            Self::ReproduceAll(options) => {
                all::reproduce(&options.open(registry, terminal)?, &options.output, terminal)
            }
        }
    }
}

/// Reproduces the tables and figures of the papers behind rankcast.
#[derive(Debug, Parser)]
#[command(max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// How many threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

/// Runs the command line `args`, whose first item is the program's name, with the matchers of
/// `registry`.
pub fn run(registry: &Registry, args: impl IntoIterator<Item: Into<OsString> + Clone>) -> ExitCode {
    match Cli::try_parse_from(args) {
        Ok(Cli { command, threads }) => Terminal::run(threads, |terminal| {
            command.run(registry, terminal).map(|()| ExitCode::SUCCESS)
        }),
        Err(usage) => {
            // Nothing can be said to a closed terminal.
            let _ = usage.print();
            ExitCode::from(if usage.use_stderr() { Terminal::BAD_INPUT } else { 0 })
        }
    }
}
