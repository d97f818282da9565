//! The default predictor on public data. `cargo xtask compare-predictors` gives the full figures.

use std::sync::LazyLock;

use rankcast::{
    DEFAULT_SEED, Data, FitParams, Gallery, Judged, Needs, Predictor, Roster, Study, Trial,
    Vectors, Watch, ranking,
};
use rankcast_experiments::predictors::{
    Bench, FEW_LABELS, geometric_mean, returning_subjects, sets,
};
use rankcast_tests::real::{self, against, as_vectors, load, path, splits, unpacked};

static SETS: LazyLock<Vec<(String, Data)>> = LazyLock::new(|| {
    let inputs = sets::all(&path(""), &unpacked("muct").join("manifest.csv")).unwrap();
    let read =
        |data: Data| if data.gallery().matcher().is_some() { as_vectors(&data) } else { data };
    inputs.into_iter().map(|(name, input)| (name, read(load(&input)))).collect()
});

fn muct() -> &'static Data {
    &SETS[0].1
}

/// Without the SVM, which takes most of a minute.
fn bench(data: &Data, limit: Needs, splits: usize) -> Bench<'_> {
    let mut bench = Bench::new(data, limit, splits, DEFAULT_SEED).unwrap();
    bench.baselines.retain(|&baseline| baseline != Predictor::Svm);
    bench
}

