//! An axis fitted to its data: the range, the ticks and their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::axis::{Axis, Scale};
use super::pen::{clipped, text_width};
use crate::number;

/// The widest name of a category, in pixels.
const WIDEST_NAME: f64 = 150.0;

/// Which way an axis runs on paper.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Run {
    Across,
    Up,
}

/// Maps values to positions from 0 to 1, which is the coordinate that plotters sees.
#[derive(Debug, Clone)]
pub(super) struct Ruler<'a> {
    pub axis: &'a Axis,
    /// The straightened values at positions 0 and 1.
    ends: [f64; 2],
    /// Positions with their labels.
    ticks: Vec<(f64, String)>,
}

impl<'a> Ruler<'a> {
    /// A ruler `length` pixels long that holds all of the `values` that `axis` can show.
    pub fn new(axis: &'a Axis, values: impl Iterator<Item = f64>, run: Run, length: f64) -> Self {
        let values = values.chain(axis.held.iter().copied()).filter(|&value| axis.shows(value));
        let range = values.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let (ends, candidates) = match &axis.scale {
            Scale::Linear => linear(range.unwrap_or([0.0, 1.0]), axis.whole),
            Scale::Log => log(range.unwrap_or([1.0, 10.0]), axis.whole),
            Scale::Probit => probit(range.unwrap_or([0.01, 0.5])),
            Scale::Categories(names) => {
                let (first, last) = (-0.5, names.len().max(1) as f64 - 0.5);
                let places = (0..names.len()).map(|index| index as f64).collect();
                (if run == Run::Up { [last, first] } else { [first, last] }, vec![places])
            }
        };
        let mut ruler =
            Self { axis, ends: ends.map(|end| axis.straighten(end)), ticks: Vec::new() };
        let room = |label: &str| if run == Run::Up { 18.0 } else { text_width(label) + 8.0 };
        let apart = |a: &(f64, String), b: &(f64, String)| {
            axis.names().is_some() || (a.0 - b.0).abs() * length >= (room(&a.1) + room(&b.1)) / 2.0
        };
        // The candidates run from coarse to fine: take the finest whose labels do not touch.
        let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        for values in candidates {
            let inside = values.into_iter().filter(|value| (low..=high).contains(value));
            let mut ticks: Vec<_> =
                inside.map(|value| (ruler.position(value), ruler.label(value))).collect();
            let fits = ticks.array_windows().all(|[a, b]| apart(a, b));
            if fits || ruler.ticks.len() < 2 {
                ticks.dedup_by(|next, kept| !apart(next, kept));
                ruler.ticks = ticks;
            }
        }
        ruler
    }

    /// Where `value` lies, from 0 to 1. A value past an end is at that end.
    pub fn position(&self, value: f64) -> f64 {
        let [start, end] = self.ends;
        ((self.axis.straighten(value) - start) / (end - start)).clamp(0.0, 1.0)
    }

    /// The width in pixels of the widest label.
    pub fn label_width(&self) -> f64 {
        self.ticks.iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max)
    }

    /// How far in pixels the last label reaches past the end of a ruler of `length`.
    pub fn overhang(&self, length: f64) -> f64 {
        self.ticks.last().map_or(0.0, |(at, label)| text_width(label) / 2.0 - (1.0 - at) * length)
    }

    fn label(&self, value: f64) -> String {
        match self.axis.names() {
            Some(names) => {
                names.get(value as usize).map(|name| clipped(name, WIDEST_NAME)).unwrap_or_default()
            }
            None if self.axis.percent => number::level(value),
            None if (1e3..1e9).contains(&value) && value.fract() == 0.0 => {
                number::count(value as usize)
            }
            None => number::significant(value, 12).replacen('-', "−", usize::from(value < 0.0)),
        }
    }
}

/// The two ends of an axis, and sets of ticks from coarse to fine.
type Division = ([f64; 2], Vec<Vec<f64>>);

/// `multiple` times ten to the `power`, as the nearest number to its decimal form.
fn round_number(multiple: i64, power: i32) -> f64 {
    format!("{multiple}e{power}").parse().unwrap_or(f64::NAN)
}

fn linear([mut low, mut high]: [f64; 2], whole: bool) -> Division {
    let size = low.abs().max(high.abs());
    if high - low <= (size * 1e-9).max(1e-300) {
        let margin = if size < 1e-290 { 1.0 } else { (size / 10.0).max(f64::from(whole)) };
        (low, high) = (
            if low == 0.0 { 0.0 } else { (low - margin).max(f64::MIN) },
            (high + margin).min(f64::MAX),
        );
    }
    let least = (high / 7.0 - low / 7.0).max(f64::from(whole));
    let power = least.log10().floor() as i32;
    let steps =
        [1, 2, 5, 10, 20, 50].into_iter().filter(|&step| round_number(step, power) >= least);
    let ticks = |step: i64| {
        let size = round_number(step, power);
        let multiples = (low / size + 1e-9).floor() as i64..=(high / size - 1e-9).ceil() as i64;
        multiples
            .map(|multiple| round_number(multiple * step, power))
            .filter(|tick| tick.is_finite())
            .collect()
    };
    let mut candidates: Vec<Vec<f64>> = steps.take(3).map(ticks).collect();
    let finest = candidates.first().map_or(&[][..], Vec::as_slice);
    let start = finest.first().map_or(low, |tick| tick.min(low));
    let mut ends = [start, finest.last().map_or(high, |tick| tick.max(high))];
    // Ranks start at 1.
    if whole && low == 1.0 {
        ends[0] = low;
        candidates.iter_mut().filter_map(|ticks| ticks.first_mut()).for_each(|first| *first = low);
    }
    candidates.reverse();
    (ends, candidates)
}

