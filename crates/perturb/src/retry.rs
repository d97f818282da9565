//! How a probe is searched again.

use rankcast_core::{Error, Evidence, Needs, Result, Roster};

use crate::Offset;

/// A batch of probes that can be searched again.
pub trait Retry: Sync {
    /// Prepares one probe, for instance by decoding its image. [`Error::Sample`] means that this
    /// probe cannot be retried, and its first search stands. Any other error stops the run.
    fn open(&self, probe: usize) -> Result<Box<dyn Attempts + '_>>;
}

/// One probe, ready to be searched again.
pub trait Attempts {
    /// The evidence at each offset, at the cost of one matcher call each. An attempt that fails,
    /// say because a point left the image, gives [`Evidence::default`].
    fn search(&mut self, offsets: &[Offset], needs: &Needs) -> Result<Vec<Evidence>>;
}

/// A [`Retry`] from a function of the probe's index, an offset and the evidence wanted. Its
/// [`Error::Sample`] is a failed attempt.
pub fn from_fn<F>(search: F) -> impl Retry
where
    F: Fn(usize, Offset, &Needs) -> Result<Evidence> + Sync,
{
    Function(search)
}

struct Function<F>(F);

impl<F: Fn(usize, Offset, &Needs) -> Result<Evidence> + Sync> Retry for Function<F> {
    fn open(&self, probe: usize) -> Result<Box<dyn Attempts + '_>> {
        Ok(Box::new((self, probe)))
    }
}

impl<F: Fn(usize, Offset, &Needs) -> Result<Evidence>> Attempts for (&Function<F>, usize) {
    fn search(&mut self, offsets: &[Offset], needs: &Needs) -> Result<Vec<Evidence>> {
        let (Function(search), probe) = *self;
        let attempt = |&offset: &Offset| match search(probe, offset, needs) {
            Err(Error::Sample(_)) => Ok(Evidence::default()),
            other => other,
        };
        offsets.iter().map(attempt).collect()
    }
}

/// The probes of `retry` as they would be searched had `mate` never enrolled: simulated strangers.
/// With no mate they are searched as they are.
pub struct WithoutMate<'a> {
    /// The real probes.
    pub retry: &'a dyn Retry,
    /// The gallery.
    pub roster: &'a Roster,
    /// The subject to take out of every search.
    pub mate: Option<u32>,
}

impl Retry for WithoutMate<'_> {
    fn open(&self, probe: usize) -> Result<Box<dyn Attempts + '_>> {
        Ok(Box::new((self, self.retry.open(probe)?)))
    }
}

impl Attempts for (&WithoutMate<'_>, Box<dyn Attempts + '_>) {
    fn search(&mut self, offsets: &[Offset], needs: &Needs) -> Result<Vec<Evidence>> {
        let (WithoutMate { roster, mate, .. }, attempts) = self;
        let Some(mate) = *mate else { return attempts.search(offsets, needs) };
        let deeper = Needs { depth: needs.depth.saturating_add(1), ..*needs };
        let found = attempts.search(offsets, &deeper)?;
        Ok(found.iter().map(|evidence| evidence.without_subject(mate, roster)).collect())
    }
}

/// An open probe, whose answers are checked.
pub(crate) struct Session<'a>(Box<dyn Attempts + 'a>);

impl<'a> Session<'a> {
    /// `None` if the probe cannot be retried.
    pub fn open(retry: &'a dyn Retry, probe: usize) -> Result<Option<Self>> {
        match retry.open(probe) {
            Err(Error::Sample(_)) => Ok(None),
            other => other.map(Self).map(Some),
        }
    }

    pub fn search(&mut self, offsets: &[Offset], needs: &Needs) -> Result<Vec<Evidence>> {
        let found = self.0.search(offsets, needs)?;
        Error::check_size("searches from a retry", offsets.len(), found.len())?;
        Ok(found)
    }
}

/// The evidence at each offset, or none at all if the probe cannot be retried.
pub fn attempt_all(
    retry: &dyn Retry,
    probe: usize,
    offsets: &[Offset],
    needs: &Needs,
) -> Result<Vec<Evidence>> {
    Session::open(retry, probe)?.map_or(Ok(Vec::new()), |mut open| open.search(offsets, needs))
}
