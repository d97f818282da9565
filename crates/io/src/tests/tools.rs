//! The files of Bob, PyEER, OpenBR, FRTE and faiss.

use std::io::{Cursor, Write};

use super::*;
use crate::Format;

const BOB: &str = "1 2 p 0.25\n2 2 p 0.75\n1 9 q 0.5\n2 9 q nan\n";
const BOB_READ: &str = "1 2 | p:2 [0.25, 0.75] | q:9 [0.5, NaN]";

#[test]
fn bob_claims_the_gallery_subject_first() {
    let untidy = [
        BOB.replace(' ', "\t"),
        BOB.replace(' ', "  "),
        BOB.replace('\n', " \n\n"),
        BOB.replace(" p", "\tp"),
        BOB.replace(' ', " \t"),
        BOB.replace('.', ","),
    ];
    for text in untidy.iter().map(String::as_str).chain([BOB]) {
        reads(scores(text), BOB_READ);
    }
    reads(scores(format!("# claimed_id real_id probe_label score\n{BOB}")), BOB_READ);
    reads(scores("Ann Lee\tAnn Lee\tp\t1\n"), "Ann Lee | p:Ann Lee [1.0]");
    refused(scores(format!("{BOB}1 m 2 r 0.5\n")), "line 5");
}

#[test]
fn bob_with_several_templates() {
    reads(
        scores(format!("{BOB}1 2 p 0.5\n1 2 p 0.125\n2 9 q 0\n")),
        "1 2 | p:2 [0.5, 0.75] | q:9 [0.5, 0.0]",
    );
    reads(
        scores("A m1 B p 1\nA m2 B p 2\nB m1 B p 3\n"),
        "A/m1:A A/m2:A B/m1:B | p:B [1.0, 2.0, 3.0]",
    );
    let csv = "probe_template_id,probe_subject_id,probe_key,bio_ref_subject_id,bio_ref_sample,score\np,B,k,A,,1\np,B,k,B,,2\n";
    reads(scores(csv), "A B | p:B [1.0, 2.0]");
}

#[test]
fn pyeer_queries_may_have_several_true_templates() {
    let text = "p a 1\np b 2\np c 3\nq a 4\nq b 5\nq c 6\n";
    let notices = reads(
        labelled(text, "p c\np a\n", ""),
        "a:a b:b c:a | p:a [1.0, 2.0, 3.0] | q:stranger q [4.0, 5.0, 6.0]",
    );
    assert!(notices.contains("not enrolled: 1 (`q`)"), "{notices}");
    reads(labelled("p a 1\nq a 2\n", "p a\nq z\n", ""), "a z | p:a [1.0, NaN] | q:z [2.0, NaN]");
    reads(labelled("p a 1\n", "id,subject\np,a\n", ""), "a | p:a [1.0]");
    refused(labelled(text, "a p\n", ""), "`query template`");
}

fn bee(kind: &str, sizes: &str, data: &[u8]) -> Vec<u8> {
    [
        format!("{kind}\ntargets.xml\nqueries.xml\n{sizes} ").as_bytes(),
        &0x1234_5678u32.to_le_bytes(),
        b"\n",
        data,
    ]
    .concat()
}

#[test]
fn openbr_has_queries_as_rows() {
    let matrix = bee("D2", "MF 2 3", &floats(&[1.0, 2.0, 3.0, 4.0, f32::MIN, 6.0]));
    let masked = |mask: &[u8]| labelled(&matrix, bee("S2", "MB 2 3", mask), "");
    reads(
        masked(&[0, 0xff, 0xff, 0x7f, 0x7f, 0x7f]),
        "0:0 1:1 2:1 | 0:1 [NaN, -2.0, -3.0] | 1:stranger 1 [-4.0, NaN, -6.0]",
    );
    refused(masked(&[0xff, 0xff, 0x7f, 0xff, 0x7f, 0x7f]), "row 1, column 1");
    refused(masked(&[1; 6]), "0x01");
    refused(scores(bee("S2", "MF 900000 900000", &[0; 4])), "the file holds 4");
    refused(scores(bee("S2", "MB 1 1", &[0xff])), "this is a mask");
}

#[test]
fn a_failed_frte_search_shifts_no_column() {
    let rows = "f 0 4 0  -1 0\nf 1 4 0  -1 0\np 0 0 1 a 9.5 1\np 1 0 1 b 2 0\nq 0 0 1 b 3 0\nq 1 0 0  -1 0\n";
    let header = "searchId candidateRank searchRetCode isAssigned templateId score decision\n";
    for text in [rows.to_owned(), format!("{header}{rows}")] {
        reads(scores(text), "a b | f [NaN, NaN] | p [9.5, 2.0] | q [NaN, 3.0]");
    }
    refused(scores(format!("{header}p 0 0 1 9.5 1\n")), "line 2");
}

fn npz(scores: &[f32], ids: &[i64]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let ids: Vec<_> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    for (name, descr, data) in [("D.npy", "<f4", floats(scores)), ("I.npy", "<i8", ids)] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&npy(descr, false, &format!("1, {}", scores.len()), &data)).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn faiss_padding_is_dropped() {
    let padded = npz(&[0.75, 0.5, 0.25, f32::MIN], &[2, 0, 1, -1]);
    reads(
        labelled(&padded, "id,subject\np,C\n", "id,subject\na,A\nb,B\nc,C\n"),
        "a:A b:B c:C | p:C [0.5, 0.25, 0.75]",
    );
    reads(scores(npz(&[1.0, 4.0, f32::MAX], &[2, 0, -1])), "0 2 | 0 [-4.0, -1.0]");
    reads(
        labelled(npz(&[2.0, 1.0], &[900, 70]), "", "id,subject\n70,A\n900,B\n"),
        "70:A 900:B | 0 [1.0, 2.0]",
    );
    refused(
        labelled(npz(&[2.0, 1.0], &[0, 1]), "", "id,subject\n1,A\n0,B\n"),
        "rows of the gallery labels or their `id`",
    );
    refused(labelled(&padded, "", "id,subject\na,A\n"), "not among the 1 gallery labels");
}

#[test]
fn the_format_can_be_given() {
    let folder = Folder::new();
    let read = |text: &str, format: &str| {
        let options =
            ScoreOptions { format: Some(format.parse().unwrap()), ..ScoreOptions::default() };
        read_scores(&folder.file("scores", text), &options)
    };
    reads(read("p,a,0.5\n", "list"), "a | p [0.5]");
    reads(read(&BOB.replace(' ', ","), "Bob"), BOB_READ);
    reads(read(",score,probe\np,1,2\n", "matrix"), "score probe | p [1.0, 2.0]");
    refused(read(BOB, "pyeer"), "`query template score`");
    refused(read(BOB, "faiss"), "archive");
    assert!(Format::NAMES.iter().all(|&name| name.parse::<Format>().unwrap().to_string() == name));
}
