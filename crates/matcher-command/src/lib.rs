//! Any program as the matcher, so that a vendor's SDK gets prediction and repair.
//!
//! The program is started once, with no shell, and answers each line of JSON on its standard input
//! with one on its standard output. `docs/command-matcher.md` has the protocol.
//!
//! The program is a setting of the run and never part of the model file: opening somebody else's
//! model starts nothing, and nothing in it is passed to a program.
//!
//! ```
//! use rankcast_core::{Matcher, Params};
//! use rankcast_matcher_command::CommandMatcher;
//!
//! let refused = CommandMatcher::train(&[], &Params::default()).err().ok_or("it started")?;
//! assert!(refused.to_string().contains("--param program="));
//! # Ok::<(), &str>(())
//! ```

mod pool;
mod process;
mod protocol;
mod settings;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rankcast_core::{Error, Matcher, Metric, Params, Result, SampleSource};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::pool::Pool;
use self::protocol::{Identity, Request};
use self::settings::Settings;

/// The most probes and gallery templates in one request for scores, so that a reply comes well
/// within the time limit.
const BLOCK: (usize, usize) = (32, 512);

/// A program as the matcher. Its settings are `program`, the command line; `timeout`, the seconds
/// that a reply may take; and `workers`, the number of copies that may run.
#[derive(Serialize, Deserialize)]
pub struct CommandMatcher {
    identity: Identity,
    #[serde(skip)]
    pool: Option<Pool>,
    /// The length of the first vector.
    #[serde(skip)]
    dimension: OnceLock<usize>,
}

/// What the program made of a sample.
#[derive(Debug, Clone, PartialEq)]
pub struct Template {
    path: PathBuf,
    vector: Vec<f32>,
    /// For a program that scores by itself, whatever it needs to.
    opaque: Value,
}

impl CommandMatcher {
    fn pool(&self) -> Result<&Pool> {
        self.pool.as_ref().ok_or_else(settings::no_program)
    }

    fn score_block(
        &self,
        probes: &[Template],
        gallery: &[Template],
    ) -> Result<Vec<Vec<Option<f64>>>> {
        fn opaque(templates: &[Template]) -> Vec<&Value> {
            templates.iter().map(|template| &template.opaque).collect()
        }
        let name = |templates: &[Template]| match templates {
            [only] => only.path.display().to_string(),
            _ => format!("{} samples from {} on", templates.len(), templates[0].path.display()),
        };
        let task = format!("scoring {} against {}", name(probes), name(gallery));
        self.pool()?.ask(
            &task,
            &Request::Score { probes: opaque(probes), gallery: opaque(gallery) },
            |reply| {
                let fits = |rows: &Vec<Vec<_>>| {
                    rows.len() == probes.len() && rows.iter().all(|row| row.len() == gallery.len())
                };
                let shape = || {
                    format!(
                        "replied without `scores` of {} rows of {}",
                        probes.len(),
                        gallery.len()
                    )
                };
                reply.scores.filter(fits).ok_or_else(shape)
            },
        )
    }
}

impl Matcher for CommandMatcher {
    const NAME: &'static str = "command";
    const RUN_PARAMS: &'static [&'static str] = &["program", "timeout", "workers"];

    type Sample = SampleSource;
    type Template = Template;

    fn train(_gallery: &[SampleSource], params: &Params) -> Result<Self> {
        let pool = Pool::start(Settings::new(params)?)?;
        Ok(Self { identity: pool.identity().clone(), pool: Some(pool), dimension: OnceLock::new() })
    }

    fn resume(&mut self, params: &Params) -> Result<()> {
        let pool = Pool::start(Settings::new(params)?)?;
        if *pool.identity() != self.identity {
            let (fitted, given) = (&self.identity, pool.identity());
            let problem = format!(
                "the model was fitted with {fitted}, and this program is {given}; use that one, or fit again"
            );
            return Err(Error::parameter("program", problem));
        }
        self.pool = Some(pool);
        Ok(())
    }

    fn template(&self, sample: &SampleSource) -> Result<Template> {
        let path = std::path::absolute(&sample.path).ok();
        let path = path.as_deref().and_then(Path::to_str);
        let path = path.ok_or_else(|| {
            Error::Sample("the path is not valid Unicode, which JSON needs".to_owned())
        })?;
        let request = Request::Template { path, eyes: sample.eyes.map(|eyes| eyes.to_array()) };
        let task = format!("making a template of {}", sample.path.display());
        self.pool()?.ask(&task, &request, |reply| {
            let (vector, opaque) = match (reply.failure, self.identity.metric, reply.vector, reply.template) {
                (Some(failure), ..) => return Ok(Err(Error::Sample(protocol::excerpt(&failure)))),
                (_, Some(_), Some(vector), _) if !vector.is_empty() => (vector, Value::Null),
                (_, None, _, Some(template)) => (Vec::new(), template),
                (_, Some(_), ..) => return Err("replied with neither `vector` nor `failure`".to_owned()),
                (_, None, ..) => return Err("replied with neither `template` nor `failure`; a program that gives vectors names their `metric` in its hello".to_owned()),
            };
            match *self.dimension.get_or_init(|| vector.len()) {
                first if first != vector.len() => Err(format!("gave a vector of {} numbers after one of {first}", vector.len())),
                _ if !vector.iter().all(|value| value.is_finite()) => Err("gave a number too large for single precision".to_owned()),
                _ => Ok(Ok(Template { path: sample.path.clone(), vector, opaque })),
            }
        })?
    }

    fn score(&self, probes: &[Template], gallery: &[Template]) -> Result<Vec<f64>> {
        if let Some(metric) = self.identity.metric {
            let pairs =
                probes.iter().flat_map(|probe| gallery.iter().map(move |entry| (probe, entry)));
            return Ok(pairs
                .map(|(probe, entry)| metric.similarity(&probe.vector, &entry.vector))
                .collect());
        }
        let sign = if self.identity.distance { -1.0 } else { 1.0 };
        let mut scores = Vec::with_capacity(probes.len() * gallery.len());
        for probes in probes.chunks(BLOCK.0) {
            let blocks = gallery
                .chunks(BLOCK.1)
                .map(|gallery| self.score_block(probes, gallery))
                .collect::<Result<Vec<_>>>()?;
            let cells = (0..probes.len())
                .flat_map(|probe| blocks.iter().flat_map(move |block| &block[probe]));
            scores.extend(cells.map(|score| score.map_or(f64::NAN, |score| score * sign)));
        }
        Ok(scores)
    }

    fn metric(&self) -> Option<Metric> {
        self.identity.metric
    }

    fn vector<'a>(&self, template: &'a Template) -> Option<&'a [f32]> {
        self.identity.metric.map(|_| &template.vector[..])
    }
}
