//! A folder for the input, since most readers take a file. It has a model for manifests to name.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("target/scratch/{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("m.gltf"), include_bytes!("seeds/model/rich.gltf")).unwrap();
    std::fs::write(folder.join("base.json"), include_bytes!("seeds/manifest/base.json")).unwrap();
    folder
});

/// Writes a file into the scratch folder, and returns the folder.
pub fn write(name: &str, bytes: &[u8]) -> &'static Path {
    std::fs::write(FOLDER.join(name), bytes).unwrap();
    &FOLDER
}
