//! The `rankcast` command as a library, so that a team can run it with a matcher of their own.
//!
//! ```
//! let registry = rankcast::Registry::default(); // .with::<YourMatcher>()
//! let code = rankcast_cli::run(&registry, ["rankcast", "--version"]);
//! assert_eq!(code, std::process::ExitCode::SUCCESS);
//! ```
//!
//! It parses arguments, calls [`rankcast`] and prints. Results go to standard output; progress
//! and notices go to standard error.

mod commands;
mod input;
mod output;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::Parser;
use rankcast::{DEFAULT_SEED, Registry, Watch};
use rankcast_report::Terminal;

use crate::commands::Command;

/// Says whether to believe the top hit of a 1:N search, from its similarity scores alone.
#[derive(Debug, Parser)]
#[command(
    name = "rankcast",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  rankcast demo
  rankcast fit --scores labelled.csv --probe-labels labels.csv -o site.model
  rankcast predict --model site.model --scores today.csv

Exit codes: 0 success, 2 bad input, 3 a missed --fail-under, 1 anything else."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// The seed of every random choice
    #[arg(long, global = true, help_heading = "General", value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,

    /// How many threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, help_heading = "General", value_name = "N")]
    threads: Option<NonZeroUsize>,
}

/// What every command is given.
struct Job<'a> {
    registry: &'a Registry,
    terminal: &'a Terminal,
    watch: &'a Watch,
    seed: u64,
}

/// Runs the command line `args`, whose first item is the program's name, with the matchers of
/// `registry`.
pub fn run(registry: &Registry, args: impl IntoIterator<Item: Into<OsString> + Clone>) -> ExitCode {
    match Cli::try_parse_from(args) {
        Ok(Cli { command, seed, threads }) => Terminal::run(threads, |terminal| {
            command.run(&Job { registry, terminal, watch: terminal.watch(), seed })
        }),
        Err(usage) => {
            // Nothing can be said to a closed terminal.
            let _ = usage.print();
            ExitCode::from(if usage.use_stderr() { Terminal::BAD_INPUT } else { 0 })
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let cli = Cli::command();
        cli.clone().debug_assert();
        for command in cli.get_subcommands().chain([&cli]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> =
                help.lines().filter(|line| line.starts_with("  rankcast ")).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                let words = shlex::split(example.split(" > ").next().unwrap()).unwrap();
                assert!(Cli::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}
