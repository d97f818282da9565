//! Running the library without the GIL, and within reach of Ctrl-C.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rankcast::{Error, Monitor, Watch};
use rayon::ThreadPool;

/// How often the calling thread looks for a signal.
const PATIENCE: Duration = Duration::from_millis(50);

/// The worker threads, and the process that started them: after a fork they are gone.
struct Workers {
    threads: Option<NonZeroUsize>,
    pool: Option<(u32, Arc<ThreadPool>)>,
}

static WORKERS: Mutex<Workers> = Mutex::new(Workers { threads: None, pool: None });

impl Workers {
    fn retire(&mut self) {
        // Dropping a pool wakes its threads, which a forked child does not have.
        std::mem::forget(self.pool.take_if(|(process, _)| *process != std::process::id()));
    }

    fn pool(&mut self) -> rankcast::Result<Arc<ThreadPool>> {
        self.retire();
        let pool = match self.pool.take() {
            Some((_, pool)) => pool,
            None => Arc::new(rankcast::thread_pool(self.threads)?),
        };
        self.pool = Some((std::process::id(), Arc::clone(&pool)));
        Ok(pool)
    }
}

#[pyfunction]
pub(crate) fn set_threads(threads: Option<NonZeroUsize>) -> PyResult<()> {
    let pool =
        Some((std::process::id(), Arc::new(rankcast::thread_pool(threads).map_err(exception)?)));
    let mut workers = WORKERS.lock().unwrap_or_else(PoisonError::into_inner);
    workers.retire();
    *workers = Workers { threads, pool };
    Ok(())
}

/// One call into the library.
#[derive(Clone, Default)]
pub(crate) struct Job(Arc<State>);

#[derive(Default)]
struct State {
    stopped: AtomicBool,
    /// What the caller's own function raised.
    raised: Mutex<Option<PyErr>>,
}

impl Monitor for Job {
    fn should_stop(&self) -> bool {
        self.0.stopped.load(Ordering::Relaxed)
    }
}

impl Job {
    /// Ends the job with the exception of a Python callback.
    pub fn raise(&self, exception: PyErr) {
        self.0.raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(exception);
        self.0.stopped.store(true, Ordering::Relaxed);
    }
}

/// Runs `work` on the worker threads, and then turns its notices into warnings. On a signal the
/// caller gets its exception at once, and the work ends at its next step.
pub(crate) fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Job, &Watch) -> rankcast::Result<T> + Send + 'static,
) -> PyResult<T> {
    let job = Job::default();
    let watch = Watch::new(job.clone());
    let (sender, mut receiver) = channel();
    let pool = WORKERS.lock().unwrap_or_else(PoisonError::into_inner).pool().map_err(exception)?;
    let theirs = (job.clone(), watch.clone());
    pool.spawn(move || {
        drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(&theirs.0, &theirs.1)))))
    });
    let result = loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(PATIENCE)) {
            Ok(result) => break result.unwrap_or_else(|panic| resume_unwind(panic)),
            Err(RecvTimeoutError::Disconnected) => break Err(Error::Stopped),
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| job.0.stopped.store(true, Ordering::Relaxed))?
            }
        }
    };
    if let Some(raised) = job.0.raised.lock().unwrap_or_else(PoisonError::into_inner).take() {
        return Err(raised);
    }
    for notice in watch.notices() {
        py.import("rankcast._notices")?.call_method1("warn", (notice,))?;
    }
    result.map_err(exception)
}

/// `OSError` for what the system refused, `ValueError` for other bad input, else `RuntimeError`.
pub(crate) fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    match error.system_cause() {
        Some(cause) => std::io::Error::new(cause.kind(), error.to_string()).into(),
        None if matches!(error, Error::Stopped) => PyKeyboardInterrupt::new_err(()),
        None if error.is_input() => PyValueError::new_err(error.to_string()),
        None => PyRuntimeError::new_err(error.to_string()),
    }
}
