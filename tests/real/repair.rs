//! Repair on MUCT by PCA: fitted on half of the subjects, and measured on the others.

use std::collections::BTreeSet;

use rand::RngExt;
use rand_distr::StandardNormal;
use rankcast::perturb::{ORIGIN, Strategy, WANG_JI_STEP, largest_f};
use rankcast::{
    Data, Decision, FitParams, Gallery, GallerySamples, Locator, Model, Needs, Prediction,
    Registry, RepairParams, SampleSource, Watch,
};
use rankcast_core::seeded;
use rankcast_tests::real::{load, muct, path};
use rayon::prelude::*;

/// MUCT's probes, each with its eyes as `mark` gives them.
fn probes(
    set: Option<&str>,
    gallery: &Gallery,
    mark: impl Fn(usize, SampleSource) -> SampleSource,
) -> Data {
    let manifest = muct(None, &[]).dataset.unwrap();
    let all = rankcast::io::read_samples(&manifest, None).unwrap().value;
    let sets = all.labels.column("set").unwrap();
    let chosen = |&row: &usize| set.map_or(sets.get(row) != "gallery", |set| sets.get(row) == set);
    let rows: Vec<usize> = (0..sets.len()).filter(chosen).collect();
    let sources: Vec<_> = rows.iter().map(|&row| mark(row, all.sources[row].clone())).collect();
    Data::from_samples(gallery, &sources, all.labels.select(&rows), &Watch::default()).unwrap()
}

/// All probes, with radial Gaussian noise of this share of the eye distance on each eye.
fn noisy(gallery: &Gallery, sigma: f64) -> Data {
    probes(None, gallery, |row, source| {
        let mut rng = seeded(1, row as u64);
        let noise = ORIGIN.map(|_| sigma / 2f64.sqrt() * rng.sample::<f64, _>(StandardNormal));
        SampleSource { eyes: source.eyes.map(|eyes| eyes.shifted(noise)), ..source }
    })
}

fn gallery() -> Gallery {
    muct(None, &[]).load_gallery(&Registry::default(), &Watch::default()).unwrap()
}

/// The probes of the subjects with an even number, and those of the others.
fn halves(data: &Data) -> [Data; 2] {
    let number = |probe| data.probes().subject(probe).unwrap().parse::<usize>().unwrap();
    [0, 1].map(|parity| {
        data.select(&Vec::from_iter((0..data.len()).filter(|&probe| number(probe) % 2 == parity)))
    })
}

fn fit(data: &Data, strategy: Option<Strategy>) -> Model {
    let repair = strategy.map(|strategy| RepairParams { strategy, ..RepairParams::default() });
    rankcast::fit(data, &FitParams { repair, rerank: repair.is_none(), ..FitParams::default() })
        .unwrap()
        .0
}

/// Predictions, each with its probe's true subject.
struct Answers(Vec<(Prediction, Option<String>)>);

impl Answers {
    fn of(model: &Model, data: &Data) -> Self {
        let truth = (0..data.len()).map(|probe| data.probes().subject(probe).map(str::to_owned));
        Self(model.predict(data).unwrap().0.into_iter().zip(truth).collect())
    }

    fn mean(&self, value: impl Fn(&Prediction) -> f64) -> f64 {
        self.0.iter().map(|(answer, _)| value(answer)).sum::<f64>() / self.0.len() as f64
    }

    /// The number of probes that were right or wrong `before` repair, and `after` it.
    fn count(&self, before: bool, after: bool) -> usize {
        let original = |answer: &Prediction| answer.repair.clone()?.original_subject;
        let holds = |(answer, truth): &&(Prediction, Option<String>)| {
            (original(answer) == *truth, answer.subject == *truth) == (before, after)
        };
        self.0.iter().filter(holds).count()
    }

    fn before(&self) -> f64 {
        (self.count(true, true) + self.count(true, false)) as f64 / self.0.len() as f64
    }

    fn rank1(&self) -> f64 {
        (self.count(true, true) + self.count(false, true)) as f64 / self.0.len() as f64
    }

    fn calls(&self) -> f64 {
        self.mean(|answer| answer.repair.as_ref().unwrap().calls as f64)
    }

    fn accepted(&self) -> f64 {
        self.mean(|answer| f64::from(answer.decision == Decision::Accept))
    }

    fn wrong_among_accepted(&self) -> f64 {
        let accepted = self.0.iter().filter(|(answer, _)| answer.decision == Decision::Accept);
        let wrong = accepted.clone().filter(|(answer, truth)| answer.subject != *truth);
        wrong.count() as f64 / accepted.count().max(1) as f64
    }
}

