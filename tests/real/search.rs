//! The screened search against every score, on embeddings that all lie close together.

use rankcast::{Input, Metric, Needs};
use rankcast_tests::real::{lfw, load};

#[test]
#[ignore = "needs RANKCAST_DATA"]
fn screened_lists_and_statistics_equal_those_of_full_rows() {
    for metric in [Metric::Cosine, Metric::Dot, Metric::L2] {
        let data = load(&Input { metric: Some(metric), ..lfw("closed") });
        let probes: Vec<_> = (0..data.len()).step_by(4).collect();
        let lists = data.evidence(&probes, &Needs::list(50)).unwrap();
        let rows = data.evidence(&probes, &Needs::full_row(50)).unwrap();
        for (list, full) in lists.iter().zip(&rows) {
            let sorted = rankcast::Evidence::from_row(
                full.row.as_ref().unwrap(),
                data.roster(),
                &Needs::full_row(50),
            );
            assert_eq!(list.top, sorted.top, "{metric}");
            let (found, summed) = (full.stats.unwrap(), sorted.stats.unwrap());
            assert!((found.mean - summed.mean).abs() < 1e-9, "{metric}");
            assert!((found.deviation / summed.deviation - 1.0).abs() < 1e-5, "{metric}");
        }
    }
}
