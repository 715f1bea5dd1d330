//! Houses, and the gameplay points in and between them.

use std::mem::MaybeUninit;

use housegen::runtime::{House, Spot, SpotKind};

use crate::pointers::List;
use crate::rooms::HgRoom;
use crate::status::{Error, HgStatus, guard};
use crate::values::{HgCell, HgRoomId, HgString, HgVec3};
use crate::world::HgWorldId;

/// A house of a loaded cell.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgHouse {
    /// A point on the ground outside the first door.
    pub entrance: HgVec3,
    /// The name that the house has in its plan.
    pub name: HgString,
    pub cell: HgCell,
}

/// What a gameplay point is for.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HgSpotKind {
    Spawn,
    Loot,
    Bed,
    Seat,
}

/// A gameplay point, such as a seat or a place to spawn.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgSpot {
    /// A point on the seat, the mattress, the lid or the floor.
    pub position: HgVec3,
    /// The level direction that the furniture faces.
    pub facing: HgVec3,
    /// The nearest point that a body can walk to.
    pub stand: HgVec3,
    /// The point's name, which stays the same when the town is baked again.
    pub key: HgString,
    pub room: HgRoomId,
    pub kind: HgSpotKind,
}

impl From<House<'_>> for HgHouse {
    fn from(house: House) -> Self {
        Self { entrance: house.entrance().into(), name: house.name().into(), cell: house.cell().into() }
    }
}

impl From<Spot<'_>> for HgSpot {
    fn from(spot: Spot) -> Self {
        let kind = match spot.kind {
            SpotKind::Loot => HgSpotKind::Loot,
            SpotKind::Bed => HgSpotKind::Bed,
            SpotKind::Seat => HgSpotKind::Seat,
            _ => HgSpotKind::Spawn,
        };
        Self {
            position: spot.position.into(),
            facing: spot.facing.into(),
            stand: spot.stand.into(),
            key: spot.key.into(),
            room: spot.location.into(),
            kind,
        }
    }
}

fn missing(name: &str) -> Error {
    Error::new(HgStatus::NotLoaded, format!("no loaded cell has the house {name:?}"))
}

/// Lists every loaded house.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_houses(
    world: HgWorldId,
    buffer: *mut HgHouse,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        world.read(|world| list.fill(world.houses().map(HgHouse::from)))
    })
}

/// Finds a loaded house by its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_house_find(
    world: HgWorldId,
    name: HgString,
    found: Option<&mut MaybeUninit<HgHouse>>,
) -> HgStatus {
    guard(|| {
        let name = unsafe { name.text("name") }?;
        world.answer(found, "found", |world| Ok(world.house(name).ok_or_else(|| missing(name))?.into()))
    })
}

/// Lists the rooms of the house that has this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_house_rooms(
    world: HgWorldId,
    name: HgString,
    buffer: *mut HgRoom,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        let name = unsafe { name.text("name") }?;
        world.read(|world| list.fill(world.house(name).ok_or_else(|| missing(name))?.rooms().map(HgRoom::from)))
    })
}

/// Lists the gameplay points of the loaded cells and tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_spots(
    world: HgWorldId,
    buffer: *mut HgSpot,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        world.read(|world| list.fill(world.spots().map(HgSpot::from)))
    })
}
