//! Plots: what they show. The submodules lay them out and draw them.

mod axis;
mod draw;
mod marks;
mod pen;
mod ruler;
mod series;

pub use axis::Axis;
pub use series::Series;

/// Series on two axes.
///
/// The axes grow to hold every point, so nothing is cut off. A point that an axis cannot show
/// (NaN, or 0 on a logarithmic or probit axis) is left out. Series differ in dash and marker as
/// well as in colour, and the colours are Okabe and Ito's, so a plot reads in grey and to the
/// colour-blind.
#[derive(Debug, Clone, PartialEq)]
pub struct Plot {
    pub(crate) title: String,
    pub(crate) caption: Option<String>,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
}

impl Plot {
    /// A plot with no series.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), caption: None, x, y, series: Vec::new() }
    }

    /// Says how to read the plot: under it on the page, and as the SVG's description.
    #[must_use]
    pub fn caption(self, caption: impl Into<String>) -> Self {
        Self { caption: Some(caption.into()), ..self }
    }

    /// Adds a series, unless it is `None`.
    #[must_use]
    pub fn series(self, series: impl Into<Option<Series>>) -> Self {
        self.all_series(series.into())
    }

    /// Adds several series. Markers are drawn over lines, and else the first is on top.
    #[must_use]
    pub fn all_series(mut self, series: impl IntoIterator<Item = Series>) -> Self {
        self.series.extend(series);
        self
    }

    /// The plot as an SVG file, with its title.
    pub fn to_svg(&self) -> String {
        self.svg(true).into_string()
    }

    fn shows(&self, [x, y]: [f64; 2]) -> bool {
        self.x.shows(x) && self.y.shows(y)
    }

    pub(crate) fn has_data(&self) -> bool {
        let data = self.series.iter().filter(|series| !series.is_guide());
        data.flat_map(|series| &series.points).any(|&point| self.shows(point))
    }
}
