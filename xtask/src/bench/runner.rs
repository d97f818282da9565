//! Builds rankcast, installs the peers, and runs one process at a time under a stopwatch.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, io};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use wait4::Wait4;

const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/bench/peers");
const PACKAGES: [&str; 3] = ["-prankcast-cli", "-prankcast-benches", "-prankcast-python"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Program {
    /// The command line.
    Rankcast,
    /// The library, through the benchmarks' `workload` binary.
    Workload,
    /// A script in `peers`, in the environment that the named file of requirements describes.
    Python(&'static str),
}

/// What one process did.
pub struct Finished {
    pub seconds: f64,
    pub peak_bytes: u64,
    pub output: String,
}

pub struct Runner {
    pub threads: usize,
    pub quick: bool,
    target: PathBuf,
    /// The interpreter of each environment that has been used.
    pythons: RefCell<BTreeMap<&'static str, PathBuf>>,
}

impl Runner {
    pub fn new(threads: usize, quick: bool) -> Result<Self> {
        run(cargo().args(["build", "--release"]).args(PACKAGES))?;
        let metadata = cargo().args(["metadata", "--no-deps", "--format-version=1"]).output()?;
        let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout)?;
        let target =
            metadata["target_directory"].as_str().context("cargo names no target folder")?;
        let module = format!("{target}/release/{DLL_PREFIX}rankcast_native{DLL_SUFFIX}");
        let name = if cfg!(windows) { "_native.pyd" } else { "_native.abi3.so" };
        fs::copy(module, crate::root().join("python/rankcast").join(name))?;
        Ok(Self { threads, quick, target: target.into(), pythons: RefCell::default() })
    }

    /// A folder, removed when it is dropped, in which `workload` has been run with `arguments`.
    pub fn input(&self, arguments: &str) -> Result<TempDir> {
        fs::create_dir_all(self.target.join("bench"))?;
        let folder = TempDir::with_prefix_in("input-", self.target.join("bench"))?;
        self.time(Program::Workload, arguments, folder.path())?;
        Ok(folder)
    }

    pub fn time(&self, program: Program, arguments: &str, folder: &Path) -> Result<Finished> {
        self.time_on(self.threads, program, arguments, folder)
    }

    /// Runs a program in `folder`. Its `arguments` are split at spaces.
    pub fn time_on(
        &self,
        threads: usize,
        program: Program,
        arguments: &str,
        folder: &Path,
    ) -> Result<Finished> {
        let binary = |name| Command::new(self.target.join(format!("release/{name}{EXE_SUFFIX}")));
        let mut command = match program {
            Program::Rankcast => binary("rankcast"),
            Program::Workload => binary("workload"),
            Program::Python(requirements) => {
                let mut python = Command::new(self.python(requirements)?);
                let path = env::join_paths([PEERS.into(), crate::root().join("python")])?;
                python.env("PYTHONPATH", path).args(["-B", "-m"]);
                python
            }
        };
        for library in ["RAYON_NUM", "OMP_NUM", "OPENBLAS_NUM", "POLARS_MAX"] {
            command.env(format!("{library}_THREADS"), threads.to_string());
        }
        if has_avx512() {
            // The OpenBLAS in some wheels does not know recent CPUs, and falls back to AVX2.
            command.env("OPENBLAS_CORETYPE", "SkylakeX").env_remove("OPENBLAS_L2_SIZE");
        }
        let [output, errors] = ["stdout.txt", "stderr.txt"].map(|name| folder.join(name));
        command.args(arguments.split(' ')).current_dir(folder).stdin(Stdio::null());
        command.stdout(File::create(&output)?).stderr(File::create(&errors)?);
        let start = Instant::now();
        let used = command.spawn().with_context(|| format!("cannot run `{arguments}`"))?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        ensure!(used.status.success(), "`{arguments}` failed:\n{}", fs::read_to_string(errors)?);
        Ok(Finished {
            seconds,
            peak_bytes: used.rusage.maxrss,
            output: fs::read_to_string(output)?,
        })
    }

    /// Installs the environment, unless that was done from the same requirements.
    fn python(&self, requirements: &'static str) -> Result<PathBuf> {
        let folder = self.target.join("bench").join(requirements).with_extension("venv");
        let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
        let (wanted, installed) = (Path::new(PEERS).join(requirements), folder.join(requirements));
        if fs::read(&installed).ok() != Some(fs::read(&wanted)?) {
            eprintln!("installing {requirements} into {}", folder.display());
            let system = env::var_os("PYTHON").unwrap_or_else(|| "python3".into());
            run(Command::new(system).args(["-m", "venv", "--clear"]).arg(&folder))?;
            run(pip(&python).args(["install", "--quiet", "-r"]).arg(&wanted))?;
            fs::copy(wanted, installed)?;
        }
        self.pythons.borrow_mut().insert(requirements, python.clone());
        Ok(python)
    }

    pub fn criterion(&self) -> Result<()> {
        let mut command = cargo();
        command.args(["bench", "--bench", "stages"]).args(PACKAGES);
        command.args(if self.quick { &["--", "--test"][..] } else { &[] });
        run(command.env("RAYON_NUM_THREADS", self.threads.to_string()))
    }

    /// The hardware, and the versions of the peers that ran.
    pub fn describe(&self) -> Result<String> {
        let cpus = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = cpus.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        let cpu = model.map_or(env::consts::ARCH, |(_, name)| name);
        let avx512 = if has_avx512() { "with" } else { "without" };
        let mut text = format!("{cpu}, {avx512} AVX-512. Threads: {}.", self.threads);
        for (requirements, python) in &*self.pythons.borrow() {
            let wanted = fs::read_to_string(Path::new(PEERS).join(requirements))?;
            let installed = String::from_utf8(pip(python).arg("freeze").output()?.stdout)?;
            for (name, version) in installed.lines().filter_map(|line| line.split_once("==")) {
                if wanted.lines().any(|line| line == name) {
                    text += &format!(" {name} {version}.");
                }
            }
        }
        Ok(text)
    }
}

fn has_avx512() -> bool {
    cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx512vl"),
        _ => false,
    }
}

fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

fn pip(python: &Path) -> Command {
    let mut command = Command::new(python);
    command.args(["-m", "pip", "--disable-pip-version-check"]);
    command
}

/// Runs a tool. What it prints goes to standard error, so that standard output stays Markdown.
fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status =
        command.stdout(io::stderr()).status().with_context(|| format!("cannot run {name}"))?;
    ensure!(status.success(), "{name} failed: {status}");
    Ok(())
}
