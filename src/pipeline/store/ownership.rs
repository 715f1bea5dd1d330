//! Tells housegen's files from other people's by their content, for files that no `world.json` lists.

use std::fs;
use std::io::Read;
use std::path::Path;

use super::StoreError;
use crate::format::json::{FORMAT, plans};
use crate::format::sidecar::{GROUND_MAGIC, MAGIC, TERRAIN_MAGIC};
use crate::input::kit::PAINTED_MARK;

/// The number of bytes at the start of a file that it is recognised by.
const HEAD_LENGTH: u64 = 1024;

/// Succeeds if a bake may replace the file `name` in `folder`: either there is none, or its content shows that a bake
/// wrote it. A checkout of older text files leaves newer binaries that only their content can identify.
pub fn check(folder: &Path, name: &str) -> Result<(), StoreError> {
    let path = folder.join(name);
    refuse_foreign(&path, |head| {
        let has = |bytes: &[u8], mark: &str| bytes.windows(mark.len()).any(|window| window == mark.as_bytes());
        // A baked JSON file is known by its first two fields, so each struct must keep those where they are.
        let text: Vec<u8> = head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let starts_with = |key: &str| text.starts_with(format!("{{\"format\":{FORMAT},\"{key}\":").as_bytes());
        match name.rsplit('/').next().unwrap_or(name) {
            // A power cut can leave `world.json` empty, and replacing an empty file loses nothing.
            "world.json" => head.is_empty() || starts_with("kit"),
            "cell.json" => starts_with("origin"),
            "collision.json" => starts_with("boxes"),
            "faults.json" => starts_with("faults"),
            "placements.json" => starts_with("placements"),
            "plans.json" => starts_with("//") && has(head, plans::COMMENT),
            "report.html" => has(head, "<title>housegen report</title>"),
            "shard.json" => starts_with("shard"),
            "tile.json" => starts_with("ways"),
            "ground.bin" => head.starts_with(&GROUND_MAGIC),
            "terrain.bin" => head.starts_with(&TERRAIN_MAGIC),
            "rooms.bin" => head.starts_with(&MAGIC),
            glb if glb.ends_with(".glb") => fs::read(&path).is_ok_and(|all| has(&all, r#""generator":"housegen""#)),
            painted if painted.starts_with("painted-") => has(head, PAINTED_MARK),
            // Every other file is named by the hash of what it should hold, so no user would choose its name.
            _ => true,
        }
    })
}

/// Succeeds if nothing is at `path`, or if `is_ours` recognises the first bytes of the file that is there.
pub fn refuse_foreign(path: &Path, is_ours: impl Fn(&[u8]) -> bool) -> Result<(), StoreError> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
    let mut head = Vec::new();
    let is_read = metadata.is_file()
        && fs::File::open(path).and_then(|file| file.take(HEAD_LENGTH).read_to_end(&mut head)).is_ok();
    if is_read && is_ours(&head) {
        return Ok(());
    }
    Err(StoreError::Foreign { path: path.into(), why: "it would be replaced".into() })
}
