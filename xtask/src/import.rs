//! `import`: a manifest from a public data set in its publisher's layout.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use rankcast::io::{Loaded, Samples, import_feret, import_muct, write_manifest};
use rankcast::{Error, Result};
use rankcast_report::{Terminal, number};

#[derive(Debug, Subcommand)]
pub enum DataSet {
    /// MUCT, unpacked as DIR/jpg and DIR/muct-landmarks
    Muct(Place),
    /// FERET's images anywhere below DIR, by the lists and eye coordinates of CSU's evaluation system
    Feret {
        #[command(flatten)]
        place: Place,
        /// CSU's folder `imagelists` [default: DIR/imagelists]
        #[arg(long, value_name = "DIR")]
        lists: Option<PathBuf>,
    },
}

#[derive(Debug, Args)]
pub struct Place {
    /// The data set's folder
    dir: PathBuf,
    /// The manifest to write, which must not exist [default: DIR/manifest.csv]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl DataSet {
    pub fn import(&self, terminal: &Terminal) -> Result<()> {
        let (Self::Muct(Place { dir, output }) | Self::Feret { place: Place { dir, output }, .. }) =
            self;
        let manifest = output.clone().unwrap_or_else(|| dir.join("manifest.csv"));
        if manifest.exists() {
            return Err(Error::Input(format!(
                "{}: the file exists; use it as it is, or name another with -o",
                manifest.display()
            )));
        }
        let Loaded { value: samples, notices } = match self {
            Self::Muct(_) => import_muct(dir)?,
            Self::Feret { lists, .. } => {
                import_feret(lists.as_ref().unwrap_or(&dir.join("imagelists")), dir)?
            }
        };
        notices.into_iter().for_each(|notice| terminal.watch().notice(notice));
        write_manifest(&manifest, &samples)?;
        terminal.say(&summary(&manifest, &samples));
        Ok(())
    }
}

fn summary(manifest: &Path, samples: &Samples) -> String {
    let names: Vec<_> =
        samples.labels.column("set").into_iter().flat_map(|sets| sets.iter()).collect();
    let sets = std::collections::BTreeSet::from_iter(&names).into_iter().map(|set| {
        format!("{set} {}", number::count(names.iter().filter(|&name| name == set).count()))
    });
    format!(
        "Wrote {}: {}.\nGive it to any experiment as --data.",
        manifest.display(),
        sets.collect::<Vec<_>>().join(", ")
    )
}
