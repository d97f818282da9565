//! The data of a plot.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Line,
    Points,
    Bars,
    /// The points are the corners of the outline.
    Histogram,
    Guide,
    /// The one point gives the height.
    Level,
    /// The one point gives the place along x.
    Mark,
}

/// Points `[x, y]` and how to draw them. A series with an empty name stays out of the legend.
#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) points: Vec<[f64; 2]>,
    pub(super) intervals: Vec<[f64; 2]>,
    pub(super) style: Option<usize>,
}

impl Series {
    fn new(
        name: impl Into<String>,
        kind: Kind,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Self {
        let points = points.into_iter().collect();
        Self { name: name.into(), kind, points, intervals: Vec::new(), style: None }
    }

    /// A line through the points, in their order. A line of a few points has a marker at each.
    pub fn line(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(name, Kind::Line, points)
    }

    /// A marker at each point.
    pub fn points(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(name, Kind::Points, points)
    }

    /// A marker for each of the [categories](super::Axis::categories), in their order; NaN for none.
    pub fn dots(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self::new(name, Kind::Points, numbered(values))
    }

    /// A bar from 0 for each of the [categories](super::Axis::categories), in their order; NaN for
    /// none. Several series stand side by side.
    pub fn bars(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self::new(name, Kind::Bars, numbered(values))
    }

    /// A filled outline over adjoining bins `[low, high, height]`, from left to right.
    pub fn histogram(name: impl Into<String>, bins: impl IntoIterator<Item = [f64; 3]>) -> Self {
        let corners =
            bins.into_iter().flat_map(|[low, high, height]| [[low, height], [high, height]]);
        Self::new(name, Kind::Histogram, corners)
    }

    /// A thin grey line to compare with, such as the diagonal.
    pub fn guide(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(name, Kind::Guide, points)
    }

    /// A guide across the plot at one value of y.
    pub fn level(name: impl Into<String>, y: f64) -> Self {
        Self::new(name, Kind::Level, [[f64::NAN, y]])
    }

    /// A guide across the plot at one value of x.
    pub fn mark(name: impl Into<String>, x: f64) -> Self {
        Self::new(name, Kind::Mark, [[x, f64::NAN]])
    }

    /// Gives each point the limits of its y: a band around a line, and else error bars. A point
    /// with a NaN limit has none.
    #[must_use]
    pub fn intervals(self, intervals: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { intervals: intervals.into_iter().collect(), ..self }
    }

    /// Takes the colour, dash and marker that the plot's series number `index` (from 0) would
    /// get, so that one thing looks the same in several series or plots.
    #[must_use]
    pub fn style(self, index: usize) -> Self {
        Self { style: Some(index), ..self }
    }

    pub(super) fn is_guide(&self) -> bool {
        matches!(self.kind, Kind::Guide | Kind::Level | Kind::Mark)
    }

    /// Each point, with its interval if it has one.
    pub(super) fn data(&self) -> impl Iterator<Item = ([f64; 2], Option<[f64; 2]>)> {
        let interval =
            |index| self.intervals.get(index).copied().filter(|[low, high]: &[f64; 2]| low <= high);
        self.points.iter().enumerate().map(move |(index, &point)| (point, interval(index)))
    }
}

fn numbered(values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = [f64; 2]> {
    values.into_iter().enumerate().map(|(index, value)| [index as f64, value])
}
