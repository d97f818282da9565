//! Score lists and their labels.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rankcast_core::{Names, Roster};

use super::*;
use crate::read_gallery_scores;

const TOP_ONE: &str = "probe,candidate,score\np,a,0.9\nq,b,0.8\n";

#[test]
fn columns_and_rows_come_in_any_order() {
    let text = ",score,candidate_subject,candidate,note,probe,probe_subject\n0,.9,A,a,x,p,A\n1,.2,A,a,,q,\n2,NA,B,b,,p,A\n3,.4,B,b,,q,\n";
    reads(scores(text), "a:A b:B | p:A [0.9, NaN] | q [0.2, 0.4]");
}

#[test]
fn ids_are_text() {
    reads(
        scores("probe,candidate,score\n1,007,1\n1,7,2\n1,7.0,3\n1,NA,4"),
        "007 7 7.0 NA | 1 [1.0, 2.0, 3.0, 4.0]",
    );
}

#[test]
fn a_probe_with_no_score_stays() {
    reads(scores("probe,candidate,score\np,,\nq,a,1\n"), "a | p [NaN] | q [1.0]");
    let notices = reads(
        labelled(TOP_ONE, "id,subject\nr,a\nq,b\np,a\n", ""),
        "a b | p:a [0.9, NaN] | q:b [NaN, 0.8] | r:a [NaN, NaN]",
    );
    assert!(notices.contains("failed searches: 1 (`r`)"), "{notices}");
}

#[test]
fn labels_may_cover_a_larger_collection() {
    let notices = reads(
        labelled(TOP_ONE, "id,subject\nr,a\ns,a\nq,b\np,a\n", ""),
        "a b | p:a [0.9, NaN] | q:b [NaN, 0.8]",
    );
    assert!(notices.contains("ignored: 2"), "{notices}");
}

#[test]
fn the_gallery_is_its_label_file_so_an_unlisted_mate_is_enrolled() {
    let table = labelled(TOP_ONE, "id,subject\np,C\nq,B\n", "id,subject\nc,C\nb,B\na,A\n");
    reads(table, "c:C b:B a:A | p:C [NaN, NaN, 0.9] | q:B [NaN, 0.8, NaN]");
    let notices = labelled(TOP_ONE, "id,subject\np,c\nq,b\n", "").unwrap().notices;
    assert!(notices[0].contains("give --gallery-labels): 1 (`p`)"), "{notices:?}");
}

#[test]
fn one_file_may_label_both_sides() {
    let folder = Folder::new();
    let labels = Some(folder.file("labels", "id,subject\na,A\nb,B\np,A\nq,Z\n"));
    let options = ScoreOptions {
        probe_labels: labels.clone(),
        gallery_labels: labels,
        ..ScoreOptions::default()
    };
    reads(
        read_scores(&folder.file("scores", TOP_ONE), &options),
        "a:A b:B | p:A [0.9, NaN] | q:Z [NaN, 0.8]",
    );
}

#[test]
fn a_column_of_distances_needs_no_option() {
    assert!(reads(scores("query,gallery,distance\np,a,2\n"), "a | p [-2.0]").contains("distances"));
}

#[test]
fn faults_name_their_line() {
    let cases = [
        ("r,a,high", "line 4: `high` is not a number"),
        ("r,a,0,5", "line 4: the table has 3 columns and this row has 4"),
        ("r,a", "line 4: the table has 3 columns and this row has 2"),
        ("Total,,1.7", "line 4: the row has no candidate"),
        ("\"r\nr\",a,1\n\"s,a,1\ns,b,1", "line 6: a quote is opened"),
        ("p,a,0.7", "`p` has two different scores against `a`"),
        ("p,b,1\nq,a,1\nq,b,2", "`q` has two different scores against `b`"),
    ];
    for (rows, words) in cases {
        refused(scores(format!("{TOP_ONE}{rows}\n")), words);
    }
    refused(scores(format!("{TOP_ONE}{}r,a,x\n", "p,a,0.9\r\n".repeat(500))), "line 504:");
    refused(
        scores("probe,candidate,score,probe_subject\np,a,1,A\np,b,1,B\n"),
        "line 3: `p` has two subjects",
    );
    refused(scores("probe,rank,score\np,1,0.5\n"), "no column `candidate`");
    refused(scores("probe,candidate,score,Score\np,a,1,2\n"), "columns 3 and 4");
    refused(scores("probe,candidate,score\n"), "no rows");
    refused(scores("p,a,0.5\np,b,0.4\n"), "a list or a matrix");
    refused(scores(" \n"), "empty");
}

