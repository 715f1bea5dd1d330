//! Culling by the portals.

use std::mem::MaybeUninit;

use housegen::runtime::{Draw, Sight, View};

use crate::pointers::{List, required};
use crate::registry::Registry;
use crate::status::{HgStatus, guard};
use crate::values::{HgCell, HgRoomId, HgVec3};
use crate::world::HgWorldId;

/// A sight: what one camera can see. Keep one for each camera, since it reuses its memory from frame to frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HgSightId {
    pub bits: u32,
}

/// A perspective camera.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgView {
    pub eye: HgVec3,
    pub forward: HgVec3,
    pub up: HgVec3,
    /// The vertical angle, in degrees. If it is 0, the view sees in every direction.
    pub field_of_view: f64,
    /// The picture's width divided by its height.
    pub aspect: f64,
}

/// A range of triangles to draw, in the mesh of the node `rooms` in a cell's `lod0.glb`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgDraw {
    pub cell: HgCell,
    /// The index of the glTF primitive in that mesh.
    pub primitive: u32,
    pub first_index: u32,
    pub index_count: u32,
}

#[derive(Default)]
struct Seen {
    sight: Sight,
    draws: Vec<Draw>,
}

static SIGHTS: Registry<Box<Seen>> = Registry::new("sight");

impl From<&Draw> for HgDraw {
    fn from(Draw { cell, primitive, indices, .. }: &Draw) -> Self {
        Self {
            cell: (*cell).into(),
            primitive: *primitive as u32,
            first_index: indices.start,
            index_count: indices.end - indices.start,
        }
    }
}

/// Makes a sight that has seen nothing.
#[unsafe(no_mangle)]
pub extern "C" fn hg_sight_create(sight: Option<&mut MaybeUninit<HgSightId>>) -> HgStatus {
    guard(|| {
        required(sight, "sight")?.write(HgSightId { bits: SIGHTS.insert(Box::default())? });
        Ok(())
    })
}

/// Destroys a sight.
#[unsafe(no_mangle)]
pub extern "C" fn hg_sight_destroy(sight: HgSightId) -> HgStatus {
    guard(|| SIGHTS.remove(sight.bits))
}

/// Finds what a view can see of the rooms that are near enough to be drawn, and keeps that in the sight. `sees_outdoors` may
/// be null.
#[unsafe(no_mangle)]
pub extern "C" fn hg_sight_look(
    sight: HgSightId,
    world: HgWorldId,
    view: Option<&HgView>,
    sees_outdoors: Option<&mut MaybeUninit<bool>>,
) -> HgStatus {
    guard(|| {
        let HgView { eye, forward, up, field_of_view, aspect } = *required(view, "view")?;
        let view = View::perspective(eye.point(), forward.point(), up.point(), field_of_view, aspect).lod0_only();
        world.read(|world| {
            SIGHTS.write(sight.bits, |seen| {
                world.look(&view.within(world.distances().rooms.into()), &mut seen.sight);
                world.list_draws(&seen.sight, &mut seen.draws);
                if let Some(sees_outdoors) = sees_outdoors {
                    sees_outdoors.write(seen.sight.outdoors());
                }
                Ok(())
            })
        })
    })
}

/// Lists the ranges of the rooms' triangles to draw, sorted by cell, primitive and index. An instanced bake has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_sight_draws(
    sight: HgSightId,
    buffer: *mut HgDraw,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        SIGHTS.read(sight.bits, |seen| list.fill(seen.draws.iter().map(HgDraw::from)))
    })
}

/// Lists the rooms that the eye sees into. Draw the game's own objects that are in them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_sight_rooms(
    sight: HgSightId,
    buffer: *mut HgRoomId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        SIGHTS.read(sight.bits, |seen| list.fill(seen.sight.rooms().iter().copied().map(HgRoomId::from)))
    })
}

/// Lists the rooms whose triangles may show, for an engine that can only hide whole rooms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_sight_rooms_to_draw(
    sight: HgSightId,
    buffer: *mut HgRoomId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        SIGHTS.read(sight.bits, |seen| list.fill(seen.sight.rooms_to_draw().iter().copied().map(HgRoomId::from)))
    })
}
