//! The commands that have no peer, each on a small input and on one ten times as large.

use anyhow::Result;

use super::jobs::FIT;
use super::markdown::{Rows, megabytes, time};
use super::runner::Program::Rankcast;
use super::runner::Runner;

pub const HEADER: [&str; 4] = ["Command", "Input", "Small", "Ten times the entries and probes"];

struct Suite {
    title: &'static str,
    /// The arguments of `workload` that write the small and the large input.
    inputs: [&'static str; 2],
    /// In these, `{}` stands for `data`.
    commands: &'static [&'static str],
    data: &'static str,
}

const SUITES: [Suite; 2] = [
    Suite {
        title: "2,000 x 128, 500 probes",
        inputs: [
            "embeddings 2000 128 500 --labelled 500 --clustered",
            "embeddings 20000 128 5000 --labelled 5000 --clustered",
        ],
        commands: &[
            "evaluate {}",
            FIT,
            "compare {}",
            "estimate --model model --gallery gallery.npy --probes probes.npy",
            "forecast {} --gallery-size 200000",
            "audit --gallery gallery.npy",
        ],
        data: "--gallery gallery.npy --probes labelled.npy --probe-labels labels.csv",
    },
    Suite {
        title: "30 faces, 90 probes",
        inputs: ["faces 30", "faces 300"],
        commands: &["evaluate {}", "tune {}"],
        data: "--dataset manifest.csv",
    },
];

pub fn run(runner: &Runner) -> Result<Rows> {
    let mut table = Vec::new();
    for Suite { title, inputs, commands, data } in SUITES {
        eprintln!("commands on {title}");
        let name = |command: &str| format!("`{}`", command.split(' ').next().unwrap_or(command));
        let mut rows: Vec<_> =
            commands.iter().map(|command| vec![name(command), title.to_owned()]).collect();
        for input in &inputs[..if runner.quick { 1 } else { 2 }] {
            let folder = runner.input(input)?;
            for (row, command) in rows.iter_mut().zip(commands) {
                let run = runner.time(Rankcast, &command.replace("{}", data), folder.path())?;
                row.push(format!("{}, {}", time(run.seconds), megabytes(run.peak_bytes)));
            }
        }
        table.extend(rows);
    }
    Ok(table)
}
