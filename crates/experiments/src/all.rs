//! All of Wang and Ji's experiments in one run.

use rankcast::{Error, Result};
use rankcast_report::Terminal;
use serde_json::{Map, json};

use crate::{Lab, Output, Reproduction, wang_ji};

/// Shows each result as it comes. An experiment that the data or the matcher cannot support is
/// passed over with its reason; if that is all of them, the run fails.
pub(crate) fn reproduce(lab: &Lab<'_>, output: &Output, terminal: &Terminal) -> Result<()> {
    let mut run = Run { output, terminal, results: Map::new(), skipped: Map::new() };
    run.add(wang_ji::table2(lab))?;
    run.add(wang_ji::table3(lab))?;
    run.add(wang_ji::table4(lab))?;
    run.add(wang_ji::table5(lab))?;
    run.add(wang_ji::table6(lab))?;
    run.finish()
}

struct Run<'a> {
    output: &'a Output,
    terminal: &'a Terminal,
    results: Map<String, serde_json::Value>,
    skipped: Map<String, serde_json::Value>,
}

impl Run<'_> {
    fn add<R: Reproduction>(&mut self, result: Result<R>) -> Result<()> {
        match result {
            Ok(result) => {
                if !self.output.json {
                    let gap = if self.results.is_empty() { "" } else { "\n" };
                    self.terminal.print(&format!("{gap}=== {} ===", R::NAME))?;
                }
                self.output.show_part(&result, self.terminal)?;
                let value = serde_json::to_value(result).map_err(std::io::Error::from)?;
                self.results.insert(R::NAME.to_owned(), value);
            }
            Err(error) if error.is_input() => {
                self.terminal.say(&format!("note: {} was passed over: {error}", R::NAME));
                self.skipped.insert(R::NAME.to_owned(), json!(error.to_string()));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        if self.results.is_empty() {
            return Err(Error::Input("no experiment can run on this data; see above".to_owned()));
        }
        self.results.insert("skipped".to_owned(), self.skipped.into());
        if self.output.json { self.terminal.print_json(&self.results) } else { Ok(()) }
    }
}
