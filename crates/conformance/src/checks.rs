//! The checks, a method each. [`Check`](crate::Check) says what they demand.

use rankcast_core::{Error, Matcher, Metric, Params, Result, Sample, SampleSource};

use crate::trial::{Outcome, Trial, compare, ensure};

/// The least share of comparisons in which a mate must beat an impostor.
const LEAST_WINS: f64 = 0.6;

impl<M: Matcher> Trial<'_, M> {
    pub(crate) fn determinism(&self) -> Outcome {
        let threads = if rayon::current_num_threads() == 1 { 3 } else { 1 };
        let (pool, fixture) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads).build()?, self.fixture);
        let again = pool.install(|| Self::start(fixture))?;
        compare(&again.scores, &self.scores, 0.0, &format!("trained again on {threads} thread(s)"))
    }

    pub(crate) fn polarity(&self) -> Outcome {
        let count = self.probes.len();
        let beaten =
            |probe| self.row(probe).iter().filter(|&&s| s < self.row(probe)[probe]).count();
        let wins = (0..count).map(beaten).sum::<usize>() as f64 / (count * (count - 1)) as f64;
        ensure(
            wins >= LEAST_WINS,
            format!(
                "mates beat impostors in {:.0}% of comparisons; negate distances",
                100.0 * wins
            ),
        )
    }

    pub(crate) fn batch(&self) -> Outcome {
        let samples =
            self.fixture.probes.iter().map(M::Sample::open).collect::<Result<Vec<_>>>()?;
        for (probe, template) in self.batched(&samples)?.into_iter().enumerate() {
            self.agree(
                &self.search(&template?)?,
                self.row(probe),
                "with templates made in a batch",
            )?;
        }
        for (entry, template) in self.gallery.iter().enumerate() {
            let found = self.matcher.score(&self.probes, std::slice::from_ref(template))?;
            let column: Vec<_> =
                (0..self.probes.len()).map(|probe| self.row(probe)[entry]).collect();
            self.agree(&found, &column, "with one gallery template at a time")?;
        }
        self.batched(&[])?;
        self.agree(&self.matcher.score(&[], &self.gallery)?, &[], "with no probes")?;
        self.agree(&self.matcher.score(&self.probes, &[])?, &[], "with no gallery")
    }

    fn batched(&self, samples: &[M::Sample]) -> Outcome<Vec<Result<M::Template>>> {
        let templates = self.matcher.templates(samples);
        Error::check_size("results of `templates`", samples.len(), templates.len())?;
        Ok(templates)
    }

    pub(crate) fn failure_to_enrol(&self) -> Outcome {
        let fixture = self.fixture;
        let good = || M::Sample::open(&fixture.probes[0]);
        for source in fixture.unusable.iter().chain(&fixture.awkward) {
            let name = describe(source);
            let Some(sample) = enrolled(M::Sample::open(source), &name)? else { continue };
            let alone = enrolled(self.matcher.template(&sample), &name)?;
            if let Some(template) = &alone {
                ensure(!fixture.unusable.contains(source), format!("{name} gave a template"))?;
                Error::check_size("scores", self.gallery.len(), self.search(template)?.len())?;
            }
            let mut batch = self.batched(&[good()?, sample, good()?])?;
            let among = enrolled(batch.remove(1), &name)?;
            ensure(
                among.is_some() == alone.is_some(),
                format!("{name} fares differently in a batch"),
            )?;
            for neighbour in batch {
                let neighbour = neighbour
                    .map_err(|error| format!("beside {name}, a good sample failed: {error}"))?;
                self.agree(&self.search(&neighbour)?, self.row(0), &format!("beside {name}"))?;
            }
        }
        let gallery = [&fixture.unusable[..], &fixture.gallery, &fixture.awkward].concat();
        let trained = M::train(&gallery, &fixture.params).map_err(Into::into);
        let trial = trained.and_then(|matcher| Self::of(matcher, fixture));
        trial
            .map(drop)
            .map_err(|error| format!("`train` must pass over bad samples: {error}").into())
    }

    pub(crate) fn round_trip(&self) -> Outcome {
        let format =
            bincode::config::standard().with_fixed_int_encoding().with_limit::<{ 1 << 30 }>();
        let unfit = |cause: String| {
            format!(
                "the state does not load ({cause}); avoid `flatten`, `untagged` and `skip_serializing_if`"
            )
        };
        let bytes = bincode::serde::encode_to_vec(&self.matcher, format)
            .map_err(|e| unfit(e.to_string()))?;
        let (mut loaded, used): (M, _) =
            bincode::serde::decode_from_slice(&bytes, format).map_err(|e| unfit(e.to_string()))?;
        ensure(used == bytes.len(), unfit("bytes are left over".to_owned()))?;
        loaded.resume(&self.fixture.params.split(M::RUN_PARAMS).0)?;
        ensure(loaded.metric() == self.matcher.metric(), "the metric changed on loading")?;
        compare(
            &Self::of(loaded, self.fixture)?.scores,
            &self.scores,
            0.0,
            "after saving and loading",
        )
    }

    pub(crate) fn vectors(&self) -> Outcome {
        let Some(metric) = self.matcher.metric() else { return Ok(()) };
        let vector =
            |template| self.matcher.vector(template).ok_or("it has a metric but no vectors");
        let mut scores = Vec::new();
        for probe in &self.probes {
            for entry in &self.gallery {
                let (a, b) = (vector(probe)?, vector(entry)?);
                Error::check_size("numbers in a vector", b.len(), a.len())?;
                scores.push(similarity(metric, a, b));
            }
        }
        self.agree(&scores, &self.scores, &format!("by the {metric} of the vectors"))
    }

    pub(crate) fn parameters(&self) -> Outcome {
        let (gallery, given) = (&self.fixture.gallery, &self.fixture.params);
        let slip = M::train(gallery, &given.clone().with("no-such-parameter", 1));
        ensure(slip.is_err(), "an unknown parameter was ignored; call `Params::allow_only`")?;
        let grid = M::grid(gallery.len());
        for point in grid.first().into_iter().chain(grid.last()) {
            let params =
                point.iter().fold(given.clone(), |all: Params, (key, value)| all.with(key, value));
            let trained = Self::of(M::train(gallery, &params)?, self.fixture)?;
            if let Some(derived) = self.matcher.with_params(&params) {
                let derived = Self::of(derived, self.fixture)?;
                trained.agree(
                    &derived.scores,
                    &trained.scores,
                    &format!("by `with_params` of {params}"),
                )?;
            }
        }
        Ok(())
    }

    pub(crate) fn realignment(&self) -> Outcome {
        let source = &self.fixture.probes[0];
        let Some(eyes) = source.eyes.map(|eyes| eyes.shifted([0.06, -0.03, 0.0, 0.06])) else {
            return Ok(());
        };
        let Some(moved) = M::Sample::open(source)?.realigned(eyes) else { return Ok(()) };
        let opened = M::Sample::open(&SampleSource { eyes: Some(eyes), ..source.clone() })?;
        let [moved, opened] =
            [moved, opened].map(|sample| self.search(&self.matcher.template(&sample)?));
        self.agree(&moved?, &opened?, "realigned")
    }
}

/// `None` for a failure to enrol. Any other error would stop a whole run.
fn enrolled<T>(result: Result<T>, name: &str) -> Outcome<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Error::Sample(_)) => Ok(None),
        Err(error) => Err(format!("{name} must be an `Error::Sample`, not {error:?}").into()),
    }
}

fn describe(source: &SampleSource) -> String {
    let name = source.path.file_name().unwrap_or_default().display();
    format!("`{name}` with eyes {:?}", source.eyes.map(|eyes| eyes.to_array()))
}

/// The definition of each metric, written apart from any fast kernel.
fn similarity(metric: Metric, a: &[f32], b: &[f32]) -> f64 {
    let sum = |term: fn(f64, f64) -> f64| -> f64 {
        a.iter().zip(b).map(|(&a, &b)| term(a.into(), b.into())).sum()
    };
    match metric {
        Metric::Dot => sum(|a, b| a * b),
        Metric::Cosine => sum(|a, b| a * b) / (sum(|a, _| a * a) * sum(|_, b| b * b)).sqrt(),
        Metric::L1 => -sum(|a, b| (a - b).abs()),
        Metric::L2 => -sum(|a, b| (a - b).powi(2)).sqrt(),
    }
}
