//! Riopka and Boult, "Classification Enhancement via Biometric Pattern Perturbation" (2005):
//! Table 1 and Figures 3 to 7.

mod document;
mod figures;
mod network;
mod protocol;
mod results;
mod trial;

use rankcast::face::synthetic::{self, Spec};
use rankcast::face::{EyeFilters, EyeLocator, LongRange};
use rankcast::io::{Samples, gallery_roster};
use rankcast::perturb::OffsetSet;
use rankcast::{Data, Gallery, GallerySamples, Locator, Params, Registry, Result, Watch};
use rayon::prelude::*;

use self::network::Network;
use self::protocol::Protocol;
pub use self::results::{
    Breakdown, Condition, MatcherResult, NetworkResult, Riopka, Score, SetResult,
};
use self::trial::{Run, SIGMAS};
use crate::Source;
pub use crate::riopka_setup::Setup;

impl Setup {
    fn seeds(&self) -> usize {
        self.seeds.map_or(if self.quick { 1 } else { 30 }, usize::from)
    }

    /// The most probes of a condition. The paper has 1,024.
    fn probes(&self) -> usize {
        if self.quick { 150 } else { 1024 }
    }

    fn examples(&self) -> usize {
        Data::PERTURBED_SAMPLE / if self.quick { 5 } else { 1 }
    }
}

/// Runs every experiment of the paper with each matcher.
pub fn reproduce(registry: &Registry, setup: &Setup, watch: &Watch) -> Result<Riopka> {
    let params = Params::parse(&setup.params)?;
    setup.matcher.iter().try_for_each(|name| registry.grid(name, 0).map(drop))?;
    let folder = tempfile::tempdir()?;
    let draw = || {
        let spec = Spec { templates: 4, seed: setup.seed, ..Spec::default() };
        synthetic::write(&spec, folder.path())
    };
    let protocol = Protocol::read(&setup.data.clone().map_or_else(draw, Ok)?, setup, watch)?;
    let Protocol { gallery, probes } = &protocol;
    let filters = EyeFilters::train(&gallery.sources)?;
    let roster = gallery_roster(&gallery.labels)?;
    let samples = GallerySamples::new(gallery.sources.clone(), roster, Locator::default(), watch)?;

    let mut filmed = Vec::new();
    for condition in 0..LongRange::TIMES_OF_DAY.len() {
        watch.step("simulating long range", condition, LongRange::TIMES_OF_DAY.len())?;
        let mut images = protocol.filmed(condition, setup, folder.path())?;
        // Located once for all matchers. An image with no face stays unmarked, and fails later.
        images.sources.par_iter_mut().for_each(|one| one.eyes = filters.locate_source(one).ok());
        filmed.push(images);
    }

    let measure = |name: &String| {
        let matcher = registry.train(name, &samples.usable(), &params)?;
        let gallery = Gallery::enrol(&matcher, &samples, watch)?;
        let network = Network::train(&gallery, setup.examples(), setup.seed, watch)?;
        let run = |probes: &Samples, tried, seeds, sigmas: &[f64]| {
            let data = Data::from_samples(&gallery, &probes.sources, probes.labels.clone(), watch)?;
            Run { data: &data, network: &network, tried, seeds, seed: setup.seed }.at(sigmas)
        };
        let noisy = run(probes, OffsetSet::TranslateScale, setup.seeds(), &SIGMAS)?;
        let noise = SIGMAS
            .iter()
            .zip(&noisy)
            .map(|(sigma, trials)| Condition::of(sigma.to_string(), trials, 3));
        let mut long_range = Vec::new();
        for ((name, _), images) in LongRange::TIMES_OF_DAY.iter().zip(&filmed) {
            let trials = run(images, OffsetSet::Scale, 1, &[0.0])?;
            long_range
                .extend(trials.iter().map(|trials| Condition::of((*name).to_owned(), trials, 1)));
        }
        Ok(MatcherResult {
            matcher: name.clone(),
            network: network.result,
            noise: noise.collect(),
            long_range,
        })
    };
    let source = Source {
        synthetic: setup.data.is_none(),
        manifest: setup.data.as_ref().map(|path| path.display().to_string()),
        matcher: format!("{} {params}", setup.matcher.join(", ")).trim_end().to_owned(),
        entries: gallery.sources.len(),
        probes: probes.sources.len(),
    };
    let matchers = setup.matcher.iter().map(measure).collect::<Result<_>>()?;
    Ok(Riopka { source, seeds: setup.seeds(), matchers })
}
