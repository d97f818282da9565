use rankcast_metrics::Reliability;
use rayon::prelude::*;

use super::*;
use crate::{Decision, Guard};

const CLOSED: DecisionParams = DecisionParams {
    max_error: 0.05,
    confidence: 0.95,
    max_fpir: 0.05,
    closed_set: true,
    stranger_share: None,
};

fn decide(rule: &DecisionRule, confidence: f64) -> Decision {
    rule.decide(&search(confidence), &Assessment::of_top_hit(confidence)).decision
}

/// A world's true rates, from a sample so large that its own error does not matter.
struct Population {
    /// By falling confidence, with the running counts of wrong hits and of strangers.
    rows: Vec<(f64, [f64; 2])>,
}

impl Population {
    fn of(world: &World) -> Self {
        let all = world.draw(60_000, u64::MAX);
        let flags = |e: &Example| [!e.is_correct(), e.truth == Truth::Stranger].map(f64::from);
        let mut rows: Vec<_> =
            all.rows().map(|(example, seen)| (seen.confidence, flags(example))).collect();
        rows.sort_by(|a, b| b.0.total_cmp(&a.0));
        (1..rows.len())
            .for_each(|at| rows[at].1 = [0, 1].map(|kind| rows[at].1[kind] + rows[at - 1].1[kind]));
        Self { rows }
    }

    /// The share accepted, the error among those, and FPIR.
    fn rates(&self, rule: &DecisionRule) -> [f64; 3] {
        let accepted = self.rows.partition_point(|row| decide(rule, row.0) == Decision::Accept);
        let Some(&(_, [wrong, strangers])) = self.rows[..accepted].last() else { return [0.0; 3] };
        let all = self.rows[self.rows.len() - 1].1[1].max(1.0);
        [accepted as f64 / self.rows.len() as f64, wrong / accepted as f64, strangers / all]
    }
}

/// The share of fits that break either limit, and the mean share accepted.
fn simulate(world: World, subjects: u32, fits: u32, params: &DecisionParams) -> [f64; 2] {
    let population = Population::of(&world);
    let fit = |seed| population.rates(&world.draw(subjects, u64::from(seed)).fit(params));
    let rates: Vec<[f64; 3]> = (0..fits).into_par_iter().map(fit).collect();
    let broken = rates
        .iter()
        .filter(|&&[_, error, fpir]| error > params.max_error || fpir > params.max_fpir);
    let found = [broken.count() as f64, rates.iter().map(|rates| rates[0]).sum()]
        .map(|sum| sum / f64::from(fits));
    println!(
        "{fits} fits on {subjects} subjects: {:.1}% break the guarantee, {:.1}% accepted",
        100.0 * found[0],
        100.0 * found[1]
    );
    found
}

#[test]
fn the_guarantee_holds_in_a_thousand_fits_on_correlated_probes() {
    let [broken, accepted] = simulate(World { ease: 0.4, ..WORLD }, 400, 1000, &CLOSED);
    assert!(broken <= 0.05 && accepted > 0.55);
}

#[test]
fn the_guarantee_holds_where_a_subject_fails_as_a_whole() {
    let [broken, accepted] = simulate(World { hidden: 6.0, ease: 3.0, ..WORLD }, 300, 300, &CLOSED);
    assert!(broken <= 0.05 && accepted > 0.1);
}

#[test]
fn both_limits_hold_together_with_real_strangers() {
    let params = DecisionParams { max_error: 0.1, ..DecisionParams::default() };
    let world = World { strangers: 0.4, most_probes: 3, ..WORLD };
    let [broken, accepted] = simulate(world, 400, 300, &params);
    assert!(broken <= 0.05 && accepted > 0.25);
    let labelled = world.draw(400, 1);
    assert!(!params.needs_simulated_strangers(&labelled.examples));
    let rule = labelled.fit(&params);
    assert_eq!(rule.guarantee().guard, Guard::Guaranteed);
    assert_eq!(
        [-3.0, -0.7, 2.0].map(|x| decide(&rule, x)),
        [Decision::Unknown, Decision::Review, Decision::Accept]
    );
}

