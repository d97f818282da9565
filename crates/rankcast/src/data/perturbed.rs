//! Labelled probes made from the gallery alone (Riopka and Boult, section 4.2).

use rand::seq::SliceRandom;
use rankcast_core::{Error as StageError, Evidence, Names, Needs, Probes, SampleSource, seeded};
use rankcast_perturb::{ORIGIN, OffsetSet, RIOPKA_BOULT_STEP};

use super::{Data, Queries};
use crate::{Error, Gallery, Result, Watch};

/// The multiples of the paper's step that are tried in turn.
const STRETCHES: [f64; 5] = [1.0, 1.5, 2.0, 2.5, 3.0];
/// A step will do if this many of the first [`PILOT`] searches fail.
const ENOUGH_FAILURES: usize = 20;
const PILOT: usize = 200;

impl Data {
    /// The number of perturbed images that Riopka and Boult train on.
    pub const PERTURBED_SAMPLE: usize = 5000;

    /// The gallery's own images as labelled probes, each with its eyes moved in one of the paper's
    /// 81 ways: a random `count` of all such pairs, in random order. Each original stays enrolled.
    ///
    /// A matcher that shrugs off the paper's step would leave no failure to learn from, so the step
    /// grows, up to threefold, until a tenth of the searches fail.
    pub fn from_perturbed_gallery(
        gallery: &Gallery,
        count: usize,
        seed: u64,
        watch: &Watch,
    ) -> Result<Self> {
        let enrolled = gallery.enrolled().ok_or_else(|| {
            Error::input("learning from a gallery alone needs images, whose eyes can be moved; give --probes")
        })?;
        let offsets = |step| [vec![ORIGIN], OffsetSet::All.offsets(step)].concat();
        let ways = offsets(RIOPKA_BOULT_STEP).len();
        let (roster, located) = (gallery.roster(), &enrolled.samples.located);
        let mut rng = seeded(seed, 0);
        let mut entries: Vec<usize> = (0..located.len()).collect();
        entries.shuffle(&mut rng);
        entries.truncate(count);

        let mut probes = Vec::new();
        for (done, &entry) in entries.iter().enumerate() {
            watch.step("perturbing the gallery", done, entries.len())?;
            let Ok(source) = &located[entry] else { continue };
            let nominal = || enrolled.matcher.inner.open(source).map(|open| open.eyes());
            match source.eyes.map_or_else(nominal, Ok) {
                Ok(eyes) => probes.extend((0..ways).map(|way| (entry, source, eyes, way))),
                Err(StageError::Sample(_)) => {}
                Err(broken) => return Err(broken.into()),
            }
        }
        if probes.is_empty() {
            return Err(Error::input(
                "no entry of the gallery has eyes to move; mark them, or give --probes",
            ));
        }
        probes.shuffle(&mut rng);
        probes.truncate(count);

        let moved = |count: usize, step: f64, watch: &Watch| {
            let offsets = offsets(step);
            let (mut ids, mut subjects, mut sources) = (Vec::new(), Vec::new(), Vec::new());
            for &(entry, source, eyes, way) in probes.iter().take(count) {
                ids.push(format!("{} (offset {way})", roster.ids().get(entry)));
                subjects.push(roster.subject_name(roster.subject_of()[entry]));
                let eyes = Some(eyes.shifted(offsets[way]));
                sources.push(Ok(SampleSource { path: source.path.clone(), eyes }));
            }
            let probes = Probes::new(Names::from_iter(ids), Names::from_iter(subjects))?;
            let data = Self::new(gallery.clone(), probes, Queries::Samples(sources.into()), watch);
            data.map(|data| Self { is_gallery: true, ..data })
        };
        let mut step = RIOPKA_BOULT_STEP;
        for stretch in STRETCHES {
            step = stretch * RIOPKA_BOULT_STEP;
            if moved(PILOT, step, &Watch::default())?.failures()? >= ENOUGH_FAILURES {
                break;
            }
        }
        if step > RIOPKA_BOULT_STEP {
            watch.notice(format!(
                "the matcher seldom fails at the paper's step of 8% of the eye distance, so the \
                 gallery's eyes were moved by {:.0}% to learn from",
                100.0 * step
            ));
        }
        moved(count, step, watch)
    }

    /// The number of mated probes whose top hit is wrong.
    fn failures(&self) -> Result<usize> {
        let searches = self.evidence(&Vec::from_iter(0..self.len()), &Needs::list(2))?;
        let fails = |(probe, search): &(usize, &Evidence)| {
            self.truth(*probe).mate().is_some_and(|mate| !search.is_correct(mate))
        };
        Ok(searches.iter().enumerate().filter(fails).count())
    }
}
