//! Figures 1 to 4: perfect recognition scores, and recognition rate against f.

use rankcast::metrics::Histogram;
use rankcast::{Error, Gallery, Needs, Result};
use rankcast_prss::PerformanceCurve;
use rankcast_report::{Axis, Plot, Series};

use super::table2::System;

/// The bins of Figure 1's histogram, at most.
const BINS: usize = 40;
/// The segments that a fitted curve is drawn in.
const SEGMENTS: u32 = 100;

/// The scores of the first usable entry against its own gallery, best first, scaled so that the
/// best is 1 and the worst 0 (section 3.1).
#[derive(Debug, Clone)]
pub(super) struct Perfect(Vec<f64>);

impl Perfect {
    pub fn of(gallery: &Gallery) -> Result<Self> {
        let pairs = gallery.context().require_pairs()?;
        for entry in 0..gallery.roster().len() as u32 {
            let found = pairs.evidence(&[entry], &Needs::full_row(1))?;
            let mut scores: Vec<_> =
                found.into_iter().flat_map(|found| found.row).flatten().collect();
            scores.retain(|score| score.is_finite());
            scores.sort_by(|a, b| b.total_cmp(a));
            if let [best, .., worst] = scores[..]
                && best > worst
            {
                return Ok(Self(
                    scores.iter().map(|score| (score - worst) / (best - worst)).collect(),
                ));
            }
        }
        Err(Error::Input("the matcher gives all gallery entries the same score".to_owned()))
    }

    pub fn by_rank(&self, name: &str) -> Series {
        Series::line(name, (1u32..).zip(&self.0).map(|(rank, &score)| [f64::from(rank), score]))
    }

    pub fn histogram(&self, title: String) -> Plot {
        let mut histogram = Histogram::default();
        histogram.add(&self.0);
        let bins =
            histogram.bins(BINS).into_iter().map(|bin| [bin.low, bin.high, bin.count as f64]);
        Plot::new(title, Axis::linear("Normalised score"), Axis::linear("Entries").whole())
            .caption("The one score at 1 is the entry against itself.")
            .series(Series::histogram("", bins))
    }
}

/// The axes of Figures 1a and 2.
pub(super) fn rank_plot(title: String) -> Plot {
    Plot::new(title, Axis::log("Rank"), Axis::linear("Normalised score"))
        .caption("One gallery entry's scores against the whole gallery, best first.")
}

/// Figure 3: each metric's systems with their own curve. `set` indexes [`System::rank1`].
pub(super) fn by_metric(title: String, systems: &[System], set: usize) -> Plot {
    let mut plot = curve_plot(title, "ln f");
    for (style, (metric, points)) in families(systems, set, |system| system.f).enumerate() {
        plot = plot.series(dots(metric, &points).style(style));
        plot = plot.series(curve("", &points).map(|curve| curve.style(style)));
    }
    plot
}

/// Figure 4: all systems on one scale, with one curve.
pub(super) fn unified(
    title: String,
    systems: &[System],
    set: usize,
    f: fn(&System) -> f64,
) -> Plot {
    let families: Vec<_> = families(systems, set, f).collect();
    let all: Vec<_> = families.iter().flat_map(|(_, points)| points).copied().collect();
    curve_plot(title, "ln of the unified f")
        .all_series(families.iter().map(|(metric, points)| dots(metric, points)))
        .series(curve("GLM", &all))
}

/// f spans orders of magnitude under whitening, and most systems lie just above 1.
fn curve_plot(title: String, x: &str) -> Plot {
    Plot::new(title, Axis::log(x), Axis::linear("Rank 1").percent())
        .caption("Each point is one setting of the matcher. Lines are binomial GLMs in f.")
}

/// The `(f, rank 1)` of each metric's systems.
fn families(
    systems: &[System],
    set: usize,
    f: fn(&System) -> f64,
) -> impl Iterator<Item = (&str, Vec<(f64, f64)>)> {
    let mut families = std::collections::BTreeMap::<_, Vec<_>>::new();
    for system in systems {
        let metric = system.params.get("metric").unwrap_or("settings");
        families.entry(metric).or_default().push((f(system), system.rank1[set]));
    }
    families.into_iter()
}

fn dots(name: &str, points: &[(f64, f64)]) -> Series {
    // In lower case, `l1` reads as a numeral.
    let name = if name.len() == 2 { name.to_uppercase() } else { name.to_owned() };
    Series::points(name, points.iter().map(|&(f, rate)| [f.ln(), rate]))
}

fn curve(name: &str, points: &[(f64, f64)]) -> Option<Series> {
    let fitted = PerformanceCurve::fit(points).ok()?;
    let shown = points.iter().map(|(f, _)| f.ln()).filter(|&x| x > 0.0);
    let (low, high) = (shown.clone().reduce(f64::min)?, shown.reduce(f64::max)?);
    let along = |step| low * (high / low).powf(f64::from(step) / f64::from(SEGMENTS));
    Some(Series::line(name, (0..=SEGMENTS).map(along).map(|x| [x, fitted.rate_at(x.exp())])))
}
