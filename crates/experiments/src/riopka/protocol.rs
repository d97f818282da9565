//! Which images are enrolled, and which are probes.

use std::collections::HashMap;
use std::path::Path;

use rand::seq::SliceRandom;
use rankcast::face::{Image, LongRange};
use rankcast::io::{self, Samples};
use rankcast::{Error, Result, SampleSource, Watch};
use rankcast_core::seeded;
use rayon::prelude::*;

use super::Setup;

/// The paper's number of gallery images of a subject.
const TEMPLATES: usize = 4;

pub(super) struct Protocol {
    pub gallery: Samples,
    pub probes: Samples,
}

impl Protocol {
    /// Enrols up to four images of each subject of the set `gallery`, filling up from other sets.
    pub fn read(manifest: &Path, setup: &Setup, watch: &Watch) -> Result<Self> {
        let loaded = io::read_samples(manifest, None)?;
        loaded.notices.into_iter().for_each(|text| watch.notice(text));
        let (all, refuse) = (loaded.value, |problem: String| {
            Error::Input(format!("{}: {problem}", manifest.display()))
        });
        let sets = all.labels.column("set").ok_or_else(|| {
            refuse(
                "there is no `set` column; add one with `gallery` on the rows to enrol".to_owned(),
            )
        })?;
        let rows_of = |name: &str| {
            let named = |&row: &usize| sets.get(row).to_lowercase() == name.to_lowercase();
            let rows: Vec<usize> = (0..sets.len()).filter(named).collect();
            if rows.is_empty() {
                Err(refuse(format!("there is no set `{name}`")))
            } else {
                Ok(rows)
            }
        };
        let own = rows_of("gallery")?;
        let wanted = setup.set.as_deref().map(rows_of).transpose()?;
        let mut offered = own.clone();
        for name in &setup.enrol {
            offered.extend(rows_of(name)?);
        }
        if setup.enrol.is_empty() {
            offered.extend(0..sets.len());
        }

        let (ids, subject) = (all.labels.ids(), |row: usize| all.labels.subject(row));
        let is_wanted =
            |row: &usize| wanted.as_ref().is_some_and(|rows| rows.binary_search(row).is_ok());
        let mut enrolled: HashMap<&str, Vec<&str>> =
            own.iter().filter_map(|&row| Some((subject(row)?, Vec::new()))).collect();
        offered.retain(|row| {
            let Some(held) = subject(*row).and_then(|name| enrolled.get_mut(name)) else {
                return false;
            };
            let takes = held.len() < TEMPLATES && !held.contains(&ids.get(*row)) && !is_wanted(row);
            held.extend(takes.then(|| ids.get(*row)));
            takes
        });
        let fewer = enrolled.values().filter(|held| held.len() < TEMPLATES).count();
        if fewer > 0 {
            watch.notice(format!(
                "subjects with fewer gallery images than the paper's {TEMPLATES}: {fewer}"
            ));
        }

        let is_probe = |&row: &usize| {
            let held = subject(row).and_then(|name| enrolled.get(name));
            held.is_some_and(|held| !held.contains(&ids.get(row)))
        };
        let mut probes = wanted.clone().unwrap_or_else(|| (0..sets.len()).collect());
        probes.retain(is_probe);
        if probes.is_empty() {
            return Err(refuse(
                "no image of an enrolled subject is left as a probe; name a set to keep with --set"
                    .to_owned(),
            ));
        }
        Ok(Self { gallery: all.select(&offered), probes: all.select(&drawn(probes, setup)) })
    }

    /// Some gallery images as if filmed from afar, written to `folder`, with no eye marks. Those
    /// that cannot be read are left as they are, and fail as probes.
    pub fn filmed(&self, condition: usize, setup: &Setup, folder: &Path) -> Result<Samples> {
        let (name, range) = LongRange::TIMES_OF_DAY[condition];
        let chosen = self.gallery.select(&drawn((0..self.gallery.sources.len()).collect(), setup));
        let film = |(index, source): (usize, &SampleSource)| {
            let (Ok(image), Some(eyes)) = (Image::open(&source.path), source.eyes) else {
                return Ok(source.clone());
            };
            let mut rng = seeded(setup.seed, (condition as u64 + 1) << 32 | index as u64);
            let path = folder.join(format!("{name}-{index}.pgm"));
            range.apply(&image, eyes, &mut rng)?.save(&path)?;
            Ok(SampleSource { path, eyes: None })
        };
        let sources = chosen.sources.par_iter().enumerate().map(film).collect::<Result<_>>()?;
        Ok(Samples { sources, labels: chosen.labels })
    }
}

/// At most as many of the rows as the setup allows, drawn at random.
fn drawn(mut rows: Vec<usize>, setup: &Setup) -> Vec<usize> {
    rows.shuffle(&mut seeded(setup.seed, 0));
    rows.truncate(setup.probes());
    rows.sort_unstable();
    rows
}
