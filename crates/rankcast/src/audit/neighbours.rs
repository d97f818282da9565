//! Duplicates and hubs, from each entry's nearest other subjects.

use rankcast_core::{Evidence, PairScores, Roster, median};
use serde::Serialize;

use super::NamedEntry;

/// How many other subjects make an entry's neighbourhood.
pub(super) const NEIGHBOURS: usize = 10;

/// How many of those may be duplicates. They are kept out of the neighbourhood's spread.
const SUSPECTS: usize = 3;

/// A pair is a copy if its score falls short of each entry's own by at most this share of what a
/// typical neighbour's does.
const COPY: f64 = 0.05;

/// The findings that take all pairs.
#[derive(Debug, Clone, Serialize)]
pub struct PairAudit {
    /// How many of `duplicates` are flagged.
    pub flagged: usize,
    /// Pairs of entries under different subjects: the flagged ones, then the next most suspect.
    pub duplicates: Vec<Duplicate>,
    /// How many nearest subjects of each entry count for `hubs`.
    pub hub_neighbours: usize,
    /// The entries that are most often among the nearest of other subjects' entries.
    pub hubs: Vec<Hub>,
}

/// Two entries under different subjects that may show the same one.
#[derive(Debug, Clone, Serialize)]
pub struct Duplicate {
    /// The earlier entry.
    pub first: NamedEntry,
    /// The later entry.
    pub second: NamedEntry,
    /// Their score, in the units of the input.
    pub score: f64,
    /// How far the score stands above both entries' other neighbours: about `-ln` of the chance
    /// that an entry's nearest stranger does so. Absent in a gallery of a few subjects.
    pub surprise: Option<f64>,
    /// Whether they score nearly as well against each other as against themselves.
    pub copy: bool,
    /// Whether they are copies, or more surprising than `ln` of the number of entries.
    pub flagged: bool,
}

/// An entry that attracts false matches.
#[derive(Debug, Clone, Serialize)]
pub struct Hub {
    /// The entry.
    #[serde(flatten)]
    pub name: NamedEntry,
    /// The entries of other subjects that have it among their nearest.
    pub near_to: usize,
    /// That count over the mean entry's.
    pub times_mean: f64,
}

/// An exponential distribution fitted to an entry's best scores against other subjects.
#[derive(Clone, Copy)]
struct Tail {
    /// The lowest of the scores.
    floor: f64,
    /// The mean excess over the floor, with the suspects' cut to the least of theirs.
    spread: f64,
    count: usize,
}

impl Tail {
    /// `scores` are best first.
    fn of(scores: &[f64]) -> Option<Self> {
        let (&floor, above) = scores.split_last()?;
        let cut = *above.get(SUSPECTS - 1)?;
        let excess: f64 = above.iter().map(|score| score.min(cut) - floor).sum();
        Some(Self { floor, spread: excess / (scores.len() - SUSPECTS) as f64, count: scores.len() })
    }
}

/// Two entries, the earlier first, and their score.
type Pair = ([u32; 2], f64);

/// What is kept of the searches with each entry.
pub(super) struct Neighbours<'a> {
    roster: &'a Roster,
    hub_neighbours: usize,
    tails: Vec<Option<Tail>>,
    /// The score of each entry's furthest neighbour.
    floors: Vec<f64>,
    pairs: Vec<Pair>,
    near_to: Vec<u32>,
}

impl<'a> Neighbours<'a> {
    pub fn new(roster: &'a Roster) -> Self {
        Self {
            roster,
            hub_neighbours: (roster.subject_count() / 20).clamp(1, NEIGHBOURS),
            tails: Vec::new(),
            floors: Vec::new(),
            pairs: Vec::new(),
            near_to: vec![0; roster.len()],
        }
    }

    /// Takes in the search with `entry`. Entries come in order.
    pub fn add(&mut self, entry: u32, search: &Evidence) {
        let mut others = search.subjects();
        others.retain(|other| other.subject != self.roster.subject_of()[entry as usize]);
        others.truncate(NEIGHBOURS);
        let scores: Vec<f64> = others.iter().map(|other| other.score).collect();
        self.tails.push(Tail::of(&scores));
        self.floors.extend(scores.last());
        for other in others.iter().take(SUSPECTS) {
            self.pairs.push(([entry.min(other.entry), entry.max(other.entry)], other.score));
        }
        for other in others.iter().take(self.hub_neighbours) {
            self.near_to[other.entry as usize] += 1;
        }
    }

    pub fn finish(mut self, scores: &dyn PairScores, distance: bool, top: usize) -> PairAudit {
        // Of the two scores of an asymmetric matcher, the higher is kept.
        self.pairs.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        self.pairs.dedup_by_key(|pair| pair.0);
        let typical_spread =
            median(self.tails.iter().flatten().map(|tail| tail.spread)).unwrap_or(f64::NAN);
        let typical_floor = median(std::mem::take(&mut self.floors)).unwrap_or(f64::NAN);
        let own: Vec<f64> = (0..self.roster.len() as u32).map(|e| scores.score(e, e)).collect();
        let bar = (self.roster.len() as f64).ln();

        let judge = |&pair @ (entries, score): &Pair| {
            let own = entries.map(|entry| own[entry as usize]);
            let copy = own.iter().all(|own| (own - score).abs() <= COPY * (own - typical_floor));
            let surprise = self.surprise(pair, typical_spread);
            ((copy || surprise > Some(bar), copy, surprise), pair)
        };
        let mut judged: Vec<_> = self.pairs.iter().map(judge).collect();
        judged.sort_by(|(a, first), (b, second)| {
            (b, second.1).partial_cmp(&(a, first.1)).unwrap_or(std::cmp::Ordering::Equal)
        });
        let flagged = judged.partition_point(|((flagged, ..), _)| *flagged);
        judged.truncate(flagged.max(top));
        let duplicates = judged.into_iter().map(|((flagged, copy, surprise), (entries, score))| {
            let [first, second] = entries.map(|entry| NamedEntry::of(entry, self.roster));
            let score = if distance { 0.0 - score } else { score };
            Duplicate { first, second, score, surprise, copy, flagged }
        });
        let (duplicates, hubs) = (duplicates.collect(), self.hubs(top));
        PairAudit { flagged, duplicates, hub_neighbours: self.hub_neighbours, hubs }
    }

    /// A raw score would list the crowded parts of the gallery, where strangers are close too.
    /// Each entry's own spread rests on a few scores, so it is averaged with the typical one.
    fn surprise(&self, (entries, score): Pair, typical_spread: f64) -> Option<f64> {
        let [a, b] = entries.map(|entry| self.tails[entry as usize]);
        let (a, b) = a.zip(b)?;
        let spread = a.spread.midpoint(b.spread).midpoint(typical_spread);
        let excess = (score - a.floor.midpoint(b.floor)) / spread;
        Some(excess - (a.count.max(b.count) as f64).ln()).filter(|surprise| surprise.is_finite())
    }

    fn hubs(&self, top: usize) -> Vec<Hub> {
        let total: f64 = self.near_to.iter().map(|&count| f64::from(count)).sum();
        let mut counts: Vec<_> =
            (0..).zip(&self.near_to).filter(|(_, count)| **count > 0).collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let hub = |(entry, &count): (u32, &u32)| Hub {
            name: NamedEntry::of(entry, self.roster),
            near_to: count as usize,
            times_mean: f64::from(count) * self.near_to.len() as f64 / total,
        };
        counts.into_iter().take(top).map(hub).collect()
    }
}
