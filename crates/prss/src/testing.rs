//! What the tests share.

use std::sync::Mutex;

use proptest::test_runner::{Config, RngSeed};
use rankcast_core::{Context, Evidence, Needs, PairScores, Result, Roster};

pub fn seeded_cases() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), cases: 64, ..Config::default() }
}

/// A gallery's scores as a matrix, which records the entries that it is asked to search with.
pub struct Matrix {
    pub roster: Roster,
    pub rows: Vec<Vec<f64>>,
    pub asked: Mutex<Vec<u32>>,
}

impl Matrix {
    pub fn new(roster: Roster, rows: Vec<Vec<f64>>) -> Self {
        Self { roster, rows, asked: Mutex::default() }
    }

    pub fn context(&self) -> Context<'_> {
        Context { pairs: Some(self), ..Context::new(&self.roster) }
    }
}

impl PairScores for Matrix {
    fn score(&self, probe: u32, entry: u32) -> f64 {
        self.rows[probe as usize][entry as usize]
    }

    fn evidence(&self, entries: &[u32], needs: &Needs) -> Result<Vec<Evidence>> {
        self.asked.lock().unwrap().extend(entries);
        let search = |&e: &u32| Evidence::from_row(&self.rows[e as usize], &self.roster, needs);
        Ok(entries.iter().map(search).collect())
    }
}
