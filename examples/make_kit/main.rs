//! Makes the built-in kit: `cargo run --release --example make_kit [DIR]` (default `kit`).

mod village;

use std::{env, fs, path::PathBuf};

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let folder = env::args_os().nth(1).map_or_else(|| PathBuf::from("kit"), PathBuf::from);
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for (name, bytes) in village::files()? {
        let path = folder.join(name);
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!("wrote the kit to {}", folder.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::village;

    const HINT: &str = "run `cargo run --release --example make_kit` and commit kit/";

    #[test]
    fn the_committed_kit_is_what_the_generator_makes() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("kit");
        let made = village::files().unwrap();

        let mut found: Vec<_> = fs::read_dir(&folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned())
            .collect();
        found.sort();
        let expected: Vec<_> = made.keys().copied().collect();
        assert_eq!(found, expected, "kit/ has a stray file or lacks one");

        for (name, bytes) in made {
            // Not `assert_eq!`, which would print both files.
            let same = fs::read(folder.join(name)).unwrap() == bytes;
            assert!(same, "kit/{name} is out of date: {HINT}");
        }
    }
}
