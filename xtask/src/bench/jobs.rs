//! The jobs on which rankcast is compared with a peer.

use super::answer::Tolerance;
use super::runner::Program::{self, Python, Rankcast, Workload};

pub struct Job {
    pub name: &'static str,
    /// `{}` stands for the size, here and in `input`.
    pub title: &'static str,
    pub size: usize,
    /// The arguments of `workload` that write the input.
    pub input: &'static str,
    pub vectors: Vectors,
    /// Arguments of `rankcast` that are run first, untimed.
    pub setup: Option<&'static str>,
    pub one_thread: bool,
    pub tolerance: Tolerance,
    pub contests: &'static [Contest],
}

/// Which kinds of embedding a job runs on.
#[derive(Clone, Copy, PartialEq)]
pub enum Vectors {
    None,
    Both,
    /// Both, but only clustered ones at full size, where the peer takes a minute.
    BothIfSmall,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Side {
    pub name: &'static str,
    pub program: Program,
    pub arguments: &'static str,
}

/// One row of the table. Each side has the name of the time that counts: one that it reports, or
/// [`WHOLE`].
pub struct Contest {
    pub part: &'static str,
    pub ours: (Side, &'static str),
    pub peer: (Side, &'static str),
    /// The least ratio at full size.
    pub target: Option<f64>,
    /// The most memory for rankcast at full size.
    pub most_bytes: Option<u64>,
}

/// The life of the process.
pub const WHOLE: &str = "whole";

const fn library(arguments: &'static str) -> Side {
    Side { name: "rankcast", program: Workload, arguments }
}

const fn command(arguments: &'static str) -> Side {
    Side { name: "rankcast", program: Rankcast, arguments }
}

const fn peer(name: &'static str, arguments: &'static str) -> Side {
    Side { name, program: Python("requirements.txt"), arguments }
}

const fn contest(part: &'static str, ours: Side, peer: Side, target: f64) -> Contest {
    Contest {
        part,
        ours: (ours, "job"),
        peer: (peer, "job"),
        target: Some(target),
        most_bytes: None,
    }
}

const fn from_files(ours: Side, peer: Side, target: Option<f64>) -> Contest {
    Contest {
        part: "from files",
        ours: (ours, WHOLE),
        peer: (peer, WHOLE),
        target,
        most_bytes: None,
    }
}

/// Our whole process against the peer's work after its imports.
const fn evaluation(peer: Side, target: f64) -> Contest {
    let ours = command("evaluate --scores scores.txt --json");
    Contest {
        ours: (ours, WHOLE),
        most_bytes: Some(150_000_000),
        ..contest("from files", ours, peer, target)
    }
}

const FAISS: Side = peer("faiss", "faiss_search 50");
const FAISS_TOP: Side = peer("faiss", "faiss_search 1");
const FROM_PYTHON: Side = peer("rankcast", "from_python");
const FROM_RUST: Side = Side { name: "Rust", ..library("predict") };
const SKLEARN: Side = peer("scikit-learn", "sklearn_svm");
const BOB: Side =
    Side { name: "Bob", program: Python("requirements-bob.txt"), arguments: "bob_cmc" };
const SEARCH_COMMAND: Side = command("search --gallery gallery.npy --probes probes.npy -k 50");
pub const FIT: &str =
    "fit --gallery gallery.npy --probes labelled.npy --probe-labels labels.csv -o model";
pub const PREDICT: &str = "predict --model model --gallery gallery.npy --probes probes.npy";

const SEARCH: Job = Job {
    name: "search",
    title: "top 50 of {} x 512, 4,096 probes",
    size: 100_000,
    input: "embeddings {} 512 4096",
    vectors: Vectors::Both,
    setup: None,
    one_thread: false,
    // The peers sum in `f32`, which swaps some near ties.
    tolerance: Tolerance { values: 1e-5, picks: 0.98 },
    contests: &[
        contest("prepared", library("search"), FAISS, 2.0),
        from_files(SEARCH_COMMAND, FAISS, Some(2.0)),
    ],
};

pub const JOBS: [Job; 9] = [
    SEARCH,
    Job {
        name: "million",
        title: "top 50 of {} x 128, 1,024 probes",
        size: 1_000_000,
        input: "embeddings {} 128 1024",
        contests: &[
            contest("prepared", library("search"), FAISS, 2.0),
            from_files(SEARCH_COMMAND, FAISS, None),
        ],
        ..SEARCH
    },
    Job {
        name: "one-probe",
        title: "one probe, {} x 512",
        input: "embeddings {} 512 41",
        contests: &[
            contest("prepared", library("one-probe"), peer("NumPy", "one_probe numpy"), 2.0),
            contest("prepared", library("one-probe"), peer("faiss", "one_probe faiss"), 2.0),
        ],
        ..SEARCH
    },
    Job {
        name: "trust",
        title: "`predict` with `trust`, {} x 512, 4,096 probes",
        input: "embeddings {} 512 4096 --labelled 1000",
        setup: Some(FIT),
        contests: &[
            contest("prepared", library("predict"), FAISS_TOP, 1.5),
            from_files(command(PREDICT), FAISS_TOP, None),
        ],
        ..SEARCH
    },
    Job {
        name: "python",
        title: "`predict` from Python, {} x 128",
        input: "embeddings {} 128 4096 --labelled 1000",
        setup: Some(FIT),
        contests: &[
            contest("4,096 probes", FROM_PYTHON, FROM_RUST, 0.91),
            Contest {
                part: "one probe",
                ours: (FROM_PYTHON, "one"),
                peer: (FROM_RUST, "one"),
                target: None,
                most_bytes: None,
            },
        ],
        ..SEARCH
    },
    Job {
        name: "evaluate",
        title: "`evaluate`, a Bob file of {} lines",
        size: 4_000_000,
        input: "score-file {}",
        vectors: Vectors::None,
        tolerance: Tolerance { values: 1e-12, picks: 1.0 },
        contests: &[evaluation(BOB, 10.0), evaluation(peer("polars", "polars_cmc"), 2.0)],
        ..SEARCH
    },
    Job {
        name: "svm",
        title: "SVM, {} x 100",
        size: 10_000,
        input: "classes {}",
        vectors: Vectors::None,
        // Both solvers stop within 0.001 of the optimality conditions.
        tolerance: Tolerance { values: 1e-2, picks: 1.0 },
        contests: &[
            contest("fit and score", library("svm"), SKLEARN, 2.0),
            Contest {
                ours: (library("svm"), "scoring"),
                peer: (SKLEARN, "scoring"),
                ..contest("score", library("svm"), SKLEARN, 20.0)
            },
        ],
        ..SEARCH
    },
    Job {
        name: "f",
        title: "f of {} x 512",
        input: "embeddings {} 512 0",
        vectors: Vectors::BothIfSmall,
        contests: &[contest("in memory", library("f"), peer("NumPy", "numpy_f"), 20.0)],
        ..SEARCH
    },
    Job {
        name: "repair",
        title: "81-pair search with PCA, {} entries",
        size: 300,
        input: "faces {}",
        vectors: Vectors::None,
        one_thread: true,
        // The two resample the images differently, so doubtful probes can go either way.
        tolerance: Tolerance { values: 0.0, picks: 0.9 },
        contests: &[contest(
            "a probe on one core",
            library("repair"),
            peer("OpenCV", "opencv_repair"),
            4.0,
        )],
        ..SEARCH
    },
];
