//! A value that is built on first use, in parallel, from any thread.

use std::sync::OnceLock;
use std::{panic, thread};

use rayon::ThreadPoolBuilder;

/// Like [`OnceLock`], for an initialiser that uses rayon.
///
/// A rayon worker that waits for its own jobs runs other tasks meanwhile. If one of those wants
/// the value that the worker is building, a plain lock never opens. So the value is built in a
/// pool of its own, which holds no other task, while the callers sleep.
pub(crate) struct Lazy<T>(OnceLock<T>);

impl<T: Send> Lazy<T> {
    pub fn new() -> Self {
        Self(OnceLock::new())
    }

    pub fn get(&self, build: impl Fn() -> T + Sync) -> &T {
        self.0.get_or_init(|| {
            let Ok(pool) =
                ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()
            else {
                return build();
            };
            // `install` on a worker would run that worker's tasks too, hence the plain thread.
            thread::scope(|scope| scope.spawn(|| pool.install(&build)).join())
                .unwrap_or_else(|cause| panic::resume_unwind(cause))
        })
    }
}
