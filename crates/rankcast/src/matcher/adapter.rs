//! An object-safe face for any [`Matcher`].

use std::any::{Any, TypeId};
use std::ops::Range;
use std::sync::Arc;

use rankcast_core::{Error, Eyes, Matcher, Metric, Params, Result, Sample, SampleSource, Vectors};
use rankcast_face::Face;
use rankcast_perturb::Offset;
use rayon::prelude::*;

use super::Located;
use crate::model::codec;

/// How many samples one task holds in memory.
const SAMPLES_PER_TASK: usize = 16;

/// The templates of some samples, whose type only their matcher knows.
pub(crate) struct Batch {
    templates: Box<dyn Any + Send + Sync>,
    /// The position of each template among the samples, ascending.
    pub positions: Vec<usize>,
    /// The position of each sample that gave none, and why.
    pub failures: Vec<(usize, String)>,
}

impl Batch {
    fn collect<T: Send + Sync + 'static>(results: Vec<Result<T>>) -> Result<Self> {
        let (mut templates, mut positions, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for (position, result) in results.into_iter().enumerate() {
            match result {
                Ok(template) => {
                    templates.push(template);
                    positions.push(position);
                }
                Err(Error::Sample(reason)) => failures.push((position, reason)),
                Err(error) => return Err(error),
            }
        }
        Ok(Self { templates: Box::new(templates), positions, failures })
    }

    fn typed<T: 'static>(&self) -> &[T] {
        self.templates.downcast_ref::<Vec<T>>().map_or(&[], Vec::as_slice)
    }

    /// The number of samples, failed ones included.
    pub fn len(&self) -> usize {
        self.positions.len() + self.failures.len()
    }

    /// The index of the template that the sample at `position` gave.
    pub fn template_at(&self, position: usize) -> Option<usize> {
        self.positions.binary_search(&position).ok()
    }
}

/// A loaded sample that can be aligned in other ways.
pub(crate) trait OpenSample {
    /// The eyes that offsets start from.
    fn eyes(&self) -> Eyes;

    /// One template for each offset.
    fn templates(&self, offsets: &[Offset]) -> Result<Batch>;
}

/// A change made to each face once it is read, given its position among the samples.
pub(crate) type Alter<'a> = &'a (dyn Fn(usize, &Face) -> Result<Face> + Sync);

/// A trained [`Matcher`] without its types.
pub(crate) trait Trained: Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn takes_faces(&self) -> bool;
    fn metric(&self) -> Option<Metric>;
    fn state(&self) -> crate::Result<Vec<u8>>;
    fn with_params(&self, params: &Params) -> Option<Arc<dyn Trained>>;
    /// The templates of the samples, made on all cores; `step` hears how many are done.
    fn templates(
        &self,
        sources: &[Located],
        step: &dyn Fn(usize) -> crate::Result<()>,
    ) -> crate::Result<Batch> {
        let batch = self.templates_under(None, sources, None, step)?.pop();
        Ok(batch.ok_or_else(|| Error::Matcher("the matcher made no templates".to_owned()))?)
    }
    /// The same under each of several matchers of this one's type (by default, itself), with each
    /// sample read once.
    fn templates_under(
        &self,
        matchers: Option<&[&dyn Trained]>,
        sources: &[Located],
        alter: Option<Alter<'_>>,
        step: &dyn Fn(usize) -> crate::Result<()>,
    ) -> crate::Result<Vec<Batch>>;
    fn open(&self, source: &SampleSource) -> Result<Box<dyn OpenSample + '_>>;
    /// A row for each sample, NaN for those that failed; `None` if all did.
    fn vectors(&self, batch: &Batch) -> Result<Option<Vectors>>;
    /// Scores a range of one batch's templates against a range of another's.
    fn score(
        &self,
        probes: (&Batch, Range<usize>),
        gallery: (&Batch, Range<usize>),
    ) -> Result<Vec<f64>>;
}

pub(super) struct Adapter<M>(pub M);

/// The samples that loaded, and for every position whether its sample did.
fn loaded<S>(samples: impl Iterator<Item = Result<S>>) -> (Vec<S>, Vec<Result<()>>) {
    let mut loaded = Vec::new();
    let slots = samples.map(|sample| sample.map(|sample| loaded.push(sample))).collect();
    (loaded, slots)
}

impl<M: Matcher> Adapter<M> {
    /// Makes the templates of the samples that [`loaded`], keeping every position.
    fn templates_of(
        &self,
        (samples, slots): &(Vec<M::Sample>, Vec<Result<()>>),
    ) -> Vec<Result<M::Template>> {
        let mut made = self.0.templates(samples).into_iter();
        let short = || Err(Error::Matcher(format!("matcher {} left out a template", M::NAME)));
        slots
            .iter()
            .map(|slot| slot.clone().and_then(|()| made.next().unwrap_or_else(short)))
            .collect()
    }
}

