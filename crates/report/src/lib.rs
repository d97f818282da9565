//! Results for people: a short text for a terminal, Markdown, and one self-contained HTML page.
//!
//! A [`Document`] holds what there is to say: the answer in a sentence, then [`Section`]s of
//! paragraphs, [`Table`]s and [`Plot`]s. Every output is made from it, so they cannot disagree.
//! All text is plain: each output escapes it in its own way, and none can fail. [`Report`]
//! gives the document of each of the library's results.
//!
//! ```
//! use rankcast_report::{Axis, Cell, Document, Plot, Section, Series, Table};
//!
//! let table = Table::new(["Rank", "Found"])
//!     .row([Cell::count(1), Cell::percent(0.64).within([0.60, 0.68])]);
//! let plot = Plot::new("CMC", Axis::log("Rank"), Axis::linear("Found").percent())
//!     .series(Series::line("PCA", [[1.0, 0.64], [10.0, 0.85]]));
//! let document = Document::new("Accuracy", "The top hit is right for 64% of the probes.")
//!     .section(Section::new("By rank").table(table).plot(plot));
//!
//! assert!(document.to_text().contains("64.0% (60.0–68.0)"));
//! assert!(document.to_html().contains("<svg"));
//! ```

mod document;
pub mod number;
mod plot;
mod render;
mod results;
mod table;
mod terminal;
#[cfg(test)]
mod tests;

pub use document::{Document, Section};
pub use plot::{Axis, Plot, Series};
pub use table::{Cell, Table};
pub use terminal::Terminal;

/// A result that can be shown to people.
pub trait Report {
    /// What there is to say about it.
    fn document(&self) -> Document;
}
