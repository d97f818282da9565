//! The one source of randomness.

use rand::SeedableRng;

/// The seed used when none is given.
pub const DEFAULT_SEED: u64 = 2006;

/// A generator whose output is the same on every platform.
pub type SeededRng = rand_chacha::ChaCha8Rng;

/// The generator for one `stream` of a seed. Work that runs in parallel takes a stream an item,
/// so that results do not depend on the number of threads.
pub fn seeded(seed: u64, stream: u64) -> SeededRng {
    let mut rng = SeededRng::seed_from_u64(seed);
    rng.set_stream(stream);
    rng
}
