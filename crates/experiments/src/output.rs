//! Printing an experiment's result and writing its figures.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;
use rankcast::io::write_atomically;
use rankcast::{Error, Result};
use rankcast_report::{Plot, Report, Section, Terminal, number};
use serde::Serialize;

/// The most letters of a figure's name that its file name keeps.
const LONGEST_NAME: usize = 50;

/// The result of an experiment.
pub trait Reproduction: Report + Serialize {
    /// The name of its page, such as `table5`.
    const NAME: &'static str;

    /// Its figures, each with a name for its file, such as `figure6-yaw`.
    fn figures(&self) -> Vec<(String, Plot)> {
        Vec::new()
    }
}

/// Where a result goes.
#[derive(Debug, Clone, Args)]
pub struct Output {
    /// Print one JSON object in place of the tables
    #[arg(long)]
    pub json: bool,

    /// The folder for the SVG figures and the HTML page
    #[arg(long, value_name = "DIR", default_value = "target/reproduction")]
    pub out: PathBuf,
}

impl Output {
    /// Makes the folder. Call it before the experiment, so that a bad one costs no wait.
    pub fn prepare(&self) -> Result<()> {
        std::fs::create_dir_all(&self.out).map_err(|cause| {
            Error::Input(format!("{}: {cause}; give --out another folder", self.out.display()))
        })
    }

    /// Writes the page and the figures, and prints the tables or the JSON.
    pub fn show<R: Reproduction>(&self, result: &R, terminal: &Terminal) -> Result<()> {
        self.show_part(result, terminal)?;
        if self.json { terminal.print_json(result) } else { Ok(()) }
    }

    /// The same for one result of several, whose JSON is printed later.
    pub(crate) fn show_part<R: Reproduction>(&self, result: &R, terminal: &Terminal) -> Result<()> {
        let (document, figures) = (result.document(), result.figures());
        let page = self.out.join(R::NAME).with_extension("html");
        let html = document.clone().notices(terminal.watch().notices()).to_html();
        write_atomically(&page, html.as_bytes())?;
        for (name, (_, plot)) in file_names(&figures).zip(&figures) {
            write_atomically(&self.out.join(name), plot.to_svg().as_bytes())?;
        }
        if !self.json {
            terminal.print(&document.to_text())?;
        }
        let beside = match figures.len() {
            0 => String::new(),
            count => format!(", and {} beside it", number::counted(count, "SVG figure")),
        };
        terminal.say(&format!("\nWrote {}{beside}.", page.display()));
        Ok(())
    }
}

/// The figures of a result, as a section of its page.
pub(crate) fn figure_section(heading: &str, result: &impl Reproduction) -> Section {
    let plots = result.figures().into_iter().map(|(_, plot)| plot);
    plots.fold(Section::new(heading), Section::plot)
}

/// A distinct file name for each figure. Names hold the user's text, which must not become a path.
fn file_names<T>(figures: &[(String, T)]) -> impl Iterator<Item = String> {
    let mut taken = HashSet::new();
    figures.iter().map(move |(name, _)| {
        let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
        let mut stem: String = name.to_lowercase().chars().take(LONGEST_NAME).map(plain).collect();
        if !taken.insert(stem.clone()) {
            stem = format!("{stem}_{}", taken.len());
            taken.insert(stem.clone());
        }
        stem + ".svg"
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_set_name_is_no_path_and_no_figure_replaces_another() {
        let figures = ["figure6-../a", "figure6-a b", "figure6-a/b", "figure6-é"];
        let figures = figures.map(|name| (name.to_owned(), ()));
        let names: Vec<_> = super::file_names(&figures).collect();
        assert_eq!(
            names,
            ["figure6----a.svg", "figure6-a-b.svg", "figure6-a-b_2.svg", "figure6-é.svg"]
        );
    }
}
