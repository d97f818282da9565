//! Names that were probably meant to be the same.

use foldhash::HashMap;
use rankcast_core::{Probes, Roster};
use unicode_normalization::UnicodeNormalization;

use crate::error::quote;

/// A notice about probes whose subject differs from an enrolled one only as a slip or a
/// spreadsheet would change it: `Ann` and `ann`, `007` and `7.0`. The two count as two people.
pub fn near_misses(probes: &Probes, roster: &Roster) -> Option<String> {
    let mut spellings: HashMap<String, Vec<&str>> = HashMap::default();
    for name in (0..probes.len()).filter_map(|probe| probes.subject(probe)) {
        let known = spellings.entry(loose(name)).or_default();
        // Two are enough for one of them to differ from any enrolled name.
        if known.len() < 2 && !known.contains(&name) {
            known.push(name);
        }
    }
    if spellings.is_empty() {
        return None;
    }
    let enrolled = (0..roster.subject_count() as u32).map(|subject| roster.subject_name(subject));
    let mut pairs = enrolled.filter_map(|name| {
        Some((name, *spellings.get(&loose(name))?.iter().find(|&&other| other != name)?))
    });
    let (enrolled, probed) = pairs.next()?;
    let effect = match roster.find_subject(probed) {
        Some(_) => format!("{} and {} are enrolled as two people", quote(probed), quote(enrolled)),
        None => format!(
            "the probes of {} count as not enrolled although {} is",
            quote(probed),
            quote(enrolled)
        ),
    };
    let count = 1 + pairs.count();
    Some(format!(
        "subjects are compared as text, so {effect}; subjects spelt so nearly alike: {count}"
    ))
}

/// Whether two names differ only in case, width, leading zeros or punctuation.
pub fn is_spelt_like(one: &str, other: &str) -> bool {
    loose(one) == loose(other)
}

fn loose(name: &str) -> String {
    let name = name.strip_suffix(".0").unwrap_or(name);
    let letters: String = if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.nfkc().flat_map(char::to_lowercase).collect()
    };
    let mut joined = String::with_capacity(letters.len());
    for word in letters.split(|c: char| !c.is_alphanumeric()) {
        // `1-23` is not `12-3`.
        if joined.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    joined.drain(..joined.len() - joined.trim_start_matches('0').len());
    joined
}
