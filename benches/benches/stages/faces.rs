//! Alignment, each matcher, and repair.

use criterion::Criterion;
use rankcast::face::{EyeFilters, EyeLocator, Face, Geometry, Mask};
use rankcast::{Input, Needs, Registry, Sample, Watch};
use rankcast_benches::{search_81_pairs, write_faces};
use tempfile::TempDir;

use crate::{Lazy, time};

pub fn bench(criterion: &mut Criterion) {
    let drawn = Lazy::new(|| {
        let folder = TempDir::new()?;
        write_faces(folder.path(), 30)?;
        let input = Input {
            set: Some("expression".into()),
            ..Input::dataset(folder.path().join("manifest.csv"))
        };
        Ok((input.load_gallery_samples(&Watch::default())?.usable(), input, folder))
    });
    let drawn_faces = || drawn.as_ref().map_err(|cause| anyhow::anyhow!("{cause}"));

    let mask = Mask::ellipse(Geometry::WANG_JI);
    time(criterion, "face/read and align one", &drawn, |(faces, ..)| {
        Face::open(&faces[0])?.normalised(&mask)
    });
    let filters = Lazy::new(|| {
        let (faces, ..) = drawn_faces()?;
        Ok((EyeFilters::train(faces)?, &faces[0].path))
    });
    time(criterion, "face/locate the eyes of one", &filters, |(filters, path)| {
        filters.locate_file(path)
    });

    for matcher in ["pca", "lfa", "ebgm"] {
        let load = |input: &Input| {
            Input { matcher: Some(matcher.into()), ..input.clone() }
                .load(&Registry::default(), &Watch::default())
        };
        time(criterion, &format!("{matcher}/train and enrol 30"), &drawn, |(_, input, _)| {
            load(input)
        });
        let data = Lazy::new(|| Ok(load(&drawn_faces()?.1)?));
        let probes: Vec<_> = (0..30).collect();
        time(criterion, &format!("{matcher}/search with 30"), &data, |data| {
            data.evidence(&probes, &Needs::list(5))
        });
        if matcher == "pca" {
            time(criterion, "repair/81 pairs for 30", &data, search_81_pairs);
        }
    }
}
