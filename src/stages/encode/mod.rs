//! The bytes of a baked folder's files.

mod buffers;
mod cell;
mod collision;
mod glb;
mod instanced;
mod levels;
mod materials;
mod navmesh;
mod placements;
mod plans;
mod rope;
mod stream;
mod summary;
pub mod text;
mod vertices;
mod world;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

pub use plans::{FROZEN, frozen};
pub use rope::Rope;
pub use summary::{CellFile, CellSummary, Counts, HouseCost};
pub use world::{faults, head, world};

use crate::format::json::world::FORMAT;
use crate::input::kit::{Image, Kit, Level};
use crate::input::options::Options;
use crate::stages::bake::{BakedCell, BakedHouse, Deviation};

/// The folders of what cells share: textures that are not embedded, and the meshes of instanced members.
pub const TEXTURES: &str = "textures";
pub const MEMBERS: &str = "members";
pub const LEVEL_NAMES: [&str; 4] = ["lod0", "lod1", "lod2", "far"];

/// By their paths in the baked folder.
pub type SharedFiles = BTreeMap<String, Arc<[u8]>>;

pub struct CellFiles {
    pub own: Vec<(CellFile, Rope)>,
    pub shared: SharedFiles,
}

pub fn cell(baked: &BakedCell, kit: &Kit, options: &Options) -> (CellSummary, CellFiles) {
    let encode = |level: Option<Level>| match level {
        Some(level) => levels::level(baked, level, kit, options),
        None => levels::far(baked, kit, options),
    };
    let levels: Vec<_> =
        [Some(Level::Lod0), Some(Level::Lod1), Some(Level::Lod2), None].into_par_iter().map(encode).collect();
    let cost = |house: &BakedHouse| HouseCost { triangles: house.triangles(), boxes: house.solids.len() };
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
    let mut own: Vec<(CellFile, Rope)> = writers.into_par_iter().map(|(file, write)| (file, write().into())).collect();
    let mut shared = SharedFiles::new();
    for (file, level) in [CellFile::Lod0, CellFile::Lod1, CellFile::Lod2, CellFile::Far].into_iter().zip(levels) {
        own.push((file, level.bytes));
        shared.extend(level.shared);
    }
    own.extend(options.placements.then(|| (CellFile::Placements, placements::json(baked, kit).into())));
    let hashes = own.par_iter().map(|(file, bytes)| (*file, bytes.hash())).collect();
    let error = baked.houses.iter().map(|house| house.error).fold(Deviation::default(), Deviation::max);
    let (id, bounds, names) = (baked.id, baked.bounds, shared.keys().cloned().collect());
    (CellSummary { id, bounds, counts, error, houses, hashes, shared: names }, CellFiles { own, shared })
}

/// Every image that a cell may refer to.
pub fn textures(kit: &Kit) -> SharedFiles {
    kit.materials.textures.iter().map(|own| (texture_name(&own.image), own.image.bytes.clone())).collect()
}

/// Of an image that is not embedded, in the baked folder.
pub fn texture_name(image: &Image) -> String {
    format!("{TEXTURES}/{}", image.file_name())
}

/// Of the meshes of an instanced member. It is named by its content, so every cell that needs it finds the same one.
pub fn member_name(bytes: &[u8]) -> String {
    format!("{MEMBERS}/{}.bin", &hash(bytes)[..16])
}

/// BLAKE3, in hexadecimal.
pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}