fn log([low, high]: [f64; 2], whole: bool) -> Division {
    let powers = low.log10().floor() as i32 - 1..=high.log10().ceil() as i32 + 1;
    let ticks = |multiples: &[i64]| -> Vec<f64> {
        let all = powers
            .clone()
            .flat_map(|power| multiples.iter().map(move |&multiple| round_number(multiple, power)));
        all.filter(|&tick| tick > 0.0 && tick.is_finite() && (tick >= 1.0 || !whole)).collect()
    };
    let candidates = vec![ticks(&[1]), ticks(&[1, 3]), ticks(&[1, 2, 5])];
    let [start, end] = enclose([low, high], &candidates[2]);
    // Ranks and sizes end where the data does: there is nothing beyond.
    ([start, if whole && high >= 2.0 * low { high } else { end }], candidates)
}

fn probit(range: [f64; 2]) -> Division {
    let ticks = |middle: &[f64]| -> Vec<f64> {
        let rare = (-9..=-2).map(|power| round_number(1, power));
        let common = (2..=9).map(|nines| round_number(10_i64.pow(nines) - 1, -(nines as i32)));
        rare.chain(middle.iter().copied()).chain(common).collect()
    };
    let candidates = vec![
        ticks(&[0.1, 0.5, 0.9]),
        ticks(&[0.05, 0.2, 0.5, 0.8, 0.95]),
        ticks(&[0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.98]),
    ];
    (enclose(range, &candidates[2]), candidates)
}

/// The nearest two of the rising `ticks` that hold the range, or its own ends past the last tick.
fn enclose([low, high]: [f64; 2], ticks: &[f64]) -> [f64; 2] {
    let start = ticks.iter().copied().rfind(|&tick| tick <= low).unwrap_or(low);
    match ticks.iter().copied().find(|&tick| tick >= high && tick > start) {
        Some(end) => [start, end],
        None => [start.min(high / 2.0), high],
    }
}

impl Ranged for Ruler<'_> {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, (start, end): (i32, i32)) -> i32 {
        start + (position * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let ticks = self.ticks.iter().filter(|_| !hint.weight().allow_light_points());
        ticks.map(|&(position, _)| position).collect()
    }

    fn range(&self) -> Range<f64> {
        0.0..1.0
    }
}

impl ValueFormatter<f64> for Ruler<'_> {
    fn format_ext(&self, position: &f64) -> String {
        let tick = self.ticks.iter().find(|(at, _)| at == position);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn labels(axis: &Axis, range: [f64; 2]) -> String {
        let ruler = Ruler::new(axis, range.into_iter(), Run::Across, 350.0);
        ruler.ticks.iter().map(|(_, label)| label.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(labels(&Axis::linear("").percent(), [0.0, 1.0]), "0% 20% 40% 60% 80% 100%");
        assert_eq!(labels(&Axis::linear(""), [-0.28, 0.29]), "−0.3 −0.2 −0.1 0 0.1 0.2 0.3");
        assert_eq!(labels(&Axis::linear("").whole(), [1.0, 3.0]), "1 2 3");
        assert_eq!(labels(&Axis::linear("").whole(), [1.0, 20.0]), "1 5 10 15 20");
        assert_eq!(labels(&Axis::log("").whole(), [1.0, 276.0]), "1 2 5 10 20 50 100 200");
        assert_eq!(labels(&Axis::log(""), [100.0, 1e6]), "100 1,000 10,000 100,000 1,000,000");
        assert_eq!(labels(&Axis::probit(""), [0.002, 0.3]), "0.1% 1% 2% 5% 10% 20% 40%");
    }

    #[test]
    fn a_probit_axis_is_linear_in_the_normal_quantile() {
        // scipy.stats.norm.ppf gives -3.090232, -1.644854 and -0.253347.
        let axis = Axis::probit("");
        let ruler = Ruler::new(&axis, [0.001, 0.4].into_iter(), Run::Up, 250.0);
        let expected = (3.090_232 - 1.644_854) / (3.090_232 - 0.253_347);
        assert!((ruler.position(0.05) - expected).abs() < 1e-6);
        assert_eq!([0.0, 1.0].map(|end| ruler.position(end)), [0.0, 1.0]);
    }

    proptest! {
        #[test]
        fn every_value_keeps_its_order_on_the_axis(
            mut values in prop::collection::vec(prop_oneof![any::<f64>(), 0.0..1.0, Just(1.0)], 1..4),
            scale in 0..3usize,
            whole: bool,
        ) {
            let axis = Axis { whole, ..[Axis::linear(""), Axis::log(""), Axis::probit("")][scale].clone() };
            values.retain(|&value| axis.shows(value));
            values.sort_by(f64::total_cmp);
            let ruler = Ruler::new(&axis, values.iter().copied(), Run::Across, 350.0);
            let positions: Vec<_> = values.iter().map(|&value| ruler.position(value)).collect();
            prop_assert!(positions.iter().all(|at| (0.0..=1.0).contains(at)), "{positions:?}");
            prop_assert!(positions.is_sorted());
            prop_assert!(ruler.ticks.len() < 20);
        }
    }
}
