//! A gallery prepared for searching, and the choice of path for each call.

use std::fmt;
use std::sync::OnceLock;

use rankcast_core::{
    Candidate, Error, Evidence, Metric, Needs, PairScores, Result, Roster, RowStats, Vectors,
};

use crate::frame::Frame;
use crate::gallery::Gallery;
use crate::lazy::Lazy;
use crate::moments::Moments;
use crate::scan::{Keep, scan};
use crate::screen::{Float, Screen, Screening, bytes};

/// With fewer probes than this, a matrix product costs more than it saves.
const FLOAT_FROM: usize = 16;
/// With fewer dimensions than this, bytes would add more than half to the gallery's memory.
const BYTES_FROM: usize = 16;

/// A gallery of embeddings, prepared once and searched many times.
///
/// It shares the caller's vectors. The first search of a large gallery adds a copy in bytes, of a
/// quarter of the size, which takes about as long as thirty searches with one probe. A vector with a value that is not finite
/// fails all its comparisons, and so does a zero vector under the cosine. Searches run on the
/// current rayon pool, and may be called from inside its tasks.
pub struct Index {
    pub(crate) gallery: Gallery,
    frame: OnceLock<Frame>,
    bytes: Lazy<Option<Box<dyn Screen>>>,
    moments: Lazy<Result<Moments>>,
}

impl Index {
    /// Reads the vectors once, for their lengths. `roster` must have an entry for each.
    pub fn new(vectors: Vectors, roster: Roster, metric: Metric) -> Result<Self> {
        Ok(Self {
            gallery: Gallery::new(vectors, roster, metric)?,
            frame: OnceLock::new(),
            bytes: Lazy::new(),
            moments: Lazy::new(),
        })
    }

    /// The entries' vectors, as given.
    pub fn vectors(&self) -> &Vectors {
        &self.gallery.vectors
    }

    /// The entries and their subjects.
    pub fn roster(&self) -> &Roster {
        &self.gallery.roster
    }

    /// How vectors are compared.
    pub fn metric(&self) -> Metric {
        self.gallery.metric
    }

    /// The evidence for each row of `probes` (row-major). Lists reach `needs.depth` subjects, and
    /// always hold the top hit if there is one.
    pub fn search(&self, probes: &[f32], needs: &Needs) -> Result<Vec<Evidence>> {
        self.evidence_of(&self.rows(probes)?, needs)
    }

    /// The best `k` templates for each row of `probes`, whatever their subjects.
    pub fn search_templates(&self, probes: &[f32], k: usize) -> Result<Vec<Evidence>> {
        Ok(self.lists(&self.rows(probes)?, k))
    }

    fn entry_rows(&self, entries: &[u32]) -> Result<Vec<&[f32]>> {
        let count = self.gallery.len();
        if let Some(entry) = entries.iter().find(|&&entry| entry as usize >= count) {
            return Err(Error::Data(format!("a gallery of {count} has no entry {entry}")));
        }
        Ok(entries.iter().map(|&entry| self.gallery.row(entry as usize)).collect())
    }

