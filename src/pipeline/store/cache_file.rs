//! The files of a baked folder's cache. A file that is damaged, or that another build of housegen wrote, is not read.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::verified::VerifiedAt;
use crate::support::digest::pack;
use crate::support::memo::StoredResults;

pub const FOLDER: &str = ".housegen-cache";
/// The file that holds the [`Cache`](super::Cache).
pub const SUMMARIES: &str = "summaries";
/// The file of the kit's results. It can be tens of megabytes, so it stands apart from what an edit to a plan changes.
pub const KIT: &str = "kit";

/// The hash of the running program. Unlike a version number, it changes with a new compiler or dependency.
static PROGRAM_HASH: LazyLock<Option<blake3::Hash>> = LazyLock::new(|| {
    let program = File::open(std::env::current_exe().ok()?).ok()?;
    Some(blake3::Hasher::new().update(env!("CARGO_PKG_VERSION").as_bytes()).update_reader(program).ok()?.finalize())
});

/// The hash that ends a file. It is keyed by the program, so it matches only in the build that wrote it.
fn checksum(packed: &[u8]) -> Option<blake3::Hash> {
    Some(blake3::keyed_hash((*PROGRAM_HASH)?.as_bytes(), packed))
}

/// The value in the cache file `name` of a baked folder, and the time that is recorded in that file.
pub fn read<T: DeserializeOwned>(folder: &Path, name: &str) -> Option<(T, VerifiedAt)> {
    let mut file = File::open(folder.join(FOLDER).join(name)).ok()?;
    let verified_at = VerifiedAt::recorded_in(&file);
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok()?;
    let (packed, &stored_checksum) = bytes.split_last_chunk()?;
    if checksum(packed)? != blake3::Hash::from_bytes(stored_checksum) {
        return None;
    }
    Some((postcard::from_bytes(packed).ok()?, verified_at))
}

/// The bytes of a cache file, or `None` if the running program cannot be read to make the checksum.
pub fn to_bytes(value: &impl Serialize) -> Option<Vec<u8>> {
    let mut bytes = pack(value);
    bytes.extend(checksum(&bytes)?.as_bytes());
    Some(bytes)
}

/// What was slow to make from the kit in a folder's last bake: its tangents, the checks of its textures, and its lower
/// levels. It is empty if the folder has none that can be used.
pub fn kit_results(folder: &Path) -> StoredResults {
    read(folder, KIT).map(|(results, _)| results).unwrap_or_default()
}
