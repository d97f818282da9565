//! The short form, for a terminal.

use comfy_table::{CellAlignment, LineStyle, TableStyle};

use super::{printable, wrap};
use crate::document::Content;
use crate::{Cell, Document, Section, Table};

/// The columns at which prose is wrapped.
const WIDTH: usize = 100;

impl Document {
    /// The answer, the notices, and the paragraphs and tables that are not detail. It ends in a
    /// newline, and holds no other control character.
    pub fn to_text(&self) -> String {
        let notices = self.notices.iter().map(|notice| prose(&format!("Note: {notice}")));
        let sections = self.sections.iter().filter_map(section);
        let opening =
            [&self.answer].into_iter().chain(&self.remarks).map(|text| prose(text)).collect();
        let parts: Vec<String> = [opening].into_iter().chain(notices).chain(sections).collect();
        parts.join("\n")
    }
}

fn prose(text: &str) -> String {
    wrap(text, WIDTH).join("\n") + "\n"
}

fn section(section: &Section) -> Option<String> {
    let brief = section.blocks.iter().filter(|block| !block.detail);
    let blocks: Vec<_> = brief
        .filter_map(|block| match &block.content {
            Content::Paragraph(text) => Some(prose(text)),
            Content::Table(table) => Some(table.to_text()),
            Content::Plot(_) => None,
        })
        .collect();
    (!blocks.is_empty()).then(|| prose(&section.heading) + &blocks.join("\n"))
}

impl Table {
    /// The table in aligned columns, with its note.
    pub fn to_text(&self) -> String {
        let mut grid = comfy_table::Table::new();
        grid.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
        grid.set_header(self.header.iter().map(|name| printable(name)));
        let asides = self.aside_lengths();
        // Asides are padded to one length, so that the numbers before them line up.
        let written = |(cell, &longest): (&Cell, &usize)| {
            let aside = cell.aside.as_ref().map(|aside| format!(" ({aside})")).unwrap_or_default();
            let width = if longest == 0 { 0 } else { longest + " ()".len() };
            printable(&format!("{}{aside:width$}", cell.text))
        };
        grid.add_rows(self.rows.iter().map(|row| row.iter().zip(&asides).map(written)));
        for (column, numeric) in grid.column_iter_mut().zip(self.numeric()) {
            column.set_padding((if column.index == 0 { 0 } else { 3 }, 0));
            column.set_cell_alignment(if numeric {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        grid.trim_fmt() + "\n" + &self.note.as_deref().map(prose).unwrap_or_default()
    }
}
