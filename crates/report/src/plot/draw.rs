//! Lays a plot out and writes it as SVG.

use maud::{Markup, PreEscaped, html};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Plot;
use super::marks::{Field, Marks};
use super::pen::{
    Drawn, GRID, INK, MUTED, Paper, Pen, TYPE_SIZE, clipped, font, text_width, units,
};
use super::ruler::{Ruler, Run};
use super::series::Kind;
use crate::render::{printable, wrap};

// Lengths are in pixels. The width is a phone's, so that labels stay legible on one.
const WIDTH: f64 = 420.0;
const FIELD_HEIGHT: f64 = 220.0;
const LINE: f64 = 17.0;
const SAMPLE: f64 = 24.0;
/// How much larger than on a phone an SVG file is shown.
const FILE_ZOOM: f64 = 1.5;
const TYPEFACE: &str =
    ".rankcast-plot text{font-family:Inter,system-ui,-apple-system,Helvetica,Arial,sans-serif}";

/// Where everything goes.
struct Layout<'a> {
    title: Vec<String>,
    marks: Vec<Marks<'a>>,
    /// The index in `marks`, the name, the left edge and the row of each entry of the legend.
    legend: Vec<(usize, String, f64, usize)>,
    /// Whether x runs down the side.
    turned: bool,
    across: Ruler<'a>,
    up: Ruler<'a>,
    /// The room above the axes, right of them, below and left.
    margins: [f64; 4],
    height: f64,
}

impl Plot {
    /// The SVG element. A `file` shows its title and has a margin; on a page, the page gives both.
    pub(crate) fn svg(&self, file: bool) -> Markup {
        let layout = Layout::new(self, file);
        let size = [WIDTH, layout.height].map(|pixels| units(pixels).unsigned_abs());
        let mut drawing = String::new();
        let drawn =
            layout.draw(&SVGBackend::with_string(&mut drawing, size.into()).into_drawing_area());
        debug_assert!(drawn.is_ok(), "writing to a string cannot fail");
        let (margin, zoom) = if file { (10.0, FILE_ZOOM) } else { (0.0, 1.0) };
        let (corner, [width, height]) =
            (-units(margin), [WIDTH, layout.height].map(|side| side + 2.0 * margin));
        html! {
            svg.rankcast-plot xmlns="http://www.w3.org/2000/svg" role="img" aria-label=(printable(&self.title))
                width=(width * zoom) height=(height * zoom) stroke-linejoin="round"
                viewBox={ (corner) " " (corner) " " (units(width)) " " (units(height)) } {
                @if let Some(caption) = &self.caption { desc { (printable(caption)) } }
                style { (TYPEFACE) }
                @if file { rect x=(corner) y=(corner) width="100%" height="100%" fill="#fff" {} }
                (PreEscaped(drawing))
            }
        }
    }

    /// Every x and every y that the axes must hold.
    fn extent(&self) -> [Vec<f64>; 2] {
        let (mut xs, mut ys) = (Vec::new(), Vec::new());
        for series in &self.series {
            let partial = matches!(series.kind, Kind::Level | Kind::Mark | Kind::Histogram);
            for ([x, y], limits) in series.data().filter(|&(point, _)| partial || self.shows(point))
            {
                xs.push(x);
                ys.extend(limits.into_iter().flatten().chain([y]));
            }
            ys.extend(matches!(series.kind, Kind::Bars | Kind::Histogram).then_some(0.0));
        }
        [xs, ys]
    }

    fn marks(&self) -> Vec<Marks<'_>> {
        let in_lane = |kind| self.x.names().is_some() && matches!(kind, Kind::Bars | Kind::Points);
        let lanes = self.series.iter().filter(|series| in_lane(series.kind)).count();
        let (mut guides, mut data, mut lane) = (0.., 0.., 0..);
        let marks = self.series.iter().map(|series| Marks {
            series,
            pen: match series.style {
                _ if series.is_guide() => Pen::guide(guides.next().unwrap_or(0)),
                style => Pen::data(style.or(data.next()).unwrap_or(0)),
            },
            lane: if in_lane(series.kind) { (lane.next().unwrap_or(0), lanes) } else { (0, 1) },
        });
        marks.collect()
    }
}

