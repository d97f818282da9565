//! One page that needs no script, no other file and no network.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::printable;
use crate::document::{Block, Content};
use crate::{Cell, Document, Plot, Table};

/// Tells the browser to run nothing and to fetch nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/// The widest table, in characters, that fits beside a plot.
const NARROW_TABLE: usize = 58;

impl Document {
    /// The whole report as a self-contained page, for a screen, a phone or print.
    pub fn to_html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (printable(&self.title)) " · rankcast" }
                    // Without an icon of its own, a served page makes the browser ask for one.
                    link rel="icon" href="data:,";
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    (self.opening())
                    main { (self.body()) }
                    footer {
                        "Made by rankcast " (env!("CARGO_PKG_VERSION"))
                    }
                }
            }
        };
        page.into_string()
    }

    fn opening(&self) -> Markup {
        html! {
            header {
                h1 { (printable(&self.title)) }
                p.answer { (prose(&self.answer)) }
                @for remark in &self.remarks { p.remark { (prose(remark)) } }
                @if !self.headlines.is_empty() {
                    dl.headlines {
                        @for (label, figure) in &self.headlines {
                            div { dt { (printable(label)) } dd { (cell(figure, 0)) } }
                        }
                    }
                }
                @for notice in &self.notices { p.notice role="note" { b { "Note " } (printable(notice)) } }
            }
        }
    }

    fn body(&self) -> Markup {
        html! {
            @for section in &self.sections {
                section {
                    h2 { (printable(&section.heading)) }
                    @for run in section.blocks.chunk_by(|a, b| is_panel(a) && is_panel(b)) {
                        div.panels[run.iter().all(is_panel)] { @for part in run { (block(part)) } }
                    }
                }
            }
            @if !self.conventions.is_empty() {
                section.conventions {
                    h2 { "Conventions" }
                    ul { @for rule in &self.conventions { li { (printable(rule)) } } }
                }
            }
        }
    }
}

/// Whether `block` takes half the width of a wide page.
fn is_panel(block: &Block) -> bool {
    match &block.content {
        Content::Paragraph(_) => false,
        Content::Table(table) => table.width() <= NARROW_TABLE,
        Content::Plot(_) => true,
    }
}

fn block(block: &Block) -> Markup {
    match &block.content {
        Content::Paragraph(text) => html! { p { (prose(text)) } },
        Content::Table(content) => html! { div.sheet { (table(content)) } },
        Content::Plot(plot) => figure(plot),
    }
}

/// Running text, in which no line breaks inside an option such as `--max-error`.
fn prose(text: &str) -> Markup {
    html! {
        @for word in printable(text).split_inclusive(' ') {
            @if word.starts_with("--") {
                span.option { (word.trim_end_matches(' ')) } " "
            } @else { (word) }
        }
    }
}

fn figure(plot: &Plot) -> Markup {
    html! {
        figure {
            h3 { (printable(&plot.title)) }
            (plot.svg(false))
            @if let Some(caption) = &plot.caption { figcaption { (printable(caption)) } }
        }
    }
}

fn table(table: &Table) -> Markup {
    let (numeric, asides) = (table.numeric(), table.aside_lengths());
    html! {
        div.table tabindex="0" {
            table {
                thead { tr {
                    @for (name, &numeric) in table.header.iter().zip(&numeric) {
                        th.number[numeric] scope="col" { (printable(name)) }
                    }
                } }
                tbody {
                    @for row in &table.rows {
                        tr {
                            @for ((content, &numeric), &aside) in row.iter().zip(&numeric).zip(&asides) {
                                td.number[numeric] { (cell(content, if numeric { aside } else { 0 })) }
                            }
                        }
                    }
                }
            }
        }
        @if let Some(note) = &table.note { p.note { (printable(note)) } }
    }
}

/// The aside gets at least `room` characters, so that the numbers of a column line up.
fn cell(cell: &Cell, room: usize) -> Markup {
    html! {
        @if cell.strong { strong { (printable(&cell.text)) } } @else { (printable(&cell.text)) }
        @if room > 0 || cell.aside.is_some() {
            " " small style={ "min-width:" (room) "ch" } { (printable(cell.aside.as_deref().unwrap_or_default())) }
        }
    }
}
