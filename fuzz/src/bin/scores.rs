//! Every score format, with labels, true pairs or a mask. The first byte chooses the options.
#![no_main]

use rankcast_core::{Names, Roster};
use rankcast_fuzz::{data_and_labels, file, set_up, use_table};
use rankcast_io::{Format, ScoreOptions, read_gallery_scores, read_scores};

libfuzzer_sys::fuzz_target!(init: set_up(), |input: &[u8]| {
    let Some((&choice, input)) = input.split_first() else { return };
    let (data, labels) = data_and_labels(input);
    let (path, labels) = (file("scores", data), labels.map(|labels| file("labels", labels)));
    let options = ScoreOptions {
        format: Format::NAMES.get(usize::from(choice & 15)).and_then(|name| name.parse().ok()),
        distance: choice & 16 != 0,
        probe_labels: labels.clone().filter(|_| choice & 32 != 0),
        gallery_labels: labels.filter(|_| choice & 64 != 0),
    };
    let read = match choice & 128 {
        0 => read_scores(&path, &options),
        _ => read_gallery_scores(&path, &Roster::from_ids(Names::from_iter(["a", "b"])), options.distance),
    };
    if let Ok(loaded) = read {
        use_table(&loaded.value);
    }
});
