//! The copies of the program, each used by one thread at a time.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rankcast_core::{Error, Result};

use crate::process::Process;
use crate::protocol::{HELLO, Identity, Reply, Request};
use crate::settings::Settings;

pub(crate) struct Pool {
    settings: Settings,
    identity: Identity,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    idle: Vec<Process>,
    started: usize,
    /// The first fault. Every later request gets it too, so that a hang is waited for only once
    /// and the sample that caused it is the one named.
    broken: Option<Error>,
}

impl Pool {
    /// Starts the first copy. Others start when a request finds all busy.
    pub fn start(settings: Settings) -> Result<Self> {
        let (first, identity) = greet(&settings)?;
        let state = Mutex::new(State { idle: vec![first], started: 1, broken: None });
        Ok(Self { settings, identity, state, changed: Condvar::new() })
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// Sends a request, and has `read` make sense of the reply. `task` names it in an error.
    pub fn ask<T>(
        &self,
        task: &str,
        request: &Request<'_>,
        read: impl FnOnce(Reply) -> Result<T, String>,
    ) -> Result<T> {
        let outcome = self.take().and_then(|mut process| {
            let value = process
                .ask(request)
                .and_then(read)
                .map_err(|problem| fault(&self.settings, task, &problem))?;
            Ok((process, value))
        });
        let mut state = self.state();
        self.changed.notify_all();
        let (process, value) =
            outcome.map_err(|error| state.broken.get_or_insert(error).clone())?;
        state.idle.push(process);
        Ok(value)
    }

    fn take(&self) -> Result<Process> {
        let all_busy = |state: &mut State| {
            state.broken.is_none()
                && state.idle.is_empty()
                && state.started >= self.settings.workers
        };
        let mut state =
            self.changed.wait_while(self.state(), all_busy).unwrap_or_else(PoisonError::into_inner);
        if let Some(error) = &state.broken {
            return Err(error.clone());
        }
        if let Some(process) = state.idle.pop() {
            return Ok(process);
        }
        state.started += 1;
        drop(state);
        match greet(&self.settings)? {
            (process, identity) if identity == self.identity => Ok(process),
            (_, other) => Err(fault(
                &self.settings,
                "starting again",
                &format!("called itself {other} and not {}", self.identity),
            )),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn greet(settings: &Settings) -> Result<(Process, Identity)> {
    let mut process = Process::start(settings).map_err(|cause| {
        let problem = format!("cannot start `{}`: {cause}; no shell is used, so `~`, variables and pipes mean nothing", settings.program);
        Error::parameter("program", problem)
    })?;
    let identity = process
        .ask(&HELLO)
        .and_then(Reply::into_identity)
        .map_err(|problem| fault(settings, "starting", &problem))?;
    Ok((process, identity))
}

/// The arguments are left out, since they may hold a licence key.
fn fault(settings: &Settings, task: &str, problem: &str) -> Error {
    Error::Matcher(format!("while {task}, the matcher `{}` {problem}", settings.program))
}