#[test]
fn simulated_strangers_are_held_to_half_the_rate_and_called_an_estimate() {
    let params = DecisionParams::default();
    let mated = WORLD.draw(1000, 2);
    assert!(params.needs_simulated_strangers(&mated.examples));
    assert_eq!(mated.fit(&params).guarantee().guard, Guard::TooFew);
    let rule = mated.with_simulated().fit(&params);
    let [_, _, fpir] = Population::of(&World { strangers: 0.5, ..WORLD }).rates(&rule);
    assert!((0.018..0.032).contains(&fpir), "{fpir}");
    assert!(rule.guarantee().sentence().contains("An estimated 5% or less of strangers"));
    assert_eq!(decide(&rule, -5.0), Decision::Review, "no stranger is expected");
}

#[test]
fn a_stated_share_of_strangers_calibrates_for_it() {
    let params = DecisionParams { stranger_share: Some(0.4), ..DecisionParams::default() };
    let mut labelled = WORLD.draw(1000, 3).with_simulated();
    let rule = labelled.fit(&params);
    let traffic = World { strangers: 0.4, ..WORLD }.draw(3000, 4);
    let answers =
        traffic.rows().map(|(e, seen)| (rule.decide(&e.evidence, seen).p_correct, e.is_correct()));
    assert!(Reliability::of(answers).unwrap().ece < 0.02);
    assert!(rule.guarantee().simulated_share && decide(&rule, -3.0) == Decision::Unknown);
    params.weigh(&mut labelled.examples);
    let [first, last] = [0, labelled.examples.len() - 1].map(|row| labelled.examples[row].weight);
    assert!((first - 0.6).abs() < 1e-12 && (last - 0.4).abs() < 1e-12);
}

#[test]
fn too_few_subjects_accept_nothing_and_say_what_would_do() {
    let world = World { ease: 1.0, ..WORLD };
    let rule = world.draw(25, 5).fit(&CLOSED);
    let guarantee = rule.guarantee();
    assert!(guarantee.accepted.is_none() && decide(&rule, 9.0) == Decision::Review);
    assert!(guarantee.sentence().starts_with("Nothing is accepted: 25 labelled subjects"));
    let offered = DecisionParams { max_error: guarantee.certifiable.unwrap(), ..CLOSED };
    assert!(world.draw(25, 5).fit(&offered).guarantee().accepted.is_some());
    let advised = 25 + guarantee.more_subjects.unwrap() as u32;
    let certified = |subjects| {
        (0..40)
            .filter(|&seed| world.draw(subjects, seed).fit(&CLOSED).guarantee().accepted.is_some())
            .count()
    };
    assert!(certified(advised / 2) < 5 && certified(advised * 3 / 2) > 20, "{advised}");
}

#[test]
fn a_frequent_visitor_does_not_make_up_for_subjects() {
    let mut labelled = WORLD.draw(30, 6);
    (0..5000).for_each(|_| labelled.push(2.0, Truth::Mated(0), 1000, None));
    assert_eq!(labelled.fit(&CLOSED).guarantee().accepted, None);
}

#[test]
fn a_tie_or_an_empty_list_is_never_accepted() {
    let rule = WORLD.draw(400, 7).fit(&CLOSED);
    let mut tied = search(5.0);
    tied.top[1].score = tied.top[0].score;
    assert_eq!(decide(&rule, 5.0), Decision::Accept);
    for evidence in [tied, Evidence::default()] {
        let verdict = rule.decide(&evidence, &Assessment::of_top_hit(5.0));
        assert_eq!((verdict.p_correct, verdict.decision), (0.0, Decision::Review));
    }
}

#[test]
fn values_out_of_range_are_refused() {
    for bad in [f64::NAN, -0.1, 1.0, 5.0] {
        let all = [
            DecisionParams { max_error: bad, ..CLOSED },
            DecisionParams { confidence: bad, ..CLOSED },
            DecisionParams { max_fpir: bad, ..CLOSED },
            DecisionParams { stranger_share: Some(bad), ..CLOSED },
        ];
        assert!(all.iter().all(|params| params.check().is_err()));
    }
    assert!(DecisionRule::fit(&[], &[], &CLOSED).is_err());
}
