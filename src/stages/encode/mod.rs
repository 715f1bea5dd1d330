//! The last stage: turns a baked cell or tile into the bytes of its files, and their summaries into `world.json`.

mod buffers;
mod cell;
mod collision;
mod faults;
mod glb;
mod glb_file;
mod instanced;
mod levels;
mod materials;
mod navmesh;
mod placeholder;
mod placements;
mod plans;
mod rope;
mod stream;
mod summary;
pub mod text;
mod tile;
mod vertices;
mod world;

use std::sync::Arc;

pub use faults::faults;
pub use glb_file::GlbFile;
pub use materials::LightmapSlot;
pub use plans::frozen_plan;
pub use rope::Rope;
pub use summary::{CellSummary, Counts, HouseCost};
pub use tile::{TileFiles, TileSummary, tile};
pub use vertices::UvSets;
pub use world::{world, world_header};

pub use crate::format::json::CellFile;
use crate::input::kit::{Image, Kit, Level};
use crate::input::options::Options;
use crate::stages::bake::{BakedCell, BakedHouse, Deviation};
use crate::stages::light::CellLight;
use crate::support::digest::content_name;
use crate::support::parallel;
use crate::support::sorted::SortedMap;

/// The folder of the textures that cells share, rather than embed.
pub const TEXTURES: &str = "textures";
/// The folder of the meshes of instanced members, which cells share.
pub const MEMBERS: &str = "members";
pub const LEVEL_NAMES: [&str; 4] = ["lod0", "lod1", "lod2", "far"];

/// The bytes of files that cells share, by their paths in the baked folder.
pub type SharedFiles = SortedMap<String, Arc<[u8]>>;

/// The bytes of every file that one cell needs.
pub struct CellFiles {
    /// The files in the cell's folder.
    pub in_cell: Vec<(CellFile, Rope)>,
    pub shared: SharedFiles,
}

/// Encodes all of a cell's files, in parallel.
pub fn cell(baked: &BakedCell, light: Option<&CellLight>, kit: &Kit, options: &Options) -> (CellSummary, CellFiles) {
    // The levels come first, since `cell.json` needs their count of draw calls.
    let encode = |level: Option<Level>| match level {
        Some(level) => levels::level(baked, light, level, kit, options),
        None => levels::far(baked, light, kit, options),
    };
    let levels: Vec<_> = parallel::map([Some(Level::Lod0), Some(Level::Lod1), Some(Level::Lod2), None], encode);
    let cost = |house: &BakedHouse| HouseCost { triangles: house.triangles(), boxes: house.colliders.len() };
    let houses: Vec<HouseCost> = baked.houses.iter().map(cost).collect();
    let counts = Counts {
        houses: houses.len(),
        rooms: baked.sidecar.rooms.len(),
        doors: baked.sidecar.doors.len(),
        boxes: houses.iter().map(|house| house.boxes).sum(),
        triangles: [0, 1, 2, 3].map(|level| houses.iter().map(|house| house.triangles[level]).sum()),
        draws: levels[0].draws,
    };

    let writers: [(CellFile, &(dyn Fn() -> Vec<u8> + Sync)); _] = [
        (CellFile::Cell, &|| cell::json(baked, counts, kit, options)),
        (CellFile::Collision, &|| collision::json(baked)),
        (CellFile::Rooms, &|| baked.sidecar.to_bytes()),
        (CellFile::Navmesh, &|| navmesh::glb(baked, kit)),
        (CellFile::Plans, &|| plans::json(baked)),
    ];
    let mut files = CellFiles {
        in_cell: parallel::map(writers, |(file, write)| (file, write().into())),
        shared: SharedFiles::new(),
    };
    for (file, level) in [CellFile::Lod0, CellFile::Lod1, CellFile::Lod2, CellFile::Far].into_iter().zip(levels) {
        files.in_cell.push((file, level.bytes));
        files.shared.extend(level.shared);
    }
    if options.placements {
        files.in_cell.push((CellFile::Placements, placements::json(baked, kit).into()));
    }

    let hashes = || parallel::map(files.in_cell.iter(), |(file, bytes)| (*file, bytes.hash())).into_iter().collect();
    let (hashes, checksums) = rayon::join(hashes, || checksums(&files.in_cell));
    let summary = CellSummary {
        id: baked.id,
        bounds: baked.bounds,
        counts,
        error: baked.houses.iter().map(|house| house.error).fold(Deviation::default(), Deviation::max),
        houses,
        hashes,
        checksums,
        shared: files.shared.keys().cloned().collect(),
    };
    (summary, files)
}

/// The CRC-32 of each binary file, by its name. A text file has none, since a checkout may change its line ends.
fn checksums(files: &[(impl ToString, Rope)]) -> SortedMap<String, u32> {
    let named = files.iter().map(|(file, bytes)| (file.to_string(), bytes));
    named.filter(|(name, _)| !name.ends_with(".json")).map(|(name, bytes)| (name, bytes.crc32())).collect()
}

/// Every image of the kit that a cell may refer to.
pub fn textures(kit: &Kit) -> SharedFiles {
    kit.materials.textures.iter().map(|texture| (texture_name(&texture.image), texture.image.bytes.clone())).collect()
}

/// The path in the baked folder of an image that is not embedded.
pub fn texture_name(image: &Image) -> String {
    format!("{TEXTURES}/{}", image.file_name())
}

/// The path in the baked folder of an instanced member's meshes. The file is named by its content, so every cell that
/// needs the member finds the same file.
pub fn member_name(bytes: &[u8]) -> String {
    format!("{MEMBERS}/{}.bin", content_name(bytes))
}

/// The hash that `world.json` lists for a file: BLAKE3, in hexadecimal.
pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}
