//! The crates depend on each other as `docs/architecture.md` says.

use std::collections::BTreeMap;
use std::process::Command;

use rankcast_tests::{Run, root};

/// Each crate of the page's table, with its row.
fn documented() -> BTreeMap<String, usize> {
    let page = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| Layer"))
        .take_while(|line| line.starts_with('|'));
    let crates = |row: &str| {
        row.split('|')
            .nth(2)
            .unwrap()
            .split('`')
            .skip(1)
            .step_by(2)
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    rows.enumerate()
        .flat_map(|(layer, row)| crates(row).into_iter().map(move |name| (name, layer)))
        .collect()
}

fn short(name: &serde_json::Value) -> &str {
    name.as_str().unwrap().trim_start_matches("rankcast-")
}

#[test]
fn every_crate_is_on_the_page_and_depends_only_on_lower_layers() {
    let mut cargo = Command::new(env!("CARGO"));
    let metadata =
        Run::of(cargo.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(root()))
            .succeeded()
            .json();
    let (layers, mut found) = (documented(), Vec::new());
    for package in metadata["packages"].as_array().unwrap() {
        let name = short(&package["name"]);
        if ["tests", "benches", "fuzz"].contains(&name) {
            continue;
        }
        found.push(name);
        let ours = |dependency: &&serde_json::Value| {
            dependency["path"].is_string() && dependency["kind"].is_null()
        };
        for dependency in package["dependencies"].as_array().unwrap().iter().filter(ours) {
            let below = short(&dependency["name"]);
            assert!(layers.get(name) < layers.get(below), "{name} depends on {below}");
        }
    }
    found.sort_unstable();
    assert_eq!(found, Vec::from_iter(layers.keys()));
}
