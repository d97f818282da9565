//! Table 2: how good the parameters are that the gallery alone selects.

use rankcast::metrics::Outcome;
use rankcast::{Gallery, Params, Result, Sweep, TuneMethod, TuneParams, Tuning};
use rankcast_prss::PerformanceCurve;
use rankcast_report::{Cell, Document, Plot, Report, Section, Table, number};
use serde::Serialize;

use super::prss::{self, Perfect};
use super::published;
use crate::output::figure_section;
use crate::{Lab, ProbeSet, Reproduction, Source};

/// Parameter selection against the accuracy of every setting, with Figures 1 to 4.
#[derive(Debug, Clone, Serialize)]
pub struct Table2 {
    /// What it was measured on.
    pub source: Source,
    /// What each rule selected: the paper's first, and rankcast's default last.
    pub rules: Vec<Rule>,
    /// A row for each probe set, and then for their union.
    pub rows: Vec<Table2Row>,
    /// Every setting of the matcher's grid.
    pub systems: Vec<System>,
    #[serde(skip)]
    own: Perfect,
    /// The least and the most accurate system over all probes, each with its description.
    #[serde(skip)]
    extremes: Vec<(String, Perfect)>,
}

/// A way to select a setting with no probe.
#[derive(Debug, Clone, Serialize)]
pub struct Rule {
    /// The way.
    pub method: TuneMethod,
    /// What it selected.
    pub selected: Params,
    /// How much of the deviance of rank 1 among the settings, over all probes, a GLM in the
    /// rule's merit explains.
    pub explained: Option<f64>,
}

/// Rank 1 on one probe set.
#[derive(Debug, Clone, Serialize)]
pub struct Table2Row {
    /// The probe set.
    pub set: String,
    /// With each rule's selection, in the order of [`Table2::rules`].
    pub selected: Vec<f64>,
    /// With the worst setting for this set.
    pub worst: Choice,
    /// With the best.
    pub best: Choice,
}

/// A setting with its rank 1 on one probe set.
#[derive(Debug, Clone, Serialize)]
pub struct Choice {
    /// The setting.
    pub params: Params,
    /// The share of top hits that is right.
    pub rank1: f64,
}

/// One setting of the matcher.
#[derive(Debug, Clone, Serialize)]
pub struct System {
    /// The setting.
    pub params: Params,
    /// The gallery's f.
    pub f: f64,
    /// The same after the correction between metrics (equation 2).
    pub unified_f: f64,
    /// The unified f of entries that the matcher was not trained on.
    pub held_out_f: f64,
    /// Its rank 1 on each set, in the order of [`Table2::rows`].
    pub rank1: Vec<f64>,
}

/// Section 5.1's protocol: a setting is selected from the gallery, and then every setting is
/// tested on every probe set. Settings that the lab was given stay fixed.
pub fn table2(lab: &Lab<'_>) -> Result<Table2> {
    let (matcher, watch) = (lab.input.matcher_name(), lab.watch());
    let samples = lab.input.load_gallery_samples(watch)?;
    let sweep = Sweep::new(lab.registry, matcher, &lab.input.params, &samples, watch)?;
    let tune = |method| sweep.tune(&TuneParams { method, seed: lab.setup.seed });
    let mut tunings = vec![tune(Some(TuneMethod::Paper))?, tune(None)?];
    if tunings[1].method != TuneMethod::HeldOut {
        tunings.insert(1, tune(Some(TuneMethod::HeldOut))?);
    }
    if tunings[0].entries < lab.source.entries {
        watch.notice(format!(
            "Table 2 enrols {} of the gallery's entries, and tests their subjects' probes",
            tunings[0].entries
        ));
    }

    let outcomes = sweep.outcomes(&lab.images, lab.data.probes())?;
    let systems: Vec<_> = (tunings[0].settings.iter().zip(&tunings[1].settings).zip(&outcomes))
        .map(|((setting, held_out), outcomes)| System {
            params: setting.params.clone(),
            f: setting.f,
            unified_f: setting.merit,
            held_out_f: held_out.merit,
            rank1: lab.sets_and_all().map(|set| rank1(outcomes, set)).collect(),
        })
        .collect();
    let all = lab.sets.len();
    let mut extremes = Vec::new();
    for system in worst_and_best(&systems, all) {
        let trained = lab.registry.train(matcher, &samples.usable(), &system.params)?;
        let name = format!(
            "{}: rank 1 {}, f {}",
            values(&system.params),
            number::percent(system.rank1[all]),
            number::significant(system.f, 4)
        );
        extremes.push((name, Perfect::of(&Gallery::enrol(&trained, &samples, watch)?)?));
    }
    Ok(Table2 {
        source: lab.source.clone(),
        rules: tunings.iter().map(|tuning| Rule::of(tuning, &systems, all)).collect(),
        rows: (lab.sets_and_all().enumerate())
            .map(|(at, set)| Table2Row::of(&set.name, at, &tunings, &systems))
            .collect(),
        systems,
        own: Perfect::of(lab.data.gallery())?,
        extremes,
    })
}

