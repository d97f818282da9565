//! What every program that runs rankcast does at a terminal: progress, notices, exit codes.

use std::io::{IsTerminal, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rankcast::{Monitor, Result, Watch};
use serde::Serialize;

/// A job shorter than this shows no progress bar.
const QUIET_FOR: Duration = Duration::from_millis(700);

/// Standard output for results, and standard error for the rest.
pub struct Terminal {
    bar: Bar,
    watch: Watch,
}

#[derive(Clone)]
struct Bar(ProgressBar);

impl Terminal {
    /// The exit code for bad input.
    pub const BAD_INPUT: u8 = 2;

    /// Runs `job` on `threads` (by default all cores), and turns its error into a message and an
    /// exit code. A reader that goes away, as `head` does, is no error.
    pub fn run(
        threads: Option<NonZeroUsize>,
        job: impl FnOnce(&Self) -> Result<ExitCode> + Send,
    ) -> ExitCode {
        let bar = Bar::start();
        let terminal = Self { watch: Watch::new(bar.clone()), bar };
        let result =
            rankcast::thread_pool(threads).and_then(|pool| pool.install(|| job(&terminal)));
        terminal.bar.0.finish_and_clear();
        match result {
            Ok(code) => code,
            Err(error) if error.is_broken_pipe() => ExitCode::SUCCESS,
            Err(error) => {
                terminal.say(&format!("error: {error}"));
                ExitCode::from(if error.is_input() { Self::BAD_INPUT } else { 1 })
            }
        }
    }

    /// Where the job's progress and notices go.
    pub fn watch(&self) -> &Watch {
        &self.watch
    }

    /// Writes text for people to standard output.
    pub fn print(&self, text: &str) -> Result<()> {
        Ok(self.bar.0.suspend(|| writeln!(std::io::stdout(), "{}", printable(text)))?)
    }

    /// Writes one JSON value to standard output.
    pub fn print_json(&self, value: &impl Serialize) -> Result<()> {
        let text = serde_json::to_string(value).map_err(std::io::Error::from)?;
        Ok(self.bar.0.suspend(|| writeln!(std::io::stdout(), "{text}"))?)
    }

    /// Writes text for people to standard error.
    pub fn say(&self, text: &str) {
        self.bar.say(text);
    }

    /// Ends the progress bar if it would mix with rows written to standard output.
    pub fn make_way_for_rows(&self) {
        if std::io::stdout().is_terminal() {
            self.bar.0.finish_and_clear();
        }
    }
}

impl Bar {
    fn start() -> Self {
        let bar = ProgressBar::hidden();
        if std::io::stderr().is_terminal() {
            let late = bar.downgrade();
            std::thread::spawn(move || {
                std::thread::sleep(QUIET_FOR);
                if let Some(bar) = late.upgrade().filter(|bar| !bar.is_finished()) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    bar.enable_steady_tick(Duration::from_millis(120));
                }
            });
        }
        Self(bar)
    }

    fn say(&self, text: &str) {
        // Nothing can be said to a closed terminal.
        let _ = self.0.suspend(|| writeln!(std::io::stderr(), "{}", printable(text)));
    }
}

impl Monitor for Bar {
    fn progress(&self, stage: &str, done: usize, total: usize) {
        let bar = &self.0;
        if bar.message() != stage || bar.length() != Some(total as u64) {
            let template = if total == 0 {
                "{spinner} {msg}"
            } else {
                "{msg} {wide_bar} {pos}/{len}, {eta} left"
            };
            ProgressStyle::with_template(template)
                .into_iter()
                .for_each(|style| bar.set_style(style));
            bar.set_message(stage.to_owned());
            bar.set_length(total as u64);
            bar.reset_eta();
        }
        bar.set_position(done as u64);
    }

    fn notice(&self, text: &str) {
        self.say(&format!("note: {text}"));
    }
}

/// The text with control characters spelled out, so that an id cannot command the terminal.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.trim_end().chars() {
        match letter {
            '\n' | '\t' => shown.push(letter),
            _ if letter.is_control() => shown.extend(letter.escape_default()),
            _ => shown.push(letter),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_escape_sequence_is_shown_and_not_obeyed() {
        assert_eq!(super::printable("a\u{1b}[2Jé\nb\n"), "a\\u{1b}[2Jé\nb");
    }
}