/// Rank 1 before and after Wang and Ji's search, which learns nothing.
fn eighty_one_pairs(data: &Data) -> [f64; 2] {
    let all = Vec::from_iter(0..data.len());
    let first = data.evidence(&all, &Needs::full_row(2)).unwrap();
    let right = |probe: usize| {
        let mate = data.truth(probe).mate().unwrap();
        let answer = largest_f(data, probe, &first[probe], WANG_JI_STEP).unwrap().assessment;
        [first[probe].is_correct(mate), answer.is_right(&first[probe], data.truth(probe))]
    };
    let right: Vec<[bool; 2]> = all.into_par_iter().map(right).collect();
    [0, 1].map(|when| right.iter().filter(|one| one[when]).count() as f64 / data.len() as f64)
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn the_guided_search_repairs_noisy_eyes() {
    let gallery = gallery();
    for (sigma, least, most_calls) in [(0.0, 0.80, 8.0), (0.04, 0.77, 10.0), (0.08, 0.66, 14.0)] {
        let [train, test] = halves(&noisy(&gallery, sigma));
        let reranked = Answers::of(&fit(&train, None), &test).rank1();
        let guided = Answers::of(&fit(&train, Some(Strategy::Guided)), &test);
        let (rank1, calls, mean_p) =
            (guided.rank1(), guided.calls(), guided.mean(|one| one.p_correct));
        let (fixed, broken) = (guided.count(false, true), guided.count(true, false));
        let (accepted, wrong) = (guided.accepted(), guided.wrong_among_accepted());
        println!(
            "noise {sigma}, {} probes: matcher {:.3}, re-ranked {reranked:.3}, guided {rank1:.3} in {calls:.1} \
             calls; fixed {fixed}, broken {broken}; mean p {mean_p:.3}; accepted {accepted:.3}, of which wrong {wrong:.3}",
            test.len(),
            guided.before()
        );
        assert!(rank1 >= least && rank1 > reranked && calls <= most_calls && fixed >= 8 * broken);
        assert!((mean_p - rank1).abs() < 0.04 && wrong <= 0.05);
    }
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn strangers_stay_out_after_repair() {
    // Half of the subjects that are measured on never enrol, nor does the matcher train on them.
    let all = muct(None, &[]).load_gallery_samples(&Watch::default()).unwrap();
    let is_stranger = |name: &str| name.parse::<usize>().unwrap() % 4 == 1;
    let name = |entry: usize| all.roster.subject_name(all.roster.subject_of()[entry]);
    let samples = all
        .select(&Vec::from_iter((0..all.roster.len()).filter(|&entry| !is_stranger(name(entry)))));
    let matcher = Registry::default().train("pca", &samples.usable(), &Default::default()).unwrap();
    let gallery = Gallery::enrol(&matcher, &samples, &Watch::default()).unwrap();
    let [train, test] = halves(&noisy(&gallery, 0.04));
    let answers = Answers::of(&fit(&train, Some(Strategy::Guided)), &test).0.into_iter();
    let (strangers, mated) = answers.partition(|(_, truth)| is_stranger(truth.as_ref().unwrap()));
    let (strangers, mated) = (Answers(strangers), Answers(mated));
    let people: BTreeSet<_> = strangers.0.iter().map(|(_, truth)| truth).collect();
    println!(
        "accepted: {:.3} of {} searches by {} strangers, {:.3} of {} mated searches",
        strangers.accepted(),
        strangers.0.len(),
        people.len(),
        mated.accepted(),
        mated.0.len()
    );
    assert!(strangers.accepted() <= 0.05 && mated.accepted() >= 0.4);
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn the_81_pairs_gain_on_marked_and_on_located_eyes() {
    let gallery = gallery();
    let located = probes(None, &gallery, |_, source| SampleSource { eyes: None, ..source });
    for (name, data) in [("marked", noisy(&gallery, 0.0)), ("located", located)] {
        let [before, after] = eighty_one_pairs(&data);
        println!("81 pairs, {name} eyes, {} probes: {before:.3} to {after:.3}", data.len());
        assert!(after - before >= 0.05);
    }
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn detected_eyes_do_as_well_as_marked_ones_after_repair() {
    let marked = load(&muct(Some("light"), &[]));
    let (gallery, watch) = (marked.gallery(), Watch::default());
    let detector = Locator::yunet(&path("models/yunet_n_dynamic.onnx")).unwrap();
    let sources = gallery.samples().unwrap().usable();
    let samples = GallerySamples::new(sources, gallery.roster().clone(), detector, &watch).unwrap();
    let gallery = Gallery::enrol(gallery.matcher().unwrap(), &samples, &watch).unwrap();
    let detected =
        probes(Some("light"), &gallery, |_, source| SampleSource { eyes: None, ..source });
    let [marked, detected] = [("marked", marked), ("detected", detected)].map(|(name, data)| {
        let [even, odd] = halves(&data);
        let answers = |(train, test)| Answers::of(&fit(train, Some(Strategy::Guided)), test).0;
        let both = Answers([(&even, &odd), (&odd, &even)].map(answers).concat());
        println!(
            "light, {name} eyes: {:.3} to {:.3} in {:.1} calls",
            both.before(),
            both.rank1(),
            both.calls()
        );
        both.rank1()
    });
    assert!(detected >= marked - 0.05);
}
