//! GitHub-flavoured Markdown.

use super::printable;
use crate::document::Content;
use crate::{Cell, Document, Table};

impl Document {
    /// Everything but the plots and the headline figures. [`plots`](Self::plots) gives the plots,
    /// to write beside it.
    pub fn to_markdown(&self) -> String {
        let mut parts = vec![line("# ", &self.title), line("", &self.answer)];
        parts.extend(self.remarks.iter().map(|remark| line("", remark)));
        parts.extend(self.notices.iter().map(|notice| line("> ", notice)));
        for section in &self.sections {
            let mut blocks = (section.blocks.iter())
                .filter_map(|block| match &block.content {
                    Content::Paragraph(text) => Some(line("", text)),
                    Content::Table(table) => Some(table.to_markdown()),
                    Content::Plot(_) => None,
                })
                .peekable();
            parts.extend(blocks.peek().map(|_| line("## ", &section.heading)));
            parts.extend(blocks);
        }
        if !self.conventions.is_empty() {
            parts.push(line("## ", "Conventions"));
            parts.push(self.conventions.iter().map(|rule| line("- ", rule)).collect());
        }
        parts.join("\n")
    }
}

impl Table {
    /// The table in GitHub-flavoured Markdown, with its note.
    pub fn to_markdown(&self) -> String {
        let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = |numeric| if numeric { "---:" } else { "---" }.to_owned();
        let mut text = row(self.header.iter().map(|name| escaped(name)).collect());
        text += &row(self.numeric().into_iter().map(rule).collect());
        text.extend(self.rows.iter().map(|cells| row(cells.iter().map(cell).collect())));
        text.extend(self.note.iter().map(|note| line("\n", note)));
        text
    }
}

fn cell(cell: &Cell) -> String {
    let (bold, text) = (if cell.strong { "**" } else { "" }, escaped(&cell.text));
    let aside = cell.aside.as_ref().map(|aside| format!(" ({})", escaped(aside)));
    format!("{bold}{text}{bold}{}", aside.unwrap_or_default())
}

/// A line of `text` that does not open a list or a rule, whatever it starts with.
fn line(prefix: &str, text: &str) -> String {
    let mut text = escaped(text);
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let rest = &text[digits..];
    let numbered = digits > 0 && (rest.starts_with(". ") || rest.starts_with(") "));
    if numbered || text.starts_with(['-', '+']) {
        text.insert(digits, '\\');
    }
    format!("{prefix}{text}\n")
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).trim().chars() {
        if "\\`*_[]<>|&~#$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
