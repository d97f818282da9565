//! A gallery enrolled under every setting of a matcher's grid.

use rankcast_calibrate::subject_folds;
use rankcast_core::{DEFAULT_SEED, Needs, Params, Probes, SampleSource};
use rankcast_metrics::Outcome;

use crate::matcher::{Alter, Batch, Located};
use crate::{Error, Gallery, GallerySamples, Registry, Result, TrainedMatcher, Watch};

/// About the most entries that are enrolled.
const MOST_ENTRIES: usize = 2000;

/// The fewest subjects whose scores against each other say anything about a setting.
const FEWEST_SUBJECTS: usize = 5;

/// How many probes' templates are held at a time, under all settings.
const BLOCK: usize = 256;

/// How far down a list a mate is looked for.
const DEPTH: usize = 20;

/// A gallery under every setting that a matcher offers. Each image is read once for all of them.
///
/// The matchers are trained on the whole gallery. Of more than 2,000 entries, a random part of
/// the subjects is enrolled.
pub struct Sweep<'a> {
    registry: &'a Registry,
    whole: &'a GallerySamples,
    pub(super) samples: GallerySamples,
    pub(super) grid: Vec<Params>,
    /// One for each setting, of which there is at least one.
    pub(super) matchers: Vec<TrainedMatcher>,
    pub(super) galleries: Vec<Gallery>,
    pub(super) watch: Watch,
}

impl<'a> Sweep<'a> {
    /// Trains and enrols under each setting of the grid, with `fixed` in place of the grid's values.
    pub fn new(
        registry: &'a Registry,
        matcher: &str,
        fixed: &Params,
        gallery: &'a GallerySamples,
        watch: &Watch,
    ) -> Result<Self> {
        let roster = &gallery.roster;
        let parts = subject_folds(
            roster.subject_of(),
            roster
                .len()
                .div_ceil(MOST_ENTRIES)
                .min(roster.subject_count() / FEWEST_SUBJECTS)
                .max(1),
            DEFAULT_SEED,
        );
        let samples =
            gallery.select(&Vec::from_iter((0..roster.len()).filter(|&entry| parts[entry] == 0)));
        if roster.subject_count() < FEWEST_SUBJECTS {
            return Err(Error::input(format!(
                "tuning needs a gallery of at least {FEWEST_SUBJECTS} subjects, and this has {}",
                roster.subject_count()
            )));
        }
        let usable = gallery.usable();
        let mut grid = Vec::new();
        for offered in registry.grid(matcher, usable.len())? {
            let params = fixed.iter().fold(offered, |params, (key, value)| params.with(key, value));
            if !grid.contains(&params) {
                grid.push(params);
            }
        }
        if grid.is_empty() {
            return Err(Error::input(format!(
                "the {matcher} matcher offers no settings to choose among for this gallery"
            )));
        }
        let (matchers, galleries) = enrol(registry, matcher, &grid, &usable, &samples, watch)?;
        Ok(Self {
            registry,
            whole: gallery,
            samples,
            grid,
            matchers,
            galleries,
            watch: watch.clone(),
        })
    }

    /// The settings, in the order of every result.
    pub fn grid(&self) -> &[Params] {
        &self.grid
    }

    /// What became of each labelled probe under each setting, to rank 20.
    pub fn outcomes(&self, sources: &[SampleSource], probes: &Probes) -> Result<Vec<Vec<Outcome>>> {
        rankcast_core::Error::check_size("probe labels", sources.len(), probes.len())?;
        let located = self.whole.locator.locate(sources, &self.whole.given, &self.watch)?;
        self.search("searching", &located, probes, None)
    }

    /// [`outcomes`](Self::outcomes) for probes whose eyes are settled, each changed by `alter`.
    pub(super) fn search(
        &self,
        stage: &str,
        sources: &[Located],
        probes: &Probes,
        alter: Option<Alter<'_>>,
    ) -> Result<Vec<Vec<Outcome>>> {
        let (roster, groups) = (&self.samples.roster, probes.groups());
        let mut outcomes = vec![Vec::with_capacity(sources.len()); self.grid.len()];
        for (start, block) in (0..).step_by(BLOCK).zip(sources.chunks(BLOCK)) {
            let step = |done| self.watch.step(stage, start + done, sources.len());
            let alter = alter.map(|alter| move |at: usize, face: &_| alter(start + at, face));
            let batches = templates(
                &self.matchers,
                block,
                alter.as_ref().map(|alter| alter as Alter<'_>),
                &step,
            )?;
            let enrolled = self.galleries.iter().filter_map(Gallery::enrolled);
            for ((outcomes, enrolled), batch) in outcomes.iter_mut().zip(enrolled).zip(batches) {
                for (probe, search) in
                    (start..).zip(enrolled.search(&batch, &Needs::list(DEPTH + 1))?)
                {
                    outcomes.push(Outcome::of(
                        &search,
                        probes.truth(probe, roster),
                        groups[probe],
                        roster,
                    ));
                }
            }
        }
        Ok(outcomes)
    }

    /// The same sweep with matchers that never saw the subjects of these enrolled entries.
    pub(super) fn trained_without(&self, entries: &[u32]) -> Result<Self> {
        let (enrolled, whole) = (&self.samples.roster, &self.whole.roster);
        let mut kept = vec![true; whole.subject_count()];
        let names =
            entries.iter().map(|&e| enrolled.subject_name(enrolled.subject_of()[e as usize]));
        names
            .filter_map(|name| whole.find_subject(name))
            .for_each(|subject| kept[subject as usize] = false);
        let training =
            Vec::from_iter((0..whole.len()).filter(|&e| kept[whole.subject_of()[e] as usize]));
        let training = self.whole.select(&training).usable();
        let (matchers, galleries) = enrol(
            self.registry,
            self.matchers[0].name(),
            &self.grid,
            &training,
            &self.samples,
            &self.watch,
        )?;
        Ok(Self {
            samples: self.samples.clone(),
            grid: self.grid.clone(),
            matchers,
            galleries,
            watch: self.watch.clone(),
            ..*self
        })
    }
}

fn enrol(
    registry: &Registry,
    name: &str,
    grid: &[Params],
    training: &[SampleSource],
    samples: &GallerySamples,
    watch: &Watch,
) -> Result<(Vec<TrainedMatcher>, Vec<Gallery>)> {
    let mut matchers: Vec<TrainedMatcher> = Vec::with_capacity(grid.len());
    for params in grid {
        watch.step("training the matcher", matchers.len(), grid.len())?;
        let derived = matchers.last().and_then(|last| last.with_params(params));
        matchers.push(derived.map_or_else(|| registry.train(name, training, params), Ok)?);
    }
    let step = |done| watch.step("enrolling", done, samples.located.len());
    let batches = templates(&matchers, &samples.located, None, &step)?;
    let galleries = matchers
        .iter()
        .zip(batches)
        .map(|(matcher, batch)| Gallery::of_batch(matcher, samples, batch, watch));
    let galleries = galleries.collect::<Result<_>>()?;
    Ok((matchers, galleries))
}

/// The templates of the samples under each of the matchers, which are of one kind.
fn templates(
    matchers: &[TrainedMatcher],
    sources: &[Located],
    alter: Option<Alter<'_>>,
    step: &dyn Fn(usize) -> Result<()>,
) -> Result<Vec<Batch>> {
    let all: Vec<_> = matchers.iter().map(|matcher| matcher.inner.as_ref()).collect();
    all[0].templates_under(Some(&all), sources, alter, step)
}
