//! Repair of an input that is no face: a 1-D signal whose two ends were marked wrongly.
#![allow(clippy::unwrap_used)]

use rand::RngExt;
use rand_distr::StandardNormal;
use rankcast_core::{
    Assessment, Candidate, Context, Error, Evidence, Example, FailurePredictor, Needs, Result,
    Roster, Training, Truth, seeded,
};
use rankcast_perturb::{
    Gate, GuidedFit, GuidedParams, Judge, ORIGIN, Offset, OffsetSet, Repaired, Retry, from_fn,
    largest_f,
};

const SUBJECTS: usize = 60;
const SAMPLES: usize = 32;

/// Each subject is a sum of waves. A probe is its subject's, shifted and stretched, with noise.
struct Signals {
    roster: Roster,
    waves: Vec<Vec<[f64; 3]>>,
    gallery: Vec<Vec<f64>>,
    error: f64,
}

impl Signals {
    fn new(error: f64) -> Self {
        let mut rng = seeded(1, 0);
        let mut wave = || [rng.random(), rng.random_range(6.0..40.0), rng.random_range(0.0..6.3)];
        let waves = (0..SUBJECTS).map(|_| (0..12).map(|_| wave()).collect()).collect();
        let mut signals =
            Self { roster: Roster::numbered(SUBJECTS), waves, gallery: vec![], error };
        signals.gallery = (0..SUBJECTS).map(|subject| signals.cut(subject, 0.0, 1.0)).collect();
        signals
    }

    fn cut(&self, subject: usize, start: f64, end: f64) -> Vec<f64> {
        let at = |time: f64| -> f64 {
            self.waves[subject].iter().map(|[a, rate, phase]| a * (rate * time + phase).sin()).sum()
        };
        (0..SAMPLES).map(|step| at(start + (end - start) * step as f64 / SAMPLES as f64)).collect()
    }

    fn search(&self, probe: usize, offset: Offset, needs: &Needs) -> Evidence {
        let mut rng = seeded(2, probe as u64);
        let mut normal = || rng.sample::<f64, _>(StandardNormal);
        let (start, end) = (self.error * normal(), 1.0 + self.error * normal());
        let cut = self.cut(probe % SUBJECTS, start + offset[0], end + offset[2]);
        let cut: Vec<f64> = cut.iter().map(|value| value + 0.7 * normal()).collect();
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let cosine =
            |entry: &Vec<f64>| dot(entry, &cut) / (dot(entry, entry) * dot(&cut, &cut)).sqrt();
        Evidence::from_row(
            &self.gallery.iter().map(cosine).collect::<Vec<_>>(),
            &self.roster,
            needs,
        )
    }

    fn first(&self, probe: usize) -> Evidence {
        self.search(probe, ORIGIN, &Needs::full_row(20))
    }

    fn retry(&self) -> impl Retry {
        from_fn(|probe, offset, needs: &Needs| Ok(self.search(probe, offset, needs)))
    }

    /// Fits on 300 probes, and on each again as a stranger.
    fn guided(&self, params: GuidedParams, available: Needs) -> (Vec<Example>, GuidedFit) {
        let example = |index: usize| {
            let (mate, evidence) = ((index % SUBJECTS) as u32, self.first(index % 300));
            let (group, fold, truth) = (mate, mate as usize % 3, Truth::Mated(mate));
            let real = Example { evidence, truth, group, fold, weight: 1.0, removed_mate: None };
            let evidence = real.evidence.without_subject(mate, &self.roster);
            let (truth, removed_mate) = (Truth::Stranger, Some(mate));
            if index < 300 {
                real
            } else {
                Example { evidence, truth, weight: 0.1, removed_mate, ..real }
            }
        };
        let examples: Vec<Example> = (0..600).map(example).collect();
        let probes: Vec<usize> = (0..600).map(|index| index % 300).collect();
        let context = Context::new(&self.roster);
        let training =
            Training { context, available, examples: &examples, traffic: &[], folds: 3, seed: 1 };
        let fit = params.fit(&training, &probes, &self.retry(), &[&TopScore as &dyn Judge; 3]);
        (examples, fit.unwrap())
    }

    /// Rank 1 before and after `repair`, and the mean number of calls.
    fn measure(&self, repair: impl Fn(usize, &Evidence) -> Repaired) -> [f64; 3] {
        let mut sums = [0.0; 3];
        for probe in 1200..1320 {
            let (first, mate) = (self.first(probe), (probe % SUBJECTS) as u32);
            let repaired = repair(probe, &first);
            let before = first.is_correct(mate);
            let after = repaired.assessment.reranked.map_or(before, |hit| hit.subject == mate);
            let counts = [usize::from(before), usize::from(after), repaired.calls];
            (0..3).for_each(|at| sums[at] += counts[at] as f64 / 120.0);
        }
        sums
    }
}

