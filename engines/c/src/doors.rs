//! Doors, and their saved state.

use std::cell::RefCell;
use std::mem::MaybeUninit;

use housegen::runtime::{Body, Door, DoorError, Swing};

use crate::bodies::HgBodyId;
use crate::pointers::{List, slice};
use crate::status::{Error, HgStatus, guard};
use crate::values::{HgDoorId, HgQuat, HgString, HgVec3};
use crate::world::HgWorldId;

/// The phase of a door's swing. Play a door's sounds when it changes.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HgSwing {
    Shut,
    Opening,
    Open,
    Shutting,
}

/// A door as it is now. Its leaf is the part that swings.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgDoor {
    /// The bottom of the hinge.
    pub hinge: HgVec3,
    /// The leaf's rotation in the world. Give it to the door's node.
    pub rotation: HgQuat,
    /// The name of the door, and of its node in `lod0.glb`.
    pub key: HgString,
    pub id: HgDoorId,
    pub swing: HgSwing,
    /// From 0 for shut to 1 for fully open.
    pub openness: f32,
    /// Whether the door leads outdoors.
    pub is_street: bool,
    pub is_locked: bool,
    /// Whether a body is in the leaf's way.
    pub is_blocked: bool,
}

impl From<Door<'_>> for HgDoor {
    fn from(door: Door) -> Self {
        let swing = match door.swing() {
            Swing::Shut => HgSwing::Shut,
            Swing::Opening => HgSwing::Opening,
            Swing::Open => HgSwing::Open,
            Swing::Shutting => HgSwing::Shutting,
        };
        Self {
            hinge: door.hinge().into(),
            rotation: door.rotation().into(),
            key: door.key().into(),
            id: door.id().into(),
            swing,
            openness: door.openness(),
            is_street: door.is_street(),
            is_locked: door.is_locked(),
            is_blocked: door.is_blocked(),
        }
    }
}

thread_local! {
    /// Copies of the bodies that the doors must wait for. The list is kept, so that a frame allocates nothing.
    static IN_THE_WAY: RefCell<Vec<Body>> = RefCell::default();
}

/// Gives a door as it is now.
#[unsafe(no_mangle)]
pub extern "C" fn hg_door_get(world: HgWorldId, door: HgDoorId, found: Option<&mut MaybeUninit<HgDoor>>) -> HgStatus {
    guard(|| world.answer(found, "found", |world| Ok(world.door(door.id()?).ok_or(DoorError::NotLoaded)?.into())))
}

/// Finds a loaded door by its key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_door_find(
    world: HgWorldId,
    key: HgString,
    found: Option<&mut MaybeUninit<HgDoor>>,
) -> HgStatus {
    guard(|| {
        let key = unsafe { key.text("key") }?;
        let missing = || Error::new(HgStatus::NotLoaded, format!("no loaded cell has the door {key:?}"));
        world.answer(found, "found", |world| Ok(world.door_by_key(key).ok_or_else(missing)?.into()))
    })
}

/// Gives the door that a player faces within `reach` of the eye, or a null id. It is never one behind a wall.
#[unsafe(no_mangle)]
pub extern "C" fn hg_door_in_reach(
    world: HgWorldId,
    eye: HgVec3,
    forward: HgVec3,
    reach: f64,
    door: Option<&mut MaybeUninit<HgDoorId>>,
) -> HgStatus {
    guard(|| {
        world.answer(door, "door", |world| {
            let faced = world.door_in_reach(eye.point(), forward.point(), reach);
            Ok(faced.map(|door| door.id().into()).unwrap_or_default())
        })
    })
}

/// Orders a door to open. It fails if the door is locked. This changes the world.
#[unsafe(no_mangle)]
pub extern "C" fn hg_door_open(world: HgWorldId, door: HgDoorId) -> HgStatus {
    guard(|| world.write(|world| Ok(world.open_door(door.id()?)?)))
}

/// Orders a door to shut. This changes the world.
#[unsafe(no_mangle)]
pub extern "C" fn hg_door_close(world: HgWorldId, door: HgDoorId) -> HgStatus {
    guard(|| world.write(|world| Ok(world.close_door(door.id()?)?)))
}

/// Locks or unlocks a door. Locking an open door does not shut it. This changes the world.
#[unsafe(no_mangle)]
pub extern "C" fn hg_door_lock(world: HgWorldId, door: HgDoorId, is_locked: bool) -> HgStatus {
    guard(|| world.write(|world| Ok(world.lock_door(door.id()?, is_locked)?)))
}

/// Lists every loaded door.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_doors(
    world: HgWorldId,
    buffer: *mut HgDoor,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        world.read(|world| list.fill(world.doors().map(HgDoor::from)))
    })
}

/// Lists the doors whose leaves should be drawn for an eye.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_doors_shown(
    world: HgWorldId,
    eye: HgVec3,
    buffer: *mut HgDoor,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        world.read(|world| list.fill(world.doors_shown(eye.point()).map(HgDoor::from)))
    })
}

/// Advances every moving door by `seconds`. Call it once a frame. A leaf waits for any of the `bodies` that is in its way.
/// This changes the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_swing_doors(
    world: HgWorldId,
    seconds: f64,
    bodies: *const HgBodyId,
    count: usize,
) -> HgStatus {
    guard(|| {
        let ids = unsafe { slice(bodies, count, "bodies") }?;
        IN_THE_WAY.with_borrow_mut(|bodies| {
            bodies.clear();
            for id in ids {
                bodies.push(id.get()?);
            }
            world.change(|world| world.swing_doors(seconds, &*bodies))
        })
    })
}

/// Lists the bytes of the doors' state, for a saved game. They cover the cells that are no longer loaded too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_save_doors(
    world: HgWorldId,
    buffer: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        world.read(|world| list.fill(world.save_doors()))
    })
}

/// Puts every door back as it was saved. Cells may be loaded before or after, and may have been baked again. This changes the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_restore_doors(world: HgWorldId, bytes: *const u8, length: usize) -> HgStatus {
    guard(|| {
        let bytes = unsafe { slice(bytes, length, "bytes") }?;
        world.write(|world| Ok(world.restore_doors(bytes)?))
    })
}
