//! Fills `world.json`. Its fields are declared in `format/json/world.rs`.

use super::summary::CellSummary;
use super::text;
use super::tile::TileSummary;
use crate::format::cell::CELL_SIZE;
use crate::format::json::world::{Bounds, CellEntry, DoorDistances, KitEntry, LevelDistances, TileEntry, WorldJson};
use crate::format::json::{FORMAT, Rounded};
use crate::format::light::{LAMP_SCALE, LIT_PANE};
use crate::input::kit::{Dimensions, Kit};
use crate::input::options::{Ground, Lighting, Options};
use crate::runtime::Shape;
use crate::support::sorted::SortedMap;

/// The part of `world.json` that does not depend on which cells were baked: it lists no files and no cells yet.
/// `terrain` is a digest of the height map.
pub fn world_header(kit: &Kit, options: &Options, terrain: Option<String>, credits: Vec<String>) -> WorldJson {
    let Options { distances, body, .. } = *options;
    let has_light = options.light == Lighting::Baked;
    let [lod0, lod1, lod2] = distances.levels.map(Rounded::new);
    WorldJson {
        format: FORMAT,
        kit: kit_entry(kit),
        mode: options.mode.to_string(),
        compressed: options.compress,
        budget: options.budget,
        body: (body != Shape::default()).then(|| [body.radius(), body.height(), body.step()].map(Rounded::new)),
        cell_size: Rounded::new(CELL_SIZE),
        levels: LevelDistances { lod0, lod1, lod2 },
        doors: DoorDistances {
            street: Rounded::new(distances.street_doors),
            inner: Rounded::new(distances.inner_doors),
        },
        rooms: Rounded::new(distances.rooms),
        shadows: Rounded::new(distances.shadows),
        lit_pane: LIT_PANE.map(Rounded::new),
        trace: format!("TEXCOORD_{}", kit.uv_sets + usize::from(has_light)),
        lamp_scale: has_light.then(|| Rounded::new(LAMP_SCALE)),
        painted: Some(kit.painted_digest()),
        terrain,
        outdoors: (options.ground == Ground::Tiles).then(|| kit.outdoors_digest()),
        attribution: credits,
        files: Default::default(),
        cells: Vec::new(),
        ground: Vec::new(),
    }
}

/// The bytes of `world.json`. `files` has the hashes of the files outside `cells/` and `ground/`.
pub fn world(
    mut header: WorldJson,
    cells: &[CellSummary],
    tiles: &[TileSummary],
    files: &SortedMap<String, String>,
) -> Vec<u8> {
    let has_atlas = files.keys().any(|name| name.contains("/painted-"));
    if !has_atlas {
        header.painted = None;
    }
    text::file_of(&WorldJson {
        files: files.clone().into_iter().collect(),
        cells: cells.iter().map(cell_entry).collect(),
        ground: tiles.iter().map(tile_entry).collect(),
        ..header
    })
}

fn kit_entry(kit: &Kit) -> KitEntry {
    let Dimensions { square, storey, slab, plinth, slope, eaves } = kit.size;
    KitEntry {
        name: kit.name.clone(),
        square: Rounded::new(square),
        storey: Rounded::new(storey),
        slab: Rounded::new(slab),
        plinth: Rounded::new(plinth),
        pitch: Rounded::new(libm::atanf(slope).to_degrees()),
        eaves: Rounded::new(eaves),
        stair_run: kit.stair_run,
        embed_up_to: kit.embed_up_to / 1024,
        deepest_wall: Rounded::new(kit.wall_depth),
        deepest_recess: Rounded::new(kit.wall_recess),
        uv_sets: kit.uv_sets,
    }
}

fn cell_entry(summary: &CellSummary) -> CellEntry {
    let origin = summary.id.origin();
    let [min, max] = [summary.bounds.min, summary.bounds.max].map(|corner| (origin + corner.as_dvec3()).to_array());
    CellEntry {
        name: summary.id.to_string(),
        id: summary.id,
        bounds: Bounds { min, max },
        counts: summary.counts.into(),
        files: summary.hashes.iter().map(|(file, hash)| (file.to_string(), hash.clone())).collect(),
        crc32: summary.checksums.clone().into_iter().collect(),
    }
}

fn tile_entry(summary: &TileSummary) -> TileEntry {
    let id = summary.id();
    let [min, max] = summary.bounds.map(|corner| (id.origin() + corner.as_dvec3()).to_array());
    TileEntry {
        name: id.to_string(),
        id,
        bounds: Bounds { min, max },
        counts: summary.counts,
        files: summary.hashes.iter().map(|(file, hash)| (file.to_string(), hash.clone())).collect(),
        crc32: summary.checksums.clone().into_iter().collect(),
    }
}
