//! Fitting, with every labelled probe described by opinions that never saw its subject.

use std::collections::BTreeMap;
use std::sync::Arc;

use rankcast_core::{Assessment, Error, Example, Fitted, Needs, Result, Trainer, Training, survey};
use rayon::prelude::*;

use crate::Trust;
use crate::choice::{ChoiceFit, Lesson};
use crate::guess::guess_subjects;
use crate::opinion::{Frame, Opinions};
use crate::shortlist::Shortlist;
use crate::traffic::{Visit, shares, visits};

/// The subjects of a list that are read.
const DEPTH: usize = 50;
/// The largest gallery whose full rows are read.
const MOST_FOR_ROWS: usize = 8192;
/// The largest gallery whose entries are all scored against each other.
const MOST_FOR_PAIRS: usize = 4096;
/// The most labelled probes that the weights of the opinions are fitted to.
const MOST_LESSONS: usize = 20_000;
/// Re-ranking must gain this many standard errors on held-out labels.
const RERANK_EVIDENCE: f64 = 1.645;

/// The parameters of [`Trust`]. There is nothing to tune.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TrustParams {
    /// Answer with the most probable subject, if held-out labels show that to be right more often
    /// than the matcher's top hit.
    pub rerank: bool,
}

impl TrustParams {
    /// As [`Trainer::fit`], and also gives the model of each fold: the one that made that fold's
    /// [`Fitted::held_out`] assessments.
    pub fn fit_with_folds(&self, training: &Training<'_>) -> Result<(Fitted<Trust>, Vec<Trust>)> {
        if training.folds < 2 || training.examples.iter().any(|e| e.fold >= training.folds) {
            return Err(Error::parameter("folds", "must be at least 2, and hold every example"));
        }
        let needs = self.needs(&training.available, training.context.roster.len())?;
        let labelled = visits(training, &[]);
        let frame = Arc::new(Frame::new(training, needs, &labelled)?);
        let from_labels = self.fit_to(training, &frame, &labelled)?;
        if training.traffic.is_empty() {
            return Ok(from_labels);
        }
        let guesses = guess_subjects(&from_labels.0.predictor, training)?;
        self.fit_to(training, &frame, &visits(training, &guesses))
    }

    fn fit_to(
        &self,
        training: &Training<'_>,
        frame: &Arc<Frame>,
        visits: &[Visit<'_>],
    ) -> Result<(Fitted<Trust>, Vec<Trust>)> {
        let (context, examples) = (&training.context, training.examples);
        let learn = |without: Option<usize>| {
            let seen = visits.iter().filter(|visit| without.is_none() || visit.fold != without);
            Opinions::fit(frame.clone(), context, &seen.copied().collect::<Vec<_>>())
        };
        let (opinions, by_fold) = rayon::join(
            || learn(None),
            || (0..training.folds).into_par_iter().map(Some).map(learn).collect::<Result<Vec<_>>>(),
        );
        let (opinions, by_fold) = (opinions?, by_fold?);
        let describe =
            |example: &Example| by_fold[example.fold].shortlist(context, &example.evidence);
        let shortlists = examples.par_iter().map(describe).collect::<Result<Vec<_>>>()?;

        let plain: Vec<_> =
            shortlists.iter().map(|list| list.without_pairs().unwrap_or_default()).collect();
        let has_pairs = plain.iter().any(|list| !list.candidates.is_empty());
        let plain = has_pairs.then(|| lessons(examples, &plain)).transpose()?;
        let lessons = lessons(examples, &shortlists)?;
        let choice = ChoiceFit::new(&lessons, None)?;
        let with_newcomers = choice.with_newcomers(&lessons, training.seed)?;
        let without_pairs =
            plain.map(|plain| choice.with_newcomers(&plain, training.seed)).transpose()?;
        let model = |opinions, choice| Trust {
            opinions,
            choice,
            with_newcomers: with_newcomers.clone(),
            without_pairs: without_pairs.clone(),
            reranks: false,
        };
        let fold_model = |(fold, opinions)| Ok(model(opinions, choice.without(fold)?));
        let mut folds =
            by_fold.into_par_iter().enumerate().map(fold_model).collect::<Result<Vec<_>>>()?;

        let assess = |rerank: bool| -> Vec<Assessment> {
            let judge = |(example, shortlist): (&Example, _)| {
                folds[example.fold].judge(context, &example.evidence, shortlist, rerank)
            };
            examples.par_iter().zip(&shortlists).map(judge).collect()
        };
        let reranked = self.rerank.then(|| assess(true)).filter(|found| gains(examples, found));
        let reranks = reranked.is_some();
        let held_out = reranked.unwrap_or_else(|| assess(false));
        folds.iter_mut().for_each(|fold| fold.reranks = reranks);
        let predictor = Trust { reranks, ..model(opinions, choice.whole()) };
        Ok((Fitted { predictor, held_out }, folds))
    }
}

impl Trainer for TrustParams {
    type Predictor = Trust;

