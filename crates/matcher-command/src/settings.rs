//! Which program to run, and how.

use std::num::NonZero;
use std::time::Duration;

use rankcast_core::{Error, Matcher, Params, Result};

use crate::CommandMatcher;

pub(crate) struct Settings {
    pub program: String,
    pub arguments: Vec<String>,
    pub timeout: Duration,
    pub workers: usize,
}

impl Settings {
    pub fn new(params: &Params) -> Result<Self> {
        params.allow_only(CommandMatcher::RUN_PARAMS)?;
        let words = shlex::split(params.get("program").unwrap_or_default());
        let mut words = words
            .ok_or_else(|| Error::parameter("program", "a quote is never closed"))?
            .into_iter();
        let timeout = Duration::try_from_secs_f64(params.value_or("timeout", 120.0)?)
            .ok()
            .filter(|timeout| !timeout.is_zero());
        Ok(Self {
            program: words.next().ok_or_else(no_program)?,
            arguments: words.collect(),
            timeout: timeout
                .ok_or_else(|| Error::parameter("timeout", "give a number of seconds above 0"))?,
            // A second copy may need a second licence or a second GPU's memory.
            workers: params.value_or("workers", NonZero::<usize>::MIN)?.get(),
        })
    }
}

pub(crate) fn no_program() -> Error {
    Error::parameter(
        "program",
        "name the matcher's program on each run, as in --param program='python matcher.py'; a model file never starts one",
    )
}
