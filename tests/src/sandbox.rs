//! Running the command in a folder of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A temporary folder, and the command to run in it.
pub struct Sandbox {
    program: PathBuf,
    folder: TempDir,
}

/// A finished command.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new(program: &str) -> Self {
        Self { program: program.into(), folder: TempDir::new().unwrap() }
    }

    pub fn program(&self) -> &Path {
        &self.program
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The command with `args`, split as a shell would.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(shlex::split(args).unwrap()).current_dir(&self.folder);
        command
    }

    /// Runs the command, which must succeed.
    #[track_caller]
    pub fn run(&self, args: &str) -> Run {
        Run::of(&mut self.command(args)).succeeded()
    }

    /// Runs the command, which must exit with 2 and one error that holds each of `words`.
    #[track_caller]
    pub fn refuses(&self, args: &str, words: &[&str]) {
        let run = Run::of(&mut self.command(args));
        let errors: Vec<_> =
            run.stderr.lines().filter(|line| line.starts_with("error: ")).collect();
        assert!(run.code == Some(2) && errors.len() == 1, "{args}: {run:#?}");
        assert!(
            words.iter().all(|word| errors[0].contains(word)),
            "{args}: no {words:?} in {}",
            errors[0]
        );
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert!(self.code == Some(0), "exit {:?}\n{}\n{}", self.code, self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The rows of CSV output with no quoted cell, by column name.
    pub fn rows(&self) -> Vec<BTreeMap<&str, &str>> {
        let mut lines = self.stdout.lines().map(|line| line.split(','));
        let header = lines.next().unwrap();
        lines.map(|cells| header.clone().zip(cells).collect()).collect()
    }

    /// How many predictions have this decision.
    pub fn count(&self, decision: &str) -> usize {
        self.rows().iter().filter(|row| row["decision"] == decision).count()
    }
}
