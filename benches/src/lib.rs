//! Seeded, synthetic input for the benchmarks.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use ndarray::ArrayView2;
use rand::RngExt;
use rand_distr::StandardNormal;
use rankcast::face::synthetic::{self, Spec};
use rankcast::io::table_from_lists;
use rankcast::{Data, Gallery, Metric, Names, Probes, Roster, Vectors, Watch};
use rankcast_core::{SeededRng, seeded};
use rayon::prelude::*;

/// The length of the candidate lists.
pub const K: usize = 50;

/// Gaussian embeddings, an entry a subject.
///
/// With clusters, a vector is a common offset, plus its cluster's centre, plus half of its own
/// part. Any two then have a cosine of about 0.44, and two of one cluster about 0.89.
pub struct World {
    entries: usize,
    dimension: usize,
    centres: Vec<Vec<f32>>,
}

impl World {
    /// With no `clusters`, the vectors are plainly random.
    pub fn new(entries: usize, dimension: usize, clusters: usize) -> Self {
        let centre = |cluster| normal(seeded(1, cluster as u64)).take(dimension).collect();
        Self { entries, dimension, centres: (0..clusters).map(centre).collect() }
    }

    /// The entries' vectors.
    pub fn vectors(&self) -> Result<Vectors> {
        let mut values = vec![0.0; self.entries * self.dimension];
        let rows = values.par_chunks_mut(self.dimension).enumerate();
        rows.for_each(|(subject, row)| self.fill(subject, own_part(subject), row));
        Ok(Vectors::new(values, self.dimension)?)
    }

    /// The entries, compared by `metric`.
    pub fn gallery(&self, metric: Metric) -> Result<Gallery> {
        Ok(Gallery::from_vectors(self.vectors()?, Roster::numbered(self.entries), metric)?)
    }

    /// Labelled probes; each `set` is other ones. A tenth are strangers, and a probe's own part
    /// lies 2 to 9 deviations closer to its mate's than chance, so that some searches fail.
    pub fn probes(&self, count: usize, set: u64) -> Result<(Vectors, Probes)> {
        let (mut values, mut rng) = (vec![0.0; count * self.dimension], seeded(3, set));
        let mut subjects = Names::default();
        for row in values.chunks_mut(self.dimension) {
            let subject = rng.random_range(0..self.entries * 10 / 9);
            let likeness = (rng.random_range(2.0..9.0) / (self.dimension as f32).sqrt()).min(1.0);
            let noise = (1.0 - likeness * likeness).sqrt();
            let parts = own_part(subject).zip(normal(seeded(4, rng.random())));
            self.fill(subject, parts.map(|(own, other)| likeness * own + noise * other), row);
            subjects.push(&subject.to_string());
        }
        Ok((Vectors::new(values, self.dimension)?, Probes::new(Names::numbered(count), subjects)?))
    }

    /// [`Self::probes`] against `gallery`.
    pub fn data(&self, gallery: &Gallery, count: usize, set: u64) -> Result<Data> {
        let (vectors, probes) = self.probes(count, set)?;
        Ok(Data::from_vectors(gallery, vectors, probes, &Watch::default())?)
    }

    fn fill(&self, subject: usize, own: impl Iterator<Item = f32>, row: &mut [f32]) {
        row.iter_mut().zip(own).for_each(|(value, own)| *value = own);
        if let Some(cluster) = subject.checked_rem(self.centres.len()) {
            let pairs = row.iter_mut().zip(&self.centres[cluster]);
            pairs.for_each(|(value, centre)| *value = 1.0 + centre + 0.5 * *value);
        }
    }
}

fn own_part(subject: usize) -> impl Iterator<Item = f32> {
    normal(seeded(2, subject as u64))
}

fn normal(rng: SeededRng) -> impl Iterator<Item = f32> {
    rng.sample_iter(StandardNormal)
}

/// The same searches as an outside matcher would give them: the best [`K`], and nothing else.
pub fn as_lists(data: &Data) -> Result<Data> {
    let (mut scores, mut entries) = (Vec::new(), Vec::new());
    rankcast::search(data, K, |_, list| {
        scores.extend(list.iter().map(|hit| hit.score));
        entries.extend(list.iter().map(|hit| i64::from(hit.entry)));
        Ok(())
    })?;
    let (probes, roster) = (data.probes().clone(), data.roster().clone());
    let table = table_from_lists(&scores, &entries, probes, Some(roster), false)?;
    Ok(Data::from_table(table, None, data.watch())?)
}

/// Two overlapping classes in 100 dimensions, as far apart as 2 deviations. Odd rows are positive.
pub fn classes(count: usize, set: u64) -> Result<Vectors> {
    let values = normal(seeded(5, set)).take(count * 100).enumerate();
    let values: Vec<_> = values.map(|(at, value)| value + 0.2 * (at / 100 % 2) as f32).collect();
    Ok(Vectors::new(values, 100)?)
}

/// The machine with C = 1 and γ = 1/100, fitted to [`classes`].
pub fn fit_classes(points: &Vectors) -> Result<rankcast_svm::Machine> {
    let params = rankcast_svm::MachineParams {
        cost: 1.0,
        gamma: 0.01,
        class_weights: [1.0; 2],
        tolerance: 1e-3,
    };
    let positive: Vec<_> = (0..points.len()).map(|row| row % 2 == 1).collect();
    Ok(params.fit(matrix(points)?, &positive)?)
}

/// `vectors` as an array.
pub fn matrix(vectors: &Vectors) -> Result<ArrayView2<'_, f32>> {
    Ok(ArrayView2::from_shape((vectors.len(), vectors.dimension()), vectors.values())?)
}

/// Writes about as many `lines` in Bob's four columns: a probe of each subject against them all.
pub fn write_score_file(path: &Path, lines: usize) -> Result<()> {
    let (subjects, mut file) = (lines.isqrt(), BufWriter::new(File::create(path)?));
    for real in 0..subjects {
        for (claimed, noise) in normal(seeded(6, real as u64)).take(subjects).enumerate() {
            let score = noise + if claimed == real { 4.0 } else { 0.0 };
            writeln!(file, "s{claimed:04} s{real:04} probe{real:04} {score:.6}")?;
        }
    }
    Ok(file.flush()?)
}

/// Draws `subjects` faces into `folder` with three probes each, listed in its `manifest.csv`.
pub fn write_faces(folder: &Path, subjects: usize) -> Result<()> {
    synthetic::write(
        &Spec { subjects, strangers: 0, templates: 1, probes: 1, ..Spec::default() },
        folder,
    )?;
    Ok(())
}

/// The entry that Wang and Ji's search of 81 eye pairs answers for each probe.
pub fn search_81_pairs(data: &Data) -> Result<Vec<Option<u32>>> {
    use rankcast::perturb::{LARGEST_F_NEEDS, WANG_JI_STEP, largest_f};
    let firsts = data.evidence(&(0..data.len()).collect::<Vec<_>>(), &LARGEST_F_NEEDS)?;
    let answer = |(probe, first)| {
        let repaired = largest_f(data, probe, first, WANG_JI_STEP)?;
        Ok(repaired.assessment.reranked.or(first.hit()).map(|hit| hit.entry))
    };
    firsts.par_iter().enumerate().map(answer).collect()
}