fn ratio(bench: &Bench<'_>) -> f64 {
    bench.best_baseline().unwrap() / bench.excess(Predictor::Trust).unwrap()
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn beats_every_baseline_with_calibrated_probabilities() {
    let measure = |(name, data): &(String, Data)| {
        let bench = bench(data, data.offered(), splits(4));
        let trust = bench.means(Predictor::Trust, false).unwrap();
        let (ratio, ece) =
            (bench.best_baseline().unwrap() / trust.excess_aurc.unwrap(), trust.ece.unwrap());
        println!("{name}: ratio {ratio:.2}, ECE {ece:.3}");
        assert!(ratio >= if name.starts_with("LFW") { 1.25 } else { 0.95 }, "{name}: {ratio}");
        assert!(ece <= 0.03 || !data.offered().vectors, "{name}: {ece}");
        ratio
    };
    assert!(geometric_mean(SETS.iter().map(measure)) >= 2.5);
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn top_ten_lists_are_enough_on_muct_and_places() {
    let measure = |(_, data): &(String, Data)| {
        let [all, lists] =
            [data.offered(), Needs::list(10)].map(|limit| bench(data, limit, splits(4)));
        all.best_baseline().unwrap() / lists.excess(Predictor::Trust).unwrap()
    };
    let ratios: Vec<f64> = SETS[..7].iter().map(measure).collect();
    println!("top 10: {ratios:.2?}");
    assert!(geometric_mean(ratios.into_iter()) >= 1.7);
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn sixty_labels_are_seldom_worse_than_the_margin() {
    let draws = |(_, data): &(String, Data)| {
        bench(data, data.offered(), splits(2)).with_few_labels(FEW_LABELS).unwrap()
    };
    let draws: Vec<_> = SETS.iter().flat_map(draws).collect();
    let worse = draws.iter().filter(|[trust, margin]| trust > margin).count();
    assert!(20 * worse <= draws.len(), "{worse} of {}", draws.len());
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn reranking_gains_where_it_can_and_costs_nothing_elsewhere() {
    for (name, data) in SETS.iter() {
        let bench = bench(data, data.offered(), splits(2));
        let rank1 = |predictor, rerank| bench.means(predictor, rerank).unwrap().all.unwrap();
        let gain = rank1(Predictor::Trust, true) - rank1(Predictor::Margin, false);
        let least = match name.as_str() {
            "MUCT cosine" | "MUCT L2" => 0.10,
            "places HOG" => 0.20,
            _ => -0.005,
        };
        assert!(gain >= least, "{name}: {gain}");
    }
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn a_gain_stays_when_the_subjects_come_back_under_lighting_that_it_never_saw() {
    for (limit, least) in
        [(muct().offered(), 1.4), (Needs::full_row(50), 2.0), (Needs::list(10), 1.5)]
    {
        let mut bench = bench(muct(), limit, 0);
        bench.splits.extend(returning_subjects(muct()));
        let ratio = ratio(&bench);
        println!("returning, {limit:?}: {ratio:.2}");
        assert!(ratio >= least, "{limit:?}: {ratio}");
    }
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn gallery_scores_stand_in_for_vectors() {
    let ratio = ratio(&bench(muct(), Needs { pairs: true, ..Needs::full_row(50) }, splits(1)));
    println!("rows and gallery scores: {ratio:.2}");
    assert!(ratio >= 8.0, "{ratio}");
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn frequent_visitors_are_not_doubted() {
    let (data, groups) = (muct(), muct().probes().groups());
    // Half of the traffic is nine people, with half of their photographs over and over.
    let (frequent, usual): (Vec<usize>, Vec<usize>) = (0..data.len()).partition(|&p| groups[p] < 9);
    let (seen, test): (Vec<usize>, Vec<usize>) =
        frequent.iter().partition(|&&probe| probe % 2 == 0);
    let (train, visits) = (&usual[..1200], seen.repeat(1200 / seen.len()));
    for limit in [data.offered(), Needs::full_row(50), Needs::list(10)] {
        let study = Study::with_evidence(data, &[Predictor::Trust], &limit).unwrap();
        let believed = |train: &[usize], traffic: &[usize]| {
            let judged =
                study.run(&Trial { train, traffic, test: &test, ..Trial::default() }).unwrap().test;
            let right: Vec<&Judged> = judged.iter().filter(|search| search.correct).collect();
            right.iter().filter(|search| search.p_correct > 0.9).count() as f64 / right.len() as f64
        };
        let shares = [
            believed(train, &[]),
            believed(train, &visits),
            believed(&[train, &visits].concat(), &[]),
        ];
        println!("frequent visitors, {limit:?}: {shares:.2?}");
        assert!(shares[1].min(shares[2]) >= shares[0] - 0.06, "{limit:?}: {shares:?}");
    }
}

/// The probes of `data` against the entries of the subjects that `keep` passes, as a score matrix.
fn scores_against(data: &Data, keep: impl Fn(u32) -> bool) -> Data {
    let subjects = data.roster().subject_of();
    let entries: Vec<usize> = (0..subjects.len()).filter(|&entry| keep(subjects[entry])).collect();
    let rows = data.evidence(&(0..data.len()).collect::<Vec<_>>(), &Needs::full_row(1)).unwrap();
    let rows = rows.iter().flat_map(|found| &found.row);
    let cells =
        rankcast::Cells::Double(rows.flat_map(|row| entries.iter().map(|&at| row[at])).collect());
    let table = rankcast::ScoreTable::new(
        data.probes().clone(),
        data.roster().select(&entries),
        cells,
        false,
    );
    real::mated(&Data::from_table(table.unwrap(), None, &Watch::default()).unwrap())
}

/// The probability of each answer, and whether it is right.
fn predict(before: &Data, after: &Data) -> Vec<(rankcast::Prediction, bool)> {
    let (model, _) = rankcast::fit(before, &FitParams::default()).unwrap();
    let right = |(probe, found): (usize, rankcast::Prediction)| {
        let right = found.subject.as_deref() == after.probes().subject(probe);
        (found, right)
    };
    model.predict(after).unwrap().0.into_iter().enumerate().map(right).collect()
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn entries_enrolled_after_fitting_are_not_over_trusted() {
    let (before, after) =
        (scores_against(muct(), |subject| subject % 4 > 0), scores_against(muct(), |_| true));
    let [before, after] = [(before, 0), (after, 1)].map(|(data, half)| {
        let wanted = |&probe: &usize| {
            let subject = muct().roster().find_subject(data.probes().subject(probe).unwrap());
            subject.unwrap() / 4 % 2 == half
        };
        data.select(&(0..data.len()).filter(wanted).collect::<Vec<_>>())
    });
    let is_new = |found: &rankcast::Prediction| {
        before.roster().find_subject(found.subject.as_ref().unwrap()).is_none()
    };
    let (new, old): (Vec<_>, Vec<_>) =
        predict(&before, &after).into_iter().partition(|(found, _)| is_new(found));
    for hits in [new, old] {
        let gaps = hits.iter().map(|(found, right)| found.p_correct - f64::from(*right));
        let bias = gaps.sum::<f64>() / hits.len() as f64;
        println!("enrolled later: {} hits, {bias:+.3}", hits.len());
        assert!((-0.1..0.04).contains(&bias), "{bias}");
    }
}

/// A leak through "an entry that won in training never wins in testing" would vanish here.
#[test]
#[ignore = "needs RANKCAST_DATA"]
fn the_gain_stays_when_all_traffic_was_strangers_to_the_gallery() {
    for (name, data) in [&SETS[1], &SETS[2], &SETS[3]] {
        let before = scores_against(data, |_| true);
        let learned = |&probe: &usize| before.truth(probe).mate().is_some_and(|mate| mate % 2 == 0);
        let before = before.select(&(0..before.len()).filter(learned).collect::<Vec<_>>());
        let after = scores_against(data, |subject| subject % 2 == 1);
        let answers =
            predict(&before, &after).into_iter().map(|(found, right)| (found.p_correct, right));
        let trust = rankcast::metrics::Ranking::new(answers).excess_aurc().unwrap();
        let all: Vec<usize> = (0..after.len()).collect();
        let study = Study::new(&after, &[Predictor::Margin]).unwrap();
        let margin = study.run(&Trial {
            predictor: Predictor::Margin,
            train: &all,
            test: &all,
            ..Trial::default()
        });
        let ratio = ranking(&margin.unwrap().test).excess_aurc().unwrap() / trust;
        println!("strangers only, {name}: {ratio:.2}");
        assert!(ratio >= 1.5, "{name}: {ratio}");
    }
}

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn several_templates_a_subject_help() {
    // The two tilted views join the gallery, and the other lightings search it.
    let (data, tilted) = (muct(), real::sets(muct(), |set| set == "tilt"));
    let (index, roster) = (data.gallery().index().unwrap(), data.roster());
    let probes: Vec<usize> = (0..tilted.len()).collect();
    let added = tilted.evidence(&probes, &Needs { vectors: true, ..Needs::list(1) }).unwrap();
    let added = added.into_iter().flat_map(|found| found.vector.unwrap());
    let values: Vec<f32> = index.vectors().values().iter().copied().chain(added).collect();
    let subjects = roster.subject_of().iter().map(|&subject| roster.subject_name(subject));
    let subjects =
        subjects.chain(probes.iter().map(|&probe| tilted.probes().subject(probe).unwrap()));
    let vectors = Vectors::new(values, index.vectors().dimension()).unwrap();
    let gallery =
        Gallery::from_vectors(vectors, Roster::from_subjects(subjects), index.metric()).unwrap();
    let data = against(&real::sets(data, |set| set.starts_with("light")), &gallery);
    for (limit, least) in
        [(data.offered(), 4.0), (Needs::full_row(50), 2.0), (Needs::list(10), 1.7)]
    {
        let ratio = ratio(&bench(&data, limit, splits(1)));
        println!("three templates, {limit:?}: {ratio:.2}");
        assert!(ratio >= least, "{limit:?}: {ratio}");
    }
}

/// In a split by subject, a hit on a subject that was learned from is always wrong. A predictor
/// that merely recognised those would gain nothing on the other hits.
#[test]
#[ignore = "needs RANKCAST_DATA"]
fn the_gain_stays_among_hits_on_subjects_that_were_not_learned_from() {
    let study = Study::new(muct(), &[Predictor::Trust, Predictor::TopScore]).unwrap();
    let split = study.halves(DEFAULT_SEED, 0);
    let learned: Vec<_> = split.train.iter().map(|&probe| muct().truth(probe).mate()).collect();
    let hit = |probe: usize| Some(study.evidence(probe)?.hit()?.subject);
    let test = Vec::from_iter(split.test.into_iter().filter(|&at| !learned.contains(&hit(at))));
    let [trust, top_score] = [Predictor::Trust, Predictor::TopScore].map(|predictor| {
        let trial = Trial { predictor, train: &split.train, test: &test, ..Trial::default() };
        ranking(&study.run(&trial).unwrap().test).excess_aurc().unwrap()
    });
    println!("hits on subjects not learned from: {:.1}", top_score / trust);
    assert!(top_score / trust >= 6.0);
}
