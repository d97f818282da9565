//! Progress, stopping and notices while probes are retried.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rankcast_perturb::{Attempts, Retry};

use crate::{Data, Error, Result};

pub(super) struct Watched<'a> {
    data: &'a Data,
    opened: AtomicUsize,
    stopped: AtomicBool,
    /// Why each probe that could not be retried could not.
    refused: Mutex<BTreeMap<usize, String>>,
}

impl Watched<'_> {
    /// Runs `work`, which retries the probes of `data`.
    pub fn run<T>(data: &Data, work: impl FnOnce(&dyn Retry) -> Result<T>) -> Result<T> {
        let watched =
            Watched { data, opened: 0.into(), stopped: false.into(), refused: Mutex::default() };
        let result = work(&watched);
        if watched.stopped.into_inner() {
            return Err(Error::Stopped);
        }
        let refused = watched.refused.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(reason) = refused.values().next() {
            let ids = refused.keys().map(|&probe| data.probes().ids().get(probe));
            data.watch()
                .list(&format!("probes left at their first search (the first: {reason})"), ids);
        }
        result
    }
}

impl Retry for Watched<'_> {
    fn open(&self, probe: usize) -> rankcast_core::Result<Box<dyn Attempts + '_>> {
        let done = self.opened.fetch_add(1, Ordering::Relaxed);
        if let Err(stop) = self.data.watch().step("retrying", done, 0) {
            self.stopped.store(true, Ordering::Relaxed);
            return Err(rankcast_core::Error::Matcher(stop.to_string()));
        }
        self.data.open(probe).inspect_err(|error| {
            if let rankcast_core::Error::Sample(reason) = error {
                self.refused
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(probe, reason.clone());
            }
        })
    }
}
