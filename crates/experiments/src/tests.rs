//! The experiments on a few synthetic faces.

use std::path::Path;
use std::process::ExitCode;
use std::sync::LazyLock;

use rankcast::face::synthetic::{self, Spec};
use rankcast::{EvaluateParams, Predictor, Registry, Result, Watch};
use rankcast_report::Report;
use tempfile::TempDir;

use crate::{Lab, Setup, wang_ji};

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::default);

/// Draws `subjects` people and two strangers, and passes each row of the manifest through `edit`.
fn faces(subjects: usize, edit: impl Fn(&str) -> String) -> TempDir {
    let folder = TempDir::new().unwrap();
    let spec = Spec { subjects, strangers: 2, probes: 1, ..Spec::default() };
    let manifest = synthetic::write(&spec, folder.path()).unwrap();
    let text = std::fs::read_to_string(&manifest).unwrap();
    std::fs::write(manifest, text.lines().map(|row| edit(row) + "\n").collect::<String>()).unwrap();
    folder
}

fn open(folder: &Path) -> Result<Lab<'static>> {
    let setup = Setup { data: Some(folder.join("manifest.csv")), splits: 1, ..Setup::default() };
    Lab::open(&REGISTRY, &setup, &Watch::default())
}

fn rank1(lab: &Lab<'_>, probes: &[usize]) -> f64 {
    rankcast::evaluate(&lab.data.select(probes), &EvaluateParams::default()).unwrap().cmc[0]
}

#[test]
fn strangers_are_left_out_and_an_image_in_two_sets_is_once_in_all() {
    let twice = |row: &str| match row.contains(",age,") {
        true => format!("{row}\n{}", row.replace(",age,", ",Older,")),
        false => row.to_owned(),
    };
    let folder = faces(4, twice);
    let lab = open(folder.path()).unwrap();
    let sizes: Vec<_> =
        lab.sets_and_all().map(|set| (set.name.as_str(), set.probes.len())).collect();
    assert_eq!(sizes, [("expression", 4), ("lighting", 4), ("age", 4), ("older", 4), ("all", 12)]);
    assert!(lab.watch().notices().iter().any(|notice| notice.ends_with("closed-set: 8")));
}

#[test]
fn data_that_an_experiment_cannot_use_is_refused_with_the_cure() {
    fn refused<T>(result: Result<T>, cure: &str) {
        let error = result.err().unwrap();
        assert!(error.is_input() && error.to_string().contains(cure), "{error}");
    }
    refused(open(faces(4, |row| row.replace(",age,", ",All,")).path()), "rename it");
    let unmarked = faces(4, |row| row.split(',').take(3).collect::<Vec<_>>().join(","));
    let lab = open(unmarked.path()).unwrap();
    refused(wang_ji::table6(&lab), "add the columns");
    refused(wang_ji::table3(&lab), "give more probes");
}

#[test]
fn table5_has_the_promised_keys_and_agrees_with_evaluate() {
    let folder = faces(60, str::to_owned);
    let lab = open(folder.path()).unwrap();
    let table = wang_ji::table5(&lab).unwrap();
    for set in lab.sets_and_all() {
        assert_eq!(
            table.row(&set.name, Predictor::Svm).unwrap().all,
            Some(rank1(&lab, &set.probes))
        );
    }
    let json = serde_json::to_value(&table).unwrap();
    for (row, predictor) in json["rows"].as_array().unwrap()[6..].iter().zip(["svm", "trust"]) {
        assert!(row["set"] == "all" && row["predictor"] == predictor);
        let [all, p90, p60, p10] =
            ["all", "p90", "p60", "p10"].map(|key| row[key].as_f64().unwrap());
        assert!(all < p90 && all < p60 && all < p10 && p10 <= 1.0, "{row}");
        // The right hits that were kept, counted in two ways.
        let kept = |key: &str| row["screened"][0][key].as_f64().unwrap();
        assert!((kept("kept") * p90 - kept("p_reached") * all).abs() < 1e-12);
    }
    assert!(table.document().to_text().contains("As published"));
}

#[test]
fn tables_2_and_6_start_from_the_matchers_own_accuracy() {
    let folder = faces(12, str::to_owned);
    let lab = open(folder.path()).unwrap();
    let own = rank1(&lab, &lab.all.probes);
    assert_eq!(wang_ji::table6(&lab).unwrap().rows[3].marked.value, own);
    let table = wang_ji::table2(&lab).unwrap();
    let best = &table.rows[3].best;
    assert!(table.systems.iter().all(|system| system.rank1[3] <= best.rank1));
    let params = best.params.iter().map(|(key, value)| format!("{key}={value}")).collect();
    let tuned = Lab::open(&REGISTRY, &Setup { params, ..lab.setup }, &Watch::default()).unwrap();
    assert_eq!(rank1(&tuned, &tuned.all.probes), best.rank1);
}

#[test]
fn a_file_in_place_of_the_folder_is_refused_and_kept() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("notes");
    std::fs::write(&file, "mine").unwrap();
    let code = crate::run(&REGISTRY, ["x", "reproduce-table5", "--out", file.to_str().unwrap()]);
    assert_eq!((code, std::fs::read(file).unwrap()), (ExitCode::from(2), b"mine".to_vec()));
}
