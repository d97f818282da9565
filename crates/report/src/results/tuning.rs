//! The matcher's settings, as the gallery alone ranks them.

use rankcast::{Params, TuneMethod, TunedSetting, Tuning};

use super::audit::{F, f_cell};
use crate::number::{count, counted};
use crate::{Axis, Cell, Document, Plot, Report, Section, Series, Table};

/// How many settings the terminal lists.
const BEST: usize = 8;

impl Report for Tuning {
    fn document(&self) -> Document {
        let (merit, how) = match self.method {
            TuneMethod::Rehearsal => (
                "Reciprocal rank",
                "searching with the gallery's own faces, lit from one side and with their eyes moved. That ranks the settings; it does not estimate accuracy",
            ),
            TuneMethod::HeldOut => {
                ("Corrected f", "the f of entries that the matcher was not trained on")
            }
            TuneMethod::Paper => (
                "Corrected f",
                "Wang and Ji's rule, the largest f. Under whitening it leans to the most dimensions",
            ),
        };
        let options = self.best.iter().map(|(key, value)| format!(" --param {key}={value}"));
        let usage = format!("Use --matcher {}{}", self.matcher, options.collect::<String>());
        let answer = format!("The {} matcher does best with {}.", self.matcher, self.best);
        let mut ranked: Vec<_> = self.settings.iter().collect();
        ranked.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        let table = |settings: &[&TunedSetting]| {
            let row = |setting: &&TunedSetting| {
                let values = setting
                    .params
                    .iter()
                    .map(|(_, value)| Cell::from(value).strong(setting.params == self.best));
                values
                    .chain([setting.merit, setting.f].map(|value| f_cell(Some(value))))
                    .collect::<Vec<_>>()
            };
            Table::new(self.best.iter().map(|(key, _)| key).chain([merit, "f"]))
                .rows(settings.iter().map(row))
        };
        let (best, rest) = ranked.split_at(ranked.len().min(BEST));
        let level = ranked.iter().filter(|setting| setting.merit == ranked[0].merit).count();
        let tie = (level > 1).then(|| format!("{level} settings are level at the top, so the earliest in the matcher's grid was taken."));
        Document::new("Matcher settings", answer)
            .remark(usage)
            .notices(tie)
            .remark(format!(
                "Chosen among {} on {} entries, by {how}.",
                counted(ranked.len(), "setting"),
                count(self.entries)
            ))
            .section(Section::new("The best settings").table(table(best)).plot(plot(self, merit)))
            .section(Section::new("The others").detail().table(table(rest)))
            .conventions([F])
    }
}

/// Merit against the first numeric parameter that varies, with a line for each value of the rest.
fn plot(tuning: &Tuning, merit: &str) -> Option<Plot> {
    let number = |params: &Params, key| params.get(key)?.parse::<f64>().ok();
    let varies =
        |key| tuning.settings.iter().any(|s| number(&s.params, key) != number(&tuning.best, key));
    let key = tuning.best.iter().map(|(key, _)| key).find(|key| varies(key))?;
    let mut lines = std::collections::BTreeMap::<String, Vec<[f64; 2]>>::new();
    for TunedSetting { params, merit, .. } in &tuning.settings {
        let others = params.iter().filter(|(other, _)| *other != key).map(|(_, value)| value);
        let line = lines.entry(others.collect::<Vec<_>>().join(", ")).or_default();
        line.extend(number(params, key).map(|x| [x, *merit]));
    }
    let series = lines.into_iter().map(|(name, points)| Series::line(name, points));
    Some(
        Plot::new(format!("{merit} by {key}"), Axis::linear(key), Axis::linear(merit))
            .all_series(series)
            .caption("Higher is better."),
    )
}
