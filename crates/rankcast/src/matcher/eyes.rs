//! Finds the eyes of samples that have no marks.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rankcast_core::SampleSource;
use rankcast_face::{EyeFilters, EyeLocator};
use rayon::prelude::*;

use crate::{Result, Watch};

/// A sample with whatever eyes could be found, or the reason why it is unusable.
pub(crate) type Located = rankcast_core::Result<SampleSource>;

/// Where the eyes of unmarked images come from: a detector if there is one, else correlation
/// filters learned from the gallery's marked eyes. With neither, such images stay unmarked.
#[derive(Default)]
pub struct Locator {
    detector: Option<Arc<dyn EyeLocator>>,
    filters: OnceLock<rankcast_core::Result<EyeFilters>>,
}

impl Locator {
    /// Uses `detector` for every image without marks.
    pub fn with_detector(detector: impl EyeLocator + 'static) -> Self {
        Self { detector: Some(Arc::new(detector)), ..Self::default() }
    }

    /// Uses the YuNet model in an ONNX file.
    #[cfg(feature = "yunet")]
    pub fn yunet(model: &Path) -> Result<Self> {
        Ok(Self::with_detector(rankcast_yunet::YuNet::load(model)?))
    }

    /// Uses the YuNet model in an ONNX file; refused, as this build lacks the feature `yunet`.
    #[cfg(not(feature = "yunet"))]
    pub fn yunet(_model: &Path) -> Result<Self> {
        Err(crate::Error::feature("yunet"))
    }

    /// `sources`, with eyes located where they had none. `gallery` is as the user gave it.
    pub(crate) fn locate(
        &self,
        sources: &[SampleSource],
        gallery: &[SampleSource],
        watch: &Watch,
    ) -> Result<Vec<Located>> {
        let unmarked = sources.iter().filter(|source| source.eyes.is_none()).count();
        let locator: &dyn EyeLocator = match &self.detector {
            Some(detector) => detector.as_ref(),
            None if unmarked > 0 && gallery.iter().any(|source| source.eyes.is_some()) => {
                watch.notice(format!(
                    "images with no eye marks: {unmarked}; their eyes were located by filters learned \
                     from the gallery's marks"
                ));
                self.filters
                    .get_or_init(|| EyeFilters::train(gallery))
                    .as_ref()
                    .map_err(Clone::clone)?
            }
            None => return Ok(sources.iter().cloned().map(Ok).collect()),
        };
        let complete = |source: &SampleSource| {
            let eyes = source.eyes.map_or_else(|| locator.locate_source(source), Ok)?;
            Ok(SampleSource { path: source.path.clone(), eyes: Some(eyes) })
        };
        let mut located = Vec::with_capacity(sources.len());
        for round in sources.chunks(16 * rayon::current_num_threads()) {
            located.par_extend(round.par_iter().map(complete));
            watch.step("locating eyes", located.len(), sources.len())?;
        }
        Ok(located)
    }
}
