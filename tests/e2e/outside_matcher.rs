//! The steps of `docs/adding-a-matcher.md`, from the page's own code blocks.
//!
//! Cargo shares no compiled crate with another workspace unless its path and its features are the
//! same, and would take minutes to build them all again. So cargo resolves the outside crate's
//! manifest, and rustc compiles its sources against the workspace's builds of those dependencies.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use rankcast_tests::{Run, code_blocks, root};
use serde_json::Value;
use tempfile::TempDir;

fn cargo(folder: &Path, args: &str) -> String {
    Run::of(Command::new(env!("CARGO")).args(args.split(' ')).current_dir(folder))
        .succeeded()
        .stdout
}

/// The arguments that give rustc these `packages`, and nothing else, as the workspace built them.
fn dependencies(packages: &[&str]) -> Vec<String> {
    let profile = if cfg!(debug_assertions) { "test" } else { "release" };
    let build =
        format!("test --workspace --test e2e --no-run --profile {profile} --message-format json");
    let mut args = Vec::new();
    for line in cargo(root(), &build).lines() {
        let message: Value = serde_json::from_str(line).unwrap();
        let name = message["target"]["name"].as_str().unwrap_or_default();
        let is_optimised = message["profile"]["opt_level"] != "0";
        for file in message["filenames"].as_array().into_iter().flatten() {
            let file = Path::new(file.as_str().unwrap());
            args.push(format!("-Ldependency={}", file.parent().unwrap().display()));
            // The unoptimised build of a package is the one for macros and build scripts.
            if is_optimised && packages.iter().any(|package| package.replace('-', "_") == name) {
                args.push(format!("--extern={name}={}", file.display()));
            }
        }
    }
    args.sort_unstable();
    args.dedup();
    args
}

#[test]
#[ignore = "builds a crate"]
fn a_crate_outside_the_workspace_gets_every_command_and_table_5() {
    let (folder, blocks) = (TempDir::new().unwrap(), code_blocks("docs/adding-a-matcher.md"));
    let at = |name: &str| -> PathBuf { folder.path().join(name) };
    std::fs::create_dir_all(at("src/bin")).unwrap();
    let clone = root().to_str().unwrap().replace('\\', "/");
    let files = ["Cargo.toml", "src/lib.rs", "src/bin/my-rankcast.rs", "src/bin/my-reproduce.rs"];
    for (file, (_, text)) in files.into_iter().zip(&blocks) {
        std::fs::write(at(file), text.replace("../rankcast/", &format!("{clone}/"))).unwrap();
    }
    std::fs::copy(root().join("Cargo.lock"), at("Cargo.lock")).unwrap();

    let tree = cargo(folder.path(), "tree --offline --prefix depth");
    for heavy in ["burn", "parquet", "rten"] {
        assert!(!tree.contains(&format!("{heavy} v")), "the outside crate builds {heavy}");
    }
    let direct = tree.lines().filter_map(|line| line.strip_prefix('1')?.split(' ').next());
    let dependencies = dependencies(&Vec::from_iter(direct));
    let rustc = |args: &str| {
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or(OsString::from("rustc")));
        rustc.args(["--edition=2024", "-Copt-level=1", "-Dwarnings", "-L."]).args(&dependencies);
        Run::of(rustc.args(args.split(' ')).current_dir(&folder)).succeeded();
    };
    rustc("src/lib.rs --crate-name my_matcher --crate-type lib");
    rustc("src/lib.rs --test -o tests");
    for program in ["my-rankcast", "my-reproduce"] {
        rustc(&format!("src/bin/{program}.rs --extern my_matcher -o {program}"));
    }

    let step = |line: &str| {
        let command = match line.strip_prefix("cargo run --release --bin ") {
            Some(command) => command.replacen(" -- ", " ", 1),
            None => line.replace("cargo test --release --lib", "tests"),
        };
        let words = shlex::split(&command).unwrap();
        Run::of(Command::new(at(&words[0])).args(&words[1..]).current_dir(&folder)).succeeded()
    };
    let runs: Vec<_> = blocks[files.len()].1.lines().map(step).collect();
    let [tests, _demo, evaluate, _fit, predict, table5] = &runs[..] else { panic!("{runs:#?}") };
    assert!(tests.stdout.contains("it_conforms ... ok"), "{tests:#?}");
    let pca =
        step("cargo run --release --bin my-rankcast -- evaluate --dataset faces/manifest.csv");
    assert_ne!(evaluate.stdout, pca.stdout);
    assert!(predict.count("accept") > 0 && predict.count("accept") < predict.rows().len());
    assert!(
        table5.stdout.contains("my-matcher") && table5.stdout.contains("P = 90%"),
        "{table5:#?}"
    );
    assert!(at("target/reproduction/figure6-all.svg").is_file());
}
