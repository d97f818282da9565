//! Draws one series, and its sample in the legend.

use super::Series;
use super::pen::{Drawn, Paper, Pen, Spot, units};
use super::ruler::Ruler;
use super::series::Kind;

/// The most points of a line that get markers.
const MOST_MARKED: usize = 15;
/// The share of a category's room that its bars take.
const BARS_FILL: f64 = 0.72;
const BAND_OPACITY: f64 = 0.16;
const AREA_OPACITY: f64 = 0.25;
const BAR_OPACITY: f64 = 0.85;

/// The inside of the axes.
pub(super) struct Field<'a, 'b> {
    pub paper: &'a Paper<'b>,
    pub x: &'a Ruler<'a>,
    pub y: &'a Ruler<'a>,
    /// The spot at given positions on the two rulers.
    pub spot: &'a dyn Fn(f64, f64) -> Spot,
}

/// A series with its look.
pub(super) struct Marks<'a> {
    pub series: &'a Series,
    pub pen: Pen,
    /// Which it is of how many series that stand side by side in each category.
    pub lane: (usize, usize),
}

impl Field<'_, '_> {
    fn at(&self, x: f64, y: f64) -> Spot {
        (self.spot)(self.x.position(x), self.y.position(y))
    }
}

impl Marks<'_> {
    fn shown(&self, field: &Field<'_, '_>) -> Vec<([f64; 2], Option<[f64; 2]>)> {
        self.series
            .data()
            .filter(|&([x, y], _)| field.x.axis.shows(x) && field.y.axis.shows(y))
            .collect()
    }

    /// Draws what lies behind all lines: the band or the area.
    pub fn draw_behind(&self, field: &Field<'_, '_>) -> Drawn {
        match self.series.kind {
            Kind::Line => {
                let shown = self.shown(field);
                shown.chunk_by(|a, b| a.1.is_some() == b.1.is_some()).try_for_each(|run| {
                    let edge = |side: usize| {
                        run.iter()
                            .filter_map(move |&([x, _], limits)| Some(field.at(x, limits?[side])))
                    };
                    match &distinct(edge(0).chain(edge(1).rev()))[..] {
                        [] => Ok(()),
                        ends if run.len() == 1 => self.pen.thin().line(field.paper, ends),
                        corners => self.pen.fill(field.paper, corners, BAND_OPACITY),
                    }
                })
            }
            Kind::Histogram => self.pen.fill(field.paper, &self.outline(field), AREA_OPACITY),
            _ => Ok(()),
        }
    }

    pub fn draw(&self, field: &Field<'_, '_>) -> Drawn {
        let (paper, pen) = (field.paper, self.pen);
        let first = self.series.points.first().copied().unwrap_or([f64::NAN; 2]);
        match self.series.kind {
            Kind::Line | Kind::Guide => {
                let spots =
                    distinct(self.shown(field).into_iter().map(|([x, y], _)| field.at(x, y)));
                pen.line(paper, &spots)?;
                let marked = self.is_marked() || (spots.len() == 1 && !self.series.is_guide());
                spots.iter().filter(|_| marked).try_for_each(|&spot| pen.marker(paper, spot, 0.85))
            }
            Kind::Points | Kind::Bars => self.draw_each(field),
            Kind::Histogram => pen.line(paper, &self.outline(field)),
            Kind::Level if field.y.axis.shows(first[1]) => pen
                .line(paper, &[0.0, 1.0].map(|end| (field.spot)(end, field.y.position(first[1])))),
            Kind::Mark if field.x.axis.shows(first[0]) => pen
                .line(paper, &[0.0, 1.0].map(|end| (field.spot)(field.x.position(first[0]), end))),
            Kind::Level | Kind::Mark => Ok(()),
        }
    }

    /// Draws markers or bars, with their error bars.
    fn draw_each(&self, field: &Field<'_, '_>) -> Drawn {
        let (lane, lanes) = self.lane;
        let width = BARS_FILL / lanes as f64;
        let shift = (lane as f64 - (lanes as f64 - 1.0) / 2.0) * width;
        let scale = if self.series.points.len() > 100 { 0.55 } else { 1.0 };
        for ([x, y], limits) in self.shown(field) {
            let x = x + shift;
            let mut whisker = self.pen.thin();
            if self.series.kind == Kind::Bars {
                let (left, right) = (x - 0.46 * width, x + 0.46 * width);
                let corners =
                    [(left, 0.0), (left, y), (right, y), (right, 0.0)].map(|(x, y)| field.at(x, y));
                self.pen.fill(field.paper, &corners, BAR_OPACITY)?;
                let [foot, top] = [0.0, y].map(|y| field.at(x, y));
                let length = (top.0 - foot.0).abs() + (top.1 - foot.1).abs();
                if lanes > 1 && length > units(12.0) {
                    let inward = |from: i32, to: i32| from + (to - from).signum() * units(6.0);
                    self.pen.white().marker(
                        field.paper,
                        (inward(foot.0, top.0), inward(foot.1, top.1)),
                        0.7,
                    )?;
                }
                whisker = whisker.dark();
            } else {
                self.pen.marker(field.paper, field.at(x, y), scale)?;
            }
            if let Some(limits) = limits {
                whisker.line(field.paper, &limits.map(|limit| field.at(x, limit)))?;
            }
        }
        Ok(())
    }

    /// A histogram's outline, from the floor to the floor.
    fn outline(&self, field: &Field<'_, '_>) -> Vec<Spot> {
        let points = || {
            self.series
                .points
                .iter()
                .copied()
                .filter(|&[x, y]| field.x.axis.shows(x) && !y.is_nan())
        };
        let [start, end] =
            [points().next(), points().next_back()].map(|end| end.map(|[x, _]| [x, 0.0]));
        distinct(start.into_iter().chain(points()).chain(end).map(|[x, y]| field.at(x, y)))
    }

    fn is_marked(&self) -> bool {
        self.series.kind == Kind::Line && self.series.points.len() <= MOST_MARKED
    }

    /// Draws the legend's sample, `width` pixels to the right of a spot.
    pub fn draw_sample(&self, paper: &Paper<'_>, (x, y): Spot, width: f64) -> Drawn {
        let (right, middle, half) = (x + units(width), (x + units(width / 2.0), y), units(4.5));
        let patch = [(x, y + half), (x, y - half), (right, y - half), (right, y + half)];
        match self.series.kind {
            Kind::Points => self.pen.marker(paper, middle, 1.0),
            Kind::Bars => {
                self.pen.fill(paper, &patch, BAR_OPACITY)?;
                if self.lane.1 > 1 { self.pen.white().marker(paper, middle, 0.7) } else { Ok(()) }
            }
            Kind::Histogram => {
                self.pen.fill(paper, &patch, AREA_OPACITY).and(self.pen.line(paper, &patch[1..3]))
            }
            _ => {
                self.pen.line(paper, &[(x, y), (right, y)])?;
                if self.is_marked() { self.pen.marker(paper, middle, 0.85) } else { Ok(()) }
            }
        }
    }
}

/// The spots without those too near the one before to be seen, which keeps a long series small.
fn distinct(spots: impl Iterator<Item = Spot>) -> Vec<Spot> {
    let mut spots: Vec<_> = spots.collect();
    spots.dedup_by(|a, b| (a.0 - b.0).abs().max((a.1 - b.1).abs()) < units(0.3));
    spots
}
