//! The Python package's tests, run by pytest on the module that cargo builds.

use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use rankcast_tests::{Run, root};

/// The native module, built with the same features as the tests so that nothing compiles twice.
fn module() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--lib", "--test=python", "--message-format=json"])
        .args((!cfg!(debug_assertions)).then_some("--release"));
    let messages = Run::of(cargo.current_dir(root())).succeeded().stdout;
    let mut messages =
        messages.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let built = messages.find(|message| message["target"]["name"] == "rankcast_native").unwrap();
    let mut files =
        built["filenames"].as_array().unwrap().iter().map(|file| file.as_str().unwrap());
    files.find(|file| file.ends_with(DLL_SUFFIX)).unwrap().into()
}

/// An interpreter that has a dependency group of `pyproject.toml`.
fn python(group: &str) -> PathBuf {
    let venv = root().join("target/venv");
    let python = venv.join(if cfg!(windows) { "Scripts/python" } else { "bin/python" });
    let run = |program: &Path, args: &[&str]| {
        Run::of(Command::new(program).args(args).current_dir(root())).succeeded()
    };
    if !venv.join("pyvenv.cfg").exists() {
        run(Path::new("python3"), &["-m", "venv", "target/venv"]);
    }
    run(&python, &["-m", "pip", "install", "--quiet", "pip>=25.1"]);
    run(&python, &["-m", "pip", "install", "--quiet", "--group", group]);
    python
}

fn pytest(group: &str, marks: &str) {
    let installed = root().join("python/rankcast").join(if cfg!(windows) {
        "_native.pyd"
    } else {
        "_native.abi3.so"
    });
    std::fs::copy(module(), installed).unwrap();
    let mut pytest = Command::new(python(group));
    pytest.args(["-m", "pytest", "-q", "-m", marks]).current_dir(root());
    pytest
        .env("PYTHONPATH", root().join("python"))
        .env("RANKCAST", env!("CARGO_BIN_EXE_rankcast-under-test"));
    assert!(pytest.status().unwrap().success());
}

#[test]
fn the_package() {
    pytest("test", "not slow");
}

#[test]
#[ignore = "needs RANKCAST_DATA and Java"]
fn real_data_and_spark() {
    pytest("spark", "slow");
}
