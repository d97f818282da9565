//! Table 6: recognition after searching around the eyes for the largest f.

use rankcast::metrics::Figure;
use rankcast::perturb::{LARGEST_F_NEEDS, WANG_JI_STEP, largest_f};
use rankcast::{Data, Error, Evidence, Result, SampleSource};
use rankcast_report::{Cell, Document, Report, Section, Table, number};
use rayon::prelude::*;
use serde::Serialize;

use super::published;
use crate::{Lab, ProbeSet, Reproduction, Source};

pub(super) const COLUMNS: [&str; 4] = ["Marked eyes", "Adjusted", "Located eyes", "Adjusted"];

/// How many probes are adjusted between two reports of progress.
const BLOCK: usize = 128;

/// Rank 1 with the eyes as they were, and adjusted.
#[derive(Debug, Clone, Serialize)]
pub struct Table6 {
    /// What it was measured on.
    pub source: Source,
    /// The distance between neighbouring candidates, as a share of the eye distance.
    pub step: f64,
    /// A row for each probe set that has marked eyes, and then for their union.
    pub rows: Vec<Table6Row>,
}

/// Rank 1 on one probe set, with intervals resampled by subject.
#[derive(Debug, Clone, Serialize)]
pub struct Table6Row {
    /// The probe set.
    pub set: String,
    /// With the manifest's eyes.
    pub marked: Figure,
    /// With the best of the 81 pairs around them.
    pub marked_adjusted: Figure,
    /// With the eyes that were located automatically.
    pub located: Figure,
    /// With the best of the 81 pairs around those.
    pub located_adjusted: Figure,
}

/// Section 5.3's protocol, on the probes that have marked eyes. The automatic eyes come from
/// correlation filters that were learned from the gallery's marks.
pub fn table6(lab: &Lab<'_>) -> Result<Table6> {
    let probes: Vec<_> =
        (0..lab.images.len()).filter(|&at| lab.images[at].eyes.is_some()).collect();
    let gallery = lab.data.gallery();
    let entries = gallery.samples().map_or_default(|samples| samples.usable());
    if probes.is_empty() || entries.iter().all(|entry| entry.eyes.is_none()) {
        return Err(Error::Input(
            "Table 6 needs marked eyes on the gallery and the probes; add the columns left_x, \
             left_y, right_x and right_y to the manifest"
                .to_owned(),
        ));
    }
    if probes.len() < lab.images.len() {
        let unmarked = lab.images.len() - probes.len();
        lab.watch().notice(format!("probes with no marked eyes, left out of Table 6: {unmarked}"));
    }
    let marked = lab.data.select(&probes);
    let unmarked = |&probe: &usize| SampleSource { eyes: None, ..lab.images[probe].clone() };
    let unmarked: Vec<_> = probes.iter().map(unmarked).collect();
    let located =
        Data::from_samples(gallery, &unmarked, marked.probes().clone(), &lab.quiet_watch())?;
    let hits = [
        hits(lab, &marked, "adjusting marked eyes")?,
        hits(lab, &located, "adjusting located eyes")?,
    ];

    let groups = marked.probes().groups();
    let row = |set: &ProbeSet| {
        let rate = |eyes: usize, column: usize| {
            let own = (0..probes.len()).filter(|&at| set.contains(probes[at]));
            lab.bootstrap().share(own.map(|at| (groups[at], f64::from(hits[eyes][at][column]))))
        };
        Some(Table6Row {
            set: set.name.clone(),
            marked: rate(0, 0)?,
            marked_adjusted: rate(0, 1)?,
            located: rate(1, 0)?,
            located_adjusted: rate(1, 1)?,
        })
    };
    let rows = lab.sets_and_all().filter_map(row).collect();
    Ok(Table6 { source: lab.source.clone(), step: WANG_JI_STEP, rows })
}

/// Whether each probe's answer is right, before and after the adjustment.
fn hits(lab: &Lab<'_>, data: &Data, stage: &str) -> Result<Vec<[bool; 2]>> {
    let probes = Vec::from_iter(0..data.len());
    let first = data.evidence(&probes, &LARGEST_F_NEEDS)?;
    let adjust = |(&probe, first): (&usize, &Evidence)| {
        let (truth, adjusted) = (data.truth(probe), largest_f(data, probe, first, WANG_JI_STEP)?);
        let before = truth.mate().is_some_and(|mate| first.is_correct(mate));
        Ok([before, adjusted.assessment.is_right(first, truth)])
    };
    let mut hits = Vec::with_capacity(probes.len());
    for (probes, first) in probes.chunks(BLOCK).zip(first.chunks(BLOCK)) {
        lab.watch().step(stage, hits.len(), data.len())?;
        hits.extend(probes.par_iter().zip(first).map(adjust).collect::<Result<Vec<_>>>()?);
    }
    Ok(hits)
}

impl Table6Row {
    fn figures(&self) -> [Figure; 4] {
        [self.marked, self.marked_adjusted, self.located, self.located_adjusted]
    }
}

impl Report for Table6 {
    fn document(&self) -> Document {
        let answer = self.rows.last().map_or_default(|all| {
            let [a, b, c, d] = all.figures().map(|figure| number::percent(figure.value));
            format!(
                "Trying 81 eye pairs and keeping the largest f takes rank 1 from {a} to {b} on \
                 marked eyes, and from {c} to {d} on automatically located ones."
            )
        });
        let table = Table::new(["Set"].into_iter().chain(COLUMNS))
            .rows(self.rows.iter().map(|row| {
                let cells = row.figures().map(|rate| Cell::percent(rate.value).within(rate.interval));
                [row.set.as_str().into()].into_iter().chain(cells)
            }))
            .note(format!(
                "Candidates lie {} of the eye distance apart. In brackets: 95% intervals, resampled \
                 by subject.",
                number::level(self.step)
            ));
        self.source
            .document("Wang and Ji, Table 6", answer)
            .section(Section::new("Table 6: rank 1 with adjusted eyes").table(table))
            .section(published::table6())
    }
}

impl Reproduction for Table6 {
    const NAME: &'static str = "table6";
}
