//! Promises about time and memory that need no peer.

use std::collections::HashMap;
use std::fs;

use anyhow::{Context, Result};

use super::jobs::{FIT, PREDICT};
use super::markdown::{Rows, count, megabytes, time, verdict};
use super::runner::Program::{Rankcast, Workload};
use super::runner::Runner;

pub const HEADER: [&str; 3] = ["Check", "Measured", "Limit"];

/// The time of `predict` on lists that are in memory.
pub fn lists(runner: &Runner) -> Result<Rows> {
    let mut rows = Vec::new();
    for &probes in if runner.quick { &[2_000][..] } else { &[20_000, 2_000] } {
        let title = format!(
            "`predict` with `trust` from {} top-50 lists, a probe on one core",
            count(probes)
        );
        eprintln!("{title}");
        let folder =
            runner.input(&format!("embeddings 10000 128 {probes} --labelled 2000 --clustered"))?;
        let output = runner.time_on(1, Workload, "lists", folder.path())?.output;
        let parts: HashMap<&str, f64> = serde_json::from_str(&output)?;
        let seconds = *parts.get("job").context("`lists` gave no time")?;
        rows.push(vec![title, time(seconds), verdict("5 µs", seconds < 5e-6)]);
    }
    Ok(rows)
}

/// The memory of `fit` and `predict` on a large gallery, and how `predict` grows with the probes.
pub fn scale(runner: &Runner) -> Result<Rows> {
    let (entries, many) = if runner.quick { (100_000, 2_000) } else { (1_000_000, 20_000) };
    let job = format!("{} x 128, {} probes", count(entries), count(many));
    eprintln!("`fit` and `predict`, {job}");
    let input = format!("embeddings {entries} 128 {} --labelled {many} --clustered", many / 10);
    let folder = runner.input(&input)?;
    let gallery = fs::metadata(folder.path().join("gallery.npy"))?.len();
    let fit = runner.time(Rankcast, FIT, folder.path())?;
    let few = runner.time(Rankcast, PREDICT, folder.path())?;
    let all =
        runner.time(Rankcast, &PREDICT.replace("probes.npy", "labelled.npy"), folder.path())?;
    // A small gallery is outweighed by what any run needs, so the limits hold at full size only.
    let limit = |most: f64, ratio: f64| {
        if runner.quick { String::new() } else { verdict(&format!("{most}x"), ratio <= most) }
    };
    let memory = [("fit", &fit), ("predict", &all)].map(|(name, run)| {
        let ratio = run.peak_bytes as f64 / gallery as f64;
        let measured =
            format!("{ratio:.2}x ({}, in {})", megabytes(run.peak_bytes), time(run.seconds));
        vec![
            format!("`{name}`, {job}: memory over the gallery's bytes"),
            measured,
            limit(2.0, ratio),
        ]
    });
    let growth = [
        ("time", all.seconds / few.seconds, 11.0),
        ("memory", all.peak_bytes as f64 / few.peak_bytes as f64, 1.1),
    ]
    .map(|(what, ratio, most)| {
        vec![
            format!("`predict`, ten times the probes: {what}"),
            format!("{ratio:.2}x"),
            limit(most, ratio),
        ]
    });
    Ok(memory.into_iter().chain(growth).collect())
}