    /// Vectors say all that rows would, at a cost that does not grow with the gallery. Without
    /// them it reads the rows of up to 8,192 entries and, to fit, the scores between up to 4,096.
    fn needs(&self, offered: &Needs, entries: usize) -> Result<Needs> {
        Needs::list(1).check(offered)?;
        let vectors = offered.vectors;
        let row = !vectors && offered.row && entries <= MOST_FOR_ROWS;
        let pairs = row && entries <= MOST_FOR_PAIRS;
        let wish = Needs { vectors, row, pairs, stats: !vectors && !row, ..Needs::list(DEPTH) };
        Ok(wish.within(*offered))
    }

    fn fit(&self, training: &Training<'_>) -> Result<Fitted<Trust>> {
        Ok(self.fit_with_folds(training)?.0)
    }
}

/// The examples that count, with frequent visitors weighted down.
fn lessons<'a>(examples: &[Example], shortlists: &'a [Shortlist]) -> Result<Vec<Lesson<'a>>> {
    let counts = |(example, shortlist): &(&Example, &Shortlist)| {
        example.weight > 0.0 && !shortlist.candidates.is_empty()
    };
    let counted: Vec<_> = examples.iter().zip(shortlists).filter(counts).collect();
    if counted.is_empty() {
        return Err(Error::Data("there is no labelled probe to learn from".to_owned()));
    }
    let chosen = survey(counted.len(), MOST_LESSONS).map(|at| counted[at]);
    let shares = shares(chosen.clone().map(|(example, _)| example.group));
    let lesson = |(example, shortlist): (&Example, _)| Lesson {
        shortlist,
        mate: example.truth.mate(),
        weight: example.weight * shares[&example.group],
        fold: example.fold,
    };
    Ok(chosen.map(lesson).collect())
}

/// A one-sided test that the answers are right more often than the top hits, with each subject as
/// one observation.
fn gains(examples: &[Example], answers: &[Assessment]) -> bool {
    let mut by_subject: BTreeMap<u32, f64> = BTreeMap::new();
    for (example, answer) in examples.iter().zip(answers) {
        let gain = f64::from(example.agrees_with(answer)) - f64::from(example.is_correct());
        *by_subject.entry(example.group).or_default() += example.weight * gain;
    }
    is_significant(by_subject.values().copied().filter(|&gain| gain != 0.0))
}

/// Whether gains add up to more than chance. The smallest is taken off as a correction for
/// continuity, without which three wins and no loss would pass.
fn is_significant(gains: impl Iterator<Item = f64> + Clone) -> bool {
    let error = gains.clone().map(|gain| gain * gain).sum::<f64>().sqrt();
    let step = gains.clone().map(f64::abs).fold(f64::INFINITY, f64::min);
    gains.sum::<f64>() - step > RERANK_EVIDENCE * error
}

#[cfg(test)]
mod tests {
    use std::iter::repeat_n;

    use super::*;

    #[test]
    fn a_gain_needs_the_wins_of_the_exact_sign_test_or_one_more() {
        // The fewest wins with scipy.stats.binomtest(wins, wins + losses, alternative="greater")
        // under 5%.
        for (losses, fewest) in [(0, 5), (1, 7), (2, 9), (5, 13), (10, 20)] {
            let passes =
                |&wins: &usize| is_significant(repeat_n(1.0, wins).chain(repeat_n(-1.0, losses)));
            let found = (0..50).find(passes).unwrap();
            assert!((fewest..=fewest + 1).contains(&found), "{losses}: {found}");
        }
    }
}
