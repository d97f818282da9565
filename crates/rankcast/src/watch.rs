//! Progress, notices and stopping.

use std::sync::{Arc, Mutex, PoisonError};

use rankcast_core::NameIndex;
use rankcast_io::Loaded;

use crate::{Error, Result};

/// How many names a notice lists before it only counts.
const NAMED: usize = 5;

/// Follows a running job. Every method may be called from any thread.
pub trait Monitor: Send + Sync {
    /// `done` of the `total` items of `stage` are finished.
    fn progress(&self, _stage: &str, _done: usize, _total: usize) {}

    /// Something that the user should know, though the job goes on. Each text comes once.
    fn notice(&self, _text: &str) {}

    /// Asked between blocks of work; `true` ends the job with [`Error::Stopped`].
    fn should_stop(&self) -> bool {
        false
    }
}

/// Keeps a job's notices and passes its progress to a [`Monitor`]. Clones share both.
#[derive(Clone, Default)]
pub struct Watch {
    monitor: Option<Arc<dyn Monitor>>,
    notices: Arc<Mutex<NameIndex>>,
}

impl Watch {
    /// A watch that reports to `monitor`.
    pub fn new(monitor: impl Monitor + 'static) -> Self {
        Self { monitor: Some(Arc::new(monitor)), ..Self::default() }
    }

    /// The notices so far, in order.
    pub fn notices(&self) -> Vec<String> {
        self.notices
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .names()
            .iter()
            .map(str::to_owned)
            .collect()
    }

    /// Records a notice, unless it is there already.
    pub fn notice(&self, text: impl Into<String>) {
        let text = text.into();
        let mut notices = self.notices.lock().unwrap_or_else(PoisonError::into_inner);
        if notices.find(&text).is_none() {
            notices.intern(&text);
            drop(notices);
            self.monitor.iter().for_each(|monitor| monitor.notice(&text));
        }
    }

    /// Reports progress, and returns [`Error::Stopped`] if the monitor wants that.
    pub fn step(&self, stage: &str, done: usize, total: usize) -> Result<()> {
        let Some(monitor) = &self.monitor else { return Ok(()) };
        monitor.progress(stage, done, total);
        if monitor.should_stop() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Takes over the notices of a file that was read.
    pub(crate) fn accept<T>(&self, loaded: Loaded<T>) -> T {
        loaded.notices.into_iter().for_each(|text| self.notice(text));
        loaded.value
    }

    /// A notice about some items, if there are any: "`what`: 7 (a, b, c, d, e, …)".
    pub(crate) fn list<S: AsRef<str>>(&self, what: &str, items: impl ExactSizeIterator<Item = S>) {
        let count = items.len();
        let mut names: Vec<_> = items.take(NAMED).map(|name| name.as_ref().to_owned()).collect();
        if count > NAMED {
            names.push("…".to_owned());
        }
        if count > 0 {
            self.notice(format!("{what}: {count} ({})", names.join(", ")));
        }
    }
}
