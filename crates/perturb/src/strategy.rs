//! The ways to repair, by name.

use std::fmt;
use std::str::FromStr;

use rankcast_core::Error;
use serde::{Deserialize, Serialize};

use crate::OffsetSet;

/// How to choose offsets, and an answer from their evidence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Strategy {
    /// Retries only doubtful probes, goes where the evidence points, pools it over the tries and
    /// stops when sure.
    #[default]
    Guided,
    /// Wang and Ji's: all 81 offsets for every probe, and the [largest f](crate::largest_f()).
    WangJi,
    /// Riopka and Boult's: a [`Gate`](crate::Gate), then a fixed set of offsets.
    RiopkaBoult(OffsetSet),
}

impl Strategy {
    /// The names that [`FromStr`] reads, the default first.
    pub const NAMES: [&str; 6] =
        ["guided", "wang-ji", "scale", "x-sep-constant", "translate-scale", "all-offsets"];

    /// Every strategy, in the order of [`NAMES`](Self::NAMES).
    pub const ALL: [Self; 6] = [
        Self::Guided,
        Self::WangJi,
        Self::RiopkaBoult(OffsetSet::Scale),
        Self::RiopkaBoult(OffsetSet::XSepConstant),
        Self::RiopkaBoult(OffsetSet::TranslateScale),
        Self::RiopkaBoult(OffsetSet::All),
    ];

    /// The matcher calls for a probe that is retried, the first search included, unless they vary.
    pub fn fixed_calls(self) -> Option<usize> {
        match self {
            Self::Guided => None,
            Self::WangJi => Self::RiopkaBoult(OffsetSet::All).fixed_calls(),
            Self::RiopkaBoult(set) => Some(1 + set.offsets(1.0).len()),
        }
    }

    /// The name given to `--repair`.
    pub fn name(self) -> &'static str {
        Self::NAMES[Self::ALL.iter().position(|&known| known == self).unwrap_or_default()]
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Strategy {
    type Err = Error;

    /// Reads a name. The paper's spelling, such as `X_SEP_CONSTANT`, is read too.
    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.to_lowercase().replace('_', "-");
        Self::ALL.into_iter().find(|known| known.name() == name).ok_or_else(|| {
            let names = Self::NAMES.join(", ");
            Error::parameter("repair", format!("no strategy is called `{text}`; use {names}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_back() {
        for strategy in Strategy::ALL {
            assert_eq!(strategy.to_string().parse(), Ok(strategy));
        }
        assert_eq!("X_SEP_CONSTANT".parse(), Ok(Strategy::RiopkaBoult(OffsetSet::XSepConstant)));
        assert!("greedy".parse::<Strategy>().unwrap_err().to_string().contains("wang-ji"));
    }
}
