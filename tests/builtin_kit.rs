//! Holds the committed `kit/` and the program that makes it together.

#[path = "../examples/make_kit/village/mod.rs"]
mod village;

use std::{fs, path::Path};

const HINT: &str = "run `cargo run --release --example make_kit` and commit kit/";

#[test]
fn the_committed_kit_is_what_the_generator_makes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("kit");
    let made = village::files().unwrap();

    let mut found: Vec<_> =
        fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned()).collect();
    found.sort();
    let expected: Vec<_> = made.keys().copied().collect();
    assert_eq!(found, expected, "kit/ has a stray file or lacks one");

    for (name, bytes) in made {
        // Not `assert_eq!`, which would print both files.
        let same = fs::read(folder.join(name)).unwrap() == bytes;
        assert!(same, "kit/{name} is out of date: {HINT}");
    }
}
