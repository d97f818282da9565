//! Score matrices and embeddings as text.

use super::*;
use crate::read_embeddings;

#[test]
fn matrices_from_pandas_r_and_numpy() {
    let named = "a b | p [0.5, 0.25] | q [1.0, NaN]";
    let numbered = "0 1 | 0 [0.5, 0.25] | 1 [1.0, NaN]";
    let cases = [
        (",a,b\np,0.5,0.25\nq,1,\n", named),
        (",probe,a,b\n0,p,0.5,0.25\n1,q,1,nan\n", named),
        ("\"a\" \"b\"\n\"p\" 0.5 0.25\n\"q\" 1 NA\n", named),
        ("probe\ta\tb\np\t0.5\t0.25\nq\t1\t\n", named),
        ("a,b,probe,note\n0.5,0.25,p,ok\n1,,q,redo\n", named),
        ("a,b,who\n0.5,0.25,p\n1,,q\n", named),
        (",person,image\np,0.5,0.25\n", "person image | p [0.5, 0.25]"),
        (",0,1\n0,0.5,0.25\n1,1,\n", numbered),
        ("0,1\n0.5,0.25\n1,nan\n", numbered),
        ("5.0e-01 2.5e-01\n1.0e+00 nan\n", numbered),
        ("g1,g2\n5,2\n", "g1 g2 | 0 [5.0, 2.0]"),
        ("id\t7\t8\n1\t0.5\t0.25\n", "7 8 | 1 [0.5, 0.25]"),
        ("\t7\t8\n1\t5\t2\n", "7 8 | 1 [5.0, 2.0]"),
        ("probe,subject,a\np,a,1\n", "a | p:a [1.0]"),
        ("0.1 0.2 0.3 0.4\n", "0 1 2 3 | 0 [0.1, 0.2, 0.3, 0.4]"),
        (",a\np,1\n", "a | p [1.0]"),
    ];
    for (text, expected) in cases {
        reads(scores(text), expected);
    }
}

#[test]
fn a_matrix_with_two_readings_is_refused() {
    refused(scores("ann,bo\n0.5,0.25\n"), "could hold scores or the probes' ids");
    refused(scores("5,3,8,1,2,7\n4,4,2,1,9,9\n"), "a header or data");
    refused(scores(",a,,b\np,1,2,3\n"), "line 2: column 3 has a value but no id");
    refused(scores(",a,b\np,1,2\nq,1\n"), "line 3");
    refused(scores(",a\np,1\nq,2\nTotal,3\n"), "summary");
}

#[test]
fn labels_join_by_id_and_else_by_order() {
    let labels = "id,subject,camera\nq,,2\np,a,1\n";
    let loaded = labelled(",a\np,1\nq,2\n", labels, "").unwrap();
    assert_eq!(loaded.value.probes().column("Camera"), Some(&["1", "2"].into_iter().collect()));
    reads(Ok(loaded), "a | p:a [1.0] | q [2.0]");
    reads(labelled(",a\n0,1\n1,2\n", labels, ""), "a | q [1.0] | p:a [2.0]");
    reads(labelled(",a\n0,1\n1,2\n", "id,subject\n1,x\n0,y\n", ""), "a | 0:y [1.0] | 1:x [2.0]");
    refused(labelled(",a\n0,1\n", labels, ""), "2 labels for 1 samples");
    refused(labelled(",a\n007,1\n", "id,subject\n7,a\n", ""), "compared as text");
}

#[test]
fn embeddings_keep_labels_out_of_the_vectors() {
    let folder = Folder::new();
    let read = |text: &str| read_embeddings(&folder.file("embeddings", text), None);
    let cases = [
        ("id,subject,x,y\np,A,0.5,2\n", "p", Some("A")),
        (",id,age,e0,e1,subject\n0,p,41,0.5,2,A\n", "p", Some("A")),
        ("id,set,x,y\np,night,0.5,2\n", "p", None),
        (",0,1\np,0.5,2\n", "p", None),
        ("e10,e9,id\n2,0.5,p\n", "p", None),
        ("p,0.5,2\n", "p", None),
        ("0,1\n0.5,2\n", "0", None),
        ("0.5 2\n", "0", None),
        ("{\"id\": \"p\", \"subject\": 7, \"vector\": [0.5, 2]}\n", "p", Some("7")),
    ];
    for (text, id, subject) in cases {
        let found = read(text).unwrap().value;
        assert_eq!(
            (found.vectors.values(), found.labels.ids().get(0), found.labels.subject(0)),
            (&[0.5, 2.0][..], id, subject),
            "{text}"
        );
    }
    refused(read("3,0.5,2\n4,0.1,1\n"), "ids or numbers");
    refused(read("id,a0,a1,b0,b1\np,1,2,3,4\n"), "`a` or `b`");
    refused(read("id,subject\np,A\n"), "no column of numbers");
    refused(read("id,x,y\np,1,2\nq,1,oops\n"), "`oops` is not a number");
    refused(read("{\"v\": [1, 2]}\n{\"v\": [1]}\n"), "line 2");
}
