//! FERET, by the lists and eye coordinates of the CSU Face Identification Evaluation System.

use std::path::Path;

use foldhash::HashMap;
use rankcast_core::{Eyes, SampleSource};

use super::{Samples, folder};
use crate::error::{Checked, quote};
use crate::notice::{Notices, tally};
use crate::source::Source;
use crate::table::{Row, Shape, Table};
use crate::{Error, Loaded, Result};

/// A file of coordinates, and each set's list.
type Protocol = (&'static str, &'static [(&'static str, &'static str)]);

const FERET: Protocol = (
    "coords.3368",
    &[
        ("gallery", "feret_gallery.srt"),
        ("fafb", "fafb.srt"),
        ("fafc", "fafc.srt"),
        ("dup1", "dup1.srt"),
        ("dup2", "dup2.srt"),
    ],
);
/// The yearbook pictures that come with the CSU system.
const SCRAPSHOTS: Protocol =
    ("coords.scraps", &[("gallery", "scrap_gallery.srt"), ("probe", "scrap_probe.srt")]);

/// Lists FERET's sets `gallery`, `fafb`, `fafc`, `dup1` and `dup2`. `dup2` is a part of `dup1`, so
/// its images have two rows.
///
/// `lists` is CSU's `imagelists` folder. The images may lie anywhere below `images`, under any
/// image extension; their subject is the first five characters of their name. If they are CSU's
/// own yearbook pictures, the sets are `gallery` and `probe`.
pub fn import_feret(lists: &Path, images: &Path) -> Result<Loaded<Samples>> {
    let mut notices = Notices::default();
    let (found, _) = folder::find_images(images)?;
    let files: HashMap<_, _> = found
        .iter()
        .rev()
        .map(|path| (stem(&path.file_name().unwrap_or_default().to_string_lossy()), path))
        .collect();
    let only_scrapshots =
        files.contains_key("00001aa") && !files.keys().any(|name| name.contains('_'));
    let (coordinates, sets) = if only_scrapshots { SCRAPSHOTS } else { FERET };
    let marked: HashMap<_, _> = read_rows(&lists.join(coordinates), 5, &mut notices, |row| {
        let marks = [row.number(1)?, row.number(2)?, row.number(3)?, row.number(4)?];
        Ok((
            stem(&row.field(0).text()),
            marks.iter().all(|mark| mark.is_finite()).then_some(Eyes::from_array(marks)),
        ))
    })?
    .into_iter()
    .collect();

    let (mut rows, mut absent) = (Vec::new(), Vec::new());
    for &(set, list) in sets {
        let path = lists.join(list);
        let lines = read_rows(&path, 1, &mut notices, |row| {
            Ok(row.fields.iter().map(|field| stem(&field.text())).collect::<Vec<_>>())
        })?;
        for name in lines.into_iter().flatten() {
            let too_short = || {
                Error::content(
                    &path,
                    format!("{} does not start with a subject of five characters", quote(&name)),
                )
            };
            let subject = name.get(..5).ok_or_else(too_short)?.to_owned();
            match files.get(&name) {
                Some(&path) => rows.push((
                    SampleSource { path: path.clone(), eyes: marked.get(&name).copied().flatten() },
                    subject,
                    set,
                )),
                None => absent.push(name),
            }
        }
    }
    if let Some(absent) = tally(absent) {
        let problem = format!(
            "images of the lists that are not in this folder: {absent}; they must be grey FERET's, unpacked and under their own names"
        );
        return Err(Error::content(images, problem));
    }
    let unmarked = rows
        .iter()
        .filter(|row| row.0.eyes.is_none())
        .map(|row| folder::id_below(images, &row.0.path));
    notices.list(&lists.join(coordinates), "images with no eye coordinates", unmarked);
    Ok(notices.around(Samples::in_sets(images, rows)?))
}

/// The lists, the coordinates and the images differ in their extensions.
fn stem(name: &str) -> String {
    name.split('.').next().unwrap_or(name).to_lowercase()
}

/// Rows of `least` or more words.
fn read_rows<T: Send>(
    path: &Path,
    least: usize,
    notices: &mut Notices,
    parse: impl Fn(&mut Row<'_, '_>) -> Checked<T> + Sync,
) -> Result<Vec<T>> {
    let table = Table::open(Source::open(path)?)?;
    let top = table
        .spaced()
        .ok_or_else(|| Error::content(path, "this is not one of CSU's text files"))?;
    let mut all = Vec::new();
    table.read(
        &top,
        Shape { headed: false, least, most: usize::MAX },
        notices,
        |rows| {
            let mut part = Vec::new();
            rows.each(|row| parse(row).map(|item| part.push(item))).map(|()| part)
        },
        |part| {
            all.extend(part);
            Ok(())
        },
    )?;
    Ok(all)
}
