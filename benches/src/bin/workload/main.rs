//! Writes the input of a job of `cargo xtask bench`, or runs rankcast's side of it through the
//! library. It works in the current folder.

mod timed;

use std::fs;
use std::path::Path;

use anyhow::Result;
use clap::Parser;
use rankcast::io::write_npy;
use rankcast_benches::{World, classes, write_faces, write_score_file};

#[derive(Parser)]
enum Workload {
    /// Write gallery.npy, probes.npy, and labelled.npy with labels.csv
    Embeddings {
        entries: usize,
        dimension: usize,
        probes: usize,
        #[arg(long, default_value_t = 0)]
        labelled: usize,
        /// Put the n entries in √n clusters
        #[arg(long)]
        clustered: bool,
    },
    /// Write scores.txt
    ScoreFile { lines: usize },
    /// Write train.npy and test.npy
    Classes { rows: usize },
    /// Write manifest.csv and its images
    Faces { subjects: usize },
    #[command(flatten)]
    Timed(timed::Job),
}

fn main() -> Result<()> {
    match Workload::parse() {
        Workload::Embeddings { entries, dimension, probes, labelled, clustered } => {
            let world = World::new(entries, dimension, if clustered { entries.isqrt() } else { 0 });
            write_npy(Path::new("gallery.npy"), &world.vectors()?)?;
            write_npy(Path::new("probes.npy"), &world.probes(probes, 0)?.0)?;
            let (vectors, labels) = world.probes(labelled, 1)?;
            write_npy(Path::new("labelled.npy"), &vectors)?;
            let line = |probe| format!("{probe},{}\n", labels.subject(probe).unwrap_or_default());
            fs::write(
                "labels.csv",
                format!("id,subject\n{}", (0..labelled).map(line).collect::<String>()),
            )?;
        }
        Workload::ScoreFile { lines } => write_score_file(Path::new("scores.txt"), lines)?,
        Workload::Classes { rows } => {
            write_npy(Path::new("train.npy"), &classes(rows, 0)?)?;
            write_npy(Path::new("test.npy"), &classes(rows, 1)?)?;
        }
        Workload::Faces { subjects } => write_faces(Path::new("."), subjects)?,
        Workload::Timed(job) => job.run()?,
    }
    Ok(())
}
