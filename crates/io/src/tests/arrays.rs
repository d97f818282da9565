//! `.npy` and `.fvecs`.

use rankcast_core::Vectors;

use super::*;
use crate::{read_embeddings, write_npy};

#[test]
fn every_type_and_order() {
    let values = [1u8, 2, 3, 4, 5, 6];
    let cases = [
        npy("|u1", false, "2, 3", &values),
        npy("|i1", true, "2, 3", &[1, 4, 2, 5, 3, 6]),
        npy(
            "<f2",
            false,
            "2, 3",
            values.map(|value| half::f16::from(value).to_le_bytes()).as_flattened(),
        ),
        npy("<f4", false, "2, 3", &floats(&values.map(f32::from))),
        npy("<f4", true, "2, 3", &floats(&[1.0, 4.0, 2.0, 5.0, 3.0, 6.0])),
        npy(
            ">f4",
            false,
            "2, 3",
            values.map(|value| f32::from(value).to_be_bytes()).as_flattened(),
        ),
        npy(
            "<f8",
            false,
            "2, 3",
            values.map(|value| f64::from(value).to_le_bytes()).as_flattened(),
        ),
        npy(
            "<i8",
            false,
            "2, 3",
            values.map(|value| i64::from(value).to_le_bytes()).as_flattened(),
        ),
    ];
    for file in cases.iter().flat_map(|file| [file.clone(), gzip(file)]) {
        reads(scores(file), "0 1 2 | 0 [1.0, 2.0, 3.0] | 1 [4.0, 5.0, 6.0]");
    }
}

#[test]
fn double_precision_makes_no_ties() {
    let file =
        npy("<i4", false, "2,", [16_777_216i32, 16_777_217].map(i32::to_le_bytes).as_flattened());
    reads(scores(file), "0 1 | 0 [16777216.0, 16777217.0]");
}

#[test]
fn a_header_is_not_believed() {
    refused(scores(npy("<f4", false, "100000, 100000", &[0; 8])), "but the file holds 8");
    refused(scores(npy("<f4", false, "4294967296, 4294967296", &[])), "no file can hold");
    refused(scores(npy("<f4", false, "1, 1", &[0; 8])), "more than one array");
    refused(scores(npy("<f4", false, "0, 3", &[])), "empty");
    refused(scores(npy("<f4", false, "2, 2, 2", &[0; 32])), "[2, 2, 2]");
    refused(scores(npy("|O", false, "1, 1", &[0; 8])), "plain numbers");
    refused(scores(b"\x93NUMPY\x02\x00\xff\xff\xff\xff"), "bytes in the .npy header");
}

#[test]
fn embeddings_round_trip_and_outlive_their_file() {
    let folder = Folder::new();
    let (path, labels) = (folder.path("a.npy"), folder.file("a.csv", "id,subject\np,A\nq,B\n"));
    write_npy(&path, &Vectors::new(vec![1.0, 2.0, 3.0, 4.0], 2).unwrap()).unwrap();
    let found = read_embeddings(&path, Some(&labels)).unwrap().value;
    if cfg!(unix) {
        write_npy(&path, &Vectors::new(vec![9.0], 1).unwrap()).unwrap();
    }
    assert_eq!((found.vectors.row(1), found.labels.subject(1)), (&[3.0, 4.0][..], Some("B")));
}

#[test]
fn fvecs() {
    let folder = Folder::new();
    let row =
        |dimension: u32, values: &[f32]| [&dimension.to_le_bytes()[..], &floats(values)].concat();
    let read = |rows: &[Vec<u8>]| read_embeddings(&folder.file("a.fvecs", rows.concat()), None);
    assert_eq!(
        read(&[row(2, &[1.0, 2.0]), row(2, &[3.0, 4.0])]).unwrap().value.vectors.row(1),
        [3.0, 4.0]
    );
    refused(read(&[row(2, &[1.0, 2.0]), row(3, &[3.0, 4.0])]), "row 2 has 3");
    refused(read(&[row(2, &[1.0])]), "cut short");
    refused(read(&[row(u32::MAX, &[])]), "too many dimensions");
    // This dimension is also gzip's mark.
    assert_eq!(read(&[row(0x8b1f, &[0.0; 0x8b1f])]).unwrap().value.vectors.dimension(), 0x8b1f);
}
