//! Says whether to believe the top hit of a 1:N search, from its similarity scores alone.
//!
//! Every job starts from [`Data`]: probes, a [`Gallery`], and the means to score one against the
//! other. [`Input`] reads it from files; it can also be made from a [`ScoreTable`], from
//! [`Vectors`], or from samples and any [`Matcher`].
//!
//! | Question | Call |
//! |---|---|
//! | How good is my system on labelled probes? | [`evaluate`] |
//! | Which of these hits can I believe? | [`fit`], then [`Model::predict`] |
//! | Which predictor is best on my data? | [`compare`] |
//! | How accurate is it on unlabelled traffic? | [`Model::estimate`] |
//! | What happens when the gallery grows? | [`forecast`] |
//! | What does the gallery alone say? | [`audit`] |
//! | Which matcher parameters, with no probes? | [`tune`] |
//! | What are the best candidates? | [`search`] |
//!
//! ```
//! use rankcast::{Cells, Data, FitParams, Names, Probes, Roster, ScoreTable, Watch};
//!
//! // Made-up scores of 300 probes against 300 entries. Probe i shows entry i.
//! let noise = |n: usize| (n as f64 * 12.9898).sin().abs().powi(9);
//! let score = |cell: usize| noise(cell) + if cell % 301 == 0 { 3.0 * noise(cell + 7) } else { 0.0 };
//! let cells = Cells::Double((0..300 * 300).map(score).collect());
//! let probes = Probes::new(Names::numbered(300), Names::numbered(300))?;
//! let table = ScoreTable::new(probes, Roster::numbered(300), cells, false)?;
//! let data = Data::from_table(table, None, &Watch::default())?;
//!
//! let (model, summary) = rankcast::fit(&data, &FitParams::default())?;
//! assert!(summary.held_out.auc > Some(0.9));
//! let (predictions, _) = model.predict(&data)?;
//! println!("{:?} is right with probability {}", predictions[0].subject, predictions[0].p_correct);
//! # Ok::<(), rankcast::Error>(())
//! ```
//!
//! The cargo features `backprop` (burn), `parquet` and `yunet` (an ONNX runtime) each bring one
//! heavy dependency. None is on by default.

mod audit;
mod compare;
mod data;
mod demo;
mod doubts;
mod error;
mod estimate;
mod evaluate;
mod fit;
mod forecast;
mod groups;
mod lesson;
mod lists;
mod matcher;
mod model;
mod predict;
mod predictor;
mod quality;
mod repair;
mod study;
mod tally;
mod threads;
mod tune;
mod verification;
mod watch;

pub use rankcast_calibrate::{Decision, DecisionParams, DriftReport, Guarantee};
pub use rankcast_cmc::{Backtest, Forecast, Method, OpenSetForecast, Rates};
pub use rankcast_core::{
    Candidate, Cells, DEFAULT_SEED, Error as StageError, Evidence, Eyes, Matcher, Metric, Names,
    Needs, Params, Probes, Roster, Sample, SampleSource, ScoreTable, Truth, Vectors,
};
pub use {
    rankcast_calibrate as calibrate, rankcast_face as face, rankcast_io as io,
    rankcast_metrics as metrics, rankcast_perturb as perturb,
};

pub use self::audit::{
    Audit, AuditParams, Duplicate, Hub, NamedEntry, PairAudit, WeakEntry, audit,
};
pub use self::compare::{
    CompareParams, Compared, Comparison, GroupMeans, Means, Skipped, TABLE5_SHARES, compare,
};
pub use self::data::{Data, Gallery, GallerySamples, Input};
pub use self::demo::{Demo, demo};
pub use self::doubts::LabelledPrediction;
pub use self::error::{Error, Result};
pub use self::estimate::{Estimate, EstimateParams, Observed, Window};
pub use self::evaluate::{
    AtThreshold, EvaluateParams, Evaluation, FnirAtFpir, GroupEvaluation, evaluate,
};
pub use self::fit::{Changes, FitParams, FitSummary, fit};
pub use self::forecast::{ForecastParams, forecast};
pub use self::lists::{LIST_COLUMNS, search, search_rows};
pub use self::matcher::{Locator, Registry, TrainedMatcher};
pub use self::model::Model;
pub use self::predict::{PredictSummary, Prediction};
pub use self::predictor::Predictor;
pub use self::quality::{Judged, Quality, ranking};
pub use self::repair::{RepairParams, RepairSummary, Retried};
pub use self::study::{Study, Trial, TrialResult};
pub use self::tally::{Decided, Tally};
pub use self::threads::thread_pool;
pub use self::tune::{Sweep, TuneMethod, TuneParams, TunedSetting, Tuning, tune};
pub use self::verification::{FnmrAtFmr, OneToOne};
pub use self::watch::{Monitor, Watch};
