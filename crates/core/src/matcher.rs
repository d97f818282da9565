//! The interface of matchers.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Metric, Params, Result, Sample, SampleSource};

/// Turns samples into templates, and templates into scores.
///
/// A value of this type is the trained matcher. Its serialised form goes into the model file,
/// so that `predict` never trains it again. That format does not describe itself: avoid serde's
/// `flatten`, `untagged` and `skip_serializing_if`.
pub trait Matcher: Sized + Send + Sync + Serialize + DeserializeOwned + 'static {
    /// The name given to `--matcher`.
    const NAME: &'static str;

    /// Settings that belong to a run and not to the training, such as a program to start. They
    /// stay out of the model file and are given again to [`resume`](Self::resume).
    const RUN_PARAMS: &'static [&'static str] = &[];

    /// What is matched.
    type Sample: Sample;

    /// What is kept of a sample.
    type Template: Send + Sync + 'static;

    /// Learns from the gallery. It is given as sources, since its samples may not fit in memory
    /// together: [open](Sample::open) those that are needed, and pass over any that fail.
    fn train(gallery: &[SampleSource], params: &Params) -> Result<Self>;

    /// Makes a template. [`Error::Sample`](crate::Error::Sample) is a failure to enrol or
    /// acquire that one sample; any other error stops the run.
    fn template(&self, sample: &Self::Sample) -> Result<Self::Template>;

    /// Scores each probe against each gallery template, row-major with a row a probe. Larger is
    /// more similar, and NaN is a comparison that failed.
    fn score(&self, probes: &[Self::Template], gallery: &[Self::Template]) -> Result<Vec<f64>>;

    /// Makes the templates of several samples. Override it where a batch is cheaper.
    fn templates(&self, samples: &[Self::Sample]) -> Vec<Result<Self::Template>> {
        samples.iter().map(|sample| self.template(sample)).collect()
    }

    /// The metric, if a score is that metric between two [`vector`](Self::vector)s. Such a
    /// matcher is searched as embeddings are, and predictors see its vectors.
    fn metric(&self) -> Option<Metric> {
        None
    }

    /// A template as a vector, for a matcher that has a [`metric`](Self::metric).
    fn vector<'a>(&self, _template: &'a Self::Template) -> Option<&'a [f32]> {
        None
    }

    /// The settings that `tune` chooses among, for a gallery of `entries`.
    fn grid(_entries: usize) -> Vec<Params> {
        Vec::new()
    }

    /// The matcher that [`train`](Self::train) would give for `params` on the same gallery, if
    /// it follows from this one more cheaply than by training.
    fn with_params(&self, _params: &Params) -> Option<Self> {
        None
    }

    /// Called after loading from a model file, with this run's values of
    /// [`RUN_PARAMS`](Self::RUN_PARAMS). It is also the place to check the stored state.
    fn resume(&mut self, _params: &Params) -> Result<()> {
        Ok(())
    }
}
