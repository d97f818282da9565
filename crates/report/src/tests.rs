//! What every output promises.

use proptest::prelude::*;

use crate::{Axis, Cell, Document, Plot, Section, Series, Table};

fn example() -> Document {
    let table = Table::new(["Set", "Rank 1", "Probes"])
        .row(["light".into(), Cell::percent(0.48).within([0.42, 0.54]), Cell::count(1276)])
        .row(["tilt".into(), Cell::percent(0.09).within([0.05, 0.12]).strong(true), Cell::count(9)])
        .row(["none".into(), Cell::percent(None)])
        .note("Intervals are at 95%.");
    let plot = Plot::new("Curve", Axis::linear("x"), Axis::linear("y"))
        .series(Series::line("a", [[0.0, 1.0]]));
    Document::new("Title", "The answer.")
        .headline("Large", Cell::count(7))
        .notices(["Synthetic data.", "Synthetic data."])
        .section(Section::new("Sets").explanation("Why.").table(table).plot(plot))
        .section(Section::new("More").detail().paragraph("Small print."))
        .section(Section::new("Nothing").table(Table::new(["Empty"])))
        .conventions(["Ranks start at 1."])
}

/// A document with `text` in every place that takes text.
fn holding(text: &str) -> Document {
    let plot = Plot::new(text, Axis::categories(text, [text]), Axis::linear(text))
        .caption(text)
        .series(Series::bars(text, [1.0]));
    let table = Table::new([text]).row([Cell::from(text).aside(text)]).note(text);
    Document::new(text, text)
        .remark(text)
        .headline(text, text.into())
        .notices([text])
        .section(Section::new(text).paragraph(text).table(table).plot(plot))
        .conventions([text])
}

#[test]
fn text_is_short_and_aligned() {
    let expected = "\
The answer.

Note: Synthetic data.

Sets
Set                Rank 1   Probes
──────────────────────────────────
light   48.0% (42.0–54.0)    1,276
tilt     9.0% (5.0–12.0)         9
none      n/a
Intervals are at 95%.
";
    assert_eq!(example().to_text(), expected);
}

#[test]
fn a_probability_is_never_rounded_to_a_certainty() {
    let written = [0.0, 1e-9, 0.7351, 0.9996].map(|p| Cell::probability(p).text);
    assert_eq!(written, ["0.000", "<0.001", "0.735", ">0.999"]);
}

#[test]
fn markdown_has_the_detail() {
    let expected = "\
# Title

The answer.

> Synthetic data.

## Sets

Why.

| Set | Rank 1 | Probes |
| --- | ---: | ---: |
| light | 48.0% (42.0–54.0) | 1,276 |
| tilt | **9.0%** (5.0–12.0) | 9 |
| none | n/a |  |

Intervals are at 95%.

## More

Small print.

## Conventions

- Ranks start at 1.
";
    assert_eq!(example().to_markdown(), expected);
}

#[test]
fn the_page_has_everything_and_refers_to_nothing() {
    let page = example().to_html();
    for part in [
        "The answer.",
        "Large",
        "Synthetic",
        "Why.",
        "42.0–54.0",
        "<svg",
        "Small print.",
        "Ranks start",
    ] {
        assert!(page.contains(part), "{part}");
    }
    let page = page.replace("http://www.w3.org/2000/svg", "").replace(r#"href="data:,""#, "");
    for part in ["<script", "href", "src=", "url(", "@import", "http:", "https:", "Nothing"] {
        assert!(!page.contains(part), "{part}");
    }
}

#[test]
fn markup_in_text_stays_text() {
    let document = holding("<q>&\"|*");
    let svg = document.plots().next().unwrap().to_svg();
    for output in [document.to_html(), svg] {
        assert!(output.contains("&lt;q&gt;&amp;&quot;"));
        assert!(!output.contains("<q") && !output.contains("&\""));
    }
    let markdown = document.to_markdown();
    assert!(!markdown.replace(r#"\<q\>\&"\|\*"#, "").contains(['<', '&', '*']));
    for (text, line) in [("1. a", "\n1\\. a\n"), ("---", "\n\\---\n"), ("1.5 a", "\n1.5 a\n")] {
        assert!(holding(text).to_markdown().contains(line), "{text}");
    }
}

#[test]
fn a_plot_with_nothing_to_show_is_left_out() {
    let plot = Plot::new("DET", Axis::probit("x"), Axis::probit("y"))
        .series(Series::line("perfect", [[0.0, 0.5], [0.5, 0.0]]))
        .series(Series::guide("", [[0.1, 0.1], [0.5, 0.5]]));
    assert_eq!(Document::new("", "").section(Section::new("").plot(plot)).plots().count(), 0);
}

#[test]
fn a_long_curve_makes_a_small_file() {
    let points = (0..200_000).map(f64::from).map(|x| [x, x.sqrt()]);
    let plot = Plot::new("", Axis::linear(""), Axis::linear("")).series(Series::line("", points));
    assert!(plot.to_svg().len() < 30_000);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn no_output_holds_a_control_character(text in "(\\PC|[\\x00-\\x1f\\x7f-\\x9f\u{202e}]){0,60}") {
        let document = holding(&text);
        for output in [document.to_text(), document.to_markdown(), document.to_html()] {
            let steers = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
            prop_assert!(!output.contains(steers));
        }
    }

    #[test]
    fn any_numbers_can_be_drawn(
        points in prop::collection::vec(prop::array::uniform2(prop_oneof![prop::num::f64::ANY, 0.0..2.0]), 0..6),
        scales in prop::array::uniform2(0..4usize),
    ) {
        let axes = [Axis::linear("a"), Axis::log("a"), Axis::probit("a"), Axis::categories("a", ["b", "c"])];
        let (all, first) = (|| points.iter().copied(), points.first().map_or(0.0, |point| point[0]));
        let svg = Plot::new("", axes[scales[0]].clone(), axes[scales[1]].clone())
            .all_series([Series::line("", all()).intervals(all()), Series::points("", all()).intervals(all())])
            .all_series([Series::level("", first), Series::mark("", first), Series::guide("", all())])
            .series(Series::bars("", all().map(|[x, _]| x)).intervals(all()))
            .series(Series::histogram("", all().map(|[x, y]| [x, y, y])))
            .to_svg();
        prop_assert!(svg.ends_with("</svg>") && !svg.contains("NaN") && svg.len() < 500_000);
    }
}
