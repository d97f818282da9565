//! The commands that the manual shows, run as they stand.

use std::fs;

use rankcast_tests::{Run, Sandbox, code_blocks, root, sandbox, world};

fn run_page(sandbox: &Sandbox, page: &str) -> Vec<Run> {
    let blocks = code_blocks(page).into_iter().filter(|(language, _)| language == "sh");
    let text: String = blocks.map(|(_, code)| code).collect();
    text.lines().filter_map(|line| Some(sandbox.run(line.strip_prefix("rankcast ")?))).collect()
}

/// `scores.csv` and `labels.csv` for labelled probes, and `today.csv` for others.
fn own_scores() -> Sandbox {
    let sandbox = sandbox!();
    world::write(&sandbox);
    sandbox.run("search --gallery gallery.csv --probes labelled.csv -k 600 -o scores.csv");
    sandbox.run("search --gallery gallery.csv --probes traffic.csv -k 600 -o today.csv");
    let rows = (0..world::SUBJECTS).map(|at| format!("t1-{at},t0-{at},g{}\n", at % 2));
    sandbox.write("labels.csv", format!("id,subject,group\n{}", rows.collect::<String>()));
    sandbox
}

#[test]
fn the_readme_and_the_advice_on_groups() {
    let sandbox = own_scores();
    let runs = run_page(&sandbox, "README.md");
    assert!(runs.iter().any(|run| run.stdout.starts_with("probe,") && run.count("accept") > 100));
    let by_group = run_page(&sandbox, "docs/responsible-use.md");
    assert!(by_group.len() == 2 && by_group.iter().all(|run| run.stdout.contains("g1")));
}

#[test]
fn the_tutorial() {
    let sandbox = sandbox!();
    let runs = run_page(&sandbox, "docs/tutorial.md");
    let plain = runs.iter().find(|run| run.stdout.starts_with("probe,")).unwrap();
    assert!(["accept", "review", "unknown"].iter().all(|decision| plain.count(decision) > 200));
    let repaired = String::from_utf8(sandbox.read("repaired.csv")).unwrap();
    assert!(repaired.matches(",accept,").count() > plain.count("accept") + 100);
}

#[test]
fn links_lead_to_files_and_headings() {
    let pages =
        ["", "docs", "docs/methods"].map(|folder| fs::read_dir(root().join(folder)).unwrap());
    let pages = pages.into_iter().flatten().map(|entry| entry.unwrap().path());
    for page in pages.filter(|path| path.extension().is_some_and(|kind| kind == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let anchor = |line: &str| {
                let words = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
                words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
            };
            let has_heading = |text: String| text.lines().any(|line| anchor(line) == heading);
            let found = match heading {
                "" => target.exists(),
                _ => fs::read_to_string(&target).is_ok_and(has_heading),
            };
            assert!(found, "{}: {link}", page.display());
        }
    }
}
