//! A synthetic matcher with hubs, and with conditions that lift whole groups of entries.

use std::ops::Range;

use ndarray::Array1;
use rand::RngExt;
use rand_distr::StandardNormal;
use rankcast_core::*;
use rankcast_metrics::Ranking;
use rankcast_trust::{Trust, TrustParams};

const DIMENSION: usize = 32;
/// The first few numbers of a vector show the conditions more than the subject.
const CONDITIONS: usize = 4;

pub const LISTS: Needs =
    Needs { depth: 10, stats: false, minimum: false, row: false, vectors: false, pairs: false };
pub const ROWS: Needs = Needs { depth: 50, stats: true, row: true, ..LISTS };
pub const PAIRS: Needs = Needs { pairs: true, ..ROWS };
pub const VECTORS: Needs = Needs { vectors: true, ..PAIRS };
pub const KINDS: [Needs; 4] = [LISTS, ROWS, PAIRS, VECTORS];

/// A search and the subject that it shows.
pub type Search = (u32, Evidence);

pub fn normals(seed: u64, stream: u64, count: usize) -> Array1<f32> {
    let mut rng = seeded(seed, stream);
    (0..count).map(|_| rng.sample::<f32, _>(StandardNormal)).collect()
}

/// The `take`-th sample of a subject.
fn sample(subject: u32, take: u64) -> Array1<f32> {
    let mut noise = normals(take + 1, subject.into(), DIMENSION) * 0.8;
    noise.iter_mut().take(CONDITIONS).for_each(|x| *x = 2.0 * *x + 0.7);
    normals(0, subject.into(), DIMENSION) + noise
}

pub struct World {
    pub roster: Roster,
    pub vectors: Vectors,
    pub needs: Needs,
    /// For each entry, its index when the model was fitted.
    pub fitted: Option<Vec<Option<u32>>>,
}

impl World {
    /// A gallery with `templates` samples of each subject, who is named by its number.
    pub fn new(subjects: impl IntoIterator<Item = u32>, templates: u64, needs: Needs) -> Self {
        let entries = subjects.into_iter().flat_map(|s| (0..templates).map(move |take| (s, take)));
        let entries: Vec<_> = entries.collect();
        let values: Vec<f32> = entries.iter().flat_map(|&(s, take)| sample(s, take)).collect();
        let roster = Roster::from_subjects(entries.iter().map(|(subject, _)| subject.to_string()));
        Self { roster, vectors: Vectors::new(values, DIMENSION).unwrap(), needs, fitted: None }
    }

    pub fn context(&self) -> Context<'_> {
        Context {
            roster: &self.roster,
            pairs: self.needs.pairs.then_some(self as &dyn PairScores),
            vectors: self.needs.vectors.then_some((&self.vectors, Metric::Dot)),
            fitted: self.fitted.as_deref(),
        }
    }

    fn search(&self, vector: &[f32], needs: &Needs) -> Evidence {
        let score = |entry| ndarray::aview1(self.vectors.row(entry)).dot(&ndarray::aview1(vector));
        let row: Vec<f64> = (0..self.roster.len()).map(|entry| score(entry).into()).collect();
        let vector = needs.vectors.then(|| vector.to_vec());
        Evidence { vector, ..Evidence::from_row(&row, &self.roster, needs) }
    }

    /// A search for each subject and take.
    pub fn searches(&self, subjects: Range<u32>, takes: Range<u64>) -> Vec<Search> {
        let search =
            |subject, take| self.search(&sample(subject, 100 + take).to_vec(), &self.needs);
        subjects.flat_map(|s| takes.clone().map(move |take| (s, search(s, take)))).collect()
    }

    pub fn examples(&self, searches: &[Search]) -> Vec<Example> {
        let example = |(subject, evidence): &Search| Example {
            evidence: evidence.clone(),
            truth: self
                .roster
                .find_subject(&subject.to_string())
                .map_or(Truth::Stranger, Truth::Mated),
            group: *subject,
            fold: *subject as usize % 3,
            weight: 1.0,
            removed_mate: None,
        };
        searches.iter().map(example).collect()
    }

    pub fn training<'a>(
        &'a self,
        examples: &'a [Example],
        traffic: &'a [Evidence],
    ) -> Training<'a> {
        Training {
            context: self.context(),
            available: self.needs,
            examples,
            traffic,
            folds: 3,
            seed: 1,
        }
    }

    pub fn fit(&self, labelled: &[Search], traffic: &[Search], rerank: bool) -> Trust {
        let (examples, traffic) = (self.examples(labelled), evidence(traffic));
        TrustParams { rerank }.fit(&self.training(&examples, &traffic)).unwrap().predictor
    }

    /// The confidence in each answer, and whether it is right.
    pub fn judge(&self, trust: &Trust, searches: &[Search]) -> Vec<(f64, bool)> {
        let assessed = trust.assess(&self.context(), &evidence(searches)).unwrap();
        let judged = self.examples(searches).into_iter().zip(assessed);
        judged.map(|(example, found)| (found.confidence, example.agrees_with(&found))).collect()
    }

    /// The margin's excess AURC over the predictor's.
    pub fn gain(&self, trust: &Trust, searches: &[Search]) -> f64 {
        let margin = |example: Example| {
            let (hit, rival) =
                (example.evidence.hit().unwrap(), example.evidence.runner_up().unwrap());
            (hit.score - rival.score, example.is_correct())
        };
        excess(self.examples(searches).into_iter().map(margin))
            / excess(self.judge(trust, searches))
    }
}

impl PairScores for World {
    fn score(&self, probe: u32, entry: u32) -> f64 {
        self.search(self.vectors.row(probe as usize), &ROWS).row.unwrap()[entry as usize]
    }

    fn evidence(&self, entries: &[u32], needs: &Needs) -> Result<Vec<Evidence>> {
        Ok(entries
            .iter()
            .map(|&entry| self.search(self.vectors.row(entry as usize), needs))
            .collect())
    }
}

pub fn evidence(searches: &[Search]) -> Vec<Evidence> {
    searches.iter().map(|(_, evidence)| evidence.clone()).collect()
}

pub fn excess(judged: impl IntoIterator<Item = (f64, bool)>) -> f64 {
    Ranking::new(judged).excess_aurc().unwrap()
}

/// The mean probability less the share that is right.
pub fn overconfidence(judged: &[(f64, bool)]) -> f64 {
    let gap = |&(odds, right): &(f64, bool)| rankcast_calibrate::sigmoid(odds) - f64::from(right);
    judged.iter().map(gap).sum::<f64>() / judged.len() as f64
}

pub fn accuracy(judged: &[(f64, bool)]) -> f64 {
    Ranking::new(judged.iter().copied()).accuracy().unwrap()
}
