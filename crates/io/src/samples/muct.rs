//! The MUCT face database, in its publisher's layout.

use std::collections::BTreeMap;
use std::path::Path;

use rankcast_core::{Eyes, SampleSource};

use super::Samples;
use crate::error::{InFile, quote};
use crate::notice::Notices;
use crate::source::Source;
use crate::table::header::Aliases;
use crate::table::{Shape, Table};
use crate::{Error, Loaded, Result};

/// The pupils are landmarks 31 and 36.
const PUPILS: [Aliases; 4] = [&["x31"], &["y31"], &["x36"], &["y36"]];

/// Lists the MUCT database, unpacked in `folder` as `jpg/` and `muct-landmarks/`.
///
/// Each subject's first lighting from camera a is the set `gallery`; from cameras b and c it is
/// `yaw`, and from d and e `tilt`. Other lightings are `light`, `light-yaw` and `light-tilt`.
pub fn import_muct(folder: &Path) -> Result<Loaded<Samples>> {
    let (path, mut notices) = (folder.join("muct-landmarks/muct76-opencv.csv"), Notices::default());
    let table = Table::open(Source::open(&path)?)?;
    let top = table.shaped();
    let header = top.header();
    let name = header.require(&["name"]).in_file(&path)?;
    let pupils: Vec<_> = PUPILS
        .into_iter()
        .map(|aliases| header.require(aliases))
        .collect::<Result<_, _>>()
        .in_file(&path)?;
    let mut marked = BTreeMap::new();
    table.read(
        &top,
        Shape::new(true, header.len()),
        &mut notices,
        |rows| {
            let mut part = Vec::new();
            rows.each(|row| {
                let mut marks = [0.0; 4];
                for (mark, &column) in marks.iter_mut().zip(&pupils) {
                    *mark = row.number(column)?;
                }
                // A landmark at (0, 0) is hidden.
                let seen = marks.iter().all(|mark| mark.is_finite())
                    && !marks.as_chunks().0.contains(&[0.0; 2]);
                part.push((
                    row.field(name).text().into_owned(),
                    seen.then_some(Eyes::from_array(marks)),
                ));
                Ok(())
            })?;
            Ok(part)
        },
        |part| {
            // Rows that start with `ir` are mirror images, which are not published.
            marked.extend(part.into_iter().filter(|(name, _)| !name.starts_with("ir")));
            Ok(())
        },
    )?;

    let (mut first_lighting, mut rows, mut absent) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (name, &eyes) in &marked {
        let &[
            b'i',
            b'0'..=b'9',
            b'0'..=b'9',
            b'0'..=b'9',
            lighting @ b'a'..=b'z',
            camera @ b'a'..=b'e',
            ..,
        ] = name.as_bytes()
        else {
            return Err(Error::content(
                &path,
                format!("{} is not a name such as i000qa-fn", quote(name)),
            ));
        };
        let first = *first_lighting.entry(&name[1..4]).or_insert(lighting) == lighting;
        let sets =
            if first { ["gallery", "yaw", "tilt"] } else { ["light", "light-yaw", "light-tilt"] };
        let image = folder.join("jpg").join(format!("{name}.jpg"));
        if image.is_file() {
            rows.push((
                SampleSource { path: image, eyes },
                name[1..4].to_owned(),
                sets[usize::from(camera - b'a').div_ceil(2)],
            ));
        } else {
            absent.push(name);
        }
    }
    if rows.is_empty() {
        return Err(Error::content(
            folder,
            "there is no MUCT image in jpg/; unpack the five muct-*-jpg-v1.tar.gz here",
        ));
    }
    notices.list(folder, "marked images that are not in jpg/, left out", absent);
    Ok(notices.around(Samples::in_sets(folder, rows)?))
}
