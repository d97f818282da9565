//! Files as spreadsheets and people save them.

use super::*;
use crate::limits;

const LIST: &str = "probe,candidate,score\nZoë,a,0.5\nZoë,李,-1.25\nq,a,3\nq,李,0.125\n";
const MATRIX: &str = "probe,a,李\nZoë,0.5,-1.25\nq,3,0.125\n";
const LABELS: &str = "id,subject\nq,李\nZoë,a\n";
const EXPECTED: &str = "a 李 | Zoë:a [0.5, -1.25] | q:李 [3.0, 0.125]";

fn variants(text: &str) -> Vec<Vec<u8>> {
    let quoted =
        text.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\", \""))).collect();
    let texts = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace(',', ";").replace('.', ","),
        text.replace(',', "\t").replace('.', ","),
        format!("sep=;\n{}", text.replace(',', ";")),
        text.replace("probe", "Probe").replace("score", "SCORE").replace("subject", "Subject ID"),
        text.replace(',', " ,  "),
        text.replace('\n', "\n,,\n\n  \n"),
        text.replace('\n', ",\n"),
        format!("Results of Monday, second run,\n\n{text}")
            .replace("Monday, second run,", "Monday,,"),
        format!("# made by a script\n{text}# the end"),
        text.replace('ë', "e\u{308}").replace('-', "−"),
        text.trim_end().to_owned(),
        quoted,
    ];
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    texts.into_iter().map(String::into_bytes).chain([utf16, gzip(text.as_bytes())]).collect()
}

#[test]
fn each_variant_reads_as_the_clean_file() {
    for text in variants(LIST).iter().chain(&variants(MATRIX)) {
        reads(labelled(text, LABELS, ""), EXPECTED);
    }
    for labels in variants(LABELS) {
        reads(labelled(MATRIX, labels, ""), EXPECTED);
    }
    reads(labelled(format!("# {LIST}"), LABELS, ""), EXPECTED);
}

#[test]
fn numbers_with_two_readings_are_refused() {
    let list = |separator: &str, a: &str, b: &str| {
        scores(["probe", "candidate", "score\np", "a", &format!("{a}\np"), "b", b].join(separator))
    };
    refused(list("\t", "1,234", "987"), "line 2: the comma");
    refused(list(",", "\"1,234\"", "987.5"), "line 2: a number here has a comma");
    refused(list(";", "1.234", "0,5"), "line 3");
    refused(list(";", "1.234,5", "0,5"), "thousands");
    reads(list(";", "1,234", "987"), "a b | p [1.234, 987.0]");
}

#[test]
fn what_is_skipped_is_told() {
    let notices =
        reads(scores("My scores\nprobe,candidate,score\n#1,a,1\n\"#2\",a,2\n"), "a | #2 [2.0]");
    assert!(notices.contains("`My scores`") && notices.contains("`line 3`"), "{notices}");
}

#[test]
fn other_encodings_and_cut_archives_are_named() {
    refused(scores(b"probe,candidate,score\nZo\xeb,a,1\n"), "line 2: the text is not in the UTF-8");
    refused(scores(b"\x00\x01\x02"), "not text");
    let packed = gzip(LIST.as_bytes());
    refused(scores(&packed[..packed.len() - 5]), "cut short");
}

#[test]
fn limits_hold() {
    refused(
        scores(format!("probe,candidate,score\n{},a,1\n", "p".repeat(limits::ID_BYTES + 1))),
        "bytes in an id",
    );
    refused(
        scores(format!("{LIST}{}", "p".repeat(limits::LINE_BYTES + 2))),
        "line 6: the line is longer",
    );
    let bomb = [gzip(b"\x93NUMPY"), gzip(&vec![0; 1 << 20]).repeat(400)].concat();
    refused(scores(bomb), "times its size");
}
