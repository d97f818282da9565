//! A matcher of numbers in text files, with one fault at a time for the suite to find.

use rankcast_core::{Error, Eyes, Matcher, Metric, Params, Result, Sample, SampleSource};
use serde::{Deserialize, Serialize};

use crate::{Check, Fixture, assert_conforms, violations};

/// A file's text, if it could be read, and a shift by the left eye.
struct Text(Option<String>, f32);

impl Sample for Text {
    fn open(source: &SampleSource) -> Result<Self> {
        Ok(Self(std::fs::read_to_string(&source.path).ok(), source.eyes.unwrap().left.x as f32))
    }

    fn realigned(&self, eyes: Eyes) -> Option<Self> {
        let stuck = self.0.as_ref()?.ends_with(' ');
        Some(Self(self.0.clone(), if stuck { self.1 } else { eyes.left.x as f32 }))
    }
}

#[derive(Serialize, Deserialize)]
struct Toy {
    fault: String,
    gain: f32,
    #[serde(skip)]
    unsaved: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    optional: Option<u8>,
}

impl Matcher for Toy {
    const NAME: &'static str = "toy";
    type Sample = Text;
    type Template = [f32; 1];

    fn train(gallery: &[SampleSource], params: &Params) -> Result<Self> {
        let fault = params.get("fault").unwrap();
        match fault {
            "any parameter" => {}
            "strict training" if gallery.iter().any(|source| !source.path.exists()) => {
                return Err(Error::Sample("missing".to_owned()));
            }
            _ => params.allow_only(&["fault", "gain"])?,
        }
        let drift =
            if fault == "threads" { rayon::current_num_threads() as f32 * 1e-6 } else { 0.0 };
        Ok(Self {
            fault: fault.to_owned(),
            gain: params.value_or("gain", 1.0)? + drift,
            unsaved: f32::from(fault == "unsaved state"),
            optional: (fault != "skipped field").then_some(0),
        })
    }

    fn template(&self, Text(text, shift): &Text) -> Result<[f32; 1]> {
        match (text.as_ref().and_then(|text| text.trim().parse::<f32>().ok()), &*self.fault) {
            (Some(value), _) => Ok([(value + shift) * (self.gain + self.unsaved)]),
            (None, "fatal sample") => Err(Error::Matcher("no number".to_owned())),
            (None, "made-up template") => Ok([0.0]),
            (None, "panic") => panic!("no number"),
            (None, _) => Err(Error::Sample("no number".to_owned())),
        }
    }

    fn templates(&self, samples: &[Text]) -> Vec<Result<[f32; 1]>> {
        let mut made: Vec<_> = samples.iter().map(|sample| self.template(sample)).collect();
        match &*self.fault {
            "reversed batch" => made.reverse(),
            "dropped failure" => made.retain(Result::is_ok),
            "failures last" => made.sort_by_key(Result::is_err),
            _ => {}
        }
        made
    }

    fn score(&self, probes: &[[f32; 1]], gallery: &[[f32; 1]]) -> Result<Vec<f64>> {
        let (rows, columns) =
            if self.fault == "transposed" { (gallery, probes) } else { (probes, gallery) };
        let distances =
            rows.iter().flat_map(|a| columns.iter().map(|b| f64::from(a[0] - b[0]).abs()));
        Ok(match &*self.fault {
            "distance" => distances.collect(),
            "constant" => distances.map(|_| 1.0).collect(),
            "nan" => distances.map(|_| f64::NAN).collect(),
            "short" => distances.skip(1).collect(),
            "squared" => distances.map(|distance| -distance * distance).collect(),
            _ => distances.map(|distance| -distance).collect(),
        })
    }

    fn metric(&self) -> Option<Metric> {
        (!["distance", "constant", "transposed"].contains(&&*self.fault)).then_some(Metric::L2)
    }

    fn vector<'a>(&self, template: &'a [f32; 1]) -> Option<&'a [f32]> {
        (self.fault != "no vectors").then_some(template)
    }

    fn grid(_entries: usize) -> Vec<Params> {
        vec![Params::default().with("gain", 2)]
    }

    fn with_params(&self, params: &Params) -> Option<Self> {
        let stale = self.fault == "stale parameters";
        Self::train(&[], &if stale { params.clone().with("gain", 1) } else { params.clone() }).ok()
    }
}

fn fixture(folder: &tempfile::TempDir, fault: &str) -> Fixture {
    let file = |value: f32| {
        let path = folder.path().join(format!("{value}.txt"));
        std::fs::write(&path, format!("{value}{}", if fault == "stuck" { " " } else { "" }))
            .unwrap();
        SampleSource { path, eyes: Some(Eyes::from_array([0.0, 0.0, 9.0, 0.0])) }
    };
    let pairs = [0.0, 10.0, 25.0, 45.0].map(|value| (file(value), file(value + 1.0)));
    Fixture::new(pairs).unwrap().with_params(Params::default().with("fault", fault))
}

#[test]
fn each_fault_breaks_its_own_check_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    assert_conforms::<Toy>(&fixture(&folder, "none"));
    for (check, faults) in [
        (Check::Runs, &["nan", "short"][..]),
        (Check::Determinism, &["threads"]),
        (Check::Polarity, &["distance", "constant"]),
        (Check::Batch, &["reversed batch"]),
        (Check::FailureToEnrol, &["fatal sample", "made-up template", "panic", "dropped failure"]),
        (Check::FailureToEnrol, &["failures last", "strict training"]),
        (Check::RoundTrip, &["unsaved state", "skipped field"]),
        (Check::Vectors, &["squared", "no vectors"]),
        (Check::Parameters, &["any parameter", "stale parameters"]),
        (Check::Realignment, &["stuck"]),
    ] {
        for fault in faults {
            let found = violations::<Toy>(&fixture(&folder, fault));
            assert_eq!(
                Vec::from_iter(found.iter().map(|v| v.check)),
                [check],
                "{fault}: {found:?}"
            );
        }
    }
}

#[test]
#[should_panic = "matcher `toy` breaks its contract:\nBatch: with templates made in a batch"]
fn the_assertion_names_the_matcher_and_the_check() {
    assert_conforms::<Toy>(&fixture(&tempfile::tempdir().unwrap(), "transposed"));
}
