//! Everything that describes a search's candidates. No label is weighed here.

mod embedding;
mod lists;
mod rows;
mod space;
mod view;

use std::sync::Arc;

use rankcast_core::{Context, Evidence, Needs, Result, Training};
use rankcast_normalize::{ListNorm, ListScale, RowNorm};
use serde::{Deserialize, Serialize};

use self::embedding::{Embedding, Source};
use self::lists::List;
use self::rows::{Columns, Row};
use self::space::Space;
use self::view::View;
use crate::shortlist::Shortlist;
use crate::traffic::Visit;

/// What the gallery and the matcher fix, whatever the traffic. All folds share it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub needs: Needs,
    scale: ListScale,
    columns: Option<Columns>,
    embedding: Option<Embedding>,
}

impl Frame {
    pub fn new(training: &Training<'_>, needs: Needs, visits: &[Visit<'_>]) -> Result<Self> {
        let context = &training.context;
        let columns = needs.row.then(|| Columns::new(context.roster));
        let embedding = columns.as_ref().filter(|_| needs.pairs);
        Ok(Self {
            needs: Needs { pairs: false, ..needs },
            scale: lists::scale(context.roster, needs.depth, visits),
            embedding: embedding.map(|columns| Embedding::fit(context, columns)).transpose()?,
            columns,
        })
    }

    fn source<'a>(&'a self, context: &'a Context<'a>) -> Result<Option<Source<'a>>> {
        Ok(match (&self.embedding, &self.columns) {
            (Some(embedding), Some(columns)) => Some(Source::Scores(embedding, columns, context)),
            _ if self.needs.vectors => Some(Source::vectors(context)?),
            _ => None,
        })
    }
}

/// What the traffic taught.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Opinions {
    pub frame: Arc<Frame>,
    lists: ListNorm,
    rows: Option<RowNorm>,
    space: Option<Space>,
}

impl Opinions {
    pub fn fit(frame: Arc<Frame>, context: &Context<'_>, visits: &[Visit<'_>]) -> Result<Self> {
        let lists = lists::norm(context.roster, frame.needs.depth, &frame.scale, visits);
        let rows = frame.columns.as_ref().map(|columns| rows::norm(columns, context, visits));
        let space = frame.source(context)?.map(|source| Space::fit(&source, context, visits));
        Ok(Self { lists, rows: rows.transpose()?, space: space.transpose()?, frame })
    }

    /// The described shortlist of a search; empty if it has no score.
    pub fn shortlist(&self, context: &Context<'_>, search: &Evidence) -> Result<Shortlist> {
        if search.hit().is_none() {
            return Ok(Shortlist::default());
        }
        let frame = &*self.frame;
        let list = List::new(search, context.roster, frame.needs.depth);
        let rows = frame.columns.as_ref().zip(self.rows.as_ref());
        let row =
            rows.map(|(columns, norm)| Row::new(columns, norm, context, search)).transpose()?;
        let source = frame.source(context)?;
        let space = self.space.as_ref().zip(source.as_ref());
        let view = space.map(|(space, source)| {
            let probe = source.probe(search, row.as_ref().map(Row::filled))?;
            View::new(space, source, probe, &list.subjects)
        });
        let view = view.transpose()?;

        let by_row = row.as_ref().map(|row| row.nominees(&list.subjects)).unwrap_or_default();
        let by_space = view.as_ref().map_or(&[][..], |view| &view.nominees);
        let mut shortlist = Shortlist::nominate(&[&list.subjects, by_space, &by_row]);
        list.describe(&mut shortlist, &frame.scale, &self.lists, context);
        if let Some(row) = row {
            shortlist.gappy = row.is_gappy();
            row.describe(&mut shortlist, &frame.scale);
        } else if frame.needs.stats {
            let (mean, deviation) = search.stats.map_or((f64::NAN, 0.0), |s| (s.mean, s.deviation));
            rows::describe_bulk(&mut shortlist, &frame.scale, mean, deviation);
        }
        if let Some(view) = view {
            let lengths = [shortlist.columns.len(), shortlist.shared.len()];
            shortlist.before_pairs = frame.embedding.is_some().then_some(lengths);
            view.describe(&mut shortlist)?;
        }
        Ok(shortlist)
    }
}
