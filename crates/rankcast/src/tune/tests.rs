use rankcast_core::{Matcher, Roster, SampleSource};
use rankcast_face::synthetic::{self, Spec};

use super::*;
use crate::{AuditParams, Gallery, Input, Locator, audit, thread_pool};

fn faces(subjects: usize, folder: &tempfile::TempDir) -> GallerySamples {
    let manifest =
        synthetic::write(&Spec { subjects, probes: 1, ..Spec::default() }, folder.path());
    Input::dataset(manifest.unwrap()).load_gallery_samples(&Watch::default()).unwrap()
}

fn run(gallery: &GallerySamples, fixed: &[&str], method: Option<TuneMethod>) -> Result<Tuning> {
    let (fixed, params) = (Params::parse(fixed)?, TuneParams { method, ..TuneParams::default() });
    tune(&Registry::default(), "pca", &fixed, gallery, &params, &Watch::default())
}

#[test]
fn whitening_blows_up_the_papers_f_but_not_held_out_f() {
    let folder = tempfile::tempdir().unwrap();
    let (gallery, fixed) = (faces(21, &folder), ["metric=cosine", "space=mahalanobis"]);
    let [paper, held_out] =
        [TuneMethod::Paper, TuneMethod::HeldOut].map(|m| run(&gallery, &fixed, Some(m)).unwrap());
    assert_eq!((paper.settings.len(), paper.best.get("dimensions")), (10, Some("20")));
    assert!(paper.settings[9].f > 1e6 && held_out.settings.iter().all(|setting| setting.f < 2.0));

    let (setting, watch) = (&paper.settings[3], Watch::default());
    let matcher = Registry::default().train("pca", &gallery.usable(), &setting.params).unwrap();
    let audited = audit(
        &Gallery::enrol(&matcher, &gallery, &watch).unwrap(),
        &AuditParams::default(),
        &watch,
    );
    assert!((audited.unwrap().f.unwrap() - setting.f).abs() < 1e-6);
}

#[test]
fn a_rehearsal_prefers_more_than_two_dimensions_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let gallery = faces(12, &folder);
    let [one, three] = [1, 3].map(|threads| {
        thread_pool(std::num::NonZeroUsize::new(threads))
            .unwrap()
            .install(|| run(&gallery, &["metric=l2"], None))
            .unwrap()
    });
    assert_eq!(format!("{one:?}"), format!("{three:?}"));
    assert_eq!(one.method, TuneMethod::Rehearsal);
    assert_ne!(one.best.get("dimensions"), Some("2"));
}

#[test]
fn a_tiny_gallery_and_an_unknown_setting_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let gallery = faces(6, &folder);
    assert!(
        run(&gallery.select(&[0, 1, 2]), &[], None).unwrap_err().to_string().contains("at least 5")
    );
    assert!(run(&gallery, &["size=3"], None).unwrap_err().to_string().contains("size"));
}

/// A matcher of file names, which compares their last `letters`.
#[derive(Serialize, serde::Deserialize)]
struct Spelling(usize);

impl Matcher for Spelling {
    const NAME: &'static str = "spelling";
    type Sample = SampleSource;
    type Template = Vec<char>;

    fn train(_: &[SampleSource], params: &Params) -> rankcast_core::Result<Self> {
        params.value_or("letters", 1).map(Self)
    }

    fn template(&self, sample: &SampleSource) -> rankcast_core::Result<Vec<char>> {
        Ok(sample.path.to_string_lossy().chars().rev().take(self.0).collect())
    }

    fn score(
        &self,
        probes: &[Vec<char>],
        gallery: &[Vec<char>],
    ) -> rankcast_core::Result<Vec<f64>> {
        let shared =
            |a: &[char], b: &[char]| a.iter().zip(b).filter(|(a, b)| a == b).count() as f64;
        Ok(probes.iter().flat_map(|a| gallery.iter().map(move |b| shared(a, b))).collect())
    }

    fn grid(_: usize) -> Vec<Params> {
        [1, 2].map(|letters| Params::default().with("letters", letters)).into()
    }
}

#[test]
fn a_matcher_of_other_samples_is_tuned_by_held_out_f() {
    let (folder, watch) = (tempfile::tempdir().unwrap(), Watch::default());
    let source = |entry: usize| {
        let path = folder.path().join(format!("{}{}", entry / 5, entry % 5));
        std::fs::write(&path, "").unwrap();
        SampleSource { path, eyes: None }
    };
    let gallery = GallerySamples::new(
        (0..25).map(source).collect(),
        Roster::numbered(25),
        Locator::default(),
        &watch,
    )
    .unwrap();
    let registry = Registry::default().with::<Spelling>();
    let sweep = Sweep::new(&registry, "spelling", &Params::default(), &gallery, &watch).unwrap();
    let tuning = sweep.tune(&TuneParams::default()).unwrap();
    assert_eq!((tuning.method, tuning.best.get("letters")), (TuneMethod::HeldOut, Some("2")));
    assert!(sweep.tune(&TuneParams { method: Some(TuneMethod::Rehearsal), seed: 1 }).is_err());
}
