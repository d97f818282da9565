//! The comparison as tables.

use rankcast_report::{Cell, Document, Report, Section, Table, number};

use super::{BASELINES, Comparison, FEW_LABELS, SetResult, geometric_mean};
use crate::Reproduction;

const CREDIT: &str = "Data: MUCT (Milborrow, Morkel and Nicolls, 2010), VPR-Bench (Zaffar et al., \
    2021), NIST Biometric Scores Set 1, and Labeled Faces in the Wild (Huang, Ramesh, Berg and \
    Learned-Miller, 2007) through dlib's face model.";

impl SetResult {
    /// The draws of few labels in which `trust` was worse than the margin.
    fn worse_than_margin(&self) -> usize {
        self.few_labels.iter().filter(|[trust, margin]| trust > margin).count()
    }
}

impl Comparison {
    fn main_table(&self) -> Table {
        let names = BASELINES.map(|baseline| baseline.name());
        let row = |set: &SetResult| {
            let excess = |wanted| set.baselines.iter().find(|(baseline, _)| *baseline == wanted);
            let baselines =
                BASELINES.map(|baseline| Cell::decimal(excess(baseline).map(|b| b.1), 4));
            let ours = [Cell::decimal(set.trust, 4), Cell::decimal(set.ratio, 2).strong(true)];
            [set.set.as_str().into(), Cell::percent(set.rank1)]
                .into_iter()
                .chain(baselines)
                .chain(ours)
        };
        Table::new(["Set", "Rank 1"].into_iter().chain(names).chain(["trust", "Ratio"]))
            .rows(self.sets.iter().map(row))
            .note("Lower is better. The ratio is the best baseline's over that of trust. The SVM needs the scores between gallery entries.")
    }

    fn evidence_table(&self) -> Table {
        let row = |set: &SetResult| {
            let ratios = [set.ratio_from_scores, Some(set.ratio_from_top10), set.ratio_returning];
            let few = format!("{} of {}", set.worse_than_margin(), set.few_labels.len());
            let others = [few.into(), Cell::decimal(set.ece, 3), Cell::percent(set.rank1_reranked)];
            let ratios = ratios.map(|ratio| Cell::decimal(ratio, 2));
            std::iter::once(Cell::from(set.set.as_str())).chain(ratios).chain(others)
        };
        let few = format!("{FEW_LABELS} labels");
        Table::new(["Set", "No vectors", "Top 10", "Returning", &few, "ECE", "Re-ranked"])
            .rows(self.sets.iter().map(row))
            .note(format!(
                "The first three are ratios: from the score matrix alone, from top-10 lists alone \
                 (geometric mean {:.2}), and with the training subjects coming back under other \
                 lighting. Then the splits in which trust is worse than the margin, given {few} and \
                 the rest as traffic; its expected calibration error; and rank 1 with --rerank.",
                geometric_mean(self.sets.iter().map(|set| set.ratio_from_top10))
            ))
    }
}

impl Report for Comparison {
    fn document(&self) -> Document {
        let answer = format!(
            "The best baseline has {:.2} times the excess AURC of trust: the geometric mean over {}.",
            self.ratio,
            number::counted(self.sets.len(), "set")
        );
        Document::new("Predictors compared", answer)
            .remark(format!(
                "Half of the subjects fit each predictor and the others test it; means of {}.",
                number::counted(self.splits, "split")
            ))
            .remark(CREDIT)
            .section(Section::new("Excess AURC").table(self.main_table()))
            .section(Section::new("Other conditions").table(self.evidence_table()))
    }
}

impl Reproduction for Comparison {
    const NAME: &'static str = "predictors";
}
