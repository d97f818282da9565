//! The options that say where a command's result goes.

use std::path::{Path, PathBuf};

use clap::Args;
use rankcast::io::{Kind, RowWriter};
use rankcast::{Input, Result};
use rankcast_report::Report;
use serde::Serialize;

use crate::Job;

/// A result that is shown as a table, as JSON or as a page.
#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct ShowArgs {
    /// Print one JSON object in place of the table
    #[arg(long)]
    json: bool,

    /// Also write the result with its plots as one self-contained page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl ShowArgs {
    /// Refuses, before any work, a report that would replace an input or one of `others`.
    pub fn check(&self, input: &Input, others: &[&Path]) -> Result<()> {
        self.report.as_deref().map_or(Ok(()), |report| input.check_output(report, others))
    }

    pub fn show(&self, result: &(impl Report + Serialize), job: &Job<'_>) -> Result<()> {
        #[derive(Serialize)]
        struct Noticed<'a, T> {
            #[serde(flatten)]
            result: &'a T,
            notices: Vec<String>,
        }

        if let Some(path) = &self.report {
            let page = result.document().notices(job.watch.notices()).to_html();
            rankcast::io::write_atomically(path, page.as_bytes())?;
        }
        if self.json {
            job.terminal.print_json(&Noticed { result, notices: job.watch.notices() })
        } else {
            job.terminal.print(&result.document().to_text())
        }
    }
}

/// A result that is a row for each probe or candidate.
#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct RowArgs {
    /// Write to this .csv, .jsonl or .parquet file [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl RowArgs {
    /// Refuses, before any work, a file that would replace an input or one of `others`.
    pub fn check(&self, input: &Input, others: &[&Path]) -> Result<()> {
        self.output.as_deref().map_or(Ok(()), |output| input.check_output(output, others))
    }

    /// Writes the rows that `fill` makes. A file appears only once they are all there.
    pub fn write<T>(
        &self,
        columns: &[(&str, Kind)],
        job: &Job<'_>,
        fill: impl FnOnce(&mut RowWriter) -> Result<T>,
    ) -> Result<T> {
        if self.output.is_none() {
            job.terminal.make_way_for_rows();
        }
        let mut writer = RowWriter::create(self.output.as_deref(), columns)?;
        let result = fill(&mut writer)?;
        writer.finish()?.into_iter().for_each(|text| job.watch.notice(text));
        Ok(result)
    }
}