#[test]
fn subjects_that_nearly_match_are_named() {
    let near = |subject: &str| {
        let table = labelled(
            TOP_ONE,
            format!("id,subject\np,{subject}\nq,Bo\n"),
            "id,subject\na,007\nb,Bo\n",
        )
        .unwrap()
        .value;
        crate::near_misses(table.probes(), table.roster())
    };
    assert!(near("7.0").unwrap().contains("`7.0` count as not enrolled although `007` is"));
    assert_eq!(
        ["bo", "Bo.", "007", "70"].map(|subject| near(subject).is_some()),
        [true, true, false, false]
    );
    let both = labelled(TOP_ONE, "id,subject\np,Bo\nq,Bo\n", "id,subject\na,BO.\nb,Bo\n");
    let both = both.unwrap().value;
    let notice = crate::near_misses(both.probes(), both.roster()).unwrap();
    assert!(notice.contains("`Bo` and `BO.` are enrolled as two people"), "{notice}");
    let like = [("Ｇallery.", "gallery"), ("1-23", "12-3"), ("gallery2", "gallery")];
    assert_eq!(like.map(|(one, other)| crate::is_spelt_like(one, other)), [true, false, false]);
}

#[test]
fn labels_must_fit() {
    refused(labelled(TOP_ONE, "id,subject\np,a\n", ""), "no row here: 1 (`q`)");
    refused(labelled(TOP_ONE, "", "id,subject\na,A\n"), "no row here: 1 (`b`)");
    refused(labelled(TOP_ONE, "", "id,subject\na,A\nb,\n"), "no subject: 1 (`b`)");
    refused(labelled(TOP_ONE, "id,subject\np,a\nq,b\np,b\n", ""), "two subjects");
    refused(labelled(TOP_ONE, "p,a\nq,b\n", ""), "`id,subject`");
}

#[test]
fn gallery_scores_follow_the_roster() {
    let (folder, roster) = (Folder::new(), Roster::from_ids(Names::from_iter(["a", "b"])));
    let read = |content: &[u8]| read_gallery_scores(&folder.file("pairs", content), &roster, true);
    let expected = "a b | a:a [-1.0, -2.0] | b:b [-3.0, -4.0]";
    reads(read(b",b,x,a\nb,4,9,3\na,2,9,1\n"), expected);
    reads(read(&npy("<f4", false, "2, 2", &floats(&[1.0, 2.0, 3.0, 4.0]))), expected);
    reads(
        read(b"probe,candidate,score\nb,a,2\na,a,1\nb,b,4\n"),
        "a b | a:a [-1.0, -2.0] | b:b [-2.0, -4.0]",
    );
    refused(read(b",a,c\na,1,2\nc,3,4\n"), "not in this file: 1 (`b`)");
    refused(read(&npy("<f4", false, "1, 1", &floats(&[1.0]))), "the gallery has 2");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    /// Quotes turn off the short cut through sorted lists.
    #[test]
    fn a_sorted_list_reads_as_it_does_in_quotes(
        layout in prop::sample::select(&["E S P #", "E m S P #", "P E #", "P,E,#"][..]),
        (probes, entries, by_probe) in (1..5usize, 1..12usize, any::<bool>()),
        ends in prop::collection::vec(prop::sample::select(&["1\n", "-.5\n", "2e3\n", "7\r\n", "nan\n", "3 \n", "NA\n\n"][..]), 48),
    ) {
        let read = |quote: &str| {
            let line = |at: usize| {
                let (probe, entry) = if by_probe { (at / entries, at % entries) } else { (at % probes, at / probes) };
                let (probe, entry) = (format!("{quote}p{}{quote}", "1".repeat(probe * 4)), format!("e{entry}"));
                layout.replace('E', &entry).replace('P', &probe).replace('#', ends[at])
            };
            let header = if layout.contains(',') { "probe,candidate,score\n" } else { "" };
            show(&scores(header.to_owned() + &(0..probes * entries).map(line).collect::<String>()).unwrap().value)
        };
        prop_assert_eq!(read(""), read("\""));
    }

    #[test]
    fn every_pair_keeps_its_best_score(rows in prop::collection::vec((0..4, 0..5, -9..9), 1..90)) {
        let text: String = rows.iter().map(|(probe, entry, score)| format!("s{entry} s{probe} p{probe} {score}\n")).collect();
        let table = scores(text).unwrap().value;
        for (probe, id) in table.probes().ids().iter().enumerate() {
            for (entry, name) in table.roster().ids().iter().enumerate() {
                let same = rows.iter().filter(|row| format!("p{}", row.0) == id && format!("s{}", row.1) == name);
                let found = Some(table.score(probe, entry as u32)).filter(|score| !score.is_nan());
                prop_assert_eq!(found, same.map(|row| row.2).max().map(f64::from));
            }
        }
    }
}
