//! The whole product on built-in synthetic faces.

use rankcast::Demo;

use super::{RANKS, TIES, decisions, evaluation, fit, share};
use crate::number::{counted, percent};
use crate::{Document, Report, Section};

impl Report for Demo {
    fn document(&self) -> Document {
        let tally = &self.predict.decisions;
        let model = Section::new("A model of when the search fails")
            .detail()
            .paragraph(fit::lesson(&self.fit));
        let traffic = Section::new("Decisions on subjects that the model never saw")
            .table(decisions::table(tally))
            .table(decisions::answers(&self.examples));
        let matcher = Section::new("The matcher alone, on the labelled half")
            .paragraph(evaluation::answer(&self.evaluation))
            .detail();
        decisions::headlines(Document::new("Demo on synthetic faces", answer(self)), tally)
            .remark(decisions::promise(&self.predict))
            .notices(["The faces are drawn from a seed, so every figure here is synthetic."])
            .section(fit::quality(&self.fit, model))
            .section(traffic)
            .section(evaluation::by_rank(&self.evaluation, matcher))
            .conventions([RANKS, TIES])
            .conventions(fit::CONVENTIONS)
            .conventions(decisions::CONVENTIONS)
    }
}

fn answer(demo: &Demo) -> String {
    let tally = &demo.predict.decisions;
    let right = |correct, labelled| percent(share(correct, labelled).unwrap_or(f64::NAN));
    let (correct, labelled) = (tally.each().iter())
        .fold((0, 0), |sum, (_, decided)| (sum.0 + decided.correct, sum.1 + decided.labelled));
    format!(
        "The matcher's top hit is right for {} of {}. Of the {} that rankcast accepts, {} are right.",
        right(correct, labelled),
        counted(tally.probes(), "new probe"),
        counted(tally.accept.probes, "hit"),
        right(tally.accept.correct, tally.accept.labelled),
    )
}