impl<M: Matcher> Trained for Adapter<M> {
    fn name(&self) -> &'static str {
        M::NAME
    }

    fn takes_faces(&self) -> bool {
        TypeId::of::<M::Sample>() == TypeId::of::<Face>()
    }

    fn metric(&self) -> Option<Metric> {
        self.0.metric()
    }

    fn state(&self) -> crate::Result<Vec<u8>> {
        codec::encode(&self.0)
    }

    fn with_params(&self, params: &Params) -> Option<Arc<dyn Trained>> {
        Some(Arc::new(Self(self.0.with_params(params)?)))
    }

    fn templates_under(
        &self,
        matchers: Option<&[&dyn Trained]>,
        sources: &[Located],
        alter: Option<Alter<'_>>,
        step: &dyn Fn(usize) -> crate::Result<()>,
    ) -> crate::Result<Vec<Batch>> {
        let matchers: Vec<&Self> = matchers.map_or(vec![self], |all| {
            all.iter().filter_map(|&matcher| (matcher as &dyn Any).downcast_ref()).collect()
        });
        let open = |at: usize| {
            let mut sample = M::Sample::open(sources[at].as_ref().map_err(Clone::clone)?)?;
            if let Some((alter, face)) = alter.zip((&mut sample as &mut dyn Any).downcast_mut()) {
                *face = alter(at, face)?;
            }
            Ok(sample)
        };
        let task = |start: usize| -> Vec<_> {
            let samples = loaded((start..sources.len().min(start + SAMPLES_PER_TASK)).map(open));
            matchers.iter().map(|matcher| matcher.templates_of(&samples)).collect()
        };
        let mut results: Vec<Vec<_>> = matchers.iter().map(|_| Vec::new()).collect();
        let round = SAMPLES_PER_TASK * 4 * rayon::current_num_threads();
        for start in (0..sources.len()).step_by(round) {
            let end = sources.len().min(start + round);
            let tasks = (start..end).into_par_iter().step_by(SAMPLES_PER_TASK);
            for made in tasks.map(task).collect::<Vec<_>>() {
                let mut errors = made.iter().flatten().filter_map(|made| made.as_ref().err());
                if let Some(broken) = errors.find(|error| !matches!(error, Error::Sample(_))) {
                    return Err(broken.clone().into());
                }
                results.iter_mut().zip(made).for_each(|(all, made)| all.extend(made));
            }
            step(end)?;
        }
        Ok(results.into_iter().map(Batch::collect).collect::<Result<_>>()?)
    }

    fn open(&self, source: &SampleSource) -> Result<Box<dyn OpenSample + '_>> {
        let sample = M::Sample::open(source)?;
        let nominal = || (&sample as &dyn Any).downcast_ref::<Face>().map(Face::nominal_eyes);
        match source.eyes.or_else(nominal).filter(|&eyes| sample.realigned(eyes).is_some()) {
            Some(eyes) => Ok(Box::new(Opened { adapter: self, sample, eyes })),
            None => {
                Err(Error::Sample("it has no eyes to move, so it cannot be retried".to_owned()))
            }
        }
    }

    fn vectors(&self, batch: &Batch) -> Result<Option<Vectors>> {
        let vector = |template| self.0.vector(template).unwrap_or_default();
        let templates = batch.typed::<M::Template>();
        let Some(dimension) = templates.first().map(|first| vector(first).len()) else {
            return Ok(None);
        };
        let mut values = vec![f32::NAN; batch.len() * dimension];
        for (template, position) in templates.iter().zip(&batch.positions) {
            Error::check_size(
                "numbers in the matcher's vector",
                dimension,
                vector(template).len(),
            )?;
            values[position * dimension..][..dimension].copy_from_slice(vector(template));
        }
        Vectors::new(values, dimension).map(Some)
    }

    fn score(
        &self,
        probes: (&Batch, Range<usize>),
        gallery: (&Batch, Range<usize>),
    ) -> Result<Vec<f64>> {
        let [probes, gallery] =
            [probes, gallery].map(|(batch, range)| batch.typed().get(range).unwrap_or_default());
        let scores = self.0.score(probes, gallery)?;
        Error::check_size("scores from the matcher", probes.len() * gallery.len(), scores.len())?;
        Ok(scores)
    }
}

struct Opened<'a, M: Matcher> {
    adapter: &'a Adapter<M>,
    sample: M::Sample,
    eyes: Eyes,
}

impl<M: Matcher> OpenSample for Opened<'_, M> {
    fn eyes(&self) -> Eyes {
        self.eyes
    }

    fn templates(&self, offsets: &[Offset]) -> Result<Batch> {
        let moved = |&offset: &Offset| {
            let sample = self.sample.realigned(self.eyes.shifted(offset));
            sample.ok_or_else(|| Error::Sample("the moved eyes are unusable".to_owned()))
        };
        Batch::collect(self.adapter.templates_of(&loaded(offsets.iter().map(moved))))
    }
}
