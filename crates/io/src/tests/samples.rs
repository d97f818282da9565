//! Folders, manifests and the publishers' layouts.

use super::*;
use crate::{
    InputKind, Samples, import_feret, import_muct, input_kind, read_samples, write_manifest,
};

/// Each sample as `id subject set [eyes]`.
fn list(samples: &Samples) -> Vec<String> {
    let labels = &samples.labels;
    let describe = |row: usize| {
        let set = labels.column("set").map_or("-", |sets| sets.get(row));
        let eyes = samples.sources[row]
            .eyes
            .map_or(String::new(), |eyes| format!(" {:?}", eyes.to_array()));
        format!("{} {} {set}{eyes}", labels.ids().get(row), labels.subject(row).unwrap_or("-"))
    };
    (0..labels.len()).map(describe).collect()
}

fn folder_of(names: &[&str]) -> Folder {
    let folder = Folder::new();
    names.iter().for_each(|name| _ = folder.file(name, ""));
    folder
}

#[test]
fn stray_files_and_hidden_folders_are_counted() {
    let folder = folder_of(&[
        "bo/1.JPG",
        "bo/._1.JPG",
        "bo/Thumbs.db",
        "Zoe\u{308}/old/2.heic",
        ".git/x/3.png",
        "logo.png",
    ]);
    let loaded = read_samples(folder.0.path(), None).unwrap();
    assert_eq!(list(&loaded.value), ["Zoë/old/2.heic Zoë -", "bo/1.JPG bo -"]);
    assert!(
        loaded.notices[0].contains("skipped: 3") && loaded.notices[1].contains("`logo.png`"),
        "{:?}",
        loaded.notices
    );
    assert_eq!(list(&read_samples(&folder.path("bo"), None).unwrap().value), ["1.JPG - -"]);
    assert_eq!(read_samples(&folder.path("logo.png"), None).unwrap().value.sources.len(), 1);
    refused(read_samples(folder_of(&["a/notes.txt"]).0.path(), None), "no image");
    refused(
        read_samples(folder_of(&["1.png", "2.png", "small/1.png"]).0.path(), None),
        "folder per subject",
    );
}

#[cfg(unix)]
#[test]
fn a_broken_link_stays_a_sample_and_a_loop_ends() {
    let folder = folder_of(&["a/1.png"]);
    std::os::unix::fs::symlink("gone.png", folder.path("a/2.png")).unwrap();
    std::os::unix::fs::symlink("..", folder.path("a/up")).unwrap();
    assert_eq!(
        list(&read_samples(folder.0.path(), None).unwrap().value),
        ["a/1.png a -", "a/2.png a -"]
    );
}

#[test]
fn manifests() {
    let folder = folder_of(&["in/1.png", "in/2.wav"]);
    let read = |rows: &str| {
        read_samples(
            &folder
                .file("m.csv", format!("Path;Subject;Set;Left X;Left Y;Right X;Right Y\n{rows}")),
            None,
        )
    };
    let samples = read("in\\1.png;007;gallery;1,5;2;3;4\nin/2.wav;;night;;;;\n").unwrap().value;
    assert_eq!(list(&samples), ["in\\1.png 007 gallery [1.5, 2.0, 3.0, 4.0]", "in/2.wav - night"]);
    write_manifest(&folder.path("again.csv"), &samples).unwrap();
    let again = read_samples(&folder.path("again.csv"), None).unwrap().value;
    assert_eq!(
        (list(&again)[0].as_str(), &again.sources),
        ("in/1.png 007 gallery [1.5, 2.0, 3.0, 4.0]", &samples.sources)
    );
    refused(read("in/3.png;a;;;;;\n"), "line 2: there is no file `in/3.png`");
    refused(read("in/1.png;a;;1;2;;\n"), "all four");
    refused(read("in/1.png;a;;9;2;1;2\n"), "image's left");
    refused(read("in/1.png;a;;;;;\nin/1.png;b;;;;;\n"), "two subjects");
    refused(
        read_samples(&folder.file("m.csv", "path,left_x\nin/1.png,1\n"), None),
        "no column `left_y`",
    );
}

#[test]
fn embeddings_are_told_from_manifests() {
    let folder = folder_of(&["b.png"]);
    let kind = |text: &str| input_kind(&folder.file("input.csv", text)).unwrap();
    assert_eq!(kind("path,subject,quality,yaw\na.png,A,0.5,0.1\n"), InputKind::Samples);
    assert_eq!(kind("path,subject,e0,e1\na.png,A,0.5,0.1\n"), InputKind::Embeddings);
    assert_eq!(kind("path,0,1,2\na.png,5,1,0\n"), InputKind::Embeddings);
    assert_eq!(kind("path,tag1,tag2\nb.png,1,2\n"), InputKind::Samples);
    assert_eq!(kind("id,x,y\np,1,2\n"), InputKind::Embeddings);
}

#[test]
fn muct_by_lighting_and_camera() {
    let folder = folder_of(&["jpg/i007qa-fn.jpg", "jpg/i007qc-fn.jpg", "jpg/i007rd-fn.jpg"]);
    let rows = "i007rd-fn,0,0,0,3,4\ni007qa-fn,0,1,2,3,4\ni007qc-fn,0,5,6,7,8\nir007qa-fn,0,1,2,3,4\ni008qa-fn,0,1,2,3,4\n";
    folder.file("muct-landmarks/muct76-opencv.csv", format!("name,tag,x31,y31,x36,y36\n{rows}"));
    let loaded = import_muct(folder.0.path()).unwrap();
    let expected = [
        "jpg/i007qa-fn.jpg 007 gallery [1.0, 2.0, 3.0, 4.0]",
        "jpg/i007qc-fn.jpg 007 yaw [5.0, 6.0, 7.0, 8.0]",
        "jpg/i007rd-fn.jpg 007 light-tilt",
    ];
    assert_eq!(list(&loaded.value), expected);
    assert!(loaded.notices[0].contains("1 (`i008qa-fn`)"));
}

#[test]
fn feret_by_the_lists_of_csu() {
    let (lists, images) =
        (Folder::new(), folder_of(&["cd1/00001fa_1.tif", "cd2/00001fb_1.pgm", "00001fc_2.pgm"]));
    lists.file("coords.3368", "00001fa_1  1 2\t3.5 4 \r\n00001fb_1.pgm 5 6 7 8  9 9 9 9\n");
    lists.file("feret_gallery.srt", "00001fa_1.sfi \n");
    lists.file("fafb.srt", "00001fb_1.sfi \t00001fc_2.sfi \n");
    ["fafc.srt", "dup1.srt", "dup2.srt"]
        .iter()
        .for_each(|name| _ = lists.file(name, "00001fc_2.sfi\n"));
    let import = || import_feret(lists.0.path(), images.0.path());
    let expected = [
        "cd1/00001fa_1.tif 00001 gallery [1.0, 2.0, 3.5, 4.0]",
        "cd2/00001fb_1.pgm 00001 fafb [5.0, 6.0, 7.0, 8.0]",
        "00001fc_2.pgm 00001 fafb",
    ];
    assert_eq!(list(&import().unwrap().value)[..3], expected);
    lists.file("dup2.srt", "00002fa_1.sfi\n");
    refused(import(), "1 (`00002fa_1`)");
}
