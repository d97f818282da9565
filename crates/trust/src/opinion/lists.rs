//! What a candidate list says, and the lists of the traffic.

use std::borrow::Cow;

use foldhash::HashSet;
use rankcast_core::{Candidate, Context, Evidence, Roster};
use rankcast_normalize::{EntryNorm, ListNorm, ListScale, Tail};

use crate::shortlist::{PLACES, Shortlist, soften};
use crate::traffic::Visit;

/// How much an entry's hubness lowers its standardised score, before any label is seen.
const HUB_PENALTY: f32 = 0.3;

/// The first `depth` subjects of a search.
pub(super) struct List<'a> {
    /// Each subject's best template.
    pub subjects: Cow<'a, [Candidate]>,
    templates: &'a [Candidate],
    tail: Tail,
}

impl<'a> List<'a> {
    pub fn new(search: &'a Evidence, roster: &Roster, depth: usize) -> Self {
        let templates = &search.top[..];
        let subjects = if roster.subject_count() == roster.len() {
            Cow::Borrowed(&templates[..templates.len().min(depth)])
        } else {
            let mut seen = HashSet::default();
            seen.reserve(templates.len().min(depth));
            templates.iter().filter(|c| seen.insert(c.subject)).take(depth).copied().collect()
        };
        Self { tail: Tail::of(&subjects), subjects, templates }
    }

    pub fn describe(
        &self,
        shortlist: &mut Shortlist,
        scale: &ListScale,
        norm: &ListNorm,
        context: &Context<'_>,
    ) {
        let (tail, roster) = (self.tail, context.roster);
        shortlist.describe(1, false, |_, candidate| {
            let score = candidate.score;
            let (excess, relative) = (scale.excess(score, tail), scale.relative(score, tail));
            Some([scale.absolute(score) as f32, soften(excess as f32), soften(relative as f32)])
        });
        // A subject's other templates agree with the best one more often if it is the mate.
        shortlist.describe(0, false, |_, candidate| {
            let enrolled = roster.entries_of(candidate.subject).len();
            if enrolled < 2 {
                return Some([0.0; 2]);
            }
            let mut listed = self.templates.iter().take_while(|c| c.score > tail.floor);
            let second =
                listed.find(|c| c.subject == candidate.subject && c.entry != candidate.entry);
            let support = second.map_or(0.0, |second| scale.excess(second.score, tail));
            Some([soften(support as f32), (enrolled as f32).ln()])
        });
        let known: [_; PLACES] = std::array::from_fn(|place| {
            let entry = context.fitted_index(shortlist.candidates.get(place)?.entry)?;
            Some((entry, norm.entry(entry)))
        });
        let company = company(&known, norm);
        shortlist.describe(1, true, |place, candidate| {
            let (_, entry) = known[place]?;
            let score = soften(entry.standardise(scale.relative(candidate.score, tail) as f32));
            let ([expected, typical], hubness) = (company[place], entry.hubness);
            let above_usual = soften(scale.absolute(candidate.score) as f32 - entry.level);
            let vote = score - HUB_PENALTY * hubness;
            Some([vote, hubness, entry.deviation.ln(), expected, typical, above_usual])
        });
        shortlist.shared.extend([scale.absolute(tail.floor) as f32, scale.width(tail).ln() as f32]);
    }
}

/// For each candidate, the log of the mean chance that it is listed as an impostor when one of the
/// others is, and that one of the others is when it is.
fn company(known: &[Option<(u32, EntryNorm)>; PLACES], norm: &ListNorm) -> [[f32; 2]; PLACES] {
    let mut sums = [[0.0; 2]; PLACES];
    let per_list = known.map(|found| found.map_or(0.0, |(_, n)| (n.appearances + 2.0).recip()));
    let places = || known.iter().enumerate().filter_map(|(at, found)| Some((at, (*found)?)));
    // The counters lie far apart, so all are asked for before any is used.
    let mut counts = [[0.0; PLACES]; PLACES];
    for (a, (first, _)) in places() {
        for (b, (second, _)) in places().take_while(|&(b, _)| b < a) {
            counts[a][b] = norm.together(first, second);
        }
    }
    for (a, (_, of_first)) in places() {
        for (b, (_, of_second)) in places().take_while(|&(b, _)| b < a) {
            let count = counts[a][b].min(of_first.appearances.min(of_second.appearances));
            for (own, other) in [(a, b), (b, a)] {
                sums[own][0] += count * per_list[other];
                sums[own][1] += count * per_list[own];
            }
        }
    }
    let listed = places().count().max(1) as f32;
    sums.map(|sums| sums.map(|sum| (sum / listed + 0.02).ln()))
}

pub(super) fn scale(roster: &Roster, depth: usize, visits: &[Visit<'_>]) -> ListScale {
    let summary = |visit: &Visit<'_>| {
        Some((visit.evidence.hit()?.score, List::new(visit.evidence, roster, depth).tail))
    };
    ListScale::fit(&visits.iter().filter_map(summary).collect::<Vec<_>>())
}

pub(super) fn norm(
    roster: &Roster,
    depth: usize,
    scale: &ListScale,
    visits: &[Visit<'_>],
) -> ListNorm {
    let impostors = |visit: &Visit<'_>| {
        let list = List::new(visit.evidence, roster, depth);
        let others = list.subjects.iter().filter(|c| Some(c.subject) != visit.mate);
        let scaled = |score| [scale.relative(score, list.tail), scale.absolute(score)];
        others.map(|c| (c.entry, scaled(c.score))).collect::<Vec<_>>()
    };
    ListNorm::fit(visits.iter().map(impostors), roster.len())
}
