//! What a gallery says about itself.

use rankcast::{Audit, Duplicate, NamedEntry, PairAudit};

use crate::number::{count, counted, significant};
use crate::{Cell, Document, Report, Section, Table};

/// The most flagged pairs that a table lists. The JSON has them all.
const MOST_FLAGGED: usize = 200;

pub(super) const F: &str = "q is an entry's score against itself, in deviations above its scores against other subjects. f is the mean of exp(q / 20).";

/// An f, which whitening can make huge.
pub(super) fn f_cell(f: Option<f64>) -> Cell {
    if f > Some(1e3) { Cell::score(f) } else { Cell::decimal(f, 3) }
}

impl Report for Audit {
    fn document(&self) -> Document {
        let f = self.f.map_or("no f".to_owned(), |f| format!("an f of {}", significant(f, 4)));
        let finding = match self.pairs.as_ref().map(|pairs| pairs.flagged) {
            None => "Duplicates and hubs were not looked for.".to_owned(),
            Some(0) => {
                "No two entries under different subjects stand out as duplicates.".to_owned()
            }
            Some(flagged) => {
                format!("{} under different subjects may be duplicates.", counted(flagged, "pair"))
            }
        };
        let answer = format!(
            "{finding} The gallery has {} entries of {}, and {f}.",
            count(self.entries),
            counted(self.subjects, "subject")
        );
        let weakest = self.weakest.iter().map(|weak| [name(&weak.name), Cell::decimal(weak.q, 2)]);
        let mut weakest = Table::new(["Entry", "q"]).rows(weakest);
        if let Some(mean) = self.mean_q {
            weakest = weakest.note(format!(
                "These stand out least from the other subjects. The mean q is {}.",
                significant(mean, 3)
            ));
        }
        let mut document = Document::new("Gallery audit", answer)
            .headline("Entries", Cell::count(self.entries))
            .headline("f", f_cell(self.f));
        if let Some(pairs) = &self.pairs {
            document = document
                .headline("Likely duplicates", Cell::count(pairs.flagged))
                .section(duplicates(pairs))
                .section(hubs(pairs));
        }
        document.section(Section::new("Weakest entries").table(weakest)).conventions([F])
    }
}

fn name(NamedEntry { entry, subject }: &NamedEntry) -> Cell {
    if entry == subject { entry.into() } else { Cell::from(entry).aside(subject) }
}

fn duplicates(pairs: &PairAudit) -> Section {
    let row = |pair: &Duplicate| {
        let finding = if pair.copy {
            "copy"
        } else if pair.flagged {
            "likely"
        } else {
            ""
        };
        [
            name(&pair.first),
            name(&pair.second),
            Cell::score(pair.score),
            Cell::decimal(pair.surprise, 1),
            Cell::from(finding).strong(true),
        ]
    };
    let shown = if pairs.flagged > MOST_FLAGGED { MOST_FLAGGED } else { pairs.duplicates.len() };
    let mut note = "Surprise is how far the score stands above both entries' other neighbours. Look at a pair before merging it.".to_owned();
    if shown < pairs.duplicates.len() {
        note += &format!(" {} more are in --json.", count(pairs.duplicates.len() - shown));
    }
    let table = Table::new(["Entry", "Other entry", "Score", "Surprise", "Duplicate"])
        .rows(pairs.duplicates.iter().take(shown).map(row));
    Section::new("Closest pairs under different subjects").table(table.note(note))
}

fn hubs(pairs: &PairAudit) -> Section {
    let rows = pairs
        .hubs
        .iter()
        .map(|hub| [name(&hub.name), Cell::count(hub.near_to), Cell::decimal(hub.times_mean, 1)]);
    let table = Table::new(["Entry", "Near to", "Times the mean"]).rows(rows).note(format!(
        "How many entries have this one among their {}. Hubs attract false matches.",
        counted(pairs.hub_neighbours, "nearest other subject")
    ));
    Section::new("Hubs").table(table)
}