    fn rows<'a>(&self, probes: &'a [f32]) -> Result<Vec<&'a [f32]>> {
        let (count, dimension) = (probes.len(), self.gallery.dimension());
        if count % dimension != 0 {
            return Err(Error::Data(format!(
                "{count} numbers do not make probes of the gallery's dimension, {dimension}"
            )));
        }
        Ok(probes.chunks_exact(dimension).collect())
    }

    fn evidence_of(&self, probes: &[&[f32]], needs: &Needs) -> Result<Vec<Evidence>> {
        let templates = self.roster().templates_to_reach(needs.depth).max(1);
        let stats = needs.stats || needs.minimum;
        let moments = if stats { self.moments()? } else { None };
        let scanned = needs.row || (stats && moments.is_none());
        let mut found = if scanned {
            scan(&self.gallery, probes, Keep { templates, stats, row: needs.row })
        } else {
            self.lists(probes, templates)
        };
        let minima = match (needs.minimum, scanned) {
            (false, _) => vec![None; probes.len()],
            (true, true) => found.iter().map(|evidence| evidence.stats?.minimum).collect(),
            (true, false) => self.minima(probes),
        };
        if let Some(moments) = moments {
            found.iter_mut().zip(moments.stats(probes)).for_each(|(to, stats)| to.stats = stats);
        }
        for ((evidence, probe), minimum) in found.iter_mut().zip(probes).zip(minima) {
            evidence.stats = evidence.stats.map(|stats| RowStats { minimum, ..stats });
            evidence.vector = needs.vectors.then(|| probe.to_vec());
        }
        Ok(found)
    }

    /// For the cosine and the dot product, the lowest score is minus the opposite probe's highest.
    fn minima(&self, probes: &[&[f32]]) -> Vec<Option<f64>> {
        let opposites: Vec<f32> = probes.iter().copied().flatten().map(|value| -value).collect();
        let opposites: Vec<_> = opposites.chunks(self.gallery.dimension()).collect();
        self.lists(&opposites, 1).iter().map(|found| Some(0.0 - found.hit()?.score)).collect()
    }

    /// Each path takes the probes that the faster ones left open.
    fn lists(&self, probes: &[&[f32]], k: usize) -> Vec<Evidence> {
        let (gallery, k) = (&self.gallery, k.min(self.gallery.len()));
        let mut found = vec![None; probes.len()];
        let open = |found: &[Option<Evidence>]| -> Vec<&[f32]> {
            probes.iter().zip(found).filter(|(_, found)| found.is_none()).map(|(p, _)| *p).collect()
        };
        let attempt = |screen: &dyn Screen, found: &mut [Option<Evidence>]| {
            let lists = Screening { gallery, frame: self.frame(), screen, k }.run(&open(found));
            let evidence = |top: Vec<Candidate>| Evidence {
                top,
                failed: gallery.failed,
                ..Evidence::default()
            };
            let gaps = found.iter_mut().filter(|found| found.is_none());
            gaps.zip(lists).for_each(|(gap, list)| *gap = list.map(evidence));
        };
        if let Some(screen) = self.bytes(k).filter(|_| !probes.is_empty()) {
            attempt(screen, &mut found);
        }
        if self.screening_pays(k) && open(&found).len() >= FLOAT_FROM {
            attempt(&Float { gallery, frame: self.frame() }, &mut found);
        }
        let keep = Keep { templates: k, stats: false, row: false };
        let mut scanned = scan(gallery, &open(&found), keep).into_iter();
        found.into_iter().filter_map(|found| found.or_else(|| scanned.next())).collect()
    }

    fn screening_pays(&self, k: usize) -> bool {
        self.metric() != Metric::L1
            && k > 0
            && self.gallery.len() >= 1024 + 16 * k
            && self.gallery.dimension() <= 1 << 16
    }

    fn bytes(&self, k: usize) -> Option<&dyn Screen> {
        if !self.screening_pays(k) || self.gallery.dimension() < BYTES_FROM {
            return None;
        }
        self.bytes.get(|| bytes::fastest(&self.gallery, self.frame())).as_deref()
    }

    fn frame(&self) -> &Frame {
        self.frame.get_or_init(|| Frame::new(&self.gallery))
    }

    fn moments(&self) -> Result<Option<&Moments>> {
        if !Moments::suit(&self.gallery) {
            return Ok(None);
        }
        let moments = self.moments.get(|| Moments::new(&self.gallery, &self.frame().centre));
        moments.as_ref().map(Some).map_err(Error::clone)
    }
}

impl PairScores for Index {
    fn score(&self, probe: u32, entry: u32) -> f64 {
        if probe.max(entry) as usize >= self.gallery.len() {
            return f64::NAN;
        }
        self.gallery.score(probe as usize, entry as usize)
    }

    fn evidence(&self, entries: &[u32], needs: &Needs) -> Result<Vec<Evidence>> {
        self.evidence_of(&self.entry_rows(entries)?, needs)
    }

    /// For the cosine and the dot product on a gallery of thousands, they come from the gallery's
    /// covariance, and the deviation is good to about six digits.
    fn entry_stats(&self, entries: &[u32]) -> Result<Vec<Option<RowStats>>> {
        let probes = self.entry_rows(entries)?;
        if let Some(moments) = self.moments()? {
            return Ok(moments.stats(&probes));
        }
        let found = self.evidence_of(&probes, &Needs { stats: true, ..Needs::list(1) })?;
        Ok(found.into_iter().map(|evidence| evidence.stats).collect())
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Index({:?}, {})", self.vectors(), self.metric())
    }
}
