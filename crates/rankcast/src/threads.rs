//! Choosing how many threads a job uses.

use std::num::NonZeroUsize;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

/// The most threads that a job may ask for.
const MOST_THREADS: usize = 1024;
/// Each thread's stack: as much as a main thread has, since whole jobs run on them.
const STACK_BYTES: usize = 8 << 20;

/// A pool of this many threads, or of one for each core. A job that is run in it uses no other,
/// and its results do not depend on the number.
pub fn thread_pool(threads: Option<NonZeroUsize>) -> Result<ThreadPool> {
    let count = threads.map_or(0, NonZeroUsize::get);
    if count > MOST_THREADS {
        return Err(Error::input(format!(
            "{count} threads are too many; the limit is {MOST_THREADS}"
        )));
    }
    let pool = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
    Ok(pool.map_err(std::io::Error::other)?)
}
