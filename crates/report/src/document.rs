//! What a report says, apart from how it is written out.

use crate::{Cell, Plot, Table};

/// A report: the answer first, then what supports it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document {
    pub(crate) title: String,
    pub(crate) answer: String,
    pub(crate) remarks: Vec<String>,
    pub(crate) headlines: Vec<(String, Cell)>,
    pub(crate) notices: Vec<String>,
    pub(crate) sections: Vec<Section>,
    pub(crate) conventions: Vec<String>,
}

impl Document {
    /// A report with a short title and the answer in a sentence or two.
    pub fn new(title: impl Into<String>, answer: impl Into<String>) -> Self {
        Self { title: title.into(), answer: answer.into(), ..Self::default() }
    }

    /// Adds a paragraph straight after the answer, such as the terms on which it holds, unless it
    /// is empty.
    #[must_use]
    pub fn remark(mut self, text: impl Into<String>) -> Self {
        self.remarks.extend(Some(text.into()).filter(|text: &String| !text.is_empty()));
        self
    }

    /// Adds a figure that the page sets large under the answer. Only the page shows it, so a
    /// section should hold it too.
    #[must_use]
    pub fn headline(mut self, label: impl Into<String>, figure: Cell) -> Self {
        self.headlines.push((label.into(), figure));
        self
    }

    /// Adds things to know before believing the answer. Every output shows each of them once.
    #[must_use]
    pub fn notices(mut self, notices: impl IntoIterator<Item: Into<String>>) -> Self {
        add_new(&mut self.notices, notices);
        self
    }

    /// Adds a section, unless it is `None` or empty.
    #[must_use]
    pub fn section(mut self, section: impl Into<Option<Section>>) -> Self {
        self.sections.extend(section.into().filter(|section| !section.blocks.is_empty()));
        self
    }

    /// Adds rules by which the figures were counted. They end the page and Markdown, each once.
    #[must_use]
    pub fn conventions(mut self, conventions: impl IntoIterator<Item: Into<String>>) -> Self {
        add_new(&mut self.conventions, conventions);
        self
    }

    /// Every plot, in order.
    pub fn plots(&self) -> impl Iterator<Item = &Plot> {
        self.sections.iter().flat_map(|section| &section.blocks).filter_map(Block::plot)
    }
}

fn add_new(list: &mut Vec<String>, items: impl IntoIterator<Item: Into<String>>) {
    let mut seen: std::collections::HashSet<_> = list.iter().cloned().collect();
    list.extend(
        items.into_iter().map(Into::into).filter(|item: &String| seen.insert(item.clone())),
    );
}

/// Paragraphs, tables and plots under a heading.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Section {
    pub(crate) heading: String,
    pub(crate) blocks: Vec<Block>,
    in_detail: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Block {
    pub content: Content,
    /// Whether the terminal's text leaves it out.
    pub detail: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Content {
    Paragraph(String),
    Table(Table),
    Plot(Box<Plot>),
}

impl Block {
    pub fn plot(&self) -> Option<&Plot> {
        if let Content::Plot(plot) = &self.content { Some(plot) } else { None }
    }
}

impl Section {
    /// An empty section.
    pub fn new(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), ..Self::default() }
    }

    fn with(mut self, content: Option<Content>, detail: bool) -> Self {
        self.blocks
            .extend(content.map(|content| Block { content, detail: detail || self.in_detail }));
        self
    }

    /// Adds a paragraph, unless it is empty.
    #[must_use]
    pub fn paragraph(self, text: impl Into<String>) -> Self {
        self.with(paragraph(text.into()), false)
    }

    /// Adds a paragraph that the terminal's text leaves out.
    #[must_use]
    pub fn explanation(self, text: impl Into<String>) -> Self {
        self.with(paragraph(text.into()), true)
    }

    /// Adds a table, unless it is `None` or has no row.
    #[must_use]
    pub fn table(self, table: impl Into<Option<Table>>) -> Self {
        self.with(table.into().filter(|table| !table.rows.is_empty()).map(Content::Table), false)
    }

    /// Adds a plot, unless it is `None` or has no point that its axes can show. Plots that follow
    /// each other stand side by side on a wide page.
    #[must_use]
    pub fn plot(self, plot: impl Into<Option<Plot>>) -> Self {
        self.with(plot.into().filter(Plot::has_data).map(Box::new).map(Content::Plot), true)
    }

    /// Makes all that is added from here on detail, which the terminal's text leaves out.
    #[must_use]
    pub fn detail(self) -> Self {
        Self { in_detail: true, ..self }
    }
}

fn paragraph(text: String) -> Option<Content> {
    (!text.is_empty()).then_some(Content::Paragraph(text))
}
