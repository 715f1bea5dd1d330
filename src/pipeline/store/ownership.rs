//! Tells housegen's files from other people's, where no `world.json` vouches for them.

use std::fs;
use std::io::Read;
use std::path::Path;

use super::StoreError;
use crate::format::json::world::FORMAT;
use crate::format::sidecar::{MAGIC, TERRAIN_MAGIC};
use crate::input::kit::PAINTED_MARK;
use crate::stages::encode::FROZEN;

/// Bytes that a file is known by.
const HEAD: u64 = 1024;

/// Passes if nothing has this name in a baked folder, or a file that a bake wrote. A checkout of older text files
/// leaves newer binaries that no `world.json` lists.
pub fn claim(folder: &Path, name: &str) -> Result<(), StoreError> {
    let path = folder.join(name);
    refuse_foreign(&path, |head| {
        let has = |bytes: &[u8], mark: &str| bytes.windows(mark.len()).any(|own| own == mark.as_bytes());
        let text: Vec<u8> = head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let starts_with = |key: &str| text.starts_with(format!("{{\"format\":{FORMAT},\"{key}\":").as_bytes());
        match name.rsplit('/').next().unwrap_or(name) {
            // A power cut can leave it empty, and nothing is lost with an empty one.
            "world.json" => head.is_empty() || starts_with("kit"),
            "cell.json" => starts_with("origin"),
            "collision.json" => starts_with("boxes"),
            "faults.json" => starts_with("faults"),
            "placements.json" => starts_with("placements"),
            "plans.json" => starts_with("//") && has(head, FROZEN),
            "report.html" => has(head, "<title>housegen report</title>"),
            "shard.json" => starts_with("shard"),
            "terrain.bin" => head.starts_with(&TERRAIN_MAGIC),
            "rooms.bin" => head.starts_with(&MAGIC),
            glb if glb.ends_with(".glb") => fs::read(&path).is_ok_and(|all| has(&all, r#""generator":"housegen""#)),
            painted if painted.starts_with("painted-") => has(head, PAINTED_MARK),
            // The rest are named by the hash of what they should hold.
            _ => true,
        }
    })
}

/// Passes if nothing is at `path`, or a file that `is_ours` knows by its first bytes.
pub fn refuse_foreign(path: &Path, is_ours: impl Fn(&[u8]) -> bool) -> Result<(), StoreError> {
    let Ok(about) = path.symlink_metadata() else { return Ok(()) };
    let mut head = Vec::new();
    let is_read =
        about.is_file() && fs::File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head)).is_ok();
    if is_read && is_ours(&head) {
        return Ok(());
    }
    Err(StoreError::Foreign { path: path.into(), why: "it would be replaced".into() })
}
