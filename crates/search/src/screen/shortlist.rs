//! The entries that a screen could not rule out for one probe.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::frame::Centred;

/// Keeps every entry whose upper bound reaches a rising floor.
///
/// The floor is a guess at the k-th best key, a little on the low side. Nothing rests on the
/// guess: rescoring checks it against exact scores.
pub(crate) struct Shortlist {
    /// NaN once the list has given up, so that nothing passes.
    pub floor: f32,
    /// Upper bounds, with their entries, in the gallery's order.
    pub kept: Vec<(f32, u32)>,
    /// The k best guesses, by [`ordered`] bits.
    guesses: BinaryHeap<Reverse<i32>>,
    /// A guess is this many errors below the upper bound.
    discount: f32,
    margin: f32,
    prune_at: usize,
    /// With more entries than this, the next path is cheaper than scoring them one by one.
    limit: usize,
}

/// Turns the bits of a float into an integer of the same order, and back.
fn ordered(bits: i32) -> i32 {
    bits ^ ((bits >> 31) & i32::MAX)
}

impl Shortlist {
    /// `doubt` is the share of the proven error by which an estimate is expected to be too high.
    pub fn new(probe: &Centred, k: usize, doubt: f32, limit: usize) -> Self {
        Self {
            floor: f32::MIN,
            kept: Vec::new(),
            guesses: std::iter::repeat_n(Reverse(ordered(f32::MIN.to_bits() as i32)), k).collect(),
            discount: 1.0 + doubt,
            margin: 2.0 * probe.margin as f32,
            prune_at: limit.min(8 * k + 512),
            limit,
        }
    }

    pub fn gave_up(&self) -> bool {
        self.floor.is_nan()
    }

    /// Takes an entry whose upper bound reached the floor.
    #[inline]
    pub fn offer(&mut self, entry: u32, upper: f32, error: f32) {
        self.kept.push((upper, entry));
        let guess = upper - self.discount * error - self.margin;
        if guess > self.floor {
            if let Some(mut worst) = self.guesses.peek_mut() {
                worst.0 = ordered(guess.to_bits() as i32);
            }
            if let Some(worst) = self.guesses.peek() {
                self.floor = f32::from_bits(ordered(worst.0) as u32);
            }
        }
        if self.kept.len() >= self.prune_at {
            self.prune();
        }
    }

    fn prune(&mut self) {
        let floor = self.floor;
        self.kept.retain(|&(upper, _)| upper >= floor);
        self.prune_at = self.prune_at.max(self.kept.len() * 3 / 2);
        if self.kept.len() > self.limit {
            (self.floor, self.kept) = (f32::NAN, Vec::new());
        }
    }

    /// Adds the list of a later part of the gallery.
    pub fn absorb(&mut self, other: Self) {
        let lost = self.gave_up() || other.gave_up();
        self.floor = if lost { f32::NAN } else { self.floor.max(other.floor) };
        self.kept.extend(other.kept);
    }

    /// Takes out the `count` most promising entries, and any that tie with them. `None` if the
    /// list gave up.
    pub fn take_best(&mut self, count: usize) -> Option<Vec<u32>> {
        self.prune();
        if self.gave_up() {
            return None;
        }
        let mut uppers: Vec<_> = self.kept.iter().map(|&(upper, _)| upper).collect();
        let least = match uppers.len().checked_sub(count) {
            Some(place) => *uppers.select_nth_unstable_by(place, f32::total_cmp).1,
            None => f32::MIN,
        };
        let best = self.kept.extract_if(.., |&mut (upper, _)| upper >= least);
        Some(best.map(|(_, entry)| entry).collect())
    }
}
