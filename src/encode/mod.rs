//! The bytes of a baked folder's files.

mod cell;
mod collision;
mod glb;
mod levels;
mod text;
mod world;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use world::{faults, world};

use crate::bake::BakedCell;
use crate::cell::CellId;
use crate::geometry::Aabb;
use crate::kit::{Kit, Level};

/// Of every JSON file that is baked.
pub const FORMAT: u32 = 1;
/// The folder of the textures that are too large to embed.
pub const TEXTURES: &str = "textures";
pub const LEVEL_NAMES: [&str; 4] = ["lod0", "lod1", "lod2", "far"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CellFile {
    Cell,
    Collision,
    Rooms,
    Lod0,
    Lod1,
    Lod2,
    Far,
}

words!(CellFile {
    Cell = "cell.json", Collision = "collision.json", Rooms = "rooms.bin",
    Lod0 = "lod0.glb", Lod1 = "lod1.glb", Lod2 = "lod2.glb", Far = "far.glb",
});

impl CellFile {
    pub const ALL: [Self; 7] =
        [Self::Cell, Self::Collision, Self::Rooms, Self::Lod0, Self::Lod1, Self::Lod2, Self::Far];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub houses: usize,
    pub rooms: usize,
    pub doors: usize,
    pub boxes: usize,
    /// In the order of [`LEVEL_NAMES`].
    pub triangles: [usize; 4],
    /// At `lod0`: each primitive, the shell's again for shadows, and leaves that share a mesh once.
    pub draws: usize,
}

/// All that outlives a cell's bake.
#[derive(Clone, Debug)]
pub struct CellSummary {
    pub id: CellId,
    pub bounds: Aabb,
    pub counts: Counts,
    pub hashes: BTreeMap<CellFile, String>,
}

pub fn cell(baked: &BakedCell, kit: &Kit) -> (CellSummary, Vec<(CellFile, Vec<u8>)>) {
    let counts = Counts {
        houses: baked.houses.len(),
        rooms: baked.sidecar.rooms.len(),
        doors: baked.sidecar.doors.len(),
        boxes: baked.houses.iter().map(|house| house.solids.len()).sum(),
        triangles: [0, 1, 2, 3].map(|level| baked.houses.iter().map(|house| house.triangles()[level]).sum()),
        draws: levels::draws_near(baked),
    };
    let encode = |file: CellFile| match file {
        CellFile::Cell => cell::json(baked, counts, kit),
        CellFile::Collision => collision::json(baked),
        CellFile::Rooms => baked.sidecar.to_bytes(),
        CellFile::Lod0 => levels::level(baked, Level::Lod0, kit),
        CellFile::Lod1 => levels::level(baked, Level::Lod1, kit),
        CellFile::Lod2 => levels::level(baked, Level::Lod2, kit),
        CellFile::Far => levels::far(baked, kit),
    };
    let files: Vec<_> = CellFile::ALL.into_par_iter().map(|file| (file, encode(file))).collect();
    let hashes = files.iter().map(|(file, bytes)| (*file, hash(bytes))).collect();
    (CellSummary { id: baked.id, bounds: baked.bounds(), counts, hashes }, files)
}

/// The large textures, by their paths in the baked folder.
pub fn textures(kit: &Kit) -> Vec<(String, Vec<u8>)> {
    let large = kit.materials.images.iter().filter(|image| !kit.embeds(image));
    let files: BTreeMap<_, _> =
        large.map(|image| (format!("{TEXTURES}/{}", image.file_name()), image.bytes.clone())).collect();
    files.into_iter().collect()
}

/// BLAKE3, in hexadecimal.
pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}
