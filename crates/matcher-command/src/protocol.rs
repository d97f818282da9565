//! The lines that pass between rankcast and the program.

use std::fmt;

use rankcast_core::Metric;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) const HELLO: Request<'static> = Request::Hello { protocol: 1 };

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub(crate) enum Request<'a> {
    Hello { protocol: u32 },
    Template { path: &'a str, eyes: Option<[f64; 4]> },
    Score { probes: Vec<&'a Value>, gallery: Vec<&'a Value> },
}

impl Request<'_> {
    pub fn line(&self, id: u64) -> Result<Vec<u8>, String> {
        #[derive(Serialize)]
        struct Numbered<'a> {
            id: u64,
            #[serde(flatten)]
            request: &'a Request<'a>,
        }
        let mut line = serde_json::to_vec(&Numbered { id, request: self })
            .map_err(|cause| cause.to_string())?;
        line.push(b'\n');
        Ok(line)
    }
}

/// The keys of every kind of reply. Others are ignored.
#[derive(Deserialize)]
pub(crate) struct Reply {
    id: Option<u64>,
    error: Option<String>,
    name: Option<String>,
    metric: Option<String>,
    distance: Option<bool>,
    pub failure: Option<String>,
    pub vector: Option<Vec<f32>>,
    pub template: Option<Value>,
    pub scores: Option<Vec<Vec<Option<f64>>>>,
}

impl Reply {
    /// The reply to request `id`. The id keeps a stray line from giving one sample another's template.
    pub fn parse(line: &[u8], id: u64) -> Result<Self, String> {
        let reply: Self = serde_json::from_slice(line).map_err(|cause| {
            let (line, cause) = (excerpt(String::from_utf8_lossy(line).trim()), excerpt(&cause.to_string()));
            format!("wrote `{line}`, which is not a reply ({cause}); standard output is for one JSON object a request, with null for NaN, and logs go to standard error")
        })?;
        match (&reply.error, reply.id) {
            (Some(error), _) => Err(format!("reported an error: {}", excerpt(error))),
            (_, Some(found)) if found == id => Ok(reply),
            (_, Some(found)) => Err(format!(
                "answered request {id} with the id {found}; write exactly one reply to each request"
            )),
            (_, None) => Err("replied without the request's `id`".to_owned()),
        }
    }

    pub fn into_identity(self) -> Result<Identity, String> {
        let metric = self.metric.map(|name| {
            name.parse().map_err(|_| {
                format!("named the metric `{}`; use cosine, dot, l2 or l1", excerpt(&name))
            })
        });
        let (name, metric) = (self.name.ok_or("replied without its `name`")?, metric.transpose()?);
        Ok(Identity { name, metric, distance: metric.is_none() && self.distance == Some(true) })
    }
}

/// What a program says of itself. A model records it, and refuses a program that says otherwise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    name: String,
    /// How its vectors are compared; absent if it scores by itself.
    pub metric: Option<Metric>,
    /// Whether its own scores are distances.
    pub distance: bool,
}

impl fmt::Display for Identity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scores = self.metric.map_or(
            if self.distance { "its own distances" } else { "its own scores" },
            Metric::name,
        );
        write!(out, "`{}` ({scores})", excerpt(&self.name))
    }
}

/// The start of a program's text, with no control character for a terminal to obey.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 200;
    let start = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c });
    start.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}
