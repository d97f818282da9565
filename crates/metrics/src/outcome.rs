//! What became of one labelled search.

use rankcast_core::{Evidence, Roster, Truth};
use serde::Serialize;

/// The few numbers of a search that every 1:N measure is made from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Outcome {
    /// Who the probe was. Unlabelled probes enter no measure.
    pub truth: Truth,
    /// The same number for every probe of one subject.
    pub group: u32,
    /// One more than the number of impostor subjects that score at least as high as the mate.
    /// `None` if there is no mate, its comparison failed, or it lies past the end of the list.
    pub rank: Option<u32>,
    /// The number of ranks that the evidence reaches: every subject, or those in a cut list.
    pub reach: u32,
    /// The score of the mate's best template, where it is known.
    pub mate_score: Option<f64>,
    /// The best score, unless the probe has none.
    pub top_score: Option<f64>,
    /// Whether every comparison with the mate is known to have failed.
    pub mate_failed: bool,
    /// The mean, over the mate's templates, of the precision at each one's place in the list of
    /// templates. A failed or unlisted template adds 0.
    pub average_precision: f64,
    /// The share of the known impostor scores that the mate beats, a tie counting half.
    pub standing: Option<f32>,
}

impl Outcome {
    /// Reads the full row if there is one, else the list.
    ///
    /// A tie with an impostor that runs to the end of a cut list may go on beyond it, so the mate
    /// then has no rank. A mate that is last on its own keeps its rank: to rule out an unseen tie
    /// there too, search one subject deeper than the CMC is to go.
    pub fn of(evidence: &Evidence, truth: Truth, group: u32, roster: &Roster) -> Self {
        let whole = evidence.row.is_some() || evidence.top.len() + evidence.failed >= roster.len();
        let reach = if whole {
            roster.subject_count()
        } else if roster.subject_count() == roster.len() {
            evidence.top.len()
        } else {
            evidence.subjects().len()
        };
        let mut outcome = Self {
            truth,
            group,
            rank: None,
            reach: reach as u32,
            mate_score: None,
            top_score: evidence.hit().map(|hit| hit.score),
            mate_failed: false,
            average_precision: 0.0,
            standing: None,
        };
        let Some(mate) = truth.mate() else { return outcome };
        if let Some(row) = &evidence.row {
            let scores = roster.subject_of().iter().copied().zip(row.iter().copied());
            outcome.place(scores.filter(|(_, score)| score.is_finite()), mate, roster, None);
        } else {
            let cut = evidence.top.last().filter(|_| !whole).map(|last| last.score);
            outcome.place(evidence.top.iter().map(|c| (c.subject, c.score)), mate, roster, cut);
        }
        outcome.mate_failed = outcome.mate_score.is_none() && (whole || evidence.top.is_empty());
        outcome
    }

    /// Whether the mate is among the first `rank` subjects.
    pub fn is_within(&self, rank: usize) -> bool {
        self.rank.is_some_and(|own| own as usize <= rank)
    }

    /// Places the mate among `(subject, score)` pairs; `cut` is the last score of a cut list.
    fn place(
        &mut self,
        scores: impl Iterator<Item = (u32, f64)> + Clone,
        mate: u32,
        roster: &Roster,
        cut: Option<f64>,
    ) {
        let mut own: Vec<f64> = scores.clone().filter(|s| s.0 == mate).map(|s| s.1).collect();
        own.sort_unstable_by(|a, b| b.total_cmp(a));
        let Some(&best) = own.first() else { return };
        // `ahead[i]` counts the impostors that come just before the mate's template `i`.
        let mut ahead = vec![0usize; own.len() + 1];
        let (mut rivals, mut tied) = (Vec::new(), 0usize);
        for (subject, score) in scores.filter(|s| s.0 != mate) {
            ahead[own.partition_point(|&template| template > score)] += 1;
            if score >= best {
                rivals.push(subject);
                tied += usize::from(score == best);
            }
        }
        let impostors: usize = ahead.iter().sum();
        let beaten = (impostors - rivals.len()) as f32 + tied as f32 / 2.0;
        self.standing = (impostors > 0).then(|| beaten / impostors as f32);
        self.mate_score = Some(best);
        if tied > 0 && cut == Some(best) {
            return;
        }
        rivals.sort_unstable();
        rivals.dedup();
        self.rank = Some(rivals.len() as u32 + 1);
        let mut passed = 0;
        let precisions = (1..=own.len()).map(|found| {
            passed += ahead[found - 1];
            found as f64 / (found + passed) as f64
        });
        self.average_precision =
            precisions.sum::<f64>() / roster.entries_of(mate).len().max(1) as f64;
    }
}

/// How many searches there were of each kind.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Every probe, labelled or not.
    pub probes: usize,
    /// Probes whose subject is enrolled.
    pub mated: usize,
    /// Probes whose subject is not enrolled.
    pub non_mated: usize,
    /// Probes with no label.
    pub unlabelled: usize,
    /// Mated probes whose comparison with the mate failed. Each is a miss.
    pub failed_mates: usize,
    /// Probes with no score at all. They stay in every denominator.
    pub without_score: usize,
}

impl Counts {
    /// Counts the outcomes.
    pub fn of(outcomes: &[Outcome]) -> Self {
        let count = |test: fn(&Outcome) -> bool| outcomes.iter().filter(|o| test(o)).count();
        Self {
            probes: outcomes.len(),
            mated: count(|o| o.truth.mate().is_some()),
            non_mated: count(|o| o.truth == Truth::Stranger),
            unlabelled: count(|o| o.truth == Truth::Unlabelled),
            failed_mates: count(|o| o.mate_failed),
            without_score: count(|o| o.top_score.is_none()),
        }
    }
}

/// Whether mates score worse than impostors: the sign of distances read as similarities.
///
/// True when the mean [standing](Outcome::standing) is three standard errors under chance, or is
/// at most 0.1 over two probes or more.
pub fn mates_score_worse(outcomes: &[Outcome]) -> bool {
    let standings = outcomes.iter().filter_map(|outcome| outcome.standing.map(f64::from));
    let count = standings.clone().count() as f64;
    let mean = standings.sum::<f64>() / count;
    count >= 2.0 && (mean <= 0.1 || mean < 0.5 - 3.0 * 0.5 / count.sqrt())
}
