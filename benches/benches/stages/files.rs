//! Reading and writing.

use criterion::Criterion;
use rankcast::io::{RowWriter, ScoreOptions, read_scores};
use rankcast::{Data, EvaluateParams, LIST_COLUMNS, Metric, Watch};
use rankcast_benches::{K, World, as_lists, write_score_file};
use tempfile::{NamedTempFile, TempDir};

use crate::{Lazy, time};

pub fn bench(criterion: &mut Criterion) {
    let read = |file: &NamedTempFile| read_scores(file.path(), &ScoreOptions::default());
    let scores = Lazy::new(|| {
        let file = NamedTempFile::with_suffix(".txt")?;
        write_score_file(file.path(), 250_000)?;
        let data = Data::from_table(read(&file)?.value, None, &Watch::default())?;
        Ok((file, data))
    });
    time(criterion, "io/read 250000 lines", &scores, |(file, _)| read(file));
    time(criterion, "metrics/evaluate 500 x 500", &scores, |(_, data)| {
        rankcast::evaluate(data, &EvaluateParams::default())
    });

    let lists = Lazy::new(|| {
        let world = World::new(2_000, 64, 0);
        Ok((TempDir::new()?, as_lists(&world.data(&world.gallery(Metric::Cosine)?, 2_000, 0)?)?))
    });
    time(criterion, "io/write 100000 lines", &lists, |(folder, data)| {
        let mut rows = RowWriter::create(Some(&folder.path().join("lists.csv")), &LIST_COLUMNS)?;
        rankcast::search_rows(data, K, |cells| Ok(rows.row(cells)?))?;
        anyhow::Ok(rows.finish()?)
    });
}