/// NaN if no probe of the set has its subject enrolled.
fn rank1(outcomes: &[Outcome], set: &ProbeSet) -> f64 {
    let own = set.probes.iter().map(|&probe| &outcomes[probe]);
    let mated = own.filter(|outcome| outcome.truth.mate().is_some());
    mated.clone().filter(|outcome| outcome.is_within(1)).count() as f64 / mated.count() as f64
}

/// Of equals, the earliest. A sweep has at least one system.
fn worst_and_best(systems: &[System], set: usize) -> [&System; 2] {
    [-1.0, 1.0].map(|sign| {
        let merit = |system: &System| sign * system.rank1[set];
        systems
            .iter()
            .fold(&systems[0], |held, next| if merit(next) > merit(held) { next } else { held })
    })
}

/// A setting without its keys, such as `120, cosine, mahalanobis`.
fn values(params: &Params) -> String {
    params.iter().map(|(_, value)| value).collect::<Vec<_>>().join(", ")
}

impl Rule {
    fn of(tuning: &Tuning, systems: &[System], all: usize) -> Self {
        let points: Vec<_> = (tuning.settings.iter().zip(systems))
            .map(|(setting, system)| (setting.merit, system.rank1[all]))
            .collect();
        Self {
            method: tuning.method,
            selected: tuning.best.clone(),
            explained: PerformanceCurve::fit(&points).ok().map(|curve| curve.explained),
        }
    }
}

impl Table2Row {
    fn of(set: &str, at: usize, tunings: &[Tuning], systems: &[System]) -> Self {
        let selected = |tuning: &Tuning| systems.iter().find(|system| system.params == tuning.best);
        let [worst, best] = worst_and_best(systems, at)
            .map(|system| Choice { params: system.params.clone(), rank1: system.rank1[at] });
        let selected = tunings.iter().filter_map(selected).map(|system| system.rank1[at]).collect();
        Self { set: set.to_owned(), selected, worst, best }
    }
}

impl Report for Table2 {
    fn document(&self) -> Document {
        let answer = self.rows.last().map_or_default(|all| {
            let shown = |share: Option<&f64>| number::percent(share.copied().unwrap_or(f64::NAN));
            format!(
                "Over {}, rank 1 runs from {} to {}. From the gallery alone, Wang and Ji's rule \
                 selects one with {}, and rankcast's default one with {}.",
                number::counted(self.systems.len(), "setting"),
                number::percent(all.worst.rank1),
                number::percent(all.best.rank1),
                shown(all.selected.first()),
                shown(all.selected.last()),
            )
        });
        let methods = self.rules.iter().map(|rule| rule.method.name());
        let header = ["Set"].into_iter().chain(methods).chain(["Worst", "Best", "Best setting"]);
        let accuracy = Table::new(header).rows(self.rows.iter().map(|row| {
            let shares = row.selected.iter().copied().chain([row.worst.rank1, row.best.rank1]);
            let cells = [row.set.as_str().into()].into_iter().chain(shares.map(Cell::percent));
            cells.chain([values(&row.best.params).into()])
        }));
        let rules = Table::new(["Rule", "Selects", "Deviance explained"])
            .rows(self.rules.iter().map(|rule| {
                let selected = rule.selected.to_string();
                [rule.method.name().into(), selected.into(), Cell::percent(rule.explained)]
            }))
            .note(
                "The rules are the methods of `rankcast tune`. The last column says how well a \
                 rule's merit (for the paper's, the unified f) tracks rank 1 over the settings.",
            );
        self.source
            .document("Wang and Ji, Table 2", answer)
            .section(
                Section::new("Table 2: rank 1 of the setting that each rule selects")
                    .table(accuracy),
            )
            .section(Section::new("What was selected").table(rules))
            .section(published::table2())
            .section(figure_section("Figures 1 to 4", self))
    }
}

impl Reproduction for Table2 {
    const NAME: &'static str = "table2";

    fn figures(&self) -> Vec<(String, Plot)> {
        let title = |title: &str| self.source.titled(title);
        let extremes = self.extremes.iter().map(|(name, scores)| scores.by_rank(name));
        let mut figures = vec![
            (
                "figure1a".to_owned(),
                prss::rank_plot(title("Figure 1a: PRSS of one entry")).series(self.own.by_rank("")),
            ),
            ("figure1b".to_owned(), self.own.histogram(title("Figure 1b: their histogram"))),
            (
                "figure2".to_owned(),
                prss::rank_plot(title("Figure 2: PRSS of two systems")).all_series(extremes),
            ),
        ];
        for (at, Table2Row { set, .. }) in self.rows.iter().enumerate() {
            let by_metric = title(&format!("Figure 3: {set} against f"));
            figures.push((format!("figure3-{set}"), prss::by_metric(by_metric, &self.systems, at)));
            let unified = title(&format!("Figure 4: {set} against unified f"));
            let unified = prss::unified(unified, &self.systems, at, |system| system.unified_f);
            figures.push((format!("figure4-{set}"), unified));
        }
        figures.sort_by_key(|(name, _)| name.split('-').next().map(str::to_owned));
        figures.extend(self.rows.len().checked_sub(1).map(|all| {
            let title = title("Figure 4 with f from held-out entries");
            let plot = prss::unified(title, &self.systems, all, |system| system.held_out_f);
            ("figure4-held-out".to_owned(), plot)
        }));
        figures
    }
}
