//! `new-matcher`: a working matcher crate, registered in the workspace.

use std::fs;
use std::path::{Path, PathBuf};

use rankcast::io::write_atomically;
use rankcast::{Error, Registry, Result};

/// The page whose first Rust block is the new crate's source.
const GUIDE: &str = "docs/adding-a-matcher.md";
const LONGEST_NAME: usize = 32;

/// The new crate's manifest.
const MANIFEST: &str = r#"[package]
name = "rankcast-matcher-NAME"
description = "The NAME matcher for rankcast"
version.workspace = true
edition.workspace = true
rust-version.workspace = true
license.workspace = true
keywords.workspace = true
categories.workspace = true

[dependencies]
rankcast-core.workspace = true
rankcast-face.workspace = true
serde.workspace = true

[dev-dependencies]
rankcast-conformance.workspace = true

[lints]
workspace = true
"#;

/// Makes the crate in the workspace at `root`, and returns the files that were made or changed.
/// All is checked before anything is written.
pub fn create(root: &Path, name: &str, registry: &Registry) -> Result<Vec<PathBuf>> {
    check(name, registry)?;
    let folder = PathBuf::from(format!("crates/matcher-{name}"));
    if root.join(&folder).symlink_metadata().is_ok() {
        return Err(Error::Input(format!("{} exists; choose another name", folder.display())));
    }
    let files = [
        (folder.join("Cargo.toml"), MANIFEST.replace("NAME", name)),
        (folder.join("src/lib.rs"), source(root, name)?),
    ];
    let registered = registrations(name).map(|(file, anchor, addition)| {
        let text = read(root, file)?;
        let at = text.find(anchor).ok_or_else(|| lacks(file, anchor))?;
        Ok((PathBuf::from(file), [&text[..at], &addition, &text[at..]].concat()))
    });
    let files = files.into_iter().map(Ok).chain(registered).collect::<Result<Vec<_>>>()?;

    fs::create_dir_all(root.join(folder).join("src"))?;
    for (file, text) in &files {
        write_atomically(&root.join(file), text.as_bytes())?;
    }
    Ok(files.into_iter().map(|(file, _)| file).collect())
}

fn check(name: &str, registry: &Registry) -> Result<()> {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    };
    let starts_well = name.starts_with(|first: char| first.is_ascii_lowercase());
    if !(starts_well && name.len() <= LONGEST_NAME && name.split('-').all(is_word)) {
        return Err(Error::Input(format!(
            "`{name}` cannot name a matcher; use up to {LONGEST_NAME} lower-case letters, digits \
             and single hyphens, starting with a letter, such as `local-binary`"
        )));
    }
    if registry.names().contains(&name) {
        return Err(Error::Input(format!("there is a matcher `{name}`; choose another name")));
    }
    Ok(())
}

/// Each file that lists the matchers, the text to insert before, and what to insert.
fn registrations(name: &str) -> [(&'static str, &'static str, String); 4] {
    let (package, version) = (format!("rankcast-matcher-{name}"), env!("CARGO_PKG_VERSION"));
    [
        (
            "Cargo.toml",
            "rankcast-matcher-pca = ",
            format!(
                "{package} = {{ path = \"crates/matcher-{name}\", version = \"{version}\" }}\n"
            ),
        ),
        (
            "crates/rankcast/Cargo.toml",
            "rankcast-matcher-pca.workspace",
            format!("{package}.workspace = true\n"),
        ),
        (
            "crates/rankcast/src/matcher/registry.rs",
            ".with::<rankcast_matcher_ebgm::",
            format!(".with::<{}::{}>()\n            ", package.replace('-', "_"), type_name(name)),
        ),
        ("docs/architecture.md", "`matcher-pca`, ", format!("`matcher-{name}`, ")),
    ]
}

/// The suffix keeps a name such as `face` or `self` from meeting a type or a keyword.
fn type_name(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    name.split('-').map(capitalised).collect::<String>() + "Matcher"
}

fn source(root: &Path, name: &str) -> Result<String> {
    let guide = read(root, GUIDE)?.replace("\r\n", "\n");
    let block = guide.split_once("```rust\n").and_then(|(_, rest)| rest.split_once("```"));
    let (code, _) = block.ok_or_else(|| lacks(GUIDE, "```rust"))?;
    Ok(code.replace("MyMatcher", &type_name(name)).replace("my-matcher", name))
}

fn read(root: &Path, file: &str) -> Result<String> {
    fs::read_to_string(root.join(file)).map_err(|cause| Error::Input(format!("{file}: {cause}")))
}

fn lacks(file: &str, text: &str) -> Error {
    Error::Input(format!("{file} no longer has `{text}`; update {}", file!()))
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    /// A copy of the repository's files that `create` reads.
    fn workspace() -> TempDir {
        let copy = TempDir::new().unwrap();
        for file in registrations("a").map(|(file, ..)| file).into_iter().chain([GUIDE]) {
            fs::create_dir_all(copy.path().join(file).parent().unwrap()).unwrap();
            fs::copy(crate::root().join(file), copy.path().join(file)).unwrap();
        }
        copy
    }

    #[test]
    fn a_new_matcher_is_made_and_registered_once() {
        let root = workspace();
        let make = || create(root.path(), "test-3d", &Registry::default());
        let files = make().unwrap();
        let texts = || {
            Vec::from_iter(
                files.iter().map(|file| fs::read_to_string(root.path().join(file)).unwrap()),
            )
        };
        let made = texts();
        let expected = [
            "name = \"rankcast-matcher-test-3d\"\n",
            "impl Matcher for Test3dMatcher {\n    const NAME: &'static str = \"test-3d\";",
            "\nrankcast-matcher-test-3d = { path = \"crates/matcher-test-3d\", version = ",
            "\nrankcast-matcher-test-3d.workspace = true\n",
            ">()\n            .with::<rankcast_matcher_test_3d::Test3dMatcher>()\n            .with",
            "`matcher-test-3d`, ",
        ];
        assert_eq!(made.len(), expected.len());
        for (text, expected) in made.iter().zip(expected) {
            assert!(text.contains(expected), "{expected}");
        }
        assert!(make().unwrap_err().to_string().contains("crates/matcher-test-3d exists"));
        assert_eq!(texts(), made);
    }

    #[test]
    fn a_refusal_writes_nothing() {
        let root = workspace();
        let refuses = |name: &str, word: &str| {
            let error = create(root.path(), name, &Registry::default()).unwrap_err();
            assert!(error.is_input() && error.to_string().contains(word), "{name}: {error}");
            assert_eq!(root.path().join("crates").read_dir().unwrap().count(), 1);
        };
        for name in ["", "Big", "3d", "a_b", "a--b", "a-", "../up", "a b", "é", &"a".repeat(33)] {
            refuses(name, "cannot name");
        }
        refuses("pca", "there is a matcher");
        fs::write(root.path().join("docs/architecture.md"), "").unwrap();
        refuses("fine", "no longer has");
        assert!(!read(root.path(), "Cargo.toml").unwrap().contains("matcher-fine"));
    }
}
