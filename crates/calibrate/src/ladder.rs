//! Thresholds from strict to lenient, and how far down them an error level can be certified.

use std::collections::BTreeMap;

use crate::bound::{Counted, p_value, typical_size};

/// The number of thresholds that are tried, evenly spaced in coverage.
const RUNGS: usize = 100;
/// More labels than this many times those at hand are called out of reach.
const MOST_GROWTH: f64 = 1e4;

/// A labelled hit that could be accepted.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit {
    pub confidence: f64,
    pub group: u32,
    /// Its weight in the expected traffic.
    pub weight: f64,
    /// Its weight in the test.
    pub tested: f64,
    pub wrong: bool,
    /// The calibrated chance that it is wrong.
    pub doubt: f64,
}

/// What one threshold accepts.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rung {
    /// The lowest confidence that is accepted.
    pub lowest: f64,
    /// The weight accepted, in the expected traffic.
    pub accepted: f64,
    wrong: f64,
    tested: f64,
    tested_wrong: f64,
    expected_wrong: f64,
    subjects: Vec<Counted>,
}

impl Rung {
    /// About how many standard errors `wrong` lies under the level. The test's added subject has
    /// an exponential weight, whose 95th percentile is that of a normal with thrice its variance.
    fn room(&self, level: f64, wrong: f64) -> f64 {
        let (allowed, added) = (level * self.tested, typical_size(&self.subjects));
        (allowed - wrong) / (allowed + 3.0 * added * added).sqrt()
    }
}

pub(crate) struct Ladder {
    rungs: Vec<Rung>,
    risk: f64,
}

impl Ladder {
    /// `risk` is one less the confidence.
    pub fn new(mut hits: Vec<Hit>, risk: f64) -> Self {
        hits.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        // Subjects with the same sums are tested as one term, so a rung stays small.
        let mut alike = BTreeMap::<[u64; 2], usize>::new();
        let mut sums = BTreeMap::<u32, [f64; 2]>::new();
        let (mut rungs, mut rung, mut taken) = (Vec::new(), Rung::default(), 0);
        for tied in hits.chunk_by(|a, b| a.confidence == b.confidence) {
            for hit in tied {
                let sum = sums.entry(hit.group).or_default();
                alike.entry(sum.map(f64::to_bits)).and_modify(|subjects| *subjects -= 1);
                let wrong = f64::from(hit.wrong);
                *sum = [sum[0] + hit.tested, sum[1] + hit.tested * wrong];
                *alike.entry(sum.map(f64::to_bits)).or_default() += 1;
                rung.lowest = hit.confidence;
                rung.accepted += hit.weight;
                rung.wrong += hit.weight * wrong;
                rung.tested += hit.tested;
                rung.tested_wrong += hit.tested * wrong;
                rung.expected_wrong += hit.tested * hit.doubt;
            }
            let step = taken * RUNGS / hits.len();
            taken += tied.len();
            if taken * RUNGS / hits.len() > step {
                alike.retain(|_, subjects| *subjects > 0);
                let counted = |(sum, &subjects): (&[u64; 2], &usize)| {
                    let [trials, errors] = sum.map(f64::from_bits);
                    Counted { trials, errors, subjects: subjects as f64 }
                };
                rungs.push(Rung { subjects: alike.iter().map(counted).collect(), ..rung });
            }
        }
        Self { rungs, risk }
    }

    /// The most lenient threshold that is certified at `level`.
    ///
    /// Thresholds are tested in a fixed sequence that stops at the first failure, so each test
    /// may spend the whole risk. The strictest ones accept too few probes to pass, so the sequence
    /// starts where the calibration expects the strongest evidence.
    pub fn certify(&self, level: f64) -> Option<&Rung> {
        let start = self.roomiest(|rung| rung.room(level, rung.expected_wrong))?;
        let passes = |rung: &&Rung| {
            // The test caps frequent visitors. Their errors in full must be within the level too.
            rung.wrong <= level * rung.accepted && p_value(&rung.subjects, level) <= self.risk
        };
        self.rungs[start..].iter().take_while(passes).last()
    }

    /// About how many times the labelled subjects it would take to certify `level`, if more of
    /// the same kind would do it at all.
    pub fn growth_needed(&self, level: f64) -> Option<f64> {
        let room = |rung: &Rung| rung.room(level, rung.expected_wrong.max(rung.tested_wrong));
        let rung = Some(&self.rungs[self.roomiest(room)?]).filter(|rung| room(rung) > 0.0)?;
        // A small sample often has fewer errors than a larger one will. Those are made up.
        let unseen = (rung.expected_wrong - rung.tested_wrong).max(0.0);
        let single = (rung.tested / rung.subjects.iter().map(|c| c.subjects).sum::<f64>()).min(1.0);
        let made_up = Counted { trials: 0.0, errors: single, subjects: unseen / single };
        let passes = |growth: &f64| {
            let grown =
                |count: &Counted| Counted { subjects: (count.subjects * growth).round(), ..*count };
            let subjects: Vec<_> = rung.subjects.iter().chain([&made_up]).map(grown).collect();
            p_value(&subjects, level) <= self.risk
        };
        (1..).map(|step| 1.1f64.powi(step)).take_while(|&growth| growth < MOST_GROWTH).find(passes)
    }

    fn roomiest(&self, room: impl Fn(&Rung) -> f64) -> Option<usize> {
        (0..self.rungs.len()).max_by(|&a, &b| room(&self.rungs[a]).total_cmp(&room(&self.rungs[b])))
    }
}
