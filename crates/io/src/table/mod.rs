//! Tables, whether delimited text, JSON lines or Parquet. Every tabular format is read through
//! here, so that each copes with the same untidy files.

mod batch;
mod field;
pub(crate) mod header;
mod jsonl;
#[cfg(feature = "parquet")]
mod parquet;
mod rows;
mod split;
mod text;
mod top;

use std::path::PathBuf;

use rayon::prelude::*;

use self::batch::{Batch, Batches};
pub(crate) use self::field::{Field, is_fraction, parse_number};
pub(crate) use self::header::Header;
use self::rows::{Block, Seen};
pub(crate) use self::rows::{Row, Rows, Shape};
pub(crate) use self::split::Separator;
use self::text::TextReader;
pub(crate) use self::top::Top;
use crate::notice::Notices;
use crate::source::{Container, Source};
use crate::{Error, Result};

/// A table that has been opened and not yet read.
pub(crate) struct Table {
    pub path: PathBuf,
    body: Body,
}

enum Body {
    Text { reader: TextReader, top: String },
    Typed { batches: Box<dyn Batches>, first: Option<Batch>, top: Top },
}

impl Table {
    pub fn open(source: Source) -> Result<Self> {
        let path = source.path.clone();
        let body = match source.container {
            Container::Text | Container::Bee => {
                let mut reader = TextReader::new(source);
                let top = reader.top()?.to_owned();
                match top.trim_start().strip_prefix('{').map(str::trim_start) {
                    _ if top.trim().is_empty() && reader.is_spent() => {
                        return Err(Error::content(&path, "the file is empty"));
                    }
                    Some(rest) if rest.starts_with('"') => {
                        Body::typed(jsonl::JsonLines::new(reader)?)?
                    }
                    _ => Body::Text { reader, top },
                }
            }
            #[cfg(feature = "parquet")]
            Container::Parquet => Body::typed(parquet::Parquet::new(source)?)?,
            #[cfg(not(feature = "parquet"))]
            Container::Parquet => return Err(Error::content(&path, NO_PARQUET)),
            Container::Npy => {
                return Err(Error::content(
                    &path,
                    "this is a NumPy array, and a table is needed here; save it as CSV with a header",
                ));
            }
            Container::Zip => {
                return Err(Error::content(
                    &path,
                    "this is a workbook or a zip archive, and a table is needed here; save it as CSV",
                ));
            }
        };
        Ok(Self { path, body })
    }

    /// The top of the table, if it has a header that `accept` knows.
    pub fn named(&self, accept: impl Fn(&Header) -> bool) -> Option<Top> {
        match &self.body {
            Body::Text { top, .. } => Top::named(top, accept),
            Body::Typed { top, .. } => accept(&top.header()).then(|| top.clone()),
        }
    }

    /// The top of the table, going by its shape.
    pub fn shaped(&self) -> Top {
        match &self.body {
            Body::Text { top, .. } => Top::shaped(top),
            Body::Typed { top, .. } => top.clone(),
        }
    }

    /// The top of a text, split at blanks.
    pub fn spaced(&self) -> Option<Top> {
        let Body::Text { top, .. } = &self.body else { return None };
        Some(Top::split(top, Separator::Blanks))
    }

    /// Whether the format itself names the columns.
    pub fn is_typed(&self) -> bool {
        matches!(self.body, Body::Typed { .. })
    }

    /// Runs `parse` on blocks of rows on all cores, and `merge` on its results in the file's order.
    pub fn read<T: Send>(
        mut self,
        top: &Top,
        shape: Shape,
        notices: &mut Notices,
        parse: impl Fn(&mut Rows<'_>) -> Result<T> + Sync,
        mut merge: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        if let (Body::Text { reader, .. }, Some(first)) = (&mut self.body, top.rows.first()) {
            reader.skip_to(if shape.headed { first.end } else { first.start });
        }
        let (path, mut seen) = (&self.path, Seen::default());
        let parse = |block: Result<Block>| {
            let block = block?;
            let mut rows = Rows::new(path, &block, top.separator, shape);
            Ok((parse(&mut rows)?, rows.seen))
        };
        let round = 2 * rayon::current_num_threads().min(6);
        let (mut blocks, mut parsed) = (Vec::new(), Vec::<Result<_>>::new());
        let mut ended = false;
        while !(ended && blocks.is_empty() && parsed.is_empty()) {
            // While some cores parse this round, one merges the last and reads the next.
            let merge_and_read = || {
                for result in parsed {
                    let (part, part_seen) = result?;
                    seen.extend(part_seen);
                    merge(part)?;
                }
                let mut next = Vec::new();
                while !ended && next.len() < round {
                    let block = self.body.block(top.separator).transpose();
                    ended = !matches!(block, Some(Ok(_)));
                    next.extend(block);
                }
                Ok::<_, Error>(next)
            };
            let (next, results) = rayon::join(merge_and_read, || {
                blocks.into_par_iter().with_max_len(1).map(parse).collect()
            });
            (blocks, parsed) = (next?, results);
        }
        let titles = top.titles.iter().map(|row| row.cells.join(" "));
        notices.list(
            path,
            "lines above the table, skipped",
            titles.filter(|title| !title.starts_with("sep=")),
        );
        seen.conclude(path, top.separator, notices)
    }
}

#[cfg(not(feature = "parquet"))]
pub(crate) const NO_PARQUET: &str =
    "this build has no Parquet; turn on the cargo feature `parquet`, or use CSV";

impl Body {
    fn typed(mut batches: impl Batches + 'static) -> Result<Self> {
        let first = batches.next()?;
        let cells =
            first.iter().flat_map(|batch| batch.row(0)).map(|field| field.text().into_owned());
        let top = Top::typed(batches.names(), cells.collect());
        Ok(Self::Typed { batches: Box::new(batches), first, top })
    }

    fn block(&mut self, separator: Separator) -> Result<Option<Block>> {
        Ok(match self {
            Self::Text { reader, .. } => reader.block(Some(separator))?.map(Block::Text),
            Self::Typed { first: first @ Some(_), .. } => first.take().map(Block::Typed),
            Self::Typed { batches, .. } => batches.next()?.map(Block::Typed),
        })
    }
}
