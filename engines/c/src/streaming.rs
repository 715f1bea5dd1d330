//! What a loader should keep in memory and show.

use std::mem::MaybeUninit;

use housegen::runtime::{Distances, Level};

use crate::pointers::required;
use crate::status::{Error, HgStatus, guard};
use crate::values::{HgBounds, HgCell, HgVec3};
use crate::world::HgWorldId;

const NO_LEVEL: i32 = -1;

/// The draw distances, as `world.json` has them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgDistances {
    /// Where `lod0`, `lod1` and `lod2` end.
    pub levels: [f32; 3],
    pub street_doors: f32,
    pub inner_doors: f32,
    pub rooms: f32,
    pub shadows: f32,
}

/// A cell or a tile, and what a loader has of it now.
///
/// The levels are 0 for `lod0.glb`, 1 for `lod1.glb`, 2 for `lod2.glb` and 3 for `far.glb`. A tile shows `lod1.glb` at level 2.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgStreamState {
    /// Its `bounds` in `world.json`.
    pub bounds: HgBounds,
    pub cell: HgCell,
    /// The level that is shown, or -1 for none.
    pub shown_level: i32,
    /// Has the bit `1 << level` for each level that is in memory.
    pub loaded_levels: u32,
    pub is_casting_shadows: bool,
}

/// What a loader should do with a cell or a tile. No answer flickers while the eye sways on a boundary.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgStreamAdvice {
    /// The horizontal distance to its bounds. Load the nearest first.
    pub distance: f64,
    /// The level to show.
    pub level: i32,
    /// Has the bit `1 << level` for each level that should be in memory.
    pub wanted_levels: u32,
    /// Whether its `rooms.bin` or its `ground.bin` should be loaded.
    pub wants_rooms: bool,
    pub casts_shadows: bool,
    /// Whether a body at the point must not step until the cell's `rooms.bin` is loaded.
    pub holds_body: bool,
}

/// Sets the draw distances, so that levels are right before any cell is loaded. This changes the world.
#[unsafe(no_mangle)]
pub extern "C" fn hg_world_set_distances(world: HgWorldId, distances: Option<&HgDistances>) -> HgStatus {
    guard(|| {
        let given = required(distances, "distances")?;
        let mut distances = Distances::default();
        distances.levels = given.levels;
        distances.street_doors = given.street_doors;
        distances.inner_doors = given.inner_doors;
        distances.rooms = given.rooms;
        distances.shadows = given.shadows;
        world.change(|world| world.set_distances(distances))
    })
}

/// Says what to load and show of a cell or a tile, for an eye or a body at `point`.
#[unsafe(no_mangle)]
pub extern "C" fn hg_world_stream(
    world: HgWorldId,
    state: Option<&HgStreamState>,
    point: HgVec3,
    advice: Option<&mut MaybeUninit<HgStreamAdvice>>,
) -> HgStatus {
    guard(|| {
        let state = required(state, "state")?;
        let shown = usize::try_from(state.shown_level).ok().and_then(|level| Level::ALL.get(level)).copied();
        if shown.is_none() && state.shown_level != NO_LEVEL {
            return Err(Error::new(HgStatus::BadArgument, format!("there is no level {}", state.shown_level)));
        }
        let point = point.point();
        world.answer(advice, "advice", |world| {
            let cell = world.streaming(state.cell.id()?, [state.bounds.min.point(), state.bounds.max.point()]);
            let bit = |level: Level| 1 << level as u32;
            let is_wanted = |&level: &Level| cell.wants_level(level, point, state.loaded_levels & bit(level) != 0);
            Ok(HgStreamAdvice {
                distance: cell.distance(point),
                level: cell.level(point, shown) as i32,
                wanted_levels: Level::ALL.into_iter().filter(is_wanted).map(bit).sum(),
                wants_rooms: cell.wants_rooms(point),
                casts_shadows: cell.casts_shadows(point, state.is_casting_shadows),
                holds_body: cell.holds(point),
            })
        })
    })
}
