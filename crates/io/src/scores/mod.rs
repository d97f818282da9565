//! Score files of every layout.

mod bee;
mod columns;
mod faiss;
mod format;
mod gallery;
mod join;
mod list;
mod mates;
mod memory;
mod pairs;
mod runs;

use std::path::{Path, PathBuf};

use rankcast_core::{Cells, Names, Roster, ScoreTable, Truth};

use self::bee::Bee;
use self::columns::Columns;
pub use self::faiss::table_from_lists;
pub use self::format::Format;
pub use self::gallery::read_gallery_scores;
pub use self::memory::table_from_columns;
use self::pairs::{Pair, Repeats};
use crate::error::{InFile, quote};
use crate::grid::Grid;
use crate::labels::{LabelFile, Labels};
use crate::notice::Notices;
use crate::npy::Array;
use crate::source::{Container, Source, extension};
use crate::table::{Table, Top};
use crate::{Error, Loaded, Result, gallery_roster, limits};

/// How to read a score file.
#[derive(Debug, Clone, Default)]
pub struct ScoreOptions {
    /// The layout, where it cannot be told from the file.
    pub format: Option<Format>,
    /// Whether smaller scores are more similar. A file that says so itself needs no telling.
    pub distance: bool,
    /// The probes' subjects: labels, PyEER's true pairs or OpenBR's mask.
    pub probe_labels: Option<PathBuf>,
    /// The entries' subjects.
    pub gallery_labels: Option<PathBuf>,
}

/// Reads a score matrix or candidate lists in any [`Format`]. The path `-` is standard input.
pub fn read_scores(path: &Path, options: &ScoreOptions) -> Result<Loaded<ScoreTable>> {
    let mut notices = Notices::default();
    let (table, _) = load(path, options, None, &mut notices)?;
    if table.is_distance() && !options.distance {
        notices
            .add(path, "the file shows that its scores are distances, so smaller is more similar");
    }
    if !table.is_complete() && options.gallery_labels.is_none() {
        let probes = table.probes();
        let strangers = (0..probes.len())
            .filter(|&probe| probes.truth(probe, table.roster()) == Truth::Stranger);
        let what = "probes whose subject is in no list, counted as not enrolled (if it is enrolled they are misses: give --gallery-labels)";
        notices.list(path, what, strangers.map(|probe| probes.ids().get(probe)));
    }
    Ok(notices.around(table))
}

/// `gallery` is what a faiss search's ids point into when there are no gallery labels.
fn load(
    path: &Path,
    options: &ScoreOptions,
    gallery: Option<&Roster>,
    notices: &mut Notices,
) -> Result<(ScoreTable, Format)> {
    let source = Source::open(path)?;
    let reader = Reader { path, options, notices };
    Ok(match (source.container, options.format) {
        (Container::Bee, None) | (_, Some(Format::OpenBr)) => (reader.bee(source)?, Format::OpenBr),
        (Container::Zip, None) | (_, Some(Format::Faiss)) => {
            (reader.faiss(source, gallery)?, Format::Faiss)
        }
        (container, None | Some(Format::Matrix))
            if container == Container::Npy || extension(path) == "npy" =>
        {
            (reader.npy(source)?, Format::Matrix)
        }
        _ => {
            let table = Table::open(source)?;
            match format::find_list(&table, options.format).in_file(path)? {
                Some((top, columns)) => (reader.list(table, &top, columns)?, columns.format),
                None => (reader.grid(table)?, Format::Matrix),
            }
        }
    })
}

struct Reader<'a> {
    path: &'a Path,
    options: &'a ScoreOptions,
    notices: &'a mut Notices,
}

