//! Seeded synthetic subjects whose probes succeed and fail together, and tests on them.

mod decisions;
mod drift;

use rand::RngExt;
use rand_distr::StandardNormal;
use rankcast_core::{Assessment, Candidate, Evidence, Example, Truth, seeded};

use crate::{DecisionParams, DecisionRule, sigmoid};

#[derive(Clone, Copy)]
struct World {
    /// Each subject has from 1 to this many probes.
    most_probes: u32,
    /// How strongly a subject's errors go together beyond what the confidence shows.
    hidden: f64,
    /// The share of subjects that is not enrolled.
    strangers: f64,
    /// Added to every mated confidence.
    ease: f64,
}

const WORLD: World = World { most_probes: 8, hidden: 1.5, strangers: 0.0, ease: 0.0 };

struct Labelled {
    examples: Vec<Example>,
    held_out: Vec<Assessment>,
}

/// A list whose top hit is subject 0, with a margin that follows the confidence.
fn search(confidence: f64) -> Evidence {
    let scores = (0..8).map(|rank| {
        if rank == 0 { 0.5 + 0.4 * sigmoid(confidence) } else { 0.5 - 0.01 * f64::from(rank) }
    });
    let top = scores.zip(0..).map(|(score, entry)| Candidate { entry, subject: entry, score });
    Evidence { top: top.collect(), ..Evidence::default() }
}

impl World {
    fn draw(&self, subjects: u32, seed: u64) -> Labelled {
        let mut rng = seeded(seed, 0);
        let mut labelled = Labelled { examples: Vec::new(), held_out: Vec::new() };
        for group in 0..subjects {
            let [seen, hidden] = [(); 2].map(|()| rng.sample::<f64, _>(StandardNormal));
            let stranger = rng.random_bool(self.strangers);
            for _ in 0..rng.random_range(1..=self.most_probes) {
                let noise = 0.7 * (seen + rng.sample::<f64, _>(StandardNormal));
                let confidence = noise + if stranger { -2.0 } else { self.ease };
                let right = rng.random_bool(sigmoid(3.0 + 2.5 * confidence + self.hidden * hidden));
                let truth =
                    if stranger { Truth::Stranger } else { Truth::Mated(u32::from(!right)) };
                labelled.push(confidence, truth, group, None);
            }
        }
        labelled
    }
}

impl Labelled {
    fn push(&mut self, confidence: f64, truth: Truth, group: u32, removed_mate: Option<u32>) {
        self.examples.push(Example {
            evidence: search(confidence),
            truth,
            group,
            fold: 0,
            weight: 1.0,
            removed_mate,
        });
        self.held_out.push(Assessment::of_top_hit(confidence));
    }

    /// Adds a simulated stranger for each probe, drawn as real strangers are.
    fn with_simulated(mut self) -> Self {
        let mut rng = seeded(99, 1);
        for row in 0..self.examples.len() {
            self.push(
                rng.sample::<f64, _>(StandardNormal) - 2.0,
                Truth::Stranger,
                self.examples[row].group,
                Some(0),
            );
        }
        self
    }

    fn fit(&self, params: &DecisionParams) -> DecisionRule {
        DecisionRule::fit(&self.examples, &self.held_out, params).unwrap()
    }

    fn rows(&self) -> impl Iterator<Item = (&Example, &Assessment)> {
        self.examples.iter().zip(&self.held_out)
    }
}
