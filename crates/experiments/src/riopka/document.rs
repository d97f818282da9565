//! The results as tables, with the paper's figures beside them.

use rankcast::metrics::Figure;
use rankcast_report::{Cell, Document, Plot, Report, Section, Table, number};

use super::trial::{SETS, SIGMAS};
use super::{Breakdown, Condition, MatcherResult, Riopka, figures};
use crate::Reproduction;

/// The paper's Table 1: the slope, the threshold, and the accuracy in training and in the test.
const PUBLISHED: [(&str, [f64; 4]); 2] =
    [("FaceIt (paper)", [0.05, 0.4, 0.957, 0.945]), ("EBGM (paper)", [0.5, 0.45, 0.952, 0.924])];

impl Report for Riopka {
    fn document(&self) -> Document {
        let plots: Vec<_> =
            self.matchers.iter().map(|one| figures::of(one, &self.source)).collect();
        let section = |figure: usize, heading: &str, paper: &str, table: Table| {
            let section =
                Section::new(format!("Figure {figure}: {heading}")).table(table.note(paper));
            plots.iter().fold(section, |section, plots| section.plot(plots[figure - 3].clone()))
        };
        let sets = SETS.map(|set| set.label());
        let verdicts = self.by_noise(
            &["Right verdict", "Commoner class", "Wrong but believed", "Right but doubted"],
            |one| {
                let guessing = one.rank1.value.max(1.0 - one.rank1.value);
                let others =
                    [guessing, one.false_positives, one.false_negatives].map(Cell::percent);
                [&[share(one.accuracy)][..], &others].concat()
            },
        );
        let gains = self.by_noise(&[&["Rank 1"][..], &sets].concat(), |one| {
            [Cell::percent(one.rank1.value)]
                .into_iter()
                .chain(one.sets.iter().map(|set| points(set.gain)))
                .collect()
        });
        let costs = self.by_noise(&sets, |one| {
            one.sets.iter().map(|set| Cell::decimal(set.retries, 1)).collect()
        });
        let fates = self.by_noise(&Breakdown::KINDS, |one| {
            one.sets[0].breakdown.counts().map(Cell::count).to_vec()
        });
        let far = self.by(
            |one| &one.long_range,
            "Time of day",
            &["Before", "After SCALE", "Gain"],
            |one| vec![share(one.rank1), share(one.sets[0].rank1), points(one.sets[0].gain)],
        );
        (self.source.document("Riopka and Boult: repair by perturbing the eyes", self.answer()))
            .remark(format!("The eye noise was drawn with {}.", number::counted(self.seeds, "seed")))
            .section(Section::new("Table 1: the network").table(self.table1()))
            .section(section(3, "verdicts on noisy probes", "Paper: over 90% right at every σ.", verdicts))
            .section(section(4, "points of rank 1 gained", "Paper: TRANSLATE_SCALE gains a little more than SCALE, and X_SEP_CONSTANT much less.", gains))
            .section(section(5, "retries for a probe", "A doubted probe costs 6, 8 or 26.", costs))
            .section(section(6, "what SCALE did to the mate's rank", "Paper: about 0.1% degraded, and about half of the replaced results improved.", fates))
            .section(section(7, "simulated long range, located eyes", "Paper, on real outdoor images with FaceIt: 3 to 8 points on about 85%.", far))
            .conventions([
                "σ is the root mean square distance of each eye from its mark, in pixels at an eye distance of 75.",
                "Intervals are 95%, from redrawing the subjects, each with its probes under every seed.",
                "The network learns from gallery images with their eyes moved. Other such searches set its threshold.",
            ])
    }
}

impl Reproduction for Riopka {
    const NAME: &'static str = "riopka";

    fn figures(&self) -> Vec<(String, Plot)> {
        let named = |one: &MatcherResult| {
            let names =
                [3, 4, 5, 6, 7].map(|figure| format!("riopka-figure{figure}-{}", one.matcher));
            names.into_iter().zip(figures::of(one, &self.source))
        };
        self.matchers.iter().flat_map(named).collect()
    }
}

impl Riopka {
    fn answer(&self) -> String {
        let of = |one: &MatcherResult| {
            let gains =
                SIGMAS.iter().zip(&one.noise).filter(|(_, at)| at.sets[0].gain.interval[0] > 0.0);
            let sigmas: Vec<String> = gains.map(|(sigma, _)| sigma.to_string()).collect();
            let at = if sigmas.is_empty() {
                "no σ".to_owned()
            } else {
                format!("σ = {}", sigmas.join(", "))
            };
            format!("at {at} with {}", one.matcher)
        };
        format!(
            "SCALE raises rank 1 significantly {}.",
            Vec::from_iter(self.matchers.iter().map(of)).join("; ")
        )
    }

    fn table1(&self) -> Table {
        let row = |name: &str,
                   nodes: [usize; 3],
                   constants: [f64; 3],
                   threshold,
                   shares: [Option<f64>; 3],
                   time| {
            let texts = [
                nodes.map(|count| count.to_string()).join("-"),
                constants.map(|x| x.to_string()).join(", "),
            ];
            let cells = [name.into()].into_iter().chain(texts.map(Cell::from));
            cells
                .chain([Cell::decimal(Some(threshold), 2)])
                .chain(shares.map(Cell::percent))
                .chain([time])
        };
        let ours = self.matchers.iter().map(|MatcherResult { matcher, network, .. }| {
            let shares =
                [network.training.accuracy, network.test.accuracy, network.test.guessing].map(Some);
            let time = Cell::from(format!("{:.1} s", network.seconds));
            row(matcher, network.nodes, network.constants, network.threshold, shares, time)
        });
        let published = PUBLISHED.map(|(name, [slope, threshold, training, test])| {
            row(
                name,
                [10, 5, 1],
                [0.05, 0.5, slope],
                threshold,
                [Some(training), Some(test), None],
                "a day".into(),
            )
        });
        Table::new(["Matcher", "Nodes", "Constants", "Threshold", "Training", "Test", "Guessing", "Time"])
            .rows(ours)
            .rows(published)
            .note("Constants: learning rate, momentum, sigmoid slope. Guessing: always the commoner class.")
    }

    fn by_noise(&self, header: &[&str], cells: impl Fn(&Condition) -> Vec<Cell>) -> Table {
        self.by(|one| &one.noise, "σ", header, cells)
    }

    /// A row for each matcher and each of its `conditions`.
    fn by(
        &self,
        conditions: fn(&MatcherResult) -> &[Condition],
        label: &str,
        header: &[&str],
        cells: impl Fn(&Condition) -> Vec<Cell>,
    ) -> Table {
        let rows = self
            .matchers
            .iter()
            .flat_map(|one| conditions(one).iter().map(move |condition| (one, condition)));
        Table::new([&["Matcher", label], header].concat()).rows(rows.map(|(one, condition)| {
            [&one.matcher, &condition.name].map(Cell::from).into_iter().chain(cells(condition))
        }))
    }
}

fn share(figure: Figure) -> Cell {
    Cell::percent(figure.value).within(figure.interval)
}

fn points(figure: Figure) -> Cell {
    Cell::decimal(100.0 * figure.value, 1).within(figure.interval.map(|limit| 100.0 * limit))
}
