//! The gallery that a model was fitted on, and how today's gallery maps onto it.

use std::sync::OnceLock;

use rankcast_core::{NameIndex, Names, Roster, Vectors};
use serde::{Deserialize, Serialize};

use crate::data::Engine;
use crate::{Data, Gallery, Result};

/// How many of a vector's numbers its signature reads.
const SIGNED: usize = 32;
/// How far a signature may move through rounding, half precision included.
const TOLERANCE: f32 = 4e-3;

/// Fewer probes than this may have equal candidate lists by chance.
const FEW_PROBES: usize = 5;

/// The entries at the time of fitting.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct KnownGallery {
    ids: Names,
    /// Empty if the gallery had no labels.
    subjects: Names,
    /// One number an entry, for embeddings. Row numbers are ids too, and they shift when an
    /// entry is removed; this tells an id that now names another vector.
    signatures: Vec<f32>,
    /// Whether these are all the entries, and not just those that some lists named.
    whole: bool,
    #[serde(skip)]
    lookup: OnceLock<(NameIndex, Vec<u32>)>,
}

/// Today's entries in terms of the fitted ones.
#[derive(Debug, Default)]
pub(crate) struct Binding {
    /// The fitted index of each entry; absent if nothing changed.
    pub fitted: Option<Vec<Option<u32>>>,
    /// The roster with the model's labels, where the input has none of its own.
    pub relabelled: Option<Roster>,
}

impl KnownGallery {
    pub fn of(data: &Data) -> Self {
        let (gallery, roster) = (data.gallery(), data.roster());
        let subjects = roster.subject_of().iter().map(|&subject| roster.subject_name(subject));
        Self {
            ids: roster.ids().clone(),
            subjects: if roster.is_unlabelled() { Names::default() } else { subjects.collect() },
            signatures: embeddings(gallery).map_or_else(Vec::new, |vectors| {
                (0..vectors.len()).map(|row| signature(vectors.row(row))).collect()
            }),
            whole: data.has_whole_gallery(),
            lookup: OnceLock::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether `data` scores the entire gallery. The cut lists of a probe or two can name the same
    /// few entries, and would then pass for a small matrix.
    pub fn is_covered_by(&self, data: &Data) -> bool {
        let few = data.table().is_some_and(|table| table.probes().len() < FEW_PROBES);
        data.has_whole_gallery() && !(few && 2 * data.roster().len() < self.len())
    }

    pub fn bind(&self, data: &Data) -> Result<Binding> {
        let (gallery, roster, whole) = (data.gallery(), data.roster(), self.is_covered_by(data));
        let mut fitted: Vec<_> = if roster.ids() == &self.ids {
            (0..roster.len() as u32).map(Some).collect()
        } else {
            roster.ids().iter().map(|id| self.find(id)).collect()
        };
        // Data with no ids of its own is numbered by row, as it was when labels gave it ids.
        let by_row = fitted.iter().all(Option::is_none)
            && roster.is_unlabelled()
            && (!whole || roster.len() == self.len());
        if by_row {
            let row = |id: &str| id.parse().ok().filter(|&row: &u32| (row as usize) < self.len());
            fitted = roster.ids().iter().map(row).collect();
        }
        if let Some(vectors) = embeddings(gallery).filter(|_| !self.signatures.is_empty()) {
            for (row, slot) in fitted.iter_mut().enumerate() {
                let moved = |known: &f32| (known - signature(vectors.row(row))).abs() > TOLERANCE;
                slot.take_if(|index| self.signatures.get(*index as usize).is_none_or(moved));
            }
        }
        let new = fitted.iter().filter(|index| index.is_none()).count();
        let gone = self.len().saturating_sub(fitted.len() - new);
        if whole && self.whole && new + gone > 0 {
            data.watch().notice(format!(
                "since the model was fitted, entries enrolled: {new}; removed: {gone}"
            ));
        }
        let relabelled = self.labels_for(roster, &fitted)?;
        let unchanged = fitted.len() == self.len()
            && fitted.iter().zip(0..).all(|(&slot, row)| slot == Some(row));
        Ok(Binding { fitted: (!unchanged).then_some(fitted), relabelled })
    }

    fn labels_for(&self, roster: &Roster, fitted: &[Option<u32>]) -> Result<Option<Roster>> {
        if self.subjects.is_empty() || !roster.is_unlabelled() || fitted.iter().all(Option::is_none)
        {
            return Ok(None);
        }
        let subject = |(slot, id): (&Option<u32>, _)| {
            slot.map_or(id, |index| self.subjects.get(index as usize))
        };
        let subjects = fitted.iter().zip(roster.ids().iter()).map(subject).collect();
        Ok(Some(Roster::new(roster.ids().clone(), &subjects)?))
    }

    fn find(&self, id: &str) -> Option<u32> {
        let (index, first) = self.lookup.get_or_init(|| {
            let (mut index, mut first) = (NameIndex::default(), Vec::new());
            for (row, id) in (0..).zip(self.ids.iter()) {
                if index.intern(id) as usize == first.len() {
                    first.push(row);
                }
            }
            (index, first)
        });
        index.find(id).map(|number| first[number as usize])
    }
}

fn embeddings(gallery: &Gallery) -> Option<&Vectors> {
    if let Engine::Vectors(index) = &gallery.engine { Some(index.vectors()) } else { None }
}

/// A fixed projection of the direction of a vector's first numbers.
fn signature(vector: &[f32]) -> f32 {
    let head = &vector[..vector.len().min(SIGNED)];
    let length = head.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
    let weight = |axis: u32| f64::from(axis * 7 % 11) / 5.0 - 1.1;
    let projected =
        (0..).zip(head).map(|(axis, &value)| weight(axis) * f64::from(value)).sum::<f64>() / length;
    if projected.is_finite() { projected as f32 } else { 0.0 }
}