impl Reader<'_> {
    fn npy(self, source: Source) -> Result<ScoreTable> {
        let array = Array::parse(source.into_bytes()?).in_file(self.path)?;
        limits::check("columns", array.columns, limits::SAMPLES).in_file(self.path)?;
        let (probes, entries) = (Labels::anonymous(array.rows), Labels::anonymous(array.columns));
        let cells = array.into_cells().in_file(self.path)?;
        self.matrix(probes, entries, cells)
    }

    fn grid(self, table: Table) -> Result<ScoreTable> {
        let grid = Grid::of_scores(&table).in_file(self.path)?;
        let (probes, scores) = grid.read(table, |score| score, self.notices)?;
        let entries = grid.names.map_or(Labels::anonymous(grid.numbers.len()), Labels::with_ids);
        self.matrix(probes, entries, Cells::Double(scores))
    }

    fn matrix(self, probes: Labels, entries: Labels, cells: Cells) -> Result<ScoreTable> {
        let probes = probes.labelled_by(self.options.probe_labels.as_deref(), self.notices)?;
        let entries = entries.labelled_by(self.options.gallery_labels.as_deref(), self.notices)?;
        assemble(probes, entries, cells, self.options.distance)
    }

    fn bee(self, source: Source) -> Result<ScoreTable> {
        let bytes = source.into_bytes()?;
        let matrix = Bee::parse(&bytes).in_file(self.path)?;
        let (mut probes, mut entries) =
            (Labels::anonymous(matrix.rows), Labels::anonymous(matrix.columns));
        let scores = match self.options.probe_labels.as_deref().map(Source::open).transpose()? {
            Some(labels) if labels.container == Container::Bee => {
                let path = labels.path.clone();
                self.refuse_gallery_labels(&path)?;
                let bytes = labels.into_bytes()?;
                let mask = Bee::parse(&bytes).in_file(&path)?;
                mates::label_by_mask(&mask, &mut probes, &mut entries).in_file(&path)?;
                if let ignored @ 1.. = mask.data.iter().filter(|&&cell| cell == bee::IGNORE).count()
                {
                    self.notices.add(&path, format_args!("comparisons that the mask ignores, which count among the failed ones: {ignored}"));
                }
                matrix.scores(Some(&mask))
            }
            labels => {
                if let Some(labels) = labels {
                    probes = LabelFile::read(Table::open(labels)?, self.notices)?
                        .join(probes, self.notices)?;
                }
                entries =
                    entries.labelled_by(self.options.gallery_labels.as_deref(), self.notices)?;
                matrix.scores(None)
            }
        };
        assemble(
            probes,
            entries,
            Cells::Single(scores.in_file(self.path)?),
            self.options.distance || matrix.distance,
        )
    }

    fn faiss(self, source: Source, gallery: Option<&Roster>) -> Result<ScoreTable> {
        let (scores, ids, length) = faiss::read_npz(&source.into_bytes()?).in_file(self.path)?;
        let probes = Labels::anonymous(ids.len() / length)
            .labelled_by(self.options.probe_labels.as_deref(), self.notices)?;
        let roster = match &self.options.gallery_labels {
            Some(path) => {
                Some(gallery_roster(&LabelFile::open(path, self.notices)?.labels.into_probes()?)?)
            }
            None => gallery.cloned(),
        };
        let (cells, roster, distance) =
            faiss::arrange(&scores, &ids, probes.len, roster, self.options.distance)
                .in_file(self.path)?;
        Ok(ScoreTable::new(probes.into_probes()?, roster, cells, distance)?)
    }

    fn list(self, table: Table, top: &Top, columns: Columns) -> Result<ScoreTable> {
        let (mut probes, mut entries, mut pairs) = list::read(table, top, columns, self.notices)?;
        let probe_labels = self.options.probe_labels.as_deref();
        if let Some(path) = probe_labels {
            let table = Table::open(Source::open(path)?)?;
            let pairs_allowed = columns.format == Format::PyEer
                || top.header().keys == ["query", "template", "score"];
            if pairs_allowed && table.named(LabelFile::has_header).is_none() {
                self.refuse_gallery_labels(path)?;
                mates::label_by_pairs(table, &mut probes, &mut entries, self.notices)?;
            } else {
                let file = LabelFile::read(table, self.notices)?;
                probes = join::probes(file, probes.ids().clone(), entries.ids(), self.notices)?;
            }
        }
        if let Some(path) = &self.options.gallery_labels {
            let shared = join::same_file(probe_labels, path).then(|| &*probes.ids());
            let file = LabelFile::open(path, self.notices)?;
            entries = join::entries(file, entries.ids(), shared, &mut pairs, self.notices)?;
        }
        if entries.len == 0 {
            return Err(Error::content(self.path, "no row has a candidate"));
        }
        let distance = self.options.distance || columns.distance;
        let repeats = if matches!(columns.format, Format::Bob | Format::PyEer) {
            Repeats::Best { distance }
        } else {
            Repeats::Equal
        };
        let cells = pairs
            .arrange(probes.len, entries.len, repeats)
            .map_err(|pair| two_scores(pair, probes.ids(), entries.ids()));
        assemble(probes, entries, cells.in_file(self.path)?, distance)
    }

    fn refuse_gallery_labels(&self, mates: &Path) -> Result<()> {
        match self.options.gallery_labels {
            Some(_) => Err(Error::content(
                mates,
                "this file says who the entries are as well; leave out --gallery-labels",
            )),
            None => Ok(()),
        }
    }
}

fn assemble(probes: Labels, entries: Labels, cells: Cells, distance: bool) -> Result<ScoreTable> {
    Ok(ScoreTable::new(
        probes.into_probes()?,
        gallery_roster(&entries.into_probes()?)?,
        cells,
        distance,
    )?)
}

fn two_scores(pair: Pair, probes: &Names, entries: &Names) -> String {
    let (probe, entry) =
        (quote(probes.get(pair.probe as usize)), quote(entries.get(pair.entry as usize)));
    format!(
        "{probe} has two different scores against {entry}, one of them {}; give each template its own id, and its subject as `candidate_subject`",
        pair.score
    )
}
