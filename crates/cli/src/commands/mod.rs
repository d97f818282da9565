//! The commands, a file each.

mod audit;
mod compare;
mod completions;
mod demo;
mod estimate;
mod evaluate;
mod fit;
mod forecast;
mod predict;
mod search;
mod tune;

use std::process::ExitCode;

use clap::Subcommand;
use rankcast::Result;

use crate::Job;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    Evaluate(evaluate::Evaluate),
    Fit(fit::Fit),
    Predict(predict::Predict),
    Compare(compare::Compare),
    Estimate(estimate::Estimate),
    Forecast(forecast::Forecast),
    Audit(audit::Audit),
    Tune(tune::Tune),
    Search(search::Search),
    Demo(demo::Demo),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, job: &Job<'_>) -> Result<ExitCode> {
        match self {
            Self::Evaluate(command) => command.run(job)?,
            Self::Fit(command) => command.run(job)?,
            Self::Predict(command) => command.run(job)?,
            Self::Compare(command) => command.run(job)?,
            Self::Estimate(command) => return command.run(job),
            Self::Forecast(command) => command.run(job)?,
            Self::Audit(command) => command.run(job)?,
            Self::Tune(command) => command.run(job)?,
            Self::Search(command) => command.run(job)?,
            Self::Demo(command) => command.run(job)?,
            Self::Completions(command) => command.run(job)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
