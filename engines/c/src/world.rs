//! Worlds, and what is loaded into them.

use std::mem::MaybeUninit;

use housegen::runtime::{CellData, GroundData, HeightMap, World};

use crate::pointers::{List, required, slice};
use crate::registry::Registry;
use crate::status::{HgStatus, Result, guard};
use crate::values::{HgCell, HgVec3, finite};

/// A world: the loaded cells and ground tiles, the state of every door, and the terrain.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HgWorldId {
    pub bits: u32,
}

static WORLDS: Registry<Box<World>> = Registry::new("world");

// A call that needs a world and a body or a sight locks the world first, so that two calls cannot wait for each other.
impl HgWorldId {
    #[inline]
    pub(crate) fn read<R>(self, using: impl FnOnce(&World) -> Result<R>) -> Result<R> {
        WORLDS.read(self.bits, |world| using(world))
    }

    #[inline]
    pub(crate) fn write<R>(self, using: impl FnOnce(&mut World) -> Result<R>) -> Result<R> {
        WORLDS.write(self.bits, |world| using(world))
    }

    /// Writes the answer to a query to the pointer `out`, which is called `name`.
    #[inline]
    pub(crate) fn answer<R>(
        self,
        out: Option<&mut MaybeUninit<R>>,
        name: &str,
        query: impl FnOnce(&World) -> Result<R>,
    ) -> Result {
        required(out, name)?.write(self.read(query)?);
        Ok(())
    }

    /// Makes a change that cannot fail.
    pub(crate) fn change<R>(self, change: impl FnOnce(&mut World) -> R) -> Result {
        self.write(|world| Ok(change(world))).map(drop)
    }
}

/// Makes a world with no cells, and with flat terrain at height 0.
#[unsafe(no_mangle)]
pub extern "C" fn hg_world_create(world: Option<&mut MaybeUninit<HgWorldId>>) -> HgStatus {
    guard(|| {
        required(world, "world")?.write(HgWorldId { bits: WORLDS.insert(Box::default())? });
        Ok(())
    })
}

/// Destroys a world. Bodies and sights belong to no world, and remain.
#[unsafe(no_mangle)]
pub extern "C" fn hg_world_destroy(world: HgWorldId) -> HgStatus {
    guard(|| WORLDS.remove(world.bits))
}

/// Loads a cell from the bytes of its `rooms.bin`, which need not be trusted and are not kept. It replaces that cell if it is
/// loaded. `cell` may be null.
///
/// This changes the world, but only for a moment after it has read the bytes. So a loading thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_load_cell(
    world: HgWorldId,
    bytes: *const u8,
    length: usize,
    cell: Option<&mut MaybeUninit<HgCell>>,
) -> HgStatus {
    guard(|| {
        let data = CellData::read(unsafe { slice(bytes, length, "bytes") }?)?;
        let id = world.write(|world| Ok(world.insert(data)))?;
        if let Some(cell) = cell {
            cell.write(id.into());
        }
        Ok(())
    })
}

/// Unloads a cell, if it is loaded. The state of its doors is kept, and a body in its houses waits. This changes the world.
#[unsafe(no_mangle)]
pub extern "C" fn hg_world_unload_cell(world: HgWorldId, cell: HgCell) -> HgStatus {
    guard(|| {
        let cell = cell.id()?;
        world.change(|world| world.unload(cell))
    })
}

/// Lists the loaded cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_cells(
    world: HgWorldId,
    buffer: *mut HgCell,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        world.read(|world| list.fill(world.cells().map(HgCell::from)))
    })
}

/// Loads a ground tile from the bytes of its `ground.bin`, as hg_world_load_cell() loads a cell. This changes the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_load_ground(
    world: HgWorldId,
    bytes: *const u8,
    length: usize,
    tile: Option<&mut MaybeUninit<HgCell>>,
) -> HgStatus {
    guard(|| {
        let data = GroundData::read(unsafe { slice(bytes, length, "bytes") }?)?;
        let id = world.write(|world| Ok(world.insert_ground(data)))?;
        if let Some(tile) = tile {
            tile.write(id.into());
        }
        Ok(())
    })
}

/// Unloads a ground tile, if it is loaded. This changes the world.
#[unsafe(no_mangle)]
pub extern "C" fn hg_world_unload_ground(world: HgWorldId, tile: HgCell) -> HgStatus {
    guard(|| {
        let tile = tile.id()?;
        world.change(|world| world.unload_ground(tile))
    })
}

/// Sets the terrain from the bytes of a `terrain.bin`. Bodies walk on it where no ground tile is loaded. This changes the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_load_terrain(world: HgWorldId, bytes: *const u8, length: usize) -> HgStatus {
    guard(|| {
        let map = HeightMap::read(unsafe { slice(bytes, length, "bytes") }?)?;
        world.change(|world| world.set_height_map(map))
    })
}

/// Sets the terrain to a level plane. This changes the world.
#[unsafe(no_mangle)]
pub extern "C" fn hg_world_set_flat_terrain(world: HgWorldId, height: f64) -> HgStatus {
    guard(|| {
        let height = finite(height, "height")?;
        world.change(|world| world.set_flat_terrain(height))
    })
}

/// Gives the height of the ground outdoors, under or over a point: that of the loaded tile, or else the terrain's.
#[unsafe(no_mangle)]
pub extern "C" fn hg_world_ground_height(
    world: HgWorldId,
    point: HgVec3,
    height: Option<&mut MaybeUninit<f64>>,
) -> HgStatus {
    guard(|| world.answer(height, "height", |world| Ok(world.ground_height(point.point()))))
}
