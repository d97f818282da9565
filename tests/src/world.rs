//! Synthetic embeddings, written as the files that users have.

use std::fmt::Write;

use rand_distr::{Distribution, StandardNormal};
use rankcast_core::seeded;

use crate::Sandbox;

/// The numbers in an embedding.
pub const DIMENSION: usize = 24;
/// The enrolled subjects, with one entry each.
pub const SUBJECTS: usize = 600;

fn normal(stream: u64) -> impl Iterator<Item = f32> {
    StandardNormal.sample_iter(seeded(1, stream)).take(DIMENSION)
}

/// CSV embeddings of these subjects. Take 0 is the enrolled one; later takes are noisy, some much
/// more than others. Subjects from [`SUBJECTS`] on are strangers.
pub fn embeddings(subjects: impl IntoIterator<Item = usize>, take: usize) -> String {
    let axes: Vec<_> = (0..DIMENSION).map(|axis| format!("x{axis}")).collect();
    let mut text = format!("id,subject,{}\n", axes.join(","));
    for subject in subjects {
        let noise = if take == 0 { 0.0 } else { 0.2 + 0.2 * ((subject + take) % 8) as f32 };
        let values = normal(subject as u64).zip(normal((take << 32 | subject) as u64));
        let values: Vec<_> = values.map(|(own, slip)| (own + noise * slip).to_string()).collect();
        writeln!(text, "t{take}-{subject},s{subject},{}", values.join(",")).unwrap();
    }
    text
}

/// Writes `gallery.csv`, `labelled.csv`, `traffic.csv` and `strangers.csv`.
pub fn write(sandbox: &Sandbox) {
    sandbox.write("gallery.csv", embeddings(0..SUBJECTS, 0));
    sandbox.write("labelled.csv", embeddings(0..SUBJECTS, 1));
    sandbox.write("traffic.csv", embeddings(0..SUBJECTS, 2));
    sandbox.write("strangers.csv", embeddings(SUBJECTS..2 * SUBJECTS, 2));
}