struct TopScore;

impl FailurePredictor for TopScore {
    fn needs(&self) -> Needs {
        Needs::list(2)
    }

    fn assess(&self, _: &Context<'_>, searches: &[Evidence]) -> Result<Vec<Assessment>> {
        let top = |search: &Evidence| search.hit().map_or(-1.0, |hit| hit.score);
        Ok(searches.iter().map(top).map(Assessment::of_top_hit).collect())
    }
}

impl Judge for TopScore {
    fn needs(&self) -> Needs {
        Needs::list(3)
    }

    fn candidates(&self, _: &Context<'_>, search: &Evidence) -> Result<Vec<(Candidate, f64)>> {
        Ok(search.top.iter().take(3).map(|&one| (one, 25.0 * (one.score - 0.62))).collect())
    }
}

#[test]
fn the_guided_search_realigns_a_shifted_signal_with_rows_or_lists() {
    let signals = Signals::new(0.05);
    let context = Context::new(&signals.roster);
    for available in [Needs::full_row(3), Needs::list(3)] {
        let (_, GuidedFit { guided, .. }) = signals.guided(GuidedParams::default(), available);
        let [before, after, calls] = signals.measure(|probe, first| {
            let repaired = guided.repair(&context, &TopScore, &signals.retry(), probe, first);
            assert!(repaired.as_ref().is_ok_and(|repaired| repaired.calls <= 12));
            repaired.unwrap()
        });
        assert!(after > before + 0.15 && calls < 10.0, "{before} to {after} in {calls}");
    }
}

#[test]
fn a_simulated_stranger_is_retried_but_never_meets_its_mate() {
    let signals = Signals::new(0.05);
    let params = GuidedParams { budget: 5, ..GuidedParams::default() };
    let (examples, fit) = signals.guided(params, Needs::full_row(3));
    let strangers = || examples.iter().zip(&fit.held_out).skip(300);
    assert!(strangers().filter(|(_, repaired)| repaired.calls == 5).count() > 200);
    let answers = strangers().filter_map(|(e, r)| Some((r.assessment.reranked?, e.removed_mate?)));
    assert!(answers.clone().count() > 50 && answers.clone().all(|(hit, mate)| hit.subject != mate));

    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let again = pool.install(|| signals.guided(params, Needs::full_row(3)).1);
    assert!(again.guided == fit.guided && again.held_out == fit.held_out);
}

#[test]
fn failed_tries_leave_the_first_search_and_a_broken_matcher_stops_the_run() {
    let signals = Signals::new(0.05);
    let guided = signals.guided(GuidedParams::default(), Needs::list(3)).1.guided;
    let context = Context::new(&signals.roster);
    let repair = |first: &Evidence, error: fn(String) -> Error| {
        let retry = from_fn(|_, _, _: &Needs| Err(error("no".to_owned())));
        guided.repair(&context, &TopScore, &retry, 0, first)
    };
    let list = |scores: [f64; 2]| Evidence::from_list((0..).zip(scores), &signals.roster, 3);
    let kept = repair(&list([0.6, 0.3]), Error::Sample).unwrap();
    assert_eq!((kept.assessment.reranked, kept.offset, kept.calls), (None, ORIGIN, 12));
    let tied = repair(&list([0.6, 0.6]), Error::Sample).unwrap().assessment;
    assert!(tied.reranked.is_none() && tied.confidence < kept.assessment.confidence);
    assert!(repair(&list([0.6, 0.3]), Error::Matcher).is_err());
    assert_eq!(repair(&Evidence::default(), Error::Matcher).unwrap().calls, 1);
}

#[test]
fn the_largest_f_realigns_a_shifted_signal() {
    let signals = Signals::new(0.05);
    let [before, after, calls] =
        signals.measure(|probe, first| largest_f(&signals.retry(), probe, first, 0.05).unwrap());
    assert!(after > before + 0.1, "{before} to {after}");
    assert_eq!(calls.round(), 81.0);
}

#[test]
fn the_gate_retries_only_what_it_doubts() {
    let signals = Signals::new(0.05);
    let gate = Gate { set: OffsetSet::Scale, step: 0.05, threshold: 0.72 };
    let context = Context::new(&signals.roster);
    let [before, after, calls] = signals.measure(|probe, first| {
        gate.repair(&context, &TopScore, &signals.retry(), probe, first).unwrap()
    });
    assert!(after > before + 0.1, "{before} to {after}");
    assert!(calls > 2.0 && calls < 6.5, "{calls}");
}
