//! A face matcher by elastic bunch graph matching (Wiskott, Fellous, Krüger and von der Malsburg,
//! 1997), as in Riopka and Boult's experiments. It needs no marks but the eyes.
//!
//! 1. The face is aligned by its eyes and filtered by 40 Gabor wavelets. Their responses at a point
//!    are its *jet*.
//! 2. The eyes place 24 landmarks. Each is moved by the difference in phase between its jet and
//!    those of the *bunch*: the same landmark in some faces of the gallery.
//! 3. The template is a [`Graph`] of the jets at the landmarks and halfway along their 53 edges.
//!    A score is the mean similarity of two graphs' jets, at most 1.
//!
//! The trained matcher holds no image, but its bunch describes the model faces well enough to
//! recognise them.
//!
//! | Parameter | Values | Default |
//! |---|---|---|
//! | `models` | faces in the bunch, 2 to 256; at most the gallery's are kept | 24 |
//! | `similarity` | `magnitude`, `phase` | `magnitude` |
//!
//! ```
//! use rankcast_core::{Matcher, Params};
//! use rankcast_matcher_ebgm::Ebgm;
//!
//! assert!(Ebgm::grid(100).contains(&Params::parse(["similarity=phase"])?));
//! # Ok::<(), rankcast_core::Error>(())
//! ```

mod bunch;
mod gabor;
mod graph;
mod jet;
mod layout;
#[cfg(test)]
mod tests;

use rankcast_core::{Error, Matcher, Params, Result, SampleSource};
use rankcast_face::{Face, training_faces};
use serde::{Deserialize, Serialize};

use bunch::Bunch;
use gabor::Responses;
pub use graph::Graph;
use graph::Similarity;
use layout::LAYOUT;

/// The most faces in a bunch.
const MOST_MODELS: usize = 256;

/// The trained matcher.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ebgm {
    bunch: Bunch,
    /// The size of bunch that was asked for.
    models: usize,
    similarity: Similarity,
}

/// The values of `models` and `similarity`.
fn settings(params: &Params) -> Result<(usize, Similarity)> {
    params.allow_only(&["models", "similarity"])?;
    let models = params.value_or("models", 24)?;
    if !(2..=MOST_MODELS).contains(&models) {
        return Err(Error::parameter("models", format!("{models} is not from 2 to {MOST_MODELS}")));
    }
    Ok((models, params.value_or("similarity", Similarity::default())?))
}

impl Matcher for Ebgm {
    const NAME: &'static str = "ebgm";
    type Sample = Face;
    type Template = Graph;

    fn train(gallery: &[SampleSource], params: &Params) -> Result<Self> {
        let (models, similarity) = settings(params)?;
        let model = |face: &Face| Ok(Bunch::model(&Responses::of(face)?));
        Ok(Self { bunch: Bunch(training_faces(gallery, models, model)?), models, similarity })
    }

    fn template(&self, face: &Face) -> Result<Graph> {
        let responses = Responses::of(face)?;
        let nodes = LAYOUT.nodes(&self.bunch.locate(&responses));
        Ok(Graph::new(nodes.into_iter().map(|at| responses.jet(at)), self.similarity))
    }

    fn score(&self, probes: &[Graph], gallery: &[Graph]) -> Result<Vec<f64>> {
        // A block of probes stays in the cache, so the gallery is read from memory only once.
        let mut scores = vec![0.0; probes.len() * gallery.len()];
        for (column, entry) in gallery.iter().enumerate() {
            for (row, probe) in probes.iter().enumerate() {
                scores[row * gallery.len() + column] = probe.similarity(entry);
            }
        }
        Ok(scores)
    }

    fn grid(_entries: usize) -> Vec<Params> {
        ["magnitude", "phase"].map(|name| Params::default().with("similarity", name)).into()
    }

    fn with_params(&self, params: &Params) -> Option<Self> {
        let (models, similarity) = settings(params).ok()?;
        (models == self.models).then(|| Self { similarity, ..self.clone() })
    }

    fn resume(&mut self, _params: &Params) -> Result<()> {
        if self.bunch.is_whole() && self.bunch.0.len() <= MOST_MODELS {
            return Ok(());
        }
        Err(Error::Matcher("the stored EBGM matcher is damaged; fit the model again".to_owned()))
    }
}
