//! Output, and reading it back.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Cell, Kind, RowWriter, write_atomically};

const COLUMNS: [(&str, Kind); 4] = [
    ("probe", Kind::Text),
    ("candidate", Kind::Text),
    ("score", Kind::Number),
    ("rank", Kind::Count),
];

fn write(path: &Path, rows: &[(&str, f64)]) -> Vec<String> {
    let mut writer = RowWriter::create(Some(path), &COLUMNS).unwrap();
    for &(id, score) in rows {
        writer
            .row(&[Cell::Text(id), Cell::Text("g"), Cell::Number(score), Cell::Count(1)])
            .unwrap();
    }
    writer.finish().unwrap()
}

#[test]
fn a_spreadsheet_runs_no_id() {
    let folder = Folder::new();
    let rows = [("=1+1", 0.1), ("a,\"b", f64::NAN), ("<script>", 1e-7), ("-3", 2.0), ("'@x", 2.0)];
    assert!(write(&folder.path("a.csv"), &rows)[0].contains("`=1+1`"));
    let expected = "probe,candidate,score,rank\n\"'=1+1\",g,0.1,1\n\"a,\"\"b\",g,,1\n<script>,g,1e-7,1\n-3,g,2.0,1\n\"''@x\",g,2.0,1\n";
    assert_eq!(fs::read_to_string(folder.path("a.csv")).unwrap(), expected);
    assert!(write(&folder.path("a.jsonl"), &[("=\"", f64::NAN)]).is_empty());
    let expected = "{\"probe\":\"=\\\"\",\"candidate\":\"g\",\"score\":null,\"rank\":1}\n";
    assert_eq!(fs::read_to_string(folder.path("a.jsonl")).unwrap(), expected);
}

#[test]
fn an_unfinished_file_leaves_the_older_one() {
    let folder = Folder::new();
    let path = folder.file("a.csv", "older");
    let mut writer = RowWriter::create(Some(&path), &COLUMNS[..1]).unwrap();
    (0..50_000).for_each(|_| writer.row(&[Cell::Text("row")]).unwrap());
    drop(writer);
    assert_eq!(
        (
            fs::read_to_string(&path).unwrap().as_str(),
            fs::read_dir(folder.0.path()).unwrap().count()
        ),
        ("older", 1)
    );
    refused(write_atomically(&folder.path("absent/a.csv"), b""), "cannot write");
    refused(write_atomically(folder.0.path(), b""), "cannot write");
    refused(RowWriter::create(Some(&folder.path("a.xlsx")), &COLUMNS).map(drop), ".parquet");
}

#[cfg(unix)]
#[test]
fn a_private_file_stays_private_and_a_link_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let (path, link) = (folder.file("model", "older"), folder.path("link"));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&path, &link).unwrap();
    write_atomically(&link, b"newer").unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        (fs::read(&path).unwrap(), path.metadata().unwrap().permissions().mode() & 0o777),
        (b"newer".to_vec(), 0o600)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..ProptestConfig::default() })]

    #[test]
    fn ids_and_scores_survive_a_round_trip(
        rows in prop::collection::btree_map("[-=+@'#\",<é1{]([-='\",;\t\r\n a]{0,9}[\"a,'])?", prop::num::f64::NORMAL, 1..12),
    ) {
        let (folder, rows) = (Folder::new(), Vec::from_iter(rows.iter().map(|(id, &score)| (id.as_str(), score))));
        for name in ["a.csv", "a.tsv", "a.csv.gz", "a.jsonl"].into_iter().chain(cfg!(feature = "parquet").then_some("a.parquet")) {
            write(&folder.path(name), &rows);
            let table = read_scores(&folder.path(name), &ScoreOptions::default()).unwrap().value;
            let found: Vec<_> = table.probes().ids().iter().enumerate().map(|(probe, id)| (id, table.score(probe, 0))).collect();
            prop_assert_eq!(&found, &rows, "{}", name);
        }
    }
}