impl<'a> Layout<'a> {
    fn new(plot: &'a Plot, titled: bool) -> Self {
        let title = if titled { wrap(&plot.title, 56) } else { Vec::new() };
        let marks = plot.marks();
        let legend = legend(&marks);
        let rows = title.len() + legend.last().map_or(0, |&(.., row)| row + 1);
        let top = LINE * rows as f64 + 10.0;

        let names = plot.x.names().unwrap_or_default();
        let turned =
            names.iter().any(|name| (text_width(name) + 8.0) * names.len() as f64 > WIDTH - 75.0);
        let [xs, ys] = plot.extent();
        let (across, up) =
            if turned { ((&plot.y, ys), (&plot.x, xs)) } else { ((&plot.x, xs), (&plot.y, ys)) };
        let lanes = marks.iter().map(|marks| marks.lane.1).max().unwrap_or(1);
        let field =
            if turned { names.len() as f64 * (12.0 + 10.0 * lanes as f64) } else { FIELD_HEIGHT };

        let named = |label: &str| if label.is_empty() { 0.0 } else { LINE + 2.0 };
        let up = Ruler::new(up.0, up.1.into_iter(), Run::Up, field);
        let left = up.label_width() + 8.0 + if turned { 0.0 } else { named(&up.axis.label) };
        let length = WIDTH - left - 20.0;
        let across = Ruler::new(across.0, across.1.into_iter(), Run::Across, length);
        let (right, bottom) =
            (across.overhang(length).max(4.0) + 2.0, 20.0 + named(&across.axis.label));
        Self {
            title,
            marks,
            legend,
            turned,
            across,
            up,
            margins: [top, right, bottom, left],
            height: top + field + bottom,
        }
    }

    fn draw(&self, paper: &Paper<'_>) -> Drawn {
        let [top, right, bottom, left] = self.margins.map(units);
        let mut chart = ChartBuilder::on(paper)
            .margin_top(top)
            .margin_right(right)
            .x_label_area_size(bottom)
            .y_label_area_size(left)
            .build_cartesian_2d(self.across.clone(), self.up.clone())?;
        let mut mesh = chart.configure_mesh();
        mesh.bold_line_style(GRID.stroke_width(units(0.8).unsigned_abs()))
            .axis_style(MUTED.mix(0.6).stroke_width(units(0.8).unsigned_abs()))
            .set_all_tick_mark_size(units(3.0))
            .label_style(font(TYPE_SIZE, &MUTED))
            .axis_desc_style(font(TYPE_SIZE, &INK))
            .x_desc(clipped(&self.across.axis.label, WIDTH - self.margins[3]));
        if self.turned {
            mesh.disable_y_mesh();
        } else {
            mesh.y_desc(clipped(&self.up.axis.label, FIELD_HEIGHT + 30.0));
        }
        if self.across.axis.names().is_some() {
            mesh.disable_x_mesh();
        }
        mesh.draw()?;

        let (x, y) = if self.turned { (&self.up, &self.across) } else { (&self.across, &self.up) };
        let spot = |x, y| chart.backend_coord(&if self.turned { (y, x) } else { (x, y) });
        let field = Field { paper, x, y, spot: &spot };
        self.marks.iter().rev().try_for_each(|marks| marks.draw_behind(&field))?;
        let mut order: Vec<_> = self.marks.iter().rev().collect();
        order.sort_by_key(|marks| marks.series.kind == Kind::Points);
        order.iter().try_for_each(|marks| marks.draw(&field))?;
        self.draw_heading(paper)
    }

    /// Draws the title and the legend.
    fn draw_heading(&self, paper: &Paper<'_>) -> Drawn {
        let middle = |row: usize| units(LINE * (row as f64 + 0.5));
        let anchor = Pos::new(HPos::Left, VPos::Center);
        let mut bold = font(TYPE_SIZE + 1.0, &INK).pos(anchor);
        bold.font = bold.font.style(FontStyle::Bold);
        for (row, line) in self.title.iter().enumerate() {
            paper.draw_text(line, &bold, (0, middle(row)))?;
        }
        for (index, name, left, row) in &self.legend {
            let y = middle(self.title.len() + row);
            self.marks[*index].draw_sample(paper, (units(*left), y), SAMPLE)?;
            paper.draw_text(
                name,
                &font(TYPE_SIZE, &INK).pos(anchor),
                (units(left + SAMPLE + 5.0), y),
            )?;
        }
        Ok(())
    }
}

/// Sets the named series in rows, like words in a paragraph.
fn legend(marks: &[Marks<'_>]) -> Vec<(usize, String, f64, usize)> {
    let (mut left, mut row) = (0.0, 0);
    let named = marks.iter().enumerate().filter(|(_, marks)| !marks.series.name.is_empty());
    let entries = named.map(|(index, marks)| {
        let name = clipped(&marks.series.name, WIDTH - SAMPLE - 5.0);
        let width = SAMPLE + 5.0 + text_width(&name);
        if left + width > WIDTH {
            (left, row) = (0.0, row + 1);
        }
        let entry = (index, name, left, row);
        left += width + 10.0;
        entry
    });
    entries.collect()
}
