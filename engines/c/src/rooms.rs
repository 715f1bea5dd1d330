//! Rooms and their portals.

use std::mem::MaybeUninit;

use housegen::runtime::{Location, Portal, Room, World};

use crate::pointers::List;
use crate::status::{Error, HgStatus, Result, guard};
use crate::values::{HgBounds, HgDoorId, HgRoomId, HgString, HgVec3};
use crate::world::HgWorldId;

/// A room of a loaded cell.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgRoom {
    /// A clear point on the floor.
    pub stand: HgVec3,
    pub bounds: HgBounds,
    /// The room's name, which stays the same when the town is baked again.
    pub key: HgString,
    /// What the room is for, such as "kitchen".
    pub kind: HgString,
    /// The name of its house.
    pub house: HgString,
    pub id: HgRoomId,
    /// The ground floor is 0, and the cellar is -1.
    pub storey: i32,
    /// Whether the room is a porch, a balcony or a terrace.
    pub is_open: bool,
}

/// An opening in a room: a doorway, a passage, a stair well, a window or an open side.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgPortal {
    pub center: HgVec3,
    /// The unit normal, which points out of the room.
    pub outward: HgVec3,
    pub width: f64,
    pub height: f64,
    /// The room on the other side.
    pub to: HgRoomId,
    /// The door that closes the opening, or null.
    pub door: HgDoorId,
    pub is_window: bool,
    /// Whether the opening is meant to be walked through.
    pub is_way: bool,
}

impl From<Room<'_>> for HgRoom {
    fn from(room: Room) -> Self {
        let [min, max] = room.bounds().map(HgVec3::from);
        Self {
            stand: room.stand().into(),
            bounds: HgBounds { min, max },
            key: room.key().into(),
            kind: room.kind().into(),
            house: room.house().name().into(),
            id: room.location().into(),
            storey: room.storey(),
            is_open: room.is_open(),
        }
    }
}

impl From<Portal> for HgPortal {
    fn from(portal: Portal) -> Self {
        Self {
            center: portal.center.into(),
            outward: portal.outward.into(),
            width: portal.width,
            height: portal.height,
            to: portal.to.into(),
            door: portal.door.map(HgDoorId::from).unwrap_or_default(),
            is_window: portal.is_window,
            is_way: portal.is_way(),
        }
    }
}

fn loaded(world: &World, room: HgRoomId) -> Result<Room<'_>> {
    let why = if room.bits == 0 { "the id of the room is null" } else { "no loaded cell has the room" };
    world.room(Location::from_bits(room.bits)).ok_or_else(|| Error::new(HgStatus::NotLoaded, why))
}

/// Gives the room that a point is in, or a null id outdoors.
#[unsafe(no_mangle)]
pub extern "C" fn hg_room_at(world: HgWorldId, point: HgVec3, room: Option<&mut MaybeUninit<HgRoomId>>) -> HgStatus {
    guard(|| world.answer(room, "room", |world| Ok(world.locate(point.point()).into())))
}

/// Gives a room by its id.
#[unsafe(no_mangle)]
pub extern "C" fn hg_room_get(world: HgWorldId, room: HgRoomId, found: Option<&mut MaybeUninit<HgRoom>>) -> HgStatus {
    guard(|| world.answer(found, "found", |world| Ok(loaded(world, room)?.into())))
}

/// Lists a room's portals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_room_portals(
    world: HgWorldId,
    room: HgRoomId,
    buffer: *mut HgPortal,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        world.read(|world| list.fill(loaded(world, room)?.portals().map(HgPortal::from)))
    })
}

/// Lists every loaded room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_rooms(
    world: HgWorldId,
    buffer: *mut HgRoom,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        world.read(|world| list.fill(world.rooms().map(HgRoom::from)))
    })
}
