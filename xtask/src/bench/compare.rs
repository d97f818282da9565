//! Runs the sides of a job in turn, and sets their best times against each other.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::answer::Answer;
use super::jobs::{Contest, Job, Side, Vectors, WHOLE};
use super::markdown::{self, Rows, count, megabytes, time, verdict};
use super::runner::{Program, Runner};

/// Each side runs this many times at full size, unless it has used up its seconds.
const RUNS: usize = 3;
const SECONDS_A_SIDE: f64 = 5.0;

/// A side's best time for each part, over its runs.
#[derive(Default)]
struct Best {
    seconds: HashMap<String, f64>,
    spent: f64,
    peak_bytes: u64,
    answer: Answer,
}

impl Best {
    fn run(&mut self, runner: &Runner, threads: usize, side: Side, folder: &Path) -> Result<()> {
        let finished = runner.time_on(threads, side.program, side.arguments, folder)?;
        let mut parts = HashMap::from([(WHOLE.to_owned(), finished.seconds)]);
        self.answer = match side.program {
            Program::Rankcast if side.arguments.ends_with("--json") => {
                Answer::of_cmc(&finished.output)?
            }
            Program::Rankcast => Answer::of_lists(&finished.output)?,
            _ => {
                parts.extend(serde_json::from_str::<HashMap<_, _>>(&finished.output)?);
                Answer::take(folder)?
            }
        };
        for (part, seconds) in parts {
            self.seconds
                .entry(part)
                .and_modify(|best| *best = best.min(seconds))
                .or_insert(seconds);
        }
        self.spent += finished.seconds;
        self.peak_bytes = self.peak_bytes.max(finished.peak_bytes);
        Ok(())
    }
}

/// The rows of a job at its `full` size, or at a tenth of it.
pub fn run(runner: &Runner, job: &Job, full: bool) -> Result<Rows> {
    let size = if full { job.size } else { job.size / 10 };
    let (random, clustered) = ((", random", ""), (", clustered", " --clustered"));
    let kinds = match job.vectors {
        Vectors::None => vec![("", "")],
        Vectors::BothIfSmall if full => vec![clustered],
        _ => vec![random, clustered],
    };
    let mut rows = Vec::new();
    for (kind, option) in kinds {
        let title = job.title.replace("{}", &count(size)) + kind;
        eprintln!("{title}");
        let folder = runner.input(&(job.input.replace("{}", &size.to_string()) + option))?;
        let sides = measure(runner, job, folder.path(), full)?;
        for contest in job.contests {
            rows.push(row(job, &title, contest, &sides, full)?);
        }
    }
    Ok(rows)
}

fn measure(runner: &Runner, job: &Job, folder: &Path, full: bool) -> Result<Vec<(Side, Best)>> {
    if let Some(arguments) = job.setup {
        runner.time(Program::Rankcast, arguments, folder)?;
    }
    let mut sides: Vec<(Side, Best)> = Vec::new();
    for side in job.contests.iter().flat_map(|contest| [contest.ours.0, contest.peer.0]) {
        if sides.iter().all(|(known, _)| *known != side) {
            sides.push((side, Best::default()));
        }
    }
    let threads = if job.one_thread { 1 } else { runner.threads };
    for _ in 0..if runner.quick { 1 } else { RUNS - usize::from(!full) } {
        for (side, best) in sides.iter_mut().filter(|(_, best)| best.spent < SECONDS_A_SIDE) {
            best.run(runner, threads, *side, folder)?;
        }
    }
    Ok(sides)
}

fn row(
    job: &Job,
    title: &str,
    contest: &Contest,
    sides: &[(Side, Best)],
    full: bool,
) -> Result<Vec<String>> {
    let find = |(side, part): (Side, &str)| {
        let best = sides.iter().find(|(known, _)| *known == side).map(|(_, best)| best);
        let found = best.and_then(|best| Some((best, *best.seconds.get(part)?)));
        found.with_context(|| format!("`{}` did not time `{part}`", side.arguments))
    };
    let ((ours, our_seconds), (peer, peer_seconds)) = (find(contest.ours)?, find(contest.peer)?);
    let ratio = peer_seconds / our_seconds;
    let agreement = ours
        .answer
        .against(&peer.answer, job.tolerance)
        .with_context(|| format!("{title}: {} answers otherwise", contest.peer.0.name))?;
    let speed = contest.target.map(|least| verdict(&format!("{least}x"), ratio >= least));
    let memory = contest.most_bytes.map(|most| verdict(&megabytes(most), ours.peak_bytes < most));
    let mut cells = vec![
        title.to_owned(),
        contest.part.to_owned(),
        format!("{} {}, {}", contest.peer.0.name, time(peer_seconds), megabytes(peer.peak_bytes)),
        format!("{}, {}", time(our_seconds), megabytes(ours.peak_bytes)),
        format!("{ratio:.2}x"),
        agreement,
    ];
    cells.extend(full.then(|| speed.into_iter().chain(memory).collect::<Vec<_>>().join("; ")));
    Ok(cells)
}

pub fn print(rows: &Rows, full: bool) {
    let header = ["Job", "Timed", "Peer", "rankcast", "Ratio", "Agreement", "Target"];
    if full {
        markdown::table("Beside the peers", &header, rows);
    } else {
        markdown::table("At a tenth of the size", &header[..6], rows);
    }
}
