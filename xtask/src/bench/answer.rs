//! What a side answered, and whether two sides agree.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Numbers that should be close, and indexes that should be equal.
#[derive(Debug, Default)]
pub struct Answer {
    values: Vec<f64>,
    picks: Vec<f64>,
}

/// How far two answers may differ.
#[derive(Debug, Clone, Copy)]
pub struct Tolerance {
    /// The largest difference between two values.
    pub values: f64,
    /// The least share of equal picks.
    pub picks: f64,
}

impl Answer {
    /// Takes the two files of doubles that a peer or a workload leaves in `folder`.
    pub fn take(folder: &Path) -> Result<Self> {
        let take = |name: &str| -> Result<Vec<f64>> {
            let bytes =
                fs::read(folder.join(name)).with_context(|| format!("no answer in {name}"))?;
            fs::remove_file(folder.join(name))?;
            Ok(bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect())
        };
        Ok(Self { values: take("values.f64")?, picks: take("picks.f64")? })
    }

    /// From what `search` or `predict` printed: a probe, an entry and its score on each line.
    pub fn of_lists(text: &str) -> Result<Self> {
        let column = |at: usize| -> Result<Vec<f64>> {
            text.lines()
                .skip(1)
                .map(|line| Ok(line.split(',').nth(at).unwrap_or("").parse()?))
                .collect()
        };
        Ok(Self { values: column(2)?, picks: column(1)? })
    }

    /// The first 50 ranks of what `evaluate --json` printed.
    pub fn of_cmc(text: &str) -> Result<Self> {
        let mut json: serde_json::Value = serde_json::from_str(text)?;
        let mut values: Vec<f64> = serde_json::from_value(json["cmc"].take())?;
        values.truncate(50);
        Ok(Self { values, picks: Vec::new() })
    }

    /// How closely the two agree, in a few words, or an error if that is not close enough.
    pub fn against(&self, other: &Self, tolerance: Tolerance) -> Result<String> {
        let sizes = |answer: &Self| (answer.values.len(), answer.picks.len());
        ensure!(sizes(self) == sizes(other) && sizes(self) != (0, 0), "sizes differ or are 0");
        let (mut holds, mut parts) = (true, Vec::new());
        let gaps = self.values.iter().zip(&other.values).map(|(a, b)| (a - b).abs());
        if let Some(gap) = gaps.max_by(f64::total_cmp) {
            holds &= gap <= tolerance.values;
            parts.push(if gap == 0.0 { "equal".to_owned() } else { format!("±{gap:.0e}") });
        }
        if !self.picks.is_empty() {
            let same = self.picks.iter().zip(&other.picks).filter(|(a, b)| a == b).count();
            let share = same as f64 / self.picks.len() as f64;
            holds &= share >= tolerance.picks;
            parts.push(format!("{:.1}% same", (1000.0 * share).floor() / 10.0));
        }
        let text = parts.join(", ");
        ensure!(holds, "{text}");
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_difference_is_a_disagreement() {
        let lists =
            |rows: &str| Answer::of_lists(&format!("probe,candidate,score\n{rows}")).unwrap();
        let tolerance = Tolerance { values: 1e-5, picks: 0.9 };
        let agrees = |rows| lists("0,7,0.5\n0,8,0.4").against(&lists(rows), tolerance).is_ok();
        assert!(agrees("0,7,0.500001\n0,8,0.4"));
        for rows in ["0,7,0.5\n0,9,0.4", "0,7,0.5\n0,8,0.41", "0,7,NaN\n0,8,0.4", "0,7,0.5", ""] {
            assert!(!agrees(rows), "{rows}");
        }
        assert!(lists("").against(&lists(""), tolerance).is_err());
    }
}
