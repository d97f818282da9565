//! Criterion benchmarks of each stage, on synthetic input. Add a name to run some alone:
//! `cargo bench -p rankcast-benches -- search`.

mod faces;
mod files;
mod predictors;
mod search;

use std::cell::LazyCell;
use std::fmt::Debug;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(600))
        .nresamples(10_000)
        .configure_from_args();
    for stages in [files::bench, search::bench, faces::bench, predictors::bench] {
        stages(&mut criterion);
    }
    criterion.final_summary();
}

/// Input that is made only if a benchmark that needs it runs.
type Lazy<T, F> = LazyCell<anyhow::Result<T>, F>;

/// Times `work` on `input`. The `name` is a stage, a slash, and the job.
#[expect(clippy::expect_used, reason = "criterion has no other way to stop")]
fn time<I, T, E: Debug>(
    criterion: &mut Criterion,
    name: &str,
    input: &Lazy<I, impl FnOnce() -> anyhow::Result<I>>,
    work: impl Fn(&I) -> Result<T, E>,
) {
    let (stage, job) = name.split_once('/').expect("a slash in the name");
    criterion.benchmark_group(stage).sampling_mode(SamplingMode::Flat).bench_function(
        job,
        |bencher| {
            let input = input.as_ref().expect("the input");
            bencher.iter(|| work(input).expect("the job"));
        },
    );
}
