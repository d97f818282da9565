//! Drawn faces with known eyes, for demonstrations and tests. They show no real person.
//!
//! The set `gallery` is posed and evenly lit. The probe sets `expression`, `lighting` and `age`
//! grow harder in that order, as FERET's FB, FC and Dup1 do. Each image follows from the seed,
//! its subject, its set and its number alone, so a larger [`Spec`] contains a smaller one's images.
//!
//! ```
//! use rankcast_face::synthetic::{self, Spec};
//!
//! let folder = tempfile::tempdir()?;
//! let manifest = synthetic::write(&Spec { subjects: 5, ..Spec::default() }, folder.path())?;
//! assert_eq!(std::fs::read_to_string(manifest)?.lines().count(), 1 + 5 * 7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod canvas;
mod person;
mod portrait;
mod session;

use std::path::{Path, PathBuf};
use std::{fs, io};

use rankcast_core::{DEFAULT_SEED, Error, Eyes, Result, SampleSource, seeded};
use rayon::prelude::*;

use crate::noise::normal;
use person::Person;
use session::{Set, photograph};

/// The most images that one [`Spec`] may ask for.
pub const MAX_IMAGES: usize = 1_000_000;

/// What to draw.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spec {
    /// People who are enrolled and have probes.
    pub subjects: usize,
    /// Further people who have probes but are not enrolled.
    pub strangers: usize,
    /// Gallery images of each subject.
    pub templates: usize,
    /// Images of each person in each of the three probe sets.
    pub probes: usize,
    /// The root mean square distance of a probe's marked eye from the true one, as a share of the
    /// eye distance, from 0 to 0.1. Gallery images are marked with half of it.
    pub eye_error: f64,
    /// The seed of everything.
    pub seed: u64,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            subjects: 300,
            strangers: 0,
            templates: 1,
            probes: 2,
            eye_error: 0.03,
            seed: DEFAULT_SEED,
        }
    }
}

impl Spec {
    fn check(&self) -> Result<()> {
        let each = self.templates.saturating_add(self.probes.saturating_mul(Set::PROBES.len()));
        if self.subjects == 0 || self.templates == 0 {
            Err(Error::parameter("subjects", "draw at least one subject, with one template"))
        } else if self.subjects.saturating_add(self.strangers).saturating_mul(each) > MAX_IMAGES {
            Err(Error::parameter("subjects", format!("at most {MAX_IMAGES} images can be drawn")))
        } else if !(0.0..=0.1).contains(&self.eye_error) {
            Err(Error::parameter("eye_error", "use a share of the eye distance from 0 to 0.1"))
        } else {
            Ok(())
        }
    }
}

/// One image that has been written.
#[derive(Debug, Clone, PartialEq)]
pub struct Drawn {
    /// The file and its marked eyes, as the manifest has them.
    pub source: SampleSource,
    /// The person: `s0001` and so on. Strangers follow the subjects.
    pub subject: String,
    /// `gallery`, `expression`, `lighting` or `age`.
    pub set: &'static str,
    /// Where the eyes were drawn.
    pub true_eyes: Eyes,
}

/// Draws the faces into `folder` with a `manifest.csv`, and returns the manifest's path. The
/// folder is made if need be, and files of the same names are replaced.
pub fn write(spec: &Spec, folder: &Path) -> Result<PathBuf> {
    let mut text = "path,subject,set,left_x,left_y,right_x,right_y\n".to_owned();
    for Drawn { source, subject, set, .. } in draw(spec, folder)? {
        let file = source.path.file_name().unwrap_or_default().display();
        let eyes = source.eyes.unwrap_or_default().to_array().map(|at| at.to_string()).join(",");
        text += &format!("{set}/{file},{subject},{set},{eyes}\n");
    }
    let manifest = folder.join("manifest.csv");
    fs::write(&manifest, text).map_err(|cause| cannot_write(&manifest, &cause))?;
    Ok(manifest)
}

/// Draws the faces into `folder` as 96 x 120 PNG files, and lists them person by person.
pub fn draw(spec: &Spec, folder: &Path) -> Result<Vec<Drawn>> {
    spec.check()?;
    for set in Set::PROBES.into_iter().chain([Set::Gallery]) {
        let path = folder.join(set.name());
        fs::create_dir_all(&path).map_err(|cause| cannot_write(&path, &cause))?;
    }
    let people = (0..spec.subjects + spec.strangers).into_par_iter();
    let drawn: Result<Vec<_>> = people.map(|index| draw_person(spec, index, folder)).collect();
    Ok(drawn?.concat())
}

fn draw_person(spec: &Spec, index: usize, folder: &Path) -> Result<Vec<Drawn>> {
    let stream = (index as u64) << 32;
    let person = Person::draw(&mut seeded(spec.seed, stream))?;
    let subject = format!("s{:04}", index + 1);
    let templates = if index < spec.subjects { spec.templates } else { 0 };
    let mut drawn = Vec::new();
    for (set, count) in
        [(Set::Gallery, templates)].into_iter().chain(Set::PROBES.map(|set| (set, spec.probes)))
    {
        for number in 1..=count {
            let rng = &mut seeded(spec.seed, stream | (set as u64) << 24 | number as u64);
            let (image, true_eyes) = photograph(&person, set, rng)?;
            let path = folder.join(set.name()).join(format!("{subject}-{number}.png"));
            image.save(&path)?;

            let error = if set == Set::Gallery { spec.eye_error / 2.0 } else { spec.eye_error };
            let slip = [error / 2f64.sqrt(); 4].map(|deviation| deviation * f64::from(normal(rng)));
            let marks = true_eyes.shifted(slip).to_array().map(|at| (at * 100.0).round() / 100.0);
            let source = SampleSource { path, eyes: Some(Eyes::from_array(marks)) };
            drawn.push(Drawn { source, subject: subject.clone(), set: set.name(), true_eyes });
        }
    }
    Ok(drawn)
}

fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::Data(format!("cannot write {}: {cause}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_follows_from_its_seed_subject_set_and_number() {
        let small = Spec { subjects: 2, probes: 1, ..Spec::default() };
        let large = Spec { subjects: 3, strangers: 1, templates: 4, probes: 2, ..small };
        let [small, large, reseeded] = [small, large, Spec { seed: 1, ..small }].map(|spec| {
            let folder = tempfile::tempdir().unwrap();
            let drawn = draw(&spec, folder.path()).unwrap().into_iter();
            Vec::from_iter(
                drawn.map(|face| (fs::read(face.source.path).unwrap(), face.subject, face.set)),
            )
        });
        assert!(small.iter().all(|face| large.contains(face) && !reseeded.contains(face)));
        let enrolled =
            |who: &str| large.iter().filter(|face| face.1 == who && face.2 == "gallery").count();
        assert_eq!((large.len(), enrolled("s0003"), enrolled("s0004")), (3 * 4 + 4 * 6, 4, 0));
    }

    #[test]
    fn refuses_a_spec_before_writing_anything() {
        let (folder, spec) = (tempfile::tempdir().unwrap(), Spec::default());
        for bad in [
            Spec { subjects: 0, ..spec },
            Spec { templates: 0, ..spec },
            Spec { probes: usize::MAX, ..spec },
            Spec { eye_error: f64::NAN, ..spec },
        ] {
            assert!(matches!(write(&bad, folder.path()), Err(Error::Parameter { .. })), "{bad:?}");
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
