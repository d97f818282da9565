//! Each path of the search.

use criterion::Criterion;
use rankcast::{Gallery, Metric, Needs, Roster, Vectors};
use rankcast_benches::{K, World};
use rankcast_prss::GalleryQuality;

use crate::{Lazy, time};

pub fn bench(criterion: &mut Criterion) {
    let (list, stats) = (Needs::list(K), Needs { stats: true, ..Needs::list(2) });
    let cases = [
        ("random", [50_000, 512, 0, 256], Metric::Cosine, list),
        ("200 clusters", [50_000, 512, 200, 256], Metric::Cosine, list),
        ("10 clusters", [50_000, 512, 10, 256], Metric::Cosine, list),
        ("one probe", [50_000, 512, 0, 1], Metric::Cosine, list),
        ("l2", [50_000, 128, 0, 256], Metric::L2, list),
        ("screen in f32", [50_000, 12, 0, 256], Metric::Cosine, list),
        ("l1", [10_000, 128, 0, 256], Metric::L1, list),
        ("full rows", [10_000, 128, 0, 256], Metric::Cosine, Needs::full_row(K)),
        ("small gallery", [300, 120, 0, 81], Metric::Cosine, stats),
    ];
    for (name, [entries, dimension, clusters, probes], metric, needs) in cases {
        let input = Lazy::new(|| {
            let world = World::new(entries, dimension, clusters);
            let (gallery, (probes, _)) = (world.gallery(metric)?, world.probes(probes, 0)?);
            gallery.search(probes.values(), &needs)?;
            Ok((gallery, probes))
        });
        let name = format!("search/{name}, {probes} x {entries} x {dimension}");
        time(criterion, &name, &input, |(gallery, probes)| gallery.search(probes.values(), &needs));
    }

    let input = Lazy::new(|| Ok((World::new(50_000, 128, 0).vectors()?, Roster::numbered(50_000))));
    let fresh = |(vectors, roster): &(Vectors, Roster)| {
        Gallery::from_vectors(vectors.clone(), roster.clone(), Metric::Cosine)
    };
    time(criterion, "search/prepare 50000 x 128", &input, |input| {
        fresh(input)?.search(input.0.row(0), &list)
    });
    time(criterion, "features/f of 50000 x 128", &input, |input| {
        anyhow::Ok(GalleryQuality::of_gallery(&fresh(input)?.context())?)
    });
}
