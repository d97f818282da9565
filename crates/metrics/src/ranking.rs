//! How well a confidence orders right answers before wrong ones.

use serde::Serialize;

/// The most points in a curve for plotting.
const PLOT_POINTS: usize = 500;

/// Answers of equal confidence.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Tie {
    pub confidence: f64,
    pub count: usize,
    pub correct: usize,
}

/// What a threshold on the confidence keeps: a cell of Wang and Ji's Table 5.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Kept {
    /// How many answers pass.
    pub count: usize,
    /// Their share of all answers.
    pub coverage: f64,
    /// The share of them that is right, unless none passes.
    pub accuracy: Option<f64>,
    /// The share of the right answers that passes (the paper's P), unless there is none.
    pub correct_kept: Option<f64>,
    /// The share of the wrong answers that passes, unless there is none.
    pub wrong_kept: Option<f64>,
}

/// Answers sorted by confidence. Every measure is the mean over all orders of tied answers.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ranking {
    /// Most confident first.
    pub(crate) ties: Vec<Tie>,
    pub(crate) count: usize,
    correct: usize,
}

impl Ranking {
    /// Sorts `(confidence, correct)` pairs. A NaN confidence comes last.
    pub fn new(answers: impl IntoIterator<Item = (f64, bool)>) -> Self {
        let mut answers: Vec<_> = answers
            .into_iter()
            .map(|(value, right)| (value.max(f64::NEG_INFINITY), right))
            .collect();
        answers.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let tie = |run: &[(f64, bool)]| Tie {
            confidence: run[0].0,
            count: run.len(),
            correct: run.iter().filter(|answer| answer.1).count(),
        };
        let ties: Vec<Tie> = answers.chunk_by(|a, b| a.0 == b.0).map(tie).collect();
        Self { count: answers.len(), correct: ties.iter().map(|tie| tie.correct).sum(), ties }
    }

    /// The share of all answers that is right, unless there is none.
    pub fn accuracy(&self) -> Option<f64> {
        share(self.correct, self.count)
    }

    /// The chance that a right answer is more confident than a wrong one, a tie counting half.
    /// `None` unless there are both.
    pub fn auc(&self) -> Option<f64> {
        let (mut above, mut wins) = (0.0, 0.0);
        for tie in &self.ties {
            wins += (tie.count - tie.correct) as f64 * (above + tie.correct as f64 / 2.0);
            above += tie.correct as f64;
        }
        let pairs = self.correct as f64 * (self.count - self.correct) as f64;
        (pairs > 0.0).then(|| wins / pairs)
    }

    /// The area under the risk-coverage curve: the mean, over i = 1..n, of the error among the i
    /// most confident answers. `None` without an answer.
    pub fn aurc(&self) -> Option<f64> {
        (self.count > 0).then(|| self.risks().sum::<f64>() / self.count as f64)
    }

    /// [`aurc`](Self::aurc) less that of a perfect order. Lower is better, and 0 is the least.
    pub fn excess_aurc(&self) -> Option<f64> {
        let perfect = (self.correct + 1..=self.count).map(|i| (i - self.correct) as f64 / i as f64);
        Some((self.aurc()? - perfect.sum::<f64>() / self.count as f64).max(0.0))
    }

    /// Points `[coverage, error among those kept]`, thinned for plotting.
    pub fn risk_coverage(&self) -> Vec<[f64; 2]> {
        let point = |(index, risk)| [(index + 1) as f64 / self.count as f64, risk];
        spread(self.risks().enumerate().map(point), self.count)
    }

    /// The predictor's ROC from `[0, 0]` to `[1, 1]`, thinned for plotting: points `[share of
    /// wrong answers kept, share of right answers kept]`. Empty unless there are both.
    pub fn roc(&self) -> Vec<[f64; 2]> {
        let (mut count, mut correct) = (0, 0);
        let points = self.ties.iter().filter_map(|tie| {
            (count, correct) = (count + tie.count, correct + tie.correct);
            let kept = self.summarise(count, correct);
            Some([kept.wrong_kept?, kept.correct_kept?])
        });
        let start = self.auc().map(|_| [0.0, 0.0]);
        spread(start.into_iter().chain(points), self.ties.len() + 1)
    }

    /// The threshold of Table 5: it keeps the fewest answers that hold at least `share` (P) of the
    /// right ones, and lies midway to the next confidence. `None` without a right answer.
    pub fn threshold_keeping(&self, share: f64) -> Option<f64> {
        let wanted = (share.min(1.0) * self.correct as f64 * (1.0 - 1e-12)).ceil().max(1.0);
        let mut correct = 0;
        let last = self.ties.iter().position(|tie| {
            correct += tie.correct;
            correct as f64 >= wanted
        })?;
        let kept = self.ties[last].confidence;
        let midway = |next: &Tie| (kept / 2.0 + next.confidence / 2.0).min(kept.next_down());
        Some(self.ties.get(last + 1).map_or(f64::MIN, midway))
    }

    /// What is kept of the answers whose confidence is greater than `threshold`.
    pub fn kept_above(&self, threshold: f64) -> Kept {
        let kept = self.ties.iter().take_while(|tie| tie.confidence > threshold);
        let (count, correct) =
            kept.fold((0, 0), |sum, tie| (sum.0 + tie.count, sum.1 + tie.correct));
        self.summarise(count, correct)
    }

    fn summarise(&self, count: usize, correct: usize) -> Kept {
        Kept {
            count,
            coverage: share(count, self.count).unwrap_or(0.0),
            accuracy: share(correct, count),
            correct_kept: share(correct, self.correct),
            wrong_kept: share(count - correct, self.count - self.correct),
        }
    }

    /// Each answer's confidence and its chance of being right, given only its place in the order.
    pub(crate) fn places(&self) -> impl Iterator<Item = (f64, f64)> {
        self.ties.iter().flat_map(|tie| {
            std::iter::repeat_n((tie.confidence, tie.correct as f64 / tie.count as f64), tie.count)
        })
    }

    fn risks(&self) -> impl Iterator<Item = f64> {
        let mut errors = 0.0;
        self.places().enumerate().map(move |(index, (_, right))| {
            errors += 1.0 - right;
            errors / (index + 1) as f64
        })
    }
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// Evenly spaced points of the `count` given, with the first and the last.
fn spread(points: impl Iterator<Item = [f64; 2]>, count: usize) -> Vec<[f64; 2]> {
    let step = count.div_ceil(PLOT_POINTS).max(1);
    let shown = points.enumerate().filter(|(index, _)| index % step == 0 || index + 1 == count);
    shown.map(|(_, point)| point).collect()
}
