//! Turns a baked folder into one file for other programs: a glTF of the town, or an image of its heights.
//!
//! ```no_run
//! # fn main() -> Result<(), housegen::export::ExportError> {
//! housegen::export::glb("out".as_ref(), &Default::default(), "town.glb".as_ref())?;
//! # Ok(()) }
//! ```

mod heights;
mod scene;

use std::path::Path;

use glam::{DVec2, Vec3Swizzles};

use crate::pipeline::render::{PreviewError, TownRenderer};
use crate::pipeline::store::{self, StoreError};
use crate::runtime::{CellId, Level};
use crate::support::geometry::Extent;
use crate::tools::preview::OnDisk;
pub use heights::{HeightImage, heights};
use scene::Scene;

/// What to export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    /// The level of detail.
    pub level: Level,
    /// The middle of the part to export, or `None` for the whole town.
    pub around: Option<Around>,
    /// The distance from `around`, in metres, within which each cell and ground tile is exported whole.
    pub radius: f64,
}

impl Default for Selection {
    fn default() -> Self {
        Self { level: Level::Lod0, around: None, radius: 32.0 }
    }
}

/// The middle of a part of a town.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Around {
    /// The entrance of the house with this name.
    House(String),
    /// The world's x and z, in metres.
    Point([f64; 2]),
}

/// What a glTF export holds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// The number of houses.
    pub houses: usize,
    /// The number of ground tiles.
    pub tiles: usize,
    /// The length of the file, in bytes.
    pub bytes: usize,
}

/// Why nothing was exported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The folder cannot be read, or the file cannot be written.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A baked file is damaged, or the house does not exist.
    #[error(transparent)]
    Town(#[from] PreviewError),
    /// The selection has no cell and no ground.
    #[error("nothing was baked there; choose another place, or a larger radius")]
    Empty,
    /// The folder holds one shard of a bake.
    #[error("the folder is one shard, with only some of the town; run `housegen merge` first")]
    Shard,
    /// The selection does not fit in one file.
    #[error("that is more than the 4 GiB that a .glb can hold; export a lower level, or a part of the town")]
    TooLarge,
    /// The bake has neither ground nor a height map.
    #[error("the bake has no heights; bake it with ground, or with a height map")]
    NoHeights,
}

/// Writes a baked town, or a part of it, as one binary glTF that needs no other file. It is never compressed or
/// instanced, however the town was baked, so any viewer opens it.
pub fn glb(folder: &Path, selection: &Selection, out: &Path) -> Result<Exported, ExportError> {
    let renderer = TownRenderer::new(OnDisk::open(folder)?);
    let middle = match &selection.around {
        None => None,
        Some(Around::Point(point)) => Some(DVec2::from(*point)),
        Some(Around::House(name)) => Some(renderer.find(Some(name))?.house().entrance().xz()),
    };
    let town = &renderer.0;
    if town.index.files.contains_key(store::SHARD) {
        return Err(ExportError::Shard);
    }
    let is_near = |extent: Extent| middle.is_none_or(|middle| extent.distance(middle) <= selection.radius);
    let cells: Vec<_> = town.index.cells.iter().filter(|cell| is_near(Extent::of_bounds(&cell.bounds))).collect();
    // The houses of a cell may overhang it, and must not be left without ground.
    let is_wanted =
        |tile: Extent| is_near(tile) || cells.iter().any(|cell| Extent::of_bounds(&cell.bounds).overlaps(tile));
    let tiles: Vec<CellId> =
        town.index.ground.iter().map(|tile| tile.id).filter(|&id| is_wanted(Extent::of_cell(id))).collect();
    if cells.is_empty() && tiles.is_empty() {
        return Err(ExportError::Empty);
    }

    let mut scene = Scene::new(town);
    for cell in &cells {
        town.with_cell(cell.id, selection.level, &mut |level| scene.add(format!("cell {}", cell.id), cell.id, level))?;
        scene.check_size()?;
    }
    for &tile in &tiles {
        town.with_tile(tile, selection.level, &mut |level| scene.add(format!("ground {tile}"), tile, level))?;
        scene.check_size()?;
    }
    let bytes = scene.finish();
    store::write(out, &bytes)?;
    Ok(Exported { houses: cells.iter().map(|cell| cell.counts.houses).sum(), tiles: tiles.len(), bytes: bytes.len() })
}
