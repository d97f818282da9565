//! Embeddings, manifests, MUCT's and CSU's files, and the replies of a command matcher. The first
//! byte chooses the reader.
#![no_main]

#[expect(dead_code, reason = "only replies are parsed")]
#[path = "../../../crates/matcher-command/src/protocol.rs"]
mod protocol;

use std::path::Path;

use rankcast_fuzz::{data_and_labels, file, set_up};
use rankcast_io as io;

fn lay_out() {
    set_up();
    ["jpg", "muct-landmarks"].iter().for_each(|folder| std::fs::create_dir_all(folder).unwrap());
    ["a", "jpg/i000qa-fn.jpg", "jpg/00001aa.pgm"].iter().for_each(|name| _ = file(name, b""));
}

libfuzzer_sys::fuzz_target!(init: lay_out(), |input: &[u8]| {
    let Some((&choice, input)) = input.split_first() else { return };
    let (data, second) = data_and_labels(input);
    let labels = || second.map(|labels| file("labels", labels));
    match choice % 8 {
        0 => _ = io::read_embeddings(&file("data.fvecs", data), labels().as_deref()),
        1 => {
            let path = file("data", data);
            _ = io::input_kind(&path);
            _ = io::read_samples(&path, labels().as_deref());
        }
        2 => {
            file("muct-landmarks/muct76-opencv.csv", data);
            _ = io::import_muct(Path::new("."));
        }
        3 => {
            file("coords.scraps", data);
            ["scrap_gallery.srt", "scrap_probe.srt"].iter().for_each(|list| _ = file(list, second.unwrap_or_default()));
            _ = io::import_feret(Path::new("."), Path::new("jpg"));
        }
        4 => _ = protocol::Reply::parse(data, 1).and_then(protocol::Reply::into_identity),
        _ => {
            if let Ok(loaded) = io::read_embeddings(&file("data", data), labels().as_deref()) {
                assert_eq!(loaded.value.vectors.len(), loaded.value.labels.len());
                _ = io::gallery_roster(&loaded.value.labels);
            }
        }
    }
});
